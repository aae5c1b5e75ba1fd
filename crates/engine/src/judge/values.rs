//! Judges a function by the value that it returns.
//!
//! Values cannot leave their thread, so the subject and the reference run in one call, which compares
//! them. Only where that fails, or may be slow, does each run alone, to tell whose fault it is.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::output::{confirm_by_reruns, failure_of_end};
use super::reference::Trusted;
use super::{Ask, Judge, Timed};
use crate::case::Case;
use crate::subject::Subject;
use crate::subject::execution::{End, Execution, Mode};
use crate::subject::function::Function;
use crate::text::{clip, one_line};
use crate::verdict::{Failure, Verdict};

pub(crate) struct ByValue {
    /// Calls both functions. It prints nothing if they agree, and otherwise their [`disagreement`].
    pub(crate) both: Function,
    /// Calls only the subject.
    pub(crate) alone: Function,
    pub(crate) reference: Arc<Trusted>,
}

/// The `Debug` of two outputs as one text.
pub(crate) fn disagreement(expected: &str, actual: &str) -> String {
    serde_json::json!([expected, actual]).to_string()
}

impl ByValue {
    fn verdict(&self, run: &Execution, answer: Option<&str>, limit: Duration) -> Result<Verdict> {
        let expected = answer.unwrap_or_default().trim_end_matches('\n');
        let Some(mut failure) = failure_of_end(run, expected, limit) else {
            let [expected, actual]: [String; 2] = serde_json::from_str(&run.stdout.head)?;
            return Ok(Failure::wrong_value(&expected, &actual).into());
        };
        if let End::Crashed(crash) = &run.end
            && let Some(place) = &crash.place
        {
            let message = run.stderr_tail.split_once('\n');
            let (first, rest) = message.unwrap_or((&run.stderr_tail, ""));
            failure.detail = format!("panicked at {place}: {}", clip(&one_line(first), 200));
            failure.stderr = rest.to_owned();
        }
        failure.is_unchecked = answer.is_none();
        Ok(failure.into())
    }
}

impl Judge for ByValue {
    fn subject(&self) -> &dyn Subject {
        &self.both
    }

    #[inline]
    fn judge(&self, case: &Case, mode: Mode, limit: Duration, ask: Ask) -> Result<Timed> {
        let ask_reference = || self.reference.own_answer(case, ask);
        let is_timed = self.both.is_timed(case);
        let mut answer = if is_timed { ask_reference()? } else { None };
        let mut is_compared = !is_timed || answer.is_some();
        let function = if is_compared { &self.both } else { &self.alone };
        let mut run = function.run(case, mode, limit, 0)?;
        if run.end != End::Finished && !is_timed {
            answer = ask_reference()?;
        } else if run.end == End::TimedOut
            && is_compared
            && self.reference.subject.run(case, mode, limit / 4, 0)?.end != End::Finished
        {
            // The reference's time must not count against the subject.
            (run, is_compared) = (self.alone.run(case, mode, limit, 0)?, false);
        }
        let verdict = match run.end {
            End::Finished if !is_compared => Verdict::Unchecked,
            End::Finished if run.stdout.head.is_empty() => Verdict::Pass,
            _ => self.verdict(&run, answer.as_deref(), limit)?,
        };
        Ok(Timed {
            elapsed: run.elapsed,
            cpu: run.cpu,
            ..verdict.into()
        })
    }

    fn confirm(&self, case: &Case, seen: &Verdict, limit: Duration) -> Result<Verdict> {
        let again = || Ok(self.judge(case, Mode::Fresh, limit, Ask::Limited)?.verdict);
        let is_same_question = |first: &Verdict| first.is_unchecked() == seen.is_unchecked();
        confirm_by_reruns(&self.both, seen, &again, &is_same_question)
    }
}
