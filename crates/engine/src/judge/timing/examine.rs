//! Tells a subject that hangs from one that is merely slow.
//!
//! The case is shrunk for as long as candidates run far longer than their size suggests. A hang
//! comes out of that small, or at a cliff where slightly smaller inputs end at once, and it still
//! outlasts the full timeout. Anything else is slow, if it passes the judge's limit.

use std::time::{Duration, Instant};

use anyhow::Result;
use sharkfuzz_describe::counted;

use super::timer::Timer;
use super::{CLIFF, TOO_SLOW, WAIT_SHARE, is_small};
use crate::case::Case;
use crate::finding::Finding;
use crate::input::Inputs;
use crate::judge::{Ask, Reference, Timed};
use crate::schedule::budget::{Budget, Mark};
use crate::shrink::{Effort, shrink};
use crate::subject::blocked::Blocked;
use crate::subject::execution::Mode;
use crate::system::{clock, deadline};
use crate::text::{clip, seconds};
use crate::verdict::{Failure, Kind, Verdict};

/// In the search for a hang in a large case that has run for long, no candidate gets more than this.
const LONGEST_PROBE: Duration = Duration::from_millis(200);
/// This is enough time for a search for a hang to shrink a case that is merely slow until it ends.
const AMPLE_PROBING: Duration = Duration::from_millis(2500);

pub(crate) struct Examiner<'a> {
    pub(crate) timer: &'a Timer,
    pub(crate) inputs: &'a Inputs,
    pub(crate) reference: &'a dyn Reference,
    pub(crate) budget: Budget,
    /// A replay saves nothing, so it shrinks only to tell a large hang from a slow run.
    pub(crate) is_replay: bool,
    /// Whether a run may outlast the budget, to tell if it keeps to the judge's limit.
    pub(crate) may_overrun: bool,
    /// Whether shrinking a hang may outlast it too.
    pub(crate) shrinks_in_full: bool,
}

/// What became of a case that was run.
pub(crate) struct Examined {
    /// The run, whose times are zero if it never ended.
    pub(crate) run: Timed,
    /// A `timeout`, `slow` or `inconclusive` finding. It is boxed since nearly every case has none.
    pub(crate) finding: Option<Box<Finding>>,
}

impl From<Timed> for Examined {
    fn from(run: Timed) -> Self {
        Self { run, finding: None }
    }
}

impl Examined {
    pub(super) fn skipped() -> Self {
        Timed::from(Verdict::Skipped).into()
    }

    fn with_finding(mut self, mut finding: Finding, failure: Failure) -> Self {
        finding.failure = failure;
        self.finding = Some(Box::new(finding));
        self
    }
}

