//! The search loop, in which workers take cases, run them and record their verdicts.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};
use std::time::Duration;

use anyhow::Result;

use super::checks::Checks;
use super::plan::{CasePosition, Plan};
use super::recorder::Recorder;
use super::retained::Retained;
use super::rounds::GuidedRounds;
use super::schedule::{Blocks, CaseSchedule, Taken};
use super::tally::{Depth, Tally};
use super::turns::Turns;
use super::unreached::unreached;
use crate::case::Case;
use crate::guide::GuideSetup;
use crate::judge::timing::budget::{Budget, Mark};
use crate::judge::timing::examine::{Examined, Examiner};
use crate::judge::timing::pacer::Pacer;
use crate::oracle::Oracle;
use crate::progress::Progress;
use crate::subject::Overhead;
use crate::system::interrupt::{self, Interrupted};
use crate::system::parallel::{self, lock};
use crate::system::{clock, deadline};

/// The most cases in one batch of a warm program.
const LARGEST_BATCH: usize = 256;

#[derive(Default)]
pub(crate) struct SearchOutcome {
    pub(crate) retained: Retained,
    pub(crate) tally: Tally,
    pub(crate) elapsed: Duration,
    /// What ended the search early, if it was the problem's or sharkfuzz's own fault.
    pub(crate) error: Option<anyhow::Error>,
}

/// What a search is given besides its cases.
#[derive(Clone, Copy)]
pub(crate) struct SearchContext<'a> {
    pub(crate) oracle: &'a Oracle<'a>,
    pub(crate) plan: &'a Plan,
    pub(crate) budget: Budget,
    pub(crate) progress: &'a Progress,
    /// What the guide starts from, or `None` if no case is guided.
    pub(crate) guide: Option<GuideSetup<'a>>,
    /// Once something has failed, each worker calls this now and then. The call may take long.
    pub(crate) on_failures: &'a (dyn Fn(&Mutex<Retained>) + Sync),
}

/// Tries the stored cases and then the blocks, within the budget. The outcome has `retained` with what
/// this search adds to it.
pub(super) fn search<'a>(
    context: SearchContext<'a>,
    stored: &'a [Case],
    blocks: Blocks<'a>,
    mut retained: Retained,
) -> SearchOutcome {
    let SearchContext { oracle, plan, .. } = context;
    let examiner = Examiner {
        timer: &oracle.timer,
        inputs: &oracle.problem.inputs,
        reference: &*oracle.reference,
        budget: context.budget,
        is_replay: plan.is_replay,
        may_overrun: plan.time.is_none() || plan.overtime.is_some(),
    };
    let pacer = Pacer::new(examiner, plan.jobs, context.progress);

    loop {
        let overhead = oracle.subject().overhead();
        let recorder = Recorder {
            oracle,
            plan,
            progress: context.progress,
            has_failures: AtomicBool::new(!retained.buckets.is_empty()),
            retained: Mutex::new(retained),
            stopped: AtomicBool::new(false),
            horizon: AtomicI64::new(CasePosition::MAX),
        };
        let rounds = (context.guide).map(|setup| GuidedRounds::new(setup, oracle, plan, &pacer));
        let blocks = |number, time: &_| blocks(number, time);
        let search = Searcher {
            context,
            schedule: CaseSchedule::new(
                stored,
                &blocks,
                rounds.as_ref(),
                plan,
                pacer.heavy.clone(),
            ),
            rounds: rounds.as_ref(),
            pacer: &pacer,
            recorder: &recorder,
            checks: (overhead != Overhead::Call).then(|| Checks::new(&recorder)),
            overhead,
            done: AtomicU64::new(0),
        };
        let mut outcome = search.run(stored);
        let has_fallen_back = overhead != oracle.subject().overhead();
        if !has_fallen_back || outcome.error.is_some() || interrupt::requested() {
            if plan.first {
                outcome.retained.keep_only_first(|it| plan.counts(it));
            }
            return outcome;
        }
        // Warm and fresh runs have differed, so the warm passes prove nothing. The search starts over
        // in fresh processes.
        retained = outcome.retained;
        retained.keep_only_confirmed();
        pacer.start_over();
    }
}

