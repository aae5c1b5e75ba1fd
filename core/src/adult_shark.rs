//! BOJ 19237. Each scent stores the second at which it ends, so a second's work is only to move the
//! sharks that are left.

use sharkfuzz_problems::adult_shark::Input;
use sharkfuzz_problems::{Round, Watcher};

const LAST_SECOND: u16 = 1000;
/// The length of a row. The board lies in a frame of scents that never end and belong to nobody.
const WIDTH: usize = 32;
const STEPS: [isize; 4] = [-(WIDTH as isize), WIDTH as isize, -1, 1];

#[derive(Clone, Copy)]
struct Scent {
    owner: u16,
    end: u16,
}

#[derive(Clone, Copy)]
struct Shark {
    number: u16,
    cell: usize,
    heading: u8,
    /// For each heading, the directions from the best to the worst.
    preferences: [[u8; 4]; 4],
}

/// The seconds until shark 1 is alone, or -1 if that takes more than 1,000.
pub fn play(input: &Input, mut watcher: Watcher<'_>) -> i64 {
    let (side, life) = (input.side, input.life as u16);
    let framed = || (1..=side).flat_map(|row| row * WIDTH + 1..=row * WIDTH + side);
    let lists = input.preferences.as_chunks::<4>().0;
    let shark = |(number, (&heading, lists)): (u16, (&usize, &[[usize; 4]; 4]))| Shark {
        number,
        cell: 0,
        heading: heading as u8 - 1,
        preferences: lists.map(|list| list.map(|direction| direction as u8 - 1)),
    };
    let mut sharks: Vec<Shark> = (1..)
        .zip(input.headings.iter().zip(lists))
        .map(shark)
        .collect();
    let mut scents = [Scent {
        owner: 0,
        end: u16::MAX,
    }; WIDTH * WIDTH];
    for (cell, &number) in framed().zip(&input.cells) {
        scents[cell] = Scent {
            owner: number as u16,
            end: 0,
        };
        if number > 0 {
            scents[cell].end = life;
            sharks[number as usize - 1].cell = cell;
        }
    }

    let mut values = Vec::new();
    for second in 1..=LAST_SECOND {
        for shark in &mut sharks {
            shark.step(&scents, second);
        }
        // The lowest number comes first, and its fresh scent tells the others that the cell is taken.
        let end = second + life;
        sharks.retain(|shark| {
            let scent = &mut scents[shark.cell];
            let stays = scent.end != end;
            if stays {
                *scent = Scent {
                    owner: shark.number,
                    end,
                };
            }
            stays
        });
        if let Some(watcher) = &mut watcher {
            values.clear();
            values.extend(framed().map(|cell| scents[cell].value(second)));
            watcher(Round {
                values: &values,
                score: sharks.len() as i64,
            });
        }
        if sharks.len() == 1 {
            return second.into();
        }
    }
    -1
}

impl Shark {
    fn step(&mut self, scents: &[Scent; WIDTH * WIDTH], second: u16) {
        let list = self.preferences[usize::from(self.heading % 4)];
        let cells = list.map(|direction| {
            self.cell
                .wrapping_add_signed(STEPS[usize::from(direction % 4)])
                % scents.len()
        });
        // Scentless cells take the low four bits, and cells with the shark's own scent the next
        // four, each in the list's order.
        let mut choices = 0_u8;
        for (rank, cell) in cells.into_iter().enumerate() {
            choices |= u8::from(scents[cell].end < second) << rank;
            choices |= u8::from(scents[cell].owner == self.number) << (4 + rank);
        }
        let rank = choices.trailing_zeros() as usize % 4;
        (self.cell, self.heading) = (cells[rank], list[rank]);
    }
}

impl Scent {
    fn value(self, second: u16) -> i32 {
        match self.end.saturating_sub(second) {
            0 => 0,
            life => 10_000 * i32::from(self.owner) + i32::from(life),
        }
    }
}
