//! What a search remembers. It is bounded, and the same in whatever order the cases were run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use sharkfuzz_problems::Weight;

use super::plan::Position;
use crate::case::Case;
use crate::shrink::Shrunk;
use crate::verdict::{Identity, Kind, Witness};

/// Cases at the limits may take a hundred megabytes each, so fewer of those are kept.
const MOST_EXTREME_WORK: u64 = 16 << 20;

/// The failures of one identity.
#[derive(Clone)]
pub(crate) struct Bucket {
    /// How many there have been.
    pub(crate) count: u64,
    /// One that has been confirmed. The others have been run only once.
    pub(crate) confirmed: Witness,
    earliest: BTreeMap<Position, Witness>,
    smallest: BTreeMap<(Weight, Position), Witness>,
}

impl Bucket {
    /// The smallest first, then the others in the order of the search.
    pub(crate) fn samples(&self) -> Vec<&Witness> {
        let listed: BTreeSet<Position> = self.smallest.keys().map(|key| key.1).collect();
        let others = self
            .earliest
            .iter()
            .filter(|(position, _)| !listed.contains(position));
        self.smallest
            .values()
            .chain(others.map(|(_, witness)| witness))
            .collect()
    }
}

#[derive(Default)]
pub(crate) struct Samples {
    /// Whether samples are wanted for diagnosis. Without known mistakes they are no use, and may be huge.
    diagnosable: bool,
    pub(crate) buckets: BTreeMap<Identity, Bucket>,
    /// Identities that proved flaky, and are not worth confirming again.
    pub(super) dismissed: BTreeSet<Identity>,
    /// Findings and notes about time, which are shrunk as soon as they are seen.
    pub(crate) timed: Vec<Shrunk>,
    pub(crate) early_passes: BTreeMap<Position, Case>,
    /// Passes that were made to be extreme, which is where an array overflows unseen.
    pub(super) extreme_passes: BTreeMap<Position, Case>,
    /// By work, greatest first.
    pub(super) largest_passes: BTreeMap<(Reverse<u64>, Position), Case>,
}

impl Samples {
    pub(super) fn new(diagnosable: bool) -> Self {
        Self {
            diagnosable,
            ..Self::default()
        }
    }

    /// Of all that has failed.
    pub(super) fn kinds(&self) -> impl Iterator<Item = Kind> {
        let timed = self.timed.iter().map(|it| it.witness.failure.kind());
        self.buckets.keys().map(|it| it.kind).chain(timed)
    }

    /// The first witness of an identity must be a confirmed one.
    pub(super) fn add_failure(&mut self, position: Position, witness: &Witness) {
        let (early, small) = match witness.failure.kind() {
            Kind::WrongAnswer if self.diagnosable => (2048, 64),
            Kind::Crash if self.diagnosable => (64, 4),
            _ => (1, 1),
        };
        let bucket = self
            .buckets
            .entry(witness.failure.identity.clone())
            .or_insert_with(|| Bucket {
                count: 0,
                confirmed: witness.clone(),
                earliest: BTreeMap::new(),
                smallest: BTreeMap::new(),
            });
        bucket.count += 1;
        keep_lowest(&mut bucket.earliest, early, position, witness);
        keep_lowest(
            &mut bucket.smallest,
            small,
            (witness.case.weight(), position),
            witness,
        );
    }

    pub(super) fn add_early_pass(&mut self, position: Position, case: &Case) {
        keep_lowest(
            &mut self.early_passes,
            if self.diagnosable { 512 } else { 16 },
            position,
            case,
        );
    }

    pub(super) fn add_extreme_pass(&mut self, position: Position, case: &Case) {
        let passes = &mut self.extreme_passes;
        keep_lowest(passes, 32, position, case);
        while passes.len() > 1 && passes.values().map(Case::work).sum::<u64>() > MOST_EXTREME_WORK {
            passes.pop_last();
        }
    }

    pub(super) fn add_large_pass(&mut self, position: Position, case: &Case) {
        keep_lowest(
            &mut self.largest_passes,
            if self.diagnosable { 12 } else { 3 },
            (Reverse(case.work()), position),
            case,
        );
    }

    /// Forgets all that rests on warm runs alone.
    pub(super) fn keep_only_confirmed(&mut self) {
        for bucket in self.buckets.values_mut() {
            bucket.smallest.clear();
            bucket.earliest = BTreeMap::from([(Position::MAX, bucket.confirmed.clone())]);
        }
        self.early_passes.clear();
        self.extreme_passes.clear();
        self.largest_passes.clear();
    }

    /// Forgets all failures that `counts` but the very first, since which later ones were reached depends on timing.
    pub(super) fn keep_only_first(&mut self, counts: impl Fn(Kind) -> bool) {
        let start = |bucket: &Bucket| bucket.earliest.keys().next().copied();
        let findings = self
            .buckets
            .iter()
            .filter(|(identity, _)| counts(identity.kind));
        let Some(first) = findings.filter_map(|(_, bucket)| start(bucket)).min() else {
            return;
        };
        self.timed
            .retain(|shrunk| !counts(shrunk.witness.failure.kind()));
        self.buckets.retain(|_, bucket| {
            bucket.smallest.clear();
            bucket.earliest.retain(|&position, _| position <= first);
            !bucket.earliest.is_empty()
        });
    }
}

fn keep_lowest<K: Ord, V: Clone>(map: &mut BTreeMap<K, V>, most: usize, key: K, value: &V) {
    if map.len() < most || map.last_key_value().is_some_and(|(last, _)| key < *last) {
        map.insert(key, value.clone());
        if map.len() > most {
            map.pop_last();
        }
    }
}
