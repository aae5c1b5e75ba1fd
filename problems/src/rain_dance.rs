//! BOJ 21610, Wizard Shark and Rain Dance.
//!
//! A round is a command. It shows the water in each cell, and the number of new clouds.

use crate::{Fields, ProblemInput};

/// One input.
pub struct Input {
    /// N, the side of the board.
    pub side: usize,
    /// The water in each cell, row by row.
    pub water: Vec<i32>,
    /// The direction and distance of each command. Direction 1 is left, and they go clockwise to 8.
    pub commands: Vec<[usize; 2]>,
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        N: 2..50, M: 1..100
        repeat N { water[N]: 0..100 }
        repeat M { d: 1..8, s: 1..50 }";

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [side, _] = fields.singles();
        Self {
            side,
            water: fields.list(|it| it as i32),
            commands: fields.records().collect(),
        }
    }

    fn work<'a>(mut fields: impl Fields<'a>) -> usize {
        let [side, commands] = fields.singles();
        3 * commands * side * side
    }
}
