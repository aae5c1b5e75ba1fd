//! Names the known mistakes that a subject makes, and names none when in doubt.
//!
//! A mistake that reproduces a failure is only a candidate, since small answers often agree by
//! chance. It is then put to the test: the subject is run on new cases on which the mistake goes
//! wrong, and on near misses of those on which it does not.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use sharkfuzz_describe::{Description, Rng};

use crate::case::Case;
use crate::finding::Finding;
use crate::judge::Ask;
use crate::mistake::Mistake;
use crate::oracle::Oracle;
use crate::system::sort;
use crate::text::one_line;
use crate::verdict::{Failure, Identity, Kind};

/// How many failures are compared with every mistake, to choose the candidates.
const SCREENED: usize = 48;
/// How many cases on which a candidate goes wrong are tried, and on how many the outputs must agree.
const PROBES: usize = 32;
const FEWEST_AGREEMENTS: usize = 12;
const NEAR_MISSES: usize = 16;
/// These cap the work of making one candidate's cases, and the subject's runs for all candidates.
const PROBE_WORK: u64 = 3_000_000;
const MOST_RUNS: usize = 400;
/// After this much work on a candidate's cases, they are all mutants.
const DRAW_WORK: u64 = PROBE_WORK / 2;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Behaviour {
    Right,
    Printed(String),
    Crashed,
    /// A failure other than the one that is being diagnosed, which says nothing either way.
    Unrelated,
}

impl Behaviour {
    pub(super) fn of_mistake(candidate: &Mistake, case: &Case, expected: &str) -> Self {
        match (candidate.output)(case).map(|output| one_line(&output)) {
            None => Self::Crashed,
            Some(output) if output == one_line(expected) => Self::Right,
            Some(output) => Self::Printed(output),
        }
    }

    fn of_failure(failure: &Failure) -> Self {
        if failure.kind() == Kind::Crash {
            Self::Crashed
        } else {
            Self::Printed(failure.answer.clone())
        }
    }
}

pub(super) fn reproduces(candidate: &Mistake, case: &Case, failure: &Failure) -> bool {
    Behaviour::of_mistake(candidate, case, &failure.expected) == Behaviour::of_failure(failure)
}

pub(super) fn is_diagnosable(identity: &Identity) -> bool {
    matches!(identity.kind, Kind::WrongAnswer | Kind::Crash)
}

/// Whether trying every mistake on the case takes long.
pub(super) fn is_heavy(case: &Case) -> bool {
    case.work() >= 10_000
}

/// The mistakes behind failures of one identity, the commonest first.
pub fn diagnose<'a>(
    oracle: &Oracle<'a>,
    identity: &Identity,
    failures: &[&Finding],
) -> Result<Vec<&'a Arc<Mistake>>> {
    let Some(description) = oracle.problem.inputs.description() else {
        return Ok(Vec::new());
    };
    let mut diagnoser = Diagnoser {
        oracle,
        description,
        identity,
        named: Vec::new(),
        evidence: Vec::new(),
    };
    let mut open = failures.to_vec();
    while let Some(candidate) = diagnoser.next_mistake(&open)? {
        open.retain(|it| !reproduces(candidate, &it.case, &it.failure));
        diagnoser.named.push(candidate);
    }
    Ok(diagnoser.named)
}

/// A run of the subject.
struct SubjectRun {
    case: Case,
    expected: String,
    behaviour: Behaviour,
}

impl SubjectRun {
    fn predicted_by(&self, candidate: &Mistake) -> Behaviour {
        Behaviour::of_mistake(candidate, &self.case, &self.expected)
    }
}

struct Diagnoser<'i, 'a> {
    oracle: &'i Oracle<'a>,
    description: &'i Description,
    identity: &'i Identity,
    named: Vec<&'a Arc<Mistake>>,
    evidence: Vec<SubjectRun>,
}

