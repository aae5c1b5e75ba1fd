//! Chooses the cases of one block of the `mixed` profile.
//!
//! The plain solver is far cheaper than a user's program, so each small case is the best of a few:
//! the one whose events, pairs of events and counts the block has seen least. Now and then a large
//! case is instead climbed toward the extreme of one count. Nothing here depends on the subject or
//! on another block, which keeps runs reproducible and shards disjoint.

use sharkfuzz_problems::{Case, Dims, Rng, Scale};
use sharkfuzz_reference::{Game, Signals};

use crate::problem::BLOCK;

/// How many candidates compete for one place.
const RIVALS: usize = 4;
/// Cases of more work than this are made rarer in proportion, so that no size takes all the time.
const COMMON_WORK: u64 = 60_000;
/// How much work one climb may spend.
const CLIMB_WORK: u64 = 400_000;
/// The first block has a largest case here, and then a climb for each count at this spacing.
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

pub(super) fn any_shape<C: Game>(scale: Scale, rng: &mut Rng) -> C {
    let dims = scale.dims::<C>(rng);
    draw(dims, rng)
}

fn draw<C: Game>(dims: Dims, rng: &mut Rng) -> C {
    (C::SHAPES[rng.below(C::SHAPES.len())].draw)(rng, dims)
}

