//! BOJ 16236, Baby Shark.
//!
//! A round is a meal. It shows the board with 9 for the shark, and the time so far.

use super::{Numbers, Statement, TWO_SECONDS};
use crate::TimeLimit;

/// One input.
pub struct Input {
    /// N.
    pub side: usize,
    /// Row by row: 0 for nothing, 1 to 6 for a fish of that size, 9 for the shark.
    pub cells: Vec<i32>,
}

impl Statement for Input {
    const ID: u32 = 16236;
    const NAME: &str = "baby-shark";
    const TITLE: &str = "Baby Shark";
    const TIME_LIMIT: TimeLimit = TWO_SECONDS;
    const INPUT: &str = "
        N: 2..20
        repeat N { cell[N]: 0..6 | 9 }
        require count(cell, 9) == 1";

    fn new(numbers: &mut Numbers<'_>) -> Self {
        let side = numbers.one();
        let cells = numbers.board(side);
        Self { side, cells }
    }

    fn work(&self) -> usize {
        self.cells.len() * (4 + self.side)
    }

    /// One corridor winds through the whole board, with the shark and a fish at its ends.
    fn extremes() -> Vec<String> {
        let cell = |row: usize, column: usize| match (row, column) {
            (0, 0) => "9",
            (19, 19) => "1",
            _ if row.is_multiple_of(2) => "0",
            _ if column == [19, 0][row / 2 % 2] && row < 19 => "0",
            _ => "6",
        };
        let row = |row| Vec::from_iter((0..20).map(|column| cell(row, column))).join(" ");
        vec![format!(
            "20\n{}\n",
            Vec::from_iter((0..20).map(row)).join("\n")
        )]
    }
}
