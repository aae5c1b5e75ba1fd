//! The findings that an edit is to remove, and how to tell which of them a failure shows.

use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::finding::Finding;
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::text::same_tokens;
use sharkfuzz_engine::verdict::{Failure, Identity, Kind};

/// The findings and notes of one search that an edit may mend. Each goes by its index.
pub(crate) struct Targets<'a> {
    pub(crate) findings: Vec<&'a Finding>,
}

impl<'a> Targets<'a> {
    pub(crate) fn of(run: &'a Run) -> Self {
        let findings = Vec::from_iter(run.findings_and_notes().filter(|it| is_mendable(it)));
        Self { findings }
    }

    /// The target that a failure surely shows, because no other has its identity.
    pub(crate) fn shown_by(&self, seen: &Identity) -> Option<usize> {
        let has_identity = |&index: &usize| {
            let own = self.findings[index].identity();
            // A native crash has no line until the triage looks for one.
            (seen.kind, &seen.error) == (own.kind, &own.error)
                && (seen.line.is_none() || seen.line == own.line)
        };
        let mut matches = (0..self.findings.len()).filter(has_identity);
        matches.next().filter(|_| matches.next().is_none())
    }

    /// A target whose known mistake gives the same output as this failure. That may be chance.
    pub(crate) fn explaining(
        &self,
        problem: &Problem,
        case: &Case,
        failure: &Failure,
    ) -> Option<usize> {
        self.findings.iter().position(|finding| {
            let mistakes = problem.mistakes.iter();
            let diagnosed = mistakes.filter(|it| Some(it.name) == finding.diagnosis());
            let mut outputs = diagnosed.filter_map(|it| (it.output)(case));
            failure.kind() == finding.kind() && outputs.any(|it| same_tokens(&it, &failure.actual))
        })
    }

    /// Whether a target can be seen to be gone while others are not.
    pub(crate) fn stands_apart(&self, index: usize) -> bool {
        let finding = self.findings[index];
        finding.kind() != Kind::WrongAnswer
            || finding.diagnosis().is_some()
            || self.shown_by(finding.identity()).is_some()
    }
}

/// Whether findings of two revisions are the same one. An edit may have moved or changed its line.
pub(crate) fn are_alike(one: &Finding, other: &Finding) -> bool {
    let has_line = matches!(one.kind(), Kind::Crash | Kind::UndefinedBehavior);
    one.kind() == other.kind()
        && one.diagnosis() == other.diagnosis()
        && (!has_line || one.failure.source == other.failure.source || one.line() == other.line())
}

/// Whether an edit may remove a finding, and a single run can tell that it has.
pub(crate) fn is_mendable(finding: &Finding) -> bool {
    use Kind::{Crash, Memory, StrayOutput, Timeout, UndefinedBehavior, WrongAnswer};
    // An overflow that the language defines, and that leaves the answer right, is how a hash wraps.
    let is_hash = finding.is_note()
        && !finding.failure.is_unchecked
        && finding.identity().title() != UndefinedBehavior.title();
    !is_hash
        && matches!(
            finding.kind(),
            Crash | Timeout | Memory | WrongAnswer | StrayOutput | UndefinedBehavior
        )
}

/// Only a missing first value is tried as the cause of such a finding.
pub(crate) fn is_flaky(finding: &Finding) -> bool {
    finding.kind() == Kind::Flaky
}

/// Whether a run has a finding or a note that [`fix`](crate::fix) can work on.
pub fn has_mendable(run: &Run) -> bool {
    run.error.is_none() && run.findings_and_notes().any(is_mendable)
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use sharkfuzz_describe::Weight;
    use sharkfuzz_engine::case::Content;

    use super::*;

    struct NoInput;

    impl Content for NoInput {
        fn text(&self) -> Cow<'_, str> {
            Cow::Borrowed("")
        }

        fn weight(&self) -> Weight {
            Weight::default()
        }
    }

    fn crash(error: &str, line: Option<u32>) -> Finding {
        let mut failure = Failure::new(Kind::Crash, "", "", "");
        (failure.identity.error, failure.identity.line) = (error.to_owned(), line);
        Finding::new(Case::new(NoInput), failure)
    }

    #[test]
    fn a_failure_shows_the_only_target_that_has_its_identity() {
        let findings = [
            crash("IndexError", Some(3)),
            crash("IndexError", Some(5)),
            crash("SIGFPE", Some(7)),
            crash("SIGSEGV", Some(8)),
            crash("SIGSEGV", Some(9)),
        ];
        let targets = Targets {
            findings: Vec::from_iter(&findings),
        };
        let shown = |error, line| targets.shown_by(crash(error, line).identity());
        assert_eq!(shown("IndexError", Some(5)), Some(1));
        assert_eq!(shown("IndexError", Some(4)), None);
        // A run of the optimised build gives no line for a signal.
        assert_eq!(shown("SIGFPE", None), Some(2));
        assert_eq!(shown("SIGSEGV", None), None);
    }
}
