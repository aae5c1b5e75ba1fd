//! Triage while the search goes on, so that findings show at once and little is left for the end.
//!
//! The triage goes in rounds, each on a copy of one identity's failures. The first round only shrinks,
//! and briefly. Later rounds diagnose too, and start from what the last one has shrunk.

use std::sync::Mutex;
use std::time::Duration;

use super::findings::{Stage, Triage};
use crate::finding::Finding;
use crate::schedule::budget::Mark;
use crate::search::{Bucket, Plan, Retained};
use crate::system::parallel::lock;
use crate::system::{clock, deadline};
use crate::verdict::Identity;

/// With a budget of cases, a round only gives a preview on the terminal. No round starts before
/// `QUIET_START`, and none takes longer than `LONGEST_PREVIEW`.
const QUIET_START: Duration = Duration::from_millis(300);
const LONGEST_PREVIEW: Duration = Duration::from_secs(2);

pub(crate) struct EarlyTriage<'t, 'a> {
    triage: &'t Triage<'t, 'a>,
    plan: &'t Plan,
    /// The latest round of each identity. The worker that does a round holds the lock, and the others
    /// search on.
    rounds: Mutex<Vec<TriageRound>>,
}

/// The result of the latest round for one identity.
struct TriageRound {
    identity: Identity,
    findings: Vec<Finding>,
    /// The next round is due at this time of the search, if there are this many failures by then.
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

    /// Whether the last triage may build on these rounds. A budget of cases promises the same report on
    /// every run, so there it may not.
    fn counts_for_report(&self) -> bool {
        self.plan.cases.is_none()
    }

    /// Does one round, if any is due.
    pub(crate) fn advance(&self, retained: &Mutex<Retained>) {
        let (budget, progress) = (self.triage.budget, self.triage.progress);
        let is_of_use =
            self.counts_for_report() || (progress.is_shown() && budget.elapsed() > QUIET_START);
        if !is_of_use || self.plan.first {
            return;
        }
        let Ok(mut rounds) = self.rounds.try_lock() else {
            return;
        };
        let (retained, now) = (lock(retained), budget.elapsed());
        let due = |bucket: &Bucket| match rounds.iter().find(|it| it.identity == *bucket.identity())
        {
            None => Some(Duration::ZERO),
            Some(last) => (last.due <= now && last.failures <= bucket.count).then_some(last.due),
        };
        let waiting = retained
            .buckets
            .iter()
            .filter_map(|it| Some((due(it)?, it)));
        let Some(bucket) = waiting.min_by_key(|it| it.0).map(|it| it.1.clone()) else {
            return;
        };
        drop(retained);

        let identity = bucket.identity().clone();
        let place = rounds.iter().position(|it| it.identity == identity);
        let (stage, earlier) = match place {
            Some(place) => (Stage::Early, rounds.swap_remove(place).findings),
            None => (Stage::First, Vec::new()),
        };
        let end = match self.counts_for_report() {
            // A lone worker has to search too.
            true => budget
                .slice(if self.plan.jobs > 1 { 2 } else { 4 })
                .min(budget.at(Mark::LastShrink)),
            false => Some(clock::now() + LONGEST_PREVIEW),
        };
        let triage = Triage {
            stage,
            ..*self.triage
        };
        let round = || triage.conclude_bucket(&bucket, &[], &earlier);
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
            Stage::First => {
                let pause = budget.total.map_or(now, |total| total / 10);
                (now + pause.min(LONGEST_PREVIEW), 0)
            }
            _ => (4 * now, 2 * bucket.count),
        };
        rounds.push(TriageRound {
            identity,
            findings,
            due,
            failures,
        });
    }

    /// The findings of this identity that the last triage can start from.
    pub(crate) fn findings_of(&self, identity: &Identity) -> Vec<Finding> {
        match lock(&self.rounds)
            .iter()
            .find(|it| it.identity == *identity)
        {
            Some(round) if self.counts_for_report() => round.findings.clone(),
            _ => Vec::new(),
        }
    }
}
