//! The findings that an edit is to remove, and how to tell their cases apart.

use std::sync::Arc;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::finding::Finding;
use sharkfuzz_engine::judge::Ask;
use sharkfuzz_engine::mistake::Mistake;
use sharkfuzz_engine::oracle::Oracle;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::text::same_tokens;
use sharkfuzz_engine::verdict::{Failure, Identity, Kind};

pub(crate) struct Target<'a> {
    pub(crate) finding: &'a Finding,
    /// That of its failures, unless another finding has the same.
    identity: Option<Identity>,
    /// The variants of the known mistake that it was diagnosed as.
    mistakes: Vec<&'a Arc<Mistake>>,
}

impl<'a> Target<'a> {
    /// `oracle` judges the program that has these findings.
    pub(crate) fn all(findings: Vec<&'a Finding>, oracle: &Oracle<'a>) -> Result<Vec<Self>> {
        let identity = |finding: &&Finding| match finding.kind() {
            Kind::UndefinedBehavior => Ok(None),
            // To see these again would take long.
            kind @ (Kind::Timeout | Kind::Memory) => {
                Ok(Some(Failure::new(kind, "", "", "").identity))
            }
            _ => anyhow::Ok(
                oracle
                    .judge(&finding.case, Ask::Briefly)?
                    .identity()
                    .cloned(),
            ),
        };
        let identities = findings.iter().map(identity).collect::<Result<Vec<_>>>()?;
        let target = |(finding, identity): (&'a Finding, &Option<Identity>)| {
            let is_alone = identities.iter().filter(|&it| it == identity).count() == 1;
            let mistakes = oracle.problem.mistakes.iter();
            Self {
                finding,
                identity: identity.clone().filter(|_| is_alone),
                mistakes: mistakes
                    .filter(|it| Some(it.name) == finding.diagnosis())
                    .collect(),
            }
        };
        Ok(findings.into_iter().zip(&identities).map(target).collect())
    }

    /// Whether a failure is surely this finding.
    pub(crate) fn is(&self, identity: &Identity) -> bool {
        self.identity.as_ref() == Some(identity)
    }

    /// Whether its known mistake gives the same wrong answer. That may be chance.
    pub(super) fn explains(&self, case: &Case, failure: &Failure) -> bool {
        let is_same = |it: &&Arc<Mistake>| {
            (it.output)(case).is_some_and(|it| same_tokens(&it, &failure.actual))
        };
        failure.kind() == self.finding.kind() && self.mistakes.iter().any(is_same)
    }

    /// Whether it can be seen to be gone while other findings are not.
    pub(super) fn stands_apart(&self) -> bool {
        self.finding.kind() != Kind::WrongAnswer
            || self.identity.is_some()
            || !self.mistakes.is_empty()
    }
}

/// Whether an edit of the program may be the cure for a finding, and a single run can tell.
pub(crate) fn is_mendable(finding: &Finding) -> bool {
    use Kind::{Crash, Memory, StrayOutput, Timeout, UndefinedBehavior, WrongAnswer};
    // A hash that wraps is as it should be, where the language defines that.
    let is_hash = finding.is_note()
        && !finding.failure.is_unchecked
        && finding.identity().title() != UndefinedBehavior.title();
    !is_hash
        && matches!(
            finding.kind(),
            Crash | Timeout | Memory | WrongAnswer | StrayOutput | UndefinedBehavior
        )
}

/// Whether a run has left `fix` anything to work on.
pub fn has_mendable(run: &Run) -> bool {
    run.error.is_none() && run.findings_and_notes().any(is_mendable)
}
