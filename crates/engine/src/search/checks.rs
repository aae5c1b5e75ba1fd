//! Rechecks cases that have passed: in a fresh process, under the sanitizer, within the judge's memory
//! limit, on a plain stack and under other hash seeds.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use anyhow::Result;

use super::plan::CasePosition;
use super::recorder::Recorder;
use super::retained::Passed;
use crate::case::Case;
use crate::judge::timing::is_small;
use crate::judge::{Ask, Timed};
use crate::oracle::Oracle;
use crate::schedule::account::Part;
use crate::schedule::budget::{Budget, Mark};
use crate::subject::execution::Mode;
use crate::subject::{Resource, Sanitizes};
use crate::system::parallel::lock;
use crate::system::{deadline, interrupt, sort};
use crate::verdict::{Failure, Identity, Kind};

/// If the sanitizer build came late, early cases are sanitized until this many have been in all.
const FEWEST_SANITIZED: usize = 64;

/// Most findings come within this time, and need not share a core with the sanitizer's build.
const BEFORE_SANITIZER: Duration = Duration::from_millis(300);

/// A grown case that ran in less than this is always sanitized, although that run takes far longer.
const QUICK: Duration = Duration::from_millis(10);

/// The sanitized run of a grown case gets one part in this many of the budget.
const GROWN_SLICE: u32 = 10;

/// Where no limit is stated, a run that holds more bytes than this is worth a word.
const MUCH_MEMORY: u64 = 256 << 20;

/// The CPU time for the runs under each other hash seed.
const FOR_EACH_SEED: Duration = Duration::from_millis(200);

pub(super) struct Checks<'a> {
    oracle: &'a Oracle<'a>,
    recorder: &'a Recorder<'a>,
    /// The positions of the first cases that were sanitized.
    sanitized: Mutex<HashSet<CasePosition>>,
    /// The most memory that a run held, among the runs that led to a check of memory.
    most_memory: AtomicU64,
    measured: Mutex<HashSet<CasePosition>>,
    has_reviewed: AtomicBool,
}

impl<'a> Checks<'a> {
    pub(super) fn new(recorder: &'a Recorder<'a>) -> Self {
        Self {
            oracle: recorder.oracle,
            recorder,
            sanitized: Mutex::default(),
            most_memory: AtomicU64::new(0),
            measured: Mutex::default(),
            has_reviewed: AtomicBool::new(false),
        }
    }

    /// Checks a run that ended well within `limit`, as far as the budget allows. If a
    /// fresh run differs, that one takes its place.
    pub(super) fn check(
        &self,
        position: CasePosition,
        case: &Case,
        run: &mut Timed,
        limit: impl Fn() -> Duration,
        is_extreme: bool,
        budget: &Budget,
    ) -> Result<()> {
        let (oracle, retained, took) = (self.oracle, &self.recorder.retained, run.elapsed);
        let passed = Passed {
            position,
            case: case.clone(),
            is_right: !run.verdict.is_unchecked(),
        };
        lock(retained).add_pass(&passed, is_extreme);
        let afresh = || oracle.timer.run(case, Mode::Fresh, limit(), Ask::Known);
        if oracle.subject().is_warm()
            && let Some(fresh) = budget.check(Part::Fresh, case, took, afresh)?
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
        // A warm process keeps the memory of earlier cases, so only a clear rise points at this case.
        if run.memory > oracle.memory_limit.unwrap_or(MUCH_MEMORY)
            && run.memory > self.most_memory.load(Relaxed) / 4 * 5
        {
            self.most_memory.fetch_max(run.memory, Relaxed);
            deadline::attempt(budget.at(Mark::LastExamination), || {
                self.check_memory(&passed)
            })?;
        }

        // An overflow may show in no other way, so this run is outside the sanitizer's share. The
        // lane of grown cases pays for it.
        let must_sanitize = case.is_grown_for_overflow() || (case.is_grown() && took < QUICK);
        let sanitize = || match must_sanitize {
            true => {
                let end = budget.slice(GROWN_SLICE).min(budget.at(Mark::LastCheck));
                deadline::attempt(end, || self.sanitize(&passed))
            }
            false => budget.check(Part::Sanitized, case, took, || self.sanitize(&passed)),
        };
        if self.has_sanitizer_by_now(budget)
            && self.may_hide_fault(&passed)
            && sanitize()?.is_some()
            && lock(&self.sanitized).len() < FEWEST_SANITIZED
        {
            lock(&self.sanitized).insert(position);
        }
        Ok(())
    }

    /// Whether the sanitized build is ready. This starts it, once it is due.
    fn has_sanitizer_by_now(&self, budget: &Budget) -> bool {
        (budget.total.is_none() || budget.elapsed() > BEFORE_SANITIZER)
            && self.oracle.has_sanitizer(false)
    }

    fn record(&self, passed: &Passed, failures: impl IntoIterator<Item = Failure>) -> Result<()> {
        for failure in failures {
            (self.recorder).record_failure(passed.position, &passed.case, failure.into())?;
        }
        Ok(())
    }

    /// Whether the sanitizer could find a fault in a pass. Where the answer is right, an overflow has
    /// done no harm, but a bad memory access still counts.
    fn may_hide_fault(&self, passed: &Passed) -> bool {
        !passed.is_right || self.oracle.inspector().sanitizer(false) == Some(Sanitizes::MemoryToo)
    }

