//! Asks the user's validator, which exits with 0 only on a legal input.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use sharkfuzz_describe::Text;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::input::Validator;
use sharkfuzz_engine::schedule::account::{self, Part};
use sharkfuzz_engine::subject::execution::{End, Execution, Mode};

use super::helper::{Helper, last_words};

/// Errors that come from a program's own text, whatever its input.
const OWN_FAULTS: [&str; 5] = [
    "AttributeError",
    "ImportError",
    "ModuleNotFoundError",
    "NameError",
    "ReferenceError",
];

/// The exit code with which a validator accepts in the problem packages of ICPC and Kattis.
const ICPC_ACCEPTS: i32 = 42;

pub(crate) struct ValidatorProgram(pub(crate) Arc<Helper>);

impl Validator for ValidatorProgram {
    fn check(&self, case: Case, text: &Text) -> Result<Case> {
        let run = || (self.0).run_confirmed(&self.0.job(&case.text()), Mode::Fastest);
        let run = account::charge(Part::Validator, run)?;
        let Some(objection) = self.objection_in(&run, &case)? else {
            return Ok(case);
        };
        let mut error = text.error(0, objection);
        error.line = None;
        Err(error.into())
    }

    fn accepts_ahead(&self, cases: &[Case]) -> Result<usize> {
        let inputs: Vec<_> = cases.iter().map(Case::text).collect();
        let jobs: Vec<_> = inputs.iter().map(|input| self.0.job(input)).collect();
        let runs = account::charge(Part::Validator, || self.0.run_ahead(&jobs))?.into_iter();
        Ok(runs.take_while(|run| run.end == End::Finished).count())
    }

    fn objection(&self, case: &Case) -> Result<Option<String>> {
        let run = || self.0.execute(&self.0.job(&case.text()), Mode::Fastest);
        self.objection_in(&account::charge(Part::Validator, run)?, case)
    }
}

impl ValidatorProgram {
    /// Whether the validator accepts a case that may have any form. If it hangs on a wrong count,
    /// it has said no.
    pub(crate) fn accepts_guess(&self, case: &Case) -> Result<bool> {
        let input = case.text();
        // The validator gets a second, and another for each megabyte.
        let timeout = Duration::from_micros(1_000_000 + input.len() as u64);
        let job = self.0.job(&input).with_timeout(timeout);
        Ok(self.0.execute(&job, Mode::Fastest)?.end == End::Finished)
    }

    /// Nearly any crash is a rejection, so that `assert` will do for a validator.
    fn objection_in(&self, run: &Execution, case: &Case) -> Result<Option<String>> {
        let crash = match &run.end {
            End::Finished => return Ok(None),
            End::Crashed(crash) if crash.exit_code == Some(ICPC_ACCEPTS) => bail!(
                "{} exits with {ICPC_ACCEPTS}, which accepts an input at ICPC and Kattis; \
                 here it must exit with 0 for that",
                self.0
            ),
            End::Crashed(crash) if !OWN_FAULTS.contains(&crash.error.as_str()) => crash,
            _ => return Err(run.error(&self.0, "on this input", Some(&case.text()))),
        };
        let words = last_words(run).unwrap_or_else(|| crash.error.clone());
        let words = words.trim_start_matches("FAIL ");
        let place = crash.line.map(|line| format!(" at its line {line}"));
        let place = place.unwrap_or_default();
        Ok(Some(format!("{} rejects it{place}: {words}", self.0)))
    }
}
