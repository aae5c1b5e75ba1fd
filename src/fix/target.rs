//! The findings that an edit is to remove, and how to tell their cases apart.

use anyhow::Result;

use crate::case::Case;
use crate::judge::Ask;
use crate::oracle::Oracle;
use crate::problem::Mistake;
use crate::report::Finding;
use crate::text::same_tokens;
use crate::verdict::{Failure, Identity, Kind};

pub(crate) struct Target<'a> {
    pub(crate) finding: &'a Finding,
    /// That of its failures, unless another finding has the same.
    identity: Option<Identity>,
    /// The variants of the known mistake that it was diagnosed as.
    mistakes: Vec<&'a Mistake>,
}

impl<'a> Target<'a> {
    /// `oracle` judges the program that has these findings.
    pub(crate) fn all(findings: Vec<&'a Finding>, oracle: &Oracle<'a>) -> Result<Vec<Self>> {
        let identity = |finding: &&Finding| match finding.kind {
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
                    .filter(|it| Some(it.name) == finding.diagnosis)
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
        let is_same =
            |it: &&Mistake| (it.output)(case).is_some_and(|it| same_tokens(&it, &failure.actual));
        failure.kind() == self.finding.kind && self.mistakes.iter().any(is_same)
    }

    /// Whether it can be seen to be gone while other findings are not.
    pub(super) fn stands_apart(&self) -> bool {
        self.finding.kind != Kind::WrongAnswer
            || self.identity.is_some()
            || !self.mistakes.is_empty()
    }
}
