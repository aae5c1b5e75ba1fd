//! Asks a checker in testlib's conventions.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use sharkfuzz_describe::excerpt;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::judge::comparison::Checker;
use sharkfuzz_engine::subject::execution::{End, Execution, Mode};
use sharkfuzz_engine::text::indented;

use super::helper::{Helper, last_words};
use crate::process::job::Job;

/// The exit codes for a wrong answer, a presentation error, extra output and missing output.
/// Code 3 means that the checker itself has failed.
const REJECTIONS: [i32; 4] = [1, 2, 4, 8];

const NONSENSE: &str = "?! nonsense -987654321";

const FILES: [&str; 3] = ["case.in", "actual.out", "expected.out"];

pub(crate) struct CheckerProgram {
    helper: Arc<Helper>,
    /// What the checker said when it first could not judge without a right answer.
    first_abstention: OnceLock<String>,
}

impl CheckerProgram {
    pub(crate) fn new(helper: Arc<Helper>) -> Self {
        Self {
            helper,
            first_abstention: OnceLock::new(),
        }
    }

    fn objection_given_answer(
        &self,
        case: &Case,
        expected: &str,
        actual: &str,
        mode: Mode,
    ) -> Result<Option<String>> {
        let (input, checker) = (case.text(), &self.helper);
        let rejection = |output: &str| match self.run([&input, output, expected], mode)? {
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
        Ok(Some(last_words(&run).unwrap_or_default()))
    }

    /// Judges with an empty answer file. Many checkers need an answer, and reject anything
    /// without one. So a rejection counts only if it stands with the output as its own answer.
    fn objection_alone(&self, case: &Case, actual: &str, mode: Mode) -> Result<Option<String>> {
        let input = case.text();
        let alone = self.run([&input, actual, ""], mode)?;
        if alone.end == End::Finished {
            return Ok(None);
        }
        let with_itself = self.run([&input, actual, actual], mode)?;
        if is_rejection(&with_itself) {
            return Ok(Some(last_words(&with_itself).unwrap_or_default()));
        }
        self.first_abstention.get_or_init(|| alone.quote());
        Ok(None)
    }

    fn job<'a>(&self, files: &'a [(&str, &str)]) -> Job<'a> {
        let job = self.helper.job("").with_args(&FILES);
        Job { files, ..job }
    }

    /// Runs the checker on these texts of the [`FILES`].
    fn run(&self, texts: [&str; 3], mode: Mode) -> Result<Execution> {
        self.helper.run_confirmed(&self.job(&files(texts)), mode)
    }
}

impl Checker for CheckerProgram {
    fn objection(
        &self,
        case: &Case,
        expected: Option<&str>,
        actual: &str,
        mode: Mode,
    ) -> Result<Option<String>> {
        match expected {
            Some(expected) => self.objection_given_answer(case, expected, actual, mode),
            None => self.objection_alone(case, actual, mode),
        }
    }

    fn accepted(
        &self,
        cases: &[Case],
        answers: &[Option<String>],
        runs: &[Execution],
    ) -> Result<Vec<bool>> {
        let inputs: Vec<_> = cases.iter().take(runs.len()).map(Case::text).collect();
        let all = (inputs.iter().zip(answers).zip(runs))
            .take_while(|(_, run)| run.end == End::Finished && run.stdout.omitted == 0);
        let files: Vec<_> = all
            .map(|((input, answer), run)| {
                files([input, &run.stdout.head, answer.as_deref().unwrap_or("")])
            })
            .collect();
        let jobs: Vec<_> = files.iter().map(|it| self.job(it)).collect();
        let verdicts = self.helper.run_ahead(&jobs)?;
        Ok(verdicts.iter().map(|it| it.end == End::Finished).collect())
    }

    fn audit(&self, passes: &[(&Case, String)]) -> Result<()> {
        let nonsense = format!("{NONSENSE}\n");
        for (case, expected) in passes {
            let run = self.run([&case.text(), &nonsense, expected], Mode::Fastest)?;
            if run.end != End::Finished {
                return Ok(());
            }
        }
        let Some((case, _)) = passes.last() else {
            return Ok(());
        };
        bail!(
            "{} accepts even the output `{NONSENSE}`, so no pass can rest on it; it must exit with 1 to reject. The input was:\n{}",
            self.helper,
            indented(&case.text())
        )
    }

    fn judges_alone(&self) -> bool {
        self.first_abstention.get().is_none()
    }

    fn remark(&self) -> Option<String> {
        let (checker, quote) = (&self.helper, self.first_abstention.get()?);
        Some(format!(
            "{checker} could not judge some outputs without a right answer{quote}"
        ))
    }
}

fn files(texts: [&str; 3]) -> [(&'static str, &str); 3] {
    std::array::from_fn(|index| (FILES[index], texts[index]))
}

fn is_rejection(run: &Execution) -> bool {
    let End::Crashed(crash) = &run.end else {
        return false;
    };
    crash.exit_code.is_some_and(|it| REJECTIONS.contains(&it))
}
