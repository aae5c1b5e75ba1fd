//! Chooses the cases of a typed problem's `mixed` profile.
//!
//! The plain solver is far cheaper than a user's program, so each small case is the best of a few:
//! the one whose events, pairs of events and counts the block has seen least. Now and then a large
//! case is instead climbed toward the extreme of one count. Nothing here depends on the subject or
//! on another block, which keeps runs reproducible and shards disjoint.

use sharkfuzz_problems::{Case as TypedCase, Dims, Rng, Scale};

use crate::case::Case;
use crate::feedback::pool::Pool;
use crate::input::BLOCK;

/// Cases of more work than this are made rarer in proportion, so that no size takes all the time.
const COMMON_WORK: u64 = 60_000;
/// How much work one climb may spend.
const CLIMB_WORK: u64 = 400_000;
/// The case with this number is a largest one. Those at its next multiples climb each count in turn.
const EARLY: u64 = 12;

const SCALES: [(Scale, usize); 7] = [
    (Scale::Tiny, 36),
    (Scale::Small, 46),
    (Scale::Medium, 9),
    (Scale::Wide, 4),
    (Scale::Long, 3),
    (Scale::Any, 1),
    (Scale::Max, 1),
];

pub(super) fn any_shape<C: TypedCase>(scale: Scale, rng: &mut Rng) -> C {
    let dims = scale.dims::<C>(rng);
    draw(dims, rng)
}

pub(super) fn any_small<C: TypedCase>(rng: &mut Rng) -> C {
    let scale = if rng.below(5) < 2 {
        Scale::Tiny
    } else {
        Scale::Small
    };
    any_shape(scale, rng)
}

fn draw<C: TypedCase>(dims: Dims, rng: &mut Rng) -> C {
    (C::SHAPES[rng.below(C::SHAPES.len())].draw)(rng, dims)
}

pub(super) fn any_size<C: TypedCase>(rng: &mut Rng) -> (Scale, Dims) {
    loop {
        let mut roll = rng.below(100);
        let drawn = SCALES.iter().find(|&&(_, percent)| {
            let hit = roll < percent;
            roll = roll.saturating_sub(percent);
            hit
        });
        let scale = drawn.map_or(Scale::Tiny, |drawn| drawn.0);
        let dims = scale.dims::<C>(rng);
        if is_affordable::<C>(dims, COMMON_WORK, rng) {
            return (scale, dims);
        }
    }
}

/// Always true up to `common_work`, and beyond it with a chance that falls in proportion.
pub(crate) fn is_affordable<C: TypedCase>(dims: Dims, common_work: u64, rng: &mut Rng) -> bool {
    (rng.below(C::work(dims) as usize) as u64) < common_work
}

/// The case at a position of the search. `pool` is that of its block.
pub(super) fn steered<C: TypedCase>(
    position: u64,
    counts: usize,
    pool: &mut Pool<'_>,
    rng: &mut Rng,
) -> Case {
    if position + 1 == EARLY {
        return Case::new(C::busiest(rng));
    }
    if let Some(count) = climbed_count(position, counts) {
        return climb::<C>(count, pool, rng);
    }
    let (scale, dims) = any_size::<C>(rng);
    let draw = |rng: &mut Rng| Case::new(draw::<C>(dims, rng));
    match scale {
        // Some cases stay plain draws, for the bugs that no event stands for.
        Scale::Tiny | Scale::Small if rng.chance(75) => {
            pool.most_novel(usize::from(scale == Scale::Small), draw, &mutate::<C>, rng)
        }
        _ => draw(rng),
    }
}

pub(super) fn mutate<C: TypedCase>(case: &Case, rng: &mut Rng) -> Case {
    Case::new(case.get::<C>().mutate(rng))
}

/// Which of the `counts` the case at this position is climbed toward, if any.
pub(crate) fn climbed_count(position: u64, counts: usize) -> Option<usize> {
    let (number, counts) = (position + 1, counts as u64);
    let count = match number / EARLY {
        turn if number.is_multiple_of(EARLY) && (2..counts + 2).contains(&turn) => turn - 2,
        _ if number % BLOCK == BLOCK / 2 => position / BLOCK % counts,
        _ => return None,
    };
    Some(count as usize)
}

/// A large case on which one count is as high as a few draws and mutations can make it.
fn climb<C: TypedCase>(count: usize, pool: &Pool<'_>, rng: &mut Rng) -> Case {
    let mut dims = Scale::Max.dims::<C>(rng);
    if !is_affordable::<C>(dims, COMMON_WORK, rng) {
        dims.steps = Scale::Wide.dims::<C>(rng).steps;
    }
    let tries = (CLIMB_WORK / C::work(dims)).min(40) as usize;
    // Shapes differ far more than mutants do, so every shape is tried first.
    let shapes = C::SHAPES.len();
    let start = rng.below(shapes);
    let draws = if tries > 0 { shapes.max(tries / 2) } else { 1 };
    let draw = |turn: usize, rng: &mut Rng| {
        Case::new((C::SHAPES[(start + turn) % shapes].draw)(rng, dims))
    };
    pool.climb(
        count,
        [draws, tries.saturating_sub(draws)],
        draw,
        &mutate::<C>,
        rng,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_count_is_climbed_early_and_then_in_turn() {
        let climbs = (0..3 * BLOCK).filter_map(|position| climbed_count(position, 6));
        assert_eq!(climbs.collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5, 0, 1, 2]);
    }
}
