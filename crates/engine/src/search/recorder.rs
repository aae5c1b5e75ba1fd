//! Takes the verdicts of all workers, confirms each new kind of failure, and retains cases for the
//! triage.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64};

use anyhow::Result;

use super::plan::{CasePosition, Plan};
use super::retained::Retained;
use super::tally::Depth;
use crate::case::Case;
use crate::finding::Finding;
use crate::judge::helpers::prepare_audit;
use crate::oracle::Oracle;
use crate::progress::Progress;
use crate::schedule::account::{self, Part};
use crate::system::deadline;
use crate::system::parallel::lock;
use crate::verdict::{Failure, Kind, Verdict};

/// Passes before this position are kept, to tell what is special about the failures.
const EARLY: CasePosition = 1024;

pub(super) struct Recorder<'a> {
    pub(super) oracle: &'a Oracle<'a>,
    pub(super) plan: &'a Plan,
    pub(super) progress: &'a Progress,
    pub(super) retained: Mutex<Retained>,
    /// Whether `retained` has a bucket, which workers can read without its lock.
    pub(super) has_failures: AtomicBool,
    pub(super) stopped: AtomicBool,
    /// With `--first`, the position of the earliest finding. Cases before it are still run.
    pub(super) horizon: AtomicI64,
}

impl Recorder<'_> {
    #[inline]
    pub(super) fn record(
        &self,
        position: CasePosition,
        case: &Case,
        verdict: Verdict,
    ) -> Result<Depth> {
        if position < EARLY && verdict.has_ended_well() {
            lock(&self.retained).add_early_pass(position, case);
        }
        match verdict {
            Verdict::Fail(_) => self.record_failure(position, case, verdict),
            _ => Ok(depth(&verdict)),
        }
    }

    pub(super) fn record_failure(
        &self,
        position: CasePosition,
        case: &Case,
        mut verdict: Verdict,
    ) -> Result<Depth> {
        // A hang is confirmed and recorded by its examination, so a mere timeout is not recorded here.
        let identity = verdict.identity().filter(|it| it.kind != Kind::Timeout);
        let Some(identity) = identity.cloned() else {
            return Ok(depth(&verdict));
        };
        let retained = lock(&self.retained);
        let is_new = retained.bucket(&identity).is_none();
        if is_new && retained.dismissed.contains(&identity) {
            return Ok(depth(&verdict));
        }
        drop(retained);
        if is_new {
            let confirm = || deadline::lifted(|| self.oracle.confirm(case, &verdict));
            verdict = account::charge(Part::Confirming, confirm)?;
            if verdict.is(Kind::Flaky) && identity.kind != Kind::Flaky {
                lock(&self.retained).dismissed.push(identity);
            }
        }
        let depth = depth(&verdict);
        // A rerun that runs out of time is not yet known to be a hang.
        if let Verdict::Fail(failure) = verdict
            && failure.kind() != Kind::Timeout
        {
            self.announce(position, &failure);
            let finding = Finding::new(case.clone(), *failure);
            prepare_audit(self.oracle, &finding);
            lock(&self.retained).add_failure(position, &finding);
            self.has_failures.store(true, Relaxed);
        }
        Ok(depth)
    }

    /// Records a finding or note about time.
    pub(super) fn record_examined(&self, position: CasePosition, finding: Finding) {
        self.announce(position, &finding.failure);
        if !self.plan.first {
            self.progress.show(&finding);
        }
        lock(&self.retained).timed.push(finding);
    }

    /// Shows the failure on the progress bar, and ends the search there if only the first finding is
    /// wanted.
    fn announce(&self, position: CasePosition, failure: &Failure) {
        self.progress.found(failure);
        if self.plan.first && self.plan.counts(&failure.identity) {
            self.horizon.fetch_min(position, Relaxed);
            // Only a budget of cases promises the same finding for any number of jobs.
            self.stopped.fetch_or(self.plan.cases.is_none(), Relaxed);
        }
    }
}

fn depth(verdict: &Verdict) -> Depth {
    match verdict {
        Verdict::Skipped => Depth::Skipped,
        _ if verdict.is_unchecked() => Depth::Unchecked,
        _ => Depth::Compared,
    }
}