struct Searcher<'s> {
    context: SearchContext<'s>,
    schedule: CaseSchedule<'s>,
    rounds: Option<&'s GuidedRounds<'s>>,
    pacer: &'s Pacer<'s>,
    recorder: &'s Recorder<'s>,
    checks: Option<Checks<'s>>,
    /// The subject's overhead at the start of the search.
    overhead: Overhead,
    /// How many cases have been run, for the progress bar.
    done: AtomicU64,
}

/// What one worker keeps to itself.
struct Worker {
    tally: Tally,
    budget: Budget,
    /// How many cases the progress bar does not show yet.
    unreported: u64,
    turns: Turns,
}

impl Searcher<'_> {
    fn run(&self, stored: &[Case]) -> SearchOutcome {
        let SearchContext { plan, budget, .. } = self.context;
        let start = || Worker {
            tally: Tally::new(self.context.oracle.inputs()),
            budget,
            unreported: 0,
            turns: Turns::new(plan, budget, self.context.oracle.problem.events.is_some()),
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
        let retained = std::mem::take(&mut *lock(&self.recorder.retained));
        let is_pass = error.is_none() && retained.identities().all(|it| it.is_note && !plan.strict);
        if let Some(rounds) = self.rounds.filter(|_| is_pass && !self.is_stopped()) {
            let subject = self.context.oracle.subject();
            match unreached(subject, rounds.coverage(), stored, &retained, &budget) {
                Ok(unreached) => all.tally.unreached = unreached,
                Err(cause) => error = Some(cause),
            }
        }
        SearchOutcome {
            retained,
            tally: all.tally,
            elapsed,
            error: error.filter(|error| !error.is::<Interrupted>()),
        }
    }

    /// A worker's loop for a function. It keeps each block to itself, which is cheaper.
    fn call(&self, worker: &mut Worker) -> Result<()> {
        while let Some(block) = self.schedule.take_whole(worker.turns.preference(false)) {
            let (started, is_guided) = (clock::now(), block.is_guided);
            let (mut passed, mut start) = (Vec::new(), 0);
            for (position, case) in block {
                if self.is_beyond_first(position) {
                    return Ok(());
                }
                let case = case?;
                start = position - passed.len() as CasePosition;
                passed.push(self.test_one(position, &case, worker)?);
                // Reading the clock is slow next to a tiny call, so check the deadline every 16th case.
                if (worker.unreported >= 16 || case.work() > 1000)
                    && !self.goes_on(position, worker)?
                {
                    return Ok(());
                }
            }
            self.report(is_guided, start, &passed)?;
            (worker.turns).charge(is_guided, start, clock::since(started));
        }
        Ok(())
    }

    /// A worker's loop for a program. It takes no more cases than the program runs in one batch, so
    /// that a slow one has all cores on the earliest.
    fn send(&self, worker: &mut Worker) -> Result<()> {
        let (mut size, mut spares_stored) = (1, false);
        loop {
            let (started, preference) = (clock::now(), worker.turns.preference(spares_stored));
            let is_light = |case: &Case, position| self.pacer.is_light(case, position);
            let take = || self.schedule.take(size, preference, is_light);
            let Some((taken, _busy)) = deadline::within(self.pacer.cutoff(), take) else {
                return Ok(());
            };
            if !self.test_taken(&taken, &mut size, worker)? {
                return Ok(());
            }
            match taken.error {
                Some(error) if error.is::<Interrupted>() && worker.budget.is_spent() => {
                    return Ok(());
                }
                Some(error) => return Err(error),
                None => {}
            }
            (worker.turns).charge(taken.is_guided, taken.start, clock::since(started));
            // However many cases are stored, generated ones get every other turn from here on.
            spares_stored = taken.start < 0 && worker.budget.is_past(Mark::HeadStart);
        }
    }

    /// Sets `size` to suit the next batch, and tells whether the search goes on.
    fn test_taken(&self, taken: &Taken, size: &mut usize, worker: &mut Worker) -> Result<bool> {
        let mut next = 0;
        while next < taken.cases.len() {
            let (position, rest) = (taken.start + next as CasePosition, &taken.cases[next..]);
            if self.is_beyond_first(position) {
                return Ok(false);
            }
            let offered = taken.light.saturating_sub(next).max(1);
            let passed = self.test_some(position, &rest[..offered], worker)?;
            self.report(taken.is_guided, position, &passed)?;
            let done = passed.len();
            next += done;
            *size = match self.overhead {
                Overhead::Warm if done == offered => (2 * done).clamp(*size, LARGEST_BATCH),
                _ => done,
            };
            if !self.goes_on(position + done as CasePosition - 1, worker)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn report(&self, is_guided: bool, start: CasePosition, passed: &[bool]) -> Result<()> {
        if let Some(rounds) = self.rounds.filter(|_| is_guided) {
            deadline::attempt(self.pacer.cutoff(), || rounds.report(start, passed))?;
        }
        Ok(())
    }

    #[inline]
    fn test_one(&self, position: CasePosition, case: &Case, worker: &mut Worker) -> Result<bool> {
        let started = case.is_grown().then(clock::now);
        let passed = self.accept(position, case, self.pacer.run(case, position)?, worker);
        started.inspect(|&it| self.pacer.charge_growth(clock::since(it)));
        passed
    }

    /// Tests the first case and perhaps some after it, and tells for each whether it passed.
    fn test_some(
        &self,
        start: CasePosition,
        cases: &[Case],
        worker: &mut Worker,
    ) -> Result<Vec<bool>> {
        if let [case] = cases {
            return Ok(vec![self.test_one(start, case, worker)?]);
        }
        let (runs, limit) = self.pacer.run_some(cases)?;
        let test = |((position, case), run)| match self.is_beyond_first(position) {
            true => Ok(false),
            false => {
                let run = self.pacer.follow_up(case, position, run, limit)?;
                self.accept(position, case, run, worker)
            }
        };
        (start..).zip(cases).zip(runs).map(test).collect()
    }

    /// Rechecks, records and counts a run, and tells whether it has ended well. `run` is `None` for a
    /// case that has been set aside.
    #[inline]
    fn accept(
        &self,
        position: CasePosition,
        case: &Case,
        run: Option<Examined>,
        worker: &mut Worker,
    ) -> Result<bool> {
        worker.unreported += 1;
        let Some(Examined { mut run, finding }) = run else {
            return Ok(false);
        };
        if let Some(finding) = finding {
            self.recorder.record_examined(position, *finding);
        } else if let Some(checks) = &self.checks
            && run.verdict.has_ended_well()
        {
            let limit = || self.pacer.limit(case);
            checks.check(position, case, &mut run, limit, &mut worker.budget)?;
        }
        let has_ended_well = run.verdict.has_ended_well();
        let has_failed = run.verdict.has_failed();
        let depth = self.recorder.record(position, case, run.verdict)?;
        let tally = &mut worker.tally;
        tally.add(self.context.oracle.inputs(), position, case, depth);
        tally.failed += u64::from(has_failed && position >= 0);
        if let (Depth::Compared, Some(answer)) = (depth, run.answer) {
            tally.answers.add(answer);
        }
        Ok(has_ended_well)
    }

    /// Does what is due beside the search, and tells whether the search goes on after this case.
    fn goes_on(&self, position: CasePosition, worker: &mut Worker) -> Result<bool> {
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
            (self.context.on_failures)(&self.recorder.retained);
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

    fn is_beyond_first(&self, position: CasePosition) -> bool {
        position > self.recorder.horizon.load(Relaxed)
    }

    fn is_stopped(&self) -> bool {
        self.recorder.stopped.load(Relaxed)
            || interrupt::requested()
            || self.overhead != self.context.oracle.subject().overhead()
    }

    fn show_progress(&self, worker: &mut Worker) {
        let SearchContext { plan, progress, .. } = self.context;
        let more = std::mem::take(&mut worker.unreported);
        if progress.is_shown() {
            let done = self.done.fetch_add(more, Relaxed) + more;
            let in_all_shards = done.saturating_mul(plan.shard.map_or(1, |shard| shard.count));
            let by_cases = plan.cases.map(|cases| in_all_shards as f64 / cases as f64);
            let by_time = (plan.time).map(|time| worker.budget.elapsed().div_duration_f64(time));
            progress.searching(done, by_cases.unwrap_or(0.0).max(by_time.unwrap_or(0.0)));
        }
    }
}
