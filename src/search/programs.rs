//! What searching a program takes beyond searching a solver: patience with slow cases, fresh runs
//! to check the warm ones, and the sanitizer.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::clock::Clock;
use super::{Position, Search, Worker};
use crate::interrupt;
use crate::oracle::{ProgramOracle, Timed};
use crate::overtime;
use crate::parallel::lock;
use crate::problem::Problem;
use crate::program::Mode;
use crate::verdict::{Kind, Verdict};

/// Fresh runs, and sanitized ones, each get one part in this many of the time.
const CHECK_SHARE: u32 = 10;
/// A large case that runs this long is heavy, and heavy cases get a quarter of a budget of time.
const HEAVY: Duration = Duration::from_millis(50);

pub(super) struct Policy<'s, 'a, P: Problem> {
    search: &'s Search<'s, 'a, P>,
    oracle: &'s ProgramOracle<'s, P>,
    /// How long a case may run before it is looked into, in microseconds.
    patience: AtomicU64,
    /// The least work of a heavy case.
    heavy_work: AtomicU64,
    hangs: AtomicBool,
    /// Held while a case is looked into, since that needs a quiet machine and is done only once.
    inquiry: Mutex<()>,
    sanitized: AtomicU64,
}

/// Where one worker's time has gone.
#[derive(Default)]
struct Spent {
    heavy: Duration,
    fresh: Duration,
    sanitized: Duration,
}

impl<'s, 'a, P: Problem> Policy<'s, 'a, P> {
    pub(super) fn new(search: &'s Search<'s, 'a, P>, oracle: &'s ProgramOracle<'s, P>) -> Self {
        let share = search
            .plan
            .time
            .map_or(Duration::MAX, |time| (time / 4).max(Duration::from_secs(1)));
        Self {
            search,
            oracle,
            patience: AtomicU64::new(overtime::patience(oracle).min(share).as_micros() as u64),
            heavy_work: AtomicU64::new(u64::MAX),
            hangs: AtomicBool::new(false),
            inquiry: Mutex::new(()),
            sanitized: AtomicU64::new(0),
        }
    }

    pub(super) fn work(&self, worker: &mut Worker) -> Result<()> {
        let (search, was_warm) = (self.search, self.oracle.program.is_warm());
        let mut spent = Spent::default();
        while let Some((position, case)) = search.feed.take_case() {
            if position > search.horizon.load(Relaxed) {
                break;
            }
            let case = case?;
            let verdict = self.try_case(&mut worker.clock, &mut spent, position, &case)?;
            search.record(worker, position, case, verdict)?;
            search.advance(worker, 1);
            if search.is_over(worker, position) || was_warm != self.oracle.program.is_warm() {
                break;
            }
        }
        Ok(())
    }

    fn try_case(
        &self,
        clock: &mut Clock,
        spent: &mut Spent,
        position: Position,
        case: &P::Case,
    ) -> Result<Verdict> {
        let work = self.search.oracle.problem.work(case);
        let heavy_is_spent = self
            .search
            .plan
            .time
            .is_some_and(|time| spent.heavy > time / 4);
        if heavy_is_spent && work >= self.heavy_work.load(Relaxed) {
            return Ok(Verdict::Skipped);
        }

        let limit = self.limit(case);
        let was_calibrated = self.oracle.knows_place_of_answer();
        let started = Instant::now();
        let Timed { verdict, elapsed } = self.oracle.run(case, Mode::Fastest, limit)?;
        // Learning where the answer stands among debug prints takes runs of its own.
        if !was_calibrated && self.oracle.knows_place_of_answer() {
            clock.refund(started.elapsed().saturating_sub(elapsed));
        }
        if self.is_heavy(case, elapsed) {
            spent.heavy += elapsed;
            self.heavy_work.fetch_min(work, Relaxed);
        }
        if verdict.is(Kind::Timeout) {
            return clock.pause_for(|| self.look_into(position, case, limit));
        }
        if !verdict.answer_is_right() {
            return Ok(verdict);
        }
        lock(&self.search.ledger).add_large_pass(position, work, case);
        let rules = self.search.oracle.problem.rules();
        if rules.is_some_and(|rules| position >= 0 && rules.is_extreme(position as u64)) {
            lock(&self.search.ledger).add_extreme_pass(position, case);
        }

        // A check takes at least as long as the case did, and a long one must wait for its share.
        let is_due = |spent: Duration, clock: &Clock| {
            (spent + elapsed) * CHECK_SHARE < clock.elapsed() + HEAVY
        };
        let is_unchecked = spent.fresh.is_zero() && self.oracle.is_small(case);
        if self.oracle.program.is_warm() && (is_unchecked || is_due(spent.fresh, clock)) {
            let started = Instant::now();
            let fresh = self.oracle.run(case, Mode::Fresh, limit)?.verdict;
            spent.fresh += started.elapsed();
            if fresh.identity() != verdict.identity() && !fresh.is(Kind::Timeout) {
                if !fresh.is(Kind::Memory) {
                    self.oracle.fall_back();
                }
                return Ok(fresh);
            }
        }
        // Overflows need size, so large cases may run the share a little over.
        let allowance = if self.oracle.is_small(case) {
            spent.sanitized * 5 / 4
        } else {
            spent.sanitized
        };
        if is_due(allowance, clock) && self.oracle.program.has_sanitizer(false) {
            let started = Instant::now();
            let report = self.oracle.sanitize(case)?;
            spent.sanitized += started.elapsed();
            self.sanitized.fetch_add(1, Relaxed);
            self.search
                .record_failure(clock, position, case.clone(), report)?;
        }
        Ok(verdict)
    }

