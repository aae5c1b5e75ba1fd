//! BOJ 21610, Wizard Shark and Rain Dance.
//!
//! A round is a command. It shows the water in each cell, and the number of new clouds.

use super::{Numbers, ONE_SECOND_FLAT, Statement};
use crate::TimeLimit;

/// One input.
pub struct Input {
    /// N.
    pub side: usize,
    /// Row by row.
    pub water: Vec<i32>,
    /// Each is a direction and a distance. 1 is left, and they go clockwise to 8.
    pub commands: Vec<[usize; 2]>,
}

impl Statement for Input {
    const ID: u32 = 21610;
    const NAME: &str = "rain-dance";
    const TITLE: &str = "Wizard Shark and Rain Dance";
    const TIME_LIMIT: TimeLimit = ONE_SECOND_FLAT;
    const INPUT: &str = "
        N: 2..50, M: 1..100
        repeat N { water[N]: 0..100 }
        repeat M { d: 1..8, s: 1..50 }";

    fn new(numbers: &mut Numbers<'_>) -> Self {
        let [side, count] = numbers.array();
        Self {
            side,
            water: numbers.board(side),
            commands: numbers.arrays(count).collect(),
        }
    }

    fn work(&self) -> usize {
        3 * self.commands.len() * self.water.len()
    }
}
