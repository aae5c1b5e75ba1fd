//! Tells a subject that hangs from one that is merely slow.
//!
//! The case is shrunk for as long as candidates run far longer than their size suggests. A hang
//! comes out of that small, or at a cliff where slightly smaller inputs end at once, and it still
//! outlasts the full timeout. Anything else is at most a note.

use std::time::Duration;

use anyhow::Result;

use super::timer::Timer;
use super::{CLIFF, is_small};
use crate::case::Case;
use crate::execution::Mode;
use crate::input::Inputs;
use crate::judge::{Ask, Reference, Timed};
use crate::shrink::{Effort, Shrunk, shrink};
use crate::subject::Overhead;
use crate::text::{clip, grouped, seconds};
use crate::verdict::{Failure, Kind, Verdict, Witness};

pub(crate) struct Examiner<'a> {
    pub(crate) timer: &'a Timer,
    pub(crate) inputs: &'a dyn Inputs,
    pub(crate) reference: &'a dyn Reference,
    /// A replay saves nothing, so it shrinks only to tell a large hang from a slow run.
    pub(crate) is_replay: bool,
}

impl Examiner<'_> {
    /// Examines a case that had not ended after `waited`. Returns its run, whose time is zero if it
    /// never ended, and any `timeout`, `slow` or `inconclusive`.
    pub(super) fn examine(&self, case: &Case, waited: Duration) -> Result<(Timed, Option<Shrunk>)> {
        let timer = self.timer;
        let (shrunk, run) = self.least_overdue(case, waited)?;

        if let Some(timeout) = run
            .verdict
            .failure()
            .filter(|it| it.kind() == Kind::Timeout)
        {
            let case = &shrunk.witness.case;
            let is_hang = is_small(case)
                || timer
                    .expected_cpu(case)
                    .is_some_and(|time| time < timer.timeout / CLIFF);
            let (finding, verdict) = match is_hang {
                true => (self.hang(shrunk, timeout)?, run.verdict),
                false => (self.unfinished(shrunk, timeout, run.cpu)?, Verdict::Skipped),
            };
            return Ok((verdict.into(), Some(finding)));
        }

        let subject = timer.judge.subject();
        let is_slow_when_warm = subject.overhead() == Overhead::Warm
            && run.elapsed < waited / 4
            && timer
                .run(case, Mode::Fastest, waited, Ask::Known)?
                .verdict
                .is(Kind::Timeout);
        if is_slow_when_warm {
            subject.fall_back();
        }
        let note = self.slow(case, &run)?;
        Ok((run, note))
    }

    /// The smallest form of the case that outlasts the timeout, or else the case itself, with its run.
    fn least_overdue(&self, case: &Case, waited: Duration) -> Result<(Shrunk, Timed)> {
        // In a replay, a case that ends must not be blamed for a smaller one that hangs.
        let own = self.is_replay.then(|| self.in_full(case)).transpose()?;
        let own = match own {
            Some(run) if is_small(case) || !run.verdict.is(Kind::Timeout) => {
                return Ok((unshrunk(case), run));
            }
            own => own,
        };
        let mut shrunk =
            self.shrink_while_over(case, |it| self.timer.ample_time(it).min(waited))?;
        if is_smaller(&shrunk, case) {
            let run = self.in_full(&shrunk.witness.case)?;
            if run.verdict.is(Kind::Timeout) {
                return Ok((shrunk, run));
            }
            shrunk = unshrunk(case);
        }
        Ok((shrunk, own.map_or_else(|| self.in_full(case), Ok)?))
    }

    pub(super) fn in_full(&self, case: &Case) -> Result<Timed> {
        self.timer
            .run(case, Mode::Fresh, self.timer.timeout, Ask::Briefly)
    }

    fn shrink_while_over(
        &self,
        case: &Case,
        limit: impl Fn(&Case) -> Duration + Sync,
    ) -> Result<Shrunk> {
        let start = unshrunk(case).witness;
        let identity = start.failure.identity.clone();
        shrink(self.inputs, start, Effort::BRIEF, &|candidate| {
            let run = self
                .timer
                .run(candidate, Mode::Fastest, limit(candidate), Ask::Known)?;
            Ok(run.verdict.only(&identity))
        })
    }

    fn shrink_note(&self, case: &Case, limit: Duration) -> Result<Shrunk> {
        match self.is_replay {
            true => Ok(unshrunk(case)),
            false => self.shrink_while_over(case, |_| limit),
        }
    }

    fn note(&self, kind: Kind, detail: String, shrunk: Shrunk) -> Result<Shrunk> {
        let expected = self.reference.confirmed_answer(&shrunk.witness.case)?;
        let note = Failure {
            is_unchecked: expected.is_none(),
            ..Failure::new(kind, detail, &expected.unwrap_or_default(), "")
        };
        Ok(with_failure(shrunk, note))
    }

    fn hang(&self, shrunk: Shrunk, timeout: &Failure) -> Result<Shrunk> {
        let mut hang = timeout.clone();
        if let Some((line, text)) = self
            .timer
            .judge
            .subject()
            .stopped_at(&shrunk.witness.case)?
        {
            hang.detail += &format!(", at line {line}");
            (hang.stopped_at, hang.source) = (Some(line), Some(clip(&text, 200)));
        }
        Ok(with_failure(shrunk, hang))
    }

    /// The note, if this fresh run of the case took more CPU time than the judge allows.
    pub(super) fn slow(&self, case: &Case, run: &Timed) -> Result<Option<Shrunk>> {
        let is_over = |limit: &Duration| run.verdict.has_ended_well() && run.cpu > *limit;
        let (cpu, Some(limit)) = (run.cpu, self.timer.judge_limit.filter(is_over)) else {
            return Ok(None);
        };
        let shrunk = self.shrink_note(case, limit)?;
        let again = is_smaller(&shrunk, case).then(|| self.in_full(&shrunk.witness.case));
        let (shrunk, cpu) = match again.transpose()? {
            None => (shrunk, cpu),
            Some(run) if run.verdict.has_ended_well() && run.cpu > limit => (shrunk, run.cpu),
            Some(_) => (unshrunk(case), cpu),
        };
        let [cpu, limit] = [cpu, limit].map(seconds);
        let is_right = self
            .reference
            .answer(&shrunk.witness.case, Ask::Known)?
            .is_some();
        let start = if is_right {
            "the answer is right, but "
        } else {
            ""
        };
        let detail = format!("{start}it took {cpu} of CPU time, and the judge allows {limit}");
        self.note(Kind::Slow, detail, shrunk).map(Some)
    }

    /// The note on a large case that was stopped after this much CPU time. Shrinking against the
    /// full timeout would take minutes, so this shrinks against a lower one.
    fn unfinished(&self, large: Shrunk, timeout: &Failure, cpu: Duration) -> Result<Shrunk> {
        let limit = self.timer.patience();
        let numbers = grouped(large.witness.case.weight().numbers as u64);
        let shrunk = Shrunk {
            from: large.from,
            ..self.shrink_note(&large.witness.case, limit)?
        };
        let (kind, remark) = match self.timer.judge_limit.filter(|&it| cpu > it) {
            Some(it) => (Kind::Slow, format!("and the judge allows {}", seconds(it))),
            None => (
                Kind::Inconclusive,
                "but its time grows smoothly with size".to_owned(),
            ),
        };
        let detail = format!(
            "on {numbers} numbers {}, {remark}; this input takes over {}",
            timeout.detail,
            seconds(limit),
        );
        self.note(kind, detail, shrunk)
    }
}

fn unshrunk(case: &Case) -> Shrunk {
    Shrunk::as_found(Witness {
        case: case.clone(),
        failure: Failure::new(Kind::Timeout, "", "", ""),
    })
}

fn is_smaller(shrunk: &Shrunk, case: &Case) -> bool {
    shrunk.witness.case.weight() < case.weight()
}

fn with_failure(mut shrunk: Shrunk, failure: Failure) -> Shrunk {
    shrunk.witness.failure = failure;
    shrunk
}
