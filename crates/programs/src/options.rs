//! What a caller asks of all runs of a program, and the limits that follow from that.

use std::path::PathBuf;

use sharkfuzz_engine::online_judge::OnlineJudge;

use crate::terms::{JudgeTerms, Runtime};

/// The memory for one run, unless the user or the judge allows more.
const DEFAULT_MEMORY: u64 = 1 << 30;
/// The stack of a program whose judge is not known.
const AMPLE_STACK: u64 = 256 << 20;
/// Each thread gets a stack as large as the main one, and a small machine refuses more than this.
const LARGEST_STACK: u64 = 2 << 30;

#[derive(Clone, Default)]
pub struct Options {
    /// The user's limit on the memory of one run, in bytes.
    pub memory: Option<u64>,
    pub judge: Option<OnlineJudge>,
    /// The problem's limit on memory, in bytes, before any extra for the language.
    pub memory_limit: Option<u64>,
    /// Whether the program is not under test, and so need not keep to the judge's stack.
    pub is_helper: bool,
    /// Whether every run gets a fresh process.
    pub isolate: bool,
    /// Whether the sanitizer build starts in the background, once a search asks for it.
    pub sanitize: bool,
    /// The Python interpreter. Other tools are chosen through the environment.
    pub python: Option<String>,
    pub include_dirs: Vec<PathBuf>,
    /// How many arguments a warm run has.
    pub arguments: usize,
    /// The names and targets of links to lay in the program's working directory.
    pub links: &'static [(&'static str, &'static str)],
}

impl Options {
    pub(crate) fn terms(&self) -> &'static JudgeTerms {
        JudgeTerms::of(self.judge)
    }

    /// The bytes at which a run is stopped. That lies above the judge's limit, so that a run which
    /// passes the limit still gives its answer.
    pub(crate) fn most_memory(&self, runtime: Runtime) -> u64 {
        let allowed = self
            .terms()
            .extra(runtime)
            .memory(self.memory_limit.unwrap_or(0));
        self.memory.unwrap_or(DEFAULT_MEMORY.max(allowed / 4 * 5))
    }

    /// The stack that the judge gives, if that is known.
    pub(crate) fn judges_stack(&self, runtime: Runtime) -> Option<u64> {
        self.terms().stack(runtime, self.memory_limit)
    }

    pub(crate) fn stack(&self, runtime: Runtime) -> u64 {
        let ample = AMPLE_STACK.max(self.memory.unwrap_or(0) / 4);
        let stack = match self.judges_stack(runtime) {
            Some(stack) if !self.is_helper => stack,
            stack => ample.max(stack.unwrap_or(0)),
        };
        stack.min(LARGEST_STACK)
    }
}
