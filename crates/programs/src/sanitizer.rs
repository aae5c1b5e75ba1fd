//! The sanitizer build, which is compiled in the background so that it holds nothing up, and the
//! build with wider integers, which tells whether an overflow does harm.

use std::fmt;
use std::sync::OnceLock;

use sharkfuzz_engine::system::interrupt::Interrupted;

use crate::build::{Build, Variant};
use crate::launch::Launch;
use crate::pending::Pending;
use crate::warm::Pool;

/// The error of a build that compiles, but cannot run here. It holds the cause.
#[derive(Debug)]
pub(super) struct CannotStart(pub(super) String);

impl fmt::Display for CannotStart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) struct Sanitized {
    pub(super) fresh: Launch,
    pub(super) hosts: Option<Pool>,
}

pub(super) struct Sanitizer {
    build: Build,
    compile: Variant,
    sanitized: OnceLock<Pending<Sanitized>>,
    widened: OnceLock<Pending<Launch>>,
    /// What it said when it first failed in the middle of a run.
    trouble: OnceLock<String>,
}

impl Sanitizer {
    /// A subject's build starts at once, and a helper's when someone asks for it.
    pub(super) fn new(build: &Build, compile: Variant) -> Self {
        let sanitizer = Self {
            build: build.clone(),
            compile,
            sanitized: OnceLock::new(),
            widened: OnceLock::new(),
            trouble: OnceLock::new(),
        };
        if build.options.sanitize {
            sanitizer.start();
        }
        sanitizer
    }

    fn start(&self) -> &Pending<Sanitized> {
        let compile = self.compile;
        self.sanitized.get_or_init(|| {
            Pending::start(&self.build, move |build| {
                let recipe = compile(build)?;
                let host = recipe.host.and_then(Result::ok);
                Ok(Sanitized {
                    fresh: recipe.fresh,
                    hosts: host.filter(|_| !build.options.isolate).map(Pool::new),
                })
            })
        })
    }

    /// `None` unless the build has succeeded. With `wait`, blocks until that is known.
    pub(super) fn sanitized(&self, wait: bool) -> Option<&Sanitized> {
        let pending = match wait || self.build.options.is_helper {
            true => self.start(),
            false => self.sanitized.get()?,
        };
        pending.get(wait)?.as_ref().ok()
    }

    /// Waits for the build. `None` if there is none.
    pub(super) fn widened(&self) -> Option<&Launch> {
        let compile = self.build.language.widened?;
        let start = || Pending::start(&self.build, move |build| Ok(compile(build)?.fresh));
        self.widened.get_or_init(start).get(true)?.as_ref().ok()
    }

    pub(super) fn note_trouble(&self, cause: String) {
        self.trouble.get_or_init(|| cause);
    }

    pub(super) fn remark(&self) -> Option<String> {
        let (what, cause) = match self.sanitized.get()?.get(false)? {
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
