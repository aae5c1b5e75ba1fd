//! Runs the cases of a search, so that slow ones neither stall it nor go unnoticed.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::budget::Budget;
use super::examine::Examiner;
use super::{FIRST_HEAVY_SHARE, HEAVY, HEAVY_SHARE, SLOW_ANSWERS_SHARE, SMALL_CASE, is_small};
use crate::case::Case;
use crate::execution::Mode;
use crate::input::allowance::Allowance;
use crate::judge::{Ask, Timed};
use crate::parallel::lock;
use crate::progress::Progress;
use crate::shrink::Shrunk;
use crate::verdict::{Kind, Verdict};

pub(crate) struct Pacer<'a> {
    examiner: Examiner<'a>,
    progress: &'a Progress,
    /// How long a case may run before it is examined, in nanoseconds.
    patience: AtomicU64,
    pub(crate) heavy: Allowance,
    /// The least work of a heavy case.
    heavy_work: AtomicU64,
    /// The time that the right program may spend on slow runs.
    slow_answers: Option<Duration>,
    /// Whether `found` has a hang, to be read without waiting for an examination.
    hangs: AtomicBool,
    /// What examinations have found. It is held during one, since that needs a quiet machine.
    found: Mutex<Vec<Kind>>,
}

/// A run, and any finding or note about time that is new.
type Paced = (Timed, Option<Box<Shrunk>>);

impl<'a> Pacer<'a> {
    /// `total` is the budget of time that each of the search's workers has.
    pub(crate) fn new(
        examiner: Examiner<'a>,
        total: Option<Duration>,
        workers: usize,
        progress: &'a Progress,
    ) -> Self {
        let share = total.map_or(Duration::MAX, |time| (time / HEAVY_SHARE).max(SMALL_CASE));
        let of_all = total.map(|time| time * workers as u32);
        let allowance = |time| Allowance::new(time / FIRST_HEAVY_SHARE, time / HEAVY_SHARE);
        Self {
            patience: AtomicU64::new(examiner.timer.patience().min(share).as_nanos() as u64),
            examiner,
            progress,
            heavy: of_all.map(allowance).unwrap_or_default(),
            heavy_work: AtomicU64::new(u64::MAX),
            slow_answers: of_all.map(|time| time / SLOW_ANSWERS_SHARE),
            hangs: AtomicBool::new(false),
            found: Mutex::default(),
        }
    }

    #[inline]
    pub(crate) fn run(&self, case: &Case, position: i64, budget: &mut Budget) -> Result<Paced> {
        if self.heavy.is_spent(position) && case.work() >= self.heavy_work.load(Relaxed) {
            return Ok((Verdict::Skipped.into(), None));
        }
        let (timer, limit) = (self.examiner.timer, self.limit(case));
        let run = timer.run(case, Mode::Fastest, limit, self.ask(case, position))?;
        budget.refund(run.setup);
        // Starting a process can be slow by itself, so a heavy case must take more than small ones.
        if run.elapsed > HEAVY && !is_small(case) && run.elapsed > 2 * timer.quickest() {
            self.heavy.charge(run.elapsed);
            self.heavy_work.fetch_min(case.work(), Relaxed);
        }
        if run.verdict.is(Kind::Timeout) {
            return budget.free_of_charge(|| self.examine(case, limit));
        }
        if run.verdict.has_ended_well() && timer.judge_limit.is_some_and(|limit| run.cpu > limit) {
            return Ok((run, budget.free_of_charge(|| self.note_slow(case))?));
        }
        Ok((run, None))
    }

    #[cold]
    fn note_slow(&self, case: &Case) -> Result<Option<Box<Shrunk>>> {
        let mut found = lock(&self.found);
        if !found.is_empty() {
            return Ok(None);
        }
        self.progress.doing("looking into a slow case");
        let note = self.examiner.slow(case, &self.examiner.in_full(case)?)?;
        found.extend(note.is_some().then_some(Kind::Slow));
        Ok(note.map(Box::new))
    }

    /// A stored case is always worth a slow answer.
    #[inline]
    fn ask(&self, case: &Case, position: i64) -> Ask {
        match (self.examiner.reference.cost(), self.slow_answers) {
            (Some(cost), Some(share))
                if position >= 0 && cost.spent_on_slow_runs() > share && cost.is_slow(case) =>
            {
                Ask::Known
            }
            _ => Ask::Briefly,
        }
    }

    /// How long to wait for the case. Once a hang is known, further ones are not worth much.
    #[inline]
    pub(crate) fn limit(&self, case: &Case) -> Duration {
        let patience = Duration::from_nanos(self.patience.load(Relaxed));
        match self.hangs.load(Relaxed) {
            true => patience.min(self.examiner.timer.ample_time(case)),
            false => patience,
        }
    }

    #[cold]
    fn examine(&self, case: &Case, waited: Duration) -> Result<Paced> {
        let (timer, mut found) = (self.examiner.timer, lock(&self.found));
        // One note is enough for all large cases, but a small one may yet show a hang.
        if found.contains(&Kind::Timeout) || (!found.is_empty() && !is_small(case)) {
            return Ok((Verdict::Skipped.into(), None));
        }
        // Another worker's examination may have raised the limit in the meantime.
        if self.limit(case) > waited {
            let again = timer.run(case, Mode::Fastest, self.limit(case), Ask::Known)?;
            if !again.verdict.is(Kind::Timeout) {
                return Ok((again, None));
            }
        }

        self.progress
            .doing("looking into a case that did not end in time");
        let (run, finding) = self.examiner.examine(case, waited)?;
        if !run.elapsed.is_zero() {
            let patience = (2 * run.elapsed).min(timer.timeout);
            self.patience.fetch_max(patience.as_nanos() as u64, Relaxed);
        }
        let kind = |shrunk: &Shrunk| shrunk.witness.failure.kind();
        let finding = finding.filter(|shrunk| !found.contains(&kind(shrunk)));
        found.extend(finding.as_ref().map(kind));
        self.hangs.store(found.contains(&Kind::Timeout), Relaxed);
        Ok((run, finding.map(Box::new)))
    }
}
