//! The cases that are worth building on, in one pool for each signal.

use sharkfuzz_describe::Rng;

use super::climb::{Objective, scores};
use super::observe::{ComparisonSite, Observation};
use super::pool::CasePool;
use super::signal::{Signal, SignalFilter};
use crate::case::Case;

#[derive(Default)]
pub(super) struct Kept {
    pub(super) starts: Vec<Case>,
    /// Cases by the kind of their answer, each with the answer's fingerprint.
    pub(super) answers: CasePool<u64, u64>,
    /// Cases by a comparison, the ways that it went and roughly how close it came, each with the exact
    /// distance.
    pub(super) comparisons: CasePool<(ComparisonSite, u8, i32), f64>,
    extremes: CasePool<Objective>,
}

impl Kept {
    /// Offers a case to each pool. With `climbs`, it is also kept for having the highest score in an
    /// objective.
    pub(super) fn offer(
        &mut self,
        case: &Case,
        seen: &Observation,
        climbs: bool,
        signals: &SignalFilter,
        rng: &mut Rng,
    ) {
        if climbs && signals.allows(Signal::Cost) {
            for (objective, score) in scores(seen) {
                self.extremes.offer(objective, score, case, (), rng);
            }
        }
        // Of two cases that show the same, one that is far smaller is better to build on.
        let smallness = -f64::from((case.work() / 64 + 1).ilog2());
        if let Some(answer) = seen.answer.filter(|_| signals.allows(Signal::Answers)) {
            (self.answers).sight(answer.kind, smallness, case, answer.fingerprint, rng);
        }
        let traces = seen.traces();
        for (who, trace) in traces.filter(|_| signals.allows(Signal::Comparisons)) {
            for it in &trace.comparisons {
                let key = ((who, it.site), it.sides, closeness(it.distance));
                self.comparisons
                    .sight(key, smallness, case, it.distance, rng);
            }
        }
    }

    /// A case for each kind of answer and each way that a comparison went, the rarest first.
    pub(super) fn rare(&self) -> Vec<Case> {
        let mut cases = Vec::from_iter(
            self.answers
                .one_of_each()
                .chain(self.comparisons.one_of_each()),
        );
        cases.sort_by_key(|it| it.0);
        cases.into_iter().map(|it| it.1).collect()
    }

    /// A case from a random pool. It is `None` now and then, so that a search also builds on new cases.
    pub(super) fn pick(&mut self, rng: &mut Rng) -> Option<Case> {
        for _ in 0..3 {
            let case = match rng.below(9) {
                0 | 1 => self.starts.get(rng.below(self.starts.len())).cloned(),
                2 | 3 => self.answers.pick(rng).map(|it| it.1),
                4..7 => self.comparisons.pick(rng).map(|it| it.1),
                7 => self.extremes.pick(rng).map(|it| it.1),
                _ => return None,
            };
            if case.is_some() {
                return case;
            }
        }
        None
    }
}

/// Groups distances by their number of digits. A distance of a few letters or steps is a group of its
/// own.
fn closeness(distance: f64) -> i32 {
    match distance.abs() {
        small @ (0.0 | 1.0..8.0) => 100 + small as i32,
        other => other.log10().clamp(-15.0, 12.0).floor() as i32,
    }
}
