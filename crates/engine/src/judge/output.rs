//! Judges a subject by what it prints and how it ends.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::comparison::{Checker, Comparison};
use super::stray::{PrintStyle, has_extra};
use super::timing::{self, SMALL_CASE, is_small};
use super::{Ask, Judge, Reference, Timed};
use crate::case::{Case, fingerprint};
use crate::input::Inputs;
use crate::schedule::account::{self, Part};
use crate::subject::Subject;
use crate::subject::execution::{End, Execution, Mode, OUTPUT_LIMIT};
use crate::system::{clock, deadline};
use crate::text::{one_line, same_tokens, seconds};
use crate::verdict::compare::{Rules, first_other_layout};
use crate::verdict::difference::{Difference, quote};
use crate::verdict::{Failure, Kind, Verdict};

pub struct ByOutput {
    subject: Arc<dyn Subject>,
    reference: Arc<dyn Reference>,
    comparison: Comparison,
    /// The source of cases from which to learn where the answer stands among debug prints. Only a
    /// lenient judge has it.
    inputs: Option<Inputs>,
    style: OnceLock<PrintStyle>,
}

impl ByOutput {
    /// A judge for a subject whose whole output is meant as its answer.
    pub fn new(
        subject: Arc<dyn Subject>,
        reference: Arc<dyn Reference>,
        comparison: Comparison,
    ) -> Self {
        Self {
            subject,
            reference,
            comparison,
            inputs: None,
            style: OnceLock::new(),
        }
    }

    /// Makes the judge fit for a solution that someone wrote from the statement. Such a solution may
    /// print other text beside its answer, or follow the statement's other reading, and neither is a
    /// wrong answer.
    pub(crate) fn lenient(self, inputs: Inputs) -> Self {
        Self {
            inputs: Some(inputs),
            ..self
        }
    }

    fn judge_against(
        &self,
        case: &Case,
        answer: Option<&str>,
        mode: Mode,
        limit: Duration,
    ) -> Result<Timed> {
        let warm = mode == Mode::Fastest && self.subject.is_warm();
        let run = || (self.subject).run(case, mode, limit, bytes_to_keep(answer.unwrap_or("")));
        // Reading the clock would cost as much as a tiny call.
        let run = match self.subject.is_timed(case) {
            true => account::charge(Part::Subject, run)?,
            false => run()?,
        };
        let verdict = self.verdict(case, answer, &run, mode, limit)?;
        Ok(timed(verdict, run, answer, warm))
    }

    fn verdict(
        &self,
        case: &Case,
        answer: Option<&str>,
        run: &Execution,
        mode: Mode,
        limit: Duration,
    ) -> Result<Verdict> {
        let expected = answer.unwrap_or("");
        if let Some(failure) = failure_of_end(run, expected, limit) {
            return Ok(failure.into());
        }
        Ok(match &self.comparison {
            _ if run.stdout.omitted > 0 => {
                let size = (2 * bytes_to_keep(expected)) >> 20;
                let detail =
                    format!("it printed over {size} MiB, which is more than a judge takes");
                Failure::new(Kind::WrongAnswer, detail, expected, &run.stdout.text()).into()
            }
            Comparison::Checker(checker) => {
                account::charge(Part::Checker, || check(&**checker, case, answer, run, mode))?
            }
            _ if answer.is_none() => Verdict::Unchecked,
            &Comparison::Rules(rules) => self.compare(rules, case, expected, run),
        })
    }

    fn compare(&self, rules: Rules, case: &Case, expected: &str, run: &Execution) -> Verdict {
        let head = &run.stdout.head;
        if rules.accept(expected, head) {
            let is_noted = self.inputs.is_some() && head != expected;
            let layout = is_noted.then(|| first_other_layout(expected, head));
            return match layout.flatten() {
                Some(at) => Failure::layout(Kind::Presentation, expected, head, at).into(),
                None => Verdict::Pass,
            };
        }
        let output = run.stdout.text();
        let wrong = |answer: &str| Failure::wrong_answer(rules, expected, &output, answer).into();
        let inputs = self.inputs.as_ref();
        let Some(inputs) = inputs.filter(|_| !same_tokens(&output, expected)) else {
            return wrong(&output);
        };
        let learn_style = || deadline::lifted(|| self.learn_style(inputs));
        let style = has_extra(&output, expected).then(|| self.style.get_or_init(learn_style));
        let has_fixed_length = self.reference.has_fixed_length();
        let place = style.and_then(|style| style.place_in(&output, expected, has_fixed_length));
        let holds = |answer: &str| {
            same_tokens(&output, answer) || place.is_some_and(|place| place.holds(&output, answer))
        };
        if holds(expected) {
            let detail = "it prints other text besides the right answer";
            return Failure::new(Kind::StrayOutput, detail, expected, &output).into();
        }
        if let Some((answer, why)) = self.reference.other_reading(case)
            && holds(&answer)
        {
            return Failure::new(Kind::Unsettled, why, expected, &output).into();
        }
        let answer = place
            .and_then(|place| place.answer(&output, expected))
            .map(|words| words.join(" "));
        wrong(answer.as_ref().unwrap_or(&output))
    }

