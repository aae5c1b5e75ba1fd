//! Shrinks and confirms one finding for each class of failures.

use std::collections::BTreeMap;

use anyhow::Result;

use super::class::{Cause, Class, Membership, split_by_line, split_by_mistake};
use super::clues;
use super::conclusion::Conclusion;
use super::diagnosis::{diagnose, is_diagnosable, is_heavy};
use super::merge::merge;
use crate::case::Case;

use crate::interrupt::{self, Interrupted, deadline};
use crate::judge::timing::SMALL_CASE;
use crate::judge::timing::budget::{Budget, Mark};
use crate::oracle::Oracle;
use crate::progress::Progress;
use crate::search::{Bucket, Samples};
use crate::shrink::{Effort, Minimality, Shrunk, shrink};
use crate::subject::Overhead;
use crate::verdict::{Failure, Identity, Kind, Verdict, Witness};

pub(crate) struct Triage<'t, 'a> {
    pub(crate) oracle: &'t Oracle<'a>,
    pub(crate) jobs: usize,
    /// Whether a finding may wait for the sanitizer's build, in order to show its report.
    pub(crate) may_wait: bool,
    pub(crate) budget: Budget,
    pub(crate) progress: &'t Progress,
}

/// When an identity is triaged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// As soon as it is known. It is only shrunk.
    First,
    /// Later in the search, which does not wait for the sanitizer's build.
    Early,
    Last,
}

