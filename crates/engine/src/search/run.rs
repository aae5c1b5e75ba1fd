//! The search loop, in which workers take cases, run them and record their verdicts.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};
use std::time::Duration;

use anyhow::Result;

use super::checks::Checks;
use super::dealer::{Dealer, Turn};
use super::intake::Intake;
use super::plan::{CasePosition, Plan};
use super::recorder::Recorder;
use super::retained::Retained;
use super::rounds::GuidedRounds;
use super::tally::{Depth, Tally};
use super::unreached::unreached;
use crate::case::Case;
use crate::guide::GuideSetup;
use crate::input::source::CaseSource;
use crate::judge::timing::examine::{Examined, Examiner};
use crate::judge::timing::pacer::{Overdue, Pacer};
use crate::oracle::Oracle;
use crate::progress::Progress;
use crate::schedule::account::{self, Account, Part};
use crate::schedule::budget::Budget;
use crate::schedule::lane::Lane;
use crate::subject::Overhead;
use crate::system::deadline;
use crate::system::interrupt::{self, Interrupted};
use crate::system::parallel::{self, lock};

/// A turn takes no more cases once it has lasted this long.
const TURN: Duration = Duration::from_millis(10);

/// Making one large case may take one part in this many of the budget.
const MAKING_SHARE: u32 = 4;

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

/// Tries the stored cases and then those of the source, within the budget. The outcome has `retained` with what
/// this search adds to it.
pub(super) fn search<'a>(
    context: SearchContext<'a>,
    stored: &'a [Case],
    source: &dyn CaseSource,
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
        shrinks_in_full: plan.shrinks_in_full,
    };
    let pacer = Pacer::new(examiner, plan.jobs, context.progress);
    if let (Some(right), Some(time)) = (oracle.reference.trusted(), plan.time) {
        right.waits.fit_into(time.saturating_mul(plan.jobs as u32));
    }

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
        let rounds = (context.guide).map(|setup| GuidedRounds::new(setup, oracle, plan));
        let (budget, horizon) = (context.budget, &recorder.horizon);
        let dealer = Dealer::new(stored, source, rounds.as_ref(), plan, budget, horizon);
        let search = Searcher {
            context,
            intake: Intake::new(oracle, rounds.as_ref(), plan, &dealer.lanes),
            dealer,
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
    dealer: Dealer<'s>,
    intake: Intake<'s>,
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
    /// How many cases the progress bar does not show yet.
    unreported: u64,
    /// For each lane, how many cases to take in one turn.
    batches: Vec<usize>,
}

