//! Makes a problem of what the user brings: a problem file, a statement, a testcase.ac folder, or loose scripts.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sharkfuzz_describe::SIZE_LIMIT;
use sharkfuzz_engine::case::{Case, CaseFile, FileOrigin};
use sharkfuzz_engine::corpus::{Home, Source};
use sharkfuzz_engine::input::described::{Described, OverCap};
use sharkfuzz_engine::input::file::{answer_in, load_part};
use sharkfuzz_engine::input::{Format, Inputs};
use sharkfuzz_engine::judge::comparison::Comparison;
use sharkfuzz_engine::judge::reference::Trusted;
use sharkfuzz_engine::judge::timing::helper_timeout;
use sharkfuzz_engine::online_judge::TimeLimit;
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::subject::execution::Mode;
use sharkfuzz_engine::verdict::compare::Rules;

use super::name::name_of_file;
use super::options::HelperOptions;
use super::parts::{FixedCase, ProblemParts};
use super::plain_format::PlainFormat;
use super::{file, folder, statement};
use crate::helpers::checker::CheckerProgram;
use crate::helpers::generator::{GeneratorPrograms, read_or_blame};
use crate::helpers::helper::{Helper, HelperRole};
use crate::helpers::validator::ValidatorProgram;
use crate::options::Options;
use crate::terms::{JudgeTerms, Runtime};

/// Opens a problem file or folder, or with no path the scripts that `given` names. Helpers are
/// compiled when they are first needed.
pub fn open(
    path: Option<&Path>,
    given: &HelperOptions,
    rules: Rules,
    mut options: Options,
    timeout: Option<Duration>,
) -> Result<Problem> {
    let parts = gather(path, given, rules)?;
    (options.judge, options.memory_limit) = (options.judge.or(parts.judge), parts.memory_limit);
    let judge = options.judge;
    // A right program may be in the slowest language.
    let slowest = JudgeTerms::of(judge).extra(Runtime::PyPy);
    let timeout = timeout.unwrap_or(helper_timeout(parts.time_limit.map(|it| slowest.time(it))));
    let testlib = find_testlib(given.testlib.as_deref(), &parts)?;
    options.include_dirs.extend(testlib);
    let name = (parts.name).context("name a problem, or a right program with --ref")?;
    let mut helpers = Vec::new();
    let mut helper = |role, path| {
        let helper = Helper::new(role, path, &options, timeout);
        helpers.push(Arc::clone(&helper) as _);
        helper
    };
    let right_program = parts.reference.as_ref().map(|it| it.display().to_string());
    let reference = parts
        .reference
        .map(|path| helper(HelperRole::Reference, path));
    let validator = (parts.validator)
        .map(|path| Arc::new(ValidatorProgram(helper(HelperRole::Validator, path))));
    let generators: Vec<_> = (parts.generators.into_iter())
        .map(|path| helper(HelperRole::Generator, path))
        .collect();
    ensure!(
        parts.checker.is_none() || rules == Rules::default(),
        "a checker decides alone, so leave out {}",
        rules.words().first().map_or("", String::as_str)
    );
    let comparison = match parts.checker {
        Some(path) => Comparison::Checker(Arc::new(CheckerProgram::new(helper(
            HelperRole::Checker,
            path,
        )))),
        None => Comparison::Rules(rules.or(parts.rules)),
    };

    let drawn = parts.description.as_ref().filter(|_| generators.is_empty());
    ensure!(
        given.caps.is_empty() || drawn.is_some(),
        "--max caps the fields of a problem file, but these cases come from a generator; try --profile tiny"
    );
    let mut inputs = match parts.description {
        Some(description) => {
            let caps = description.caps(&given.caps)?;
            let validator = validator.clone().map(|it| it as _);
            Inputs::from(Described::new(description, caps, validator))
        }
        None => PlainFormat {
            trims: (parts.is_testcase_ac && validator.is_some()).into(),
            validator: validator.clone(),
        }
        .into(),
    };
    let has_generator = !generators.is_empty();
    if has_generator {
        let generated = GeneratorPrograms::new(generators, Arc::clone(&inputs.format), validator);
        inputs.generator = Some(Arc::new(generated));
    }

    Ok(Problem {
        source: Some(Source {
            arguments: [given.words(path), rules.words()].concat(),
            one_answer: comparison.is_plain(),
            has_unread: !parts.unread.is_empty(),
            home: named_after(path, given).map_or(Home::Unknown, Home::at),
        }),
        fixed_cases: Box::new(move |inputs| {
            let load = |fixed| load_fixed(fixed, inputs, &options, timeout);
            let is_over_cap = |it: &Result<Case>| it.as_ref().is_err_and(|it| it.is::<OverCap>());
            (parts.fixed.iter().map(load).filter(|it| !is_over_cap(it))).collect()
        }),
        samples: parts.samples.unwrap_or_default(),
        has_generator,
        reference: reference.map(|helper| {
            let (name, timeout) = (helper.to_string(), helper.timeout);
            let has_rules = inputs.description().is_some() || !parts.unread.is_empty();
            let (inputs, comparison) = (inputs.clone(), comparison.clone());
            let trusted = Trusted::new(name, helper, inputs, comparison, timeout, None);
            Arc::new(match has_rules {
                true => trusted.suspecting_description(&parts.unread),
                false => trusted,
            }) as _
        }),
        unread: parts.unread,
        right_program,
        needs_answers: !given.no_ref,
        comparison,
        time_limit: parts.time_limit.map(TimeLimit::Extended),
        judge,
        memory_limit: parts.memory_limit,
        helpers,
        ..Problem::new(&name, inputs)
    })
}

