//! Asks a checker in testlib's conventions.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, bail};
use sharkfuzz_describe::excerpt;

use crate::case::Case;
use crate::execution::{End, Execution, Mode};
use crate::program::{Helper, Job};
use crate::text::indented;

/// Wrong answer, presentation error, extra output, missing output. 3 is the checker's failure.
const REJECTIONS: [i32; 4] = [1, 2, 4, 8];

const NONSENSE: &str = "?! nonsense -987654321";

const FILES: [&str; 3] = ["case.in", "actual.out", "expected.out"];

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
        Ok(Some(message(&run)))
    }

    /// The same with an empty answer file. Many checkers need an answer, and reject anything
    /// without one. So a rejection counts only if it stands with the output as its own answer.
    pub(super) fn objection_alone(
        &self,
        case: &Case,
        actual: &str,
        mode: Mode,
    ) -> Result<Option<String>> {
        let input = case.text();
        let alone = self.run([&input, actual, ""], mode)?;
        if alone.end == End::Finished {
            return Ok(None);
        }
        let with_itself = self.run([&input, actual, actual], mode)?;
        if is_rejection(&with_itself) {
            return Ok(Some(message(&with_itself)));
        }
        self.first_abstention.get_or_init(|| alone.quote());
        Ok(None)
    }

    pub(super) fn accepts_nonsense(&self, case: &Case, expected: &str) -> Result<bool> {
        let run = self.run(
            [&case.text(), &format!("{NONSENSE}\n"), expected],
            Mode::Fastest,
        )?;
        Ok(run.end == End::Finished)
    }

    pub(super) fn blame_for_nonsense(&self, case: &Case) -> anyhow::Error {
        anyhow!(
            "{} accepts even the output `{NONSENSE}`, so no pass can rest on it; it must exit with 1 to reject. The input was:\n{}",
            self.helper,
            indented(&case.text())
        )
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

    /// For the first of these runs, whether it has ended well and one warm batch accepts it.
    pub(super) fn accepted(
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

    fn job<'a>(&self, files: &'a [(&str, &str)]) -> Job<'a> {
        Job {
            args: &FILES,
            files,
            ..self.helper.job("")
        }
    }

    /// `texts` are those of [`FILES`].
    fn run(&self, texts: [&str; 3], mode: Mode) -> Result<Execution> {
        let files = files(texts);
        match mode {
            Mode::Fastest => self.helper.run_fast(&self.job(&files)),
            _ => self.helper.execute(&self.job(&files), Mode::Fresh),
        }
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

fn message(run: &Execution) -> String {
    let printed = run.stdout.head.trim().lines().next_back();
    let printed = printed.map(|line| sharkfuzz_describe::first_letters(line, 200));
    run.last_message().or(printed).unwrap_or_default()
}
