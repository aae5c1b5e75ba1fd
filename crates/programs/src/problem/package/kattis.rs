//! Reads a package in the format of Kattis and ICPC, in its legacy version or that of 2025-09.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sharkfuzz_engine::corpus::sorted_files;
use sharkfuzz_engine::input::file::{answer_beside, load_part};
use sharkfuzz_engine::online_judge::OnlineJudge;
use sharkfuzz_engine::problem::submission::{Expectation, Submission};
use sharkfuzz_engine::regex;
use sharkfuzz_engine::verdict::compare::{Rules, Unit};
use yaml_serde::Value;

use super::{Package, SIZE_LIMIT, refusal, submission};
use crate::build::tool;
use crate::helpers::checker::Objective;
use crate::helpers::helper::Contract;
use crate::problem::folder::language;
use crate::problem::parts::{FixedCase, Invocation, ProblemParts};

/// Groups of tests are nested no deeper than this, which also ends a loop of links.
const DEEPEST: usize = 8;

/// The keys of `problem.yaml` that bear on judging.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Keys {
    problem_format_version: Value,
    #[serde(rename = "type")]
    kind: Value,
    validation: Value,
    validator_flags: Value,
    limits: Option<Limits>,
    #[serde(alias = "grading")]
    scoring: Value,
    constants: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Limits {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Value,
    /// This is in mebibytes.
    memory: Option<u32>,
}

/// The settings of a group of tests, which its subgroups inherit.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Group {
    #[serde(alias = "input_validator_args")]
    input_validator_flags: Option<Value>,
    #[serde(alias = "output_validator_args")]
    output_validator_flags: Option<Value>,
    args: Option<Value>,
}

pub(super) fn read(path: &Path) -> Result<ProblemParts> {
    let (root, keys) = (path.parent().unwrap_or(path), yaml::<Keys>(path)?);
    let kinds = [words(&keys.kind), words(&keys.validation)].concat();
    let has_kind = |kind: &str| kinds.iter().any(|it| it == kind);
    let unsupported = |what: &str| format!("{}: {what} not supported", root.display());
    for kind in ["interactive", "multi-pass", "submit-answer"] {
        ensure!(
            !has_kind(kind),
            unsupported(&format!("{kind} problems are"))
        );
    }
    let included = root.join("include").is_dir();
    ensure!(
        !included,
        unsupported("files to include in submissions are")
    );
    let version = words(&keys.problem_format_version).concat();
    let is_legacy = version.is_empty() || version.starts_with("legacy");
    ensure!(
        is_legacy || version.starts_with("2023-07") || version.starts_with("2025-09"),
        unsupported(&format!("version {version} of the format is"))
    );

    let mut tests = Vec::new();
    let top = settings(&root.join("data"), &Group::default())?;
    for group in ["sample", "secret"].map(|it| root.join("data").join(it)) {
        add_tests(&group, &top, 0, &mut tests)?;
    }
    let distinct = |flags: fn(&Group) -> &Option<Value>| {
        let mut sets = Vec::from_iter(
            tests
                .iter()
                .map(|it| flags(&it.1).as_ref().map_or(Vec::new(), words)),
        );
        sets.sort();
        sets.dedup();
        sets
    };
    let has_args = distinct(|it| &it.args).iter().any(|it| !it.is_empty());
    ensure!(!has_args, unsupported("arguments for submissions are"));
    let is_map = |it: &(_, Group)| {
        it.1.input_validator_flags
            .as_ref()
            .is_some_and(Value::is_mapping)
    };
    ensure!(
        !tests.iter().any(is_map),
        unsupported("arguments for one validator by name are")
    );
    let output_flags = distinct(|it| &it.output_validator_flags);
    ensure!(
        output_flags.len() <= 1,
        unsupported("tests whose outputs are judged in different ways are")
    );
    let flags = [words(&keys.validator_flags), output_flags.concat()].concat();

    let helpers = |folders: &[&str]| -> Result<Vec<Invocation>> {
        let mut helpers = Vec::new();
        for folder in folders
            .iter()
            .map(|it| root.join(it))
            .filter(|it| it.is_dir())
        {
            let is_one = folder.ends_with("output_validator");
            for entry in if is_one {
                vec![folder]
            } else {
                programs_in(&folder)?
            } {
                let (path, refusal) = resolve(&entry, &keys.constants)?;
                if let Some(cause) = refusal {
                    bail!("{}: {cause}", entry.display());
                }
                helpers.push(Invocation {
                    contract: Some(Contract::Icpc),
                    ..path.into()
                });
            }
        }
        Ok(helpers)
    };
    let mut checkers = match has_kind("custom") || !is_legacy {
        true => helpers(&["output_validator", "output_validators"])?,
        false => Vec::new(),
    };
    ensure!(
        checkers.len() <= 1,
        unsupported("several output validators are")
    );
    ensure!(
        !checkers.is_empty() || !has_kind("custom"),
        "{}: the validation is custom, but there is no program in output_validators",
        path.display()
    );
    let rules = match checkers.first_mut() {
        Some(checker) => {
            checker.args = flags;
            Rules::default()
        }
        None => rules(&flags).with_context(|| path.display().to_string())?,
    };

    let limits = keys.limits.unwrap_or_default();
    let multiplier =
        (limits.time_multiplier).or(limits.time_multipliers["ac_to_time_limit"].as_f64());
    let seconds = limits
        .time_limit
        .map_or_else(|| stated_seconds(root), |it| Ok(Some(it)))?;
    let time_limit = seconds.map(|it| {
        let limit = (0.001..=3600.0)
            .contains(&it)
            .then(|| Duration::from_secs_f64(it));
        limit.with_context(|| {
            format!(
                "{}: the time limit must be from 0.001 to 3600 seconds",
                root.display()
            )
        })
    });
    let statements = ["problem_statement", "statement"].map(|it| root.join(it));
    let names = [
        "problem.en.tex",
        "problem.en.md",
        "problem.tex",
        "problem.md",
    ];
    let mut statements = statements
        .iter()
        .flat_map(|it| names.map(|name| it.join(name)));
    let is_scored = has_kind("score") || has_kind("scoring");
    Ok(ProblemParts {
        validators: helpers(&["input_validators", "input_format_validators"])?,
        validator_arguments: distinct(|it| &it.input_validator_flags),
        checker: checkers.pop(),
        objective: is_scored.then(|| match keys.scoring["objective"].as_str() {
            Some("min") => Objective::Min,
            _ => Objective::Max,
        }),
        rules,
        time_limit: time_limit.transpose()?,
        memory_limit: Some(u64::from(limits.memory.unwrap_or(2048).clamp(1, 65536)) << 20),
        judge: Some(OnlineJudge::Kattis),
        package: Some(Package {
            submissions: submissions(&root.join("submissions"), &keys.constants)?,
            statement: statements.find(|it| it.is_file()),
            has_secret_tests: tests
                .iter()
                .any(|it| it.0.starts_with(root.join("data/secret"))),
            time_multiplier: Some(multiplier.unwrap_or(if is_legacy { 5.0 } else { 2.0 })),
            python: tool::locate(Path::new("pypy3")).map(|_| "pypy3".to_owned()),
            ..Package::default()
        }),
        fixed: tests
            .iter()
            .map(|it| FixedCase::file(&it.0, answer_of(&it.0)))
            .collect(),
        ..ProblemParts::default()
    })
}

