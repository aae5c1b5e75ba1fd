//! A problem that the user brings: a problem file, a testcase.ac folder, or loose scripts.
//!
//! All three come down to the same [parts](parts::Parts). With a [description](description), cases
//! are read, generated and shrunk by it; without, they are text that a generator prints and that
//! is shrunk by [guessing](guess) its structure.

mod args;
mod case;
mod description;
mod file;
mod folder;
mod fuzz;
mod guess;
mod helper;
mod judge;
mod parts;
mod reference;
mod steps;
mod supply;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use sharkfuzz_problems::{InputError, Pass, Text, TimeLimit, Weight};

use crate::problem::{Cases, Problem};
use crate::program;
use crate::verdict::same_tokens;
pub(crate) use args::Args;
use case::{Case, Origin};
use description::{Caps, Description};
use file::ProblemFile;
use folder::Fixed;
pub(crate) use fuzz::fuzz_parser;
use helper::Helper;
use parts::Parts;
use reference::Reference;

/// What `sharkfuzz init` writes.
pub(crate) const STARTER: &str = include_str!("starter.toml");

/// The most bytes in an input, or in a helper's output.
pub(crate) const INPUT_LIMIT: u64 = 64 << 20;

/// How to run a problem's helpers.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) program: program::Options,
    pub(crate) timeout: Duration,
}

pub(crate) struct Custom {
    name: String,
    arguments: Vec<String>,
    settings: Settings,
    file: Option<ProblemFile>,
    description: Option<Description>,
    caps: Caps,
    reference: Option<Reference>,
    validator: Option<Helper>,
    checker: Option<Helper>,
    generators: Vec<Helper>,
    fixed: Vec<Fixed>,
    is_testcase_ac: bool,
    tolerance: Option<f64>,
    time_limit: Option<TimeLimit>,
    samples: OnceLock<Vec<Case>>,
    shrank_blindly: AtomicBool,
    /// A file that the subject failed on, and that nothing shows to be legal.
    unchecked: OnceLock<Arc<str>>,
}

impl Custom {
    /// Opens a problem file or folder, or with no path the scripts that `args` names. Helpers are
    /// compiled when they are first needed.
    pub(crate) fn open(path: Option<&Path>, args: &Args, settings: &Settings) -> Result<Self> {
        let parts = Parts::gather(path, args)?;
        let mut settings = settings.clone();
        settings
            .program
            .include_dirs
            .extend(parts::find_testlib(args.testlib.as_deref(), &parts)?);
        let caps = match &parts.description {
            _ if args.caps.is_empty() => Caps::default(),
            Some(description) if parts.generators.is_empty() => description
                .caps(&args.caps)
                .map_err(|cause| anyhow!(cause))?,
            _ => bail!(
                "--max caps the fields of a problem file, but these cases come from a generator; try --profile tiny"
            ),
        };
        let helper = |role| {
            let settings = &settings;
            move |path| Helper::new(role, path, settings)
        };
        Ok(Self {
            name: parts
                .name
                .context("name a problem, or a right program with --ref")?,
            arguments: args.words(path),
            file: parts.file,
            description: parts.description,
            caps,
            reference: parts
                .reference
                .map(helper("the right program"))
                .map(Reference::new),
            validator: parts.validator.map(helper("the validator")),
            checker: parts.checker.map(helper("the checker")),
            generators: parts
                .generators
                .into_iter()
                .map(helper("the generator"))
                .collect(),
            fixed: parts.fixed,
            is_testcase_ac: parts.is_testcase_ac,
            tolerance: parts.tolerance,
            time_limit: parts.time_limit,
            samples: OnceLock::new(),
            shrank_blindly: AtomicBool::new(false),
            unchecked: OnceLock::new(),
            settings,
        })
    }

    fn reference(&self) -> Result<&Reference> {
        let hint = if self.file.is_some() {
            "with `reference` in its file, or "
        } else {
            ""
        };
        self.reference.as_ref().with_context(|| {
            format!(
                "{} has no right program; name one {hint}with --ref",
                self.name
            )
        })
    }

