//! The goals that the right program gives: to run each of its branches, and to reject edited copies of
//! it, which stand for the wrong programs that nobody has written yet.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::judge::comparison::Comparison;
use sharkfuzz_engine::subject::Subject;
use sharkfuzz_engine::subject::execution::End;
use sharkfuzz_engine::subject::observation::Observer;
use sharkfuzz_engine::system::deadline;
use sharkfuzz_engine::system::interrupt::Cancellation;
use sharkfuzz_engine::system::parallel::{self, lock};
use sharkfuzz_fix::EditedCopy;

use crate::candidates::Candidate;
use crate::goals::{Goal, Goals};

/// Every copy is tried on this many candidates, and those that are left on twice as many, and so on.
const FIRST_BATCH: usize = 24;

/// A copy that this many candidates reject is not tried on more.
const ENOUGH_REJECTIONS: usize = 4;

/// How many of the best candidates are tried on every copy that is hard to reject.
const SHORTLIST: usize = 96;

/// A copy is taken to hang once it has run this many times as long as the right program, and this much more.
const SLOWDOWN: u32 = 10;
const GRACE: Duration = Duration::from_millis(40);

/// Adds the branches that these candidates run. At the deadline, the rest are left untraced.
pub(crate) fn add_branches(
    observer: &dyn Observer,
    candidates: &[Candidate],
    numbers: &[usize],
    goals: &mut Goals,
    jobs: usize,
) -> Result<()> {
    let trace = |batch: &&[usize]| {
        let cases = Vec::from_iter(batch.iter().map(|&it| candidates[it].case.clone()));
        deadline::attempt(None, || {
            Cancellation::start().check()?;
            observer.trace(&cases)
        })
    };
    let batches = Vec::from_iter(numbers.chunks(FIRST_BATCH));
    for (batch, traces) in batches.iter().zip(parallel::map(&batches, jobs, trace)) {
        for (&number, trace) in batch.iter().zip(traces?.unwrap_or_default()) {
            let counts = trace.iter().flat_map(|it| it.counts.iter().enumerate());
            (counts.filter(|it| *it.1 > 0))
                .for_each(|(block, _)| goals.add(Goal::Branch(block), number));
        }
    }
    Ok(())
}

/// The edited copies, and what they have been tried on.
pub(crate) struct Copies<'a> {
    pub(crate) all: Vec<EditedCopy>,
    trials: Vec<Mutex<Trial>>,
    candidates: &'a [Candidate],
    comparison: &'a Comparison,
    jobs: usize,
}

#[derive(Default)]
struct Trial {
    tried: BTreeSet<usize>,
    rejecting: Vec<usize>,
    /// A hang costs far more than any other run, so a copy is tried no further after one.
    has_hung: bool,
}

impl<'a> Copies<'a> {
    pub(crate) fn new(
        all: Vec<EditedCopy>,
        candidates: &'a [Candidate],
        comparison: &'a Comparison,
        jobs: usize,
    ) -> Self {
        Self {
            trials: all.iter().map(|_| Mutex::default()).collect(),
            all,
            candidates,
            comparison,
            jobs,
        }
    }

    /// Looks for candidates that reject each copy, until the deadline.
    pub(crate) fn search(&self, mut numbers: &[usize], goals: &mut Goals) -> Result<()> {
        let mut size = FIRST_BATCH;
        while !numbers.is_empty() {
            let batch;
            (batch, numbers) = numbers.split_at(size.min(numbers.len()));
            self.try_on(batch, goals, &|it| {
                it.rejecting.len() < ENOUGH_REJECTIONS && !it.has_hung
            })?;
            size = (2 * size).min(SHORTLIST);
        }
        Ok(())
    }

    /// The search has tried most pairs of a copy and a candidate not at all. This tries those that matter.
    pub(crate) fn compare_best(&self, goals: &mut Goals) -> Result<()> {
        let mut worth = vec![0.0; self.candidates.len()];
        for trial in self.trials.iter().map(lock) {
            let rarity = trial.tried.len() as f64 / (trial.rejecting.len() as f64).powi(2);
            trial.rejecting.iter().for_each(|&it| worth[it] += rarity);
        }
        let mut best = Vec::from_iter((0..worth.len()).filter(|&it| worth[it] > 0.0));
        best.sort_by(|&one, &other| worth[other].total_cmp(&worth[one]));
        let is_hard =
            |it: &Trial| !it.has_hung && (1..it.tried.len() / 3).contains(&it.rejecting.len());
        (best.chunks(FIRST_BATCH).take(SHORTLIST / FIRST_BATCH))
            .try_for_each(|it| self.try_on(it, goals, &is_hard))
    }

    /// Tries the tests on each copy that some candidate rejects, but none of them is known to.
    pub(crate) fn try_tests(&self, tests: &[usize], goals: &mut Goals) -> Result<()> {
        let is_open = |it: &Trial| {
            !it.rejecting.is_empty() && !it.rejecting.iter().any(|it| tests.contains(it))
        };
        let mut small = tests.iter().filter(|&&it| !self.candidates[it].is_large());
        small.try_for_each(|&it| self.try_on(&[it], goals, &is_open))
    }

    fn try_on(
        &self,
        numbers: &[usize],
        goals: &mut Goals,
        is_due: &(dyn Fn(&Trial) -> bool + Sync),
    ) -> Result<()> {
        let due = Vec::from_iter((0..self.all.len()).filter(|&it| is_due(&lock(&self.trials[it]))));
        let try_one = |&it: &usize| {
            deadline::attempt(None, || {
                self.try_copy(&self.all[it].subject, &mut lock(&self.trials[it]), numbers)
            })
        };
        for (&copy, result) in due.iter().zip(parallel::map(&due, self.jobs, try_one)) {
            result?;
            (lock(&self.trials[copy]).rejecting.iter())
                .for_each(|&it| goals.add(Goal::Copy(copy), it));
        }
        Ok(())
    }

    fn try_copy(
        &self,
        copy: &Arc<dyn Subject>,
        trial: &mut Trial,
        numbers: &[usize],
    ) -> Result<()> {
        let numbers = Vec::from_iter(
            numbers
                .iter()
                .copied()
                .filter(|it| !trial.tried.contains(it)),
        );
        let batch = Vec::from_iter(numbers.iter().map(|&it| &self.candidates[it]));
        let cases: Vec<Case> = batch.iter().map(|it| it.case.clone()).collect();
        let limit = SLOWDOWN * batch.iter().map(|it| it.time).max().unwrap_or_default() + GRACE;
        let keep = 4 * batch.iter().map(|it| it.answer.len()).max().unwrap_or(0) + 1024;
        let mut done = 0;
        while done < cases.len() {
            Cancellation::start().check()?;
            for run in copy.run_some(&cases[done..], limit, keep)? {
                let (Candidate { case, answer, .. }, number) = (batch[done], numbers[done]);
                let is_right = run.end == End::Finished
                    && run.stdout.omitted == 0
                    && self.comparison.agrees(case, answer, &run.stdout.head);
                trial.tried.insert(number);
                trial.rejecting.extend((!is_right).then_some(number));
                done += 1;
                if matches!(run.end, End::TimedOut | End::OutOfMemory) {
                    trial.has_hung = true;
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
