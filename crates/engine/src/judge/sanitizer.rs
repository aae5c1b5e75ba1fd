//! Says what a sanitizer's report means.
//!
//! A line that reports on a case with a right answer does no harm: that is how a hash wraps. Any
//! other report counts, unless it is of an overflow and wider arithmetic gives the same answer.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;

use super::comparison::Comparison;
use crate::case::Case;
use crate::subject::Subject;
use crate::subject::execution::{End, Mode, OUTPUT_LIMIT, Report, is_overflow};
use crate::system::parallel::lock;
use crate::verdict::{Failure, Kind};

/// What the sanitizer has shown of one program.
#[derive(Default)]
pub(crate) struct Reports {
    harmless_lines: Mutex<BTreeSet<Option<u32>>>,
}

/// One program, and how to run it.
#[derive(Clone, Copy)]
pub(crate) struct Sanitized<'a> {
    pub(crate) program: &'a dyn Subject,
    pub(crate) comparison: &'a Comparison,
    pub(crate) limit: Duration,
}

impl Sanitized<'_> {
    /// All that is reported on the case, as findings.
    pub(crate) fn run(self, case: &Case) -> Result<Vec<Failure>> {
        let run = self
            .program
            .run(case, Mode::Sanitized, self.limit, 1 << 10)?;
        let failure = |report: Report| Failure {
            stderr: report.excerpt,
            is_unchecked: true,
            ..Failure::crash(
                Kind::UndefinedBehavior,
                &report.crash,
                "",
                &run.stdout.text(),
            )
        };
        Ok(run.reports.into_iter().map(failure).collect())
    }

    /// Whether the overflows on the case bear on its answer. With no wider build, they are taken to.
    fn is_changed_by_widening(self, case: &Case) -> Result<bool> {
        let Some(wide) = self.program.inspector().run_widened(case, self.limit)? else {
            return Ok(true);
        };
        match wide.end {
            End::Finished => {
                let usual = self
                    .program
                    .run(case, Mode::Fresh, self.limit, OUTPUT_LIMIT / 2)?;
                let is_whole =
                    usual.end == End::Finished && usual.stdout.omitted + wide.stdout.omitted == 0;
                Ok(is_whole
                    && !self
                        .comparison
                        .agrees(case, &usual.stdout.head, &wide.stdout.head))
            }
            End::Crashed(crash) => Ok(crash.exit_code != Some(TABLE_IS_FULL)),
            End::TimedOut | End::OutOfMemory => Ok(false),
        }
    }
}

/// The exit code of a wider build that has met too many large numbers to tell.
const TABLE_IS_FULL: i32 = 97;

impl Reports {
    /// The reports on a case that has ended well, each as a finding or as a note.
    pub(crate) fn on(
        &self,
        program: Sanitized<'_>,
        case: &Case,
        is_right: bool,
    ) -> Result<Vec<Failure>> {
        let mut reports = program.run(case)?;
        // The frames of that build are larger than the judge's.
        reports.retain(|it| {
            !matches!(
                &*it.identity.error,
                "stack-overflow" | "stack overflow" | "StackOverflowError"
            )
        });
        for report in &mut reports {
            if is_right {
                self.excuse(report);
            }
            self.revise(report);
        }
        let is_open = |it: &Failure| !it.identity.is_note && is_overflow(&it.identity.error);
        if reports.iter().any(is_open) && !program.is_changed_by_widening(case)? {
            reports
                .iter_mut()
                .for_each(|it| it.identity.is_note |= is_open(it));
        }
        Ok(reports)
    }

    /// Takes a report on a case whose answer was right.
    pub(crate) fn excuse(&self, report: &Failure) {
        lock(&self.harmless_lines).insert(report.identity.line);
    }

    /// Makes a note of a report whose line has been seen to do no harm.
    pub(crate) fn revise(&self, failure: &mut Failure) {
        failure.identity.is_note |= failure.kind() == Kind::UndefinedBehavior
            && lock(&self.harmless_lines).contains(&failure.identity.line);
    }
}
