//! One subject on one problem: all that the search and the triage ask about a case.

use std::slice;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::case::Case;
use crate::judge::luck::Luck;
use crate::judge::sanitizer::{Reports, Sanitized};
use crate::judge::timing::timer::Timer;
use crate::judge::{Ask, Judge, Reference};
use crate::problem::Problem;
use crate::subject::execution::Mode;
use crate::subject::{Reliance, Resource, Subject};
use crate::verdict::{Failure, Identity, Kind, Verdict};

pub struct Oracle<'a> {
    pub problem: &'a Problem,
    pub reference: Arc<dyn Reference>,
    pub timer: Timer,
    /// The judge's limit for this subject, in bytes.
    pub memory_limit: Option<u64>,
    pub luck: Luck,
    pub(crate) reports: Reports,
}

impl<'a> Oracle<'a> {
    pub fn new(problem: &'a Problem, judge: Arc<dyn Judge>, timeout: Option<Duration>) -> Self {
        Self {
            problem,
            reference: problem.answers(),
            memory_limit: problem
                .memory_limit
                .map(|it| judge.subject().inspector().facts().extra.memory(it)),
            luck: Luck::new(&*judge),
            reports: Reports::default(),
            timer: Timer::new(judge, timeout, problem.time_limit),
        }
    }

    pub fn subject(&self) -> &dyn Subject {
        self.timer.judge.subject()
    }

    /// The verdict by the fastest way. A `Timeout` here only means "longer than expected".
    pub fn judge(&self, case: &Case, ask: Ask) -> Result<Verdict> {
        self.timer.run_briefly(case, ask)
    }

    /// For a subject that is known to fill the memory, which takes seconds: a small case that runs
    /// far too long is taken to do so too. That still needs [`Self::confirm`].
    pub(crate) fn runs_away(&self, case: &Case) -> Result<Verdict> {
        let run = (self.timer).run(case, Mode::Fastest, self.timer.ample_time(case), Ask::Known)?;
        Ok(match run.verdict {
            Verdict::Fail(seen) if seen.kind() == Kind::Memory => Verdict::Fail(seen),
            seen if seen.is(Kind::Timeout) => Failure {
                warm: true,
                ..Failure::new(Kind::Memory, "", "", "")
            }
            .into(),
            _ => Verdict::Pass,
        })
    }

    /// The verdict that can be reported, given the one that was `seen`.
    pub(crate) fn confirm(&self, case: &Case, seen: &Verdict) -> Result<Verdict> {
        let Some(mut failure) = seen
            .failure()
            .filter(|it| is_of_second_look(&it.identity))
            .cloned()
        else {
            return self.timer.judge.confirm(case, seen, self.timer.timeout);
        };
        // It has been seen in a run of its own, and only lacks its answer.
        let answer = self.reference.confirmed_answer(case)?;
        if answer.is_some()
            && failure.kind() == Kind::UndefinedBehavior
            && !failure.identity.is_note
        {
            match self
                .timer
                .run(case, Mode::Fresh, self.timer.timeout, Ask::Briefly)?
                .verdict
            {
                right if right.has_ended_well() => self.reports.excuse(&failure),
                wrong => return self.confirm(case, &wrong),
            }
        }
        self.reports.revise(&mut failure);
        (failure.is_unchecked, failure.expected) = (answer.is_none(), answer.unwrap_or_default());
        Ok(failure.into())
    }

    /// Looks for this failure again in a case that has ended well, as `seen`.
    pub(crate) fn look_again(
        &self,
        case: &Case,
        seen: &Verdict,
        identity: &Identity,
    ) -> Result<Verdict> {
        let failure = match identity.kind {
            Kind::UndefinedBehavior => {
                (self.sanitize(case, seen)?.into_iter()).find(|it| it.identity == *identity)
            }
            // A case that only just passes the limit might not do so again.
            Kind::MemoryLimit => self.weigh(case, 8)?,
            Kind::JudgeDependent => self.stack_note(case)?,
            _ => (self.luck.first_failure(
                slice::from_ref(case),
                Duration::MAX,
                self.timer.brief_limit(case),
                1,
            )?)
            .map(|it| it.failure),
        };
        Ok(failure.map_or(Verdict::Pass, Verdict::from))
    }

    /// A finding if the case needs more memory than the judge allows, and so many per cent on top.
    pub fn weigh(&self, case: &Case, margin: u64) -> Result<Option<Failure>> {
        let Some(limit) = self.memory_limit else {
            return Ok(None);
        };
        let detail = format!(
            "it needs more memory than the {} MiB that the judge allows",
            limit >> 20
        );
        let is_over = self.subject().inspector().needs_more_than(
            Resource::Memory(limit + limit / 100 * margin),
            case,
            self.timer.timeout,
        )?;
        Ok(is_over.then(|| Failure::new(Kind::MemoryLimit, detail, "", "")))
    }

    /// A note if the case needs more stack than its judge is known to give.
    pub(crate) fn stack_note(&self, case: &Case) -> Result<Option<Failure>> {
        Ok(self
            .subject()
            .inspector()
            .needs_more_than(Resource::PlainStack, case, self.timer.timeout)?
            .then(|| Reliance::stack().into()))
    }

    pub(crate) fn sanitized(&self) -> Sanitized<'_> {
        Sanitized {
            program: self.subject(),
            comparison: &self.problem.comparison,
            limit: self.timer.sanitizer_timeout(),
        }
    }

    /// The findings and notes of the sanitizer on a case that has ended well, as `seen`.
    pub fn sanitize(&self, case: &Case, seen: &Verdict) -> Result<Vec<Failure>> {
        self.reports
            .on(self.sanitized(), case, !seen.is_unchecked())
    }

    /// What the sanitizer has to say of a case that fails: what ended its run, or else its first report.
    pub fn first_report(&self, case: &Case, limit: Duration) -> Result<Option<Failure>> {
        Ok(Sanitized {
            limit,
            ..self.sanitized()
        }
        .run(case)?
        .into_iter()
        .next())
    }

    /// A crash of optimised C or C++ has no line, so this gives it the one that the sanitizer reports.
    pub(crate) fn locate(&self, case: &Case, crash: &mut Failure) -> Result<()> {
        if crash.identity.is_native_crash()
            && self.subject().inspector().sanitizer(true).is_some()
            && let Some(report) = self.first_report(case, self.timer.sanitizer_timeout())?
        {
            (crash.source, crash.stderr) = (report.source, report.stderr);
            crash.identity.line = report.identity.line;
            crash
                .detail
                .extend(crash.identity.line.map(|line| format!(" at line {line}")));
        }
        Ok(())
    }

    /// `shrunk` are the cases of the run's findings.
    pub(crate) fn remarks(&self, shrunk: &[&Case]) -> Vec<String> {
        [self.problem.remarks(shrunk), self.subject().remarks()].concat()
    }
}

/// Whether it shows only when a case that has passed is run again in another way.
pub(crate) fn is_of_second_look(identity: &Identity) -> bool {
    matches!(
        identity.kind,
        Kind::UndefinedBehavior | Kind::MemoryLimit | Kind::JudgeDependent
    ) || Luck::is_cause_of(identity)
}
