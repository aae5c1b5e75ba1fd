//! BOJ 21611, Wizard Shark and Blizzard.
//!
//! A round is a spell with all that follows it. It shows the board and the score.

use crate::{Fields, ProblemInput};

/// The greatest N.
pub const MAX_SIDE: usize = 49;

/// One input.
pub struct Input {
    /// N, the side of the board.
    pub side: usize,
    /// Row by row: 0, or a marble from 1 to 3. The marbles fill the start of the spiral without a
    /// gap, in runs of at most 3. A description cannot say that, so code checks it.
    pub cells: Vec<i8>,
    pub spells: Vec<Spell>,
}

/// A spell, which the input gives as a line `d s`.
#[derive(Clone, Copy)]
pub struct Spell {
    /// 1 is up, 2 down, 3 left and 4 right.
    pub direction: u8,
    pub distance: u8,
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        N: 3..49 step 2, M: 1..100
        repeat N { cell[N]: 0..3 }
        repeat M { d: 1..4, s: 1..N / 2 }";

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [side, _] = fields.singles();
        let spell = |[d, s]: [usize; 2]| Spell {
            direction: d as u8,
            distance: s as u8,
        };
        Self {
            side,
            cells: fields.list(|it| it as i8),
            spells: fields.records().map(spell).collect(),
        }
    }

    fn work<'a>(mut fields: impl Fields<'a>) -> usize {
        let [side, spells] = fields.singles();
        side * side * spells
    }
}