impl Examiner<'_> {
    /// Examines a case that had not ended after `waited`, and gives it the full timeout.
    pub(super) fn examine(&self, case: &Case, waited: Duration) -> Result<Examined> {
        let timer = self.timer;
        let (shrunk, run) = self.least_overdue(case, waited)?;
        if run.verdict.is(Kind::Timeout) {
            return match self.looks_like_hang(&shrunk.case, timer.timeout) {
                true => self.hang(shrunk, run),
                false => self.unfinished(shrunk, &run, timer.timeout),
            };
        }
        if is_smaller(&shrunk, case) {
            return self.hang(shrunk, run);
        }
        let subject = timer.judge.subject();
        let warm_run = || timer.run(case, Mode::Fastest, waited, Ask::Known);
        if subject.is_warm() && run.elapsed < waited / 4 && warm_run()?.verdict.is(Kind::Timeout) {
            subject.fall_back();
        }
        self.ended(case, run)
    }

    /// Runs a case that is known to take long, afresh, and no longer than it takes to tell that.
    pub(super) fn run_long(&self, case: &Case) -> Result<Examined> {
        let (limit, is_telling) = self.long_limit(case);
        let run = || self.timer.run(case, Mode::Fresh, limit, Ask::Limited);
        // The verdict depends on whether the run keeps to the judge's limit, so it may go over the
        // budget.
        let end = self.budget.at(Mark::LastShrink);
        let end = end.filter(|_| !self.has_limit_to_reach());
        let run = match deadline::attempt(end, run)? {
            Some(run) if !run.verdict.is(Kind::Timeout) => return self.ended(case, run),
            Some(run) if is_telling => run,
            _ => return Ok(Examined::skipped()),
        };
        // The search that stored the case has already looked for a hang in it.
        if case.was_slow() {
            return self.unfinished(unshrunk(case), &run, limit);
        }
        let end = (self.budget.slice(WAIT_SHARE)).map(|it| it.max(clock::now() + AMPLE_PROBING));
        let end = end.min(self.budget.at(Mark::LastExamination));
        let shrunk = self.probe(case, LONGEST_PROBE, end.max(self.budget.slice(20)))?;
        if self.looks_like_hang(&shrunk.case, limit) {
            let again = self.timer.run_in_full(&shrunk.case)?;
            if never_ends(&again) {
                return self.hang(shrunk, again);
            } else if !is_smaller(&shrunk, case) {
                return self.ended(case, again);
            }
        }
        self.unfinished(unshrunk(case), &run, limit)
    }

    /// Whether a long run goes on until it is too slow for the judge.
    pub(super) fn has_limit_to_reach(&self) -> bool {
        self.timer.judge_limit.is_some() && self.may_overrun
    }

    /// Whether a long run must begin soon, if it is to reach the judge's limit in time.
    pub(super) fn is_pressing(&self) -> bool {
        let left = deadline::left(self.budget.at(Mark::LastExamination));
        (self.timer.judge_limit).is_some_and(|limit| limit < left && left - limit < limit / 4)
    }

    /// The limit for a long run, and whether a case that outlasts this limit is worth reporting.
    fn long_limit(&self, case: &Case) -> (Duration, bool) {
        let (timer, left) = (self.timer, |mark| deadline::left(self.budget.at(mark)));
        // A run gets a little more than a limit, since not all of its time is spent on a core.
        let past = |limit: Duration| limit + limit / 25 + Duration::from_millis(20);
        let past_judge = timer.judge_limit.map(past);
        if let Some(limit) = timer.judge_limit.filter(|_| {
            self.has_limit_to_reach() && (self.budget.total.is_some() || case.was_slow())
        }) {
            return (past(TOO_SLOW * limit).min(timer.timeout), true);
        }
        let (enough, ample) = match self.budget.total {
            _ if case.was_slow() => (past_judge.unwrap_or(timer.patience()), Duration::ZERO),
            Some(total) => (past_judge.unwrap_or(timer.timeout), total / WAIT_SHARE),
            None => (timer.timeout, Duration::ZERO),
        };
        let (enough, last_run) = (enough.min(timer.timeout), left(Mark::LastRun));
        if enough <= last_run || (past_judge.is_some() && enough <= left(Mark::LastExamination)) {
            return (enough.max(ample.min(last_run).min(timer.timeout)), true);
        }
        let has_half = self.budget.total.is_some_and(|total| last_run >= total / 2);
        (last_run, has_half && timer.longest_like(case).is_none())
    }

    /// Whether the case is too small for its size to explain why it outlasts `limit`. A grown case was
    /// chosen to cost more than others of its size, so no estimate holds for it.
    fn looks_like_hang(&self, case: &Case, limit: Duration) -> bool {
        let expected = self.timer.expected_cpu(case).filter(|_| !case.is_grown());
        is_small(case) || expected.is_some_and(|time| time < limit / CLIFF)
    }

    /// The smallest form of the case that outlasts the timeout, or else the case itself, with its run.
    fn least_overdue(&self, case: &Case, waited: Duration) -> Result<(Finding, Timed)> {
        // In a replay, a case that ends must not be blamed for a smaller one that hangs.
        let own = self
            .is_replay
            .then(|| self.timer.run_in_full(case))
            .transpose()?;
        let own = match own {
            Some(run) if is_small(case) || !run.verdict.is(Kind::Timeout) => {
                return Ok((unshrunk(case), run));
            }
            own => own,
        };
        let end = self
            .budget
            .slice(WAIT_SHARE)
            .filter(|_| !self.shrinks_in_full);
        let mut shrunk = self.probe(case, waited, end)?;
        if is_smaller(&shrunk, case) {
            match self.timer.run_in_full(&shrunk.case) {
                Ok(run)
                    if never_ends(&run) && (!self.is_replay || run.verdict.is(Kind::Timeout)) =>
                {
                    return Ok((shrunk, run));
                }
                Err(error) if !error.is::<Blocked>() => return Err(error),
                _ => shrunk = unshrunk(case),
            }
        }
        Ok((
            shrunk,
            own.map_or_else(|| self.timer.run_in_full(case), Ok)?,
        ))
    }

    /// Shrinks the case while it takes far longer than its size suggests, or longer than `most`.
    fn probe(&self, case: &Case, most: Duration, end: Option<Instant>) -> Result<Finding> {
        let most = most.max(4 * self.timer.quickest());
        let limit = |it: &Case| self.timer.ample_time(it).min(most);
        deadline::within(end, || self.shrink_while_over(case, &limit))
    }

    fn shrink_while_over(
        &self,
        case: &Case,
        limit: &(dyn Fn(&Case) -> Duration + Sync),
    ) -> Result<Finding> {
        shrink_while_slow(self.inputs, case, &|it| {
            let run = self.timer.run(it, Mode::Fastest, limit(it), Ask::Known)?;
            Ok(run.verdict.is(Kind::Timeout))
        })
    }

    /// Shrinks a slow case while it outlasts `limit`, if there is time for a few such runs. A case that
    /// is slow enough to be a finding stays as it is, since a smaller one would be less clearly so.
    fn shrink_note(&self, case: &Case, cpu: Duration, limit: Duration) -> Result<Finding> {
        let end = (self.budget.slice(WAIT_SHARE)).min(self.budget.at(Mark::LastCheck));
        if self.is_replay
            || case.was_slow()
            || self.is_too_slow(cpu)
            || deadline::left(end) < 2 * limit
        {
            return Ok(unshrunk(case));
        }
        deadline::within(end, || self.shrink_while_over(case, &|_| limit))
    }

    /// Whether a run of this much CPU time is a finding.
    fn is_too_slow(&self, cpu: Duration) -> bool {
        self.timer
            .judge_limit
            .is_some_and(|limit| cpu > TOO_SLOW * limit)
    }

    /// The failure for a slow run. It is a note unless the run [is too slow](Self::is_too_slow).
    fn note(&self, kind: Kind, mut detail: String, cpu: Duration, case: &Case) -> Result<Failure> {
        let answer = || self.reference.confirmed_answer(case);
        let expected = deadline::attempt(self.budget.at(Mark::LastShrink), answer)?.flatten();
        if kind == Kind::Slow {
            let facts = self.timer.judge.subject().inspector().facts();
            detail.extend(facts.advice_on_speed.map(|it| format!("; {it}")));
        }
        let mut note = Failure::without_output(kind, detail).with_expected(expected);
        note.identity.is_note = !self.is_too_slow(cpu);
        Ok(note)
    }

    /// The finding for a run that [`never_ends`].
    fn hang(&self, shrunk: Finding, run: Timed) -> Result<Examined> {
        let mut hang = run.verdict.failure().expect("a failure").clone();
        if hang.kind() != Kind::Timeout {
            return Ok(Examined::skipped().with_finding(shrunk, hang));
        }
        let subject = self.timer.judge.subject();
        if let Some((line, text)) = subject.inspector().stopped_at(&shrunk.case)? {
            hang.detail += &format!(", at line {line}");
            (hang.stopped_at, hang.source) = (Some(line), Some(clip(&text, 200)));
        }
        Ok(Examined::from(Timed::from(run.verdict)).with_finding(shrunk, hang))
    }

    /// Whether the run ended well, but took more CPU time than the judge allows.
    pub(super) fn is_slow(&self, run: &Timed) -> bool {
        self.timer.judge_limit.is_some_and(|limit| run.cpu > limit) && run.verdict.has_ended_well()
    }

    /// The result for a fresh run that has ended, with a note if the run was slow.
    fn ended(&self, case: &Case, run: Timed) -> Result<Examined> {
        let Some(limit) = self.timer.judge_limit.filter(|_| self.is_slow(&run)) else {
            return Ok(run.into());
        };
        let shrunk = self.shrink_note(case, run.cpu, limit)?;
        let again = || self.timer.run_in_full(&shrunk.case);
        let (shrunk, cpu) = match is_smaller(&shrunk, case) {
            false => (shrunk, run.cpu),
            true => match deadline::attempt(self.budget.at(Mark::LastExamination), again)? {
                Some(again) if self.is_slow(&again) => (shrunk, again.cpu),
                _ => (unshrunk(case), run.cpu),
            },
        };
        let [cpu, limit] = [cpu, limit].map(seconds);
        let start = match self.reference.answer(&shrunk.case, Ask::Known)? {
            Some(_) => "the answer is right, but ",
            None => "",
        };
        let detail = format!("{start}it took {cpu} of CPU time, and the judge allows {limit}");
        let note = self.note(Kind::Slow, detail, run.cpu, &shrunk.case)?;
        Ok(Examined::from(run).with_finding(shrunk, note))
    }

    /// The note on a large case whose run was stopped after `waited`. Shrinking against the full
    /// timeout would take minutes, so this shrinks against a lower one.
    fn unfinished(&self, large: Finding, run: &Timed, waited: Duration) -> Result<Examined> {
        let (case, limit) = (&large.case, self.timer.patience().min(waited));
        let shrunk = Finding {
            from: large.from,
            ..self.shrink_note(case, run.cpu, limit)?
        };
        let (kind, remark) = match self.timer.judge_limit.filter(|&it| run.cpu > it) {
            Some(it) => (Kind::Slow, format!("and the judge allows {}", seconds(it))),
            None if waited < self.timer.timeout && !case.was_slow() => {
                (Kind::Inconclusive, "when --time was up".to_owned())
            }
            None => (
                Kind::Inconclusive,
                "but its time grows smoothly with size".to_owned(),
            ),
        };
        let numbers = counted(case.weight().numbers as u64, "number");
        let waited = seconds(waited);
        let mut detail = format!("on {numbers} it was still running after {waited}, {remark}");
        if is_smaller(&shrunk, case) {
            detail += &format!("; this input takes over {}", seconds(limit));
        }
        let note = self.note(kind, detail, run.cpu, &shrunk.case)?;
        Ok(Examined::skipped().with_finding(shrunk, note))
    }
}

/// Shrinks a case for as long as candidates are slow. If time grows with size, that ends at a case
/// which is only just slow. A hang ends at a case that is far too small for its time.
pub(crate) fn shrink_while_slow(
    inputs: &Inputs,
    case: &Case,
    is_slow: &(dyn Fn(&Case) -> Result<bool> + Sync),
) -> Result<Finding> {
    shrink(inputs, unshrunk(case), Effort::LEAST, &|it| {
        Ok(match is_slow(it)? {
            true => unshrunk(it).failure.into(),
            false => Verdict::Pass,
        })
    })
}

/// Whether the run timed out or ran out of memory, which an endless loop may do first.
fn never_ends(run: &Timed) -> bool {
    run.verdict.is(Kind::Timeout) || run.verdict.is(Kind::Memory)
}

fn unshrunk(case: &Case) -> Finding {
    Finding::new(case.clone(), Failure::without_output(Kind::Timeout, ""))
}

fn is_smaller(shrunk: &Finding, case: &Case) -> bool {
    shrunk.case.weight() < case.weight()
}
