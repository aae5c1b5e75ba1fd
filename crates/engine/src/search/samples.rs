//! What a search remembers. It is bounded, and the same in whatever order the cases were run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use sharkfuzz_describe::Weight;

use super::plan::Position;
use crate::case::Case;
use crate::finding::Finding;
use crate::verdict::{Identity, Kind};

const MOST_SMALL_WORK: u64 = 2000;

/// Cases at the limits may take a hundred megabytes each, so fewer of those are kept.
const MOST_EXTREME_WORK: u64 = 16 << 20;

/// A case that has ended well.
#[derive(Clone)]
pub(super) struct Passed {
    pub(super) position: Position,
    pub(super) case: Case,
    /// Whether its answer was compared.
    pub(super) is_right: bool,
}

/// The failures of one identity.
#[derive(Clone)]
pub(crate) struct Bucket {
    /// How many there have been.
    pub(crate) count: u64,
    /// One that has been confirmed. The others have been run only once.
    pub(crate) confirmed: Finding,
    earliest: BTreeMap<Position, Finding>,
    smallest: BTreeMap<(Weight, Position), Finding>,
}

impl Bucket {
    /// The smallest first, then the others in the order of the search.
    pub(crate) fn samples(&self) -> Vec<&Finding> {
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
    pub(crate) timed: Vec<Finding>,
    pub(crate) early_passes: BTreeMap<Position, Case>,
    /// Passes that were made to be extreme, which is where an array overflows unseen.
    pub(super) extreme_passes: BTreeMap<Position, Passed>,
    /// By work, greatest first.
    pub(super) largest_passes: BTreeMap<(Reverse<u64>, Position), Passed>,
    largest_right_passes: BTreeMap<(Reverse<u64>, Position), Case>,
    /// By fingerprint, which makes them a fair sample of the whole search.
    pub(super) small_passes: BTreeMap<u64, Passed>,
    /// The most bytes that a run held, if that is much and the problem states no limit.
    pub(crate) greatest_memory: Option<u64>,
}

impl Samples {
    pub(super) fn new(diagnosable: bool) -> Self {
        Self {
            diagnosable,
            ..Self::default()
        }
    }

    /// Of all that has failed.
    pub(crate) fn identities(&self) -> impl Iterator<Item = &Identity> {
        let timed = self.timed.iter().map(|it| &it.failure.identity);
        self.buckets.keys().chain(timed)
    }

    /// Passes whose answer was compared: first the largest, and then some small ones.
    pub(crate) fn right_passes(&self) -> Vec<&Case> {
        let small = self
            .small_passes
            .values()
            .filter(|it| it.is_right)
            .map(|it| &it.case);
        self.largest_right_passes.values().chain(small).collect()
    }

    /// Some passes, the largest last.
    pub(crate) fn passes(&self) -> impl Iterator<Item = &Case> {
        let all = self
            .small_passes
            .values()
            .chain(self.largest_passes.values());
        all.map(|it| &it.case)
    }

    /// The first witness of an identity must be a confirmed one.
    pub(super) fn add_failure(&mut self, position: Position, witness: &Finding) {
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

    pub(super) fn add_pass(&mut self, passed: &Passed, is_extreme: bool) {
        let (Passed { position, case, .. }, most) = (passed, if self.diagnosable { 12 } else { 3 });
        let by_work = (Reverse(case.work()), *position);
        keep_lowest(&mut self.largest_passes, most, by_work, passed);
        if passed.is_right {
            keep_lowest(&mut self.largest_right_passes, 3, by_work, case);
        }
        if case.work() <= MOST_SMALL_WORK {
            keep_lowest(&mut self.small_passes, 512, case.fingerprint(), passed);
        }
        if is_extreme {
            let passes = &mut self.extreme_passes;
            keep_lowest(passes, 32, *position, passed);
            while passes.len() > 1
                && passes.values().map(|it| it.case.work()).sum::<u64>() > MOST_EXTREME_WORK
            {
                passes.pop_last();
            }
        }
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
        self.largest_right_passes.clear();
        self.small_passes.clear();
    }

    /// Forgets all failures that `counts` but the very first, since which later ones were reached depends on timing.
    pub(super) fn keep_only_first(&mut self, counts: impl Fn(&Identity) -> bool) {
        let start = |bucket: &Bucket| bucket.earliest.keys().next().copied();
        let findings = self.buckets.iter().filter(|(identity, _)| counts(identity));
        let Some(first) = findings.filter_map(|(_, bucket)| start(bucket)).min() else {
            return;
        };
        self.timed
            .retain(|shrunk| !counts(&shrunk.failure.identity));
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
