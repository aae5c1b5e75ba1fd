use std::ops::RangeInclusive;

use super::{Case, MAX_ICE, exponent};
use crate::board::{Board, on_snake};
use crate::{Dims, Rng, Shape};

const MOST: usize = MAX_ICE as usize;

pub(super) const SHAPES: &[Shape<Case>] = &[
    Shape {
        name: "sparse",
        about: "islands of ice, some of which outlast the levels",
        draw: |rng, dims| {
            let icy = rng.pick(&[0, 10, 25, 25, 40, 55]);
            scatter(rng, dims, icy, 1..=dims.steps + 3)
        },
    },
    Shape {
        name: "thin",
        about: "ice everywhere, but so thin that holes open and spread",
        draw: |rng, dims| {
            let (icy, most) = (
                rng.pick(&[75, 90, 100]),
                rng.pick(&[1, 2, 3, dims.steps + 1]),
            );
            scatter(rng, dims, icy, 1..=most)
        },
    },
    Shape {
        name: "holes",
        about: "thick ice with holes in it",
        draw: |rng, dims| {
            let icy = rng.pick(&[50, 65, 80, 95]);
            scatter(rng, dims, icy, 1..=MOST)
        },
    },
    Shape {
        name: "solid",
        about: "no holes and up to the most ice: the largest sum and region",
        draw: |rng, dims| {
            let least = rng.pick(&[1, 90, MOST]);
            scatter(rng, dims, 100, least..=MOST)
        },
    },
    Shape {
        name: "snake",
        about: "one thin region that winds over the whole board",
        draw: snake,
    },
    Shape {
        name: "tree",
        about: "one region that forks again and again, so that a flood's queue grows long",
        draw: tree,
    },
];

/// Levels that are free, or all alike, or only the lowest and the highest.
fn levels(rng: &mut Rng, dims: Dims) -> Vec<u8> {
    let top = exponent(dims.side);
    let (style, only) = (rng.below(6), any_level(rng, dims.side));
    let level = |_| match style {
        0 => only,
        1 => rng.pick(&[0, top]),
        _ => any_level(rng, dims.side),
    };
    (0..dims.steps).map(level).collect()
}

fn any_level(rng: &mut Rng, side: usize) -> u8 {
    rng.within(0..=exponent(side).into()) as u8
}

fn scatter(rng: &mut Rng, dims: Dims, icy_percent: usize, amounts: RangeInclusive<usize>) -> Case {
    let (least, most) = (*amounts.start() as u64, MOST.min(*amounts.end()) as u64);
    let board = Board::from_fn(dims.side, |_, _| {
        // Both draws come from one word, without a branch: this loop is most of a tiny case's cost.
        let word = rng.word();
        let icy = ((word >> 32) * 100) >> 32 < icy_percent as u64;
        let amount = least + (((word & 0xffff_ffff) * (most - least + 1)) >> 32);
        amount as i8 * i8::from(icy)
    });
    Case {
        board,
        levels: levels(rng, dims),
    }
}

fn snake(rng: &mut Rng, dims: Dims) -> Case {
    figure(rng, dims, |row, column| on_snake(dims.side, row, column))
}

/// A stem from the top to the centre, and there an H with a smaller H at each of its tips.
fn tree(rng: &mut Rng, dims: Dims) -> Case {
    let arms = || (1..exponent(dims.side) - 1).map(|bits| 1 << bits);
    figure(rng, dims, |row, column| {
        let is_on_h = |arm: usize| {
            let [down, across] = [row, column].map(|at| (at % (4 * arm)).abs_diff(2 * arm));
            (down == 0 && across <= arm) || (across == arm && down <= arm)
        };
        (column == dims.side / 2 && row <= column) || arms().any(is_on_h)
    })
}

fn figure(rng: &mut Rng, dims: Dims, is_icy: impl Fn(usize, usize) -> bool) -> Case {
    let amount = rng.pick(&[MOST, MOST.min(dims.steps + 1)]) as i8;
    let board = Board::from_fn(dims.side, |row, column| {
        amount * i8::from(is_icy(row, column))
    });
    // The lowest and the highest level leave the figure in one piece.
    let (top, whole) = (exponent(dims.side), rng.chance(60));
    let level = |_| {
        if whole {
            rng.pick(&[0, top])
        } else {
            any_level(rng, dims.side)
        }
    };
    Case {
        board,
        levels: (0..dims.steps).map(level).collect(),
    }
}

pub(super) fn uniform(rng: &mut Rng, dims: Dims, least: usize) -> Case {
    let board = Board::from_fn(dims.side, |_, _| rng.within(least..=MOST) as i8);
    Case {
        board,
        levels: (0..dims.steps).map(|_| any_level(rng, dims.side)).collect(),
    }
}

pub(super) fn mutate(case: &Case, rng: &mut Rng) -> Case {
    let mut mutant = case.clone();
    for _ in 0..rng.within(1..=3) {
        if rng.chance(25) {
            let step = rng.below(mutant.levels.len());
            mutant.levels[step] = any_level(rng, case.side());
        } else {
            let amounts = [
                0,
                0,
                1,
                2,
                rng.pick(case.cells()),
                rng.within(0..=MOST) as i8,
                MAX_ICE,
            ];
            let amount = rng.pick(&amounts);
            mutant.board.scribble(rng, amount);
        }
    }
    mutant
}
