//! Runs cases on all cores until the budget is spent, and keeps what failed.

mod clock;
mod feed;
mod ledger;
mod programs;

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, str};

use anyhow::Result;

pub(crate) use feed::Blocks;
pub(crate) use ledger::{Bucket, Ledger};

use crate::interrupt::{self, Interrupted};
use crate::oracle::Oracle;
use crate::parallel::{self, lock};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::verdict::{Kind, Verdict, Witness};
use clock::Clock;
use feed::Feed;

/// A case's place in the search: from 0 for generated ones, and negative for stored ones.
type Position = i64;

/// Passes up to here are kept, to tell what is special about the failures.
const EARLY: Position = 1024;

#[derive(Clone, Copy, Default)]
pub(crate) struct Plan {
    /// Generated cases, in all shards together.
    pub(crate) cases: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) first: bool,
    pub(crate) strict: bool,
    pub(crate) jobs: usize,
    pub(crate) shard: Option<Shard>,
}

impl Plan {
    /// Whether a failure of this kind is a finding.
    fn counts(&self, kind: Kind) -> bool {
        self.strict || !kind.is_note()
    }
}

/// The blocks whose number is `index` modulo `count`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    pub(crate) index: u64,
    count: u64,
}

impl str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .map(|(index, count)| (index.parse(), count.parse()));
        match numbers {
            Some((Ok(index), Ok(count))) if index < count => Ok(Self { index, count }),
            _ => Err("a shard is I/N, with I from 0 to N-1, as in 0/4"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// How many cases were compared, and how many could not be.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) generated: u64,
    pub(crate) stored: u64,
    pub(crate) skipped: u64,
}

pub(crate) struct Outcome<C> {
    pub(crate) ledger: Ledger<C>,
    pub(crate) tally: Tally,
    pub(crate) elapsed: Duration,
    /// What ended the search early, if it was the problem's or sharkfuzz's own fault.
    pub(crate) error: Option<anyhow::Error>,
}

pub(crate) fn search<'a, P: Problem>(
    oracle: &Oracle<'_, P>,
    stored: &'a [P::Case],
    blocks: Blocks<'a, P::Case>,
    plan: &Plan,
    progress: &Progress,
) -> Outcome<P::Case> {
    let mut ledger = Ledger::new(oracle.problem.rules().is_some());
    loop {
        let was_warm = oracle.is_warm();
        let search = Search {
            oracle,
            plan,
            progress,
            feed: Feed::new(stored, blocks, plan),
            ledger: Mutex::new(ledger),
            stopped: AtomicBool::new(false),
            horizon: AtomicI64::new(Position::MAX),
            compared: AtomicU64::new(0),
        };
        let mut outcome = search.run();
        if was_warm == oracle.is_warm() || outcome.error.is_some() || interrupt::requested() {
            if plan.first {
                outcome.ledger.keep_only_first(|kind| plan.counts(kind));
            }
            return outcome;
        }
        // The warm passes prove nothing now, so the search starts over in fresh processes.
        ledger = outcome.ledger;
        ledger.keep_only_confirmed();
    }
}

struct Search<'s, 'a, P: Problem> {
    oracle: &'s Oracle<'s, P>,
    plan: &'s Plan,
    progress: &'s Progress,
    feed: Feed<'a, P::Case>,
    ledger: Mutex<Ledger<P::Case>>,
    stopped: AtomicBool,
    /// With `--first`, the position of the earliest finding. Cases before it are still run.
    horizon: AtomicI64,
    compared: AtomicU64,
}

struct Worker {
    clock: Clock,
    tally: Tally,
}

impl<P: Problem> Search<'_, '_, P> {
    fn run(self) -> Outcome<P::Case> {
        let programs = self
            .oracle
            .program()
            .map(|oracle| programs::Policy::new(&self, oracle));
        let workers = parallel::map(&vec![(); self.plan.jobs], self.plan.jobs, |()| {
            let mut worker = Worker {
                clock: Clock::start(),
                tally: Tally::default(),
            };
            let result = match &programs {
                Some(policy) => policy.work(&mut worker),
                None => self.test_solver(&mut worker),
            };
            self.stopped.fetch_or(result.is_err(), Relaxed);
            (worker.tally, worker.clock.elapsed(), result)
        });

        let (mut tally, mut elapsed, mut result) = (Tally::default(), Duration::ZERO, Ok(()));
        for (share, spent, ending) in workers {
            tally.generated += share.generated;
            tally.stored += share.stored;
            tally.skipped += share.skipped;
            elapsed = elapsed.max(spent);
            result = result.and(ending);
        }
        if let Some(policy) = programs {
            result = result.and_then(|()| policy.finish(elapsed));
        }
        let error = result.err().filter(|error| !error.is::<Interrupted>());
        let ledger = self
            .ledger
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        Outcome {
            ledger,
            tally,
            elapsed,
            error,
        }
    }

