//! Makes a failing input smaller. The problem's passes propose, and one gate accepts: a candidate
//! must be simpler, new, legal, and fail in the same way.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use sharkfuzz_describe::{Pass, Weight};

use crate::case::Case;
use crate::finding::{Finding, Minimality};
use crate::input::Inputs;
use crate::input::small_cases::MOST_SMALL_CASES;
use crate::judge::timing::is_small;
use crate::subject::Overhead;
use crate::system::interrupt::{self, Interrupted};
use crate::system::{clock, deadline, parallel};
use crate::verdict::Verdict;

/// The most attempts at a smaller case. An attempt on a large case counts as several, by its work.
const ATTEMPTS: u64 = 400_000;
const WORK_PER_ATTEMPT: u64 = 2000;

/// What shrinking may spend.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// How many other inputs to try once no pass helps.
    pub(crate) alternatives: usize,
    time: Duration,
    /// How many candidates to test at once.
    jobs: usize,
}

impl Effort {
    /// The effort for failures that are slow to test.
    pub(crate) const LEAST: Self = Self {
        alternatives: 0,
        time: Duration::from_secs(4),
        jobs: 1,
    };

    pub(crate) fn new(overhead: Overhead, jobs: usize) -> Self {
        // A thread for each candidate pays only where a run costs a process.
        let (alternatives, seconds, jobs) = match overhead {
            Overhead::Call => (50_000, 60, 1),
            Overhead::Warm => (1500, 10, 1),
            Overhead::Process => (40, 10, jobs),
        };
        let time = Duration::from_secs(if interrupt::requested() { 1 } else { seconds });
        Self {
            alternatives,
            time,
            jobs,
        }
    }
}

/// A test of a candidate, which gives a failure only if the candidate fails in the same way.
pub(crate) type FailureTest<'a> = &'a (dyn Fn(&Case) -> Result<Verdict> + Sync);

pub(crate) fn shrink(
    inputs: &Inputs,
    start: Finding,
    effort: Effort,
    test: FailureTest<'_>,
) -> Result<Finding> {
    let from = start.case.weight().numbers;
    let mut shrinker = Shrinker {
        inputs,
        test,
        effort,
        deadline: clock::now() + effort.time,
        best: start,
        tried: HashSet::new(),
        attempts: 0,
        least_skipped: None,
    };
    let minimality = match shrinker.run() {
        Err(error) if error.is::<Interrupted>() => Minimality::CutShort,
        result => result?,
    };
    Ok(Finding {
        from,
        minimality,
        ..Finding::new(shrinker.best.case, shrinker.best.failure)
    })
}

fn small_cases(inputs: &Inputs) -> Pass<'_, Case> {
    let small = move |index| inputs.generator()?.small_cases().get(index).cloned();
    Pass::new(MOST_SMALL_CASES, small).named("small cases")
}

struct Shrinker<'a> {
    inputs: &'a Inputs,
    test: FailureTest<'a>,
    effort: Effort,
    deadline: Instant,
    best: Finding,
    tried: HashSet<u64>,
    attempts: u64,
    /// The simplest candidate that could not be compared. No proof can cover it.
    least_skipped: Option<Weight>,
}

impl Shrinker<'_> {
    fn run(&mut self) -> Result<Minimality> {
        // A small case that fails alike spares all the slow steps down from a large one.
        if !is_small(&self.best.case) && self.effort.alternatives > 0 {
            let small = small_cases(self.inputs);
            deadline::attempt(deadline::share(4), || self.accept_first(&small, 0))?;
        }
        'sweeps: loop {
            let mut before = self.best.case.clone();
            while self.sweep()? {
                let after = self.best.case.clone();
                if let Some(description) = self.inputs.description() {
                    let further = description.further(before.instance(), after.instance());
                    self.accept_first(&further.filter_map(|it| Some(it.into())), 0)?;
                }
                before = self.best.case.clone();
            }
            let case = self.best.case.clone();
            let alternatives = (self.inputs.format).alternatives(&case, self.effort.alternatives);
            for pass in alternatives.passes {
                if self.accept_first(&pass, 0)?.is_some() {
                    continue 'sweeps;
                }
            }
            let has_gap = self.least_skipped.is_some_and(|it| it < case.weight());
            return Ok(match alternatives.is_proof && !has_gap {
                true => Minimality::Proven,
                false => Minimality::Local,
            });
        }
    }

    /// Walks every pass once, and returns whether any helped.
    fn sweep(&mut self) -> Result<bool> {
        let (mut number, mut index, mut helped) = (0, 0, false);
        loop {
            let case = self.best.case.clone();
            let mut passes = self.inputs.format.passes(&case);
            passes.push(small_cases(self.inputs));
            loop {
                let Some(pass) = passes.get(number) else {
                    return Ok(helped);
                };
                // After a success the pass goes on at the same index, which is now a candidate of the
                // new case.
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
    fn accept_first(&mut self, pass: &Pass<'_, Case>, from: usize) -> Result<Option<usize>> {
        let (inputs, test, cancellation) =
            (self.inputs, self.test, interrupt::Cancellation::start());
        let limit = self.best.case.weight();
        let mut indices = from..pass.count();
        loop {
            let mut batch = Vec::new();
            while batch.len() < self.effort.jobs
                && let Some(index) = indices.next()
            {
                cancellation.check()?;
                if self.attempts >= ATTEMPTS || clock::now() > self.deadline {
                    return Err(Interrupted.into());
                }
                let simpler = pass.candidate(index).filter(|case| case.weight() < limit);
                let keyed = simpler.map(|case| (index, case.fingerprint(), case));
                batch.extend(keyed.filter(|(_, key, _)| !self.tried.contains(key)));
            }
            if batch.is_empty() {
                return Ok(None);
            }
            let results = parallel::map(&batch, self.effort.jobs, |(_, _, case)| {
                if inputs.format.admits(case)? {
                    test(case)
                } else {
                    Ok(Verdict::Pass)
                }
            });
            for ((index, key, case), result) in batch.into_iter().zip(results) {
                if self.tried.insert(key) {
                    self.attempts += 1 + case.work() / WORK_PER_ATTEMPT.max(case.work() / 500);
                }
                match result? {
                    Verdict::Fail(failure) => {
                        self.best = Finding::new(case, *failure);
                        return Ok(Some(index));
                    }
                    Verdict::Skipped | Verdict::Unchecked => {
                        self.least_skipped =
                            Some(self.least_skipped.unwrap_or(limit).min(case.weight()));
                    }
                    Verdict::Pass => {}
                }
            }
        }
    }
}
