//! The sanitizer build, which is compiled in the background so that it holds nothing up.

use std::sync::OnceLock;

use sharkfuzz_engine::system::interrupt::Interrupted;

use super::lazy_build::{LazyBuild, ReadyBuild};
use crate::build::CannotStart;
use crate::options::Options;

pub(super) struct Sanitizer {
    build: LazyBuild,
    /// Whether the build starts as soon as someone asks for it, even without waiting.
    starts_when_asked: bool,
    /// What the sanitizer said when it first failed in the middle of a run.
    trouble: OnceLock<String>,
}

impl Sanitizer {
    pub(super) fn new(build: LazyBuild, options: &Options) -> Self {
        Self {
            build,
            starts_when_asked: options.sanitize || options.is_helper,
            trouble: OnceLock::new(),
        }
    }

    /// The build, if it has succeeded. With `wait`, this blocks until that is known.
    pub(super) fn get(&self, wait: bool) -> Option<&ReadyBuild> {
        if self.starts_when_asked {
            self.build.start();
        }
        self.build.get(wait)
    }

    pub(super) fn note_trouble(&self, cause: String) {
        self.trouble.get_or_init(|| cause);
    }

    pub(super) fn remark(&self) -> Option<String> {
        let (what, cause) = match self.build.outcome()? {
            Ok(_) => ("failed on some cases", self.trouble.get()?.clone()),
            Err(error) if error.is::<Interrupted>() => return None,
            Err(error) if error.is::<CannotStart>() => ("cannot start", error.to_string()),
            // The first line of a refusal only names the program, and the second is the compiler's.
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
