//! Says what a sanitizer's report means.
//!
//! A line that reports on a case with a right answer does no harm: that is how a hash wraps. Any
//! other report counts, unless it is of an overflow and wider arithmetic gives the same answer.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;

use super::comparison::Comparison;
use crate::case::Case;
use crate::subject::Subject;
use crate::subject::execution::{
    End, Mode, OUTPUT_LIMIT, SanitizerReport, is_overflow, is_stack_overflow,
};
use crate::system::parallel::lock;
use crate::verdict::{Failure, Identity, Kind};

/// The sanitizer's reports on one program that are known to do no harm.
#[derive(Default)]
pub(crate) struct HarmlessReports {
    /// The reports that have come with a right answer.
    reports: Mutex<Vec<Identity>>,
}

/// A program, with what it takes to run its sanitized and wider builds.
#[derive(Clone, Copy)]
pub(crate) struct SanitizedProgram<'a> {
    pub(crate) program: &'a dyn Subject,
    pub(crate) comparison: &'a Comparison,
    pub(crate) limit: Duration,
}

impl SanitizedProgram<'_> {
    /// Runs the sanitized build, and gives each of its reports as a failure.
    pub(crate) fn run(self, case: &Case) -> Result<Vec<Failure>> {
        let run = (self.program).run(case, Mode::Sanitized, self.limit, 1 << 10)?;
        let output = run.stdout.text();
        let failure = |report: SanitizerReport| Failure {
            stderr: report.excerpt,
            is_unchecked: true,
            ..Failure::crash(Kind::UndefinedBehavior, &report.crash, "", &output)
        };
        Ok(run.reports.into_iter().map(failure).collect())
    }

    /// The first report that counts against the program's answer, if it has a sanitized build.
    pub(crate) fn fault(self, case: &Case) -> Result<Option<Failure>> {
        if self.program.inspector().sanitizer(true).is_none() {
            return Ok(None);
        }
        let reports = HarmlessReports::default().on(self, case, false)?;
        Ok(reports.into_iter().find(|it| !it.identity.is_note))
    }

    /// Whether the overflows on the case bear on its answer. With no wider build, they are taken to.
    fn is_changed_by_widening(self, case: &Case) -> Result<bool> {
        let Some(wide) = self.program.inspector().run_widened(case, self.limit)? else {
            return Ok(true);
        };
        match wide.end {
            End::Finished => {
                let usual = (self.program).run(case, Mode::Fresh, self.limit, OUTPUT_LIMIT / 2)?;
                let (narrow, wide) = (&usual.stdout, &wide.stdout);
                let is_whole = usual.end == End::Finished && narrow.omitted + wide.omitted == 0;
                Ok(is_whole && !self.comparison.agrees(case, &narrow.head, &wide.head))
            }
            End::Crashed(_) => Ok(true),
            // The wider build could not tell. It also runs out of memory if it meets too many large numbers.
            End::TimedOut | End::OutOfMemory => Ok(false),
        }
    }
}

impl HarmlessReports {
    /// The reports on a case that has ended well, each as a finding or as a note.
    pub(crate) fn on(
        &self,
        program: SanitizedProgram<'_>,
        case: &Case,
        is_right: bool,
    ) -> Result<Vec<Failure>> {
        let mut reports = program.run(case)?;
        // The sanitized build has larger stack frames than the judge's, so its stack overflows prove
        // nothing.
        reports.retain(|it| !is_stack_overflow(&it.identity.error));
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

    /// Remembers a report as harmless, since it came with a right answer.
    pub(crate) fn excuse(&self, report: &Failure) {
        if !self.is_harmless(&report.identity) {
            lock(&self.reports).push(report.identity.clone());
        }
    }

    /// Turns a report into a note if it is known to be harmless.
    pub(crate) fn revise(&self, failure: &mut Failure) {
        failure.identity.is_note |=
            failure.kind() == Kind::UndefinedBehavior && self.is_harmless(&failure.identity);
    }

    /// Reports with no line may come from anywhere, so one excuses only those of the same error.
    fn is_harmless(&self, report: &Identity) -> bool {
        let is_alike = |it: &Identity| {
            it.line == report.line && (it.line.is_some() || it.error == report.error)
        };
        lock(&self.reports).iter().any(is_alike)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::subject::execution::{Crash, Execution};
    use crate::subject::{Inspector, Overhead};

    /// A program that overflows on every case, and whose wider build ends in the given way.
    struct Overflowing(End);

    impl Subject for Overflowing {
        fn run(&self, _: &Case, _: Mode, _: Duration, _: usize) -> Result<Execution> {
            let report = SanitizerReport {
                crash: crash("signed integer overflow", Some(3)),
                excerpt: String::new(),
            };
            Ok(Execution {
                reports: vec![report],
                ..Execution::default()
            })
        }

        fn overhead(&self) -> Overhead {
            Overhead::Process
        }

        fn inspector(&self) -> &dyn Inspector {
            self
        }
    }

    impl Inspector for Overflowing {
        fn run_widened(&self, _: &Case, _: Duration) -> Result<Option<Execution>> {
            Ok(Some(Execution {
                end: self.0.clone(),
                ..Execution::default()
            }))
        }
    }

    fn crash(error: &str, line: Option<u32>) -> Crash {
        Crash {
            error: error.into(),
            line,
            ..Crash::default()
        }
    }

    #[test]
    fn an_overflow_counts_if_the_wider_build_crashes_with_any_exit_code() {
        let exit = |code| {
            End::Crashed(Crash {
                exit_code: Some(code),
                ..Crash::default()
            })
        };
        for (end, is_note) in [
            (exit(97), false),
            (exit(1), false),
            (End::OutOfMemory, true),
            (End::Finished, true),
        ] {
            let program = SanitizedProgram {
                program: &Overflowing(end.clone()),
                comparison: &Comparison::default(),
                limit: Duration::MAX,
            };
            let reports = HarmlessReports::default().on(program, &Case::empty(), false);
            assert_eq!(reports.unwrap()[0].identity.is_note, is_note, "{end:?}");
        }
    }

    #[test]
    fn a_harmless_report_excuses_its_line_or_with_no_line_only_its_own_error() {
        let report =
            |error, line| Failure::crash(Kind::UndefinedBehavior, &crash(error, line), "", "");
        let reports = HarmlessReports::default();
        reports.excuse(&report("signed integer overflow", None));
        reports.excuse(&report("signed integer overflow", Some(3)));
        for (error, line, is_note) in [
            ("signed integer overflow", None, true),
            ("heap-buffer-overflow", None, false),
            ("shift overflow", Some(3), true),
            ("signed integer overflow", Some(4), false),
        ] {
            let mut report = report(error, line);
            reports.revise(&mut report);
            assert_eq!(report.identity.is_note, is_note, "{error} at {line:?}");
        }
    }
}
