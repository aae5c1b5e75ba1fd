//! The loop itself.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::checks::Checks;
use super::plan::{Plan, Position};
use super::recorder::Recorder;
use super::samples::Samples;
use super::schedule::{Blocks, Schedule};
use super::tally::{Depth, Tally};
use crate::case::Case;
use crate::interrupt::deadline;
use crate::interrupt::{self, Interrupted};
use crate::judge::timing::budget::{Budget, Mark};
use crate::judge::timing::examine::{Examined, Examiner};
use crate::judge::timing::pacer::Pacer;
use crate::oracle::Oracle;
use crate::parallel::{self, lock};
use crate::progress::Progress;
use crate::subject::Overhead;

/// The most cases in one batch of a warm program.
const LARGEST_BATCH: usize = 256;

#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) samples: Samples,
    pub(crate) tally: Tally,
    pub(crate) elapsed: Duration,
    /// What ended the search early, if it was the problem's or sharkfuzz's own fault.
    pub(crate) error: Option<anyhow::Error>,
}

/// What a search is given besides its cases.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub(crate) oracle: &'a Oracle<'a>,
    pub(crate) plan: &'a Plan,
    pub(crate) budget: Budget,
    pub(crate) progress: &'a Progress,
    /// Once something has failed, each worker calls this now and then, and it may take its time.
    pub(crate) on_failures: &'a (dyn Fn(&Mutex<Samples>) + Sync),
}

/// Tries the stored cases, and then the blocks.
pub(crate) fn search<'a>(setting: Setting<'a>, stored: &'a [Case], blocks: Blocks<'a>) -> Outcome {
    let Setting { oracle, plan, .. } = setting;
    let examiner = Examiner {
        timer: &oracle.timer,
        inputs: &*oracle.problem.inputs,
        reference: &*oracle.reference,
        budget: setting.budget,
        is_replay: plan.is_replay,
    };
    let pacer = Pacer::new(examiner, plan.jobs, setting.progress);
    let mut samples = Samples::new(!oracle.problem.mistakes.is_empty());
    loop {
        let overhead = oracle.subject().overhead();
        let recorder = Recorder {
            oracle,
            plan,
            progress: setting.progress,
            has_failures: AtomicBool::new(!samples.buckets.is_empty()),
            samples: Mutex::new(samples),
            stopped: AtomicBool::new(false),
            horizon: AtomicI64::new(Position::MAX),
        };
        let search = Search {
            setting,
            schedule: Schedule::new(stored, blocks, plan, pacer.heavy.clone()),
            pacer: &pacer,
            recorder: &recorder,
            checks: (overhead != Overhead::Call).then(|| Checks::new(&recorder)),
            overhead,
            done: AtomicU64::new(0),
        };
        let mut outcome = search.run();
        let has_fallen_back = overhead != oracle.subject().overhead();
        if !has_fallen_back || outcome.error.is_some() || interrupt::requested() {
            if plan.first {
                outcome.samples.keep_only_first(|kind| plan.counts(kind));
            }
            return outcome;
        }
        // The warm passes prove nothing now, so the search starts over in fresh processes.
        samples = outcome.samples;
        samples.keep_only_confirmed();
        pacer.start_over();
    }
}

struct Search<'s, 'a> {
    setting: Setting<'a>,
    schedule: Schedule<'a>,
    pacer: &'s Pacer<'a>,
    recorder: &'s Recorder<'s>,
    checks: Option<Checks<'s>>,
    /// As it was at the start.
    overhead: Overhead,
    /// Cases so far, for the progress bar.
    done: AtomicU64,
}

/// What one worker keeps to itself.
struct Worker {
    tally: Tally,
    budget: Budget,
    /// Cases that the progress bar does not show yet.
    unreported: u64,
}

impl Search<'_, '_> {
    fn run(&self) -> Outcome {
        let Setting { plan, budget, .. } = self.setting;
        let start = || Worker {
            tally: Tally::new(&*self.setting.oracle.problem.inputs),
            budget,
            unreported: 0,
        };
        let shares = parallel::map(&vec![(); plan.jobs], plan.jobs, |()| {
            let mut worker = start();
            let result = match self.overhead {
                Overhead::Call => self.call(&mut worker),
                _ => self.send(&mut worker),
            };
            self.recorder.stopped.fetch_or(result.is_err(), Relaxed);
            (worker.tally, result.err())
        });
        let (mut all, mut error) = (start(), None);
        for (tally, its_error) in shares {
            all.tally.merge(tally);
            error = error.or(its_error);
        }
        error = error.or_else(|| self.take_up_leftovers(&mut all).err());
        let elapsed = budget.elapsed();
        if let Some(checks) = &self.checks {
            error = error.or_else(|| checks.finish(&budget).err());
        }
        Outcome {
            samples: std::mem::take(&mut lock(&self.recorder.samples)),
            tally: all.tally,
            elapsed,
            error: error.filter(|error| !error.is::<Interrupted>()),
        }
    }

    /// A worker's loop for a function. It keeps each block to itself, which is cheaper.
    fn call(&self, worker: &mut Worker) -> Result<()> {
        for (position, case) in self.schedule.whole_blocks() {
            if self.is_beyond_first(position) {
                break;
            }
            let case = case?;
            self.accept(position, &case, self.pacer.run(&case, position)?, worker)?;
            // Reading the clock is slow next to a tiny call, so check the deadline every 16th case.
            if (worker.unreported >= 16 || case.work() > 1000) && !self.goes_on(position, worker)? {
                break;
            }
        }
        Ok(())
    }

