//! Shrinks and confirms one finding for each class of failures.

use anyhow::Result;

use super::class::{Cause, Class, Membership, split_by_line, split_by_mistake};
use super::clues;
use super::conclusion::Conclusion;
use super::diagnosis::{diagnose, is_diagnosable, is_heavy};
use super::merge::merge;
use crate::case::Case;
use crate::interrupt::{self, Interrupted};
use crate::judge::timing::SMALL_CASE;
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
    pub(crate) progress: &'t Progress,
}

impl<'a> Triage<'_, 'a> {
    /// Whatever goes wrong here, no confirmed failure is lost: it is then reported as it was found,
    /// and `remarks` says why.
    pub(crate) fn conclude(
        &self,
        samples: Samples,
        remarks: &mut Vec<String>,
    ) -> Vec<Conclusion<'a>> {
        let passes: Vec<&Case> = samples.early_passes.values().collect();
        let mut all = Vec::new();
        for (identity, bucket) in &samples.buckets {
            all.extend(
                self.conclude_bucket(identity, bucket, &passes)
                    .unwrap_or_else(|error| {
                        if !error.is::<Interrupted>() {
                            remarks.push(format!("a failure could not be shrunk: {error:#}"));
                        }
                        vec![Shrunk::as_found(bucket.confirmed.clone()).into()]
                    }),
            );
        }
        all.extend(samples.timed.into_iter().map(Conclusion::from));
        for conclusion in &mut all {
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
        let verdict = self.oracle.sanitize_within(case, limit).ok()?;
        let report = verdict.failure()?.clone();
        let line = report.identity.line;
        (line.is_some() && line != failure.identity.line).then_some(report)
    }

    fn conclude_bucket(
        &self,
        identity: &Identity,
        bucket: &Bucket,
        passes: &[&Case],
    ) -> Result<Vec<Conclusion<'a>>> {
        let mut conclusions = Vec::new();
        for class in self.split(identity, bucket.samples())? {
            self.progress.doing("shrinking");
            let Some(shrunk) = self.shrink(identity, &class.samples, &class.membership)? else {
                continue;
            };
            let mut conclusion = Conclusion::from(shrunk);
            match class.membership {
                _ if conclusion.identity().kind != identity.kind => {}
                Membership::ReproducedBy(cause) => conclusion.cause = Some(cause),
                _ if is_diagnosable(identity) => {
                    self.describe(identity, &mut conclusion, &class.samples, passes)?
                }
                _ => {}
            }
            conclusions.push(conclusion);
        }
        if conclusions.is_empty() {
            // Warm runs misled the shrinker, and fresh ones have taken over since.
            let shrunk = self.shrink(identity, &[&bucket.confirmed], &Membership::All)?;
            conclusions.push(
                shrunk
                    .unwrap_or_else(|| Shrunk::as_found(bucket.confirmed.clone()))
                    .into(),
            );
        }
        Ok(conclusions)
    }

    fn split<'b>(
        &self,
        identity: &Identity,
        samples: Vec<&'b Witness>,
    ) -> Result<Vec<Class<'a, 'b>>> {
        let mut classes = if interrupt::requested() {
            Vec::new()
        } else if identity.is_native_crash() {
            self.progress.doing("finding the line of the crash");
            split_by_line(self.oracle, &samples)?
        } else {
            self.progress.doing("diagnosing");
            split_by_mistake(self.oracle, identity, &samples)?
        };
        if classes.is_empty() {
            classes.push(Class {
                samples,
                membership: Membership::All,
            });
        }
        Ok(classes)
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
            if let Some(feedback) = &self.oracle.problem.feedback {
                let failing: Vec<_> = [&shrunk]
                    .into_iter()
                    .chain(samples)
                    .map(|it| &it.case)
                    .collect();
                conclusion.clues =
                    clues::find(&**feedback, &*self.oracle.problem.inputs, &failing, passes);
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
            && let Some(again) =
                self.shrink(identity, &[shrunk], &Membership::ReproducedBy(cause))?
        {
            conclusion.shrunk = Shrunk {
                from: conclusion.shrunk.from,
                ..again
            };
        }
        Ok(())
    }

    /// Shrinks the smallest sample. `None` if the result does not hold in fresh runs.
    fn shrink(
        &self,
        identity: &Identity,
        samples: &[&Witness],
        membership: &Membership<'_>,
    ) -> Result<Option<Shrunk>> {
        let oracle = self.oracle;
        let Some(&start) = samples.iter().min_by_key(|witness| witness.case.weight()) else {
            return Ok(None);
        };
        let mut effort = Effort::new(oracle.subject().overhead(), self.jobs);
        let like = |overhead| Effort::new(overhead, 1).alternatives;
        match (identity.kind, membership) {
            (Kind::Flaky | Kind::Memory | Kind::MemoryLimit, _) => effort = Effort::BRIEF,
            // The sanitizer needs a process for each candidate.
            (Kind::UndefinedBehavior, _) | (_, Membership::AtLine(_)) => {
                effort.alternatives = like(Overhead::Process)
            }
            // The mistake turns most candidates away before the subject has to run.
            (_, Membership::ReproducedBy(_)) => effort.alternatives = like(Overhead::Call),
            _ => {}
        }
        let test = |case: &Case| membership.test(oracle, identity, case);
        let mut shrunk = shrink(&*oracle.problem.inputs, start.clone(), effort, &test)?;
        if identity.kind == Kind::Flaky {
            return Ok(Some(shrunk));
        }

        let Witness { case, failure } = &mut shrunk.witness;
        *failure = match oracle.confirm(case, &failure.clone().into())? {
            Verdict::Fail(again) if again.identity == *identity || again.kind() == Kind::Flaky => {
                *again
            }
            _ => return Ok(None),
        };
        if let Membership::AtLine(_) = membership {
            oracle.locate(case, failure)?;
        }
        Ok(Some(shrunk))
    }
}
