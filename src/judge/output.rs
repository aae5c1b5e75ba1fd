//! Judges a subject by what it prints and how it ends.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::comparison::Comparison;
use super::stray::{Place, has_extra, has_new_words};
use super::timing::{self, is_small};
use super::{Judge, Reference, Timed};
use crate::case::Case;
use crate::clock;
use crate::execution::{End, Execution, Mode};
use crate::input::{DEFAULT_PROFILE, Inputs};
use crate::subject::{Overhead, Subject};
use crate::text::{same_tokens, seconds};
use crate::verdict::{Failure, Kind, Verdict};

pub(crate) struct ByOutput {
    subject: Arc<dyn Subject>,
    reference: Arc<dyn Reference>,
    comparison: Comparison,
    /// Cases from which to learn where the answer stands among debug prints, if there may be any.
    inputs: Option<Arc<dyn Inputs>>,
    place: OnceLock<Place>,
}

impl ByOutput {
    /// For a subject whose whole output is meant as its answer.
    pub(crate) fn new(
        subject: Arc<dyn Subject>,
        reference: Arc<dyn Reference>,
        comparison: Comparison,
    ) -> Self {
        Self {
            subject,
            reference,
            comparison,
            inputs: None,
            place: OnceLock::new(),
        }
    }

    /// For a solution that someone wrote from the statement. It may print other text beside its
    /// answer, or follow the statement's other reading, and neither is a wrong answer.
    pub(crate) fn lenient(self, inputs: Arc<dyn Inputs>) -> Self {
        Self {
            inputs: Some(inputs),
            ..self
        }
    }

    fn run(&self, case: &Case, expected: &str, mode: Mode, limit: Duration) -> Result<Execution> {
        let keep = self
            .inputs
            .as_ref()
            .map_or(0, |inputs| inputs.size_limit() as usize / 16);
        self.subject
            .run(case, mode, limit, keep.max(expected.len()))
    }

    fn judge_against(
        &self,
        case: &Case,
        expected: &str,
        mode: Mode,
        limit: Duration,
    ) -> Result<Timed> {
        let warm = mode == Mode::Fastest && self.subject.overhead() == Overhead::Warm;
        let run = self.run(case, expected, mode, limit)?;
        let failure =
            |kind, detail: String| Failure::new(kind, detail, expected, &run.stdout.text()).into();
        let mut setup = Duration::ZERO;
        let mut verdict = match &run.end {
            End::Crashed(crash) => {
                let kind = if mode == Mode::Sanitized {
                    Kind::UndefinedBehavior
                } else {
                    Kind::Crash
                };
                let failure = Failure::crash(kind, crash, expected, &run.stdout.text());
                Failure {
                    stderr: run.stderr_tail.clone(),
                    ..failure
                }
                .into()
            }
            // The sanitizer's build is slower and larger, so only its reports count.
            _ if mode == Mode::Sanitized => Verdict::Pass,
            End::Finished => self.compare(case, expected, &run, &mut setup)?,
            End::OutOfMemory => failure(Kind::Memory, "it went over the memory limit".into()),
            End::TimedOut => failure(
                Kind::Timeout,
                format!("it was still running after {}", seconds(limit)),
            ),
        };
        if let Verdict::Fail(failure) = &mut verdict {
            failure.warm = warm;
        }
        Ok(Timed {
            verdict,
            elapsed: run.elapsed,
            setup,
        })
    }

    fn compare(
        &self,
        case: &Case,
        expected: &str,
        run: &Execution,
        setup: &mut Duration,
    ) -> Result<Verdict> {
        if run.stdout.tail.trim().is_empty() && same_tokens(&run.stdout.head, expected) {
            return Ok(Verdict::Pass);
        }
        let output = run.stdout.text();
        if self.comparison.accepts(case, expected, &output)? {
            return Ok(Verdict::Pass);
        }
        let Some(inputs) = &self.inputs else {
            return Ok(Failure::wrong_answer(expected, &output, &output).into());
        };
        let started = clock::now();
        let place = has_extra(&output, expected)
            .then(|| *self.place.get_or_init(|| self.find_place(&**inputs)));
        *setup = clock::since(started);
        // Where an answer may be a list, one number too many is just wrong.
        let may_be_list = !self.reference.has_fixed_length() && !has_new_words(&output, expected);
        let place = place.filter(|&place| place != Place::Unknown || !may_be_list);
        let holds = |answer: &str| {
            same_tokens(&output, answer) || place.is_some_and(|place| place.holds(&output, answer))
        };
        // The answer may have been in the part that was left out.
        if holds(expected) || (place == Some(Place::Anywhere) && run.stdout.omitted > 0) {
            let detail = "it prints other text besides the right answer";
            return Ok(Failure::new(Kind::StrayOutput, detail, expected, &output).into());
        }
        if let Some((_, why)) = self
            .reference
            .other_reading(case)
            .filter(|(answer, _)| holds(answer))
        {
            return Ok(Failure::new(Kind::Unsettled, why, expected, &output).into());
        }
        let answer = place
            .and_then(|place| place.answer(&output, expected))
            .map(|words| words.join(" "));
        Ok(Failure::wrong_answer(expected, &output, answer.as_ref().unwrap_or(&output)).into())
    }

