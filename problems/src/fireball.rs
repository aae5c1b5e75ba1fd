//! BOJ 20056, Wizard Shark and Fireball.
//!
//! Each of the K rounds shows the mass in each cell, and the total.

use crate::{Fields, ProblemInput};

/// One input.
pub struct Input {
    /// N, the side of the board.
    pub side: usize,
    /// K, the number of rounds.
    pub rounds: usize,
    pub fireballs: Vec<Fireball>,
}

/// A fireball at the start.
#[derive(Clone, Copy)]
pub struct Fireball {
    /// The row, counted from 1.
    pub row: usize,
    /// The column, counted from 1.
    pub column: usize,
    pub mass: usize,
    /// How many cells the fireball moves in a round.
    pub speed: usize,
    /// Heading 0 is up, and they go clockwise to 7.
    pub heading: usize,
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        N: 4..50, M: 0..N^2, K: 1..1000
        repeat M { r: 1..N, c: 1..N, m: 1..1000, s: 1..1000, d: 0..7 }
        require distinct(r, c)";
    const SIZES: &[&str] = &["K"];

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [side, _, rounds] = fields.singles();
        let fireball = |[row, column, mass, speed, heading]: [usize; 5]| Fireball {
            row,
            column,
            mass,
            speed,
            heading,
        };
        Self {
            side,
            rounds,
            fireballs: fields.records().map(fireball).collect(),
        }
    }

    fn work<'a>(mut fields: impl Fields<'a>) -> usize {
        let [side, _, rounds] = fields.singles();
        rounds * side * side
    }
}
