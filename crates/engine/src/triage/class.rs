//! One identity can hide several bugs: wrong answers have no line, and neither has a segfault. This
//! module splits an identity's failures into classes, and keeps each in its class while it is shrunk.

use std::sync::Arc;

use anyhow::Result;

use super::diagnosis::{Behaviour, affordable, diagnose, is_diagnosable, is_heavy, reproduces};
use crate::case::Case;
use crate::finding::Finding;
use crate::judge::Ask;
use crate::judge::timing::is_small;
use crate::mistake::{Cause, Mistake};
use crate::oracle::{Oracle, needs_recheck};
use crate::system::{deadline, sort};
use crate::verdict::{Failure, Identity, Kind, Verdict};

/// How many of a native crash's cases go through the sanitizer, in search of different lines.
const CRASHES_TO_LOCATE: usize = 16;

/// The failures of one identity that make one finding.
pub(super) struct Class<'a, 'b> {
    pub(super) failures: Vec<&'b Finding>,
    pub(super) membership: Membership<'a>,
}

pub(super) enum Membership<'a> {
    All,
    ReproducedBy(Cause),
    /// None of these mistakes accounts for the failure.
    Besides(Vec<&'a Arc<Mistake>>),
    /// A native crash that the sanitizer puts at this line.
    AtLine(u32),
}

impl<'a> Membership<'a> {
    pub(super) fn cause(&self) -> Option<&Cause> {
        match self {
            Self::ReproducedBy(cause) => Some(cause),
            _ => None,
        }
    }

    /// Gives a failure only if the subject fails on the case with this identity, and in this class.
    pub(super) fn test(
        &self,
        oracle: &Oracle<'_>,
        identity: &Identity,
        case: &Case,
    ) -> Result<Verdict> {
        if let Self::ReproducedBy(cause) = self {
            let expected = oracle.expected(case, Ask::Briefly)?;
            if Behaviour::of_mistake(&cause.mistake, case, &expected) == Behaviour::Right {
                return Ok(Verdict::Pass);
            }
        }
        if identity.kind == Kind::Memory && is_small(case) {
            return oracle.runs_away(case);
        }
        // Where the answer is right, a sanitizer's report is no finding.
        let ask = match identity.kind.is_of_output()
            || (identity.kind == Kind::UndefinedBehavior && !identity.is_note)
        {
            true => Ask::Briefly,
            false => Ask::Known,
        };
        let verdict = match (identity.kind, oracle.judge(case, ask)?) {
            (_, seen) if needs_recheck(identity) && seen.has_ended_well() => {
                oracle.recheck(case, &seen, identity)?
            }
            (Kind::Flaky, seen) => oracle.confirm(case, &seen)?,
            (_, seen) => seen,
        };
        let verdict = verdict.only(identity);
        Ok(match verdict.failure() {
            Some(failure) if !self.admits(oracle, case, failure)? => Verdict::Pass,
            _ => verdict,
        })
    }

    /// Whether a failure of the identity is in this class.
    pub(super) fn admits(
        &self,
        oracle: &Oracle<'_>,
        case: &Case,
        failure: &Failure,
    ) -> Result<bool> {
        Ok(match self {
            Self::All => true,
            Self::ReproducedBy(cause) => reproduces(&cause.mistake, case, failure),
            Self::Besides(mistakes) => is_unexplained(mistakes, case, failure),
            Self::AtLine(line) => sanitizer_line(oracle, case)? == Some(*line),
        })
    }
}

fn sanitizer_line(oracle: &Oracle<'_>, case: &Case) -> Result<Option<u32>> {
    let report = oracle.first_report(case, oracle.timer.sanitizer_timeout())?;
    Ok(report.and_then(|it| it.identity.line))
}

pub(super) fn split_by_line<'a, 'b>(
    oracle: &Oracle<'a>,
    failures: &[&'b Finding],
) -> Result<Vec<Class<'a, 'b>>> {
    let mut located = Vec::new();
    for (number, &failed) in failures.iter().take(CRASHES_TO_LOCATE).enumerate() {
        let locate = || sanitizer_line(oracle, &failed.case);
        // The first crash is always worth its time, since a crash with no line says little.
        let line = match number {
            0 => Some(deadline::lifted(locate)?),
            _ => deadline::attempt(deadline::share(2), locate)?,
        };
        let Some(line) = line else { break };
        located.extend(line.map(|line| (line, failed)));
    }
    sort::by_key(&mut located, |it| it.0);
    let class = |alike: &[(u32, &'b Finding)]| Class {
        failures: alike.iter().map(|it| it.1).collect(),
        membership: Membership::AtLine(alike[0].0),
    };
    Ok(located.chunk_by(|a, b| a.0 == b.0).map(class).collect())
}

pub(super) fn split_by_mistake<'a, 'b>(
    oracle: &Oracle<'a>,
    identity: &Identity,
    failures: &[&'b Finding],
) -> Result<Vec<Class<'a, 'b>>> {
    // A lone heavy failure is diagnosed once it has been shrunk, which is far quicker.
    let can_wait = matches!(failures, [only] if is_heavy(&only.case));
    if can_wait || !is_diagnosable(identity) || oracle.problem.mistakes.is_empty() {
        return Ok(Vec::new());
    }
    let failures = affordable(failures.iter().copied(), |it| &it.case);
    let mistakes = diagnose(oracle, identity, &failures)?;
    let (mut classes, mut rest) = (Vec::new(), failures.clone());
    for &mistake in &mistakes {
        let explained;
        (explained, rest) = rest
            .into_iter()
            .partition(|it| reproduces(mistake, &it.case, &it.failure));
        let explains = (Vec::len(&explained), failures.len());
        classes.push(Class {
            failures: explained,
            membership: Membership::ReproducedBy(Cause {
                mistake: Arc::clone(mistake),
                explains,
            }),
        });
    }
    if identity.kind == Kind::Crash {
        // A crash at one line is one finding, so a mistake has to account for all of it.
        let is_whole = rest.is_empty() && classes.len() == 1;
        return Ok(if is_whole { classes } else { Vec::new() });
    }
    rest.retain(|it| is_unexplained(&mistakes, &it.case, &it.failure));
    if !mistakes.is_empty() {
        classes.push(Class {
            failures: rest,
            membership: Membership::Besides(mistakes),
        });
    }
    classes.retain(|class| !class.failures.is_empty());
    Ok(classes)
}

/// Whether none of the mistakes accounts for a failure. Two mistakes together give outputs that neither
/// gives alone, so with several, a failure is only new where none of them comes into play.
fn is_unexplained(mistakes: &[&Arc<Mistake>], case: &Case, failure: &Failure) -> bool {
    let is_right =
        |it: &&Arc<Mistake>| Behaviour::of_mistake(it, case, &failure.expected) == Behaviour::Right;
    match mistakes {
        [only] => !reproduces(only, case, failure),
        _ => mistakes.iter().all(is_right),
    }
}