    /// Runs a fixed set of small cases with different answers, so that the result does not depend
    /// on which case showed the stray text first. Any trouble here only leaves the place unknown.
    fn find_place(&self, inputs: &dyn Inputs) -> Place {
        let cases = inputs
            .block(DEFAULT_PROFILE, 0, 0)
            .take(100)
            .map_while(Result::ok);
        let mut samples: Vec<(String, String)> = Vec::new();
        let started = clock::now();
        for case in cases.filter(is_small) {
            if samples.len() == 12 || clock::since(started) > 3 * timing::SMALL_CASE {
                break;
            }
            let Ok(Some(expected)) = self.reference.answer(&case) else {
                break;
            };
            if samples.iter().all(|sample| sample.1 != expected)
                && let Ok(run) = self.run(&case, &expected, Mode::Fastest, timing::SMALL_CASE)
                && run.end == End::Finished
            {
                samples.push((run.stdout.text(), expected));
            }
        }
        Place::learn(&samples)
    }
}

impl Judge for ByOutput {
    fn subject(&self) -> &dyn Subject {
        &*self.subject
    }

    fn judge(&self, case: &Case, mode: Mode, limit: Duration) -> Result<Timed> {
        match self.reference.answer(case)? {
            Some(expected) => self.judge_against(case, &expected, mode, limit),
            None if mode == Mode::Sanitized => self.judge_against(case, "", mode, limit),
            None => Ok(Verdict::Skipped.into()),
        }
    }

    /// Runs the case again afresh, against an answer that was worked out again.
    fn confirm(&self, case: &Case, seen: &Verdict, limit: Duration) -> Result<Verdict> {
        let Some(expected) = self.reference.confirmed_answer(case)? else {
            return Ok(Verdict::Skipped);
        };
        let again = |mode| anyhow::Ok(self.judge_against(case, &expected, mode, limit)?.verdict);
        if seen.is(Kind::UndefinedBehavior) {
            return again(Mode::Sanitized);
        }
        let reruns = timing::reruns();
        let first = again(Mode::Fresh)?;
        // Memory is only sampled, so a run that seems to stay within the limit disproves nothing.
        if let Some(&over) = [&first, seen].iter().find(|run| run.is(Kind::Memory)) {
            return Ok(over.clone());
        }
        for _ in reruns {
            let next = again(Mode::Fresh)?;
            if next.is(Kind::Memory) {
                return Ok(next);
            }
            if next.identity() != first.identity() {
                return Ok(flaky(&first, &next));
            }
        }

        let same_question = seen
            .failure()
            .is_none_or(|failure| failure.expected == expected);
        if seen.identity() == first.identity() || !same_question {
            return Ok(first);
        }
        if !seen.failure().is_some_and(|failure| failure.warm) {
            return Ok(flaky(seen, &first));
        }
        self.subject.fall_back();
        Ok(first)
    }
}

/// Of two verdicts on one case, at least one is a failure.
fn flaky(one: &Verdict, other: &Verdict) -> Verdict {
    let (bad, other) = if one.failure().is_some() {
        (one, other)
    } else {
        (other, one)
    };
    let Some(bad) = bad.failure() else {
        return Verdict::Skipped;
    };
    let other = other
        .failure()
        .map_or("it passed", |failure| &failure.detail);
    let detail = format!(
        "runs on one input differ: {}; another time, {other}",
        bad.detail
    );
    Failure {
        stderr: bad.stderr.clone(),
        ..Failure::new(Kind::Flaky, detail, &bad.expected, &bad.actual)
    }
    .into()
}
