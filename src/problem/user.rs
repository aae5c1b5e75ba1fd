//! Makes a problem of what the user brings: a problem file, a testcase.ac folder, or loose scripts.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::name::name_of_file;
use super::options::HelperOptions;
use super::parts::{Fixed, Parts};
use super::{Problem, file, folder};
use crate::case::{Case, CaseFile};
use crate::corpus::Source;
use crate::execution::Mode;
use crate::input::described::Described;
use crate::input::file::load_part;
use crate::input::generated::{Generated, read_or_blame};
use crate::input::plain::Plain;
use crate::input::validator::Validator;
use crate::input::{Inputs, SIZE_LIMIT};
use crate::judge::comparison::Comparison;
use crate::judge::reference::{StoredAnswers, Trusted};
use crate::judge::timing::brute_force::BruteForce;
use crate::program::{Helper, Options, Role};

/// Opens a problem file or folder, or with no path the scripts that `given` names. Helpers are
/// compiled when they are first needed.
pub(crate) fn open(
    path: Option<&Path>,
    given: &HelperOptions,
    mut options: Options,
    timeout: Duration,
) -> Result<Problem> {
    let parts = gather(path, given)?;
    options
        .include_dirs
        .extend(find_testlib(given.testlib.as_deref(), &parts)?);
    let name = parts
        .name
        .context("name a problem, or a right program with --ref")?;
    let mut helpers = Vec::new();
    let mut helper = |role, path| {
        let helper = Helper::new(role, path, &options, timeout);
        helpers.push(Arc::clone(&helper) as _);
        helper
    };
    let reference = parts.reference.map(|path| helper(Role::Reference, path));
    let validator = (parts.validator).map(|path| Validator(helper(Role::Validator, path)));
    let generators: Vec<_> = (parts.generators.into_iter())
        .map(|path| helper(Role::Generator, path))
        .collect();
    let comparison = match (parts.checker, parts.tolerance) {
        (Some(path), _) => Comparison::Checker(helper(Role::Checker, path)),
        (None, Some(tolerance)) => Comparison::Tolerance(tolerance),
        (None, None) => Comparison::Tokens,
    };

    let drawn = parts.description.as_ref().filter(|_| generators.is_empty());
    ensure!(
        given.caps.is_empty() || drawn.is_some(),
        "--max caps the fields of a problem file, but these cases come from a generator; try --profile tiny"
    );
    let advice = match drawn {
        Some((description, _)) => description.advice_on_caps(),
        None => "have the generator print smaller ones, try --profile tiny, or raise --timeout"
            .to_owned(),
    };
    let is_checked = parts.description.is_some() || validator.is_some();
    let mut inputs: Arc<dyn Inputs> = match parts.description {
        Some((description, text)) => {
            let caps = description.caps(&given.caps)?;
            Arc::new(Described::new(Arc::new(description), text, caps, validator))
        }
        None => Arc::new(Plain {
            trims: parts.is_testcase_ac && validator.is_some(),
            validator,
        }),
    };
    if !generators.is_empty() {
        inputs = Arc::new(Generated::new(generators, inputs, is_checked));
    }

    Ok(Problem {
        source: Some(Source {
            arguments: given.words(path),
            one_answer: matches!(comparison, Comparison::Tokens),
        }),
        fixed_cases: Box::new(move |inputs| {
            let cases = parts
                .fixed
                .iter()
                .map(|fixed| load_fixed(fixed, inputs, &options, timeout));
            cases.collect()
        }),
        reference: reference.map(|helper| {
            let timing = BruteForce::new(helper.timeout, None, advice);
            Arc::new(Trusted::new(
                helper.to_string(),
                helper,
                comparison.clone(),
                timing,
            )) as _
        }),
        comparison,
        time_limit: parts.time_limit,
        helpers,
        ..Problem::new(&name, inputs)
    })
}

/// A user's problem of which nothing is known but its corpus entries.
pub(crate) fn stored(name: &str) -> Problem {
    Problem {
        reference: Some(Arc::new(StoredAnswers)),
        ..Problem::new(name, Arc::new(Plain::default()))
    }
}

/// A helper on the command line replaces the problem's own.
fn gather(path: Option<&Path>, given: &HelperOptions) -> Result<Parts> {
    let mut parts = match path {
        Some(path) if path.is_dir() => folder::read(path, given)?,
        Some(path) => file::load(path)?,
        None => Parts::default(),
    };
    parts.reference = given.reference.clone().or(parts.reference);
    parts.validator = given.validator.clone().or(parts.validator);
    parts.checker = given.checker.clone().or(parts.checker);
    if let Some(generator) = &given.generator {
        parts.generators = vec![generator.clone()];
    }
    let named_after = path
        .or(given.reference.as_deref())
        .or(given.generator.as_deref());
    parts.name = parts.name.or_else(|| named_after.map(name_of_file));
    Ok(parts)
}

/// The folder that holds `testlib.h`: the one given, or the nearest above one of the helpers.
fn find_testlib(given: Option<&Path>, parts: &Parts) -> Result<Option<PathBuf>> {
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
    let mut helpers = (parts
        .generators
        .iter()
        .chain(&parts.reference)
        .chain(&parts.validator)
        .chain(&parts.checker))
    .filter_map(|helper| helper.canonicalize().ok());
    Ok(helpers.find_map(|helper| helper.ancestors().skip(1).flat_map(places).find(holds_it)))
}

fn load_fixed(
    fixed: &Fixed,
    inputs: &dyn Inputs,
    options: &Options,
    timeout: Duration,
) -> Result<Case> {
    let load = |path: &Path| load_part(path, SIZE_LIMIT).map(|it| it.as_str().to_owned());
    let path = fixed.path.clone();
    let text = if fixed.is_program {
        let program = Helper::new(Role::Generator, path.clone(), options, timeout);
        let run = program.execute(&program.job(""), Mode::Fresh)?;
        run.output(&program, "when run", None)?
    } else {
        load(&path)?
    };
    let case = read_or_blame(inputs, &text, || {
        format!("the fixed case {} is illegal", path.display())
    })?;
    let answer = fixed.answer.as_deref().map(load).transpose()?;
    Ok(case.with_file(CaseFile {
        path,
        is_fixed: true,
        answer,
    }))
}