    fn has_seen(&self, is_meant: impl Fn(&Identity) -> bool) -> bool {
        lock(&self.recorder.retained).identities().any(is_meant)
    }

    fn sanitize(&self, passed: &Passed) -> Result<()> {
        let oracle = self.oracle;
        let mut reports = oracle.sanitizer_failures(&passed.case, passed.is_right)?;
        let is_new =
            |it: &Failure| !it.identity.is_note && !self.has_seen(|seen| *seen == it.identity);
        // A line is blamed only once it has had the chance to report on right answers.
        if reports.iter().any(is_new) {
            let right = lock(&self.recorder.retained).right_passes();
            for case in right.iter().take(8) {
                deadline::lifted(|| oracle.sanitizer_failures(case, true))?;
            }
            reports.iter_mut().for_each(|it| oracle.harmless.revise(it));
        }
        self.record(passed, reports)
    }

    fn check_memory(&self, passed: &Passed) -> Result<()> {
        let (oracle, retained) = (self.oracle, &self.recorder.retained);
        if self.has_seen(|it| it.kind == Kind::MemoryLimit)
            || !lock(&self.measured).insert(passed.position)
        {
            return Ok(());
        }
        let is_known = lock(retained).greatest_memory.is_some();
        if oracle.memory_limit.is_none()
            && (is_known || oracle.needs_more_than(Resource::Memory(MUCH_MEMORY), &passed.case)?)
        {
            lock(retained).greatest_memory = Some(self.most_memory.load(Relaxed));
        }
        self.record(passed, oracle.memory_failure(&passed.case, 0)?)
    }

    fn try_plain_stack(&self, passed: &Passed) -> Result<()> {
        match self.has_seen(|it| it.kind == Kind::JudgeDependent) {
            true => Ok(()),
            false => self.record(passed, self.oracle.stack_note(&passed.case)?),
        }
    }

    /// Runs the small passes under other hash seeds, or the largest pass if there is no small one.
    fn try_other_hash_seeds(&self) -> Result<()> {
        let (oracle, plan) = (self.oracle, self.recorder.plan);
        if !oracle.hash_seeds.may_matter() || self.has_seen(|it| plan.surely_counts(it)) {
            return Ok(());
        }
        self.recorder.progress.doing("trying other hash seeds");
        let retained = lock(&self.recorder.retained);
        let count = retained.small_passes.values().len().max(1);
        let mut cases = Vec::from_iter(retained.passes().take(count).cloned());
        drop(retained);
        sort::by_key(&mut cases, Case::weight);
        let (seeds, limit) = (&oracle.hash_seeds, oracle.timer.timeout);
        if let Some(found) = seeds.first_failure(&cases, FOR_EACH_SEED, limit, plan.jobs)? {
            (self.recorder).record_failure(0, &found.case, found.failure.into())?;
        }
        Ok(())
    }

    /// One worker reviews the passes well before the end, so that little is left for [`Self::finish`].
    pub(super) fn review_in_good_time(&self, budget: &Budget) -> Result<()> {
        // The build must start even if no case passes, since a finding shows its report too.
        self.has_sanitizer_by_now(budget);
        if !budget.is_past(Mark::Review) || self.has_reviewed.swap(true, Relaxed) {
            return Ok(());
        }
        deadline::attempt(budget.at(Mark::LastCheck), || self.review(budget, false)).map(drop)
    }

    pub(super) fn finish(&self, budget: &Budget) -> Result<()> {
        let has_first = self.recorder.horizon.load(Relaxed) < CasePosition::MAX;
        let (largest, extreme) = self.largest_and_extreme();
        if has_first || largest.is_empty() || interrupt::requested() {
            return Ok(());
        }
        self.recorder.progress.doing("running the sanitizer");
        let mut end = budget.at(Mark::LastCheck);
        // A sanitized build that is ready only now has seen no case yet, so it gets more time.
        if self.oracle.has_sanitizer(true) && lock(&self.sanitized).is_empty() {
            end = end.max(budget.slice(2));
        }
        deadline::attempt(end, || self.review(budget, true))?;
        in_one_round(budget, largest.iter().take(1).chain(&extreme), |it| {
            self.try_plain_stack(it)
        })?;
        self.try_other_hash_seeds()
    }

    fn largest_and_extreme(&self) -> (Vec<Passed>, Vec<Passed>) {
        let retained = lock(&self.recorder.retained);
        (
            retained.largest_passes.values().cloned().collect(),
            retained.extreme_passes.values().cloned().collect(),
        )
    }

    /// Checks the memory of the largest cases, if any run has come near the limit. Then it sanitizes
    /// the largest and the most extreme cases, and some small ones if the build came late.
    fn review(&self, budget: &Budget, is_last: bool) -> Result<()> {
        let (largest, extreme) = self.largest_and_extreme();
        if self.most_memory.load(Relaxed) > 0 {
            in_one_round(budget, largest.iter().chain(&extreme), |it| {
                self.check_memory(it)
            })?;
        }
        if !self.oracle.has_sanitizer(false) {
            return Ok(());
        }
        let missing = FEWEST_SANITIZED.saturating_sub(lock(&self.sanitized).len());
        let retained = lock(&self.recorder.retained);
        let small = Vec::from_iter(
            retained
                .small_passes
                .values()
                .take(missing.min(16))
                .cloned(),
        );
        drop(retained);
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
