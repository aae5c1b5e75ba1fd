//! Counts the cases of a search, and notes how far they went.

use std::collections::HashSet;
use std::time::Duration;

use sharkfuzz_describe::Bound;

use super::distinct::Distinct;
use super::plan::CasePosition;
use super::unreached::UnreachedLines;
use crate::case::Case;
use crate::input::Inputs;
use crate::schedule::account::Account;

/// A pass on fewer distinct inputs than this says too little.
pub const HANDFUL: u64 = 30;

/// How far a case was judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Skipped,
    /// The case was run with no right answer.
    Unchecked,
    Compared,
}

#[derive(Default)]
pub(crate) struct Tally {
    /// How many generated and stored cases were run, and how many were not, for lack of time.
    pub(crate) generated: u64,
    pub(crate) stored: u64,
    pub(crate) skipped: u64,
    /// How many of the cases that were run had no right answer.
    pub(crate) unchecked: u64,
    /// How many generated cases did not end well. Stored cases are left out, since they were stored for
    /// failing.
    pub(crate) failed: u64,
    pub(crate) inputs: Distinct,
    pub(crate) answers: Distinct,
    /// For each of the problem's measures, the greatest that was run, and that was compared.
    pub(crate) run: Vec<Option<u64>>,
    pub(crate) compared: Vec<Option<u64>>,
    pub(crate) unreached: UnreachedLines,
    /// The cases that the guide has kept, the rarest first.
    pub(crate) rare: Vec<Case>,
    /// The fingerprints of the stored cases that were run.
    pub(super) stored_inputs: HashSet<u64>,
    /// The most CPU time of a run, and the most memory in bytes if that is worth a caveat.
    pub(crate) longest: Duration,
    pub(crate) greatest_memory: Option<u64>,
    pub(crate) account: Account,
    /// A buffer for the measures of one case.
    values: Vec<u64>,
}

impl Tally {
    pub(crate) fn new(inputs: &Inputs) -> Self {
        let count = inputs.measures().len();
        Self {
            run: vec![None; count],
            compared: vec![None; count],
            values: vec![0; count],
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn add(
        &mut self,
        inputs: &Inputs,
        position: CasePosition,
        case: &Case,
        depth: Depth,
    ) {
        match depth {
            Depth::Skipped => return self.skipped += 1,
            _ if position < 0 => {
                self.stored += 1;
                self.stored_inputs.insert(case.fingerprint());
            }
            _ => self.generated += 1,
        }
        self.inputs.add(case.fingerprint());
        inputs.format.measure(case, &mut self.values);
        let values = || self.values.iter().copied().map(Some);
        raise(&mut self.run, values());
        match depth {
            Depth::Compared => raise(&mut self.compared, values()),
            _ => self.unchecked += 1,
        }
    }

    /// Whether the generated cases keep repeating themselves, so that there may be no others.
    pub(crate) fn has_repeats(&self) -> bool {
        self.inputs.count() * 3 <= self.generated
    }

    /// The numbers of the sizes that no case has taken near their limits.
    pub(crate) fn short_sizes(&self, inputs: &Inputs) -> Vec<usize> {
        let measures = inputs.measures();
        let sizes = (0..measures.len()).filter(|&it| measures[it].is_size);
        Vec::from_iter(sizes.filter(|&it| measures[it].falls_short(self.run[it].unwrap_or(0))))
    }

    /// Whether every legal input has been run.
    pub(crate) fn has_tried_all(&self, inputs: &Inputs) -> bool {
        let bound = Bound {
            numbers: 100,
            ..Bound::default()
        };
        let count = self.inputs.count().into();
        let described = inputs
            .described()
            .filter(|_| self.short_sizes(inputs).is_empty());
        let space = described.map(|it| it.enumerate(bound, count));
        space.is_some_and(|it| it.is_complete && it.count == count && it.limits.max.is_empty())
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.generated += other.generated;
        self.stored += other.stored;
        self.skipped += other.skipped;
        self.unchecked += other.unchecked;
        self.failed += other.failed;
        self.account.merge(other.account);
        self.stored_inputs.extend(other.stored_inputs);
        self.inputs.merge(other.inputs);
        self.answers.merge(other.answers);
        raise(&mut self.run, other.run);
        raise(&mut self.compared, other.compared);
    }
}

fn raise(greatest: &mut [Option<u64>], values: impl IntoIterator<Item = Option<u64>>) {
    for (greatest, value) in greatest.iter_mut().zip(values) {
        *greatest = value.max(*greatest);
    }
}