    /// Runs a fixed set of small cases with different answers, so that the result does not depend
    /// on which case showed the stray text first. Any trouble here only leaves the place unknown.
    fn learn_style(&self, inputs: &Inputs) -> PrintStyle {
        let mut pairs: Vec<(String, String)> = Vec::new();
        let started = clock::now();
        for case in inputs.repeatable_cases(100).filter(is_small) {
            if pairs.len() == 12 || clock::since(started) > 3 * SMALL_CASE {
                break;
            }
            let Ok(Some(expected)) = self.reference.answer(&case, Ask::Limited) else {
                continue;
            };
            let keep = bytes_to_keep(&expected);
            if pairs.iter().all(|pair| pair.1 != expected)
                && let Ok(run) = self.subject.run(&case, Mode::Fastest, SMALL_CASE, keep)
                && run.end == End::Finished
            {
                pairs.push((run.stdout.text(), expected));
            }
        }
        PrintStyle::learn(&pairs)
    }
}

/// The failure of a run that has not come to its end.
pub(super) fn failure_of_end(run: &Execution, expected: &str, limit: Duration) -> Option<Failure> {
    let failure = |kind, detail: String| Failure::new(kind, detail, expected, &run.stdout.text());
    Some(match &run.end {
        End::Finished => return None,
        End::Crashed(crash) => Failure::crash(Kind::Crash, crash, expected, &run.stdout.text()),
        End::OutOfMemory => failure(Kind::Memory, "it went over the memory limit".into()),
        End::TimedOut => failure(
            Kind::Timeout,
            format!("it was still running after {}", seconds(limit)),
        ),
    })
}

/// How many bytes to keep at each end of an output.
fn bytes_to_keep(expected: &str) -> usize {
    // A right output may have far more decimal places than the expected one.
    (4 * expected.len()).max(OUTPUT_LIMIT / 2)
}

fn timed(mut verdict: Verdict, run: Execution, answer: Option<&str>, warm: bool) -> Timed {
    if let Verdict::Fail(failure) = &mut verdict {
        (failure.warm, failure.is_unchecked) = (warm, answer.is_none());
        failure.stderr = run.stderr_tail;
    }
    Timed {
        verdict,
        elapsed: run.elapsed,
        cpu: run.cpu,
        memory: run.memory,
        answer: answer.map(fingerprint),
    }
}

/// The checker's verdict, which stands even if the tokens equal those of the right answer.
fn check(
    checker: &dyn Checker,
    case: &Case,
    answer: Option<&str>,
    run: &Execution,
    mode: Mode,
) -> Result<Verdict> {
    let output = run.stdout.text();
    let Some(message) = checker.objection(case, answer, &output, mode)? else {
        return Ok(answer.map_or(Verdict::Unchecked, |_| Verdict::Pass));
    };
    let (printed, expected) = (quote(&one_line(&output)), answer.unwrap_or(""));
    let colon = if message.is_empty() { "" } else { ": " };
    let detail = format!("printed {printed}, which the checker rejects{colon}{message}");
    let layout = same_tokens(expected, &output).then(|| first_other_layout(expected, &output));
    let mut failure = Failure::new(Kind::WrongAnswer, detail, expected, &output);
    failure.difference = (layout.flatten()).map(|at| Difference::at(expected, &output, at));
    Ok(failure.into())
}

impl Judge for ByOutput {
    fn subject(&self) -> &dyn Subject {
        &*self.subject
    }

    fn with_subject(&self, subject: Arc<dyn Subject>) -> Option<Box<dyn Judge>> {
        Some(Box::new(Self {
            subject,
            reference: Arc::clone(&self.reference),
            comparison: self.comparison.clone(),
            inputs: self.inputs.clone(),
            style: OnceLock::new(),
        }))
    }

