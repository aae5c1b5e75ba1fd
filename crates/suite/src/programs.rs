//! The goals that the given programs bring: to reject each that has a finding.

use std::path::Path;

use anyhow::Result;
use sharkfuzz_engine::commands::many::Field;
use sharkfuzz_engine::judge::Ask;
use sharkfuzz_engine::oracle::Oracle;
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::system::interrupt::Cancellation;
use sharkfuzz_engine::system::{deadline, parallel};
use sharkfuzz_engine::verdict::Kind;

use crate::candidates::Candidate;
use crate::goals::{Goal, Goals};

/// How many candidates each failing program is tried on. One input of some size often rejects several
/// programs whose smallest inputs all differ.
const SAMPLE: usize = 200;

pub(crate) struct Programs<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) field: &'a Field<'a>,
    /// Each program's search.
    pub(crate) runs: &'a [Run],
    pub(crate) candidates: &'a [Candidate],
    pub(crate) jobs: usize,
}

impl Programs<'_> {
    /// Does some work with each of these programs, built anew.
    fn each<T: Send>(
        &self,
        numbers: &[usize],
        work: impl Fn(usize, &Oracle<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let with = |&number: &usize| {
            let session =
                deadline::lifted(|| (self.field.open)(Path::new(&self.runs[number].subject)))?;
            work(number, &session.oracle(self.problem)?)
        };
        parallel::map(numbers, self.jobs, with)
            .into_iter()
            .collect()
    }

    /// Adds the candidates that reject each failing program. `small` are some to try, until the deadline.
    pub(crate) fn add_goals(&self, small: &[usize], goals: &mut Goals) -> Result<()> {
        let failing =
            Vec::from_iter((0..self.runs.len()).filter(|&it| !self.runs[it].findings.is_empty()));
        let known = self.each(&failing, |number, oracle| {
            let inputs = self.runs[number].standing.iter().flat_map(|it| &it.failing);
            let place = |id: &u64| {
                self.candidates
                    .iter()
                    .position(|it| it.case.fingerprint() == *id)
            };
            let mut rejecting = Vec::from_iter(inputs.filter_map(place));
            deadline::attempt(None, || {
                for &number in small.iter().take(SAMPLE) {
                    Cancellation::start().check()?;
                    let verdict = oracle.judge(&self.candidates[number].case, Ask::Limited)?;
                    rejecting.extend(verdict.identity().filter(|it| !it.is_note).map(|_| number));
                    if verdict.is(Kind::Timeout) {
                        break;
                    }
                }
                Ok(())
            })?;
            Ok(rejecting)
        })?;
        for (program, rejecting) in failing.into_iter().zip(known) {
            rejecting
                .into_iter()
                .for_each(|it| goals.add(Goal::Program(program), it));
        }
        Ok(())
    }

    /// Runs the tests as a judge would, and tells for each program whether one rejects it. Whatever the
    /// goals claim against that is taken out of them.
    pub(crate) fn judge(&self, tests: &[usize], goals: &mut Goals) -> Result<Vec<bool>> {
        let has_run = |it: &Run| it.error.is_none() || !it.findings.is_empty();
        let numbers = Vec::from_iter((0..self.runs.len()).filter(|&it| has_run(&self.runs[it])));
        let known = &*goals;
        let results = self.each(&numbers, |program, oracle| {
            let mut tests = tests.to_vec();
            tests.sort_by_key(|&it| !known.is_met(Goal::Program(program), &[it]));
            for (place, &test) in tests.iter().enumerate() {
                if oracle.is_rejected_by(&self.candidates[test].case)? {
                    tests.truncate(place);
                    return Ok((true, tests));
                }
            }
            Ok((false, tests))
        })?;
        let mut are_rejected = vec![false; self.runs.len()];
        for (program, (is_rejected, passed)) in numbers.into_iter().zip(results) {
            are_rejected[program] = is_rejected;
            goals.remove(Goal::Program(program), &passed);
        }
        Ok(are_rejected)
    }
}
