//! BOJ 20056. Only the fireballs are visited, never the board, and each keeps its jump modulo N.

use sharkfuzz_problems::fireball::Input;
use sharkfuzz_problems::{Round, Watcher};

/// A row and a column.
type Coordinates = [u8; 2];

#[derive(Clone, Copy)]
struct Fireball {
    place: Coordinates,
    jump: Coordinates,
    speed: u16,
    odd: bool,
    mass: u32,
}

/// The sums of the fireballs in a cell.
#[derive(Clone, Copy, Default)]
struct Heap {
    mass: u32,
    speed: u32,
    count: u32,
    odd: u32,
}

/// The total mass after the last round.
pub fn play(input: &Input, mut watcher: Watcher<'_>) -> i64 {
    let side = input.side as u8;
    let cell = |[row, column]: Coordinates| usize::from(row) * input.side + usize::from(column);
    let given = input.fireballs.iter();
    let mut fireballs: Vec<Fireball> = given
        .map(|it| {
            Fireball::new(
                [it.row as u8 - 1, it.column as u8 - 1],
                it.mass as u32,
                it.speed as u16,
                it.heading,
                side,
            )
        })
        .collect();
    // `landed` holds, for each cell, the last round in which a fireball landed there.
    let mut landed = vec![0_u16; input.side * input.side];
    let mut heaps = vec![Heap::default(); landed.len()];
    let (mut crowded, mut values) = (Vec::new(), Vec::new());
    for round in 1..=input.rounds as u16 {
        for fireball in &mut fireballs {
            fireball.fly(side);
            if std::mem::replace(&mut landed[cell(fireball.place)], round) == round {
                crowded.push(fireball.place);
            }
        }
        if !crowded.is_empty() {
            crowded.iter().for_each(|&place| landed[cell(place)] = 0);
            fireballs.retain(|it| {
                let alone = landed[cell(it.place)] == round;
                if !alone {
                    heaps[cell(it.place)].add(it);
                }
                alone
            });
            for place in crowded.drain(..) {
                // A cell may be listed several times, and its heap is empty after the first.
                let heap = std::mem::take(&mut heaps[cell(place)]);
                if heap.mass >= 5 {
                    let mixed = usize::from(heap.odd != 0 && heap.odd != heap.count);
                    let (mass, speed) = (heap.mass / 5, (heap.speed / heap.count) as u16);
                    fireballs.extend(
                        [0, 2, 4, 6].map(|heading| {
                            Fireball::new(place, mass, speed, heading + mixed, side)
                        }),
                    );
                }
            }
        }
        if let Some(watcher) = &mut watcher {
            values.clear();
            values.resize(landed.len(), 0);
            fireballs
                .iter()
                .for_each(|it| values[cell(it.place)] += it.mass as i32);
            watcher(Round {
                values: &values,
                score: total(&fireballs),
            });
        } else if fireballs.len() < 2 {
            break;
        }
    }
    total(&fireballs)
}

fn total(fireballs: &[Fireball]) -> i64 {
    fireballs.iter().map(|it| i64::from(it.mass)).sum()
}

impl Fireball {
    #[inline]
    fn new(place: Coordinates, mass: u32, speed: u16, heading: usize, side: u8) -> Self {
        let on = (speed % u16::from(side)) as u8;
        let back = side - on;
        let rows = [back, back, 0, on, on, on, 0, back];
        Self {
            place,
            jump: [rows[heading], rows[(heading + 2) % 8]],
            speed,
            odd: heading % 2 == 1,
            mass,
        }
    }

    fn fly(&mut self, side: u8) {
        for (place, jump) in self.place.iter_mut().zip(self.jump) {
            *place = (*place + jump).min((*place + jump).wrapping_sub(side));
        }
    }
}

impl Heap {
    fn add(&mut self, fireball: &Fireball) {
        self.mass += fireball.mass;
        self.speed += u32::from(fireball.speed);
        self.count += 1;
        self.odd += u32::from(fireball.odd);
    }
}
