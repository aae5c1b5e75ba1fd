//! Asks a checker, by the contract of testlib or by that of ICPC and Kattis.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use sharkfuzz_describe::excerpt;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::judge::comparison::Checker;
use sharkfuzz_engine::regex;
use sharkfuzz_engine::subject::execution::{End, Execution, Mode};
use sharkfuzz_engine::text::indented;

use super::helper::{Contract, Helper, ICPC_ACCEPTS, last_words};
use crate::process::job::Job;

/// testlib's exit codes for a wrong answer, a presentation error, extra output and missing output.
/// Code 3 means that the checker itself has failed.
const TESTLIB_REJECTIONS: [i32; 4] = [1, 2, 4, 8];
const ICPC_REJECTS: i32 = 43;

const NONSENSE: &str = "?! nonsense -987654321";

const FILES: [&str; 3] = ["case.in", "actual.out", "expected.out"];

/// An ICPC checker gets the input, the answer and a folder for feedback. The output comes on stdin.
const ICPC_ARGUMENTS: [&str; 3] = [FILES[0], FILES[2], "./"];

/// Which scores are better, where a checker gives any.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Objective {
    Max,
    Min,
}

pub(crate) struct CheckerProgram {
    helper: Arc<Helper>,
    /// The arguments that follow those of the contract.
    flags: Vec<String>,
    /// Whether an ICPC checker writes a score, and which is better.
    objective: Option<Objective>,
    /// Whether outputs lose the space at their line ends first, as the checkers of testcase.ac expect.
    trims: bool,
    /// What the checker said when it first could not judge without a right answer.
    first_abstention: OnceLock<String>,
}

/// What the checker has made of one output.
enum Ruling {
    Accepted,
    Scored(f64),
    Rejected,
    /// The checker itself has failed.
    Failed,
}

impl CheckerProgram {
    pub(crate) const ARGUMENTS: usize = FILES.len();

    pub(crate) fn new(
        helper: Arc<Helper>,
        flags: Vec<String>,
        objective: Option<Objective>,
        trims: bool,
    ) -> Self {
        Self {
            helper,
            flags,
            objective,
            trims,
            first_abstention: OnceLock::new(),
        }
    }

    fn ruling(&self, run: &Execution) -> Ruling {
        let is_icpc = self.helper.contract.get() == Some(&Contract::Icpc);
        let score = match is_icpc {
            true => (run.stdout.head.split_whitespace().next_back())
                .filter(|_| self.objective.is_some() && run.end == End::Finished),
            false => regex!(r"(?m)^(?:points |partially correct \()([-+.\deE]+)")
                .captures(&run.stderr_tail)
                .and_then(|it| Some(it.get(1)?.as_str())),
        };
        let rejections: &[i32] = match is_icpc {
            true => &[ICPC_REJECTS],
            false => &TESTLIB_REJECTIONS,
        };
        match (score.and_then(|it| it.parse().ok()), &run.end) {
            (Some(score), _) => Ruling::Scored(score),
            (_, End::Finished) => Ruling::Accepted,
            (_, End::Crashed(it)) if it.exit_code.is_some_and(|it| rejections.contains(&it)) => {
                Ruling::Rejected
            }
            _ => Ruling::Failed,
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
        let judge = |output: &str| {
            let run = self.run([&input, output, expected], mode)?;
            match self.ruling(&run) {
                Ruling::Failed => {
                    let on = format!("on the output `{}` for this input", excerpt(output));
                    Err(run.error(checker, &on, Some(&input)))
                }
                ruling => Ok((ruling, run)),
            }
        };
        let (ruling, run) = judge(actual)?;
        if let Ruling::Accepted = ruling {
            return Ok(None);
        }
        Ok(match (ruling, judge(expected)?) {
            // A checker that rejects everything would condemn any program.
            (_, (Ruling::Rejected, own)) => {
                let (input, quote) = (indented(&input), own.quote());
                bail!(
                    "{checker} rejects the right program's own output on this input:\n{input}{quote}"
                );
            }
            (Ruling::Scored(score), (Ruling::Scored(best), _)) => {
                let is_worse = match self.objective {
                    Some(Objective::Min) => score > best,
                    _ => score < best,
                };
                is_worse.then(|| format!("it scores {score}, and the right answer {best}"))
            }
            _ => Some(last_words(&run).unwrap_or_default()),
        })
    }

    /// Judges with an empty answer file. Many checkers need an answer, and reject anything
    /// without one. So a rejection counts only if it stands with the output as its own answer.
    fn objection_alone(&self, case: &Case, actual: &str, mode: Mode) -> Result<Option<String>> {
        let input = case.text();
        let alone = self.run([&input, actual, ""], mode)?;
        if let Ruling::Accepted = self.ruling(&alone) {
            return Ok(None);
        }
        let with_itself = self.run([&input, actual, actual], mode)?;
        if let Ruling::Rejected = self.ruling(&with_itself) {
            return Ok(Some(last_words(&with_itself).unwrap_or_default()));
        }
        self.first_abstention.get_or_init(|| alone.quote());
        Ok(None)
    }

    /// The checker's contract. If none is stated, one run by that of ICPC shows whether it is kept.
    fn contract(&self, texts: [&str; 3]) -> Result<Contract> {
        if let Some(&known) = self.helper.contract.get() {
            return Ok(known);
        }
        let (files, args) = (files(texts), self.arguments(Contract::Icpc));
        let code = self
            .helper
            .exit_code(&self.job(Contract::Icpc, &files, &args))?;
        Ok(*self.helper.contract.get_or_init(|| match code {
            Some(ICPC_ACCEPTS | ICPC_REJECTS) => Contract::Icpc,
            _ => Contract::Testlib,
        }))
    }

    fn arguments(&self, contract: Contract) -> Vec<&str> {
        let own = match contract {
            Contract::Testlib => FILES,
            Contract::Icpc => ICPC_ARGUMENTS,
        };
        let flags = self.flags.iter().map(String::as_str);
        own.into_iter().chain(flags).collect()
    }

    fn job<'a>(&self, contract: Contract, files: &'a Files<'a>, args: &'a [&'a str]) -> Job<'a> {
        let stdin = match contract {
            Contract::Testlib => "",
            Contract::Icpc => files[1].1,
        };
        let job = self.helper.job(stdin).with_args(args);
        Job { files, ..job }
    }

    fn as_judged<'a>(&self, output: &'a str) -> Cow<'a, str> {
        let lines = output.trim_ascii_end().lines();
        match self.trims {
            true => String::from_iter(lines.flat_map(|it| [it.trim_ascii_end(), "\n"])).into(),
            false => output.into(),
        }
    }

