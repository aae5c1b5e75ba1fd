//! What a caller asks of a program: the options for all its runs, and one run's job.

use std::path::PathBuf;
use std::time::Duration;

use sharkfuzz_engine::online_judge::OnlineJudge;

use crate::terms::{Runtime, Terms};

/// The memory for one run, unless the user or the judge allows more.
const DEFAULT_MEMORY: u64 = 1 << 30;
/// The stack of a program whose judge is not known.
const AMPLE_STACK: u64 = 256 << 20;
/// Each thread gets a stack as large as the main one, and a small machine refuses more than this.
const LARGEST_STACK: u64 = 2 << 30;

#[derive(Clone, Default)]
pub struct Options {
    /// The user's limit for one run, in bytes.
    pub memory: Option<u64>,
    pub judge: Option<OnlineJudge>,
    /// The problem's limit in bytes, before any extra for the language.
    pub memory_limit: Option<u64>,
    /// Whether the program is not under test, and so need not keep to the judge's stack.
    pub is_helper: bool,
    /// Never keep the program warm.
    pub isolate: bool,
    /// Start a build with checks in the background, if the language has one.
    pub sanitize: bool,
    /// The Python interpreter. Other tools are chosen through the environment.
    pub python: Option<String>,
    pub include_dirs: Vec<PathBuf>,
    /// How many arguments a warm run has.
    pub arguments: usize,
}

impl Options {
    pub(super) fn terms(&self) -> &'static Terms {
        Terms::of(self.judge)
    }

    /// The bytes at which a run is stopped. That lies above the judge's limit, so that a run which
    /// passes the limit still gives its answer.
    pub(super) fn most_memory(&self, runtime: Runtime) -> u64 {
        let allowed = self
            .terms()
            .extra(runtime)
            .memory(self.memory_limit.unwrap_or(0));
        self.memory.unwrap_or(DEFAULT_MEMORY.max(allowed / 4 * 5))
    }

    /// The stack that the judge gives, if that is known.
    pub(super) fn judges_stack(&self, runtime: Runtime) -> Option<u64> {
        self.terms().stack(runtime, self.memory_limit)
    }

    pub(super) fn stack(&self, runtime: Runtime) -> u64 {
        let ample = AMPLE_STACK.max(self.memory.unwrap_or(0) / 4);
        let stack = match self.judges_stack(runtime) {
            Some(stack) if !self.is_helper => stack,
            stack => ample.max(stack.unwrap_or(0)),
        };
        stack.min(LARGEST_STACK)
    }
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub stdin: &'a str,
    /// A run with another number of them than [`Options::arguments`] gets a fresh process.
    pub args: &'a [&'a str],
    /// The names and texts of the files that the arguments name.
    pub files: &'a [(&'a str, &'a str)],
    /// Time spent waiting for a core does not count.
    pub timeout: Duration,
    /// Stdout is whole up to twice this many bytes. Beyond that, this many stay at each end.
    pub keep: usize,
}

impl<'a> Job<'a> {
    /// A job for a tool of ours, such as a compiler.
    pub(super) fn for_tool(stdin: &'a str) -> Self {
        Self {
            stdin,
            args: &[],
            files: &[],
            timeout: Duration::from_secs(300),
            keep: 256 << 10,
        }
    }
}