    /// Starting a process can be slow by itself, so this also asks for more than small cases take.
    fn is_heavy(&self, case: &P::Case, elapsed: Duration) -> bool {
        elapsed > HEAVY && !self.oracle.is_small(case) && elapsed > 2 * self.oracle.pace.quickest()
    }

    fn limit(&self, case: &P::Case) -> Duration {
        let patience = Duration::from_micros(self.patience.load(Relaxed));
        if self.hangs.load(Relaxed) {
            patience.min(self.oracle.ample_time(case))
        } else {
            patience
        }
    }

    /// The verdict on a case that ran for `limit` without ending.
    fn look_into(&self, position: Position, case: &P::Case, limit: Duration) -> Result<Verdict> {
        let _only_one = lock(&self.inquiry);
        let known: Vec<Kind> = lock(&self.search.ledger)
            .timed
            .iter()
            .map(|shrunk| shrunk.witness.failure.kind())
            .collect();
        // One note is enough for all large cases, but a small one may yet show a hang.
        if known.contains(&Kind::Timeout) || (!known.is_empty() && !self.oracle.is_small(case)) {
            return Ok(Verdict::Skipped);
        }
        if self.limit(case) > limit {
            let again = self
                .oracle
                .run(case, Mode::Fastest, self.limit(case))?
                .verdict;
            if !again.is(Kind::Timeout) {
                return Ok(again);
            }
        }

        self.search
            .progress
            .doing("looking into a case that did not end in time");
        let inquiry = overtime::examine(
            self.search.oracle.problem,
            self.oracle,
            case,
            limit,
            overtime::Goal::Witness,
        )?;
        if let Some(elapsed) = inquiry.ended_after {
            let longest = match (self.oracle.judge_limit(), &inquiry.result) {
                (Some(judge_limit), None) => judge_limit,
                _ => self.oracle.timeout,
            };
            self.patience.fetch_max(
                (2 * elapsed)
                    .min(longest)
                    .min(self.oracle.timeout)
                    .as_micros() as u64,
                Relaxed,
            );
        }
        if let Some(shrunk) = inquiry
            .result
            .filter(|shrunk| !known.contains(&shrunk.witness.failure.kind()))
        {
            let failure = &shrunk.witness.failure;
            self.hangs.store(failure.kind() == Kind::Timeout, Relaxed);
            self.search.progress.found(failure);
            self.search.note_kind(position, failure.kind());
            lock(&self.search.ledger).timed.push(shrunk);
        }
        Ok(inquiry.verdict)
    }

    /// Sanitizes the largest and the most extreme cases, and some small ones if the build came late.
    pub(super) fn finish(&self, searched: Duration) -> Result<()> {
        let has_first = self.search.horizon.load(Relaxed) < Position::MAX;
        let ledger = lock(&self.search.ledger);
        let largest: Vec<_> = ledger
            .largest_passes
            .iter()
            .map(|(key, case)| (key.1, case.clone()))
            .collect();
        let early = ledger
            .early_passes
            .iter()
            .map(|(&position, case)| (position, case.clone()));
        let early: Vec<_> = early
            .take(64u64.saturating_sub(self.sanitized.load(Relaxed)) as usize)
            .collect();
        let extreme = ledger.extreme_passes.clone().into_iter().collect();
        drop(ledger);
        if has_first
            || largest.is_empty()
            || interrupt::requested()
            || !self.oracle.program.has_sanitizer(true)
        {
            return Ok(());
        }

        self.search.progress.doing("running the sanitizer");
        let share = (searched / CHECK_SHARE).max(Duration::from_millis(500));
        for cases in [largest, extreme, early] {
            let mut clock = Clock::start();
            for (position, case) in cases {
                let report = self.oracle.sanitize(&case)?;
                self.search
                    .record_failure(&mut clock, position, case, report)?;
                if clock.elapsed() > share {
                    break;
                }
            }
        }
        Ok(())
    }
}
