//! A program that comes with a problem, and what its label says of it.

use std::path::{Path, PathBuf};

use serde::Serialize;

#[derive(Clone)]
pub struct Submission {
    pub path: PathBuf,
    /// The label as the package spells it, such as `wrong_answer`.
    pub label: String,
    pub expectation: Expectation,
    /// Why it cannot be run, if that is known without building it.
    pub refusal: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Expectation {
    Pass,
    Fail,
    Either,
}

/// Whether the subject with this name in reports is the file at `path`.
pub(crate) fn is_file_of(subject: &str, path: &Path) -> bool {
    let whole = |path: &Path| path.canonicalize().ok();
    whole(Path::new(subject)).is_some_and(|it| Some(it) == whole(path))
}
