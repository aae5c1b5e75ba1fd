//! How to start a process: its command line, its environment and its limits.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::os;

/// The stack of a compiler or another tool. A program gets its own by [`Launch::with_stack`].
const TOOL_STACK: u64 = 256 << 20;

#[derive(Clone, Default)]
pub(crate) struct Launch {
    pub(crate) argv: Vec<OsString>,
    pub(crate) env: Vec<(&'static str, OsString)>,
    /// The working directory, if that is not the scratch folder.
    pub(crate) directory: Option<PathBuf>,
    /// The most resident memory, in bytes. Address space is free, as it is on the judge.
    pub(crate) memory: u64,
    pub(crate) stack: u64,
    /// A flag that ends the process when it is set.
    pub(crate) cancel: Option<Arc<AtomicBool>>,
}

impl Launch {
    pub(crate) fn new(argv: impl IntoIterator<Item = impl AsRef<OsStr>>, memory: u64) -> Self {
        let launch = Self::default().args(argv);
        launch.with_memory(memory).with_stack(TOOL_STACK)
    }

    pub(crate) fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let args = args.into_iter().map(|arg| arg.as_ref().to_owned());
        self.argv.extend(args);
        self
    }

    pub(crate) fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub(crate) fn env(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name, value.as_ref().to_owned()));
        self
    }

    pub(crate) fn with_stack(mut self, bytes: u64) -> Self {
        self.stack = os::granted_stack(bytes);
        self
    }

    pub(crate) fn with_memory(self, memory: u64) -> Self {
        Self { memory, ..self }
    }

    /// Raises the memory limit by what a runtime needs for itself.
    pub(crate) fn with_overhead(mut self, bytes: u64) -> Self {
        self.memory = self.memory.saturating_add(bytes);
        self
    }

    pub(crate) fn command(&self, scratch: &Path) -> Command {
        let mut command = Command::new(&self.argv[0]);
        command
            .args(&self.argv[1..])
            .current_dir(self.directory.as_deref().unwrap_or(scratch))
            .env("TMPDIR", scratch)
            .env("LC_ALL", os::UTF8_LOCALE)
            .env("PYTHONDONTWRITEBYTECODE", "1")
            // Colours would hide a stack trace from us, and could end up in an answer.
            .env_remove("FORCE_COLOR")
            .env_remove("PYTHON_COLORS")
            .envs(self.env.iter().cloned());
        command
    }

    pub(crate) fn failed_to_start(&self) -> String {
        format!("cannot start {}", self.argv[0].display())
    }
}
