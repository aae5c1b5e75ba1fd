//! Chooses among candidate cases by what a [`Feedback`] observes of them.

use sharkfuzz_problems::Rng;

use super::{FEATURES, Feedback, for_each_feature};
use crate::case::Case;

/// How many candidates compete for one place.
const CANDIDATES: usize = 4;

/// Makes a case much like the given one.
pub(crate) type Mutate<'a> = &'a dyn Fn(&Case, &mut Rng) -> Case;

/// The features that have been seen, and the cases that first showed each.
pub(crate) struct Pool<'a> {
    feedback: &'a dyn Feedback,
    /// How many of the chosen cases had each feature.
    seen: Vec<u16>,
    /// Kept apart by class of size, so that a mutant is of the size that was asked for.
    parents: [Vec<Case>; 2],
}

impl<'a> Pool<'a> {
    pub(crate) fn new(feedback: &'a dyn Feedback) -> Self {
        Self {
            feedback,
            seen: vec![0; FEATURES],
            parents: Default::default(),
        }
    }

    /// Of a few new cases and mutants, the one whose features are the rarest so far.
    pub(crate) fn most_novel(
        &mut self,
        class: usize,
        draw: impl Fn(&mut Rng) -> Case,
        mutate: Mutate<'_>,
        rng: &mut Rng,
    ) -> Case {
        let parents = &self.parents[class];
        let (_, (signals, case)) = best_of(CANDIDATES, |number| {
            let case = if number % 2 == 1 && !parents.is_empty() {
                mutate(&parents[rng.below(parents.len())], rng)
            } else {
                draw(rng)
            };
            let signals = self.feedback.observe(&case);
            let mut novelty = 0;
            for_each_feature(&signals, |feature| {
                novelty += 0x10000 / (1 + u32::from(self.seen[feature])).pow(2)
            });
            (novelty, (signals, case))
        });
        let mut is_new = false;
        for_each_feature(&signals, |feature| {
            is_new |= self.seen[feature] == 0;
            self.seen[feature] += 1;
        });
        if is_new {
            self.parents[class].push(case.clone());
        }
        case
    }

    /// Hill climbing on one count: the best of some draws, which are numbered, then of its mutants.
    pub(crate) fn climb(
        &self,
        count: usize,
        [draws, mutants]: [usize; 2],
        draw: impl Fn(usize, &mut Rng) -> Case,
        mutate: Mutate<'_>,
        rng: &mut Rng,
    ) -> Case {
        let scored = |case: Case| (self.feedback.observe(&case).counts[count], case);
        let mut best = best_of(draws, |number| scored(draw(number, rng)));
        for _ in 0..mutants {
            let mutant = scored(mutate(&best.1, rng));
            if mutant.0 >= best.0 {
                best = mutant;
            }
        }
        best.1
    }
}

/// The first of the candidates with the highest score. There is at least one.
fn best_of<T>(count: usize, mut candidate: impl FnMut(usize) -> (u32, T)) -> (u32, T) {
    let first = candidate(0);
    let better = |best: (u32, T), next: (u32, T)| if next.0 > best.0 { next } else { best };
    (1..count).map(candidate).fold(first, better)
}
