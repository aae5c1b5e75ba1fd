//! Looks at what the programs did on cases that have passed.

use anyhow::Result;

use super::answer::AnswerSummary;
use crate::case::Case;
use crate::judge::Ask;
use crate::oracle::Oracle;
use crate::subject::observation::{ComparisonTrace, Trace};

/// Which program: 0 for the subject, and 1 for the right one.
pub(super) type Who = usize;

/// A comparison in one of the programs.
pub(super) type ComparisonSite = (Who, usize);

/// What to observe of a case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interest {
    /// The case is too large to build on, so nothing is observed.
    None,
    Answer,
    /// The answer and the subject's trace, or the right program's trace if the subject gives none.
    Cost,
    All,
}

#[derive(Default)]
pub(crate) struct Observation {
    pub(super) answer: Option<AnswerSummary>,
    /// The trace of each program, indexed by [`Who`].
    pub(super) traces: [Option<Trace>; 2],
}

impl Observation {
    pub(super) fn traces(&self) -> impl Iterator<Item = (Who, &Trace)> {
        (0..)
            .zip(&self.traces)
            .filter_map(|(who, trace)| Some((who, trace.as_ref()?)))
    }

    pub(super) fn comparison(&self, (who, site): ComparisonSite) -> Option<&ComparisonTrace> {
        let trace = self.traces[who].as_ref()?;
        trace.comparisons.iter().find(|it| it.site == site)
    }
}

/// Gets the right answer and the traces of each case. With `wait`, this waits for the builds that
/// trace. Otherwise it uses those that are ready.
pub(crate) fn observe(
    oracle: &Oracle<'_>,
    cases: &[(Case, Interest)],
    wait: bool,
) -> Result<Vec<Observation>> {
    let mut seen = Vec::new();
    for (case, _) in cases {
        let answer = oracle.reference.answer(case, Ask::Known)?;
        seen.push(Observation {
            answer: answer.map(|it| AnswerSummary::new(&case.text(), &it)),
            ..Observation::default()
        });
    }
    // Asking for an observer starts its build, which would only slow down the first cases.
    if cases.iter().all(|it| it.1 == Interest::Answer) {
        return Ok(seen);
    }
    let programs = [Some(oracle.subject()), oracle.right_program()];
    // Both builds start before either is waited for.
    let observers = [false, wait].map(|wait| programs.map(|it| it?.inspector().observer(wait)))[1];
    for (who, observer) in observers.into_iter().enumerate() {
        let Some(observer) = observer else { continue };
        let is_wanted = |&number: &usize| match (who, cases[number].1) {
            (_, Interest::Answer) => false,
            (0, _) => true,
            // A right program that gave no answer may be too slow for the case, so it is not traced.
            (_, interest) => {
                seen[number].answer.is_some()
                    && (interest == Interest::All || observers[0].is_none())
            }
        };
        let numbers: Vec<usize> = (0..cases.len()).filter(is_wanted).collect();
        let wanted: Vec<Case> = numbers.iter().map(|&it| cases[it].0.clone()).collect();
        for (number, trace) in numbers.into_iter().zip(observer.trace(&wanted)?) {
            seen[number].traces[who] = trace;
        }
    }
    Ok(seen)
}
