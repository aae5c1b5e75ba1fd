//! Says how a subject did on a case.

pub(crate) mod checker;
pub(crate) mod comparison;
pub(crate) mod cost;
pub(crate) mod helpers;
pub(crate) mod luck;
pub(crate) mod output;
pub(crate) mod reference;
pub(crate) mod sanitizer;
mod stray;
pub(crate) mod timing;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::case::Case;
use crate::execution::Mode;
use crate::subject::Subject;
use crate::verdict::Verdict;
use cost::Cost;

/// Runs one subject and turns each run into a verdict. An error is the fault of the problem or of
/// the surroundings, and is never held against the subject.
pub(crate) trait Judge: Send + Sync {
    fn subject(&self) -> &dyn Subject;

    /// One that judges another subject in the same way, if that can be done.
    fn with_subject(&self, _subject: Arc<dyn Subject>) -> Option<Box<dyn Judge>> {
        None
    }

    /// One run. A `Timeout` only means that it did not end within `limit`.
    fn judge(&self, case: &Case, mode: Mode, limit: Duration, ask: Ask) -> Result<Timed>;

    /// Judges the first case by the fastest way, and with it as many of the next as take little time.
    fn judge_some(&self, cases: &[Case], limit: Duration) -> Result<Vec<Timed>> {
        Ok(vec![self.judge(
            &cases[0],
            Mode::Fastest,
            limit,
            Ask::Briefly,
        )?])
    }

    /// The verdict that can be reported, given the one that was `seen`.
    fn confirm(&self, case: &Case, seen: &Verdict, limit: Duration) -> Result<Verdict>;
}

/// How long to wait for a right answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ask {
    /// Not at all: only one that is known, or costs next to nothing, will do.
    Known,
    /// As long as a case of a search is worth.
    Briefly,
    /// Up to the timeout.
    InFull,
}

/// Where right answers come from.
pub(crate) trait Reference: Send + Sync {
    /// The right output, or `None` if there is none to be had in that time.
    fn answer(&self, case: &Case, ask: Ask) -> Result<Option<String>>;

    /// [Brief](Ask::Briefly) answers to the first case, and to as many of the next as take little time.
    fn answer_some(&self, cases: &[Case]) -> Result<Vec<Option<String>>> {
        cases
            .iter()
            .map(|case| self.answer(case, Ask::Briefly))
            .collect()
    }

    /// The right output once more, by a second way, before a subject is blamed on its strength.
    fn confirmed_answer(&self, case: &Case) -> Result<Option<String>> {
        self.answer(case, Ask::Briefly)
    }

    /// Fails if its runs so far, taken together, show it to be faulty.
    fn audit(&self) -> Result<()> {
        Ok(())
    }

    /// The user's right program, if the answers come from one.
    fn subject(&self) -> Option<&dyn Subject> {
        None
    }

    /// What its answers cost, if that can be much.
    fn cost(&self) -> Option<&Cost> {
        None
    }

    /// Where the statement can be read in two ways: the other answer, and a sentence on why.
    fn other_reading(&self, _case: &Case) -> Option<(String, &'static str)> {
        None
    }

    /// Whether every answer is known to have the same number of tokens.
    fn has_fixed_length(&self) -> bool {
        false
    }

    /// What the user should know about how it did in this run.
    fn remark(&self) -> Option<String> {
        None
    }
}

/// A verdict, and what the run took.
pub(crate) struct Timed {
    pub(crate) verdict: Verdict,
    pub(crate) elapsed: Duration,
    pub(crate) cpu: Duration,
    /// As in [`Execution`](crate::execution::Execution).
    pub(crate) memory: u64,
    /// A fingerprint of the right answer, if there was one.
    pub(crate) answer: Option<u64>,
}

impl From<Verdict> for Timed {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            elapsed: Duration::ZERO,
            cpu: Duration::ZERO,
            memory: 0,
            answer: None,
        }
    }
}
