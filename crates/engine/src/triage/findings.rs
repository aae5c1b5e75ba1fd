//! Shrinks and confirms one finding for each class of failures.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::class::{Class, Membership, split_by_line, split_by_mistake};
use super::clues;
use super::diagnosis::{diagnose, is_diagnosable, is_heavy};
use super::merge::merge;
use crate::case::Case;
use crate::finding::{Finding, Minimality};
use crate::judge::timing::SMALL_CASE;
use crate::mistake::Cause;
use crate::oracle::Oracle;
use crate::progress::Progress;
use crate::schedule::budget::{Budget, Mark};
use crate::search::{Bucket, Retained};
use crate::shrink::{Effort, shrink};
use crate::subject::Overhead;
use crate::system::interrupt::{self, Interrupted};
use crate::system::{deadline, sort};
use crate::verdict::{Failure, Identity, Kind, Verdict};

pub(crate) struct Triage<'t, 'a> {
    pub(crate) oracle: &'t Oracle<'a>,
    pub(crate) jobs: usize,
    /// Whether a finding may wait for the sanitizer's build, in order to show its report.
    pub(crate) may_wait: bool,
    pub(crate) stage: Stage,
    pub(crate) budget: Budget,
    pub(crate) progress: &'t Progress,
}

/// When an identity is triaged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    /// The identity has just been found, and gets only the quick steps of shrinking.
    First,
    /// The search is still going on, so the triage does not wait for the sanitizer's build.
    Early,
    /// The search is over.
    Last,
}

