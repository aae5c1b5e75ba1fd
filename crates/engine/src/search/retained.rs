//! The cases that a search retains. Their number is bounded, and they are the same in whatever order
//! the cases were run.

use std::cmp::Reverse;

use sharkfuzz_describe::Weight;

use super::lowest::Lowest;
use super::plan::CasePosition;
use crate::case::Case;
use crate::finding::Finding;
use crate::verdict::{Identity, Kind};

const MOST_SMALL_WORK: u64 = 2000;

/// Cases at the limits may take a hundred megabytes each, so fewer of those are kept.
const MOST_EXTREME_WORK: u64 = 16 << 20;

/// A case that has ended well.
#[derive(Clone)]
pub(super) struct Passed {
    pub(super) position: CasePosition,
    pub(super) case: Case,
    /// Whether the case's answer was compared with a right one.
    pub(super) is_right: bool,
}

/// The failures of one identity.
#[derive(Clone)]
pub(crate) struct Bucket {
    /// How many failures there have been.
    pub(crate) count: u64,
    /// A failure that has been confirmed. The others have been run only once.
    pub(crate) confirmed: Finding,
    earliest: Lowest<CasePosition, Finding>,
    smallest: Lowest<(Weight, CasePosition), Finding>,
}

impl Bucket {
    pub(crate) fn identity(&self) -> &Identity {
        self.confirmed.identity()
    }

    /// The failures that were kept: the smallest first, then the others in the order of the search.
    pub(crate) fn failures(&self) -> Vec<&Finding> {
        let is_listed = |position| self.smallest.0.iter().any(|it| it.0.1 == position);
        let others = self.earliest.0.iter().filter(|it| !is_listed(it.0));
        self.smallest
            .values()
            .chain(others.map(|it| &it.1))
            .collect()
    }
}

#[derive(Default)]
pub(crate) struct Retained {
    /// Whether many cases are kept for diagnosis. Without known mistakes they are of no use, and they
    /// may be huge.
    diagnosable: bool,
    pub(crate) buckets: Vec<Bucket>,
    /// Identities that proved flaky, and are not worth confirming again.
    pub(super) dismissed: Vec<Identity>,
    /// Findings and notes about time, which are shrunk as soon as they are seen.
    pub(crate) timed: Vec<Finding>,
    pub(crate) early_passes: Lowest<CasePosition, Case>,
    /// Passes that were made to be extreme, which is where an array overflows unseen.
    pub(super) extreme_passes: Lowest<CasePosition, Passed>,
    /// The passes with the most work, greatest first.
    pub(super) largest_passes: Lowest<(Reverse<u64>, CasePosition), Passed>,
    largest_right_passes: Lowest<(Reverse<u64>, CasePosition), Passed>,
    /// The small passes with the lowest fingerprints, which are a fair choice from the whole search.
    pub(super) small_passes: Lowest<u64, Passed>,
    /// The most bytes that a run held, if that is much and the problem states no limit.
    pub(crate) greatest_memory: Option<u64>,
}

impl Retained {
    pub(super) fn new(diagnosable: bool) -> Self {
        Self {
            diagnosable,
            ..Self::default()
        }
    }

    /// The identities of all failures so far.
    pub(crate) fn identities(&self) -> impl Iterator<Item = &Identity> {
        let timed = self.timed.iter().map(Finding::identity);
        self.buckets.iter().map(Bucket::identity).chain(timed)
    }

    pub(crate) fn bucket(&self, identity: &Identity) -> Option<&Bucket> {
        self.buckets.iter().find(|it| it.identity() == identity)
    }

    /// Passes whose answer was compared: first the largest, and then some small ones.
    pub(crate) fn right_passes(&self) -> Vec<Case> {
        let small = self.small_passes.values().filter(|it| it.is_right);
        let all = self.largest_right_passes.values().chain(small);
        all.map(|it| it.case.clone()).collect()
    }

    /// Some passes, the largest last.
    pub(crate) fn passes(&self) -> impl Iterator<Item = &Case> {
        let (small, largest) = (self.small_passes.values(), self.largest_passes.values());
        small.chain(largest).map(|it| &it.case)
    }

    /// Keeps a failure. The first failure of an identity must have been confirmed.
    pub(super) fn add_failure(&mut self, position: CasePosition, finding: &Finding) {
        let (early, small) = match finding.failure.kind() {
            Kind::WrongAnswer if self.diagnosable => (2048, 64),
            Kind::Crash if self.diagnosable => (64, 4),
            _ => (1, 1),
        };
        let place = (self.buckets).partition_point(|it| it.identity() < finding.identity());
        if self.bucket(finding.identity()).is_none() {
            let bucket = Bucket {
                count: 0,
                confirmed: finding.clone(),
                earliest: Lowest::default(),
                smallest: Lowest::default(),
            };
            self.buckets.insert(place, bucket);
        }
        let (bucket, weight) = (&mut self.buckets[place], finding.case.weight());
        bucket.count += 1;
        bucket.earliest.offer(early, position, finding);
        bucket.smallest.offer(small, (weight, position), finding);
    }

    pub(super) fn add_early_pass(&mut self, position: CasePosition, case: &Case) {
        let most = if self.diagnosable { 512 } else { 16 };
        self.early_passes.offer(most, position, case);
    }

    pub(super) fn add_pass(&mut self, passed: &Passed, is_extreme: bool) {
        let (Passed { position, case, .. }, most) = (passed, if self.diagnosable { 12 } else { 3 });
        let by_work = (Reverse(case.work()), *position);
        self.largest_passes.offer(most, by_work, passed);
        if passed.is_right {
            self.largest_right_passes.offer(3, by_work, passed);
        }
        if case.work() <= MOST_SMALL_WORK {
            self.small_passes.offer(512, case.fingerprint(), passed);
        }
        if is_extreme {
            let passes = &mut self.extreme_passes;
            passes.offer(32, *position, passed);
            while passes.0.len() > 1
                && passes.values().map(|it| it.case.work()).sum::<u64>() > MOST_EXTREME_WORK
            {
                passes.0.pop();
            }
        }
    }

    /// Forgets all that rests on warm runs alone.
    pub(super) fn keep_only_confirmed(&mut self) {
        for bucket in &mut self.buckets {
            bucket.smallest.0.clear();
            bucket.earliest = Lowest(vec![(CasePosition::MAX, bucket.confirmed.clone())]);
        }
        self.early_passes.0.clear();
        self.extreme_passes.0.clear();
        self.largest_passes.0.clear();
        self.largest_right_passes.0.clear();
        self.small_passes.0.clear();
    }

    /// Keeps only the earliest failure that `counts`, since it depends on timing which later ones were
    /// reached.
    pub(super) fn keep_only_first(&mut self, counts: impl Fn(&Identity) -> bool) {
        let findings = self.buckets.iter().filter(|it| counts(it.identity()));
        let Some(first) = findings
            .filter_map(|it| Some(it.earliest.0.first()?.0))
            .min()
        else {
            return;
        };
        self.timed.retain(|it| !counts(it.identity()));
        self.buckets.retain_mut(|bucket| {
            bucket.smallest.0.clear();
            bucket.earliest.0.retain(|it| it.0 <= first);
            !bucket.earliest.0.is_empty()
        });
    }
}
