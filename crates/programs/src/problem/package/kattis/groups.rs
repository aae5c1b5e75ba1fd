//! Reads a package's tests, with the settings of the groups that they are in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use sharkfuzz_engine::corpus::{DEEPEST, sorted_files};
use sharkfuzz_engine::input::file::answer_beside;
use yaml_serde::Value;

use super::{unsupported, words, yaml};
use crate::problem::parts::FixedCase;

pub(super) struct Tests {
    pub(super) cases: Vec<FixedCase>,
    /// Each set of flags that the input validators get on some test.
    pub(super) input_flags: Vec<Vec<String>>,
    pub(super) output_flags: Vec<String>,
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

impl Tests {
    pub(super) fn read(root: &Path) -> Result<Self> {
        let (data, mut tests) = (root.join("data"), Vec::new());
        let top = settings(&data, &Group::default())?;
        for group in ["sample", "secret"] {
            add_tests(&data.join(group), &top, 0, &mut tests)?;
        }
        let distinct = |flags: fn(&Group) -> &Option<Value>| {
            let sets = tests
                .iter()
                .map(|it| flags(&it.1).as_ref().map_or(Vec::new(), words));
            Vec::from_iter(BTreeSet::from_iter(sets))
        };
        let has_args = distinct(|it| &it.args).iter().any(|it| !it.is_empty());
        ensure!(
            !has_args,
            unsupported(root, "arguments for submissions are")
        );
        let mut input_flags = tests.iter().flat_map(|it| &it.1.input_validator_flags);
        ensure!(
            !input_flags.any(Value::is_mapping),
            unsupported(root, "arguments for one validator by name are")
        );
        let output_flags = distinct(|it| &it.output_validator_flags);
        ensure!(
            output_flags.len() <= 1,
            unsupported(root, "tests whose outputs are judged in different ways are")
        );
        Ok(Self {
            cases: Vec::from_iter(
                tests
                    .iter()
                    .map(|it| FixedCase::file(&it.0, answer_of(&it.0))),
            ),
            input_flags: distinct(|it| &it.input_validator_flags),
            output_flags: output_flags.concat(),
        })
    }
}

/// A test's `.out` is only the output that the statement shows, so its `.ans` comes first.
fn answer_of(input: &Path) -> Option<PathBuf> {
    let answer = Some(input.with_extension("ans")).filter(|it| it.is_file());
    answer.or_else(|| answer_beside(input))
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
