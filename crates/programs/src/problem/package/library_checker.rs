//! Reads a problem of Library Checker, in its place in that project's repository.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use sharkfuzz_engine::input::file::load_part;
use sharkfuzz_engine::problem::submission::Expectation;
use toml::Value;

use super::{Package, SIZE_LIMIT, submission};
use crate::build::cache::Cache;
use crate::build::key::Key;
use crate::helpers::helper::Contract;
use crate::problem::parts::{FixedCase, FixedInput, Invocation, ProblemParts};

#[derive(Deserialize)]
struct Info {
    timelimit: f64,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: BTreeMap<String, Value>,
}

/// The tests of one generator, or the files whose names start alike.
#[derive(Deserialize)]
struct Tests {
    name: PathBuf,
    number: u8,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_tle: bool,
    allow_re: bool,
    allow_wa: bool,
    /// Whether the solution is only a function, to be linked with a grader.
    function: bool,
}

pub(super) fn read(path: &Path) -> Result<ProblemParts> {
    let (root, name) = (path.parent().unwrap_or(path), path.display());
    let info: Info =
        toml::from_str(load_part(path, SIZE_LIMIT)?.as_str()).with_context(|| name.to_string())?;
    ensure!(
        (0.001..=3600.0).contains(&info.timelimit),
        "{name}: `timelimit` is in seconds, from 0.001 to 3600"
    );
    let whole = root.join(".").canonicalize()?;
    let common =
        (whole.ancestors().map(|it| it.join("common"))).find(|it| it.join("random.h").is_file());
    let common = common.with_context(|| {
        format!("{name}: a problem of Library Checker needs the folder `common` of its repository above it")
    })?;

    let (mut fixed, mut generators) = (Vec::new(), Vec::new());
    for Tests { name, number } in &info.tests {
        let (source, stem) = (
            root.join("gen").join(name),
            name.file_stem().unwrap_or_default().display(),
        );
        let is_program = name.extension().is_none_or(|it| it != "in");
        for seed in 0..*number {
            let mut case = FixedCase::file(&root.join(format!("gen/{stem}_{seed:02}.in")), None);
            if is_program {
                case.input = FixedInput::Printed(Invocation {
                    args: vec![seed.to_string()],
                    ..source.clone().into()
                });
            }
            fixed.push(case);
        }
        generators.extend(is_program.then(|| source.into()));
    }

    let mut submissions = vec![submission(
        root.join("sol/correct.cpp"),
        "correct",
        Expectation::Pass,
    )];
    for it in info.solutions.iter().filter(|it| it.name != "correct.cpp") {
        let (label, expectation) = match &it.expect {
            Some(verdict) if verdict != "AC" => (verdict.as_str(), Expectation::Fail),
            _ if it.allow_tle || it.allow_re || it.allow_wa => ("may fail", Expectation::Either),
            _ => ("correct", Expectation::Pass),
        };
        let mut submission = submission(root.join("sol").join(&it.name), label, expectation);
        if it.function {
            submission.refusal = Some("a solution that needs a grader is not supported".to_owned());
        }
        submissions.push(submission);
    }
    let helper = |name| Invocation {
        contract: Some(Contract::Testlib),
        ..root.join(name).into()
    };
    let cache = Cache::open()?;
    let params = params_folder(&info.params, &cache)?;
    Ok(ProblemParts {
        validators: vec![helper("verifier.cpp")],
        checker: Some(helper("checker.cpp")),
        generators,
        fixed,
        time_limit: Some(Duration::from_secs_f64(info.timelimit)),
        memory_limit: Some(1 << 30),
        package: Some(Package {
            submissions,
            has_secret_tests: true,
            include_dirs: vec![path::absolute(common)?, params.join("below"), params],
            _cache: Some(cache),
            ..Package::default()
        }),
        ..ProblemParts::default()
    })
}

/// A folder that holds the `params.h` which the project's own build would write into the problem. It
/// has a subfolder, from which the compiler finds `../params.h`.
fn params_folder(params: &BTreeMap<String, Value>, cache: &Cache) -> Result<PathBuf> {
    let define = |(name, value): (&String, &Value)| match value {
        Value::Integer(number) => format!("#define {name} (long long){number}\n"),
        other => format!("#define {name} {other}\n"),
    };
    let header = String::from_iter(params.iter().map(define));
    cache.entry(
        &Key::new("params").with(&header),
        Path::new(""),
        &|folder| {
            cache.write(&folder.join("params.h"), &header)?;
            std::fs::create_dir(folder.join("below")).with_context(|| cache.unwritable())?;
            Ok(Vec::new())
        },
    )
}
