//! One subject on one problem: all that the search and the triage ask about a case.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::case::Case;
use crate::execution::Mode;
use crate::judge::timing::timer::Timer;
use crate::judge::{Ask, Judge, Reference};
use crate::problem::{MemoryLimit, Problem};
use crate::subject::Subject;
use crate::verdict::{Failure, Kind, Verdict};

pub(crate) struct Oracle<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) reference: Arc<dyn Reference>,
    pub(crate) timer: Timer,
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        judge: Arc<dyn Judge>,
        timeout: Option<Duration>,
    ) -> Self {
        Self {
            problem,
            reference: problem.answers(),
            timer: Timer::new(judge, timeout, problem.time_limit),
        }
    }

    pub(crate) fn subject(&self) -> &dyn Subject {
        self.timer.judge.subject()
    }

    /// The verdict by the fastest way. A `Timeout` here only means "longer than expected".
    pub(crate) fn judge(&self, case: &Case, ask: Ask) -> Result<Verdict> {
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
        if !seen.is(Kind::MemoryLimit) {
            let limit = match seen.is(Kind::UndefinedBehavior) {
                true => self.timer.sanitizer_timeout(),
                false => self.timer.timeout,
            };
            return self.timer.judge.confirm(case, seen, limit);
        }
        // It has been seen in a fresh run, and only lacks its answer.
        let (mut seen, answer) = (seen.clone(), self.reference.confirmed_answer(case)?);
        if let Verdict::Fail(note) = &mut seen {
            (note.is_unchecked, note.expected) = (answer.is_none(), answer.unwrap_or_default());
        }
        Ok(seen)
    }

    /// The judge's limit for this subject, in bytes.
    pub(crate) fn memory_limit(&self) -> Option<u64> {
        self.problem.memory_limit.map(|limit| match limit {
            MemoryLimit::Flat(bytes) => bytes,
            MemoryLimit::Extended(bytes) => self.subject().extend_memory(bytes),
        })
    }

    /// A note if the case needs more memory than the judge allows, and otherwise `Pass`.
    pub(crate) fn weigh(&self, case: &Case) -> Result<Verdict> {
        Ok(match self.memory_limit() {
            Some(limit)
                if self
                    .subject()
                    .needs_more_memory(case, limit, self.timer.timeout)? =>
            {
                let detail = format!(
                    "it needs more memory than the {} MiB that the judge allows",
                    limit >> 20
                );
                Failure::new(Kind::MemoryLimit, detail, "", "").into()
            }
            _ => Verdict::Pass,
        })
    }

    /// What the sanitizer reports on the case, as a note; `Pass` if it reports nothing.
    pub(crate) fn sanitize(&self, case: &Case) -> Result<Verdict> {
        self.sanitize_within(case, self.timer.sanitizer_timeout())
    }

    pub(crate) fn sanitize_within(&self, case: &Case, limit: Duration) -> Result<Verdict> {
        let run = self.timer.run(case, Mode::Sanitized, limit, Ask::Known)?;
        Ok(run.verdict)
    }

    /// A crash of optimised C or C++ has no line, so this gives it the one that the sanitizer reports.
    pub(crate) fn locate(&self, case: &Case, crash: &mut Failure) -> Result<()> {
        if crash.identity.is_native_crash()
            && self.subject().has_sanitizer(true)
            && let Verdict::Fail(report) = self.sanitize(case)?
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