impl<'a> Diagnoser<'_, 'a> {
    fn next_mistake(&mut self, failures: &[&Finding]) -> Result<Option<&'a Arc<Mistake>>> {
        let step = 1 + failures.len() / SCREENED;
        let mut screened = Vec::from_iter(failures.iter().step_by(step));
        sort::by_key(&mut screened, |it| it.case.work());
        let light = screened.partition_point(|it| !is_heavy(&it.case));
        screened.truncate(light.max(2));

        let is_lone = failures.len() == 1 && self.named.is_empty();
        let mut candidates: Vec<(&'a Arc<Mistake>, Vec<Case>)> = Vec::new();
        for candidate in &self.oracle.problem.mistakes {
            let reproduced =
                (screened.iter()).filter(|it| reproduces(candidate, &it.case, &it.failure));
            let cases: Vec<Case> = reproduced.map(|it| it.case.clone()).collect();
            // Among many failures, some unrelated bug is bound to agree with a rare mistake once.
            let is_common =
                cases.len() >= screened.len().div_ceil(8).max(if is_lone { 1 } else { 2 });
            if is_common && self.named.iter().all(|named| named.name != candidate.name) {
                candidates.push((candidate, cases));
            }
        }
        sort::by_key(&mut candidates, |(_, cases)| std::cmp::Reverse(cases.len()));

        let (mut fitting, mut to_beat) = (Vec::new(), 0);
        for (candidate, cases) in candidates {
            if 2 * cases.len() < to_beat {
                break;
            }
            // An untested candidate might fit as well as any that was tested.
            if self.evidence.len() >= MOST_RUNS {
                return Ok(None);
            }
            if self.fits(candidate, &cases)? {
                to_beat = to_beat.max(cases.len());
                fitting.push(candidate);
            }
        }
        Ok(self.clear_winner(&fitting))
    }

    /// The candidate that explains the most runs, unless another explains nearly all of those too.
    fn clear_winner(&self, fitting: &[&'a Arc<Mistake>]) -> Option<&'a Arc<Mistake>> {
        let explained = |candidate: &Mistake| -> Vec<usize> {
            let runs = (0..).zip(&self.evidence);
            let failed = runs.filter(|(_, run)| run.behaviour != Behaviour::Right);
            let agreed = failed.filter(|(_, run)| run.predicted_by(candidate) == run.behaviour);
            agreed.map(|(number, _)| number).collect()
        };
        let scored: Vec<_> = fitting.iter().map(|&it| (it, explained(it))).collect();
        let (best, runs) = scored.iter().rev().max_by_key(|(_, runs)| runs.len())?;
        let shared = |theirs: &[usize]| theirs.iter().filter(|it| runs.contains(it)).count();
        let mut rivals = scored.iter().filter(|(rival, _)| rival.name != best.name);
        let is_tied = rivals.any(|(_, theirs)| 10 * shared(theirs) >= 9 * runs.len());
        (!is_tied).then_some(*best)
    }

    fn fits(&mut self, candidate: &Mistake, reproduced: &[Case]) -> Result<bool> {
        let refutes = |run: &&SubjectRun| {
            run.behaviour == Behaviour::Right && run.predicted_by(candidate) != Behaviour::Right
        };
        if self.evidence.iter().filter(refutes).nth(1).is_some() {
            return Ok(false);
        }
        let mut cases = CaseMaker::new(reproduced);
        match self.fails_alike(candidate, &mut cases)? {
            Some(usual) => self.passes_nearby(candidate, &mut cases, &usual),
            None => Ok(false),
        }
    }

    /// Checks that the subject almost never passes where the mistake goes wrong, and mostly prints the
    /// same. If so, this returns the output on which they agree most often.
    fn fails_alike(
        &mut self,
        candidate: &Mistake,
        cases: &mut CaseMaker,
    ) -> Result<Option<Behaviour>> {
        let (mut passes, mut agreements, mut disagreements) = (0, 0, 0);
        // For each output of the mistake, in order, this counts how often the subject agreed.
        let mut agreed = Vec::<(Behaviour, usize)>::new();
        for _ in 0..2 * PROBES {
            let Some((case, expected, predicted)) = cases.next(self, candidate, None)? else {
                break;
            };
            let behaviour = self.observe(&case, &expected)?;
            let agrees = behaviour == predicted;
            match behaviour {
                Behaviour::Unrelated => continue,
                Behaviour::Right => passes += 1,
                _ => disagreements += usize::from(!agrees),
            }
            agreements += usize::from(agrees);
            match agreed.binary_search_by(|it| it.0.cmp(&predicted)) {
                Ok(place) => agreed[place].1 += usize::from(agrees),
                Err(place) => agreed.insert(place, (predicted, usize::from(agrees))),
            }
            cases.parents.push(case);
            if passes > 1 || 5 * disagreements > 2 * PROBES {
                return Ok(None);
            }
            if agreements + disagreements == PROBES {
                break;
            }
        }
        // Many bugs print 0 on tiny cases, so most of the different outputs must be matched too.
        let matched = agreed.iter().filter(|it| it.1 > 0).count();
        let fits = agreements >= FEWEST_AGREEMENTS
            && 2 * agreements >= 3 * disagreements
            && 2 * matched > agreed.len();
        let usual = agreed.into_iter().max_by_key(|it| it.1);
        Ok(usual.map(|it| it.0).filter(|_| fits))
    }

    /// Whether the subject mostly passes the near misses. One that fails those too has some broader
    /// bug.
    fn passes_nearby(
        &mut self,
        candidate: &Mistake,
        cases: &mut CaseMaker,
        usual: &Behaviour,
    ) -> Result<bool> {
        let (mut passes, mut failures) = (0, 0);
        for _ in 0..NEAR_MISSES {
            let Some((case, expected, _)) = cases.next(self, candidate, Some(usual))? else {
                break;
            };
            match self.observe(&case, &expected)? {
                Behaviour::Right => passes += 1,
                Behaviour::Unrelated => {}
                _ => failures += 1,
            }
        }
        Ok(passes >= failures)
    }

    fn observe(&mut self, case: &Case, expected: &str) -> Result<Behaviour> {
        let verdict = self.oracle.judge(case, Ask::Briefly)?;
        let behaviour = match verdict.failure() {
            _ if verdict.has_ended_well() => Behaviour::Right,
            Some(failure) if failure.identity == *self.identity => Behaviour::of_failure(failure),
            _ => Behaviour::Unrelated,
        };
        self.evidence.push(SubjectRun {
            case: case.clone(),
            expected: expected.to_owned(),
            behaviour: behaviour.clone(),
        });
        Ok(behaviour)
    }
}

/// Makes cases for one candidate. New draws are independent of the failures, so they come first; a
/// rare mistake needs mutants of the cases that show it.
struct CaseMaker {
    rng: Rng,
    parents: Vec<Case>,
    made: HashSet<String>,
    draws: usize,
    work: u64,
}

impl CaseMaker {
    fn new(parents: &[Case]) -> Self {
        Self {
            rng: Rng::new(0, 0),
            parents: parents.to_vec(),
            made: HashSet::new(),
            draws: 0,
            work: 0,
        }
    }

    /// A new case on which the candidate goes wrong, with the right output and the candidate's. If
    /// `unlike` is given, the case is a near miss instead: the candidate is right on it, and its answer
    /// differs from `unlike`, since a pass on that usual wrong output would prove nothing. No mistake
    /// that has been named goes wrong on either kind of case.
    fn next(
        &mut self,
        diagnoser: &Diagnoser<'_, '_>,
        candidate: &Mistake,
        unlike: Option<&Behaviour>,
    ) -> Result<Option<(Case, String, Behaviour)>> {
        let description = diagnoser.description;
        let (wrong, mut work) = (unlike.is_none(), 0);
        while work < PROBE_WORK {
            self.draws += 1;
            let is_new = wrong && self.work < DRAW_WORK && !self.draws.is_multiple_of(40);
            let case = if is_new {
                description.sample(&mut self.rng).map(Case::from)
            } else {
                let parent = self.parents[self.rng.below(self.parents.len())].clone();
                let mutations = 0..=self.rng.below(3);
                Some(mutations.fold(parent, |case, _| {
                    description
                        .mutate(case.instance(), case.instance(), &mut self.rng)
                        .into()
                }))
            };
            let cost = case.as_ref().map_or(0, Case::work).max(500);
            (work, self.work) = (work + cost, self.work + cost);
            let Some(case) = case else { continue };
            let expected = diagnoser.oracle.expected(&case, Ask::Briefly)?;
            let predict = |candidate| Behaviour::of_mistake(candidate, &case, &expected);
            let predicted = predict(candidate);
            if (predicted != Behaviour::Right) == wrong
                && unlike != Some(&Behaviour::Printed(one_line(&expected)))
                && (diagnoser.named.iter()).all(|it| predict(it) == Behaviour::Right)
                && self.made.insert(case.to_string())
            {
                return Ok(Some((case, expected, predicted)));
            }
        }
        Ok(None)
    }
}

/// As many of the items as the plain solver can go through in a moment, and at least the first.
pub(super) fn affordable<T>(items: impl Iterator<Item = T>, case: impl Fn(&T) -> &Case) -> Vec<T> {
    let (mut left, mut is_first) = (5_000_000u64, true);
    let fits = |item: &T| {
        let work = case(item).work();
        let fits = std::mem::take(&mut is_first) || work <= left / 4;
        left = left.saturating_sub(if fits { work } else { 0 });
        fits
    };
    items.filter(fits).collect()
}
