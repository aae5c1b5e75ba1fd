//! BOJ 20057. The board has a margin that collects the lost sand, so no share needs a check. Sand
//! for the cells that a leg's next steps also add to is kept in locals, and written once.

use sharkfuzz_problems::tornado::Input;
use sharkfuzz_problems::{Round, Watcher};

const MARGIN: usize = 2;

struct Board {
    /// The length of a row, including the margin on both sides.
    width: usize,
    sand: Vec<u32>,
}

/// The sand that leaves the board.
pub fn play(input: &Input, mut watcher: Watcher<'_>) -> i64 {
    let (side, width) = (input.side, input.side + 2 * MARGIN);
    let mut board = Board {
        width,
        sand: vec![0; width * width],
    };
    for (row, given) in board
        .sand
        .chunks_exact_mut(width)
        .skip(MARGIN)
        .zip(input.sand.chunks_exact(side))
    {
        row[MARGIN..][..side].copy_from_slice(bytemuck::must_cast_slice(given));
    }
    let (mut at, mut values) = (width * width / 2, Vec::new());
    for leg in 0..2 * side - 1 {
        let (ahead, aside) = [
            (-1, width),
            (width as isize, 1),
            (1, width),
            (-(width as isize), 1),
        ][leg % 4];
        at = board.blow(at, ahead, aside, (leg / 2 + 1).min(side - 1));
        if let Some(watcher) = &mut watcher {
            board.lines(at, aside, &mut values);
            watcher(Round {
                values: &values,
                score: board.lost(),
            });
        }
    }
    board.lost()
}

impl Board {
    /// Goes along one leg, and gives the cell where it ends.
    fn blow(&mut self, mut at: usize, ahead: isize, aside: usize, steps: usize) -> usize {
        let sand = &mut self.sand[..];
        let next = |at: usize| at.wrapping_add_signed(ahead);
        // Sand not yet written: `on` is for the next two cells of the leg, and `beside` for the
        // cells beside this one and the next.
        let (mut on, mut beside) = ([0; 2], [0; 2]);
        for _ in 0..steps {
            let behind = at;
            at = next(at);
            let amount = std::mem::take(&mut sand[at]) + on[0];
            let [one, two, five, seven, ten] = [
                amount / 100,
                amount / 50,
                amount / 20,
                7 * amount / 100,
                amount / 10,
            ];
            sand[behind - aside] += beside[0] + one;
            sand[behind + aside] += beside[0] + one;
            sand[at - 2 * aside] += two;
            sand[at + 2 * aside] += two;
            beside = [beside[1] + seven, ten];
            on = [on[1] + amount - five - 2 * (one + two + seven + ten), five];
        }
        for (cell, (on, beside)) in [at, next(at)].into_iter().zip(on.into_iter().zip(beside)) {
            sand[next(cell)] += on;
            sand[cell - aside] += beside;
            sand[cell + aside] += beside;
        }
        at
    }

    fn lost(&self) -> i64 {
        let sum = |cells: &[u32]| cells.iter().sum::<u32>();
        let inside = MARGIN..self.width - MARGIN;
        let rows = self.sand.chunks_exact(self.width).enumerate();
        let lost = rows.map(|(at, row)| match inside.contains(&at) {
            true => sum(&row[..inside.start]) + sum(&row[inside.end..]),
            false => sum(row),
        });
        lost.sum::<u32>().into()
    }

    /// The five rows or columns around `at`, which lie `aside` apart.
    fn lines(&self, at: usize, aside: usize, values: &mut Vec<i32>) {
        let (middle, along) = if aside == 1 {
            (at % self.width, self.width)
        } else {
            (at / self.width, 1)
        };
        let inside = MARGIN..self.width - MARGIN;
        values.clear();
        for line in middle - 2..=middle + 2 {
            let on_board = u32::from(inside.contains(&line));
            values.extend(
                inside
                    .clone()
                    .map(|place| (on_board * self.sand[line * aside + place * along]) as i32),
            );
        }
    }
}
