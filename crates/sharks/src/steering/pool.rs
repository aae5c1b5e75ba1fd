//! Remembers which features a block has shown, in order to prefer cases with rare ones.

use sharkfuzz_describe::{Instance, Rng};

use super::features::{FEATURES, for_each_feature};
use crate::game::Game;

/// How many candidates compete for one place.
const CANDIDATES: usize = 4;

#[derive(Default)]
pub(super) struct FeaturePool {
    /// How many of the chosen cases had each feature.
    seen: Vec<u16>,
    /// The chosen cases that were the first to show some feature.
    parents: Vec<Instance>,
}

impl FeaturePool {
    /// Of `first` and a few other candidates, returns the one with the rarest features so far. `other`
    /// makes a mutant if it is given a parent, and otherwise a new case.
    pub(super) fn most_novel(
        &mut self,
        game: &Game,
        first: Instance,
        other: impl Fn(Option<&Instance>, &mut Rng) -> Option<Instance>,
        rng: &mut Rng,
    ) -> Instance {
        self.seen.resize(FEATURES, 0);
        let scored = |case: Instance| {
            let (signals, mut novelty) = (game.signals(&case), 0);
            for_each_feature(&signals, |it| {
                novelty += 0x10000 / (1 + u32::from(self.seen[it])).pow(2)
            });
            (novelty, signals, case)
        };
        let mut best = scored(first);
        for number in 1..CANDIDATES {
            let parent = self.parents.get(rng.below(self.parents.len()));
            let candidate = other(parent.filter(|_| number % 2 == 1), rng).map(scored);
            best = candidate.filter(|it| it.0 > best.0).unwrap_or(best);
        }
        let ((_, signals, case), mut is_new) = (best, false);
        for_each_feature(&signals, |feature| {
            is_new |= self.seen[feature] == 0;
            self.seen[feature] += 1;
        });
        self.parents.extend(is_new.then(|| case.clone()));
        case
    }
}
