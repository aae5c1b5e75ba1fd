//! The problem packages of contest systems, read as they are.

mod kattis;
mod library_checker;
mod polygon;
pub(super) mod statement;
pub(super) mod time_limit;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sharkfuzz_describe::decode;
use sharkfuzz_engine::problem::submission::{Expectation, Submission};
use sharkfuzz_engine::regex;

use super::parts::ProblemParts;
use crate::build::cache::Cache;
use crate::languages::is_source;
use crate::process::os;

/// The most bytes in the file that describes a package.
const SIZE_LIMIT: u64 = 4 << 20;

/// Reads a package from the path of the file that describes it.
type Reader = fn(&Path) -> Result<ProblemParts>;

/// Each format by the file that marks it.
const FORMATS: [(&str, Reader); 3] = [
    ("problem.yaml", kattis::read),
    ("problem.xml", polygon::read),
    ("info.toml", library_checker::read),
];

/// What only a package has.
#[derive(Default)]
pub(crate) struct Package {
    pub(super) submissions: Vec<Submission>,
    pub(super) statement: Option<PathBuf>,
    /// Whether the tests are more than the statement's samples.
    pub(super) has_secret_tests: bool,
    /// Where no time limit is stated, it is this many times what the slowest accepted submission takes.
    pub(super) time_multiplier: Option<f64>,
    /// The interpreter that its judge runs Python with, if this machine has it.
    pub(super) python: Option<String>,
    pub(super) include_dirs: Vec<PathBuf>,
    /// The cache that holds some of those, which may be a temporary folder.
    _cache: Option<Cache>,
}

impl Package {
    /// The submissions that must pass and can be run.
    pub(super) fn accepted(&self) -> impl Iterator<Item = &Path> {
        let is_accepted =
            |it: &&Submission| it.expectation == Expectation::Pass && it.refusal.is_none();
        self.submissions
            .iter()
            .filter(is_accepted)
            .map(|it| &*it.path)
    }
}

pub(super) fn is_package(folder: &Path) -> bool {
    FORMATS.iter().any(|it| folder.join(it.0).is_file())
}

/// Reads the package in a folder, if it holds one.
pub(super) fn read(folder: &Path) -> Option<Result<ProblemParts>> {
    let mut formats = FORMATS.iter().map(|(name, read)| (folder.join(name), read));
    let (path, read) = formats.find(|it| it.0.is_file())?;
    Some(read(&path))
}

fn submission(path: PathBuf, label: &str, expectation: Expectation) -> Submission {
    Submission {
        refusal: refusal(&path),
        path,
        label: label.to_owned(),
        expectation,
    }
}

/// Why a program of a package cannot be run, if its name or its text shows that.
fn refusal(path: &Path) -> Option<String> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    // Under Python 3 these would crash, and a right program would be blamed.
    let old_python =
        regex!(r"(?m)\A#!.*python2|^[^#\n]*\b(raw_input|xrange)\(|^\s*print +[\w'\x22]");
    let is_old = |bytes: Vec<u8>| {
        let text = decode(&bytes);
        old_python.is_match(&text)
            && !regex!(r"\A#!.*python3|(raw_input|xrange)\s*=").is_match(&text)
    };
    match &*extension {
        "py" if fs::read(path).is_ok_and(is_old) => Some("Python 2 is not supported".to_owned()),
        _ if is_source(path) || !path.exists() => None,
        "" | "sh" if os::is_executable(path) => None,
        "" => Some("a program must have the extension of its language".to_owned()),
        _ => Some(format!(
            "the language of .{extension} files is not supported"
        )),
    }
}
