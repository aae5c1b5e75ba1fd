//! Runs the cases of a search, so that slow ones neither stall it nor go unnoticed.
//!
//! With a budget of time, a case that is overdue is set aside. One worker at a time takes such cases
//! up, while the others search on. With no budget of time, the worker examines the case at once.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::examine::{Examined, Examiner};
use super::{SMALL_CASE, WAIT_SHARE, is_small};
use crate::case::Case;
use crate::judge::{Ask, Timed};
use crate::progress::Progress;
use crate::schedule::account::{self, Part};
use crate::schedule::budget::{Budget, Mark};
use crate::subject::execution::Mode;
use crate::system::deadline;
use crate::system::parallel::lock;
use crate::verdict::{Failure, Identity, Kind, Verdict};

/// This many cases can wait to be taken up. Any more are skipped.
const MOST_ASIDE: usize = 32;

pub(crate) struct Pacer<'a> {
    examiner: Examiner<'a>,
    progress: &'a Progress,
    workers: usize,
    /// How long a case may run before it is examined, in nanoseconds.
    patience: AtomicU64,
    /// Whether a hang is known, or one is being proved.
    hangs: AtomicBool,
    /// Whether a case that seemed to hang has ended after all.
    had_false_alarm: AtomicBool,
    /// What examinations have found.
    found: Mutex<Vec<Identity>>,
    /// The most work of a case whose examination has found anything.
    largest_noted: AtomicU64,
    /// The lock that a worker holds during an examination.
    examining: Mutex<()>,
    /// The cases that are set aside. Those that may hang come first, and then the largest.
    aside: Mutex<VecDeque<Overdue>>,
    /// Whether any case has been set aside. In most searches, this spares the workers the lock on
    /// `aside`.
    has_set_aside: AtomicBool,
}

/// A case that did not end in time, or took longer than the judge allows.
pub(crate) struct Overdue {
    pub(crate) position: i64,
    pub(crate) case: Case,
    /// How long the case was given, if it did not end.
    waited: Option<Duration>,
}

impl Overdue {
    fn may_hang(&self) -> bool {
        self.waited.is_some() && is_small(&self.case)
    }
}

impl<'a> Pacer<'a> {
    pub(crate) fn new(examiner: Examiner<'a>, workers: usize, progress: &'a Progress) -> Self {
        let total = examiner.budget.total;
        let share = total.map_or(Duration::MAX, |time| (time / WAIT_SHARE).max(SMALL_CASE));
        Self {
            patience: AtomicU64::new(examiner.timer.patience().min(share).as_nanos() as u64),
            examiner,
            progress,
            workers,
            hangs: AtomicBool::new(false),
            had_false_alarm: AtomicBool::new(false),
            found: Mutex::default(),
            largest_noted: AtomicU64::new(0),
            examining: Mutex::default(),
            aside: Mutex::default(),
            has_set_aside: AtomicBool::new(false),
        }
    }

    /// Drops the cases that are set aside, for a search that starts over.
    pub(crate) fn start_over(&self) {
        lock(&self.aside).clear();
    }

    fn budget(&self) -> &Budget {
        &self.examiner.budget
    }

    /// When to give up making or running a large case. There is no such time until some case has ended.
    pub(crate) fn cutoff(&self) -> Option<Instant> {
        let has_ended = || !self.examiner.timer.quickest().is_zero();
        self.budget().at(Mark::LastRun).filter(|_| has_ended())
    }

    /// Runs one case. The result is `None` if the case has been set aside.
    #[inline]
    pub(crate) fn run(&self, case: &Case, position: i64) -> Result<Option<Examined>> {
        if (case.was_slow() || self.would_be_overdue(case)) && !is_small(case) {
            return self.overdue(case, position, None, Verdict::Skipped.into());
        }
        let (timer, ask) = (self.examiner.timer, Ask::Limited);
        if !timer.judge.subject().is_timed(case) {
            let run = timer.run(case, Mode::Fastest, timer.timeout, ask)?;
            return Ok(Some(run.into()));
        }
        let limit = self.limit(case);
        let cutoff = self.cutoff().filter(|_| !is_small(case));
        match deadline::attempt(cutoff, || timer.run(case, Mode::Fastest, limit, ask))? {
            Some(run) => self.follow_up(case, position, run, limit),
            None => Ok(Some(Examined::skipped())),
        }
    }

    /// Whether two cases that are no larger have been set aside, and none so large has ended.
    fn would_be_overdue(&self, case: &Case) -> bool {
        let is_no_larger = |it: &&Overdue| !it.may_hang() && it.case.work() <= case.work();
        self.has_set_aside.load(Relaxed)
            && self.examiner.timer.longest_like(case).is_none()
            && lock(&self.aside).iter().filter(is_no_larger).count() >= 2
    }

