//! Second looks at cases that passed: a fresh run beside the warm one, the sanitizer, and a run
//! within the judge's memory limit.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::plan::Position;
use super::recorder::Recorder;
use crate::case::Case;
use crate::execution::Mode;
use crate::interrupt::{self, deadline};
use crate::judge::timing::budget::{Budget, Check, Mark};
use crate::judge::{Ask, Timed};
use crate::parallel::lock;
use crate::subject::Overhead;
use crate::verdict::{Identity, Kind};

/// If the sanitizer build came late, early cases are sanitized until this many have been in all.
const FEWEST_SANITIZED: usize = 64;

/// A grown case that ran in less than this is sanitized, though that takes far longer.
const QUICK: Duration = Duration::from_millis(10);

/// The sanitized run of a grown case gets one part in so many of the budget.
const OWED_SLICE: u32 = 10;

pub(super) struct Checks<'a> {
    recorder: &'a Recorder<'a>,
    /// The first cases that were sanitized.
    sanitized: Mutex<BTreeSet<Position>>,
    /// The most memory that a run was seen to hold, of those that were weighed for it.
    heaviest: AtomicU64,
    weighed: Mutex<BTreeSet<Position>>,
    has_reviewed: AtomicBool,
}

impl<'a> Checks<'a> {
    pub(super) fn new(recorder: &'a Recorder<'a>) -> Self {
        let sanitized = Mutex::default();
        Self {
            recorder,
            sanitized,
            heaviest: AtomicU64::new(0),
            weighed: Mutex::default(),
            has_reviewed: AtomicBool::new(false),
        }
    }

    /// Checks a run that ended well within `limit`, as far as the budget allows. If a
    /// fresh run differs, that one takes its place.
    pub(super) fn check(
        &self,
        position: Position,
        case: &Case,
        run: &mut Timed,
        limit: impl Fn() -> Duration,
        budget: &mut Budget,
    ) -> Result<()> {
        let (oracle, samples, took) = (self.recorder.oracle, &self.recorder.samples, run.elapsed);
        lock(samples).add_large_pass(position, case);
        if u64::try_from(position).is_ok_and(|at| oracle.problem.inputs.is_extreme(at)) {
            lock(samples).add_extreme_pass(position, case);
        }

        let afresh = || oracle.timer.run(case, Mode::Fresh, limit(), Ask::Known);
        if oracle.subject().overhead() == Overhead::Warm
            && let Some(fresh) = budget.check(Check::Fresh, case, took, afresh)?
            && let fresh = fresh.verdict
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
            deadline::attempt(budget.at(Mark::LastExamination), || {
                self.weigh(position, case)
            })?;
        }

        // An overflow may show in no other way, so this run is outside the sanitizer's share.
        let is_owed = case.is_grown_to_overflow() || (case.is_grown() && took < QUICK);
        let sanitize = |budget: &mut Budget| match is_owed {
            true => {
                let end = budget.slice(OWED_SLICE).min(budget.at(Mark::LastCheck));
                deadline::attempt(end, || oracle.sanitize(case))
            }
            false => budget.check(Check::Sanitized, case, took, || oracle.sanitize(case)),
        };
        if oracle.subject().has_sanitizer(false)
            && let Some(report) = sanitize(budget)?
        {
            if lock(&self.sanitized).len() < FEWEST_SANITIZED {
                lock(&self.sanitized).insert(position);
            }
            self.recorder.record_failure(position, case, report)?;
        }
        Ok(())
    }

    fn weigh(&self, position: Position, case: &Case) -> Result<()> {
        let is_noted = |it: &Identity| it.kind == Kind::MemoryLimit;
        if !lock(&self.recorder.samples).buckets.keys().any(is_noted)
            && lock(&self.weighed).insert(position)
        {
            let note = self.recorder.oracle.weigh(case)?;
            self.recorder.record_failure(position, case, note)?;
        }
        Ok(())
    }

    /// One worker reviews the passes well before the end, so that little is left for [`Self::finish`].
    pub(super) fn review_in_good_time(&self, budget: &Budget) -> Result<()> {
        if !budget.is_past(Mark::Review) || self.has_reviewed.swap(true, Relaxed) {
            return Ok(());
        }
        deadline::attempt(budget.at(Mark::LastCheck), || self.review(budget)).map(drop)
    }

    pub(super) fn finish(&self, budget: &Budget) -> Result<()> {
        let Recorder {
            oracle,
            samples,
            horizon,
            ..
        } = self.recorder;
        let has_first = horizon.load(Relaxed) < Position::MAX;
        if has_first || lock(samples).largest_passes.is_empty() || interrupt::requested() {
            return Ok(());
        }
        self.recorder.progress.doing("running the sanitizer");
        let mut end = budget.at(Mark::LastCheck);
        // A build that comes this late has seen no case yet.
        if oracle.subject().has_sanitizer(true) && lock(&self.sanitized).is_empty() {
            end = end.max(budget.slice(2));
        }
        deadline::attempt(end, || self.review(budget)).map(drop)
    }

    /// Weighs the largest cases if any has come near the limit. Sanitizes them and the most extreme
    /// ones, and some small ones if the build came late.
    fn review(&self, budget: &Budget) -> Result<()> {
        let (recorder, samples) = (self.recorder, lock(&self.recorder.samples));
        let (largest, early) = (samples.largest_passes.iter(), samples.early_passes.clone());
        let largest: Vec<_> = largest.map(|(key, case)| (key.1, case.clone())).collect();
        let extreme: Vec<_> = samples.extreme_passes.clone().into_iter().collect();
        drop(samples);
        let each = |cases: &[&[(Position, Case)]],
                    check: &dyn Fn(Position, &Case) -> Result<()>| {
            let round = budget.for_review();
            let mut cases = cases
                .iter()
                .copied()
                .flatten()
                .take_while(|_| !round.is_spent());
            cases.try_for_each(|(position, case)| check(*position, case))
        };
        if self.heaviest.load(Relaxed) > 0 {
            each(&[&largest, &extreme], &|position, case| {
                self.weigh(position, case)
            })?;
        }
        if !recorder.oracle.subject().has_sanitizer(false) {
            return Ok(());
        }
        let sanitize = |position, case: &Case| {
            if lock(&self.sanitized).insert(position) {
                recorder.record_failure(position, case, recorder.oracle.sanitize(case)?)?;
            }
            Ok(())
        };
        let missing = FEWEST_SANITIZED.saturating_sub(lock(&self.sanitized).len());
        let early: Vec<_> = early.into_iter().take(missing).collect();
        [largest, extreme, early]
            .iter()
            .try_for_each(|cases| each(&[cases], &sanitize))
    }
}