/// A test's `.out` is only the output that the statement shows, so its `.ans` comes first.
fn answer_of(input: &Path) -> Option<PathBuf> {
    let answer = Some(input.with_extension("ans")).filter(|it| it.is_file());
    answer.or_else(|| answer_beside(input))
}

fn yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    let keys: Result<Option<T>, _> = yaml_serde::from_str(load_part(path, SIZE_LIMIT)?.as_str());
    Ok(keys
        .with_context(|| path.display().to_string())?
        .unwrap_or_default())
}

/// The words of a value that may be one string or a list.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => text.split_whitespace().map(String::from).collect(),
        Value::Number(number) => vec![number.to_string()],
        Value::Sequence(items) => items.iter().flat_map(words).collect(),
        _ => Vec::new(),
    }
}

/// The settings in a file, with those of `outer` where it has none.
fn overlaid(path: &Path, outer: &Group) -> Result<Group> {
    let (own, outer) = (
        if path.is_file() {
            yaml(path)?
        } else {
            Group::default()
        },
        outer.clone(),
    );
    Ok(Group {
        input_validator_flags: own.input_validator_flags.or(outer.input_validator_flags),
        output_validator_flags: own.output_validator_flags.or(outer.output_validator_flags),
        args: own.args.or(outer.args),
    })
}

fn settings(folder: &Path, outer: &Group) -> Result<Group> {
    let legacy = overlaid(&folder.join("testdata.yaml"), outer)?;
    overlaid(&folder.join("test_group.yaml"), &legacy)
}

fn add_tests(
    folder: &Path,
    outer: &Group,
    depth: usize,
    tests: &mut Vec<(PathBuf, Group)>,
) -> Result<()> {
    if !folder.is_dir() || depth == DEEPEST {
        return Ok(());
    }
    let group = settings(folder, outer)?;
    for path in sorted_files(folder)? {
        match path.extension().and_then(|it| it.to_str()) {
            Some("files") => bail!(
                "{}: files for submissions to read are not supported",
                path.display()
            ),
            Some("in") if path.is_file() => {
                let own = overlaid(&path.with_extension("yaml"), &group)?;
                tests.push((path, own));
            }
            _ => add_tests(&path, &group, depth + 1, tests)?,
        }
    }
    Ok(())
}

