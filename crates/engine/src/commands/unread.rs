//! Tells which failures count while a problem has `unread` sentences, any of which may rule out a
//! generated input.

use anyhow::Result;

use super::replay::search_one;
use super::session::Session;
use crate::case::Case;
use crate::finding::Finding;
use crate::input::file::is_generated;
use crate::oracle::Oracle;
use crate::problem::Problem;
use crate::system::parallel;
use crate::triage::merge;

impl Session {
    /// Whether the case is legal whatever the unread sentences say, since the user has brought it.
    pub(super) fn is_known_legal(&self, problem: &Problem, case: &Case) -> bool {
        let is_entry = (case.file()).is_some_and(|it| self.corpus.holds(&problem.name, &it.path));
        !is_generated(case) && !is_entry
    }

    /// Puts the failures on those `given` cases that are known to be legal before the `findings`. The
    /// search may have shrunk them, or kept a smaller failure in their place.
    pub(super) fn add_legal_failures(
        &self,
        oracle: &Oracle<'_>,
        given: &[&[Case]],
        findings: &mut Vec<Finding>,
    ) -> Result<()> {
        if oracle.problem.unread.is_empty() || findings.is_empty() {
            return Ok(());
        }
        let mut cases = given.concat();
        cases.retain(|it| self.is_known_legal(oracle.problem, it));
        let mut legal = Vec::new();
        for replayed in parallel::map(&cases, self.jobs, |it| search_one(oracle, it.clone())) {
            let replayed = replayed?;
            if let Some(failure) = replayed.failure {
                findings.retain(|it| it.case.text() != replayed.case.text());
                legal.push(Finding::as_given(replayed.case, failure, None));
            }
        }
        findings.splice(..0, merge(legal));
        Ok(())
    }
}
