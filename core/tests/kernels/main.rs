//! Every kernel against the rules, round by round.
//!
//! Each problem's module has a slow model, written straight from the statement. Every kernel that
//! the machine supports must play like the model, and so like the portable one.

mod allocations;
mod blizzard;
mod firestorm;
mod middle_school;

use sharkfuzz_core::Kernel;
use sharkfuzz_problems::{Bound, Case, Dims, Rng, Scale, Space, State, Text};

type Play<C> = fn(&C, Kernel, Option<&mut dyn FnMut(State<'_>)>) -> <C as Case>::Answer;

/// The board and the score after each round.
type Rounds = Vec<(Vec<i8>, u32)>;

struct Solvers<C: Case> {
    solve: fn(&C) -> C::Answer,
    play: Play<C>,
    model: fn(&C) -> (Rounds, C::Answer),
}

impl<C: Case> Solvers<C> {
    fn watch(&self, case: &C, kernel: Kernel) -> (Rounds, C::Answer) {
        let mut rounds = Rounds::new();
        let mut record = |state: State<'_>| rounds.push((state.cells.to_vec(), state.score));
        let answer = (self.play)(case, kernel, Some(&mut record));
        (rounds, answer)
    }

    fn check(&self, case: &C) -> (Rounds, C::Answer) {
        let (expected_rounds, expected) = (self.model)(case);
        for kernel in Kernel::supported() {
            let name = kernel.name();
            let (rounds, answer) = self.watch(case, kernel);
            for (round, (found, expected)) in (1..).zip(rounds.iter().zip(&expected_rounds)) {
                assert_eq!(found, expected, "{name} in round {round} of\n{case}");
            }
            assert_eq!(rounds.len(), expected_rounds.len(), "{name} on\n{case}");
            assert_eq!(answer, expected, "{name} on\n{case}");
            let unwatched = (self.play)(case, kernel, None);
            assert_eq!(unwatched, expected, "{name}, unwatched, on\n{case}");
        }
        assert_eq!((self.solve)(case), expected, "the best kernel on\n{case}");
        (expected_rounds, expected)
    }

    fn check_text(&self, input: &str) -> (Rounds, C::Answer) {
        let text = Text::decode("input", input.as_bytes()).unwrap();
        self.check(&C::read(&text).unwrap())
    }

    fn check_every_shape_on_every_side(&self) {
        let rng = &mut Rng::new(1, 0);
        for &side in C::SIDES {
            for shape in C::SHAPES {
                for _ in 0..12 {
                    let steps = Scale::Small.dims::<C>(rng).steps;
                    self.check(&(shape.draw)(rng, Dims { side, steps }));
                }
            }
        }
    }

    fn check_small_and_long_games(&self) {
        let rng = &mut Rng::new(2, 0);
        for shape in C::SHAPES {
            for (scale, count) in [(Scale::Small, 400), (Scale::Long, 10), (Scale::Max, 1)] {
                for _ in 0..count {
                    let dims = scale.dims::<C>(rng);
                    self.check(&(shape.draw)(rng, dims));
                }
            }
        }
        self.check(&C::busiest(rng));
    }

    /// All of the inputs within the bound if they are few, else an even sample.
    fn check_smallest(&self, max_numbers: usize, max_cell: i8) {
        let space = Space::<C>::new(Bound {
            max_numbers,
            max_cell,
        });
        let count = u64::try_from(space.count()).unwrap();
        assert!(count > 0);
        for index in (0..count).step_by((count / 30_000) as usize | 1) {
            self.check(&space.get(index).unwrap());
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
