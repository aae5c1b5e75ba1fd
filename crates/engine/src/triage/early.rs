//! Triage while the search goes on, so that findings show at once and little is left for the end.
//!
//! It goes in rounds, each on a copy of one identity's samples. The first round only shrinks. Later
//! ones diagnose too, and start from what the last has shrunk.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use super::findings::{Stage, Triage};
use crate::finding::Finding;
use crate::judge::timing::budget::Mark;
use crate::search::{Plan, Samples};
use crate::system::parallel::lock;
use crate::system::{clock, deadline};
use crate::verdict::Identity;

/// With no budget of time, a round only serves the terminal. A search that is over before the first
/// figure has none, and none takes longer than the second.
const QUIET_START: Duration = Duration::from_millis(300);
const LONGEST_PREVIEW: Duration = Duration::from_secs(2);

pub(crate) struct EarlyTriage<'t, 'a> {
    triage: &'t Triage<'t, 'a>,
    plan: &'t Plan,
    /// Held during a round, so that the other workers search on.
    rounds: Mutex<BTreeMap<Identity, Round>>,
}

/// The latest for one identity.
struct Round {
    findings: Vec<Finding>,
    /// The next is due at this time of the search, if there are this many failures by then.
    due: Duration,
    failures: u64,
}

impl<'t, 'a> EarlyTriage<'t, 'a> {
    pub(crate) fn new(triage: &'t Triage<'t, 'a>, plan: &'t Plan) -> Self {
        let rounds = Mutex::default();
        Self {
            triage,
            plan,
            rounds,
        }
    }

    /// Only a budget of cases promises the same report on every run.
    fn counts_for_report(&self) -> bool {
        self.plan.cases.is_none()
    }

    /// Does one round, if any is due.
    pub(crate) fn advance(&self, samples: &Mutex<Samples>) {
        let Triage {
            budget, progress, ..
        } = self.triage;
        let is_of_use =
            self.counts_for_report() || (progress.is_shown() && budget.elapsed() > QUIET_START);
        if !is_of_use || self.plan.first {
            return;
        }
        let Ok(mut rounds) = self.rounds.try_lock() else {
            return;
        };
        let (samples, now) = (lock(samples), budget.elapsed());
        let due =
            samples
                .buckets
                .iter()
                .filter_map(|(identity, bucket)| match rounds.get(identity) {
                    None => Some((Duration::ZERO, identity, bucket)),
                    Some(last) => (last.due <= now && last.failures <= bucket.count)
                        .then_some((last.due, identity, bucket)),
                });
        let Some((_, identity, bucket)) = due.min_by_key(|it| it.0) else {
            return;
        };
        let (identity, bucket) = (identity.clone(), bucket.clone());
        drop(samples);

        let earlier = rounds.remove(&identity).map(|it| it.findings);
        let stage = if earlier.is_some() {
            Stage::Early
        } else {
            Stage::First
        };
        let end = match self.counts_for_report() {
            // A lone worker has to search too.
            true => budget
                .slice(if self.plan.jobs > 1 { 2 } else { 4 })
                .min(budget.at(Mark::LastShrink)),
            false => Some(clock::now() + LONGEST_PREVIEW),
        };
        let earlier = earlier.unwrap_or_default();
        let round = || (self.triage).conclude_bucket(&identity, &bucket, &[], &earlier, stage);
        // The last triage meets any error again, and reports it.
        let findings = deadline::within(end, round).unwrap_or(earlier);
        for finding in &findings {
            progress.show(finding);
        }

        let now = budget.elapsed();
        let (due, failures) = match stage {
            _ if self.plan.jobs > 1 && self.counts_for_report() && deadline::has_passed(end) => {
                (now, 0)
            }
            Stage::First => (
                now + budget
                    .total
                    .map_or(now, |total| total / 10)
                    .min(LONGEST_PREVIEW),
                0,
            ),
            _ => (4 * now, 2 * bucket.count),
        };
        let round = Round {
            findings,
            due,
            failures,
        };
        rounds.insert(identity, round);
    }

    /// What the last triage can start from.
    pub(crate) fn into_findings(self) -> BTreeMap<Identity, Vec<Finding>> {
        let counts = self.counts_for_report();
        let rounds = std::mem::take(&mut *lock(&self.rounds)).into_iter();
        let rounds = rounds.filter(|_| counts);
        rounds
            .map(|(identity, round)| (identity, round.findings))
            .collect()
    }
}
