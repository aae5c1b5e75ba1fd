//! Second looks at cases that passed: a fresh run beside the warm one, the sanitizer, and a run
//! within the judge's memory limit.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::plan::Position;
use super::recorder::Recorder;
use crate::case::Case;
use crate::execution::Mode;
use crate::interrupt;
use crate::judge::timing::budget::{Budget, Check};
use crate::judge::{Ask, Timed};
use crate::parallel::lock;
use crate::subject::Overhead;
use crate::verdict::{Identity, Kind};

/// If the sanitizer build came late, early cases are sanitized until this many have been in all.
const FEWEST_SANITIZED: usize = 64;

pub(super) struct Checks<'a> {
    recorder: &'a Recorder<'a>,
    /// The first cases that were sanitized.
    sanitized: Mutex<BTreeSet<Position>>,
    /// The most memory that a run was seen to hold, of those that were weighed for it.
    heaviest: AtomicU64,
}

impl<'a> Checks<'a> {
    pub(super) fn new(recorder: &'a Recorder<'a>) -> Self {
        let sanitized = Mutex::default();
        Self {
            recorder,
            sanitized,
            heaviest: AtomicU64::new(0),
        }
    }

    /// Checks a run that ended well within `limit`, as far as the budget allows. If a
    /// fresh run differs, that one takes its place.
    pub(super) fn check(
        &self,
        position: Position,
        case: &Case,
        run: &mut Timed,
        limit: Duration,
        budget: &mut Budget,
    ) -> Result<()> {
        let (oracle, samples, took) = (self.recorder.oracle, &self.recorder.samples, run.elapsed);
        lock(samples).add_large_pass(position, case);
        if u64::try_from(position).is_ok_and(|at| oracle.problem.inputs.is_extreme(at)) {
            lock(samples).add_extreme_pass(position, case);
        }

        let afresh = || oracle.timer.run(case, Mode::Fresh, limit, Ask::Known);
        if oracle.subject().overhead() == Overhead::Warm
            && let Some(fresh) = budget.check(Check::Fresh, case, took, afresh)
            && let fresh = fresh?.verdict
            && fresh.identity() != run.verdict.identity()
            && fresh.is_unchecked() == run.verdict.is_unchecked()
            && !fresh.is(Kind::Timeout)
        {
            if !fresh.is(Kind::Memory) {
                oracle.subject().fall_back();
            }
            run.verdict = fresh;
            return Ok(());
        }
        // A warm host's memory stays with it, so only a clear rise points at this case.
        if oracle
            .memory_limit()
            .is_some_and(|limit| run.memory > limit)
            && run.memory > self.heaviest.load(Relaxed) / 4 * 5
        {
            self.heaviest.fetch_max(run.memory, Relaxed);
            self.weigh(position, case, budget)?;
        }
        if oracle.subject().has_sanitizer(false)
            && let Some(report) =
                budget.check(Check::Sanitized, case, took, || oracle.sanitize(case))
        {
            if lock(&self.sanitized).len() < FEWEST_SANITIZED {
                lock(&self.sanitized).insert(position);
            }
            self.recorder
                .record_failure(position, case, report?, budget)?;
        }
        Ok(())
    }

    fn weigh(&self, position: Position, case: &Case, budget: &mut Budget) -> Result<()> {
        let is_noted = |it: &Identity| it.kind == Kind::MemoryLimit;
        if !lock(&self.recorder.samples).buckets.keys().any(is_noted) {
            let note = self.recorder.oracle.weigh(case)?;
            self.recorder.record_failure(position, case, note, budget)?;
        }
        Ok(())
    }

    /// Weighs the largest cases if any has come near the limit. Sanitizes them and the most extreme
    /// ones, and some small ones if the build came late.
    pub(super) fn finish(&self, searched: Duration) -> Result<()> {
        let (recorder, samples) = (self.recorder, lock(&self.recorder.samples));
        let mut sanitized = lock(&self.sanitized);
        let missing = FEWEST_SANITIZED.saturating_sub(sanitized.len());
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
        if has_first || rounds[0].is_empty() || interrupt::requested() {
            return Ok(());
        }
        if self.heaviest.load(Relaxed) > 0 {
            let mut budget = Budget::after_search(searched);
            for (position, case) in rounds[0].iter().chain(&rounds[1]) {
                self.weigh(*position, case, &mut budget)?;
                if budget.is_spent() {
                    break;
                }
            }
        }
        if !recorder.oracle.subject().has_sanitizer(true) {
            return Ok(());
        }

        recorder.progress.doing("running the sanitizer");
        for cases in rounds {
            let mut budget = Budget::after_search(searched);
            for (position, case) in cases.into_iter().filter(|it| sanitized.insert(it.0)) {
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
