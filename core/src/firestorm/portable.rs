//! A flat array whose side is a constant, so the compiler unrolls and vectorises the loops.
//! Squares turn in place, four cells at a time.

use sharkfuzz_problems::Answer;
use sharkfuzz_problems::firestorm::Input;

use super::{Ice, game};
use crate::screen::Screen;

pub(super) fn play(input: &Input, screen: &mut Screen<'_>) -> Answer {
    match input.side {
        4 => game(&mut FlatIce::<4>::new(input), input, screen),
        8 => game(&mut FlatIce::<8>::new(input), input, screen),
        16 => game(&mut FlatIce::<16>::new(input), input, screen),
        32 => game(&mut FlatIce::<32>::new(input), input, screen),
        _ => game(&mut FlatIce::<64>::new(input), input, screen),
    }
}

struct FlatIce<const SIDE: usize>([[i8; SIDE]; SIDE]);

impl<const SIDE: usize> FlatIce<SIDE> {
    fn new(input: &Input) -> Self {
        let mut rows = [[0; SIDE]; SIDE];
        rows.as_flattened_mut().copy_from_slice(&input.cells);
        Self(rows)
    }

    fn turn_squares<const WIDTH: usize>(&mut self) {
        for band in self.0.as_chunks_mut::<WIDTH>().0 {
            for left in (0..SIDE / WIDTH).map(|square| square * WIDTH) {
                for i in 0..WIDTH / 2 {
                    for j in 0..WIDTH / 2 {
                        let (far_i, far_j) = (WIDTH - 1 - i, WIDTH - 1 - j);
                        let first = band[i][left + j];
                        band[i][left + j] = band[far_j][left + i];
                        band[far_j][left + i] = band[far_i][left + far_j];
                        band[far_i][left + far_j] = band[j][left + far_i];
                        band[j][left + far_i] = first;
                    }
                }
            }
        }
    }
}

impl<const SIDE: usize> Ice<SIDE> for FlatIce<SIDE> {
    fn turn(&mut self, level: u8) {
        match level {
            1 => self.turn_squares::<2>(),
            2 => self.turn_squares::<4>(),
            3 => self.turn_squares::<8>(),
            4 => self.turn_squares::<16>(),
            5 => self.turn_squares::<32>(),
            6 => self.turn_squares::<64>(),
            _ => {}
        }
    }

    fn melt(&mut self) {
        let icy = self.0.map(|row| row.map(|amount| i8::from(amount > 0)));
        for (index, row) in self.0.iter_mut().enumerate() {
            let above = icy.get(index.wrapping_sub(1)).unwrap_or(&[0; SIDE]);
            let below = icy.get(index + 1).unwrap_or(&[0; SIDE]);
            let here = &icy[index];
            let (mut left, mut right) = ([0; SIDE], [0; SIDE]);
            left[1..].copy_from_slice(&here[..SIDE - 1]);
            right[..SIDE - 1].copy_from_slice(&here[1..]);
            for column in 0..SIDE {
                let neighbours = above[column] + below[column] + left[column] + right[column];
                row[column] -= here[column] & i8::from(neighbours < 3);
            }
        }
    }

    fn rows(&self) -> [[i8; SIDE]; SIDE] {
        self.0
    }
}