impl<'a> Triage<'_, 'a> {
    /// Whatever goes wrong here, no confirmed failure is lost: it is then reported as it was found,
    /// and `remarks` says why. `earlier` is what was concluded during the search.
    pub(crate) fn conclude(
        &self,
        samples: Samples,
        mut earlier: BTreeMap<Identity, Vec<Conclusion<'a>>>,
        remarks: &mut Vec<String>,
    ) -> Vec<Conclusion<'a>> {
        let passes: Vec<&Case> = samples.early_passes.values().collect();
        // The wait for a build comes on top of the budget.
        if samples.buckets.keys().any(Identity::is_native_crash) && !interrupt::requested() {
            self.oracle.subject().has_sanitizer(true);
        }
        let end = self.budget.at(Mark::LastShrink).max(self.budget.slice(20));
        // Those that have little left to do come first, and leave their time to the others.
        let mut buckets: Vec<_> = samples.buckets.iter().collect();
        buckets.sort_by_key(|(identity, _)| {
            !earlier
                .get(identity)
                .is_some_and(|it| it.iter().all(is_complete))
        });
        let mut all = Vec::new();
        for (done, (identity, bucket)) in buckets.iter().enumerate() {
            let earlier = earlier.remove(identity).unwrap_or_default();
            let share = deadline::within(end, || deadline::share(buckets.len() - done));
            let conclude =
                || self.conclude_bucket(identity, bucket, &passes, &earlier, Stage::Last);
            all.extend(deadline::within(share, conclude).unwrap_or_else(|error| {
                if !error.is::<Interrupted>() {
                    remarks.push(format!("a failure could not be shrunk: {error:#}"));
                }
                match earlier.is_empty() {
                    true => vec![Shrunk::as_found(bucket.confirmed.clone()).into()],
                    false => earlier,
                }
            }));
        }
        all.extend(samples.timed.into_iter().map(Conclusion::from));
        for conclusion in &mut all {
            self.oracle
                .reports
                .revise(&mut conclusion.shrunk.witness.failure);
            conclusion.sanitizer = self.sanitizer_report(&conclusion.shrunk.witness);
        }
        merge(all)
    }

    /// It may well show the cause of a failure. Any trouble only leaves that unsaid.
    fn sanitizer_report(&self, Witness { case, failure }: &Witness) -> Option<Failure> {
        let limit = match failure.kind() {
            Kind::Crash | Kind::WrongAnswer | Kind::Flaky => self.oracle.timer.sanitizer_timeout(),
            // With nothing to report, this build hangs too.
            Kind::Timeout => SMALL_CASE / 2,
            _ => return None,
        };
        if interrupt::requested() || !self.oracle.subject().has_sanitizer(self.may_wait) {
            return None;
        }
        let run = || self.oracle.first_report(case, limit);
        let report = deadline::within(self.budget.slice(10), run).ok()??;

        let line = report.identity.line;

        (line.is_some() && line != failure.identity.line).then_some(report)
    }

    pub(super) fn conclude_bucket(
        &self,
        identity: &Identity,
        bucket: &Bucket,
        passes: &[&Case],
        earlier: &[Conclusion<'a>],
        stage: Stage,
    ) -> Result<Vec<Conclusion<'a>>> {
        let split = || self.split(identity, &bucket.samples(), stage);
        // With nothing shrunk yet, half of the time is kept for that.
        let end = deadline::share(if earlier.is_empty() { 2 } else { 1 });
        let mut classes = match deadline::attempt(end, split)? {
            None if !earlier.is_empty() => return Ok(earlier.to_vec()),
            classes => classes.unwrap_or_default(),
        };
        if classes.is_empty() {
            classes.push(Class {
                samples: bucket.samples(),
                membership: Membership::All,
            });
        }
        let mut conclusions = Vec::new();
        for (done, class) in classes.iter().enumerate() {
            self.progress.doing("shrinking");
            let shrink = || self.resume(identity, class, earlier);
            let Some(shrunk) = deadline::within(deadline::share(classes.len() - done), shrink)?
            else {
                continue;
            };
            let mut conclusion = Conclusion::from(shrunk);
            match class.membership {
                _ if conclusion.identity().kind != identity.kind => {}
                Membership::ReproducedBy(cause) => conclusion.cause = Some(cause),
                _ if is_diagnosable(identity) && stage != Stage::First => {
                    let describe =
                        || self.describe(identity, &mut conclusion, &class.samples, passes);
                    if deadline::attempt(None, describe)?.is_none() {
                        let is_same = |it: &&Conclusion<'_>| it.input() == conclusion.input();
                        conclusion.cause = earlier.iter().find(is_same).and_then(|it| it.cause);
                    }
                }
                _ => {}
            }
            conclusions.push(conclusion);
        }
        if conclusions.is_empty() {
            // Warm runs misled the shrinker, and fresh ones have taken over since.
            let shrunk = self.shrink(identity, &bucket.confirmed, &Membership::All)?;
            conclusions.push(
                shrunk
                    .unwrap_or_else(|| Shrunk::as_found(bucket.confirmed.clone()))
                    .into(),
            );
        }
        Ok(conclusions)
    }

    /// There are no classes if nothing sets the samples apart.
    fn split<'b>(
        &self,
        identity: &Identity,
        samples: &[&'b Witness],
        stage: Stage,
    ) -> Result<Vec<Class<'a, 'b>>> {
        if interrupt::requested() || stage == Stage::First {
            Ok(Vec::new())
        } else if !identity.is_native_crash() {
            self.progress.doing("diagnosing");
            split_by_mistake(self.oracle, identity, samples)
        } else if self.oracle.subject().has_sanitizer(stage == Stage::Last) {
            self.progress.doing("finding the line of the crash");
            split_by_line(self.oracle, samples)
        } else {
            Ok(Vec::new())
        }
    }

    /// Shrinks the smallest sample, or goes on from an earlier conclusion in this class that is smaller.
    fn resume(
        &self,
        identity: &Identity,
        Class {
            samples,
            membership,
        }: &Class<'a, '_>,
        earlier: &[Conclusion<'a>],
    ) -> Result<Option<Shrunk>> {
        let Some(smallest) = samples.iter().min_by_key(|it| it.case.weight()) else {
            return Ok(None);
        };
        let mut smaller = Vec::from_iter(
            earlier
                .iter()
                .filter(|it| it.shrunk.witness.case.weight() <= smallest.case.weight()),
        );
        smaller.sort_by_key(|it| it.shrunk.witness.case.weight());
        for conclusion in smaller {
            let Shrunk { witness, from, .. } = &conclusion.shrunk;
            if !deadline::lifted(|| {
                membership.admits(self.oracle, &witness.case, &witness.failure)
            })? {
                continue;
            }
            let is_located = conclusion.identity() != identity;
            let is_of_same_class = conclusion.diagnosis()
                == membership.cause().map(|it| it.mistake.name)
                && is_located == matches!(membership, Membership::AtLine(_));
            if is_of_same_class
                && (is_complete(conclusion) || deadline::has_passed(deadline::current()))
            {
                return Ok(Some(conclusion.shrunk.clone()));
            }
            let mut start = witness.clone();
            start.failure.identity = identity.clone();
            let shrunk = Shrunk {
                from: *from,
                ..self.shrink_unconfirmed(identity, &start, membership)?
            };
            if is_of_same_class && shrunk.witness.case.weight() == witness.case.weight() {
                return Ok(Some(Shrunk {
                    witness: witness.clone(),
                    ..shrunk
                }));
            }
            return self.confirm(identity, shrunk, membership);
        }
        self.shrink(identity, smallest, membership)
    }

    /// Says what can be said of a finding that no known mistake was named for.
    fn describe(
        &self,
        identity: &Identity,
        conclusion: &mut Conclusion<'a>,
        samples: &[&Witness],
        passes: &[&Case],
    ) -> Result<()> {
        let shrunk = &conclusion.shrunk.witness;
        // One large failure may have been the work of several bugs, and its shrunk form of one.
        let is_lone = matches!(samples, [only] if shrunk.case.weight() < only.case.weight() || is_heavy(&only.case));
        if !is_lone || interrupt::requested() {
            if let Some(events) = &self.oracle.problem.events {
                let failing: Vec<_> = [&shrunk]
                    .into_iter()
                    .chain(samples)
                    .map(|it| &it.case)
                    .collect();
                conclusion.clues =
                    clues::find(events, &self.oracle.problem.inputs, &failing, passes);
            }
            return Ok(());
        }
        let Some(&mistake) = diagnose(self.oracle, &shrunk.failure.identity, &[shrunk])?.first()
        else {
            return Ok(());
        };
        let cause = Cause {
            mistake,
            explains: (1, 1),
        };
        conclusion.cause = Some(cause);
        // Knowing the mistake buys more alternatives, which only a costly subject was short of.
        if self.oracle.subject().overhead() != Overhead::Call
            && conclusion.shrunk.minimality != Minimality::CutShort
            && let Some(again) = self.shrink(identity, shrunk, &Membership::ReproducedBy(cause))?
        {
            conclusion.shrunk = Shrunk {
                from: conclusion.shrunk.from,
                ..again
            };
        }
        Ok(())
    }

    /// `None` if the result does not hold in fresh runs.
    fn shrink(
        &self,
        identity: &Identity,
        start: &Witness,
        membership: &Membership<'_>,
    ) -> Result<Option<Shrunk>> {
        let shrunk = self.shrink_unconfirmed(identity, start, membership)?;
        self.confirm(identity, shrunk, membership)
    }

    fn shrink_unconfirmed(
        &self,
        identity: &Identity,
        start: &Witness,
        membership: &Membership<'_>,
    ) -> Result<Shrunk> {
        let oracle = self.oracle;
        let mut effort = Effort::new(oracle.subject().overhead(), self.jobs);
        let like = |overhead| Effort::new(overhead, 1).alternatives;
        match (identity.kind, membership) {
            (Kind::Flaky | Kind::Memory | Kind::MemoryLimit | Kind::JudgeDependent, _) => {
                effort = Effort::BRIEF
            }
            // The sanitizer needs a process for each candidate.
            (Kind::UndefinedBehavior, _) | (_, Membership::AtLine(_)) => {
                effort.alternatives = like(Overhead::Process)
            }
            // The mistake turns most candidates away before the subject has to run.
            (_, Membership::ReproducedBy(_)) => effort.alternatives = like(Overhead::Call),
            _ => {}
        }
        let test = |case: &Case| membership.test(oracle, identity, case);
        shrink(&oracle.problem.inputs, start.clone(), effort, &test)
    }

    fn confirm(
        &self,
        identity: &Identity,
        mut shrunk: Shrunk,
        membership: &Membership<'_>,
    ) -> Result<Option<Shrunk>> {
        let oracle = self.oracle;
        if identity.kind == Kind::Flaky {
            return Ok(Some(shrunk));
        }

        let Witness { case, failure } = &mut shrunk.witness;
        *failure = match deadline::lifted(|| oracle.confirm(case, &failure.clone().into()))? {
            Verdict::Fail(again) if again.identity == *identity || again.kind() == Kind::Flaky => {
                *again
            }
            _ => return Ok(None),
        };
        if let Membership::AtLine(_) = membership {
            deadline::lifted(|| oracle.locate(case, failure))?;
        }
        Ok(Some(shrunk))
    }
}

fn is_complete(conclusion: &Conclusion<'_>) -> bool {
    conclusion.shrunk.minimality != Minimality::CutShort
}
