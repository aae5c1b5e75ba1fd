//! BOJ 23290, Wizard Shark and Duplication.
//!
//! Each of the S rounds shows, for each cell, how many fish have each of the headings 1 to 8, and
//! the total. That total never exceeds 1,000,000, which only a play can check.

use crate::{Fields, ProblemInput};

/// One input.
pub struct Input {
    /// S, the number of rounds.
    pub rounds: usize,
    /// The row, column and heading of each fish. Heading 1 is left, and they go clockwise to 8.
    pub fish: Vec<[usize; 3]>,
    /// The shark's row and column.
    pub shark: [usize; 2],
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        M: 1..10, S: 1..100
        repeat M { r: 1..4, c: 1..4, d: 1..8 }
        shark_r: 1..4, shark_c: 1..4";
    const SIZES: &[&str] = &["S"];

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [_, rounds] = fields.singles();
        Self {
            rounds,
            fish: fields.records().collect(),
            shark: fields.singles(),
        }
    }

    fn work<'a>(mut fields: impl Fields<'a>) -> usize {
        let [_, rounds] = fields.singles();
        500 * rounds
    }
}
