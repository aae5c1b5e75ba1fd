//! Inputs that a game calls for, and that the draws of a description would seldom give.
//!
//! Three problems have named shapes, which `--profile` can ask for. Three more have fixed inputs
//! in [`extremes`].

pub(crate) mod blizzard;
pub(crate) mod extremes;
pub(crate) mod firestorm;
pub(crate) mod middle_school;

use std::ops::RangeInclusive;

use sharkfuzz_describe::{Aim, Magnitude, Numbers, Rng};

/// The sizes of an input that is a square board and some steps.
#[derive(Clone, Copy)]
pub(crate) struct Dims {
    pub(crate) side: usize,
    /// The spells or levels after the board.
    pub(crate) steps: usize,
}

pub(crate) type DrawShape = fn(&mut Rng, Dims) -> Numbers;

pub(crate) struct Shape {
    /// The name that `--profile` takes.
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) draw: DrawShape,
}

/// All the shapes of one problem.
pub(crate) struct Shapes {
    /// The legal sides, in rising order.
    pub(crate) sides: &'static [usize],
    steps: RangeInclusive<usize>,
    numbers_per_step: usize,
    pub(crate) named: &'static [Shape],
    /// Draws every value uniformly, as a generator written in a hurry would.
    pub(crate) uniform: DrawShape,
    /// Draws a board that stays busy to the end.
    busiest: DrawShape,
}

impl Shapes {
    /// Draws an input of any shape. Returns `None` if the magnitude asks for a pattern at the limits,
    /// which the description makes.
    pub(crate) fn draw(&self, rng: &mut Rng, magnitude: Magnitude) -> Option<Numbers> {
        let draw = match magnitude {
            Magnitude::Aimed(Aim::MAX) => self.busiest,
            Magnitude::Aimed(_) => return None,
            _ => self.named[rng.below(self.named.len())].draw,
        };
        let dims = self.dims(rng, magnitude);
        Some(draw(rng, dims))
    }

    /// Two inputs of each shape, on the largest board and with few steps.
    pub(crate) fn on_largest_board(&self, rng: &mut Rng) -> Vec<Numbers> {
        let side = self.sides[self.sides.len() - 1];
        let steps = self.dims(rng, Magnitude::Small).steps;
        let draw = |shape: &Shape| (shape.draw)(rng, Dims { side, steps });
        // Each shape is drawn twice, since only some of its random settings make it extreme.
        (0..2).flat_map(|_| self.named).map(draw).collect()
    }

    pub(crate) fn dims(&self, rng: &mut Rng, magnitude: Magnitude) -> Dims {
        let up_to = |side| &self.sides[..self.sides.partition_point(|&legal| legal <= side)];
        let (largest, most) = (&self.sides[self.sides.len() - 1..], *self.steps.end());
        let (sides, steps) = match magnitude {
            Magnitude::Tiny => (&self.sides[..2], 0..=4),
            Magnitude::Small | Magnitude::Under(_) => (up_to(8), 0..=12),
            Magnitude::Medium => (up_to(16), 0..=40),
            // Either the board or the game is large, which keeps the case quick.
            Magnitude::Ample => match rng.below(4) {
                0 => (largest, 0..=6),
                1 => (&self.sides[self.sides.len() / 3..], 0..=6),
                2 => (up_to(8), most..=most),
                _ => (up_to(8), 0..=most),
            },
            Magnitude::Large => (self.sides, 0..=most),
            Magnitude::Aimed(_) => (largest, most..=most),
        };
        let steps = *steps.start().max(self.steps.start())..=most.min(*steps.end());
        match magnitude {
            Magnitude::Under(numbers) => self.longest_under(numbers, sides, steps, rng),
            _ => Dims {
                side: rng.pick(sides),
                steps: rng.within(steps),
            },
        }
    }

    /// One of the sides, with as many of the steps as keep an input under this many numbers. More
    /// steps give a failure more chances, and so does a larger board. If none fits, the least are taken.
    fn longest_under(
        &self,
        numbers: usize,
        sides: &[usize],
        steps: RangeInclusive<usize>,
        rng: &mut Rng,
    ) -> Dims {
        let fits = |side: usize, steps| 2 + side * side + self.numbers_per_step * steps < numbers;
        let choices = sides
            .partition_point(|&side| fits(side, *steps.start()))
            .max(1);
        let side = sides[rng.below(choices).max(rng.below(choices))];
        let most = steps.clone().rfind(|&steps| fits(side, steps));
        Dims {
            side,
            steps: most.unwrap_or(*steps.start()),
        }
    }
}

/// The numbers of a first line and of a board, row by row.
pub(crate) fn board(
    first_line: [i32; 2],
    Dims { side, steps }: Dims,
    mut cell: impl FnMut(usize, usize) -> i32,
) -> Numbers {
    let mut numbers = Vec::with_capacity(2 + side * side + 2 * steps);
    numbers.extend(first_line);
    for row in 0..side {
        numbers.extend((0..side).map(|column| cell(row, column)));
    }
    numbers
}

/// Whether a cell lies on the one-cell-wide path that winds down the whole board.
fn on_snake(side: usize, row: usize, column: usize) -> bool {
    row.is_multiple_of(2) || column == if row % 4 == 1 { side - 1 } else { 0 }
}
