//! BOJ 21608, Shark Elementary School.
//!
//! A round seats one student. It shows the id on each seat, or 0, and a score of 0.

use super::{Numbers, ONE_SECOND_FLAT, Statement};
use crate::TimeLimit;

/// One input.
pub struct Input {
    /// N.
    pub side: usize,
    /// In the order in which they sit down.
    pub students: Vec<Student>,
}

/// A line of the input.
#[derive(Clone, Copy)]
pub struct Student {
    /// From 1 to N².
    pub id: usize,
    /// The ids of four others.
    pub liked: [usize; 4],
}

impl Statement for Input {
    const ID: u32 = 21608;
    const NAME: &str = "elementary-school";
    const TITLE: &str = "Shark Elementary School";
    const TIME_LIMIT: TimeLimit = ONE_SECOND_FLAT;
    const INPUT: &str = "
        N: 3..20
        repeat N^2 { id: 1..N^2, liked[4]: 1..id - 1 | id + 1..N^2; require distinct(liked) }
        require distinct(id)";

    fn new(numbers: &mut Numbers<'_>) -> Self {
        let side = numbers.one();
        let student = |[id, liked @ ..]: [usize; 5]| Student { id, liked };
        Self {
            side,
            students: numbers.arrays(side * side).map(student).collect(),
        }
    }

    fn work(&self) -> usize {
        2 * self.students.len().pow(2)
    }
}
