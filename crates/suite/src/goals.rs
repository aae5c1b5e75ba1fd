//! What a test set should do, and which candidates do it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::candidates::{Candidate, Extreme, RECORDS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Goal {
    /// To reject the given program with this number.
    Program(usize),
    /// To reject the edited copy of the right program with this number.
    Copy(usize),
    /// To go as far as any candidate toward this extreme of the quantity with this number.
    Bound(usize, Extreme),
    /// To be the smallest candidate.
    Smallest,
    /// To have an answer of this kind.
    Answer(u64),
    /// To run the block of the right program with this number.
    Branch(usize),
    /// To be the candidate with this place among those that took the right program longest.
    Cost(usize),
    /// Likewise, among those with the greatest answers.
    GreatAnswer(usize),
}

/// For each goal, the numbers of the candidates that are known to meet it.
#[derive(Default)]
pub(crate) struct Goals(pub(crate) BTreeMap<Goal, Vec<usize>>);

impl Goals {
    /// The goals that the candidates themselves show.
    pub(crate) fn of(candidates: &[Candidate]) -> Self {
        let mut goals = Self::default();
        for (number, candidate) in candidates.iter().enumerate() {
            goals.add(Goal::Answer(candidate.kind), number);
        }
        for quantity in 0..candidates.first().map_or(0, |it| it.ranges.len()) {
            for extreme in Extreme::ALL {
                let rank = |it: &Candidate| Some(extreme.rank(it.ranges[quantity]?));
                let best = candidates.iter().filter_map(rank).min();
                let holders = (0..candidates.len())
                    .filter(|&it| best.is_some() && rank(&candidates[it]) == best);
                holders.for_each(|it| goals.add(Goal::Bound(quantity, extreme), it));
            }
        }
        let smallest = (0..candidates.len()).min_by_key(|&it| candidates[it].case.weight());
        smallest
            .into_iter()
            .for_each(|it| goals.add(Goal::Smallest, it));
        let mut by_time = Vec::from_iter(0..candidates.len());
        by_time.sort_by_key(|&it| Reverse(candidates[it].time));
        // The time of a quick run is mostly chance.
        let usual = by_time
            .get(by_time.len() / 2)
            .map(|&it| candidates[it].time);
        by_time.retain(|&it| {
            candidates[it].is_large()
                || usual.is_some_and(|usual| candidates[it].time > 100 * usual)
        });
        for (place, number) in by_time.into_iter().take(RECORDS).enumerate() {
            goals.add(Goal::Cost(place), number);
        }
        let mut by_answer = Vec::from_iter(0..candidates.len());
        by_answer.retain(|&it| candidates[it].magnitude > 0);
        by_answer.sort_by_key(|&it| Reverse(candidates[it].magnitude));
        for (place, number) in by_answer.into_iter().take(RECORDS).enumerate() {
            goals.add(Goal::GreatAnswer(place), number);
        }
        goals
    }

    pub(crate) fn add(&mut self, goal: Goal, candidate: usize) {
        let known = self.0.entry(goal).or_default();
        if let Err(place) = known.binary_search(&candidate) {
            known.insert(place, candidate);
        }
    }

    pub(crate) fn remove(&mut self, goal: Goal, candidates: &[usize]) {
        (self.0.entry(goal)).and_modify(|known| known.retain(|it| !candidates.contains(it)));
    }

    pub(crate) fn met_by(&self, goal: Goal) -> &[usize] {
        self.0.get(&goal).map_or(&[], |it| it)
    }

    pub(crate) fn is_met(&self, goal: Goal, tests: &[usize]) -> bool {
        (tests.iter()).any(|it| self.met_by(goal).binary_search(it).is_ok())
    }
}
