//! Keeps the best few cases for each thing that has been seen, in bounded memory.

use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use sharkfuzz_describe::Rng;

use crate::case::Case;

const MOST_SLOTS: usize = 4096;
const MOST_IN_SLOT: usize = 12;
/// The most work of all cases in a pool together, which is about the bytes of their text.
const MOST_WORK: u64 = 1 << 20;

/// For each key, cases with the best score so far, each with a note of type `T`.
pub(super) struct CasePool<K, T = ()> {
    slots: IndexMap<K, PoolSlot<T>, FixedState>,
    work: u64,
}

struct PoolSlot<T> {
    score: f64,
    cases: Vec<(Case, T)>,
    /// How often the key has been seen or built on. A key with few uses is picked more often.
    uses: u64,
}

impl<K, T> Default for CasePool<K, T> {
    fn default() -> Self {
        Self {
            slots: IndexMap::default(),
            work: 0,
        }
    }
}

impl<K: Copy + Eq + Hash, T: Copy> CasePool<K, T> {
    /// Keeps the case if it has the best score for its key. A case that only ties may replace a kept
    /// one, so that the pool keeps changing.
    pub(super) fn offer(&mut self, key: K, score: f64, case: &Case, note: T, rng: &mut Rng) {
        let has_room = self.slots.len() < MOST_SLOTS && self.work + case.work() <= MOST_WORK;
        if has_room {
            self.slots.entry(key).or_insert(PoolSlot {
                score,
                cases: Vec::new(),
                uses: 0,
            });
        }
        let Some(slot) = self.slots.get_mut(&key).filter(|it| score >= it.score) else {
            return;
        };
        let leaving = match slot.cases.len() {
            count if score > slot.score => 0..count,
            count if count < MOST_IN_SLOT && self.work < MOST_WORK / 2 => 0..0,
            count => {
                let one = rng.below(count);
                one..count.min(one + 1)
            }
        };
        let freed: u64 = slot.cases[leaving.clone()]
            .iter()
            .map(|it| it.0.work())
            .sum();
        if self.work - freed + case.work() <= MOST_WORK {
            self.work = self.work - freed + case.work();
            slot.cases.splice(leaving, [(case.clone(), note)]);
            slot.score = score;
        }
    }

    /// Offers the case, and counts its key as seen once more.
    pub(super) fn sight(&mut self, key: K, score: f64, case: &Case, note: T, rng: &mut Rng) {
        self.offer(key, score, case, note, rng);
        self.slots.entry(key).and_modify(|slot| slot.uses += 1);
    }

    /// One case for each key, with how often that key has been used.
    pub(super) fn one_of_each(&self) -> impl Iterator<Item = (u64, Case)> {
        (self.slots.values()).filter_map(|it| Some((it.uses, it.cases.first()?.0.clone())))
    }

    /// A random case. Keys that are rare and have seldom been picked are likelier.
    pub(super) fn pick(&mut self, rng: &mut Rng) -> Option<(K, Case, T)> {
        let weights = self.slots.values().map(|it| 1.0 / (it.uses + 8) as f64);
        let (&key, slot) = self.slots.get_index_mut(weighted(weights, rng)?)?;
        slot.uses += 1;
        let (case, note) = slot.cases.get(rng.below(slot.cases.len()))?;
        Some((key, case.clone(), *note))
    }
}

/// The index of a random weight, with a chance in proportion to that weight.
pub(super) fn weighted(weights: impl Iterator<Item = f64> + Clone, rng: &mut Rng) -> Option<usize> {
    let mut left = weights.clone().sum::<f64>() * (rng.word() as f64 / u64::MAX as f64);
    { weights }.position(|weight| {
        left -= weight;
        left < 0.0
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Content;

    struct Word(String);

    impl Content for Word {
        fn text(&self) -> std::borrow::Cow<'_, str> {
            self.0.as_str().into()
        }

        fn weight(&self) -> sharkfuzz_describe::Weight {
            sharkfuzz_describe::Weight::default()
        }
    }

    fn case(text: &str) -> Case {
        Case::new(Word(text.into()))
    }

    #[test]
    fn it_keeps_the_best_and_builds_most_on_the_rare() {
        let (mut pool, mut rng) = (CasePool::default(), Rng::new(1, 0));
        for (key, score, text) in [
            (1, 5.0, "poor"),
            (1, 7.0, "best"),
            (1, 6.0, "late"),
            (2, 0.0, "usual"),
        ] {
            pool.offer(key, score, &case(text), (), &mut rng);
        }
        (0..10_000).for_each(|_| pool.sight(2, 0.0, &case("usual"), (), &mut rng));
        let picks = (0..20).map(|_| pool.pick(&mut rng).unwrap().1.to_string());
        assert_eq!(picks.collect::<Vec<_>>(), ["best"; 20]);
    }

    #[test]
    fn it_stays_within_its_bounds_whatever_is_offered() {
        let (mut pool, mut rng) = (CasePool::default(), Rng::new(1, 0));
        for number in 0..20_000 {
            let case = case(&"x".repeat(1 + number / 8));
            pool.offer(number % 5000, (number % 3) as f64, &case, (), &mut rng);
        }
        let cases = pool.slots.values().flat_map(|slot| &slot.cases);
        assert_eq!(cases.map(|it| it.0.work()).sum::<u64>(), pool.work);
        assert!((MOST_WORK / 2..=MOST_WORK).contains(&pool.work));
        assert!(pool.slots.len() <= MOST_SLOTS);
    }
}
