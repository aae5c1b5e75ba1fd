//! A flat array, turned in place. Each round makes a bitset of every colour, with one word for
//! each row; floods start only where a partner touches, and clear their visits from the bitset.

use std::hint::select_unpredictable;

use sharkfuzz_problems::middle_school::{BLACK, EMPTY, Input, MAX_SIDE, RAINBOW};

use super::{Board, Rank, game};
use crate::bits::ones;
use crate::screen::{Screen, widen};

pub(super) fn play(input: &Input, screen: &mut Screen<'_>) -> u32 {
    let mut board = FlatBlocks {
        cells: [[EMPTY; MAX_SIDE]; MAX_SIDE],
        side: input.side,
        colours: input.colours as usize,
    };
    for (row, given) in board
        .cells
        .iter_mut()
        .zip(input.cells.chunks_exact(input.side))
    {
        row[..given.len()].copy_from_slice(given);
    }
    game(&mut board, screen)
}

/// A set of cells. Row `r` is word `r + 1`, so every row has a word above and below it.
type Bitset = [u32; MAX_SIDE + 2];

struct FlatBlocks {
    cells: [[i8; MAX_SIDE]; MAX_SIDE],
    side: usize,
    colours: usize,
}

/// The group of the anchor in this word and bit. `open` is the anchor's colour and the rainbows.
fn flood(word: usize, bit: u32, open: &Bitset, rainbows: &Bitset) -> (Rank, Bitset) {
    let mut rank = Rank {
        size: 0,
        rainbows: 0,
        anchor: word as u32 * u32::BITS + bit,
    };
    let (mut visited, mut reached): (Bitset, Bitset) = ([0; _], [0; _]);
    reached[word] = 1 << bit;
    let mut waiting_rows = 1u32 << word;
    while waiting_rows != 0 {
        let row = waiting_rows.trailing_zeros() as usize;
        let cell = 1 << reached[row].trailing_zeros();
        visited[row] |= cell;
        rank.size += 1;
        rank.rainbows += u32::from(rainbows[row] & cell != 0);
        waiting_rows &= waiting_rows - 1;
        for (next, cells) in [
            (row - 1, cell),
            (row, cell << 1 | cell >> 1),
            (row + 1, cell),
        ] {
            reached[next] = (reached[next] | cells) & open[next] & !visited[next];
            waiting_rows |= u32::from(reached[next] != 0) << next;
        }
    }
    (rank, visited)
}

impl Board for FlatBlocks {
    fn take_best_group(&mut self) -> Option<u32> {
        // Black and empty cells are negative, so they land in the last two bitsets.
        let mut kinds: [Bitset; 8] = [[0; _]; _];
        for (row, cells) in self.cells[..self.side].iter().enumerate() {
            for (column, &cell) in cells[..self.side].iter().enumerate() {
                kinds[cell as usize % 8][row + 1] |= 1 << column;
            }
        }
        let rainbows = &kinds[RAINBOW as usize];
        let mut best: (Rank, Bitset) = Default::default();
        for colour in &kinds[1..=self.colours] {
            let open: Bitset = std::array::from_fn(|row| colour[row] | rainbows[row]);
            let mut unvisited = *colour;
            for row in 1..=self.side {
                let partnered = open[row - 1] | open[row + 1] | open[row] << 1 | open[row] >> 1;
                while let seeds @ 1.. = unvisited[row] & partnered {
                    let (rank, group) = flood(row, seeds.trailing_zeros(), &open, rainbows);
                    for (word, cells) in unvisited.iter_mut().zip(group) {
                        *word &= !cells;
                    }
                    if rank > best.0 {
                        best = (rank, group);
                    }
                }
            }
        }
        let (rank, group) = best;
        for (row, &columns) in self.cells.iter_mut().zip(&group[1..]) {
            ones(columns.into()).for_each(|column| row[column] = EMPTY);
        }
        (rank.size > 0).then_some(rank.size)
    }

    fn fall(&mut self) {
        for column in 0..self.side {
            // `floor` is the highest row that is taken. An empty cell is moved too, which spares a
            // branch.
            let mut floor = self.side;
            for row in (0..self.side).rev() {
                let cell = std::mem::replace(&mut self.cells[row][column], EMPTY);
                let landing = select_unpredictable(cell == BLACK, row, floor - 1);
                self.cells[landing][column] = cell;
                floor = landing + usize::from(cell == EMPTY);
            }
        }
    }

    fn turn(&mut self) {
        let (cells, last) = (&mut self.cells, self.side - 1);
        for i in 0..self.side / 2 {
            for j in i..last - i {
                let first = cells[i][j];
                cells[i][j] = cells[j][last - i];
                cells[j][last - i] = cells[last - i][last - j];
                cells[last - i][last - j] = cells[last - j][i];
                cells[last - j][i] = first;
            }
        }
    }

    fn draw(&self, cells: &mut [i32]) {
        for (out, row) in cells.chunks_exact_mut(self.side).zip(&self.cells) {
            widen(&row[..self.side], out);
        }
    }
}