    /// A worker's loop for a program. It takes no more cases than the program runs in one batch, so
    /// that a slow one has all cores on the earliest.
    fn send(&self, worker: &mut Worker) -> Result<()> {
        let (mut size, mut spares_stored) = (1, false);
        loop {
            let is_light = |case: &Case, position| self.pacer.is_light(case, position);
            let take = || self.schedule.take(size, spares_stored, is_light);
            let Some(taken) = deadline::within(self.pacer.cutoff(), take) else {
                return Ok(());
            };
            let mut next = 0;
            while next < taken.cases.len() {
                let (position, rest) = (taken.start + next as Position, &taken.cases[next..]);
                if self.is_beyond_first(position) {
                    return Ok(());
                }
                let offered = taken.light.saturating_sub(next).max(1);
                let done = self.test_some(position, &rest[..offered], worker)?;
                next += done;
                size = match self.overhead {
                    Overhead::Warm if done == offered => (2 * done).clamp(size, LARGEST_BATCH),
                    _ => done,
                };
                if !self.goes_on(position + done as Position - 1, worker)? {
                    return Ok(());
                }
            }
            match taken.error {
                Some(error) if error.is::<Interrupted>() && worker.budget.is_spent() => {
                    return Ok(());
                }
                Some(error) => return Err(error),
                None => {}
            }
            // However many cases are stored, generated ones get every other turn from here on.
            spares_stored = taken.start < 0 && worker.budget.is_past(Mark::HeadStart);
        }
    }

    /// Tests the first case and perhaps some after it, and returns how many.
    fn test_some(&self, start: Position, cases: &[Case], worker: &mut Worker) -> Result<usize> {
        if let [case] = cases {
            self.accept(start, case, self.pacer.run(case, start)?, worker)?;
            return Ok(1);
        }
        let (runs, limit) = self.pacer.run_some(cases)?;
        let count = runs.len();
        for ((position, case), run) in (start..).zip(cases).zip(runs) {
            if !self.is_beyond_first(position) {
                let run = self.pacer.follow_up(case, position, run, limit)?;
                self.accept(position, case, run, worker)?;
            }
        }
        Ok(count)
    }

    /// `run` is `None` for a case that has been set aside.
    #[inline]
    fn accept(
        &self,
        position: Position,
        case: &Case,
        run: Option<Examined>,
        worker: &mut Worker,
    ) -> Result<()> {
        worker.unreported += 1;
        let Some((mut run, finding)) = run else {
            return Ok(());
        };
        if let Some(shrunk) = finding {
            self.recorder.record_examined(position, *shrunk);
        } else if let Some(checks) = &self.checks
            && run.verdict.has_ended_well()
        {
            let limit = || self.pacer.limit(case);
            checks.check(position, case, &mut run, limit, &mut worker.budget)?;
        }
        let has_failed = run.verdict.failure().is_some() && !run.verdict.has_ended_well();
        let depth = self.recorder.record(position, case, run.verdict)?;
        let tally = &mut worker.tally;
        tally.add(&*self.setting.oracle.problem.inputs, position, case, depth);
        tally.failed += u64::from(has_failed && position >= 0);
        if let (Depth::Compared, Some(answer)) = (depth, run.answer) {
            tally.answers.add(answer);
        }
        Ok(())
    }

    /// Does what is due beside the search, and tells whether the search goes on after this case.
    fn goes_on(&self, position: Position, worker: &mut Worker) -> Result<bool> {
        self.show_progress(worker);
        let goes_on = |budget: &Budget| {
            position < self.recorder.horizon.load(Relaxed)
                && !budget.is_spent()
                && !self.is_stopped()
        };
        if !goes_on(&worker.budget) {
            return Ok(false);
        }
        if self.recorder.has_failures.load(Relaxed) {
            (self.setting.on_failures)(&self.recorder.samples);
        }
        if let Some((overdue, examined)) = self.pacer.take_up()? {
            self.accept(overdue.position, &overdue.case, Some(examined), worker)?;
        }
        if let Some(checks) = &self.checks {
            checks.review_in_good_time(&worker.budget)?;
        }
        Ok(goes_on(&worker.budget))
    }

    fn take_up_leftovers(&self, worker: &mut Worker) -> Result<()> {
        let mut leftovers = self.pacer.leftovers();
        while !self.is_stopped()
            && let Some((overdue, examined)) = leftovers.next().transpose()?
        {
            self.accept(overdue.position, &overdue.case, Some(examined), worker)?;
        }
        Ok(())
    }

    fn is_beyond_first(&self, position: Position) -> bool {
        position > self.recorder.horizon.load(Relaxed)
    }

    fn is_stopped(&self) -> bool {
        self.recorder.stopped.load(Relaxed)
            || interrupt::requested()
            || self.overhead != self.setting.oracle.subject().overhead()
    }

    fn show_progress(&self, worker: &mut Worker) {
        let Setting { plan, progress, .. } = self.setting;
        let more = std::mem::take(&mut worker.unreported);
        if progress.is_shown() {
            let done = self.done.fetch_add(more, Relaxed) + more;
            let in_all_shards = done.saturating_mul(plan.shard.map_or(1, |shard| shard.count));
            let by_cases = plan.cases.map(|cases| in_all_shards as f64 / cases as f64);
            let by_time = (plan.time).map(|time| worker.budget.elapsed().div_duration_f64(time));
            progress.searching(
                done,
                by_cases.into_iter().chain(by_time).fold(0.0, f64::max),
            );
        }
    }
}
