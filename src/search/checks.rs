//! Second looks at cases that passed: a fresh run beside the warm one, and the sanitizer.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::plan::Position;
use super::recorder::Recorder;
use crate::case::Case;
use crate::execution::Mode;
use crate::input::typed::steer::climbed_count;
use crate::interrupt;
use crate::judge::timing::budget::{Budget, Check};
use crate::parallel::lock;
use crate::subject::Overhead;
use crate::verdict::{Kind, Verdict};

/// If the sanitizer build came late, early cases are sanitized until this many have been in all.
const FEWEST_SANITIZED: usize = 64;

pub(super) struct Checks<'a> {
    recorder: &'a Recorder<'a>,
    sanitized: AtomicUsize,
}

impl<'a> Checks<'a> {
    /// `None` for a subject that has no second way to run.
    pub(super) fn new(recorder: &'a Recorder<'a>) -> Option<Self> {
        let subject = recorder.oracle.subject();
        let are_needed = subject.overhead() == Overhead::Warm || subject.sanitizer().is_some();
        are_needed.then(|| Self {
            recorder,
            sanitized: AtomicUsize::new(0),
        })
    }

    /// Checks a case that got the right answer, as far as the budget allows. It `took` so long, and
    /// had `limit`. Returns another verdict if a fresh run gives one.
    pub(super) fn check(
        &self,
        position: Position,
        case: &Case,
        seen: &Verdict,
        [took, limit]: [Duration; 2],
        budget: &mut Budget,
    ) -> Result<Option<Verdict>> {
        let (oracle, samples) = (self.recorder.oracle, &self.recorder.samples);
        lock(samples).add_large_pass(position, case);
        if let (Some(feedback), Ok(generated)) = (&oracle.problem.feedback, position.try_into())
            && climbed_count(generated, feedback.counts()).is_some()
        {
            lock(samples).add_extreme_pass(position, case);
        }

        let afresh = || oracle.timer.run(case, Mode::Fresh, limit);
        if oracle.subject().overhead() == Overhead::Warm
            && let Some(fresh) = budget.check(Check::Fresh, case, took, afresh)
            && let fresh = fresh?.verdict
            && fresh.identity() != seen.identity()
            && !fresh.is(Kind::Timeout)
        {
            if !fresh.is(Kind::Memory) {
                oracle.subject().fall_back();
            }
            return Ok(Some(fresh));
        }
        if oracle.has_sanitizer(false)
            && let Some(report) =
                budget.check(Check::Sanitized, case, took, || oracle.sanitize(case))
        {
            self.sanitized.fetch_add(1, Relaxed);
            self.recorder
                .record_failure(position, case, report?, budget)?;
        }
        Ok(None)
    }

    /// Sanitizes the largest and the most extreme cases, and some small ones if the build came late.
    pub(super) fn finish(&self, searched: Duration) -> Result<()> {
        let (recorder, samples) = (self.recorder, lock(&self.recorder.samples));
        let missing = FEWEST_SANITIZED.saturating_sub(self.sanitized.load(Relaxed));
        let largest = samples.largest_passes.iter();
        let rounds: [Vec<(Position, Case)>; 3] = [
            largest.map(|(key, case)| (key.1, case.clone())).collect(),
            samples.extreme_passes.clone().into_iter().collect(),
            samples
                .early_passes
                .clone()
                .into_iter()
                .take(missing)
                .collect(),
        ];
        drop(samples);
        let has_first = recorder.horizon.load(Relaxed) < Position::MAX;
        if has_first
            || rounds[0].is_empty()
            || interrupt::requested()
            || !recorder.oracle.has_sanitizer(true)
        {
            return Ok(());
        }

        recorder.progress.doing("running the sanitizer");
        for cases in rounds {
            let mut budget = Budget::after_search(searched);
            for (position, case) in cases {
                let report = recorder.oracle.sanitize(&case)?;
                recorder.record_failure(position, &case, report, &mut budget)?;
                if budget.is_spent() {
                    break;
                }
            }
        }
        Ok(())
    }
}
