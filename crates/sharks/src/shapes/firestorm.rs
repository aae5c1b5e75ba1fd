//! The shapes of BOJ 20058.

use std::ops::RangeInclusive;

use sharkfuzz_describe::{Numbers, Rng};

use super::{Dims, Shape, Shapes, board, on_snake};

/// The most ice in a cell.
const MOST: usize = 100;

pub(crate) const SHAPES: Shapes = Shapes {
    sides: &[4, 8, 16, 32, 64],
    steps: 1..=1000,
    numbers_per_step: 1,
    named: ALL,
    uniform: |rng, dims| uniform(rng, dims, 0),
    // With no hole at the start, most of the ice outlasts all the levels.
    busiest: |rng, dims| uniform(rng, dims, 1),
};

const ALL: &[Shape] = &[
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
fn levels(rng: &mut Rng, dims: Dims) -> impl Iterator<Item = i32> {
    let top = exponent(dims.side);
    let (style, only) = (rng.below(6), any_level(rng, dims.side));
    let level = move |_| match style {
        0 => only,
        1 => rng.pick(&[0, top]),
        _ => any_level(rng, dims.side),
    };
    (0..dims.steps).map(level)
}

fn any_level(rng: &mut Rng, side: usize) -> i32 {
    rng.within(0..=exponent(side) as usize) as i32
}

fn scatter(
    rng: &mut Rng,
    dims: Dims,
    icy_percent: usize,
    amounts: RangeInclusive<usize>,
) -> Numbers {
    let (least, most) = (*amounts.start() as u64, MOST.min(*amounts.end()) as u64);
    let mut numbers = ice(dims, |_, _| {
        // Both draws come from one word, without a branch: this loop is most of a tiny case's cost.
        let word = rng.word();
        let icy = ((word >> 32) * 100) >> 32 < icy_percent as u64;
        let amount = least + (((word & 0xffff_ffff) * (most - least + 1)) >> 32);
        amount as i32 * i32::from(icy)
    });
    numbers.extend(levels(rng, dims));
    numbers
}

fn snake(rng: &mut Rng, dims: Dims) -> Numbers {
    figure(rng, dims, |row, column| on_snake(dims.side, row, column))
}

/// A stem from the top to the centre, and there an H with a smaller H at each of its tips.
fn tree(rng: &mut Rng, dims: Dims) -> Numbers {
    let arms = || (1..exponent(dims.side) - 1).map(|bits| 1 << bits);
    let mut numbers = figure(rng, dims, |row, column| {
        let is_on_h = |arm: usize| {
            let [down, across] = [row, column].map(|at| (at % (4 * arm)).abs_diff(2 * arm));
            (down == 0 && across <= arm) || (across == arm && down <= arm)
        };
        (column == dims.side / 2 && row <= column) || arms().any(is_on_h)
    });
    // The queue grows longest if a scan meets the stem first, so mostly nothing is turned.
    if rng.chance(80) {
        let first_level = numbers.len() - dims.steps;
        numbers[first_level..].fill(0);
    }
    numbers
}

fn figure(rng: &mut Rng, dims: Dims, is_icy: impl Fn(usize, usize) -> bool) -> Numbers {
    let amount = rng.pick(&[MOST, MOST.min(dims.steps + 1)]) as i32;
    let mut numbers = ice(dims, |row, column| amount * i32::from(is_icy(row, column)));
    // The lowest and the highest level leave the figure in one piece.
    let (top, whole) = (exponent(dims.side), rng.chance(60));
    let level = |_| {
        if whole {
            rng.pick(&[0, top])
        } else {
            any_level(rng, dims.side)
        }
    };
    numbers.extend((0..dims.steps).map(level));
    numbers
}

fn uniform(rng: &mut Rng, dims: Dims, least: usize) -> Numbers {
    let mut numbers = ice(dims, |_, _| rng.within(least..=MOST) as i32);
    numbers.extend((0..dims.steps).map(|_| any_level(rng, dims.side)));
    numbers
}

/// N, which is also the highest level.
fn exponent(side: usize) -> i32 {
    side.ilog2() as i32
}

/// The numbers of an input up to its levels.
fn ice(dims: Dims, cell: impl FnMut(usize, usize) -> i32) -> Numbers {
    board([exponent(dims.side), dims.steps as i32], dims, cell)
}
