//! Turns a search's failures into findings: one for each distinct failure, shrunk and confirmed.

mod clues;
mod diagnosis;
mod native;

use anyhow::Result;

use crate::interrupt::{self, Interrupted};
use crate::oracle::Oracle;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::rules::{Rules, Suspect};
use crate::search::{Bucket, Ledger};
use crate::shrink::{Effort, Minimality, Shrunk, shrink};
use crate::verdict::{Failure, Identity, Kind, Verdict, Witness};
use diagnosis::{Behaviour, is_heavy, reproduces};
pub(crate) use native::locate;
use native::{is_native_crash, sanitizer_line, split_by_line};

pub(crate) struct Conclusion<C> {
    pub(crate) shrunk: Shrunk<C>,
    pub(crate) cause: Option<Cause>,
    /// Without a cause: what sets the failing cases apart.
    pub(crate) clues: Vec<String>,
}

impl<C> From<Shrunk<C>> for Conclusion<C> {
    fn from(shrunk: Shrunk<C>) -> Self {
        Self {
            shrunk,
            cause: None,
            clues: Vec::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cause {
    pub(crate) suspect: Suspect,
    /// How many of the failures that were kept it reproduces, and how many those are.
    pub(crate) explains: (usize, usize),
}

/// The failures of one identity that make one finding.
struct Class<'b, C> {
    samples: Vec<&'b Witness<C>>,
    membership: Membership,
}

enum Membership {
    All,
    ReproducedBy(Cause),
    /// None of these accounts for it.
    Besides(Vec<Suspect>),
    /// A native crash that the sanitizer puts at this line.
    AtLine(u32),
}

pub(crate) struct Triage<'t, 'a, P: Problem> {
    pub(crate) oracle: &'t Oracle<'a, P>,
    pub(crate) jobs: usize,
    pub(crate) progress: &'t Progress,
}

impl<P: Problem> Triage<'_, '_, P> {
    /// Whatever goes wrong here, no confirmed failure is lost: it is then reported as it was found,
    /// and `remarks` says why.
    pub(crate) fn conclude(
        &self,
        ledger: Ledger<P::Case>,
        remarks: &mut Vec<String>,
    ) -> Vec<Conclusion<P::Case>> {
        let passes: Vec<&P::Case> = ledger.early_passes.values().collect();
        let mut conclusions = Vec::new();
        for (identity, bucket) in &ledger.buckets {
            conclusions.extend(
                self.conclude_bucket(identity, bucket, &passes)
                    .unwrap_or_else(|error| {
                        if !error.is::<Interrupted>() {
                            remarks.push(format!("a failure could not be shrunk: {error:#}"));
                        }
                        vec![self.as_found(&bucket.confirmed).into()]
                    }),
            );
        }
        conclusions.extend(ledger.timed.into_iter().map(Conclusion::from));

        // The sanitizer has nothing to add about a line that is already known to crash.
        let place = |conclusion: &Conclusion<P::Case>| {
            let identity = &conclusion.shrunk.witness.failure.identity;
            (identity.kind, identity.line)
        };
        let places: Vec<_> = conclusions.iter().map(place).collect();
        conclusions.retain(|conclusion| match place(conclusion) {
            (Kind::UndefinedBehavior, line @ Some(_)) => !places.contains(&(Kind::Crash, line)),
            _ => true,
        });

        let key = |conclusion: &Conclusion<P::Case>| {
            let cause = conclusion.cause.map(|cause| cause.suspect.name);
            (
                conclusion.shrunk.witness.failure.identity.clone(),
                cause.is_none(),
                cause,
            )
        };
        conclusions.sort_by_key(key);
        conclusions.dedup_by_key(|conclusion| key(conclusion));
        conclusions
    }

    fn as_found(&self, witness: &Witness<P::Case>) -> Shrunk<P::Case> {
        let from = self.oracle.problem.weight(&witness.case).numbers;
        Shrunk {
            witness: witness.clone(),
            from,
            minimality: Minimality::CutShort,
        }
    }

    fn conclude_bucket(
        &self,
        identity: &Identity,
        bucket: &Bucket<P::Case>,
        passes: &[&P::Case],
    ) -> Result<Vec<Conclusion<P::Case>>> {
        let mut conclusions = Vec::new();
        for class in self.split(identity, bucket.samples())? {
            self.progress.doing("shrinking");
            let Some(shrunk) = self.settle(identity, &class)? else {
                continue;
            };
            let mut conclusion = Conclusion::from(shrunk);
            match (class.membership, self.oracle.problem.rules()) {
                _ if conclusion.shrunk.witness.failure.kind() != identity.kind => {}
                (Membership::ReproducedBy(cause), _) => conclusion.cause = Some(cause),
                (_, Some(rules)) if is_diagnosable(identity) => {
                    self.describe(rules, &mut conclusion, &class.samples, passes)?;
                    self.shrink_by_cause(identity, &mut conclusion)?;
                }
                _ => {}
            }
            conclusions.push(conclusion);
        }
        if conclusions.is_empty() {
            // Warm runs misled the shrinker, and fresh ones have taken over since.
            let class = Class {
                samples: vec![&bucket.confirmed],
                membership: Membership::All,
            };
            conclusions.push(
                self.settle(identity, &class)?
                    .unwrap_or_else(|| self.as_found(&bucket.confirmed))
                    .into(),
            );
        }
        Ok(conclusions)
    }

    /// Says what can be said of a finding that no known mistake was named for.
    fn describe(
        &self,
        rules: &dyn Rules<P::Case>,
        conclusion: &mut Conclusion<P::Case>,
        samples: &[&Witness<P::Case>],
        passes: &[&P::Case],
    ) -> Result<()> {
        let (problem, shrunk) = (self.oracle.problem, &conclusion.shrunk.witness);
        match samples {
            // One large failure may have been the work of several bugs, and its shrunk form of one.
            [only]
                if (problem.weight(&shrunk.case) < problem.weight(&only.case)
                    || is_heavy(problem, &only.case))
                    && !interrupt::requested() =>
            {
                let suspects =
                    diagnosis::diagnose(self.oracle, rules, &shrunk.failure.identity, &[shrunk])?;
                conclusion.cause = suspects.first().map(|&suspect| Cause {
                    suspect,
                    explains: (1, 1),
                });
            }
            _ => {
                let failing: Vec<_> = [&shrunk]
                    .into_iter()
                    .chain(samples)
                    .map(|witness| &witness.case)
                    .collect();
                conclusion.clues = clues::find(problem, rules, &failing, passes);
            }
        }
        Ok(())
    }

    /// A cause that was named only after shrinking can still lead a program to a smaller input.
    fn shrink_by_cause(
        &self,
        identity: &Identity,
        Conclusion { shrunk, cause, .. }: &mut Conclusion<P::Case>,
    ) -> Result<()> {
        let may_help = self.oracle.program().is_some() && shrunk.minimality != Minimality::CutShort;
        if let Some(cause) = cause.filter(|_| may_help) {
            let class = Class {
                samples: vec![&shrunk.witness],
                membership: Membership::ReproducedBy(cause),
            };
            if let Some(again) = self.settle(identity, &class)? {
                (shrunk.witness, shrunk.minimality) = (again.witness, again.minimality);
            }
        }
        Ok(())
    }

    /// One identity can hide several bugs: wrong answers have no line, and neither has a segfault.
    fn split<'b>(
        &self,
        identity: &Identity,
        samples: Vec<&'b Witness<P::Case>>,
    ) -> Result<Vec<Class<'b, P::Case>>> {
        let mut classes = Vec::new();
        if !interrupt::requested() {
            if let Some(program) = self.oracle.program().filter(|_| is_native_crash(identity)) {
                self.progress.doing("finding the line of the crash");
                classes = split_by_line(program, &samples)?;
            } else if let Some(rules) = self.oracle.problem.rules() {
                self.progress.doing("diagnosing");
                classes = self.split_by_mistake(rules, identity, &samples)?;
            }
        }
        if classes.is_empty() {
            classes.push(Class {
                samples,
                membership: Membership::All,
            });
        }
        Ok(classes)
    }