    /// Runs the first cases in one batch. Each run then needs [`Self::follow_up`], with the limit.
    pub(crate) fn run_some(&self, cases: &[Case]) -> Result<(Vec<Timed>, Duration)> {
        let largest = cases.iter().max_by_key(|case| case.work());
        let limit = largest.map_or(self.patience(), |it| self.limit(it));
        Ok((self.examiner.timer.run_some(cases, limit)?, limit))
    }

    /// Deals with a run if it was overdue. The result is `None` if the
    /// case has been set aside.
    pub(crate) fn follow_up(
        &self,
        case: &Case,
        position: i64,
        run: Timed,
        limit: Duration,
    ) -> Result<Option<Examined>> {
        self.note_memory(case, &run);
        if run.verdict.is(Kind::Timeout) {
            return self.overdue(case, position, Some(limit), Verdict::Skipped.into());
        }
        if self.examiner.is_slow(&run) {
            return self.overdue(case, position, None, run);
        }
        Ok(Some(run.into()))
    }

    /// Treats a small case that fills the memory as a known hang. To fill the memory again would take
    /// as long as a hang, and tell as little.
    fn note_memory(&self, case: &Case, run: &Timed) {
        if run.verdict.is(Kind::Memory) && is_small(case) && self.budget().total.is_some() {
            lock(&self.found).push(Failure::without_output(Kind::Memory, "").identity);
            self.hangs.store(true, Relaxed);
        }
    }

    fn patience(&self) -> Duration {
        Duration::from_nanos(self.patience.load(Relaxed))
    }

    /// How long to wait for the case. Once a hang is known, further ones are not worth much.
    pub(crate) fn limit(&self, case: &Case) -> Duration {
        let timer = self.examiner.timer;
        // A call cannot be stopped, so nothing is gained by giving up on it early.
        let can_stop = !timer.judge.subject().is_function();
        if self.hangs.load(Relaxed) {
            self.patience()
                .min(timer.ample_time(case))
                .min(timer.first_wait(case))
        } else if can_stop && self.cutoff().is_some() {
            self.patience().min(timer.first_wait(case))
        } else {
            self.patience()
        }
    }

    /// Whether a hang has been found. A case that fills the memory counts as one under a budget of
    /// time. With no such budget, the hang that it may hide is still worth finding.
    fn has_endless_loop(&self, found: &[Identity]) -> bool {
        let has = |kind| found.iter().any(|it| it.kind == kind);
        has(Kind::Timeout) || (has(Kind::Memory) && self.budget().total.is_some())
    }

    /// Whether an examination of the case could add nothing. One finding is enough for all large cases,
    /// but a small one may yet show a hang. After a mere note, a stored case must still be run, and a
    /// larger one may be too slow.
    fn is_settled(&self, overdue: &Overdue) -> bool {
        let found = lock(&self.found);
        let is_larger = overdue.case.work() / 9 * 8 > self.largest_noted.load(Relaxed);
        let may_tell_more = found.iter().all(|it| it.is_note)
            && (overdue.position < 0 || (is_larger && self.examiner.has_limit_to_reach()));
        self.has_endless_loop(&found)
            || (!found.is_empty() && !overdue.may_hang() && !may_tell_more)
    }

    /// Examines a case that is overdue, or sets it aside. If it has nothing more to show, the result is
    /// `run`.
    #[cold]
    fn overdue(
        &self,
        case: &Case,
        position: i64,
        waited: Option<Duration>,
        run: Timed,
    ) -> Result<Option<Examined>> {
        let overdue = Overdue {
            position,
            case: case.clone(),
            waited,
        };
        if self.budget().total.is_none() {
            let _turn = lock(&self.examining);
            return match self.is_settled(&overdue) {
                true => Ok(Some(run.into())),
                false => self.examine(&overdue).map(Some),
            };
        }
        let mut aside = lock(&self.aside);
        let is_first_hang = overdue.may_hang() && !aside.front().is_some_and(Overdue::may_hang);
        if self.is_settled(&overdue) || (aside.len() >= MOST_ASIDE && !is_first_hang) {
            return Ok(Some(run.into()));
        }
        let place = match overdue.may_hang() {
            true => aside.partition_point(Overdue::may_hang),
            false => aside.partition_point(|it| it.may_hang() || it.case.work() >= case.work()),
        };
        aside.insert(place, overdue);
        self.has_set_aside.store(true, Relaxed);
        Ok(None)
    }

