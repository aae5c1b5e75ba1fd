//! Reads a package in the format of Kattis and ICPC, in its legacy version or that of 2025-09.

mod groups;
mod programs;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sharkfuzz_engine::input::file::load_part;
use sharkfuzz_engine::online_judge::OnlineJudge;
use sharkfuzz_engine::regex;
use sharkfuzz_engine::verdict::compare::{Rules, Unit};
use yaml_serde::Value;

use self::groups::Tests;
use super::{Package, SIZE_LIMIT};
use crate::build::tool;
use crate::helpers::checker::Objective;
use crate::problem::parts::ProblemParts;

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

impl Keys {
    fn has_kind(&self, kind: &str) -> bool {
        [&self.kind, &self.validation]
            .into_iter()
            .flat_map(words)
            .any(|it| it == kind)
    }

    fn version(&self) -> String {
        words(&self.problem_format_version).concat()
    }

    fn is_legacy(&self) -> bool {
        self.version().is_empty() || self.version().starts_with("legacy")
    }
}

pub(super) fn read(path: &Path) -> Result<ProblemParts> {
    let (root, mut keys) = (path.parent().unwrap_or(path), yaml::<Keys>(path)?);
    refuse_unsupported(root, &keys)?;
    let limits = keys.limits.take().unwrap_or_default();
    let tests = Tests::read(root)?;
    let flags = [words(&keys.validator_flags), tests.output_flags].concat();
    let helpers =
        |folders: [&str; 2]| programs::helpers(folders.map(|it| root.join(it)), &keys.constants);
    let mut checkers = match keys.has_kind("custom") || !keys.is_legacy() {
        true => helpers(["output_validator", "output_validators"])?,
        false => Vec::new(),
    };
    ensure!(
        checkers.len() <= 1,
        unsupported(root, "several output validators are")
    );
    ensure!(
        !checkers.is_empty() || !keys.has_kind("custom"),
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

    let multiplier =
        (limits.time_multiplier).or(limits.time_multipliers["ac_to_time_limit"].as_f64());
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
    let is_scored = keys.has_kind("score") || keys.has_kind("scoring");
    Ok(ProblemParts {
        validators: helpers(["input_validators", "input_format_validators"])?,
        validator_arguments: tests.input_flags,
        checker: checkers.pop(),
        objective: is_scored.then(|| match keys.scoring["objective"].as_str() {
            Some("min") => Objective::Min,
            _ => Objective::Max,
        }),
        rules,
        time_limit: time_limit(root, &limits)?,
        memory_limit: Some(u64::from(limits.memory.unwrap_or(2048).clamp(1, 65536)) << 20),
        judge: Some(OnlineJudge::Kattis),
        package: Some(Package {
            submissions: programs::submissions(&root.join("submissions"), &keys.constants)?,
            statement: statements.find(|it| it.is_file()),
            has_secret_tests: tests
                .cases
                .iter()
                .any(|it| it.path.starts_with(root.join("data/secret"))),
            time_multiplier: Some(multiplier.unwrap_or(if keys.is_legacy() { 5.0 } else { 2.0 })),
            python: tool::locate(Path::new("pypy3")).map(|_| "pypy3".to_owned()),
            ..Package::default()
        }),
        fixed: tests.cases,
        ..ProblemParts::default()
    })
}

fn unsupported(root: &Path, what: &str) -> String {
    format!("{}: {what} not supported", root.display())
}

fn refuse_unsupported(root: &Path, keys: &Keys) -> Result<()> {
    let kinds = ["interactive", "multi-pass", "submit-answer"];
    let version = keys.version();
    let is_known =
        keys.is_legacy() || version.starts_with("2023-07") || version.starts_with("2025-09");
    let what = match kinds.into_iter().find(|it| keys.has_kind(it)) {
        Some(kind) => format!("{kind} problems are"),
        None if root.join("include").is_dir() => "files to include in submissions are".to_owned(),
        None if !is_known => format!("version {version} of the format is"),
        None => return Ok(()),
    };
    bail!(unsupported(root, &what))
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

fn time_limit(root: &Path, limits: &Limits) -> Result<Option<Duration>> {
    let seconds = (limits.time_limit).map_or_else(|| stated_seconds(root), |it| Ok(Some(it)))?;
    ensure!(
        seconds.is_none_or(|it| (0.001..=3600.0).contains(&it)),
        "{}: the time limit must be from 0.001 to 3600 seconds",
        root.display()
    );
    Ok(seconds.map(Duration::from_secs_f64))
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
