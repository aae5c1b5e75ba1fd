//! Finds a package's validators and submissions, each of which is a file or a folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use sharkfuzz_engine::corpus::sorted_files;
use sharkfuzz_engine::input::file::load_part;
use sharkfuzz_engine::problem::submission::{Expectation, Submission};
use sharkfuzz_engine::regex;
use yaml_serde::Value;

use crate::helpers::helper::Contract;
use crate::problem::folder::language;
use crate::problem::package::{SIZE_LIMIT, refusal};
use crate::problem::parts::Invocation;

/// The validators in those of the folders that exist.
pub(super) fn helpers(folders: [PathBuf; 2], constants: &Value) -> Result<Vec<Invocation>> {
    let mut helpers = Vec::new();
    for folder in folders.into_iter().filter(|it| it.is_dir()) {
        let entries = match folder.ends_with("output_validator") {
            true => vec![folder],
            false => programs_in(&folder)?,
        };
        for entry in entries {
            let (path, refusal) = resolve(&entry, constants)?;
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
pub(super) fn submissions(folder: &Path, constants: &Value) -> Result<Vec<Submission>> {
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
                path,
                label: label.to_string(),
                expectation,
                refusal,
            });
        }
        all[start..].sort_by_key(|it| language(&it.path));
    }
    Ok(all)
}
