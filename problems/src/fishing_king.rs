//! BOJ 17143, Fishing King.
//!
//! A round is a column: a catch, and the move of the sharks. It shows the size of the shark in each
//! cell, or 0, and the score.

use crate::{Fields, ProblemInput};

/// One input.
pub struct Input {
    pub rows: usize,
    pub columns: usize,
    pub sharks: Vec<Shark>,
}

/// A shark at the start.
#[derive(Clone, Copy)]
pub struct Shark {
    /// The row, counted from 1.
    pub row: usize,
    /// The column, counted from 1.
    pub column: usize,
    /// How many steps the shark takes in a round.
    pub speed: usize,
    /// 1 up, 2 down, 3 right, 4 left.
    pub heading: usize,
    /// The size, which no other shark has.
    pub size: usize,
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        R: 2..100, C: 2..100, M: 0..R*C
        repeat M { r: 1..R, c: 1..C, s: 0..1000, d: 1..4, z: 1..10000 }
        require distinct(r, c), distinct(z)";

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [rows, columns, _] = fields.singles();
        let shark = |[row, column, speed, heading, size]: [usize; 5]| Shark {
            row,
            column,
            speed,
            heading,
            size,
        };
        Self {
            rows,
            columns,
            sharks: fields.records().map(shark).collect(),
        }
    }

    fn work<'a>(mut fields: impl Fields<'a>) -> usize {
        let [rows, columns, sharks] = fields.singles();
        columns * (rows * columns + 10 * sharks)
    }
}
