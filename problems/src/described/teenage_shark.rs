//! BOJ 19236, Teenage Shark.
//!
//! The first round shows the board after the fish have moved once, and the first fish's number. One
//! more follows for each fish that the shark can then pick, the nearest first: the board after that
//! meal and the next move of the fish, and the best total that the pick allows. A cell shows
//! 10 × number + heading of its fish, and 0 if it is empty or holds the shark.

use super::{Numbers, ONE_SECOND_FLAT, Statement};
use crate::TimeLimit;

/// One input.
pub struct Input {
    /// Row by row, each fish's number and its heading: 1 is up, and they go counter-clockwise to 8.
    pub fish: [[usize; 2]; 16],
}

impl Statement for Input {
    const ID: u32 = 19236;
    const NAME: &str = "teenage-shark";
    const TITLE: &str = "Teenage Shark";
    const TIME_LIMIT: TimeLimit = ONE_SECOND_FLAT;
    const INPUT: &str = "
        repeat 4 { fish[4]: (number: 1..16, heading: 1..8) }
        require distinct(number)";

    fn new(numbers: &mut Numbers<'_>) -> Self {
        Self {
            fish: std::array::from_fn(|_| numbers.array()),
        }
    }

    fn work(&self) -> usize {
        2000
    }
}
