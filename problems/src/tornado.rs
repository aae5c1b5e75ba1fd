//! BOJ 20057, Wizard Shark and Tornado.
//!
//! A round is a straight leg of the spiral. It shows the sand lost so far, and the five whole rows
//! or columns that have the leg in their middle, with 0 for what is off the board. Rows go from the
//! top and each from the left; columns go from the left and each from the top.

use crate::{Fields, ProblemInput};

/// One input.
pub struct Input {
    /// N, the side of the board.
    pub side: usize,
    /// The sand in each cell, row by row.
    pub sand: Vec<i32>,
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        N: 3..499 step 2
        repeat N as r { sand[N as c]: 0..if(r == c == (N + 1) / 2, 0, 1000) }";

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [side] = fields.singles();
        let sand = fields.list(|it| it as i32);
        Self { side, sand }
    }

    fn work<'a>(mut fields: impl Fields<'a>) -> usize {
        let [side] = fields.singles();
        10 * side * side
    }
}