    /// The inner error is for an illegal input, the outer for a validator that fails.
    fn parse(&self, text: &Text) -> Result<Result<Case, InputError>> {
        let case = match self
            .description
            .as_ref()
            .map(|description| description.read(text))
        {
            Some(Ok(case)) => case,
            Some(Err(error)) => return Ok(Err(error)),
            None => self.plain(text.as_str()),
        };
        let Some(validator) = &self.validator else {
            return Ok(Ok(case));
        };
        let run = validator.run_fast(&validator.job(case.text()))?;
        Ok(
            judge::objection(validator, &run, case.text())?.map_or(Ok(case), |objection| {
                let mut error = text.error(0, objection);
                error.line = None;
                Err(error)
            }),
        )
    }

    /// Space at the end of a line or of the input may mean something. But testcase.ac drops it, and
    /// its validators count on that.
    fn plain(&self, text: &str) -> Case {
        if !self.is_testcase_ac || self.validator.is_none() {
            return Case::plain(text);
        }
        let lines: Vec<&str> = text.trim_end().lines().map(str::trim_end).collect();
        Case::plain(&lines.join("\n"))
    }

    /// Passes an answer on, unless the case came with another.
    fn agreed(&self, case: &Case, answer: Option<String>) -> Result<Option<String>> {
        if let (
            Some(answer),
            Origin::Fixed {
                name,
                answer: Some(stored),
            },
        ) = (&answer, &case.origin)
            && !same_tokens(answer, stored)
            && !self.accepts(case, stored, answer)?
        {
            let (program, answer, stored) = (
                &self.reference()?.helper,
                excerpt(answer.trim()),
                excerpt(stored.trim()),
            );
            bail!(
                "{program} prints `{answer}` for {name}, but the answer stored with it is `{stored}`"
            );
        }
        Ok(answer)
    }
}

impl Problem for Custom {
    type Case = Case;

    fn name(&self) -> &str {
        &self.name
    }

    fn arguments(&self) -> Vec<String> {
        self.arguments.clone()
    }

    fn profiles(&self) -> Vec<(&'static str, &'static str)> {
        let about = match self.generators.is_empty() {
            true => [
                "all sizes, mostly small",
                "the three least values of each size",
                "every size at its limit",
            ],
            false => [
                "whatever the generator prints",
                "the smallest of each 8 that it prints",
                "the largest of each 8 that it prints",
            ],
        };
        ["mixed", "tiny", "max"].into_iter().zip(about).collect()
    }

    fn input_limit(&self) -> u64 {
        INPUT_LIMIT
    }

    fn read(&self, text: &Text) -> Result<Case> {
        let mut case = self.parse(text)??;
        case.origin = Origin::Given(text.origin().into());
        Ok(case)
    }

    fn fixed_cases(&self) -> Result<Vec<Case>> {
        let mut cases = self
            .fixed
            .iter()
            .map(|fixed| self.load_fixed(fixed))
            .collect::<Result<Vec<_>>>()?;
        // Of two equal cases only the first is run, so that must be the one with an answer.
        let lacks_answer = |case: &Case| matches!(case.origin, Origin::Fixed { answer: None, .. });
        cases.sort_by_key(|case| (case.weight(), lacks_answer(case)));
        Ok(cases)
    }

