//! Makes a failing input smaller. The problem's passes propose, and one gate accepts: a candidate
//! must be simpler, new, legal, and fail in the same way.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use anyhow::Result;
use sharkfuzz_problems::Pass;

use crate::interrupt::{self, Interrupted};
use crate::oracle::Oracle;
use crate::parallel;
use crate::problem::Problem;
use crate::verdict::{Failure, Witness};

/// The cap on attempts. One on a large case counts as several, by its work.
const ATTEMPTS: u64 = 400_000;
const WORK_PER_ATTEMPT: u64 = 2000;

/// What shrinking may spend.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// How many unrelated smaller inputs to try once no pass helps.
    pub(crate) leaps: usize,
    /// Only programs have a cap on time.
    pub(crate) time: Option<Duration>,
    /// How many candidates to test at once.
    pub(crate) jobs: usize,
}

impl Effort {
    pub(crate) const SOLVER_LEAPS: usize = 50_000;

    pub(crate) fn for_subject<P: Problem>(oracle: &Oracle<'_, P>, jobs: usize) -> Self {
        // A thread for each candidate pays only where a run costs a process.
        let (leaps, jobs) = match oracle.program() {
            None => (Self::SOLVER_LEAPS, 1),
            Some(_) if oracle.is_warm() => (1500, 1),
            Some(_) => (40, jobs),
        };
        let time = if interrupt::requested() {
            Some(1)
        } else {
            oracle.program().map(|_| 10)
        };
        Self {
            leaps,
            time: time.map(Duration::from_secs),
            jobs,
        }
    }

    /// For failures whose every test is slow.
    pub(crate) fn brief(seconds: u64) -> Self {
        Self {
            leaps: 0,
            time: Some(Duration::from_secs(seconds)),
            jobs: 1,
        }
    }
}

/// How far a shrunk input can be trusted to be the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Minimality {
    /// Every input with fewer numbers was tried.
    Proven,
    /// No step helps.
    Local,
    /// A cap, or Ctrl-C, ended the shrinking.
    CutShort,
}

pub(crate) struct Shrunk<C> {
    pub(crate) witness: Witness<C>,
    /// How many numbers the input had before.
    pub(crate) from: usize,
    pub(crate) minimality: Minimality,
}

/// Returns the failure if the candidate shows the same one.
pub(crate) type Test<'a, C> = &'a (dyn Fn(&C) -> Result<Option<Failure>> + Sync);

pub(crate) fn shrink<P: Problem>(
    problem: &P,
    start: Witness<P::Case>,
    effort: Effort,
    test: Test<'_, P::Case>,
) -> Result<Shrunk<P::Case>> {
    let from = problem.weight(&start.case).numbers;
    let deadline = effort.time.map(|time| Instant::now() + time);
    let mut shrinker = Shrinker {
        problem,
        test,
        effort,
        deadline,
        best: start,
        tried: HashSet::new(),
        attempts: 0,
    };
    let minimality = match shrinker.run() {
        Err(error) if error.is::<Interrupted>() || error.is::<Spent>() => Minimality::CutShort,
        result => result?,
    };
    Ok(Shrunk {
        witness: shrinker.best,
        from,
        minimality,
    })
}

#[derive(Debug)]
struct Spent;

impl std::fmt::Display for Spent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("shrinking has met its cap")
    }
}

impl std::error::Error for Spent {}

struct Shrinker<'a, P: Problem> {
    problem: &'a P,
    test: Test<'a, P::Case>,
    effort: Effort,
    deadline: Option<Instant>,
    best: Witness<P::Case>,
    tried: HashSet<u64>,
    attempts: u64,
}

impl<P: Problem> Shrinker<'_, P> {
    fn run(&mut self) -> Result<Minimality> {
        loop {
            while self.sweep()? {}
            let Some(rules) = self.problem.rules() else {
                return Ok(Minimality::Local);
            };
            let case = self.best.case.clone();
            let leaps = rules.leaps(&case, self.effort.leaps);
            if self.accept_first(&leaps.pass, 0)?.is_none() {
                return Ok(if leaps.exhaustive {
                    Minimality::Proven
                } else {
                    Minimality::Local
                });
            }
        }
    }

    /// Walks every pass once, and returns whether any helped.
    fn sweep(&mut self) -> Result<bool> {
        let (mut number, mut index, mut helped) = (0, 0, false);
        loop {
            let case = self.best.case.clone();
            let passes = self.problem.passes(&case);
            loop {
                let Some(pass) = passes.get(number) else {
                    return Ok(helped);
                };
                // After a success the same number is a new candidate, of the new case.
                match self.accept_first(pass, index)? {
                    Some(accepted) => {
                        (index, helped) = (accepted, true);
                        break;
                    }
                    None => (number, index) = (number + 1, 0),
                }
            }
        }
    }

    /// Accepts the lowest-numbered candidate that passes the gate, and returns its number. Those
    /// tested beside it leave no trace, so the result is the same for any number of jobs.
    fn accept_first(&mut self, pass: &Pass<'_, P::Case>, from: usize) -> Result<Option<usize>> {
        let (problem, test, watch) = (self.problem, self.test, interrupt::Watch::start());
        let limit = problem.weight(&self.best.case);
        let mut indices = from..pass.count();
        loop {
            let mut batch = Vec::new();
            while batch.len() < self.effort.jobs
                && let Some(index) = indices.next()
            {
                watch.check()?;
                if self.attempts >= ATTEMPTS
                    || self
                        .deadline
                        .is_some_and(|deadline| Instant::now() > deadline)
                {
                    return Err(Spent.into());
                }
                let simpler = pass
                    .candidate(index)
                    .filter(|case| problem.weight(case) < limit);
                let keyed = simpler.map(|case| (index, fingerprint(&case), case));
                batch.extend(keyed.filter(|(_, key, _)| !self.tried.contains(key)));
            }
            if batch.is_empty() {
                return Ok(None);
            }
            let results = parallel::map(&batch, self.effort.jobs, |(_, _, case)| {
                if problem.admits(case)? {
                    test(case)
                } else {
                    Ok(None)
                }
            });
            for ((index, key, case), result) in batch.into_iter().zip(results) {
                if self.tried.insert(key) {
                    self.attempts +=
                        1 + problem.work(&case) / WORK_PER_ATTEMPT.max(problem.work(&case) / 500);
                }
                if let Some(failure) = result? {
                    self.best = Witness { case, failure };
                    return Ok(Some(index));
                }
            }
        }
    }
}

fn fingerprint(case: &impl ToString) -> u64 {
    let mut hasher = DefaultHasher::new();
    case.to_string().hash(&mut hasher);
    hasher.finish()
}
