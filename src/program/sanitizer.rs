//! The sanitizer build, which is compiled in the background so that it holds nothing up.

use std::fmt;
use std::sync::OnceLock;

use anyhow::Result;

use super::build::Build;
use super::launch::Launch;
use super::pending::Pending;
use crate::interrupt::Interrupted;

/// The error of a build that compiles, but cannot run here. It holds the cause.
#[derive(Debug)]
pub(super) struct CannotStart(pub(super) String);

impl fmt::Display for CannotStart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) struct Sanitizer {
    /// What it said when it first failed in the middle of a run.
    trouble: OnceLock<String>,
    build: Pending<Launch>,
}

impl Sanitizer {
    pub(super) fn start(build: &Build, compile: fn(&Build) -> Result<Launch>) -> Self {
        Self {
            trouble: OnceLock::new(),
            build: Pending::start(build, compile),
        }
    }

    /// `None` unless the build has succeeded. With `wait`, blocks until that is known.
    pub(super) fn launch(&self, wait: bool) -> Option<&Launch> {
        self.build.get(wait)?.as_ref().ok()
    }

    pub(super) fn note_trouble(&self, cause: String) {
        self.trouble.get_or_init(|| cause);
    }

    pub(super) fn remark(&self) -> Option<String> {
        let (what, cause) = match self.build.get(false)? {
            Ok(_) => ("failed on some cases", self.trouble.get()?.clone()),
            Err(error) if error.is::<Interrupted>() => return None,
            Err(error) if error.is::<CannotStart>() => ("cannot start", error.to_string()),
            // A compiler's first line comes after our own.
            Err(error) => (
                "build failed",
                format!("{error:#}").lines().take(2).last()?.into(),
            ),
        };
        Some(format!(
            "the sanitizer {what}, so undefined behavior goes unchecked: {cause}"
        ))
    }
}
