//! BOJ 21609, Shark Middle School.
//!
//! A round removes one group, and ends with the second fall. It shows the board and the score.

use crate::{Fields, ProblemInput};

/// A cell without a block. It occurs after a round, and never in an input.
pub const EMPTY: i8 = -2;
/// A block that joins no group and never falls.
pub const BLACK: i8 = -1;
/// A block that joins a group of any colour.
pub const RAINBOW: i8 = 0;
/// The greatest N.
pub const MAX_SIDE: usize = 20;
/// The greatest M.
pub const MAX_COLOURS: i8 = 5;

/// One input.
pub struct Input {
    /// N, the side of the board.
    pub side: usize,
    /// M, the number of colours.
    pub colours: i8,
    /// Row by row: [`BLACK`], [`RAINBOW`], or a colour from 1 to M.
    pub cells: Vec<i8>,
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        N: 1..20, M: 1..5
        repeat N { cell[N]: -1..M }";

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [side, colours] = fields.singles();
        Self {
            side,
            colours: colours as i8,
            cells: fields.list(|it| it as i8),
        }
    }

    fn work<'a>(mut fields: impl Fields<'a>) -> usize {
        let [side] = fields.singles();
        // A round visits all N² cells, and removes about four blocks.
        side.pow(4).div_ceil(4)
    }
}
