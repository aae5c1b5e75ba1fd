//! Every kernel against the rules, round by round.
//!
//! Each problem's module has a slow model, written straight from the statement. Every kernel that
//! the machine supports must play like the model, and so like the portable one.

mod allocations;
mod blizzard;
mod firestorm;
mod middle_school;

use sharkfuzz_core::Kernel;
use sharkfuzz_describe::{Aim, Bound, Caps, Instance, Magnitude, Rng, Text};
use sharkfuzz_problems::{Answer, ProblemInput, Round};

use crate::registry::{self, Builtin};
use crate::shapes::Dims;

/// The board and the score after each round.
type Rounds = Vec<(Vec<i8>, u32)>;

struct Model<P> {
    problem: &'static str,
    play: fn(&P) -> (Rounds, Answer),
}

impl<P: ProblemInput> Model<P> {
    fn builtin(&self) -> &'static Builtin {
        registry::find(self.problem).unwrap()
    }

    fn check(&self, case: &Instance) -> (Rounds, Answer) {
        let (expected_rounds, expected) = (self.play)(&P::new(case.fields()));
        let solvers = self.builtin().game().solvers(case);
        for kernel in Kernel::supported() {
            let (name, mut rounds) = (kernel.name(), Rounds::new());
            let mut record = |it: Round<'_>| {
                rounds.push((
                    it.values.iter().map(|&it| it as i8).collect(),
                    it.score as u32,
                ))
            };
            let answer = solvers.core(kernel, Some(&mut record));
            for (round, (found, expected)) in (1..).zip(rounds.iter().zip(&expected_rounds)) {
                assert_eq!(found, expected, "{name} in round {round} of\n{case}");
            }
            assert_eq!(rounds.len(), expected_rounds.len(), "{name} on\n{case}");
            assert_eq!(answer, expected, "{name} on\n{case}");
            assert_eq!(
                solvers.core(kernel, None),
                expected,
                "{name}, unwatched, on\n{case}"
            );
        }
        (expected_rounds, expected)
    }

    fn check_numbers(&self, numbers: &[i32]) {
        self.check(&self.builtin().description().assemble(numbers).unwrap());
    }

    fn check_text(&self, input: &str) -> (Rounds, Answer) {
        let text = Text::new("input", input).unwrap();
        self.check(&self.builtin().description().read(&text).unwrap())
    }

    fn check_every_shape_on_every_side(&self) {
        let (shapes, rng) = (self.builtin().game().shapes.unwrap(), &mut Rng::new(1, 0));
        for &side in shapes.sides {
            for shape in shapes.named {
                for _ in 0..12 {
                    let steps = shapes.dims(rng, Magnitude::Small).steps;
                    self.check_numbers(&(shape.draw)(rng, Dims { side, steps }));
                }
            }
        }
    }

    fn check_small_and_long_games(&self) {
        let (shapes, rng) = (self.builtin().game().shapes.unwrap(), &mut Rng::new(2, 0));
        let largest = Magnitude::Aimed(Aim::MAX);
        for shape in shapes.named {
            for (magnitude, count) in [
                (Magnitude::Small, 400),
                (Magnitude::Ample, 20),
                (largest, 1),
            ] {
                for _ in 0..count {
                    let dims = shapes.dims(rng, magnitude);
                    self.check_numbers(&(shape.draw)(rng, dims));
                }
            }
        }
        self.check_numbers(&shapes.draw(rng, largest).unwrap());
    }

    /// All of the inputs within the bound if they are few, else an even sample.
    fn check_smallest(&self, numbers: usize, cell: u64) {
        let bound = Bound {
            numbers,
            cell: Some(cell),
            size: None,
        };
        let space = self
            .builtin()
            .description()
            .enumerate(bound, &Caps::default(), u128::MAX);
        let count = u64::try_from(space.count).unwrap();
        assert!(count > 0);
        for index in (0..count).step_by((count / 30_000) as usize | 1) {
            self.check(&(space.get)(index).unwrap());
        }
    }
}

/// The neighbours of a cell, as indices into the board.
fn neighbours(at: usize, side: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (at / side, at % side);
    [
        (row.wrapping_sub(1), column),
        (row + 1, column),
        (row, column.wrapping_sub(1)),
        (row, column + 1),
    ]
    .into_iter()
    .filter(move |&(row, column)| row < side && column < side)
    .map(move |(row, column)| row * side + column)
}

/// The cells that `start` reaches through those that are `open`.
fn region(start: usize, side: usize, open: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut cells, mut seen, mut next) = (vec![start], vec![false; side * side], 0);
    seen[start] = true;
    while let Some(&at) = cells.get(next) {
        cells.extend(
            neighbours(at, side).filter(|&at| open(at) && !std::mem::replace(&mut seen[at], true)),
        );
        next += 1;
    }
    cells
}

/// The rows of a board, as the judge gives them.
fn rows(side: usize, cell: impl Fn(usize, usize) -> i8) -> String {
    let row = |row| {
        (0..side)
            .map(|column| cell(row, column).to_string())
            .collect::<Vec<_>>()
    };
    (0..side).map(|index| row(index).join(" ") + "\n").collect()
}

#[test]
fn kernels_are_listed_from_the_portable_one_to_the_best() {
    let names: Vec<_> = Kernel::supported().map(Kernel::name).collect();
    assert_eq!(names[0], "portable");
    assert_eq!(names, ["portable", "avx2", "avx512"][..names.len()]);
    assert_eq!(Kernel::supported().last(), Some(Kernel::best()));
}
