//! BOJ 21608, Shark Elementary School.
//!
//! A round seats one student. It shows the id on each seat, or 0, and a score of 0.

use crate::{Fields, ProblemInput};

/// One input.
pub struct Input {
    /// N, the side of the room.
    pub side: usize,
    /// The students, in the order in which they sit down.
    pub students: Vec<Student>,
}

/// A student, who takes one line of the input.
#[derive(Clone, Copy)]
pub struct Student {
    /// The student's id, from 1 to N².
    pub id: usize,
    /// The ids of the four others whom the student likes.
    pub liked: [usize; 4],
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        N: 3..20
        repeat N^2 { id: 1..N^2, liked[4]: 1..id - 1 | id + 1..N^2; require distinct(liked) }
        require distinct(id)";

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [side] = fields.singles();
        let [ids, liked] = [(); 2].map(|()| fields.list(|it| it as usize));
        let students = ids.into_iter().zip(liked.as_chunks().0);
        Self {
            side,
            students: students.map(|(id, &liked)| Student { id, liked }).collect(),
        }
    }

    fn work<'a>(mut fields: impl Fields<'a>) -> usize {
        let [side] = fields.singles();
        2 * side.pow(4)
    }
}
