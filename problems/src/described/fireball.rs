//! BOJ 20056, Wizard Shark and Fireball.
//!
//! Each of the K rounds shows the mass in each cell, and the total.

use super::{Numbers, ONE_SECOND, Statement};
use crate::TimeLimit;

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

impl Statement for Input {
    const ID: u32 = 20056;
    const NAME: &str = "fireball";
    const TITLE: &str = "Wizard Shark and Fireball";
    const TIME_LIMIT: TimeLimit = ONE_SECOND;
    const INPUT: &str = "
        N: 4..50, M: 0..N^2, K: 1..1000
        repeat M { r: 1..N, c: 1..N, m: 1..1000, s: 1..1000, d: 0..7 }
        require distinct(r, c)";
    const SIZES: &[&str] = &["K"];

    fn new(numbers: &mut Numbers<'_>) -> Self {
        let [side, count, rounds] = numbers.array();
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
            fireballs: numbers.arrays(count).map(fireball).collect(),
        }
    }

    fn work(&self) -> usize {
        self.rounds * self.side * self.side
    }

    /// Every cell from which the middle can be reached sends a fireball there.
    fn extremes() -> Vec<String> {
        let rows = [-1, -1, 0, 1, 1, 1, 0, -1];
        let fireball = |heading: usize, speed: i32| {
            let [row, column] = [heading, (heading + 2) % 8].map(|it| 25 - speed * rows[it]);
            format!("{row} {column} 1000 {speed} {heading}\n")
        };
        let all = (0..8).flat_map(|heading| (1..25).map(move |speed| fireball(heading, speed)));
        vec![format!("49 192 1000\n{}", String::from_iter(all))]
    }
}