impl<'a> Triage<'_, 'a> {
    /// Turns the retained failures into findings. Whatever goes wrong here, no confirmed failure is
    /// lost: it is then reported as it was found, and `remarks` says why. `earlier` gives what was
    /// concluded during the search.
    pub(crate) fn conclude(
        &self,
        retained: &Retained,
        earlier: &dyn Fn(&Identity) -> Vec<Finding>,
        remarks: &mut Vec<String>,
    ) -> Vec<Finding> {
        let passes: Vec<&Case> = retained.early_passes.values().collect();
        // A native crash needs the sanitized build for its line, and the wait for that comes on top of
        // the budget.
        if retained.identities().any(Identity::is_native_crash) && !interrupt::requested() {
            self.oracle.has_sanitizer(true);
        }
        let end = self.budget.at(Mark::LastShrink).max(self.budget.slice(20));
        // Buckets that have little left to do come first, and leave their time to the others.
        let mut buckets = Vec::from_iter(
            retained
                .buckets
                .iter()
                .map(|it| (it, earlier(it.identity()))),
        );
        sort::by_key(&mut buckets, |(_, earlier)| {
            earlier.is_empty() || !earlier.iter().all(is_complete)
        });
        let mut all = Vec::new();
        for (done, (bucket, earlier)) in buckets.iter().enumerate() {
            let share = deadline::within(end, || deadline::share(buckets.len() - done));
            let conclude = || self.conclude_bucket(bucket, &passes, earlier);
            all.extend(deadline::within(share, conclude).unwrap_or_else(|error| {
                if !error.is::<Interrupted>() {
                    remarks.push(format!("a failure could not be shrunk: {error:#}"));
                }
                match earlier.is_empty() {
                    true => vec![bucket.confirmed.clone()],
                    false => earlier.clone(),
                }
            }));
        }
        all.extend_from_slice(&retained.timed);
        for finding in &mut all {
            self.oracle.harmless.revise(&mut finding.failure);
            finding.sanitizer = self.sanitizer_report(finding).map(Box::new);
        }
        merge(all)
    }

    /// The sanitizer's report on a finding's input, which may well show the cause. If the run fails,
    /// the report is left out.
    fn sanitizer_report(&self, Finding { case, failure, .. }: &Finding) -> Option<Failure> {
        let limit = match failure.kind() {
            Kind::Crash | Kind::WrongAnswer | Kind::Flaky => self.oracle.timer.sanitizer_timeout(),
            // If it has nothing to report, the sanitized build hangs too, so it gets little time.
            Kind::Timeout => SMALL_CASE / 2,
            _ => return None,
        };
        let is_wanted = self.may_wait || self.oracle.wants_sanitizer.load(Relaxed);
        if interrupt::requested() || !is_wanted || !self.oracle.has_sanitizer(self.may_wait) {
            return None;
        }
        let run = || self.oracle.first_report(case, limit);
        let report = deadline::within(self.budget.slice(10), run).ok()??;
        let line = report.identity.line;
        (line.is_some() && line != failure.identity.line).then_some(report)
    }

    pub(super) fn conclude_bucket(
        &self,
        bucket: &Bucket,
        passes: &[&Case],
        earlier: &[Finding],
    ) -> Result<Vec<Finding>> {
        let identity = bucket.identity();
        let split = || self.split(identity, &bucket.failures());
        // With nothing shrunk yet, half of the time is kept for that.
        let end = deadline::share(if earlier.is_empty() { 2 } else { 1 });
        let mut classes = match deadline::attempt(end, split)? {
            None if !earlier.is_empty() => return Ok(earlier.to_vec()),
            classes => classes.unwrap_or_default(),
        };
        if classes.is_empty() {
            classes.push(Class {
                failures: bucket.failures(),
                membership: Membership::All,
            });
        }
        let mut findings = Vec::new();
        for (done, class) in classes.iter().enumerate() {
            self.progress.doing("shrinking");
            let shrink = || self.resume(identity, class, earlier);
            let Some(mut finding) =
                deadline::within(deadline::share(classes.len() - done), shrink)?
            else {
                continue;
            };
            match &class.membership {
                _ if finding.identity().kind != identity.kind => {}
                Membership::ReproducedBy(cause) => finding.cause = Some(cause.clone()),
                _ if is_diagnosable(identity) && self.stage != Stage::First => {
                    let describe =
                        || self.describe(identity, &mut finding, &class.failures, passes);
                    if deadline::attempt(None, describe)?.is_none() {
                        let is_same = |it: &&Finding| it.case.text() == finding.case.text();
                        finding.cause =
                            earlier.iter().find(is_same).and_then(|it| it.cause.clone());
                    }
                }
                _ => {}
            }
            findings.push(finding);
        }
        if findings.is_empty() {
            // Warm runs misled the shrinker, and fresh ones have taken over since.
            let shrunk = self.shrink(identity, &bucket.confirmed, &Membership::All)?;
            findings.push(shrunk.unwrap_or_else(|| bucket.confirmed.clone()));
        }
        Ok(findings)
    }

    /// Splits the failures into classes. There are none if nothing sets the failures apart.
    fn split<'b>(
        &self,
        identity: &Identity,
        failures: &[&'b Finding],
    ) -> Result<Vec<Class<'a, 'b>>> {
        if interrupt::requested() || self.stage == Stage::First {
            Ok(Vec::new())
        } else if !identity.is_native_crash() {
            self.progress.doing("diagnosing");
            split_by_mistake(self.oracle, identity, failures)
        } else if self.oracle.has_sanitizer(self.stage == Stage::Last) {
            self.progress.doing("finding the line of the crash");
            split_by_line(self.oracle, failures)
        } else {
            Ok(Vec::new())
        }
    }

    /// Shrinks the smallest failure of the class, or goes on from an earlier finding in the class that
    /// is smaller.
    fn resume(
        &self,
        identity: &Identity,
        class: &Class<'a, '_>,
        earlier: &[Finding],
    ) -> Result<Option<Finding>> {
        let (failures, membership) = (&class.failures, &class.membership);
        let Some(smallest) = failures.iter().min_by_key(|it| it.case.weight()) else {
            return Ok(None);
        };
        let mut smaller = Vec::from_iter(earlier);
        smaller.retain(|it| it.case.weight() <= smallest.case.weight());
        sort::by_key(&mut smaller, |it| it.case.weight());
        for finding in smaller {
            let (case, failure, from) = (&finding.case, &finding.failure, finding.from);
            // The earlier finding's cause and clues are dropped, and worked out anew.
            let bare = |minimality| Finding {
                from,
                minimality,
                ..Finding::new(case.clone(), failure.clone())
            };
            if !deadline::lifted(|| membership.admits(self.oracle, case, failure))? {
                continue;
            }
            let is_located = finding.identity() != identity;
            let is_of_same_class = finding.diagnosis()
                == membership.cause().map(|it| it.mistake.name)
                && is_located == matches!(membership, Membership::AtLine(_));
            if is_of_same_class
                && (is_complete(finding) || deadline::has_passed(deadline::current()))
            {
                return Ok(Some(bare(finding.minimality)));
            }
            let mut start = finding.clone();
            start.failure.identity = identity.clone();
            let shrunk = Finding {
                from,
                ..self.shrink_unconfirmed(identity, &start, membership)?
            };
            if is_of_same_class && shrunk.case.weight() == case.weight() {
                return Ok(Some(bare(shrunk.minimality)));
            }
            return self.confirm(identity, shrunk, membership);
        }
        self.shrink(identity, smallest, membership)
    }

    /// Adds clues to a finding for which no known mistake was named, or diagnoses its shrunk form.
    fn describe(
        &self,
        identity: &Identity,
        finding: &mut Finding,
        failures: &[&Finding],
        passes: &[&Case],
    ) -> Result<()> {
        let shrunk = &finding.clone();
        // One large failure may have been the work of several bugs, and its shrunk form of one.
        let is_lone = matches!(failures, [only] if shrunk.case.weight() < only.case.weight() || is_heavy(&only.case));
        if !is_lone || interrupt::requested() {
            if let Some(events) = &self.oracle.problem.events {
                let mut failing = vec![&shrunk.case];
                failing.extend(failures.iter().map(|it| &it.case));
                finding.clues = clues::find(events, self.oracle.inputs(), &failing, passes);
            }
            return Ok(());
        }
        let Some(&mistake) = diagnose(self.oracle, shrunk.identity(), &[shrunk])?.first() else {
            return Ok(());
        };
        let cause = Cause {
            mistake: Arc::clone(mistake),
            explains: (1, 1),
        };
        finding.cause = Some(cause.clone());
        // With a known mistake the shrinker can try more alternatives. A function has already had them
        // all.
        if !self.oracle.subject().is_function()
            && finding.minimality != Minimality::CutShort
            && let Some(again) = self.shrink(identity, shrunk, &Membership::ReproducedBy(cause))?
        {
            *finding = Finding {
                from: finding.from,
                cause: finding.cause.take(),
                ..again
            };
        }
        Ok(())
    }

    /// Shrinks and confirms a failure. The result is `None` if it does not hold in fresh runs.
    fn shrink(
        &self,
        identity: &Identity,
        start: &Finding,
        membership: &Membership<'_>,
    ) -> Result<Option<Finding>> {
        let shrunk = self.shrink_unconfirmed(identity, start, membership)?;
        self.confirm(identity, shrunk, membership)
    }

    fn shrink_unconfirmed(
        &self,
        identity: &Identity,
        start: &Finding,
        membership: &Membership<'_>,
    ) -> Result<Finding> {
        let oracle = self.oracle;
        // The sanitizer takes long to name a line, and most crashes keep theirs as they shrink.
        if let Membership::AtLine(_) = membership {
            let shrink = || self.shrink_unconfirmed(identity, start, &Membership::All);
            let shrunk = deadline::within(deadline::share(2), shrink)?;
            if deadline::lifted(|| membership.admits(oracle, &shrunk.case, &shrunk.failure))? {
                return Ok(shrunk);
            }
        }
        let mut effort = self.effort(identity, membership);
        let test = |case: &Case| membership.test(oracle, identity, case);
        let few = alternatives(Overhead::Process);
        let leaves_some = self.stage == Stage::First && effort.alternatives > few;
        if leaves_some {
            effort.alternatives = few;
        }
        let mut shrunk = shrink(&oracle.problem.inputs, start.clone(), effort, &test)?;
        if leaves_some && shrunk.minimality == Minimality::Local {
            shrunk.minimality = Minimality::CutShort;
        }
        Ok(shrunk)
    }

    /// What shrinking may spend, which depends on what it costs to test a candidate.
    fn effort(&self, identity: &Identity, membership: &Membership<'_>) -> Effort {
        let mut effort = Effort::new(self.oracle.subject().overhead(), self.jobs);
        match (identity.kind, membership) {
            (Kind::Flaky | Kind::Memory | Kind::MemoryLimit | Kind::JudgeDependent, _) => {
                effort = Effort::LEAST
            }
            // The sanitizer needs a process for each candidate.
            (Kind::UndefinedBehavior, _) | (_, Membership::AtLine(_)) => {
                effort.alternatives = alternatives(Overhead::Process)
            }
            // The mistake turns most candidates away before the subject has to run.
            (_, Membership::ReproducedBy(_)) => effort.alternatives = alternatives(Overhead::Call),
            _ => {}
        }
        effort
    }

    fn confirm(
        &self,
        identity: &Identity,
        mut finding: Finding,
        membership: &Membership<'_>,
    ) -> Result<Option<Finding>> {
        let oracle = self.oracle;
        if identity.kind == Kind::Flaky {
            return Ok(Some(finding));
        }
        let Finding { case, failure, .. } = &mut finding;
        *failure = match deadline::lifted(|| oracle.confirm(case, &failure.clone().into()))? {
            Verdict::Fail(again) if again.identity == *identity || again.kind() == Kind::Flaky => {
                *again
            }
            _ => return Ok(None),
        };
        if let Membership::AtLine(_) = membership {
            deadline::lifted(|| oracle.locate(case, failure))?;
        }
        Ok(Some(finding))
    }
}

fn alternatives(overhead: Overhead) -> usize {
    Effort::new(overhead, 1).alternatives
}

fn is_complete(finding: &Finding) -> bool {
    finding.minimality != Minimality::CutShort
}
