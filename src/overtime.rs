//! Tells a program that hangs from one that is merely slow.
//!
//! The case is shrunk for as long as candidates run far longer than their size suggests. A hang
//! comes out of that small, or at a cliff where slightly smaller inputs end at once, and it still
//! outlasts the full timeout. Anything else is at most a note.

use std::time::Duration;

use anyhow::Result;

use crate::oracle::{ProgramOracle, Timed, seconds};
use crate::problem::Problem;
use crate::program::Mode;
use crate::report::grouped;
use crate::shrink::{Effort, Minimality, Shrunk, shrink};
use crate::verdict::{Failure, Kind, Verdict, Witness};

/// A case is at a cliff if it outlasts this many times the estimate for its size.
const CLIFF: u32 = 8;
const SHRINKING_SECONDS: u64 = 4;

pub(crate) struct Inquiry<C> {
    /// The verdict on the case's output, apart from its time.
    pub(crate) verdict: Verdict,
    /// How long the case took, if it ended.
    pub(crate) ended_after: Option<Duration>,
    /// A `timeout`, `slow` or `inconclusive`.
    pub(crate) result: Option<Shrunk<C>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The result is to be saved, so it is worth shrinking.
    Witness,
    /// Only the kind and detail of the result are wanted.
    Verdict,
}

/// How long a case may run before it is worth examining.
pub(crate) fn patience<P: Problem>(oracle: &ProgramOracle<'_, P>) -> Duration {
    oracle
        .judge_limit()
        .unwrap_or(Duration::from_secs(2))
        .min(oracle.timeout)
}

/// Examines a case that had not ended after `waited`.
pub(crate) fn examine<P: Problem>(
    problem: &P,
    oracle: &ProgramOracle<'_, P>,
    case: &P::Case,
    waited: Duration,
    goal: Goal,
) -> Result<Inquiry<P::Case>> {
    let examiner = Examiner {
        problem,
        oracle,
        goal,
    };
    let suspect =
        examiner.shrink_while_over(case, |candidate| oracle.ample_time(candidate).min(waited))?;
    let was_shrunk = problem.weight(&suspect.witness.case) < problem.weight(case);
    let (suspect, run) = match examiner.in_full(&suspect.witness.case)? {
        run if run.verdict.is(Kind::Timeout) || !was_shrunk => (suspect, run),
        _ => (examiner.unshrunk(case), examiner.in_full(case)?),
    };

    if let Some(failure) = run
        .verdict
        .failure()
        .filter(|failure| failure.kind() == Kind::Timeout)
    {
        let case = &suspect.witness.case;
        let estimate = oracle.pace.estimate(problem.work(case));
        let is_hang =
            oracle.is_small(case) || estimate.is_some_and(|time| time < oracle.timeout / CLIFF);
        let result = if is_hang {
            with_failure(suspect, failure.clone())
        } else {
            examiner.inconclusive(suspect, failure)?
        };
        // A hang has been compared, and has lost. The ledger learns of it through `result`.
        let verdict = if is_hang {
            run.verdict
        } else {
            Verdict::Skipped
        };
        return Ok(Inquiry {
            verdict,
            ended_after: None,
            result: Some(result),
        });
    }

    if oracle.program.is_warm()
        && run.elapsed < waited / 4
        && oracle
            .run(case, Mode::Fastest, waited)?
            .verdict
            .is(Kind::Timeout)
    {
        oracle.fall_back();
    }
    let limit = oracle
        .judge_limit()
        .filter(|&limit| run.verdict.answer_is_right() && run.elapsed > limit);
    let result = limit
        .map(|limit| examiner.slow(case, run.elapsed, limit))
        .transpose()?;
    Ok(Inquiry {
        verdict: run.verdict,
        ended_after: Some(run.elapsed),
        result,
    })
}

fn with_failure<C>(mut shrunk: Shrunk<C>, failure: Failure) -> Shrunk<C> {
    shrunk.witness.failure = failure;
    shrunk
}

struct Examiner<'e, 'a, P: Problem> {
    problem: &'e P,
    oracle: &'e ProgramOracle<'a, P>,
    goal: Goal,
}

impl<P: Problem> Examiner<'_, '_, P> {
    fn in_full(&self, case: &P::Case) -> Result<Timed> {
        self.oracle.run(case, Mode::Fresh, self.oracle.timeout)
    }

    fn unshrunk(&self, case: &P::Case) -> Shrunk<P::Case> {
        let witness = Witness {
            case: case.clone(),
            failure: Failure::new(Kind::Timeout, "", "", ""),
        };
        Shrunk {
            witness,
            from: self.problem.weight(case).numbers,
            minimality: Minimality::CutShort,
        }
    }

    fn shrink_while_over(
        &self,
        case: &P::Case,
        limit: impl Fn(&P::Case) -> Duration + Sync,
    ) -> Result<Shrunk<P::Case>> {
        let start = self.unshrunk(case).witness;
        let identity = start.failure.identity.clone();
        shrink(
            self.problem,
            start,
            Effort::brief(SHRINKING_SECONDS),
            &|candidate| {
                Ok(self
                    .oracle
                    .run(candidate, Mode::Fastest, limit(candidate))?
                    .verdict
                    .matching(&identity))
            },
        )
    }

    fn shrink_note(&self, case: &P::Case, limit: Duration) -> Result<Shrunk<P::Case>> {
        match self.goal {
            Goal::Witness => self.shrink_while_over(case, |_| limit),
            Goal::Verdict => Ok(self.unshrunk(case)),
        }
    }

    fn note(&self, kind: Kind, detail: String, shrunk: Shrunk<P::Case>) -> Result<Shrunk<P::Case>> {
        let expected = self
            .problem
            .confirmed_answer(&shrunk.witness.case)?
            .unwrap_or_default();
        Ok(with_failure(
            shrunk,
            Failure::new(kind, detail, &expected, ""),
        ))
    }

    fn slow(&self, case: &P::Case, elapsed: Duration, limit: Duration) -> Result<Shrunk<P::Case>> {
        let shrunk = self.shrink_note(case, limit)?;
        let was_shrunk = self.problem.weight(&shrunk.witness.case) < self.problem.weight(case);
        let (shrunk, elapsed) = match was_shrunk
            .then(|| self.in_full(&shrunk.witness.case))
            .transpose()?
        {
            None => (shrunk, elapsed),
            Some(run) if run.verdict.answer_is_right() && run.elapsed > limit => {
                (shrunk, run.elapsed)
            }
            Some(_) => (self.unshrunk(case), elapsed),
        };
        let detail = format!(
            "the answer is right, but it took {}, and the judge allows {}",
            seconds(elapsed),
            seconds(limit)
        );
        self.note(Kind::Slow, detail, shrunk)
    }

    /// Shrinking against the full timeout would take minutes, so this shrinks against a lower one.
    fn inconclusive(&self, large: Shrunk<P::Case>, timeout: &Failure) -> Result<Shrunk<P::Case>> {
        let limit = patience(self.oracle);
        let numbers = grouped(self.problem.weight(&large.witness.case).numbers as u64);
        let shrunk = Shrunk {
            from: large.from,
            ..self.shrink_note(&large.witness.case, limit)?
        };
        let detail = format!(
            "on {numbers} numbers {}, but its time grows smoothly with size; this input takes over {}",
            timeout.detail,
            seconds(limit),
        );
        self.note(Kind::Inconclusive, detail, shrunk)
    }
}
