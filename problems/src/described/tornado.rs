//! BOJ 20057, Wizard Shark and Tornado.
//!
//! A round is a straight leg of the spiral. It shows the sand lost so far, and the five whole rows
//! or columns that have the leg in their middle, with 0 for what is off the board. Rows go from the
//! top and each from the left; columns go from the left and each from the top.

use super::{Numbers, ONE_SECOND, Statement};
use crate::TimeLimit;

/// One input.
pub struct Input {
    /// N.
    pub side: usize,
    /// Row by row.
    pub sand: Vec<i32>,
}

impl Statement for Input {
    const ID: u32 = 20057;
    const NAME: &str = "tornado";
    const TITLE: &str = "Wizard Shark and Tornado";
    const TIME_LIMIT: TimeLimit = ONE_SECOND;
    const INPUT: &str = "
        N: 3..499 step 2
        repeat N as r { sand[N as c]: 0..if(r == c == (N + 1) / 2, 0, 1000) }";

    fn new(numbers: &mut Numbers<'_>) -> Self {
        let side = numbers.one();
        let sand = numbers.board(side);
        Self { side, sand }
    }

    fn work(&self) -> usize {
        10 * self.sand.len()
    }
}
