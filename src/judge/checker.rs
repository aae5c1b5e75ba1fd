//! Asks a checker in testlib's conventions.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};

use crate::case::Case;
use crate::execution::{End, Execution, Mode};
use crate::program::{Helper, Job};
use crate::text::{excerpt, indented};

/// Wrong answer, presentation error, extra output, missing output. 3 is the checker's failure.
const REJECTIONS: [i32; 4] = [1, 2, 4, 8];

#[derive(Clone)]
pub(crate) struct Checker {
    helper: Arc<Helper>,
    /// What it said when it first could not judge without a right answer.
    first_abstention: Arc<OnceLock<String>>,
}

impl Checker {
    pub(crate) fn new(helper: Arc<Helper>) -> Self {
        Self {
            helper,
            first_abstention: Arc::default(),
        }
    }

    /// Its message, which may be empty, if it rejects the output.
    pub(super) fn objection(
        &self,
        case: &Case,
        expected: &str,
        actual: &str,
    ) -> Result<Option<String>> {
        let (input, checker) = (case.text(), &self.helper);
        let rejection = |output: &str| match self.run(&input, expected, output)? {
            run if run.end == End::Finished => Ok(None),
            run if is_rejection(&run) => Ok(Some(run)),
            run => {
                let on = format!("on the output `{}` for this input", excerpt(output));
                Err(run.error(checker, &on, Some(&input)))
            }
        };
        let Some(run) = rejection(actual)? else {
            return Ok(None);
        };
        // A checker that rejects everything would condemn any program.
        if let Some(own) = rejection(expected)? {
            let (input, quote) = (indented(&input), own.quote());
            bail!(
                "{checker} rejects the right program's own output on this input:\n{input}{quote}"
            );
        }
        Ok(Some(message(&run)))
    }

    /// The same with an empty answer file. Many checkers need an answer, and reject anything
    /// without one. So a rejection counts only if it stands with the output as its own answer.
    pub(super) fn objection_alone(&self, case: &Case, actual: &str) -> Result<Option<String>> {
        let input = case.text();
        let alone = self.run(&input, "", actual)?;
        if alone.end == End::Finished {
            return Ok(None);
        }
        let with_itself = self.run(&input, actual, actual)?;
        if is_rejection(&with_itself) {
            return Ok(Some(message(&with_itself)));
        }
        self.first_abstention.get_or_init(|| alone.quote());
        Ok(None)
    }

    /// Whether it has judged every output that had no right answer.
    pub(crate) fn has_judged_alone(&self) -> bool {
        self.first_abstention.get().is_none()
    }

    pub(crate) fn remark(&self) -> Option<String> {
        let (checker, quote) = (&self.helper, self.first_abstention.get()?);
        Some(format!(
            "{checker} could not judge some outputs without a right answer{quote}"
        ))
    }

    fn run(&self, input: &str, expected: &str, actual: &str) -> Result<Execution> {
        let files = [
            ("case.in", input),
            ("actual.out", actual),
            ("expected.out", expected),
        ];
        let job = Job {
            args: &files.map(|(name, _)| name),
            files: &files,
            ..self.helper.job("")
        };
        self.helper.execute(&job, Mode::Fresh)
    }
}

fn is_rejection(run: &Execution) -> bool {
    let End::Crashed(crash) = &run.end else {
        return false;
    };
    crash.exit_code.is_some_and(|it| REJECTIONS.contains(&it))
}

fn message(run: &Execution) -> String {
    let printed = run.stdout.head.trim().lines().next_back();
    let printed = printed.map(|line| sharkfuzz_problems::excerpt(line, 200));
    run.last_message().or(printed).unwrap_or_default()
}