    fn split_by_mistake<'b>(
        &self,
        rules: &dyn Rules<P::Case>,
        identity: &Identity,
        samples: &[&'b Witness<P::Case>],
    ) -> Result<Vec<Class<'b, P::Case>>> {
        // A lone heavy failure is diagnosed once it has been shrunk, which is far quicker.
        let can_wait = matches!(samples, [only] if is_heavy(self.oracle.problem, &only.case));
        if can_wait || !is_diagnosable(identity) {
            return Ok(Vec::new());
        }
        let samples = affordable(self.oracle.problem, samples.iter().copied(), |witness| {
            &witness.case
        });
        let suspects = diagnosis::diagnose(self.oracle, rules, identity, &samples)?;
        let (mut classes, mut rest) = (Vec::new(), samples.clone());
        for &suspect in &suspects {
            let explained;
            (explained, rest) = rest
                .into_iter()
                .partition(|witness| reproduces(rules, suspect, &witness.case, &witness.failure));
            let cause = Cause {
                suspect,
                explains: (Vec::len(&explained), samples.len()),
            };
            classes.push(Class {
                samples: explained,
                membership: Membership::ReproducedBy(cause),
            });
        }
        if identity.kind == Kind::Crash {
            // A crash at one line is one finding, so a mistake has to account for all of it.
            return Ok(if rest.is_empty() && classes.len() == 1 {
                classes
            } else {
                Vec::new()
            });
        }
        rest.retain(|witness| is_unexplained(rules, &suspects, &witness.case, &witness.failure));
        if !suspects.is_empty() {
            classes.push(Class {
                samples: rest,
                membership: Membership::Besides(suspects),
            });
        }
        classes.retain(|class| !class.samples.is_empty());
        Ok(classes)
    }

    /// Shrinks the class's smallest sample. `None` if the result does not hold in fresh processes.
    fn settle(
        &self,
        identity: &Identity,
        class: &Class<'_, P::Case>,
    ) -> Result<Option<Shrunk<P::Case>>> {
        let problem = self.oracle.problem;
        let Some(&start) = class
            .samples
            .iter()
            .min_by_key(|witness| problem.weight(&witness.case))
        else {
            return Ok(None);
        };
        let mut effort = Effort::for_subject(self.oracle, self.jobs);
        match (identity.kind, &class.membership) {
            (Kind::Flaky | Kind::Memory, _) => effort = Effort::brief(4),
            (Kind::UndefinedBehavior, _) | (_, Membership::AtLine(_)) => {
                effort.leaps = effort.leaps.min(40)
            }
            // The mistake turns most candidates away before the program has to run.
            (_, Membership::ReproducedBy(_)) => effort.leaps = Effort::SOLVER_LEAPS,
            _ => {}
        }
        let mut shrunk = shrink(problem, start.clone(), effort, &|case| {
            self.test(identity, &class.membership, case)
        })?;
        if identity.kind == Kind::Flaky {
            return Ok(Some(shrunk));
        }

        let seen = Verdict::from(shrunk.witness.failure.clone());
        match self.oracle.confirm(&shrunk.witness.case, &seen)? {
            Verdict::Fail(failure)
                if failure.identity == *identity || failure.kind() == Kind::Flaky =>
            {
                shrunk.witness.failure = *failure;
            }
            _ => return Ok(None),
        }
        if let (Membership::AtLine(_), Some(program)) = (&class.membership, self.oracle.program()) {
            locate(program, &shrunk.witness.case, &mut shrunk.witness.failure)?;
        }
        Ok(Some(shrunk))
    }

    fn test(
        &self,
        identity: &Identity,
        membership: &Membership,
        case: &P::Case,
    ) -> Result<Option<Failure>> {
        let (rules, program) = (self.oracle.problem.rules(), self.oracle.program());
        if let (Membership::ReproducedBy(cause), Some(rules)) = (membership, rules) {
            let expected = self.oracle.problem.answer(case)?.unwrap_or_default();
            if Behaviour::of_mistake(rules, cause.suspect, case, &expected) == Behaviour::Right {
                return Ok(None);
            }
        }
        let verdict = match (identity.kind, program) {
            (Kind::UndefinedBehavior, Some(program))
                if self.oracle.judge(case)?.answer_is_right() =>
            {
                program.sanitize(case)?
            }
            (Kind::Flaky, _) => self.oracle.confirm(case, &self.oracle.judge(case)?)?,
            _ => self.oracle.judge(case)?,
        };
        let Some(failure) = verdict.matching(identity) else {
            return Ok(None);
        };
        let belongs = match (membership, rules, program) {
            (Membership::ReproducedBy(cause), Some(rules), _) => {
                reproduces(rules, cause.suspect, case, &failure)
            }
            (Membership::Besides(suspects), Some(rules), _) => {
                is_unexplained(rules, suspects, case, &failure)
            }
            (Membership::AtLine(line), _, Some(program)) => {
                sanitizer_line(program, case)? == Some(*line)
            }
            _ => true,
        };
        Ok(belongs.then_some(failure))
    }
}

fn is_diagnosable(identity: &Identity) -> bool {
    matches!(identity.kind, Kind::WrongAnswer | Kind::Crash)
}

/// Two mistakes together give outputs that neither gives alone, so with several, a failure is
/// only new where none of them comes into play.
fn is_unexplained<C>(
    rules: &dyn Rules<C>,
    suspects: &[Suspect],
    case: &C,
    failure: &Failure,
) -> bool {
    match suspects {
        &[only] => !reproduces(rules, only, case, failure),
        _ => suspects.iter().all(|&suspect| {
            Behaviour::of_mistake(rules, suspect, case, &failure.expected) == Behaviour::Right
        }),
    }
}

/// As many of the items as the plain solver can go through in a moment, and at least the first.
fn affordable<P: Problem, T>(
    problem: &P,
    items: impl Iterator<Item = T>,
    case: impl Fn(&T) -> &P::Case,
) -> Vec<T> {
    let (mut left, mut is_first) = (5_000_000u64, true);
    let fits = |item: &T| {
        let work = problem.work(case(item));
        let fits = std::mem::take(&mut is_first) || work <= left / 4;
        left = left.saturating_sub(if fits { work } else { 0 });
        fits
    };
    items.filter(fits).collect()
}
