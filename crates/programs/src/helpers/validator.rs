//! Asks the problem's validators whether an input is legal.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use sharkfuzz_describe::Text;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::input::Validator;
use sharkfuzz_engine::input::file::load_part;
use sharkfuzz_engine::regex;
use sharkfuzz_engine::schedule::account::{self, Part};
use sharkfuzz_engine::subject::Subject;
use sharkfuzz_engine::subject::execution::{End, Execution, Mode};
use sharkfuzz_engine::subject::observation::Constants;

use super::checktestdata::{self, Script};
use super::helper::{Helper, ICPC_ACCEPTS, borrowed, last_words};
use crate::source::Syntax;
use crate::source::constants::constants;

/// Errors that come from a program's own text, whatever its input.
const OWN_FAULTS: [&str; 5] = [
    "AttributeError",
    "ImportError",
    "ModuleNotFoundError",
    "NameError",
    "ReferenceError",
];

/// An input is legal if every script accepts it, and every program does with one set of arguments.
pub(crate) struct Validators {
    scripts: Vec<Script>,
    /// The numbers that the scripts name.
    script_constants: Vec<i128>,
    programs: Vec<Arc<Helper>>,
    /// One set for each group of tests that has rules of its own. There is at least one.
    argument_sets: Vec<Vec<String>>,
}

/// Why an input is illegal, and its line if that is known.
type Objection = (String, Option<usize>);

impl Validators {
    /// `helper` makes the helper for a validator that is no script.
    pub(crate) fn new<'a>(
        paths: impl Iterator<Item = &'a Path>,
        mut argument_sets: Vec<Vec<String>>,
        mut helper: impl FnMut(&Path, usize) -> Arc<Helper>,
    ) -> Result<Self> {
        if argument_sets.is_empty() {
            argument_sets.push(Vec::new());
        }
        let (mut scripts, mut script_constants, mut programs) = (vec![], vec![], vec![]);
        for path in paths {
            if path.extension().is_some_and(|it| it == "ctd") {
                let text = load_part(path, checktestdata::SIZE_LIMIT)?;
                scripts.push(Script::parse(&text)?);
                let as_python = text.as_str().replace('^', "**");
                script_constants.extend(numbers_in(constants(&as_python, Syntax::Python)));
            } else {
                programs.push(helper(path, argument_sets[0].len()));
            }
        }
        Ok(Self {
            scripts,
            script_constants,
            programs,
            argument_sets,
        })
    }

    /// The numbers in the validators' sources, among which are the problem's limits.
    pub(crate) fn constants(&self) -> Vec<i128> {
        let programs = self.programs.iter();
        let numbers = programs.flat_map(|it| numbers_in(it.inspector().constants()));
        numbers.chain(self.script_constants.clone()).collect()
    }

    /// Whether the validators accept a case that may have any form. If one hangs on a wrong count, it
    /// has said no.
    pub(crate) fn accepts_guess(&self, case: &Case) -> Result<bool> {
        let input = case.text();
        // A validator gets a second, and another for each megabyte.
        let timeout = Duration::from_micros(1_000_000 + input.len() as u64);
        let objection = self.objection_by(&input, |program, args| {
            let job = program.job(&input).with_args(args).with_timeout(timeout);
            let run = program.execute(&job, Mode::Fastest)?;
            Ok((run.end != End::Finished).then(String::new))
        });
        Ok(objection?.is_none())
    }

    /// `ask` gives the objection of one program with these arguments.
    fn objection_by(
        &self,
        input: &str,
        ask: impl Fn(&Helper, &[&str]) -> Result<Option<String>>,
    ) -> Result<Option<Objection>> {
        for script in &self.scripts {
            if let Some(rejection) = script.rejection(input)? {
                return Ok(Some((rejection.cause, Some(rejection.line))));
            }
        }
        let mut last = None;
        for args in &self.argument_sets {
            let args = borrowed(args);
            let mut objections = self.programs.iter().map(|it| ask(it, &args));
            last = objections.find_map(Result::transpose).transpose()?;
            if last.is_none() {
                break;
            }
        }
        Ok(last.map(|it| (it, None)))
    }

    fn objection_to(&self, case: &Case, is_confirmed: bool) -> Result<Option<Objection>> {
        let input = case.text();
        let ask = |program: &Helper, args: &[&str]| {
            let job = program.job(&input).with_args(args);
            let run = match is_confirmed {
                true => program.run_confirmed(&job, Mode::Fastest)?,
                false => program.execute(&job, Mode::Fastest)?,
            };
            objection_in(program, &run, &input)
        };
        account::charge(Part::Validator, || self.objection_by(&input, ask))
    }

    fn count_ahead(&self, cases: &[Case]) -> Result<usize> {
        let mut inputs = Vec::from_iter(cases.iter().map(Case::text));
        let args = borrowed(&self.argument_sets[0]);
        for program in &self.programs {
            let jobs = Vec::from_iter(inputs.iter().map(|it| program.job(it).with_args(&args)));
            let runs = program.run_ahead(&jobs)?.into_iter();
            inputs.truncate(runs.take_while(|run| run.end == End::Finished).count());
        }
        for (count, input) in inputs.iter().enumerate() {
            if self.objection_by(input, |_, _| Ok(None))?.is_some() {
                return Ok(count);
            }
        }
        Ok(inputs.len())
    }
}

impl Validator for Validators {
    fn check(&self, case: Case, text: &Text) -> Result<Case> {
        let Some((cause, line)) = self.objection_to(&case, true)? else {
            return Ok(case);
        };
        let mut error = text.error(0, cause);
        // A description may have laid the input out anew, and then the validator's line is another.
        error.line = line.filter(|_| case.text() == text.as_written());
        Err(error.into())
    }

    fn accepts_ahead(&self, cases: &[Case]) -> Result<usize> {
        account::charge(Part::Validator, || self.count_ahead(cases))
    }

    fn objection(&self, case: &Case) -> Result<Option<String>> {
        Ok(self.objection_to(case, false)?.map(|it| it.0))
    }
}

/// A limit may also stand in a pattern, as in `[a-z]{1,1000}`.
fn numbers_in(constants: Constants) -> Vec<i128> {
    let counts = constants
        .strings
        .iter()
        .flat_map(|it| regex!(r"(\d+)\}").captures_iter(it));
    let counts = Vec::from_iter(counts.filter_map(|it| it[1].parse::<u32>().ok().map(i128::from)));
    [constants.numbers, counts].concat()
}

/// Nearly any crash is a rejection, so that `assert` will do for a validator.
fn objection_in(program: &Helper, run: &Execution, input: &str) -> Result<Option<String>> {
    let crash = match &run.end {
        End::Finished => return Ok(None),
        End::Crashed(crash) if crash.exit_code == Some(ICPC_ACCEPTS) => bail!(
            "{program} exits with 0 on some inputs and with {ICPC_ACCEPTS} on others, and only one code can accept"
        ),
        End::Crashed(crash) if !OWN_FAULTS.contains(&crash.error.as_str()) => crash,
        _ => return Err(run.error(program, "on this input", Some(input))),
    };
    let words = last_words(run).unwrap_or_else(|| crash.error.clone());
    let words = words.trim_start_matches("FAIL ");
    let place = crash.line.map(|line| format!(" at its line {line}"));
    let place = place.unwrap_or_default();
    Ok(Some(format!("{program} rejects it{place}: {words}")))
}