pub(super) fn any_size<C: Game>(rng: &mut Rng) -> (Scale, Dims) {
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
pub(crate) fn is_affordable<C: Case>(dims: Dims, common_work: u64, rng: &mut Rng) -> bool {
    (rng.below(C::work(dims) as usize) as u64) < common_work
}

pub(super) struct Steering<C> {
    /// Of the next case, in the whole search.
    position: u64,
    /// How many of the block's cases had each feature.
    seen: Vec<u16>,
    /// Tiny and small cases that brought something new, to be mutated.
    parents: [Vec<C>; 2],
}

impl<C: Game> Steering<C> {
    pub(super) fn new(block: u64) -> Self {
        Self {
            position: block * BLOCK,
            seen: vec![0; FEATURES],
            parents: Default::default(),
        }
    }

    pub(super) fn next(&mut self, rng: &mut Rng) -> C {
        let position = self.position;
        self.position += 1;
        if position + 1 == EARLY {
            return C::busiest(rng);
        }
        if let Some(count) = climbed_count::<C>(position) {
            return climb(count, rng);
        }
        match any_size::<C>(rng) {
            // Some cases stay plain draws, for the bugs that no event stands for.
            (Scale::Tiny, dims) if rng.chance(75) => self.most_novel(0, dims, rng),
            (Scale::Small, dims) if rng.chance(75) => self.most_novel(1, dims, rng),
            (_, dims) => draw(dims, rng),
        }
    }

    fn most_novel(&mut self, family: usize, dims: Dims, rng: &mut Rng) -> C {
        let parents = &self.parents[family];
        let (_, signals, case) = best_of(RIVALS, |rival| {
            let case = if rival % 2 == 1 && !parents.is_empty() {
                parents[rng.below(parents.len())].mutate(rng)
            } else {
                draw(dims, rng)
            };
            let signals = case.signals();
            let mut novelty = 0;
            for_each_feature(&signals, |feature| {
                novelty += 0x10000 / (1 + u32::from(self.seen[feature])).pow(2)
            });
            (novelty, signals, case)
        });
        let mut is_new = false;
        for_each_feature(&signals, |feature| {
            is_new |= self.seen[feature] == 0;
            self.seen[feature] += 1;
        });
        if is_new {
            self.parents[family].push(case.clone());
        }
        case
    }
}

/// The first of the candidates with the highest score. There is at least one.
fn best_of<A, B>(count: usize, mut candidate: impl FnMut(usize) -> (u32, A, B)) -> (u32, A, B) {
    let first = candidate(0);
    (1..count).map(candidate).fold(
        first,
        |best, next| if next.0 > best.0 { next } else { best },
    )
}

/// The count whose extreme the case at this position of a search is climbed toward, if any.
pub(super) fn climbed_count<C: Game>(position: u64) -> Option<usize> {
    let (number, counts) = (position + 1, C::COUNTS.len() as u64);
    let count = match number / EARLY {
        turn if number.is_multiple_of(EARLY) && (2..counts + 2).contains(&turn) => turn - 2,
        _ if number % BLOCK == BLOCK / 2 => position / BLOCK % counts,
        _ => return None,
    };
    Some(count as usize)
}

/// A large case on which one count is as high as a few draws and mutations can make it.
fn climb<C: Game>(count: usize, rng: &mut Rng) -> C {
    let mut dims = Scale::Max.dims::<C>(rng);
    if !is_affordable::<C>(dims, COMMON_WORK, rng) {
        dims.steps = Scale::Wide.dims::<C>(rng).steps;
    }
    let tries = (CLIMB_WORK / C::work(dims)).min(40) as usize;
    let scored = |case: C| (case.signals().counts[count], (), case);
    // Shapes differ far more than mutants do, so every shape is tried first.
    let shapes = C::SHAPES.len();
    let start = rng.below(shapes);
    let draws = if tries > 0 { shapes.max(tries / 2) } else { 1 };
    let mut best = best_of(draws, |turn| {
        scored((C::SHAPES[(start + turn) % shapes].draw)(rng, dims))
    });
    for _ in draws..tries {
        let mutant = scored(best.2.mutate(rng));
        if mutant.0 >= best.0 {
            best = mutant;
        }
    }
    best.2
}

const EVENT_FEATURES: usize = 32 * 32;
const STEPS_PER_COUNT: usize = 128;
/// How many features there are.
pub(crate) const FEATURES: usize = EVENT_FEATURES + 8 * STEPS_PER_COUNT;

/// Numbers each event, each pair of events, and each count to within a quarter of its size.
pub(crate) fn for_each_feature(signals: &Signals, mut visit: impl FnMut(usize)) {
    let mut events = signals.events;
    while events != 0 {
        let mut partners = events;
        while partners != 0 {
            visit((events.trailing_zeros() * 32 + partners.trailing_zeros()) as usize);
            partners &= partners - 1;
        }
        events &= events - 1;
    }
    for (count, &value) in signals.counts.iter().enumerate() {
        let dropped_bits = value.max(4).ilog2() - 2;
        visit(
            EVENT_FEATURES
                + count * STEPS_PER_COUNT
                + (4 * dropped_bits + (value >> dropped_bits)) as usize,
        );
    }
}

#[cfg(test)]
mod tests {
    use sharkfuzz_problems::{blizzard, firestorm, middle_school};

    use super::*;

    /// The events of a few blocks, and the highest of each count.
    fn reached<C: Game>() -> Signals {
        let mut all = Signals::default();
        for block in 0..12 {
            let (mut steering, mut rng) = (Steering::<C>::new(block), Rng::new(1, block));
            for _ in 0..BLOCK {
                let signals = steering.next(&mut rng).signals();
                all.events |= signals.events;
                all.counts =
                    std::array::from_fn(|count| all.counts[count].max(signals.counts[count]));
            }
        }
        assert_eq!(
            all.events,
            (1 << C::EVENTS.len()) - 1,
            "{} misses an event",
            C::NAME
        );
        all
    }

    #[track_caller]
    fn assert_at_least(found: Signals, floors: &[u32]) {
        assert!(
            found
                .counts
                .iter()
                .zip(floors)
                .all(|(found, floor)| found >= floor),
            "{found:?}"
        );
    }

    #[test]
    fn every_count_is_climbed_early_and_then_in_turn() {
        let climbs = (0..3 * BLOCK).filter_map(climbed_count::<blizzard::Case>);
        assert_eq!(climbs.collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5, 0, 1, 2]);
    }

    #[test]
    fn a_few_blocks_reach_every_event_and_come_near_each_extreme() {
        assert_at_least(
            reached::<middle_school::Case>(),
            &[110, 300, 400, 350, 18, 160_000, 150],
        );
        assert_at_least(
            reached::<blizzard::Case>(),
            &[500, 20, 4000, 2000, 4500, 33],
        );
        assert_at_least(
            reached::<firestorm::Case>(),
            &[4096, 400, 409_000, 1500, 1000, 200],
        );
    }
}
