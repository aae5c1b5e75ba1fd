//! Right answers that the user brings: from a program, from a function, or from stored files.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::Reference;
use super::comparison::Comparison;
use super::timing::brute_force::BruteForce;
use crate::case::Case;
use crate::execution::{End, Execution, Mode};
use crate::input::SIZE_LIMIT;
use crate::input::file::load;
use crate::program::Helper;
use crate::subject::Subject;
use crate::subject::function::Function;
use crate::text::{excerpt, indented, same_tokens};

/// How an error names the case.
fn on(case: &Case) -> String {
    match case.file() {
        Some(file) => format!("on {}", file.path.display()),
        None => "on this input".to_owned(),
    }
}

fn differs(name: &str, first: &str, second: &str, case: &Case) -> Result<Option<String>> {
    let [first, second] = [first, second].map(excerpt);
    bail!(
        "{name} prints `{first}` in one run and `{second}` in another {}:\n{}",
        on(case),
        indented(&case.text())
    )
}

pub(crate) struct RightProgram {
    helper: Arc<Helper>,
    /// Tells whether two different outputs may both be right.
    comparison: Comparison,
    timing: BruteForce,
}

impl RightProgram {
    /// `advice` says how to get smaller cases.
    pub(crate) fn new(helper: Arc<Helper>, comparison: Comparison, advice: String) -> Self {
        let timing = BruteForce::new(helper.job("").timeout, None, advice);
        Self {
            helper,
            comparison,
            timing,
        }
    }

    /// The output of a run that ended, which must agree with any answer that came with the case.
    fn output(&self, case: &Case, run: Execution) -> Result<Option<String>> {
        if run.end == End::TimedOut {
            return Ok(None);
        }
        let answer = self.helper.output(run, &on(case), Some(&case.text()))?;
        if let Some(file) = case.file()
            && let Some(stored) = &file.answer
            && !self.comparison.accepts(case, stored, &answer)?
        {
            let ([answer, stored], name) =
                ([&answer, stored].map(|it| excerpt(it)), file.path.display());
            bail!(
                "{} prints `{answer}` for {name}, but the answer stored with it is `{stored}`",
                self.helper
            );
        }
        Ok(Some(answer))
    }
}

impl Reference for RightProgram {
    fn answer(&self, case: &Case) -> Result<Option<String>> {
        let input = case.text();
        let run = self.timing.run(case, |limit| {
            let mut job = self.helper.job(&input);
            job.timeout = limit;
            self.helper.run_fast(&job)
        })?;
        run.map_or(Ok(None), |run| self.output(case, run))
    }

    /// The answer of a fresh process, which another run must bear out.
    fn confirmed_answer(&self, case: &Case) -> Result<Option<String>> {
        let input = case.text();
        let (helper, job) = (&self.helper, self.helper.job(&input));
        let Some(answer) = self.output(case, helper.run(&job, Mode::Fresh)?)? else {
            return Ok(None);
        };
        if helper.is_warm()? {
            let warm = helper.run(&job, Mode::Fastest)?;
            if warm.end == End::Finished && same_tokens(&warm.stdout.head, &answer) {
                return Ok(Some(answer));
            }
            helper.fall_back()?;
        }
        match self.output(case, helper.run(&job, Mode::Fresh)?)? {
            Some(other) if !self.comparison.accepts(case, &answer, &other)? => {
                differs(&helper.to_string(), &answer, &other, case)
            }
            _ => Ok(Some(answer)),
        }
    }

    fn remark(&self) -> Option<String> {
        self.timing.remark(&self.helper.to_string())
    }
}

pub(crate) struct RightFunction {
    function: Function,
    timeout: Duration,
    timing: BruteForce,
}

impl RightFunction {
    const NAME: &str = "the reference";

    pub(crate) fn new(function: Function, timeout: Duration, advice: String) -> Self {
        // A function takes no time to start.
        let timing = BruteForce::new(timeout, Some(Duration::ZERO), advice);
        Self {
            function,
            timeout,
            timing,
        }
    }

    fn output(case: &Case, run: Execution) -> Result<Option<String>> {
        match run.end {
            End::Finished => Ok(Some(run.stdout.head)),
            End::Crashed(crash) => bail!(
                "{} failed with a {crash} {}:\n{}\nit said: {}",
                Self::NAME,
                on(case),
                indented(&case.text()),
                run.stderr_tail
            ),
            End::TimedOut | End::OutOfMemory => Ok(None),
        }
    }
}

impl Reference for RightFunction {
    fn answer(&self, case: &Case) -> Result<Option<String>> {
        let run = |limit| self.function.run(case, Mode::Fastest, limit, 0);
        let run = match self.function.is_timed(case, Mode::Fastest) {
            true => self.timing.run(case, run)?,
            false => Some(run(self.timeout)?),
        };
        run.map_or(Ok(None), |run| Self::output(case, run))
    }

    fn confirmed_answer(&self, case: &Case) -> Result<Option<String>> {
        let run = || Self::output(case, self.function.run(case, Mode::Fresh, self.timeout, 0)?);
        let Some(answer) = run()? else {
            return Ok(None);
        };
        match run()? {
            Some(other) if !same_tokens(&answer, &other) => {
                differs(Self::NAME, &answer, &other, case)
            }
            _ => Ok(Some(answer)),
        }
    }

    fn remark(&self) -> Option<String> {
        self.timing.remark(Self::NAME)
    }
}

/// The `.out` beside each case's file. An entry may come from anyone, so the programs that it
/// names are never run, and this stands in for them.
pub(crate) struct StoredAnswers;

impl Reference for StoredAnswers {
    fn answer(&self, case: &Case) -> Result<Option<String>> {
        let file = case.file().context("only a stored input has an answer")?;
        let answer = load(&file.path.with_extension("out"), SIZE_LIMIT)?;
        Ok(Some(answer.as_str().to_owned()))
    }
}
