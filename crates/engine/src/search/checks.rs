//! Second looks at cases that passed: a fresh run beside the warm one, the sanitizer, and runs within
//! the judge's memory limit, on a plain stack and under other hash seeds.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use anyhow::Result;

use super::plan::Position;
use super::recorder::Recorder;
use super::samples::Passed;
use crate::case::Case;
use crate::finding::Finding;
use crate::judge::timing::budget::{Budget, Check, Mark};
use crate::judge::timing::is_small;
use crate::judge::{Ask, Timed};
use crate::subject::execution::Mode;
use crate::subject::{Resource, Sanitizes};
use crate::system::parallel::lock;
use crate::system::{deadline, interrupt};
use crate::verdict::{Failure, Identity, Kind, Verdict};

/// If the sanitizer build came late, early cases are sanitized until this many have been in all.
const FEWEST_SANITIZED: usize = 64;

/// A grown case that ran in less than this is sanitized, though that takes far longer.
const QUICK: Duration = Duration::from_millis(10);

/// The sanitized run of a grown case gets one part in so many of the budget.
const OWED_SLICE: u32 = 10;

/// Where no limit is stated, a run that holds more bytes than this is worth a word.
const MUCH_MEMORY: u64 = 256 << 20;

/// The CPU time for the runs under each other hash seed.
const FOR_EACH_SEED: Duration = Duration::from_millis(200);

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
        let passed = Passed {
            position,
            case: case.clone(),
            is_right: !run.verdict.is_unchecked(),
        };
        let is_extreme =
            u64::try_from(position).is_ok_and(|at| oracle.problem.inputs.is_extreme(at));
        lock(samples).add_pass(&passed, is_extreme);
        let afresh = || oracle.timer.run(case, Mode::Fresh, limit(), Ask::Known);
        if oracle.subject().is_warm()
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
        if run.memory > oracle.memory_limit.unwrap_or(MUCH_MEMORY)
            && run.memory > self.heaviest.load(Relaxed) / 4 * 5
        {
            self.heaviest.fetch_max(run.memory, Relaxed);
            deadline::attempt(budget.at(Mark::LastExamination), || self.weigh(&passed))?;
        }

        // An overflow may show in no other way, so this run is outside the sanitizer's share.
        let is_owed = case.is_grown_to_overflow() || (case.is_grown() && took < QUICK);
        let sanitize = |budget: &mut Budget| match is_owed {
            true => {
                let end = budget.slice(OWED_SLICE).min(budget.at(Mark::LastCheck));
                deadline::attempt(end, || self.sanitize(&passed))
            }
            false => budget.check(Check::Sanitized, case, took, || self.sanitize(&passed)),
        };
        if self.may_hide_fault(&passed)
            && oracle.subject().inspector().sanitizer(false).is_some()
            && sanitize(budget)?.is_some()
            && lock(&self.sanitized).len() < FEWEST_SANITIZED
        {
            lock(&self.sanitized).insert(position);
        }
        Ok(())
    }

    fn record(&self, passed: &Passed, failures: impl IntoIterator<Item = Failure>) -> Result<()> {
        let record = |it: Failure| {
            self.recorder
                .record_failure(passed.position, &passed.case, it.into())
        };
        failures
            .into_iter()
            .map(record)
            .try_for_each(|it| it.map(drop))
    }

    /// Where the answer is right, an overflow has done no harm.
    fn may_hide_fault(&self, passed: &Passed) -> bool {
        !passed.is_right
            || self.recorder.oracle.subject().inspector().sanitizer(false)
                == Some(Sanitizes::MemoryToo)
    }

    fn has_seen(&self, is_meant: impl Fn(&Identity) -> bool) -> bool {
        lock(&self.recorder.samples).identities().any(is_meant)
    }

    fn sanitize(&self, passed: &Passed) -> Result<()> {
        let oracle = self.recorder.oracle;
        let sanitize = |case, seen| oracle.sanitize(case, &seen);
        let mut reports = sanitize(
            &passed.case,
            if passed.is_right {
                Verdict::Pass
            } else {
                Verdict::Unchecked
            },
        )?;
        // A line is blamed only once it has had the chance to report on right answers.
        if reports
            .iter()
            .any(|it| !it.identity.is_note && !self.has_seen(|seen| *seen == it.identity))
        {
            let right = Vec::from_iter(
                lock(&self.recorder.samples)
                    .right_passes()
                    .into_iter()
                    .take(8)
                    .cloned(),
            );
            deadline::lifted(|| {
                right
                    .iter()
                    .try_for_each(|it| sanitize(it, Verdict::Pass).map(drop))
            })?;
            reports.iter_mut().for_each(|it| oracle.reports.revise(it));
        }
        self.record(passed, reports)
    }

    fn weigh(&self, passed: &Passed) -> Result<()> {
        let Recorder {
            oracle, samples, ..
        } = self.recorder;
        if self.has_seen(|it| it.kind == Kind::MemoryLimit)
            || !lock(&self.weighed).insert(passed.position)
        {
            return Ok(());
        }
        let is_known = lock(samples).greatest_memory.is_some();
        if oracle.memory_limit.is_none()
            && (is_known
                || oracle.subject().inspector().needs_more_than(
                    Resource::Memory(MUCH_MEMORY),
                    &passed.case,
                    oracle.timer.timeout,
                )?)
        {
            lock(samples).greatest_memory = Some(self.heaviest.load(Relaxed));
        }
        self.record(passed, oracle.weigh(&passed.case, 0)?)
    }

    fn try_plain_stack(&self, passed: &Passed) -> Result<()> {
        match self.has_seen(|it| it.kind == Kind::JudgeDependent) {
            true => Ok(()),
            false => self.record(passed, self.recorder.oracle.stack_note(&passed.case)?),
        }
    }

    /// If there are no small passes, the others will do.
    fn try_other_hash_seeds(&self) -> Result<()> {
        let Recorder {
            oracle,
            samples,
            plan,
            ..
        } = self.recorder;
        if !oracle.luck.may_matter() || self.has_seen(|it| plan.surely_counts(it)) {
            return Ok(());
        }
        self.recorder.progress.doing("trying other hash seeds");
        let mut cases = {
            let samples = lock(samples);
            Vec::from_iter(
                samples
                    .passes()
                    .take(samples.small_passes.len().max(1))
                    .cloned(),
            )
        };
        cases.sort_by_cached_key(Case::weight);
        let found =
            oracle
                .luck
                .first_failure(&cases, FOR_EACH_SEED, oracle.timer.timeout, plan.jobs)?;
        found.map_or(Ok(()), |Finding { case, failure, .. }| {
            self.recorder
                .record_failure(0, &case, failure.into())
                .map(drop)
        })
    }

    /// One worker reviews the passes well before the end, so that little is left for [`Self::finish`].
    pub(super) fn review_in_good_time(&self, budget: &Budget) -> Result<()> {
        if !budget.is_past(Mark::Review) || self.has_reviewed.swap(true, Relaxed) {
            return Ok(());
        }
        deadline::attempt(budget.at(Mark::LastCheck), || self.review(budget, false)).map(drop)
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
        if oracle.subject().inspector().sanitizer(true).is_some()
            && lock(&self.sanitized).is_empty()
        {
            end = end.max(budget.slice(2));
        }
        deadline::attempt(end, || self.review(budget, true))?;
        let (largest, extreme) = self.largest_and_extreme();
        in_one_round(budget, largest.iter().take(1).chain(&extreme), |it| {
            self.try_plain_stack(it)
        })?;
        self.try_other_hash_seeds()
    }

    fn largest_and_extreme(&self) -> (Vec<Passed>, Vec<Passed>) {
        let samples = lock(&self.recorder.samples);
        (
            samples.largest_passes.values().cloned().collect(),
            samples.extreme_passes.values().cloned().collect(),
        )
    }

    /// Weighs the largest cases if any has come near the limit. Sanitizes them and the most extreme
    /// ones, and some small ones if the build came late.
    fn review(&self, budget: &Budget, is_last: bool) -> Result<()> {
        let (largest, extreme) = self.largest_and_extreme();
        if self.heaviest.load(Relaxed) > 0 {
            in_one_round(budget, largest.iter().chain(&extreme), |it| self.weigh(it))?;
        }
        if self
            .recorder
            .oracle
            .subject()
            .inspector()
            .sanitizer(false)
            .is_none()
        {
            return Ok(());
        }
        let missing = FEWEST_SANITIZED.saturating_sub(lock(&self.sanitized).len());
        let small = Vec::from_iter(
            lock(&self.recorder.samples)
                .small_passes
                .values()
                .take(missing.min(16))
                .cloned(),
        );
        let sanitize = |it: &Passed| {
            // A few harmless overflows are worth a note, once the search is over.
            let is_wanted = self.may_hide_fault(it) || (is_last && is_small(&it.case));
            let is_new = is_wanted && lock(&self.sanitized).insert(it.position);
            if is_new { self.sanitize(it) } else { Ok(()) }
        };
        [largest, extreme, small]
            .iter()
            .try_for_each(|passes| in_one_round(budget, passes.iter(), sanitize))
    }
}

/// Checks the first of the passes, and as many more as a round of the review has time for.
fn in_one_round<'a>(
    budget: &Budget,
    passes: impl Iterator<Item = &'a Passed>,
    check: impl Fn(&Passed) -> Result<()>,
) -> Result<()> {
    let round = budget.for_review();
    passes.take_while(|_| !round.is_spent()).try_for_each(check)
}
