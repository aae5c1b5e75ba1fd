//! BOJ 16236, Baby Shark.
//!
//! A round is a meal. It shows the board with 9 for the shark, and the time so far.

use crate::{Fields, ProblemInput};

/// One input.
pub struct Input {
    /// N, the side of the board.
    pub side: usize,
    /// Row by row: 0 for nothing, 1 to 6 for a fish of that size, 9 for the shark.
    pub cells: Vec<i32>,
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        N: 2..20
        repeat N { cell[N]: 0..6 | 9 }
        require count(cell, 9) == 1";

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [side] = fields.singles();
        let cells = fields.list(|it| it as i32);
        Self { side, cells }
    }

    fn work<'a>(mut fields: impl Fields<'a>) -> usize {
        let [side] = fields.singles();
        side * side * (4 + side)
    }
}
