//! BOJ 17143, Fishing King.
//!
//! A round is a column: a catch, and the move of the sharks. It shows the size of the shark in each
//! cell, or 0, and the score.

use super::{Numbers, ONE_SECOND, Statement};
use crate::TimeLimit;

/// One input.
pub struct Input {
    /// R.
    pub rows: usize,
    /// C.
    pub columns: usize,
    /// In the order of the input.
    pub sharks: Vec<Shark>,
}

/// A shark at the start.
#[derive(Clone, Copy)]
pub struct Shark {
    /// From 1.
    pub row: usize,
    /// From 1.
    pub column: usize,
    /// Steps in a round.
    pub speed: usize,
    /// 1 up, 2 down, 3 right, 4 left.
    pub heading: usize,
    /// No two are equal.
    pub size: usize,
}

impl Statement for Input {
    const ID: u32 = 17143;
    const NAME: &str = "fishing-king";
    const TITLE: &str = "Fishing King";
    const TIME_LIMIT: TimeLimit = ONE_SECOND;
    const INPUT: &str = "
        R: 2..100, C: 2..100, M: 0..R*C
        repeat M { r: 1..R, c: 1..C, s: 0..1000, d: 1..4, z: 1..10000 }
        require distinct(r, c), distinct(z)";

    fn new(numbers: &mut Numbers<'_>) -> Self {
        let [rows, columns, count] = numbers.array();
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
            sharks: numbers.arrays(count).map(shark).collect(),
        }
    }

    fn work(&self) -> usize {
        self.columns * (self.rows * self.columns + 10 * self.sharks.len())
    }

    /// A full sea in which no shark meets another, since 990 steps bring each back to its cell.
    fn extremes() -> Vec<String> {
        let shark = |at: usize| {
            format!(
                "{} {} 990 {} {}\n",
                at / 100 + 1,
                at % 100 + 1,
                at % 4 + 1,
                10_000 - at
            )
        };
        vec![format!(
            "100 100 10000\n{}",
            String::from_iter((0..10_000).map(shark))
        )]
    }
}