    fn block(&self, profile: &str, seed: u64, number: u64) -> Cases<'_, Case> {
        self.cases(profile, seed, number)
    }

    fn weight(&self, case: &Case) -> Weight {
        case.weight()
    }

    fn work(&self, case: &Case) -> u64 {
        case.text().len() as u64
    }

    fn passes<'a>(&'a self, case: &'a Case) -> Vec<Pass<'a, Case>> {
        // Another case that fails alike may lead where no edit of this one does.
        let others = Pass::new(supply::SAMPLES, |index| self.samples().get(index).cloned());
        let passes = match (&self.description, case.columns(), &self.validator) {
            (Some(description), Some(columns), _) => description.passes(columns),
            (.., Some(_)) => guess::passes(case.text()),
            (.., None) => {
                self.shrank_blindly.store(true, Ordering::Relaxed);
                if let Origin::Given(name) = &case.origin {
                    self.unchecked.get_or_init(|| Arc::clone(name));
                }
                Vec::new()
            }
        };
        passes.into_iter().chain([others]).collect()
    }

    fn admits(&self, candidate: &Case) -> Result<bool> {
        match &self.validator {
            // It would not be the same input when it is read back from the corpus.
            Some(_) if self.is_testcase_ac && candidate.text().ends_with("\n\n") => Ok(false),
            Some(validator) => judge::admits(validator, candidate.text()),
            None => Ok(true),
        }
    }

    fn answer(&self, case: &Case) -> Result<Option<String>> {
        self.agreed(case, self.reference()?.answer(case)?)
    }

    fn confirmed_answer(&self, case: &Case) -> Result<Option<String>> {
        let is_as_good = |first: &str, second: &str| self.accepts(case, first, second);
        self.agreed(case, self.reference()?.confirmed_answer(case, is_as_good)?)
    }

    fn accepts(&self, case: &Case, expected: &str, actual: &str) -> Result<bool> {
        match &self.checker {
            Some(checker) => judge::accepts(checker, case.text(), expected, actual),
            None => Ok(self
                .tolerance
                .is_some_and(|tolerance| judge::is_close(expected, actual, tolerance))),
        }
    }

    fn time_limit(&self) -> Option<TimeLimit> {
        self.time_limit
    }

    fn has_one_answer(&self) -> bool {
        self.checker.is_none() && self.tolerance.is_none()
    }

    fn warm_up(&self, jobs: usize) -> Result<()> {
        let on_stdin = std::iter::once(&self.reference()?.helper).chain(&self.validator);
        let helpers = on_stdin.map(|helper| (helper, jobs)).chain(
            self.generators
                .iter()
                .chain(&self.checker)
                .map(|helper| (helper, 0)),
        );
        // A helper that includes testlib.h takes seconds to compile.
        std::thread::scope(|scope| {
            let builds: Vec<_> = helpers
                .map(|(helper, hosts)| scope.spawn(move || helper.program()?.warm_up(hosts)))
                .collect();
            builds.into_iter().try_for_each(|build| {
                build
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn remarks(&self) -> Vec<String> {
        let advice = match self
            .description
            .as_ref()
            .filter(|_| self.generators.is_empty())
        {
            Some(description) => format!(
                "cap the sizes with --max {}=..., or raise --timeout",
                description.first_size().unwrap_or("N")
            ),
            None => "have the generator print smaller ones, try --profile tiny, or raise --timeout"
                .to_owned(),
        };
        let helpers = self
            .reference
            .iter()
            .map(|reference| &reference.helper)
            .chain(&self.validator);
        let mut remarks: Vec<String> = helpers.flat_map(Helper::remarks).collect();
        remarks.extend(
            self.reference
                .as_ref()
                .and_then(|reference| reference.remark(&advice)),
        );
        if self.shrank_blindly.load(Ordering::Relaxed) {
            remarks.push(
                "with no validator an edited input might be illegal, so only the generator's own were tried; \
                 to shrink further, add --validator FILE or describe the input (sharkfuzz init)"
                    .to_owned(),
            );
        }
        remarks.extend(self.unchecked.get().map(|name| {
            format!(
                "nothing shows that {name} is a legal input; if a faulty generator left it in the corpus, delete it"
            )
        }));
        remarks.extend(self.description.as_ref().and_then(Description::remark));
        remarks
    }
}

/// A helper's text, fit for one line of a terminal.
fn cut_short(text: &str, most: usize) -> String {
    let visible = |letter: char| if letter.is_control() { ' ' } else { letter };
    let mut short: String = text.chars().take(most).map(visible).collect();
    if text.chars().nth(most).is_some() {
        short.push_str("...");
    }
    short
}

fn excerpt(text: &str) -> String {
    cut_short(text, 24)
}

/// The start of an input, indented for an error message.
fn shown(input: &str) -> String {
    const LINES: usize = 20;
    let mut lines: Vec<String> = input
        .lines()
        .take(LINES)
        .map(|line| format!("    {}", cut_short(line, 100)))
        .collect();
    match input.lines().count() {
        0 => lines.push("    (nothing)".to_owned()),
        1..=LINES => {}
        all => lines.push(format!("    ... and {} more lines", all - LINES)),
    }
    lines.join("\n")
}
