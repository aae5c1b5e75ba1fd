//! Makes a problem of what the user brings: a problem file, a statement, a folder, a package or loose scripts.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sharkfuzz_engine::corpus::{Home, Source};
use sharkfuzz_engine::input::Inputs;
use sharkfuzz_engine::judge::Reference;
use sharkfuzz_engine::judge::comparison::Comparison;
use sharkfuzz_engine::judge::reference::{Jury, Trusted};
use sharkfuzz_engine::judge::timing::helper_timeout;
use sharkfuzz_engine::online_judge::TimeLimit;
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::verdict::compare::Rules;

use super::inputs::UserInputs;
use super::name::name_of_file;
use super::options::HelperOptions;
use super::package::time_limit;
use super::parts::ProblemParts;
use super::plain_format::PlainFormat;
use super::{file, folder, statement};
use crate::helpers::checker::CheckerProgram;
use crate::helpers::helper::{Helper, HelperRole, HelperSet};
use crate::options::Options;
use crate::terms::{JudgeTerms, Runtime};

/// What a problem is opened for. Each purpose takes more work on a package than the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Inputs are read, and perhaps answered.
    Read,
    /// New inputs are made too.
    Generate,
    /// Programs are judged too.
    Judge,
}

/// Opens a problem file or folder, or with no path the scripts that `given` names. Helpers are
/// compiled when they are first needed.
pub fn open(
    path: Option<&Path>,
    purpose: Purpose,
    given: &HelperOptions,
    rules: Rules,
    mut options: Options,
    timeout: Option<Duration>,
) -> Result<Problem> {
    let mut parts = gather(path, given, rules)?;
    let name = (parts.name.take()).context("name a problem, or a right program with --ref")?;
    let package = parts.package.take().map(Arc::new);
    let python = package.as_ref().and_then(|it| it.python.clone());
    let include_dirs = Vec::from_iter(package.iter().flat_map(|it| it.include_dirs.clone()));
    (options.judge, options.memory_limit) = (options.judge.or(parts.judge), parts.memory_limit);
    options
        .include_dirs
        .extend(find_testlib(given.testlib.as_deref(), &parts)?);
    options.include_dirs.extend(include_dirs.clone());
    let judge = options.judge;
    // A right program may be in the slowest language.
    let slowest = JudgeTerms::of(judge).extra(Runtime::PyPy);
    let timeout = timeout.unwrap_or(helper_timeout(parts.time_limit.map(|it| slowest.time(it))));
    let mut helpers = HelperSet {
        options,
        timeout,
        python: python.clone(),
        all: Vec::new(),
    };

    let own = (parts.reference.as_ref()).map(|it| helpers.get(HelperRole::Reference, it, 0));
    let accepted = package.iter().flat_map(|it| it.accepted());
    let accepted = Vec::from_iter(accepted.map(|it| helpers.apart(HelperRole::Reference, it, 0)));
    let jurors = match own.is_some() || given.no_ref {
        true => &[],
        false => &accepted[..],
    };
    let comparison = comparison(&parts, rules, &mut helpers)?;
    let can_judge_new = own.is_some() || !jurors.is_empty() || given.no_ref;
    let made = UserInputs::new(
        &mut parts,
        package.as_ref(),
        given,
        purpose,
        can_judge_new,
        &mut helpers,
    )?;
    let (inputs, mut remarks) = (made.inputs.clone(), made.remarks.clone());

    let trusted = |helper: &Arc<Helper>| trusted(helper, &inputs, &comparison, &parts.unread);
    let reference: Option<Arc<dyn Reference>> = match &own {
        Some(own) => Some(Arc::new(trusted(own))),
        None if jurors.is_empty() => None,
        None => {
            let jurors = jurors.iter().map(|it| (it.path.clone(), trusted(it)));
            Some(Arc::new(Jury::new(jurors.collect(), comparison.clone())))
        }
    };
    if let (Some(edited), Some(reference)) = (&made.edited, &reference) {
        edited.reference.get_or_init(|| Arc::downgrade(reference));
    }

    let mut time_limit = parts.time_limit.map(TimeLimit::Extended);
    if let Some(package) = package
        .as_ref()
        .filter(|_| purpose == Purpose::Judge && time_limit.is_none())
    {
        time_limit =
            time_limit::derive(package, &accepted, &made, &mut remarks)?.map(TimeLimit::Derived);
    }

    Ok(Problem {
        source: Some(Source {
            arguments: [given.words(path), rules.words()].concat(),
            one_answer: comparison.is_plain(),
            has_unread: !parts.unread.is_empty(),
            home: named_after(path, given).map_or(Home::Unknown, Home::at),
        }),
        has_generator: made.has_generator,
        fixed_cases: Box::new(move |format| made.fixed.get(format)),
        samples: parts.samples.unwrap_or_default(),
        reference,
        unread: parts.unread,
        right_program: (own.as_ref().or(jurors.first())).map(|it| it.path.display().to_string()),
        needs_answers: !given.no_ref,
        comparison,
        time_limit,
        judge,
        memory_limit: parts.memory_limit,
        helpers: helpers.all.into_iter().map(|it| it as _).collect(),
        python,
        include_dirs,
        remarks,
        submissions: package.map_or(Vec::new(), |it| it.submissions.clone()),
        ..Problem::new(&name, inputs)
    })
}