    fn test_solver(&self, worker: &mut Worker) -> Result<()> {
        while let Some(block) = self.feed.take_block() {
            let mut count = 0;
            for (position, case) in block {
                let case = case?;
                let verdict = self.oracle.judge(&case)?;
                // The clock costs as much as a tiny case's bookkeeping, so cheap cases share a look.
                let is_due = position % 16 == 0 || self.oracle.problem.work(&case) > 1000;
                self.record(worker, position, case, verdict)?;
                count += 1;
                if is_due && self.is_over(worker, position) {
                    return Ok(());
                }
            }
            self.advance(worker, count);
        }
        Ok(())
    }

    fn is_over(&self, worker: &Worker, position: Position) -> bool {
        self.stopped.load(Relaxed)
            || position >= self.horizon.load(Relaxed)
            || interrupt::requested()
            || self
                .plan
                .time
                .is_some_and(|time| worker.clock.elapsed() >= time)
    }

    fn advance(&self, worker: &Worker, count: u64) {
        if self.progress.is_shown() {
            let compared = self.compared.fetch_add(count, Relaxed) + count;
            let shards = self.plan.shard.map_or(1, |shard| shard.count);
            let by_cases = self
                .plan
                .cases
                .map(|cases| compared.saturating_mul(shards) as f64 / cases as f64);
            let by_time = self
                .plan
                .time
                .map(|time| worker.clock.elapsed().div_duration_f64(time));
            self.progress.searching(
                compared,
                by_cases.into_iter().chain(by_time).fold(0.0, f64::max),
            );
        }
    }

    fn record(
        &self,
        worker: &mut Worker,
        position: Position,
        case: P::Case,
        verdict: Verdict,
    ) -> Result<()> {
        match verdict {
            Verdict::Skipped => worker.tally.skipped += 1,
            _ if position < 0 => worker.tally.stored += 1,
            _ => worker.tally.generated += 1,
        }
        if position < EARLY && verdict.answer_is_right() {
            lock(&self.ledger).add_early_pass(position, &case);
        }
        self.record_failure(&mut worker.clock, position, case, verdict)
    }

    fn record_failure(
        &self,
        clock: &mut Clock,
        position: Position,
        case: P::Case,
        mut verdict: Verdict,
    ) -> Result<()> {
        // A hang has been confirmed by the time that it is known to be one, and kept apart.
        let identity = verdict
            .identity()
            .filter(|identity| identity.kind != Kind::Timeout);
        let Some(identity) = identity.cloned() else {
            return Ok(());
        };
        let (is_known, is_dismissed) = {
            let ledger = lock(&self.ledger);
            (
                ledger.buckets.contains_key(&identity),
                ledger.dismissed.contains(&identity),
            )
        };
        if !is_known {
            if is_dismissed {
                return Ok(());
            }
            verdict = clock.pause_for(|| self.oracle.confirm(&case, &verdict))?;
            if verdict.is(Kind::Flaky) {
                lock(&self.ledger).dismissed.insert(identity);
            }
        }
        // A rerun that runs out of time is not yet known to be a hang.
        let Verdict::Fail(failure) = verdict else {
            return Ok(());
        };
        if failure.kind() == Kind::Timeout {
            return Ok(());
        }
        if !is_known {
            self.progress.found(&failure);
        }
        self.note_kind(position, failure.kind());
        let weight = self.oracle.problem.weight(&case);
        lock(&self.ledger).add_failure(
            position,
            weight,
            &Witness {
                case,
                failure: *failure,
            },
        );
        Ok(())
    }

    /// Ends the search at a finding, if only the first is wanted.
    fn note_kind(&self, position: Position, kind: Kind) {
        if self.plan.first && self.plan.counts(kind) {
            self.horizon.fetch_min(position, Relaxed);
            // Only a budget of cases promises the same finding for any number of jobs.
            self.stopped.fetch_or(self.plan.cases.is_none(), Relaxed);
        }
    }
}