/// The rules of the format's default output validator with these flags.
fn rules(flags: &[String]) -> Result<Rules> {
    let mut rules = Rules {
        ignore_case: true,
        ..Rules::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let kinds = match flag.as_str() {
            "case_sensitive" => {
                rules.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                rules.unit = Some(Unit::Spaces);
                continue;
            }
            "float_absolute_tolerance" => 0..1,
            "float_relative_tolerance" => 1..2,
            "float_tolerance" => 0..2,
            _ => bail!("the default output validator has no flag `{flag}`"),
        };
        let number = flags.next().and_then(|it| it.parse().ok());
        let number = number.with_context(|| format!("`{flag}` needs a number after it"))?;
        rules.tolerances.get_or_insert_default()[kinds].fill(number);
    }
    Ok(rules)
}

/// The time limit in the files that DOMjudge and its tools add to a package.
fn stated_seconds(root: &Path) -> Result<Option<f64>> {
    let paths = [".timelimit", "domjudge-problem.ini"].map(|it| root.join(it));
    for path in paths.iter().filter(|it| it.is_file()) {
        let text = load_part(path, SIZE_LIMIT)?;
        let limit = regex!(r#"(?m)(?:\A|^\s*timelimit\s*=)\s*["']?(\d+(?:\.\d+)?)"#);
        if let Some(found) = limit.captures(text.as_str()) {
            return Ok(Some(found[1].parse()?));
        }
    }
    Ok(None)
}

/// The entries of a folder, less notes, headers and what editors and builds leave behind.
fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let other = regex!(concat!(
        r"(?i)^(readme|licen[cs]e|makefile|__pycache__)|~$|\.(md|txt|ya?ml|h|hh|hpp|o|class|pyc|exe|in|ans|out|bak|orig)$",
        r"|\.(ctd|viva|py|c|cc|cpp|java)\.\w+$"
    ));
    let mut paths = sorted_files(folder)?;
    paths.retain(|it| !other.is_match(&it.file_name().unwrap_or_default().to_string_lossy()));
    Ok(paths)
}

fn uses_constants(path: &Path) -> bool {
    let text = load_part(path, SIZE_LIMIT);
    text.is_ok_and(|it| regex!(r"\{\{[a-zA-Z_][\w.]*\}\}").is_match(it.as_str()))
}

/// The file to run for a program that may be a folder, and why it cannot be run if it cannot.
fn resolve(entry: &Path, constants: &Value) -> Result<(PathBuf, Option<String>)> {
    let files = if entry.is_dir() {
        programs_in(entry)?
    } else {
        vec![entry.to_owned()]
    };
    let named = |names: &[&str]| {
        files
            .iter()
            .find(|it| names.iter().any(|name| it.ends_with(name)))
    };
    let refused = |cause: &str| Ok((entry.to_owned(), Some(cause.to_owned())));
    let path = match (&files[..], named(&["run", "__main__.py", "main.py"])) {
        _ if entry.is_dir() && named(&["build"]).is_some() => {
            return refused("a `build` script is not supported");
        }
        ([path], _) | (_, Some(path)) => path,
        _ => return refused("a program must have one source file, besides headers and modules"),
    };
    let is_script = path.extension().is_some_and(|it| it == "ctd");
    match !constants.is_null() && uses_constants(path) {
        true => refused("the `constants` of problem.yaml are not supported"),
        false => Ok((path.clone(), refusal(path).filter(|_| !is_script))),
    }
}

/// The submissions by their folders. Those in the quickest languages come first, to give the answers.
fn submissions(folder: &Path, constants: &Value) -> Result<Vec<Submission>> {
    let mut all = Vec::new();
    let groups = if folder.is_dir() {
        sorted_files(folder)?
    } else {
        Vec::new()
    };
    for group in groups.iter().filter(|it| it.is_dir()) {
        let label = group.file_name().unwrap_or_default().to_string_lossy();
        let expectation = match &*label {
            "accepted" => Expectation::Pass,
            "wrong_answer"
            | "time_limit_exceeded"
            | "run_time_error"
            | "rejected"
            | "brute_force" => Expectation::Fail,
            _ => Expectation::Either,
        };
        let start = all.len();
        for entry in programs_in(group)? {
            let (path, refusal) = resolve(&entry, constants)?;
            all.push(Submission {
                refusal,
                ..submission(path, &label, expectation)
            });
        }
        all[start..].sort_by_key(|it| language(&it.path));
    }
    Ok(all)
}
