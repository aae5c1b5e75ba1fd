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
use crate::interrupt::{self, Interrupted};
use crate::judge::timing::budget::Budget;
use crate::judge::timing::examine::Examiner;
use crate::judge::timing::pacer::Pacer;
use crate::oracle::Oracle;
use crate::parallel::{self, lock};
use crate::progress::Progress;
use crate::subject::Overhead;

#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) samples: Samples,
    pub(crate) tally: Tally,
    pub(crate) elapsed: Duration,
    /// What ended the search early, if it was the problem's or sharkfuzz's own fault.
    pub(crate) error: Option<anyhow::Error>,
}

/// Tries the stored cases, and then the blocks.
pub(crate) fn search<'a>(
    oracle: &'a Oracle<'a>,
    stored: &'a [Case],
    blocks: Blocks<'a>,
    plan: &'a Plan,
    progress: &'a Progress,
) -> Outcome {
    let examiner = Examiner {
        timer: &oracle.timer,
        inputs: &*oracle.problem.inputs,
        reference: &*oracle.reference,
        is_replay: plan.is_replay,
    };
    let pacer = Pacer::new(examiner, plan.time, plan.jobs, progress);
    let mut samples = Samples::new(!oracle.problem.mistakes.is_empty());
    loop {
        let overhead = oracle.subject().overhead();
        let recorder = Recorder {
            oracle,
            plan,
            progress,
            samples: Mutex::new(samples),
            stopped: AtomicBool::new(false),
            horizon: AtomicI64::new(Position::MAX),
        };
        let search = Search {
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
        pacer.heavy.renew();
    }
}

struct Search<'s, 'a> {
    schedule: Schedule<'a>,
    pacer: &'s Pacer<'a>,
    recorder: &'s Recorder<'s>,
    checks: Option<Checks<'s>>,
    /// As it was at the start.
    overhead: Overhead,
    /// Cases so far, for the progress bar.
    done: AtomicU64,
}

impl Search<'_, '_> {
    fn run(&self) -> Outcome {
        let Recorder { plan, oracle, .. } = self.recorder;
        let start = || Outcome {
            tally: Tally::new(&*oracle.problem.inputs),
            ..Outcome::default()
        };
        let workers = parallel::map(&vec![(); plan.jobs], plan.jobs, |()| {
            let (mut share, mut budget) = (start(), Budget::start(plan.time));
            share.error = self.work(&mut share.tally, &mut budget).err();
            self.recorder
                .stopped
                .fetch_or(share.error.is_some(), Relaxed);
            Outcome {
                elapsed: budget.elapsed(),
                ..share
            }
        });
        let mut all = start();
        for share in workers {
            all.tally.merge(share.tally);
            all.elapsed = all.elapsed.max(share.elapsed);
            all.error = all.error.or(share.error);
        }
        if let Some(checks) = &self.checks {
            all.error = all.error.or_else(|| checks.finish(all.elapsed).err());
        }
        all.error = all.error.filter(|error| !error.is::<Interrupted>());
        all.samples = std::mem::take(&mut lock(&self.recorder.samples));
        all
    }

    fn work(&self, tally: &mut Tally, budget: &mut Budget) -> Result<()> {
        let (is_cheap, mut unreported) = (self.overhead == Overhead::Call, 0);
        for (position, case) in self.schedule.cases(is_cheap) {
            if position > self.recorder.horizon.load(Relaxed) {
                break;
            }
            let case = case?;
            self.test(position, &case, tally, budget)?;
            unreported += 1;
            // Reading the clock is slow next to a tiny call, so check the deadline every 16th case.
            if !is_cheap || unreported == 16 || case.work() > 1000 {
                self.show_progress(std::mem::take(&mut unreported), budget);
                if self.is_over(position, budget) {
                    break;
                }
            }
        }
        Ok(())
    }

    fn test(
        &self,
        position: Position,
        case: &Case,
        tally: &mut Tally,
        budget: &mut Budget,
    ) -> Result<()> {
        let (mut run, finding) = self.pacer.run(case, position, budget)?;
        if let Some(shrunk) = finding {
            self.recorder.record_examined(position, *shrunk);
        } else if let Some(checks) = &self.checks
            && run.verdict.has_ended_well()
        {
            checks.check(position, case, &mut run, self.pacer.limit(case), budget)?;
        }
        let has_failed = run.verdict.failure().is_some() && !run.verdict.has_ended_well();
        let depth = self.recorder.record(position, case, run.verdict, budget)?;
        tally.add(&*self.recorder.oracle.problem.inputs, position, case, depth);
        tally.failed += u64::from(has_failed && position >= 0);
        if let (Depth::Compared, Some(answer)) = (depth, run.answer) {
            tally.answers.add(answer);
        }
        Ok(())
    }

    fn is_over(&self, position: Position, budget: &Budget) -> bool {
        let recorder = self.recorder;
        recorder.stopped.load(Relaxed)
            || position >= recorder.horizon.load(Relaxed)
            || interrupt::requested()
            || budget.is_spent()
            || self.overhead != recorder.oracle.subject().overhead()
    }

    fn show_progress(&self, more: u64, budget: &Budget) {
        let Recorder { plan, progress, .. } = self.recorder;
        if progress.is_shown() {
            let done = self.done.fetch_add(more, Relaxed) + more;
            let in_all_shards = done.saturating_mul(plan.shard.map_or(1, |shard| shard.count));
            let by_cases = plan.cases.map(|cases| in_all_shards as f64 / cases as f64);
            let by_time = plan
                .time
                .map(|time| budget.elapsed().div_duration_f64(time));
            progress.searching(
                done,
                by_cases.into_iter().chain(by_time).fold(0.0, f64::max),
            );
        }
    }
}
