//! Says how a subject did on a case.

pub mod comparison;
pub(crate) mod hash_seeds;
pub(crate) mod helpers;
pub mod output;
pub mod reference;
pub(crate) mod sanitizer;
mod stray;
pub mod timing;
pub(crate) mod values;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::case::Case;
use crate::subject::Subject;
use crate::subject::execution::Mode;
use crate::verdict::Verdict;
use reference::Trusted;

/// Runs one subject and turns each run into a verdict. An error is the fault of the problem or of
/// the surroundings, and is never held against the subject.
pub trait Judge: Send + Sync {
    fn subject(&self) -> &dyn Subject;

    /// A judge that treats another subject in the same way, if that can be done.
    fn with_subject(&self, _subject: Arc<dyn Subject>) -> Option<Box<dyn Judge>> {
        None
    }

    /// Judges one run. A `Timeout` only means that the run did not end within `limit`.
    fn judge(&self, case: &Case, mode: Mode, limit: Duration, ask: Ask) -> Result<Timed>;

    /// Judges the first case by the fastest way, and with it as many of the next as take little time.
    fn judge_some(&self, cases: &[Case], limit: Duration) -> Result<Vec<Timed>> {
        let first = self.judge(&cases[0], Mode::Fastest, limit, Ask::Limited)?;
        Ok(vec![first])
    }

    /// The verdict that can be reported, given the one that was `seen`.
    fn confirm(&self, case: &Case, seen: &Verdict, limit: Duration) -> Result<Verdict>;
}

/// How long to wait for a right answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    /// Only an answer that is known, or costs next to nothing, will do.
    Known,
    /// The right program gets the share of the timeout that one case of a search is worth.
    Limited,
    /// The right program gets the whole timeout.
    InFull,
}

/// Where right answers come from.
pub trait Reference: Send + Sync {
    /// The right output, or `None` if there is none to be had in that time.
    fn answer(&self, case: &Case, ask: Ask) -> Result<Option<String>>;

    /// Answers the first case, and as many of the next as take little time. Each gets [`Ask::Limited`].
    fn answer_some(&self, cases: &[Case]) -> Result<Vec<Option<String>>> {
        let answer = |case| self.answer(case, Ask::Limited);
        cases.iter().map(answer).collect()
    }

    /// The right output, worked out in a second way, since a subject is about to be blamed for
    /// differing from it.
    fn confirmed_answer(&self, case: &Case) -> Result<Option<String>> {
        self.answer(case, Ask::Limited)
    }

    /// The user's right program, if the answers come from one.
    fn trusted(&self) -> Option<&Trusted> {
        None
    }

    /// The reference for the subject with this name, if it has to keep that subject apart.
    fn for_subject(&self, _subject: &str) -> Option<Arc<dyn Reference>> {
        None
    }

    /// Gets ready to answer on this many threads, unless the problem's helpers include the right program.
    fn warm_up(&self, _jobs: usize) -> Result<()> {
        Ok(())
    }

    /// Fails if the answers so far, taken together, cannot be relied on.
    fn audit(&self) -> Result<()> {
        self.trusted().map_or(Ok(()), Trusted::audit)
    }

    /// What the user should know about the answers of this run.
    fn remarks(&self) -> Vec<String> {
        Vec::from_iter(self.trusted().and_then(Trusted::remark))
    }

    /// Where the statement can be read in two ways: the other answer, and a sentence on why.
    fn other_reading(&self, _case: &Case) -> Option<(String, &'static str)> {
        None
    }

    /// Whether every answer is known to have the same number of tokens.
    fn has_fixed_length(&self) -> bool {
        false
    }
}

/// A verdict, and what the run took.
pub struct Timed {
    pub verdict: Verdict,
    pub elapsed: Duration,
    pub cpu: Duration,
    /// The most bytes that the run held, as in [`Execution`](crate::subject::execution::Execution).
    pub memory: u64,
    /// A fingerprint of the right answer, if there was one.
    pub answer: Option<u64>,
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