    fn judge(&self, case: &Case, mode: Mode, limit: Duration, ask: Ask) -> Result<Timed> {
        let expected = self.reference.answer(case, ask)?;
        self.judge_against(case, expected.as_deref(), mode, limit)
    }

    fn judge_some(&self, cases: &[Case], limit: Duration) -> Result<Vec<Timed>> {
        let answers = self.reference.answer_some(cases)?;
        let longest = answers.iter().flatten().max_by_key(|it| it.len());
        let keep = bytes_to_keep(longest.map_or("", |it| it));
        let warm = self.subject.is_warm();
        let runs = || self.subject.run_some(&cases[..answers.len()], limit, keep);
        let runs = account::charge(Part::Subject, runs)?;
        let mut accepted = match &self.comparison {
            Comparison::Checker(checker) => {
                account::charge(Part::Checker, || checker.accepted(cases, &answers, &runs))?
            }
            Comparison::Rules(_) => Vec::new(),
        };
        accepted.resize(runs.len(), false);
        let judged = (cases.iter().zip(&answers)).zip(runs.into_iter().zip(accepted));
        let judge = |((case, answer), (run, is_accepted)): ((_, &Option<String>), _)| {
            let verdict = match (is_accepted, answer) {
                (true, Some(_)) => Verdict::Pass,
                (true, None) => Verdict::Unchecked,
                (false, _) => self.verdict(case, answer.as_deref(), &run, Mode::Fastest, limit)?,
            };
            Ok(timed(verdict, run, answer.as_deref(), warm))
        };
        judged.map(judge).collect()
    }

    /// Runs the case again afresh, against an answer that was worked out again.
    fn confirm(&self, case: &Case, seen: &Verdict, limit: Duration) -> Result<Verdict> {
        let answer = self.reference.confirmed_answer(case)?;
        let expected = answer.as_deref();
        let again = || {
            Ok(self
                .judge_against(case, expected, Mode::Fresh, limit)?
                .verdict)
        };
        let is_same_question = |first: &Verdict| match seen.failure() {
            Some(failure) if failure.kind().is_of_output() => {
                Some(&*failure.expected).filter(|_| !failure.is_unchecked) == expected
            }
            _ => {
                !seen.is_unchecked() || !first.failure().is_some_and(|it| it.kind().is_of_output())
            }
        };
        match seen.failure().filter(|it| is_surely_over_memory(it)) {
            Some(over) => Ok(over.clone().with_expected(answer.clone()).into()),
            None => confirm_by_reruns(&*self.subject, seen, &again, &is_same_question),
        }
    }
}

/// Memory is only sampled, so a run that seems to stay within the limit would disprove nothing.
fn is_surely_over_memory(failure: &Failure) -> bool {
    failure.kind() == Kind::Memory && !failure.warm
}

/// The verdict of several fresh runs, which is flaky unless they agree with each other and with the one
/// that was `seen`. `is_same_question` says whether a fresh verdict rests on the same right answer.
pub(super) fn confirm_by_reruns(
    subject: &dyn Subject,
    seen: &Verdict,
    again: &dyn Fn() -> Result<Verdict>,
    is_same_question: &dyn Fn(&Verdict) -> bool,
) -> Result<Verdict> {
    let reruns = timing::reruns();
    let first = again()?;
    if first.is(Kind::Memory) {
        return Ok(first);
    }
    for _ in reruns {
        let next = again()?;
        if next.is(Kind::Memory) {
            return Ok(next);
        }
        if next.identity() != first.identity() {
            return Ok(flaky(&first, &next));
        }
    }
    if seen.identity() == first.identity() || !is_same_question(&first) {
        return Ok(first);
    }
    if !seen.failure().is_some_and(|failure| failure.warm) {
        return Ok(flaky(seen, &first));
    }
    subject.fall_back();
    Ok(first)
}

/// The flaky failure for two different verdicts on one case.
fn flaky(one: &Verdict, other: &Verdict) -> Verdict {
    let (bad, other) = match (one.failure(), other.failure()) {
        (Some(bad), other) | (other, Some(bad)) => (bad, other),
        (None, None) => return Verdict::Skipped,
    };
    let other = other.map_or("it passed", |failure| &failure.detail);
    let detail = format!(
        "runs on one input differ: {}; another time, {other}",
        bad.detail
    );
    Failure {
        stderr: bad.stderr.clone(),
        is_unchecked: bad.is_unchecked,
        ..Failure::new(Kind::Flaky, detail, &bad.expected, &bad.actual)
    }
    .into()
}