fn comparison(parts: &ProblemParts, rules: Rules, helpers: &mut HelperSet) -> Result<Comparison> {
    let Some(call) = &parts.checker else {
        return Ok(Comparison::Rules(rules.or(parts.rules)));
    };
    ensure!(
        rules == Rules::default(),
        "a checker decides alone, so leave out {}",
        rules.words().first().map_or("", String::as_str)
    );
    let arguments = CheckerProgram::ARGUMENTS + call.args.len();
    let helper = helpers.get(HelperRole::Checker, &call.path, arguments);
    call.contract.inspect(|&it| _ = helper.contract.set(it));
    let checker = CheckerProgram::new(
        helper,
        call.args.clone(),
        parts.objective,
        parts.is_testcase_ac,
    );
    Ok(Comparison::Checker(Arc::new(checker)))
}

fn trusted(
    helper: &Arc<Helper>,
    inputs: &Inputs,
    comparison: &Comparison,
    unread: &[String],
) -> Trusted {
    let (name, timeout) = (helper.to_string(), helper.timeout);
    let trusted = Trusted::new(
        name,
        Arc::clone(helper) as _,
        inputs.clone(),
        comparison.clone(),
        timeout,
        None,
    );
    match inputs.description().is_some() || !unread.is_empty() {
        true => trusted.suspecting_description(unread),
        false => trusted,
    }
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
        Some(path) if path.extension().is_some_and(|it| it == "zip") => {
            bail!(
                "{}: an archive is not read; unpack it, and name its folder",
                path.display()
            )
        }
        Some(path) if path.is_dir() => folder::read(path, given, rules)?,
        Some(path) if statement::is_statement(path) => statement::parts(path, given, rules)?,
        Some(path) => file::load(path)?,
        None => ProblemParts::default(),
    };
    let reference = given.reference.clone().or(parts.reference);
    parts.reference = reference.filter(|_| !given.no_ref);
    if let Some(validator) = &given.validator {
        (parts.validators, parts.validator_arguments) =
            (vec![validator.clone().into()], Vec::new());
    }
    parts.checker = given.checker.clone().map(Into::into).or(parts.checker);
    if let Some(generator) = &given.generator {
        parts.generators = vec![generator.clone().into()];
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
    let calls = parts
        .generators
        .iter()
        .chain(&parts.validators)
        .chain(&parts.checker);
    let helpers = calls.map(|it| &it.path).chain(&parts.reference);
    let mut helpers = helpers.filter_map(|helper| helper.canonicalize().ok());
    Ok(helpers.find_map(|helper| helper.ancestors().skip(1).flat_map(places).find(holds_it)))
}
