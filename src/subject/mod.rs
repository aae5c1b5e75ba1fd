//! What is under test: a function or a program.

pub(crate) mod function;
pub(crate) mod panic;
mod reliance;
pub(crate) mod stopwatch;
mod thread;
mod watchdog;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

pub(crate) use self::reliance::Reliance;
use crate::case::Case;
use crate::execution::{Execution, Mode};
use crate::observation::{Constants, Observer};
use crate::online_judge::Extra;

/// Something that answers cases, from any number of threads.
pub(crate) trait Subject: Send + Sync {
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

    /// Whether such a run of the case is timed, and keeps to its limit.
    fn is_timed(&self, _case: &Case) -> bool {
        true
    }

    /// Gets ready to run on this many threads.
    fn warm_up(&self, _jobs: usize) -> Result<()> {
        Ok(())
    }

    /// Ends warm runs for good, because a warm and a fresh one have differed.
    fn fall_back(&self) {}

    /// Whether [`Mode::Sanitized`] can be run. With `wait`, this blocks until its build has ended.
    fn has_sanitizer(&self, _wait: bool) -> bool {
        false
    }

    /// Whether that build reports more than overflows.
    fn may_corrupt_memory(&self) -> bool {
        true
    }

    /// The numbers and strings in its source, if that is at hand.
    fn constants(&self) -> Constants {
        Constants::default()
    }

    /// The first call starts its build. With `wait`, this blocks until that has ended.
    fn observer(&self, _wait: bool) -> Option<&dyn Observer> {
        None
    }

    /// Runs the case with wider integers, if the subject can be built so.
    fn run_widened(&self, _case: &Case, _limit: Duration) -> Result<Option<Execution>> {
        Ok(None)
    }

    /// The same subject with its sets in another order, unless that cannot matter to it. The text
    /// is the setting of a variable that gives this order again.
    fn with_hash_seed(&self, _seed: u32) -> Option<(Arc<dyn Subject>, Option<String>)> {
        None
    }

    /// What the judge adds to the limits for this subject's language.
    fn extra(&self) -> Extra {
        Extra::NONE
    }

    /// What to know if it is too slow.
    fn advice_on_speed(&self) -> Option<String> {
        None
    }

    /// What it has been given here that its judge may not give, whatever the input.
    fn reliances(&self) -> Vec<Reliance> {
        Vec::new()
    }

    /// Whether the case takes more stack than a plain toolchain gives, where the judge's is not known.
    fn needs_more_stack(&self, _case: &Case, _limit: Duration) -> Result<bool> {
        Ok(false)
    }

    /// Whether the case cannot be solved within so many bytes, as the judge would count them.
    fn needs_more_memory(&self, _case: &Case, _bytes: u64, _limit: Duration) -> Result<bool> {
        Ok(false)
    }

    /// Runs a case that hangs, stops it soon, and gives the number and text of the line it was on.
    fn stopped_at(&self, _case: &Case) -> Result<Option<(u32, String)>> {
        Ok(None)
    }

    /// What the user should know about how it was run.
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }
}

/// What a run costs besides solving the case. It decides how many runs a task can afford.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overhead {
    /// A function call: next to nothing.
    Call,
    /// A message to a warm process: a tenth of a millisecond.
    Warm,
    /// A new process: milliseconds.
    Process,
}
