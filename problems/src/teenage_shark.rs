//! BOJ 19236, Teenage Shark.
//!
//! The first round shows the board after the fish have moved once, and the first fish's number. One
//! more follows for each fish that the shark can then pick, the nearest first: the board after that
//! meal and the next move of the fish, and the best total that the pick allows. A cell shows
//! 10 × number + heading of its fish, and 0 if it is empty or holds the shark.

use crate::{Fields, ProblemInput};

/// One input.
pub struct Input {
    /// Row by row, each fish's number and its heading: 1 is up, and they go counter-clockwise to 8.
    pub fish: [[usize; 2]; 16],
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        repeat 4 { fish[4]: (number: 1..16, heading: 1..8) }
        require distinct(number)";

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [numbers, headings] = fields.several();
        Self {
            fish: std::array::from_fn(|at| [numbers[at] as usize, headings[at] as usize]),
        }
    }

    fn work<'a>(_: impl Fields<'a>) -> usize {
        2000
    }
}
