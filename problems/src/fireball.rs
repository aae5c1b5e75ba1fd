//! BOJ 20056, Wizard Shark and Fireball.
//!
//! Each of the K rounds shows the mass in each cell, and the total.

use crate::{Fields, ProblemInput};

/// One input.
pub struct Input {
    /// N.
    pub side: usize,
    /// K.
    pub rounds: usize,
    /// In the order of the input.
    pub fireballs: Vec<Fireball>,
}

/// A fireball at the start.
#[derive(Clone, Copy)]
pub struct Fireball {
    /// From 1.
    pub row: usize,
    /// From 1.
    pub column: usize,
    /// At least 1.
    pub mass: usize,
    /// Cells in a round.
    pub speed: usize,
    /// 0 is up, and they go clockwise to 7.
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
