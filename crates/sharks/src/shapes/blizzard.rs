//! The shapes of BOJ 21611.

use sharkfuzz_describe::{Numbers, Rng};
use sharkfuzz_problems::blizzard::Spell;

use super::{Dims, Shape, Shapes};
use crate::constraints::spiral::{self, LONGEST_RUN};

pub(crate) const SHAPES: Shapes = Shapes {
    sides: &[
        3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31, 33, 35, 37, 39, 41, 43, 45, 47, 49,
    ],
    steps: 1..=100,
    numbers_per_step: 2,
    named: ALL,
    uniform,
    busiest: |rng, dims| uniform_line(rng, dims, capacity(dims)),
};

const ALL: &[Shape] = &[
    Shape {
        name: "scattered",
        about: "any number of marbles, in runs of any length",
        draw: |rng, dims| {
            let count = rng.within(0..=capacity(dims));
            with_runs(rng, dims, count, &[&[1, 1, 2, 3], &[1, 2, 3], &[1]])
        },
    },
    Shape {
        name: "full",
        about: "a spiral that is full or nearly so",
        draw: |rng, dims| {
            let count = capacity(dims) - rng.pick(&[0, 0, 0, 1, 2]);
            with_runs(
                rng,
                dims,
                count,
                &[&[1], &[1, 2, 3], &[1, 1, 2], &[1, 2, 2, 3, 3]],
            )
        },
    },
    Shape {
        name: "long-runs",
        about: "runs of two and three, so the line explodes easily and may grow shorter",
        draw: |rng, dims| {
            let count = rng
                .within(capacity(dims) / 2..=capacity(dims) * 3 / 2)
                .min(capacity(dims));
            with_runs(rng, dims, count, &[&[3], &[2, 3, 3], &[2], &[1, 3, 3, 3]])
        },
    },
    Shape {
        name: "draining",
        about: "a few marbles, which the spells keep hitting",
        draw: |rng, dims| {
            let count = rng.within(0..=8);
            with_runs(rng, dims, count, &[&[1, 2, 3], &[2, 3]])
        },
    },
    Shape {
        name: "chain",
        about: "the first spell sets off wave after wave",
        draw: chain,
    },
    Shape {
        name: "volley",
        about: "every cell that the first spell hits joins two runs, so that chains meet",
        draw: volley,
    },
    Shape {
        name: "avalanche",
        about: "many chains end in the same wave, and meet or leave one very long run",
        draw: avalanche,
    },
];

fn capacity(dims: Dims) -> usize {
    dims.side * dims.side - 1
}

fn other_marble(rng: &mut Rng, marble: i32) -> i32 {
    (marble + rng.below(2) as i32) % 3 + 1
}

fn any_marble(rng: &mut Rng) -> i32 {
    rng.within(1..=3) as i32
}

fn any_spell(rng: &mut Rng, side: usize) -> Spell {
    let number = rng.below(side / 2 * 4) as u8;
    Spell {
        direction: 1 + number % 4,
        distance: 1 + number / 4,
    }
}

/// Spells that are free, or share one direction, or are all as short or as long as can be.
fn spells(rng: &mut Rng, dims: Dims) -> Vec<Spell> {
    let direction = rng.chance(25).then(|| rng.within(1..=4) as u8);
    let distance = rng.chance(35).then(|| rng.pick(&[1, dims.side as u8 / 2]));
    let spell = |_| {
        let free = any_spell(rng, dims.side);
        Spell {
            direction: direction.unwrap_or(free.direction),
            distance: distance.unwrap_or(free.distance),
        }
    };
    (0..dims.steps).map(spell).collect()
}

fn with_runs(rng: &mut Rng, dims: Dims, count: usize, lengths: &[&[usize]]) -> Numbers {
    spiral::numbers(dims.side, runs(rng, count, lengths), &spells(rng, dims))
}

/// `count` marbles, in runs whose lengths all come from one of the lists.
fn runs(rng: &mut Rng, count: usize, lengths: &[&[usize]]) -> Vec<i32> {
    let lengths = rng.pick(lengths);
    // If only two kinds of marble are used, removing any run brings equal marbles together.
    let banned = if rng.chance(40) { any_marble(rng) } else { 0 };
    let mut marbles = Vec::with_capacity(count + 2);
    let mut marble = any_marble(rng);
    while marbles.len() < count {
        let next = other_marble(rng, marble);
        marble = if next == banned {
            6 - marble - banned
        } else {
            next
        };
        marbles.extend(std::iter::repeat_n(marble, rng.pick(lengths)));
    }
    marbles.truncate(count);
    marbles
}

