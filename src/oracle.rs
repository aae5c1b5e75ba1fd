//! One subject on one problem: all that the search and the triage ask about a case.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::case::Case;
use crate::execution::Mode;
use crate::judge::timing::timer::Timer;
use crate::judge::{Judge, Reference};
use crate::problem::Problem;
use crate::subject::Subject;
use crate::verdict::{Failure, Verdict};

pub(crate) struct Oracle<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) reference: &'a dyn Reference,
    pub(crate) timer: Timer,
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        judge: Arc<dyn Judge>,
        timeout: Duration,
    ) -> Result<Self> {
        Ok(Self {
            problem,
            reference: &**problem.reference()?,
            timer: Timer::new(judge, timeout, problem.time_limit),
        })
    }

    pub(crate) fn subject(&self) -> &dyn Subject {
        self.timer.judge.subject()
    }

    /// The verdict by the fastest way. A `Timeout` here only means "longer than expected".
    pub(crate) fn judge(&self, case: &Case) -> Result<Verdict> {
        self.timer.run_briefly(case)
    }

    /// The verdict that can be reported, given the one that was `seen`.
    pub(crate) fn confirm(&self, case: &Case, seen: &Verdict) -> Result<Verdict> {
        self.timer.judge.confirm(case, seen, self.timer.timeout)
    }

    /// What the sanitizer reports on the case, as a note; `Pass` if it reports nothing.
    pub(crate) fn sanitize(&self, case: &Case) -> Result<Verdict> {
        Ok(self
            .timer
            .run(case, Mode::Sanitized, self.timer.timeout)?
            .verdict)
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