    /// Examines the next case that was set aside, if its time has come and no other worker is examining
    /// one.
    pub(crate) fn take_up(&self) -> Result<Option<(Overdue, Examined)>> {
        if !self.has_set_aside.load(Relaxed) {
            return Ok(None);
        }
        let Ok(_turn) = self.examining.try_lock() else {
            return Ok(None);
        };
        let start = if self.examiner.is_pressing() {
            Mark::HeadStart
        } else {
            Mark::Halfway
        };
        let mut aside = lock(&self.aside);
        // An examination may take the rest of the budget, so a lone worker puts it off. That stops paying
        // once the cases that may hang have cost much.
        let waited: Duration = aside
            .iter()
            .filter(|it| it.may_hang())
            .flat_map(|it| it.waited)
            .sum();
        let is_costly = self
            .budget()
            .total
            .is_some_and(|it| waited >= it / WAIT_SHARE);
        let is_due = self.workers > 1 || is_costly || self.budget().is_past(start);
        // After a false alarm, the cases that may hang must not keep the largest from its run.
        let is_untimed =
            |it: &Overdue| !it.may_hang() && self.examiner.timer.longest_like(&it.case).is_none();
        let largest = aside
            .iter()
            .position(is_untimed)
            .filter(|_| self.had_false_alarm.load(Relaxed));
        let next = is_due.then(|| aside.remove(largest.unwrap_or(0))).flatten();
        drop(aside);
        let Some(overdue) = next else {
            return Ok(None);
        };
        // To skip the largest cases would hide that the program is too slow.
        let is_affordable = || {
            self.budget().affords_examining()
                || overdue.position < 0
                || self.examiner.timer.longest_like(&overdue.case).is_none()
        };
        let examined = match !self.is_settled(&overdue) && (overdue.may_hang() || is_affordable()) {
            true => self.examine(&overdue)?,
            false => Examined::skipped(),
        };
        Ok(Some((overdue, examined)))
    }

    /// The cases that are still set aside when the search is over. They are examined as far as
    /// the budget goes. The first always is, if it may hang or pass the judge's limit and no other has.
    pub(crate) fn leftovers(&self) -> impl Iterator<Item = Result<(Overdue, Examined)>> {
        let aside = std::mem::take(&mut *lock(&self.aside));
        aside.into_iter().enumerate().map(|(index, overdue)| {
            let is_untimed = self.examiner.has_limit_to_reach()
                && self.examiner.timer.longest_like(&overdue.case).is_none();
            // A case that is no larger than one that was found to be slow is most likely just slow too.
            let may_hang =
                overdue.may_hang() && overdue.case.work() > self.largest_noted.load(Relaxed);
            let may_decide =
                (may_hang || is_untimed) && lock(&self.found).iter().all(|it| it.is_note);
            let is_due = (index == 0 && may_decide) || !self.budget().is_spent();
            let examined = match is_due && !self.is_settled(&overdue) {
                true => self.examine(&overdue)?,
                false => Examined::skipped(),
            };
            Ok((overdue, examined))
        })
    }

    fn examine(&self, overdue: &Overdue) -> Result<Examined> {
        let examined = account::charge(Part::Examining, || self.look_into(overdue))?;
        let is_false_alarm = overdue.may_hang() && !examined.run.verdict.is(Kind::Timeout);
        self.had_false_alarm.fetch_or(is_false_alarm, Relaxed);
        Ok(examined)
    }

    fn look_into(&self, overdue: &Overdue) -> Result<Examined> {
        let (Overdue { case, waited, .. }, timer) = (overdue, self.examiner.timer);
        let is_timed = self.budget().total.is_some();
        let waited = waited.filter(|_| !is_timed || overdue.may_hang());
        // The first wait was a short one, or another examination has raised the limit since.
        let limit = if self.hangs.load(Relaxed) {
            self.limit(case)
        } else {
            self.patience()
        };
        if waited.is_some_and(|waited| limit > waited) {
            let again = timer.run(case, Mode::Fastest, limit, Ask::Limited)?;
            if !again.verdict.is(Kind::Timeout) {
                return Ok(again.into());
            }
        }
        let Examined { run, finding } = match waited {
            Some(waited) => {
                self.progress
                    .doing("looking into a case that did not end in time");
                self.hangs.fetch_or(is_timed, Relaxed);
                self.examiner.examine(case, waited.max(self.patience()))?
            }
            None => {
                self.progress.doing("looking into a slow case");
                self.examiner.run_long(case)?
            }
        };
        if is_timed {
            self.note_memory(case, &run);
        }
        if waited.is_some() && !run.elapsed.is_zero() {
            let patience = (2 * run.elapsed).min(timer.timeout);
            self.patience.fetch_max(patience.as_nanos() as u64, Relaxed);
        }
        let mut found = lock(&self.found);
        if finding.is_some() {
            self.largest_noted.fetch_max(case.work(), Relaxed);
        }
        let finding = finding.filter(|it| !found.contains(&it.failure.identity));
        found.extend(finding.iter().map(|it| it.failure.identity.clone()));
        self.hangs.store(self.has_endless_loop(&found), Relaxed);
        Ok(Examined { run, finding })
    }
}
