//! One subject on one problem: all that the search and the triage ask about a case.

use std::slice;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;

use crate::case::Case;
use crate::input::Inputs;
use crate::judge::hash_seeds::HashSeeds;
use crate::judge::sanitizer::{HarmlessReports, SanitizedProgram};
use crate::judge::timing::timer::Timer;
use crate::judge::{Ask, Judge, Reference};
use crate::problem::Problem;
use crate::subject::execution::Mode;
use crate::subject::{Inspector, JudgeAssumption, Resource, Subject};
use crate::verdict::{Failure, Identity, Kind, Verdict};

pub struct Oracle<'a> {
    pub problem: &'a Problem,
    pub reference: Arc<dyn Reference>,
    pub timer: Timer,
    /// The judge's limit for this subject, in bytes.
    pub memory_limit: Option<u64>,
    pub(crate) hash_seeds: HashSeeds,
    pub(crate) harmless: HarmlessReports,
    /// Whether anyone has asked for the sanitized build, which starts it.
    pub(crate) wants_sanitizer: AtomicBool,
}

impl<'a> Oracle<'a> {
    pub fn new(problem: &'a Problem, judge: Arc<dyn Judge>, timeout: Option<Duration>) -> Self {
        let extra = || judge.subject().inspector().facts().extra;
        Self {
            problem,
            reference: problem.answers(),
            memory_limit: problem.memory_limit.map(|it| extra().memory(it)),
            hash_seeds: HashSeeds::new(&*judge),
            harmless: HarmlessReports::default(),
            wants_sanitizer: AtomicBool::new(false),
            timer: Timer::new(judge, timeout, problem.time_limit),
        }
    }

    pub fn subject(&self) -> &dyn Subject {
        self.timer.judge.subject()
    }