/// Builds the line that the first spell leaves, as nested pairs of runs around the last cell that
/// it hits, and then puts back marbles for it to destroy.
fn chain(rng: &mut Rng, dims: Dims) -> Numbers {
    let mut spells = spells(rng, dims);
    let reach = dims.side / 2;
    // A spell of 0.7 times the greatest distance ends in the middle of the line.
    let distance = if rng.chance(60) {
        (reach * 7).div_ceil(10)
    } else {
        rng.within(1..=reach)
    };
    let hits = aim(&mut spells[0], distance);

    let before = hits[distance - 1] + 1 - distance;
    let splits: &[(usize, usize)] = rng.pick(&[
        &[(2, 2)][..],
        &[(1, 3), (2, 2), (3, 1), (2, 3), (3, 3)],
        &[(3, 3)],
    ]);
    let (mut inner, mut outer, mut marble) = (Vec::new(), Vec::new(), any_marble(rng));
    while inner.len() < before {
        marble = other_marble(rng, marble);
        let (left, right) = rng.pick(splits);
        let left = left.min(before - inner.len());
        inner.extend(std::iter::repeat_n(marble, left));
        outer.extend(std::iter::repeat_n(marble, right.max(4 - left)));
    }
    let mut marbles: Vec<i32> = inner.into_iter().rev().chain(outer).collect();
    for _ in 0..rng.pick(&[0, 0, 1, 2, capacity(dims)]) {
        marbles.push(any_marble(rng));
    }
    spiral::numbers(dims.side, with_victims(marbles, &hits), &spells)
}

/// Like [`chain`], but with a chain at every cell that the spell hits. Where the hits lie far
/// enough apart, the chains have as many waves, and a few equal marbles wait between each two.
fn avalanche(rng: &mut Rng, dims: Dims) -> Numbers {
    let mut spells = spells(rng, dims);
    let hits = aim(&mut spells[0], dims.side / 2);
    let waiting = any_marble(rng);
    let between = vec![waiting; rng.pick(&[0, 1, LONGEST_RUN, LONGEST_RUN])];
    let gaps = (hits.windows(2)).map(|pair| pair[1] - pair[0] - 1 - between.len());
    let waves = gaps.clone().max().unwrap_or(1).div_ceil(2 * LONGEST_RUN);
    // An arm is the runs that a chain explodes on one side. A wave's two runs hold four marbles or more.
    let arm = |chain: usize, length: usize, is_inner: bool| {
        (0..waves).flat_map(move |wave| {
            let marble = (waiting + ((chain + wave) % 2) as i32) % 3 + 1;
            let extra = if is_inner { waves - 1 - wave } else { wave };
            std::iter::repeat_n(marble, (length + extra) / waves)
        })
    };
    // From the end of the line inward, each chain leaves the next as much of the gap as it can.
    let longest = LONGEST_RUN * waves;
    let (mut marbles, mut outer) = (between.clone(), longest);
    for (chain, gap) in gaps.enumerate().rev() {
        let inner = (4 * waves - outer).max(gap.saturating_sub(longest));
        let inner = inner.min(gap).min(longest);
        marbles.extend(arm(chain + 1, outer, false).rev());
        marbles.extend(arm(chain + 1, inner, true));
        marbles.extend(&between);
        outer = gap - inner;
    }
    marbles.extend(arm(0, outer, false).rev());
    marbles.extend(
        arm(0, longest, true)
            .chain([waiting; LONGEST_RUN])
            .take(hits[0]),
    );
    marbles.reverse();
    spiral::numbers(dims.side, with_victims(marbles, &hits), &spells)
}

/// Sets the spell's distance, and returns the places on the line that it then hits.
fn aim(spell: &mut Spell, distance: usize) -> Vec<usize> {
    spell.distance = distance as u8;
    (1..=distance)
        .map(|step| spiral::place(spell.direction, step))
        .collect()
}

/// The line that becomes `marbles` once the places `hits` are destroyed.
fn with_victims(mut marbles: Vec<i32>, hits: &[usize]) -> Vec<i32> {
    for &hit in hits {
        let beside = [hit.wrapping_sub(1), hit].map(|at| marbles.get(at).copied());
        marbles.insert(hit, unlike(beside));
    }
    marbles
}

fn volley(rng: &mut Rng, dims: Dims) -> Numbers {
    let mut marbles = runs(rng, capacity(dims), &[&[1, 2, 2, 3], &[2, 3]]);
    let mut spells = spells(rng, dims);
    for hit in aim(&mut spells[0], dims.side / 2) {
        let before = rng.within(1..=3);
        let run =
            hit.saturating_sub(before)..marbles.len().min(hit + 1 + rng.within(4 - before..=3));
        let beside = [run.start.wrapping_sub(1), run.end].map(|at| marbles.get(at).copied());
        marbles[run].fill(unlike(beside));
        marbles[hit] = other_marble(rng, marbles[hit]);
    }
    spiral::numbers(dims.side, marbles, &spells)
}

/// A marble that joins neither of its neighbours' runs.
fn unlike(beside: [Option<i32>; 2]) -> i32 {
    (1..=3)
        .find(|&marble| !beside.contains(&Some(marble)))
        .unwrap_or(1)
}

fn uniform_line(rng: &mut Rng, dims: Dims, count: usize) -> Numbers {
    let marbles = (0..count).map(|_| any_marble(rng)).collect();
    let spells: Vec<Spell> = (0..dims.steps).map(|_| any_spell(rng, dims.side)).collect();
    spiral::numbers(dims.side, marbles, &spells)
}

fn uniform(rng: &mut Rng, dims: Dims) -> Numbers {
    let count = rng.within(0..=capacity(dims));
    uniform_line(rng, dims, count)
}