impl Searcher<'_> {
    fn run(&self, stored: &[Case]) -> SearchOutcome {
        let SearchContext { plan, budget, .. } = self.context;
        let start = || Worker {
            tally: Tally::new(self.context.oracle.inputs()),
            unreported: 0,
            batches: vec![1; self.dealer.lanes.len()],
        };
        let shares = parallel::map(&vec![(); plan.jobs], plan.jobs, |()| {
            Account::take();
            let mut worker = start();
            let result = self.work(&mut worker);
            worker.tally.account = Account::take();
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
            let coverage;
            (coverage, all.tally.rare) = rounds.finish();
            match unreached(subject, coverage, stored, &retained, &budget) {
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

    fn work(&self, worker: &mut Worker) -> Result<()> {
        while let Some(turn) = self.dealer.deal() {
            match self.overhead {
                Overhead::Call => self.call(turn, worker)?,
                _ => self.send(turn, worker)?,
            }
            if !self.goes_on(worker)? {
                break;
            }
        }
        Ok(())
    }

    /// A turn of a function, which runs each case as soon as it is made.
    fn call(&self, mut turn: Turn<'_, '_>, worker: &mut Worker) -> Result<()> {
        let (lane, mut results) = (turn.lane(), Vec::new());
        // The first turns are short, so that the earliest cases of all lanes come first.
        let most = worker.batches[turn.number];
        worker.batches[turn.number] = most.saturating_add(most / 2 + 1);
        while let Some((position, case)) = turn.next() {
            let Some(case) = self.intake.admitted(&mut turn, position, case?)? else {
                continue;
            };
            let run = self.pacer.run(&case, position)?;
            results.push((position, self.accept(position, &case, run, lane, worker)?));
            // Reading the clock is slow next to a tiny call. A turn's first cases show what the rest cost.
            let is_due = results.len().is_power_of_two() || case.work() > 1000;
            if results.len() >= most || (is_due && (turn.cost() > TURN || self.is_stopped())) {
                break;
            }
        }
        self.report(lane, &results)
    }

    /// A turn of a program. It takes no more cases than the program runs in one batch, so that a slow
    /// one has all cores on the earliest.
    fn send(&self, mut turn: Turn<'_, '_>, worker: &mut Worker) -> Result<()> {
        let (lane, number) = (turn.lane(), turn.number);
        let take = || self.take(&mut turn, worker);
        let (positions, cases, error) = account::charge(Part::Making, take);
        turn.take_no_more();
        let (mut next, mut paid) = (0, turn.cost());
        while next < cases.len() && self.dealer.is_wanted(positions[next]) && !self.is_over() {
            let offered = cases[next..]
                .iter()
                .take_while(|it| it.is_light())
                .count()
                .max(1);
            let offer = &cases[next..next + offered];
            let results = self.test_some(&positions[next..], offer, lane, worker)?;
            self.report(lane, &results)?;
            let done = results.len();
            next += done;
            worker.batches[number] = match self.overhead {
                Overhead::Warm if done == offered => (2 * done).max(worker.batches[number]),
                _ => done,
            };
            let cost = turn.cost();
            self.intake
                .charge(&turn, &offer[..done], cost.saturating_sub(paid));
            paid = cost;
        }
        error.map_or(Ok(()), Err)
    }

    /// The cases for one batch with their positions, and the error that kept the next from being made.
    fn take(
        &self,
        turn: &mut Turn<'_, '_>,
        worker: &mut Worker,
    ) -> (Vec<CasePosition>, Vec<Case>, Option<anyhow::Error>) {
        let (mut positions, mut cases, lane) = (Vec::new(), Vec::new(), turn.lane());
        let own = (self.context.budget.slice(MAKING_SHARE)).filter(|_| lane.is_large());
        let end = own.into_iter().chain(self.pacer.cutoff()).min();
        let mut next = || {
            let Some((position, case)) = turn.next() else {
                return Ok(false);
            };
            if let Some(case) = self.intake.admitted(turn, position, case?)? {
                positions.push(position);
                cases.push(case);
            }
            let has_room = cases.len() < worker.batches[turn.number];
            Ok(has_room && cases.last().is_none_or(Case::is_light) && turn.cost() < TURN)
        };
        let error = loop {
            match deadline::attempt(end, &mut next) {
                Ok(Some(true)) => {}
                Ok(Some(false)) => break None,
                Ok(None) => {
                    worker.tally.skipped += 1;
                    break None;
                }
                Err(error) => break Some(error),
            }
        };
        (positions, cases, error)
    }

    fn report(&self, lane: Lane, results: &[(CasePosition, bool)]) -> Result<()> {
        if let Some(rounds) = self.rounds.filter(|_| lane == Lane::Guided) {
            deadline::attempt(self.pacer.cutoff(), || rounds.report(results))?;
        }
        Ok(())
    }

    /// Tests the first case and perhaps some after it, and tells for each whether it passed.
    fn test_some(
        &self,
        positions: &[CasePosition],
        cases: &[Case],
        lane: Lane,
        worker: &mut Worker,
    ) -> Result<Vec<(CasePosition, bool)>> {
        if let ([case], &[position, ..]) = (cases, positions) {
            let run = self.pacer.run(case, position)?;
            return Ok(vec![(
                position,
                self.accept(position, case, run, lane, worker)?,
            )]);
        }
        let (runs, limit) = self.pacer.run_some(cases)?;
        let test = |((&position, case), run)| match self.dealer.is_wanted(position) {
            true => {
                let run = self.pacer.follow_up(case, position, run, limit)?;
                Ok((position, self.accept(position, case, run, lane, worker)?))
            }
            false => Ok((position, false)),
        };
        positions.iter().zip(cases).zip(runs).map(test).collect()
    }

    /// Rechecks, records and counts a run, and tells whether it has ended well. `run` is `None` for a
    /// case that has been set aside.
    #[inline]
    fn accept(
        &self,
        position: CasePosition,
        case: &Case,
        run: Option<Examined>,
        lane: Lane,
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
            let (is_extreme, budget) = (lane == Lane::Limits, &self.context.budget);
            checks.check(position, case, &mut run, limit, is_extreme, budget)?;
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

    /// Does what is due between two turns, and tells whether the search goes on.
    fn goes_on(&self, worker: &mut Worker) -> Result<bool> {
        self.show_progress(worker);
        if self.is_over() {
            return Ok(false);
        }
        if self.recorder.has_failures.load(Relaxed) {
            (self.context.on_failures)(&self.recorder.retained);
        }
        if let Some(examined) = self.pacer.take_up()? {
            self.accept_overdue(examined, worker)?;
        }
        if let Some(checks) = &self.checks {
            checks.review_in_good_time(&self.context.budget)?;
        }
        Ok(!self.is_over())
    }

    fn take_up_leftovers(&self, worker: &mut Worker) -> Result<()> {
        let mut leftovers = self.pacer.leftovers();
        while !self.is_stopped()
            && let Some(examined) = leftovers.next().transpose()?
        {
            self.accept_overdue(examined, worker)?;
        }
        Ok(())
    }

    fn accept_overdue(
        &self,
        (overdue, run): (Overdue, Examined),
        worker: &mut Worker,
    ) -> Result<()> {
        let Overdue { position, case, .. } = &overdue;
        self.accept(*position, case, Some(run), Lane::Limits, worker)
            .map(drop)
    }

    fn is_over(&self) -> bool {
        self.context.budget.is_spent() || self.is_stopped()
    }

    fn is_stopped(&self) -> bool {
        self.recorder.stopped.load(Relaxed)
            || interrupt::requested()
            || self.overhead != self.context.oracle.subject().overhead()
    }

    fn show_progress(&self, worker: &mut Worker) {
        let SearchContext {
            plan,
            progress,
            budget,
            ..
        } = self.context;
        let more = std::mem::take(&mut worker.unreported);
        if progress.is_shown() {
            let done = self.done.fetch_add(more, Relaxed) + more;
            let in_all_shards = done.saturating_mul(plan.shard.map_or(1, |shard| shard.count));
            let by_cases = plan.cases.map(|cases| in_all_shards as f64 / cases as f64);
            let by_time = (plan.time).map(|time| budget.elapsed().div_duration_f64(time));
            progress.searching(done, by_cases.unwrap_or(0.0).max(by_time.unwrap_or(0.0)));
        }
    }
}
