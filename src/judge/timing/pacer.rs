//! Runs the cases of a search, so that slow ones neither stall it nor go unnoticed.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::budget::Budget;
use super::examine::Examiner;
use super::{HEAVY, HEAVY_SHARE, SMALL_CASE, is_small};
use crate::case::Case;
use crate::execution::Mode;
use crate::judge::Timed;
use crate::parallel::lock;
use crate::progress::Progress;
use crate::shrink::Shrunk;
use crate::verdict::{Kind, Verdict};

pub(crate) struct Pacer<'a> {
    examiner: Examiner<'a>,
    progress: &'a Progress,
    /// How long a case may run before it is examined, in nanoseconds.
    patience: AtomicU64,
    /// The least work of a heavy case.
    heavy_work: AtomicU64,
    /// Whether `found` has a hang, to be read without waiting for an examination.
    hangs: AtomicBool,
    /// What examinations have found. It is held during one, since that needs a quiet machine.
    found: Mutex<Vec<Kind>>,
}

/// A run, and any finding or note about time that is new.
type Paced = (Timed, Option<Box<Shrunk>>);

impl<'a> Pacer<'a> {
    /// `total` is the search's budget of time.
    pub(crate) fn new(
        examiner: Examiner<'a>,
        total: Option<Duration>,
        progress: &'a Progress,
    ) -> Self {
        let share = total.map_or(Duration::MAX, |time| (time / HEAVY_SHARE).max(SMALL_CASE));
        Self {
            patience: AtomicU64::new(examiner.timer.patience().min(share).as_nanos() as u64),
            examiner,
            progress,
            heavy_work: AtomicU64::new(u64::MAX),
            hangs: AtomicBool::new(false),
            found: Mutex::default(),
        }
    }

    #[inline]
    pub(crate) fn run(&self, case: &Case, budget: &mut Budget) -> Result<Paced> {
        if budget.heavy_share_is_spent() && case.work() >= self.heavy_work.load(Relaxed) {
            return Ok((Verdict::Skipped.into(), None));
        }
        let (timer, limit) = (self.examiner.timer, self.limit(case));
        let run = timer.run(case, Mode::Fastest, limit)?;
        budget.refund(run.setup);
        // Starting a process can be slow by itself, so a heavy case must take more than small ones.
        if run.elapsed > HEAVY && !is_small(case) && run.elapsed > 2 * timer.quickest() {
            budget.heavy += run.elapsed;
            self.heavy_work.fetch_min(case.work(), Relaxed);
        }
        if run.verdict.is(Kind::Timeout) {
            return budget.free_of_charge(|| self.examine(case, limit));
        }
        Ok((run, None))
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
            let again = timer.run(case, Mode::Fastest, self.limit(case))?;
            if !again.verdict.is(Kind::Timeout) {
                return Ok((again, None));
            }
        }

        self.progress
            .doing("looking into a case that did not end in time");
        let (run, finding) = self.examiner.examine(case, waited)?;
        if !run.elapsed.is_zero() {
            // Until there is a note, a case over the judge's limit must still be noticed.
            let longest = timer.judge_limit.filter(|_| finding.is_none());
            let patience = (2 * run.elapsed)
                .min(longest.unwrap_or(timer.timeout))
                .min(timer.timeout);
            self.patience.fetch_max(patience.as_nanos() as u64, Relaxed);
        }
        let kind = |shrunk: &Shrunk| shrunk.witness.failure.kind();
        let finding = finding.filter(|shrunk| !found.contains(&kind(shrunk)));
        found.extend(finding.as_ref().map(kind));
        self.hangs.store(found.contains(&Kind::Timeout), Relaxed);
        Ok((run, finding.map(Box::new)))
    }
}
