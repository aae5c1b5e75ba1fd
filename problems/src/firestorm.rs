//! BOJ 20058, Wizard Shark and Firestorm.
//!
//! A round is a turn and the melting after it. It shows the ice in each cell, and a score of 0. The
//! answer is the sum of the ice, and the number of cells in its largest region.

use crate::{Fields, ProblemInput};

/// The greatest side, 2^N.
pub const MAX_SIDE: usize = 64;

/// One input.
pub struct Input {
    /// 2^N, the side of the board.
    pub side: usize,
    /// The ice in each cell, row by row.
    pub cells: Vec<i8>,
    pub levels: Vec<u8>,
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        N: 2..6, Q: 1..1000
        repeat 2^N { ice[2^N]: 0..100 }
        L[Q]: 0..N";

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [exponent, _] = fields.singles();
        Self {
            side: 1 << exponent,
            cells: fields.list(|it| it as i8),
            levels: fields.list(|it| it as u8),
        }
    }

    fn work<'a>(mut fields: impl Fields<'a>) -> usize {
        let [exponent, levels] = fields.singles();
        levels << (2 * exponent)
    }
}
