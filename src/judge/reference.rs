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
use crate::subject::{Overhead, Subject};
use crate::text::{excerpt, indented, same_tokens};

/// A program or a function that the user says is right.
pub(crate) struct Trusted {
    name: String,
    subject: Arc<dyn Subject>,
    /// Tells whether two different outputs may both be right.
    comparison: Comparison,
    timing: BruteForce,
}

/// How an error names the case.
fn on(case: &Case) -> String {
    match case.file() {
        Some(file) => format!("on {}", file.path.display()),
        None => "on this input".to_owned(),
    }
}

impl Trusted {
    pub(crate) fn new(
        name: String,
        subject: Arc<dyn Subject>,
        comparison: Comparison,
        timing: BruteForce,
    ) -> Self {
        Self {
            name,
            subject,
            comparison,
            timing,
        }
    }

    fn run(&self, case: &Case, mode: Mode, limit: Duration) -> Result<Execution> {
        self.subject.run(case, mode, limit, usize::MAX)
    }

    /// The output of a run that ended, which must agree with any answer that came with the case.
    fn output(&self, case: &Case, run: Execution) -> Result<Option<String>> {
        let answer = match (&run.end, run.stdout.omitted) {
            (End::TimedOut, _) => return Ok(None),
            (End::Finished, 0) => run.stdout.head,
            _ => return Err(run.error(&self.name, &on(case), Some(&case.text()))),
        };
        if let Some(file) = case.file()
            && let Some(stored) = &file.answer
            && !self.comparison.accepts(case, stored, &answer)?
        {
            let [answer, stored] = [&answer, stored].map(|it| excerpt(it));
            let (name, path) = (&self.name, file.path.display());
            bail!(
                "{name} prints `{answer}` for {path}, but the answer stored with it is `{stored}`"
            );
        }
        Ok(Some(answer))
    }
}

impl Reference for Trusted {
    fn answer(&self, case: &Case) -> Result<Option<String>> {
        let run = |limit| self.run(case, Mode::Fastest, limit);
        let run = match self.subject.is_timed(case) {
            true => self.timing.run(case, run)?,
            false => Some(run(self.timing.timeout)?),
        };
        run.map_or(Ok(None), |run| self.output(case, run))
    }

    /// The answer of a fresh run, which another run must bear out.
    fn confirmed_answer(&self, case: &Case) -> Result<Option<String>> {
        let ask = |mode| self.output(case, self.run(case, mode, self.timing.timeout)?);
        let Some(answer) = ask(Mode::Fresh)? else {
            return Ok(None);
        };
        if self.subject.overhead() == Overhead::Warm {
            let warm = self.run(case, Mode::Fastest, self.timing.timeout)?;
            if warm.end == End::Finished && same_tokens(&warm.stdout.head, &answer) {
                return Ok(Some(answer));
            }
            self.subject.fall_back();
        }
        if let Some(other) = ask(Mode::Fresh)?
            && !self.comparison.accepts(case, &answer, &other)?
        {
            let [first, second] = [&answer, &other].map(|it| excerpt(it));
            let (name, on, input) = (&self.name, on(case), indented(&case.text()));
            bail!("{name} prints `{first}` in one run and `{second}` in another {on}:\n{input}");
        }
        Ok(Some(answer))
    }

    fn remark(&self) -> Option<String> {
        self.timing.remark(&self.name)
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
