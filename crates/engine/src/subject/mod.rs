//! What is under test: a function or a program.

mod assumption;
pub(crate) mod blocked;
pub mod execution;
#[cfg(unix)]
mod fatal;
#[cfg(unix)]
mod forked;
pub mod function;
mod inspector;
pub mod observation;
pub mod panic;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod stepping;
pub mod stopwatch;
mod thread;
pub(crate) mod watchdog;

use std::time::Duration;

use anyhow::Result;

use crate::case::Case;
use execution::{Execution, Mode};

pub use assumption::JudgeAssumption;
pub use inspector::{Facts, Inspector, Opaque, Resource, Sanitizes};

/// Something that answers cases, from any number of threads.
pub trait Subject: Send + Sync {
    /// Runs one case, for at most `limit` of [its own time](stopwatch). Of a long output, `keep`
    /// bytes stay at each end. An error is never the subject's failure on the case.
    fn run(&self, case: &Case, mode: Mode, limit: Duration, keep: usize) -> Result<Execution>;

    /// Runs the first case in [`Mode::Fastest`], and with it as many of the next as take little time.
    fn run_some(&self, cases: &[Case], limit: Duration, keep: usize) -> Result<Vec<Execution>> {
        let first = cases.iter().take(1);
        first
            .map(|case| self.run(case, Mode::Fastest, limit, keep))
            .collect()
    }

    /// What a run in [`Mode::Fastest`] costs at present.
    fn overhead(&self) -> Overhead;

    /// Whether a run of the case in [`Mode::Fastest`] is timed, and keeps to its limit.
    fn is_timed(&self, _case: &Case) -> bool {
        true
    }

    /// Gets ready to run on this many threads.
    fn warm_up(&self, _jobs: usize) -> Result<()> {
        Ok(())
    }

    /// Ends warm runs for good, because a warm and a fresh one have differed.
    fn fall_back(&self) {}

    /// Other ways to look at the subject, which only a program offers.
    fn inspector(&self) -> &dyn Inspector {
        &Opaque
    }

    /// What the user should know about how the subject was run.
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }
}

impl dyn Subject + '_ {
    /// Whether the subject's fastest runs are at present those of a process that is kept warm.
    pub fn is_warm(&self) -> bool {
        self.overhead() == Overhead::Warm
    }

    /// Whether the subject runs in this process, where a run costs next to nothing and cannot be
    /// stopped.
    pub(crate) fn is_function(&self) -> bool {
        self.overhead() == Overhead::Call
    }
}

/// What a run costs besides solving the case. It decides how many runs a task can afford.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overhead {
    /// A function call: next to nothing.
    Call,
    /// A message to a warm process: a tenth of a millisecond.
    Warm,
    /// A new process: milliseconds.
    Process,
}
