//! BOJ 17143. A shark's way along its line and back is treated as a loop, so a move is one
//! addition.

use sharkfuzz_problems::fishing_king::{self, Input};
use sharkfuzz_problems::{Round, Watcher};

/// A cell is `column * HEIGHT + row`, so the least cell of a column is the one nearest the shore.
const HEIGHT: u16 = 128;

#[derive(Clone, Copy)]
struct Shark {
    size: u16,
    /// The first cell of the shark's row or column. `stride` is how far apart that line's cells
    /// are.
    origin: u16,
    stride: u16,
    /// Where the shark is on its loop. `step` is how far it goes in a round, and both are below
    /// `period`.
    phase: u16,
    step: u16,
    period: u16,
}

/// The total size of the sharks that are caught.
pub fn play(input: &Input, mut watcher: Watcher<'_>) -> i64 {
    let mut sharks: Vec<Shark> = input
        .sharks
        .iter()
        .map(|it| Shark::new(it, input))
        .collect();
    let mut cells: Vec<u16> = sharks.iter().map(Shark::cell).collect();
    // `sizes` holds the size of the shark in each cell.
    let mut sizes = vec![0_u16; input.columns * usize::from(HEIGHT)];
    for (shark, &cell) in sharks.iter().zip(&cells) {
        sizes[usize::from(cell)] = shark.size;
    }
    let (mut score, mut values) = (0, Vec::new());
    for column in 0..input.columns {
        let below = &mut sizes[column * usize::from(HEIGHT)..][..input.rows];
        score += below
            .iter_mut()
            .find(|size| **size > 0)
            .map_or(0, |size| i64::from(std::mem::take(size)));
        // A shark that was caught or eaten no longer finds its size in its cell.
        let mut kept = 0;
        for at in 0..sharks.len() {
            let shark = sharks[at];
            sharks[kept] = shark;
            kept += usize::from(sizes[usize::from(cells[at])] == shark.size);
        }
        sharks.truncate(kept);
        sizes.fill(0);
        cells.clear();
        cells.extend(sharks.iter_mut().map(|shark| {
            let cell = shark.swim();
            sizes[usize::from(cell)] = shark.size.max(sizes[usize::from(cell)]);
            cell
        }));
        if let Some(watcher) = &mut watcher {
            values.clear();
            for row in 0..input.rows {
                values.extend(
                    sizes[row..]
                        .iter()
                        .step_by(HEIGHT.into())
                        .map(|&size| i32::from(size)),
                );
            }
            watcher(Round {
                values: &values,
                score,
            });
        }
    }
    score
}

impl Shark {
    fn new(shark: &fishing_king::Shark, input: &Input) -> Self {
        let (row, column) = (shark.row as u16 - 1, shark.column as u16 - 1);
        let (origin, stride, place, length) = match shark.heading {
            1 | 2 => (column * HEIGHT, 1, row, input.rows),
            _ => (row, HEIGHT, column, input.columns),
        };
        let period = 2 * (length as u16 - 1);
        let outward = matches!(shark.heading, 2 | 3) || place == 0;
        Self {
            size: shark.size as u16,
            origin,
            stride,
            phase: if outward { place } else { period - place },
            step: shark.speed as u16 % period,
            period,
        }
    }

    fn cell(&self) -> u16 {
        self.origin + self.stride * self.phase.min(self.period - self.phase)
    }

    /// Makes a round's move, and gives the new cell.
    fn swim(&mut self) -> u16 {
        let phase = self.phase + self.step;
        self.phase = phase.min(phase.wrapping_sub(self.period));
        self.cell()
    }
}
