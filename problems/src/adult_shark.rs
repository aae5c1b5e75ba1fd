//! BOJ 19237, Adult Shark.
//!
//! A round is a second, up to the end of the game or the 1,000th. Each cell shows 10,000 × the
//! owner of its scent + the scent's life, or 0. The score is the number of sharks left.

use crate::{Fields, ProblemInput};

/// One input.
pub struct Input {
    /// N, the side of the board.
    pub side: usize,
    /// k, the seconds that a scent lasts.
    pub life: usize,
    /// Row by row: a shark's number, or 0.
    pub cells: Vec<i32>,
    /// The headings of sharks 1 to M: 1 up, 2 down, 3 left, 4 right.
    pub headings: Vec<usize>,
    /// Four lists for each shark, one for each heading, with the best direction first.
    pub preferences: Vec<[usize; 4]>,
}

impl ProblemInput for Input {
    const DESCRIPTION: &str = "
        N: 2..20, M: 2..N*N - (N*N + 4) / 5, k: 1..1000
        repeat N { cell[N]: 0..M }
        require once(cell, 1..M)
        require all(r: 1..N, c: 1..N, cell[r][c] == 0 or cell[r - 1][c] == 0 or cell[r + 1][c] == 0 or cell[r][c - 1] == 0 or cell[r][c + 1] == 0)
        heading[M]: 1..4
        repeat 4 * M { preference[4]: 1..4; require distinct(preference) }";

    fn new<'a>(mut fields: impl Fields<'a>) -> Self {
        let [side, _, life] = fields.singles();
        let cells = fields.list(|it| it as i32);
        let [headings, preferences] = [(); 2].map(|()| fields.list(|it| it as usize));
        Self {
            side,
            life,
            cells,
            headings,
            preferences: preferences.as_chunks().0.to_vec(),
        }
    }

    fn work<'a>(mut fields: impl Fields<'a>) -> usize {
        let [side] = fields.singles();
        // About half of the games take all 1,000 seconds.
        500 * side * side
    }
}