    /// Runs the checker on these texts of the [`FILES`].
    fn run(&self, texts: [&str; 3], mode: Mode) -> Result<Execution> {
        let [actual, expected] = [texts[1], texts[2]].map(|it| self.as_judged(it));
        let texts = [texts[0], &actual, &expected];
        let contract = self.contract(texts)?;
        let (files, args) = (files(texts), self.arguments(contract));
        (self.helper).run_confirmed(&self.job(contract, &files, &args), mode)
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
        let all = (cases.iter().zip(answers).zip(runs))
            .take_while(|(_, run)| run.end == End::Finished && run.stdout.omitted == 0);
        let texts = Vec::from_iter(all.map(|((case, answer), run)| {
            let outputs = [&*run.stdout.head, answer.as_deref().unwrap_or("")];
            (case.text(), outputs.map(|it| self.as_judged(it)))
        }));
        let files = Vec::from_iter(
            texts
                .iter()
                .map(|(input, it)| files([input, &it[0], &it[1]])),
        );
        let Some(first) = files.first() else {
            return Ok(Vec::new());
        };
        let contract = self.contract(first.map(|it| it.1))?;
        let args = self.arguments(contract);
        let jobs = Vec::from_iter(files.iter().map(|it| self.job(contract, it, &args)));
        let is_accepted = |run| matches!(self.ruling(run), Ruling::Accepted);
        Ok(Vec::from_iter(
            self.helper.run_ahead(&jobs)?.iter().map(is_accepted),
        ))
    }

    fn audit(&self, passes: &[(&Case, String)]) -> Result<()> {
        let nonsense = format!("{NONSENSE}\n");
        for (case, expected) in passes {
            let run = self.run([&case.text(), &nonsense, expected], Mode::Fastest)?;
            if !matches!(self.ruling(&run), Ruling::Accepted) {
                return Ok(());
            }
        }
        let Some((case, _)) = passes.last() else {
            return Ok(());
        };
        let code = match self.helper.contract.get() {
            Some(Contract::Icpc) => ICPC_REJECTS,
            _ => TESTLIB_REJECTIONS[0],
        };
        bail!(
            "{} accepts even the output `{NONSENSE}`, so no pass can rest on it; it must exit with {code} to reject. The input was:\n{}",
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

/// The name and the text of each of the [`FILES`].
type Files<'a> = [(&'a str, &'a str); 3];

fn files(texts: [&str; 3]) -> Files<'_> {
    std::array::from_fn(|index| (FILES[index], texts[index]))
}