    pub(crate) fn inputs(&self) -> &'a Inputs {
        &self.problem.inputs
    }

    pub(crate) fn inspector(&self) -> &dyn Inspector {
        self.subject().inspector()
    }

    /// Whether the subject has a sanitized build that is ready. With `wait`, this waits for the build.
    pub(crate) fn has_sanitizer(&self, wait: bool) -> bool {
        self.wants_sanitizer.store(true, Relaxed);
        self.inspector().sanitizer(wait).is_some()
    }

    /// The user's program or function that gives the right answers, if there is one.
    pub fn right_program(&self) -> Option<&dyn Subject> {
        Some(&*self.reference.trusted()?.subject)
    }

    /// The right answer, or an empty text if there is none.
    pub(crate) fn expected(&self, case: &Case, ask: Ask) -> Result<String> {
        Ok(self.reference.answer(case, ask)?.unwrap_or_default())
    }

    /// The verdict of a run in [`Mode::Fastest`]. A `Timeout` here only means "longer than expected".
    pub fn judge(&self, case: &Case, ask: Ask) -> Result<Verdict> {
        let limit = self.timer.candidate_limit(case);
        Ok(self.timer.run(case, Mode::Fastest, limit, ask)?.verdict)
    }

    /// Whether a judge that had this case as a test would reject the subject.
    pub fn is_rejected_by(&self, case: &Case) -> Result<bool> {
        let run = self
            .timer
            .run(case, Mode::Fresh, self.timer.too_slow(), Ask::InFull)?;
        let is_over_memory = self.memory_limit.is_some_and(|it| run.memory > it);
        Ok(run.verdict.identity().is_some_and(|it| !it.is_note)
            || (is_over_memory && self.memory_failure(case, 0)?.is_some()))
    }

    /// The right answer, checked as well as that of a finding is, or else why it is in doubt.
    pub fn vouched_answer(&self, case: &Case) -> Result<Result<String, String>> {
        self.reference.answer(case, Ask::InFull)?;
        let Some(answer) = self.reference.confirmed_answer(case)? else {
            let fault = self.reference.audit().err().map(|it| format!("{it:#}"));
            return Ok(Err(fault.unwrap_or(
                "the right program gives no answer in time".to_owned(),
            )));
        };
        let fault = |program| {
            SanitizedProgram {
                program,
                ..self.sanitized()
            }
            .fault(case)
        };
        let report = self.right_program().map_or(Ok(None), fault)?;
        Ok(report.map_or(Ok(answer), |it| {
            Err(format!("the right program has {}", it.detail))
        }))
    }

    /// Tests a small case on a subject that is known to fill the memory. That takes seconds, so a case
    /// that runs far too long is taken to fill it too. The verdict still needs [`Self::confirm`].
    pub(crate) fn runs_away(&self, case: &Case) -> Result<Verdict> {
        let run = (self.timer).run(case, Mode::Fastest, self.timer.ample_time(case), Ask::Known)?;
        Ok(match run.verdict {
            Verdict::Fail(seen) if seen.kind() == Kind::Memory => Verdict::Fail(seen),
            seen if seen.is(Kind::Timeout) => Failure {
                warm: true,
                ..Failure::without_output(Kind::Memory, "")
            }
            .into(),
            _ => Verdict::Pass,
        })
    }

    /// The verdict that can be reported, given the one that was `seen`.
    pub(crate) fn confirm(&self, case: &Case, seen: &Verdict) -> Result<Verdict> {
        let Some(failure) = seen.failure().filter(|it| needs_recheck(&it.identity)) else {
            return self.timer.judge.confirm(case, seen, self.timer.timeout);
        };
        // A recheck has seen this failure in a run of its own, so it only lacks the right answer.
        let answer = self.reference.confirmed_answer(case)?;
        if answer.is_some()
            && failure.kind() == Kind::UndefinedBehavior
            && !failure.identity.is_note
        {
            match self.timer.run_in_full(case)?.verdict {
                right if right.has_ended_well() => self.harmless.excuse(failure),
                wrong => return self.confirm(case, &wrong),
            }
        }
        let mut failure = failure.clone().with_expected(answer);
        self.harmless.revise(&mut failure);
        Ok(failure.into())
    }

    /// Runs the recheck that could show this identity, on a case that has ended well with the verdict
    /// `seen`.
    pub(crate) fn recheck(
        &self,
        case: &Case,
        seen: &Verdict,
        identity: &Identity,
    ) -> Result<Verdict> {
        let failure = match identity.kind {
            Kind::UndefinedBehavior => {
                (self.sanitize(case, seen)?.into_iter()).find(|it| it.identity == *identity)
            }
            // The margin is there because a case that only just exceeds the limit might not do so
            // again.
            Kind::MemoryLimit => self.memory_failure(case, 8)?,
            Kind::JudgeDependent => self.stack_note(case)?,
            _ => {
                let (cases, limit) = (slice::from_ref(case), self.timer.candidate_limit(case));
                let found = self
                    .hash_seeds
                    .first_failure(cases, Duration::MAX, limit, 1)?;
                found.map(|it| it.failure)
            }
        };
        Ok(failure.map_or(Verdict::Pass, Verdict::from))
    }

    /// A failure if the case needs more memory than the judge allows plus `margin` per cent.
    pub fn memory_failure(&self, case: &Case, margin: u64) -> Result<Option<Failure>> {
        let Some(limit) = self.memory_limit else {
            return Ok(None);
        };
        let detail = format!(
            "it needs more memory than the {} MiB that the judge allows",
            limit >> 20
        );
        let is_over = self.needs_more_than(Resource::Memory(limit + limit / 100 * margin), case)?;
        Ok(is_over.then(|| Failure::without_output(Kind::MemoryLimit, detail)))
    }

    pub(crate) fn needs_more_than(&self, resource: Resource, case: &Case) -> Result<bool> {
        (self.inspector()).needs_more_than(resource, case, self.timer.timeout)
    }

    /// A note if the case needs more stack than its judge is known to give.
    pub(crate) fn stack_note(&self, case: &Case) -> Result<Option<Failure>> {
        let is_over = self.needs_more_than(Resource::PlainStack, case)?;
        Ok(is_over.then(|| JudgeAssumption::stack().into()))
    }

    pub(crate) fn sanitized(&self) -> SanitizedProgram<'_> {
        SanitizedProgram {
            program: self.subject(),
            comparison: &self.problem.comparison,
            limit: self.timer.sanitizer_timeout(),
        }
    }

    /// The sanitizer's findings and notes on a case that has ended well with the verdict `seen`.
    pub fn sanitize(&self, case: &Case, seen: &Verdict) -> Result<Vec<Failure>> {
        self.sanitizer_failures(case, !seen.is_unchecked())
    }

    /// Like [`Self::sanitize`]. `is_right` says whether the case's answer was compared and found right.
    pub(crate) fn sanitizer_failures(&self, case: &Case, is_right: bool) -> Result<Vec<Failure>> {
        self.harmless.on(self.sanitized(), case, is_right)
    }

    /// What the sanitizer has to say of a case that fails: what ended its run, or else its first report.
    pub fn first_report(&self, case: &Case, limit: Duration) -> Result<Option<Failure>> {
        let mut program = self.sanitized();
        program.limit = limit;
        Ok(program.run(case)?.into_iter().next())
    }

    /// A crash of optimised C or C++ has no line, so this gives it the one that the sanitizer reports.
    pub(crate) fn locate(&self, case: &Case, crash: &mut Failure) -> Result<()> {
        if crash.identity.is_native_crash()
            && self.has_sanitizer(true)
            && let Some(report) = self.first_report(case, self.timer.sanitizer_timeout())?
        {
            (crash.source, crash.stderr) = (report.source, report.stderr);
            crash.identity.line = report.identity.line;
            let place = crash.identity.line.map(|line| format!(" at line {line}"));
            crash.detail.extend(place);
        }
        Ok(())
    }

    /// What the user should know about a run whose findings have these cases.
    pub fn remarks(&self, cases: &[&Case]) -> Vec<String> {
        let (problem, reference) = (self.problem.remarks(cases), self.reference.remarks());
        [problem, reference, self.subject().remarks()].concat()
    }
}

/// Whether the failure shows only in a recheck, which runs a case that has passed again in another way.
pub(crate) fn needs_recheck(identity: &Identity) -> bool {
    matches!(
        identity.kind,
        Kind::UndefinedBehavior | Kind::MemoryLimit | Kind::JudgeDependent
    ) || HashSeeds::is_cause_of(identity)
}