/// A user's problem of which only stored inputs and answers are known. A corpus entry may come from
/// anyone, so the programs that it names are never run.
pub fn stored(name: &str) -> Problem {
    Problem {
        needs_answers: false,
        ..Problem::new(name, PlainFormat::default().into())
    }
}

/// Reads the problem's parts. A helper on the command line replaces the problem's own.
fn gather(path: Option<&Path>, given: &HelperOptions, rules: Rules) -> Result<ProblemParts> {
    let mut parts = match path {
        Some(path) if path.is_dir() => folder::read(path, given, rules)?,
        Some(path) if statement::is_statement(path) => statement::parts(path, given, rules)?,
        Some(path) => file::load(path)?,
        None => ProblemParts::default(),
    };
    let reference = given.reference.clone().or(parts.reference);
    parts.reference = reference.filter(|_| !given.no_ref);
    parts.validator = given.validator.clone().or(parts.validator);
    parts.checker = given.checker.clone().or(parts.checker);
    if let Some(generator) = &given.generator {
        parts.generators = vec![generator.clone()];
    }
    parts.name = parts
        .name
        .or_else(|| named_after(path, given).map(name_of_file));
    Ok(parts)
}

fn named_after<'a>(path: Option<&'a Path>, given: &'a HelperOptions) -> Option<&'a Path> {
    path.or(given.reference.as_deref())
        .or(given.generator.as_deref())
        .or(given.checker.as_deref())
}

/// The folder that holds `testlib.h`: the one given, or the nearest above one of the helpers.
fn find_testlib(given: Option<&Path>, parts: &ProblemParts) -> Result<Option<PathBuf>> {
    let holds_it = |folder: &PathBuf| folder.join("testlib.h").is_file();
    let places = |folder: &Path| [folder.to_owned(), folder.join("third_party/testlib")];
    if let Some(given) = given {
        let path = given
            .canonicalize()
            .with_context(|| format!("cannot read --testlib {}", given.display()))?;
        let folder = path.parent().filter(|_| path.is_file()).unwrap_or(&path);
        let Some(found) = places(folder).into_iter().find(holds_it) else {
            bail!("--testlib {}: there is no testlib.h here", given.display());
        };
        return Ok(Some(found));
    }
    let others = [&parts.reference, &parts.validator, &parts.checker];
    let helpers = parts.generators.iter().chain(others.into_iter().flatten());
    let mut helpers = helpers.filter_map(|helper| helper.canonicalize().ok());
    Ok(helpers.find_map(|helper| helper.ancestors().skip(1).flat_map(places).find(holds_it)))
}

fn load_fixed(
    fixed: &FixedCase,
    inputs: &dyn Format,
    options: &Options,
    timeout: Duration,
) -> Result<Case> {
    let load = |path: &Path| load_part(path, SIZE_LIMIT);
    let path = fixed.path.clone();
    let text = if let Some(sample) = &fixed.content {
        sample.input.clone()
    } else if fixed.is_program {
        let program = Helper::new(HelperRole::Generator, path.clone(), options, timeout);
        let run = program.execute(&program.job(""), Mode::Fresh)?;
        run.output(&program, "when run", None)?
    } else {
        load(&path)?.as_written().to_owned()
    };
    let case = read_or_blame(inputs, &text, || {
        format!("the fixed case {} is illegal", path.display())
    })?;
    let answer = fixed.answer.as_deref().map(load).transpose()?;
    Ok(case.with_file(CaseFile {
        was_slow: false,
        path,
        origin: FileOrigin::Problem,
        answer: (answer.map(|it| answer_in(inputs, &it)))
            .or_else(|| fixed.content.as_ref()?.answer.clone()),
    }))
}
