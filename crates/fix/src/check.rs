//! Checks an edited program on cases that had no part in choosing the edit.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, anyhow};
use sharkfuzz_describe::{counted, grouped};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::finding::Finding;
use sharkfuzz_engine::input::{Cases, Inputs};
use sharkfuzz_engine::judge::Ask;
use sharkfuzz_engine::judge::timing::{SMALL_CASE, is_small};
use sharkfuzz_engine::oracle::Oracle;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::search::HANDFUL;
use sharkfuzz_engine::subject::execution::{Mode, OUTPUT_LIMIT, is_overflow};
use sharkfuzz_engine::system::interrupt::{self, Cancellation, Interrupted};
use sharkfuzz_engine::system::{clock, deadline};
use sharkfuzz_engine::verdict::{Failure, Identity, Kind, Verdict};

use crate::cases::{least_cases, quick_cases};
use crate::revision::{Revision, SearchAim};
use crate::schedule::FixSchedule;
use crate::search::{ProposedEdit, Refutation};
use crate::targets::{Targets, are_alike};

/// The most cases that are compared before and after an edit.
const COMPARED_CASES: u64 = 2000;
/// How many cases at the limits are compared before and after a partial fix.
const LARGEST_CASES: u64 = 8;
/// An edit is to blame for a slow case if the case took less than this before.
const QUICK_RUN: Duration = Duration::from_millis(300);

/// Draws a block of cases, given a seed and the block's number.
type DrawBlock = for<'a> fn(&'a Inputs, u64, u64) -> Cases<'a>;

pub(crate) struct EditCheck<'a> {
    pub(crate) before: &'a Revision<'a>,
    pub(crate) after: &'a Revision<'a>,
    pub(crate) targets: &'a Targets<'a>,
    pub(crate) proposal: &'a ProposedEdit,
    pub(crate) seed: u64,
    /// The inputs of all findings and refutations so far.
    pub(crate) witnesses: &'a [Case],
    pub(crate) stored: &'a [Case],
    pub(crate) schedule: FixSchedule,
    /// The first case that has failed both before and after the edit. It is empty at the start.
    pub(crate) excused: OnceLock<Case>,
}

pub(crate) enum CheckResult {
    /// The search of the edited program, and the number of new cases.
    Passed(Box<Run>, u64),
    Refuted(Vec<Refutation>),
    /// A remark on why the edit cannot be offered, although nothing has refuted it.
    Undecided(String),
}

impl EditCheck<'_> {
    pub(crate) fn run(&self) -> Result<CheckResult> {
        let refuted = |case, target| Ok(CheckResult::Refuted(vec![(case, target)]));
        (self.after.oracle.subject()).warm_up(self.after.job.session.jobs)?;
        let removed = &self.proposal.removed;
        for &target in removed {
            let finding = self.targets.findings[target];
            if finding.kind() == Kind::UndefinedBehavior && self.still_reports(finding)? {
                return refuted(finding.case.clone(), Some(target));
            }
        }
        let end = self.schedule.end_of_comparing();
        let known = [self.witnesses, self.stored].concat();
        match deadline::attempt(end, || self.first_worse(&known))? {
            Some(Some(case)) => return refuted(case, None),
            Some(None) => {}
            None => return Ok(self.too_few(0)),
        }
        let (compared, worse) = deadline::within(end, || self.compare_on_new_cases())?;
        if let Some(case) = worse {
            return refuted(case, None);
        }

        let run = self.search()?;
        let mut refutations = Vec::new();
        for finding in run.findings_and_notes() {
            let is_same = |&it: &usize| are_alike(self.targets.findings[it], finding);
            let target = removed.iter().copied().find(is_same);
            if target.is_some() || self.is_to_blame_for(finding)? {
                refutations.push((finding.case.clone(), target));
            }
        }
        // A fix must not be called whole while a case is known to fail.
        let missed = self.excused.get().filter(|_| run.findings.is_empty());
        refutations.extend(missed.map(|it| (it.clone(), None)));
        let (line, cases) = (self.proposal.line, compared + run.cases);
        Ok(match () {
            () if !refutations.is_empty() => CheckResult::Refuted(refutations),
            () if interrupt::requested() || cases < HANDFUL => self.too_few(cases),
            // A program that always prints the one answer would have passed.
            () if run.reach.distinct_answers < 2 => CheckResult::Undecided(format!(
                "an edit of line {line} passed, but every right answer was the same, so it is not offered; add a sample with another"
            )),
            () => CheckResult::Passed(Box::new(run), cases),
        })
    }

    fn too_few(&self, cases: u64) -> CheckResult {
        let (line, fewest) = (self.proposal.line, grouped(HANDFUL));
        let cases = counted(cases, "new case");
        CheckResult::Undecided(match interrupt::requested() {
            true => format!("the check of an edit of line {line} was interrupted after {cases}"),
            false => format!(
                "an edit of line {line} had passed {cases} when the time was up; it takes {fewest} to offer one, so raise --time"
            ),
        })
    }

    /// Whether a sanitizer's finding or note is left on its own input. Such an input seldom has a
    /// right answer, so the sanitizer's silence is not enough: an overflow that bears on the answer
    /// is gone only if the answer changes.
    fn still_reports(&self, finding: &Finding) -> Result<bool> {
        let (before, after, case) = (&self.before.oracle, &self.after.oracle, &finding.case);
        if !self.after.has_sanitizer() {
            return Ok(true);
        }
        let seen = after.judge(case, Ask::Limited)?;
        let is_same = |it: &Failure| {
            !it.identity.is_note
                || it.identity.line == finding.line()
                || it.source == finding.failure.source
        };
        if after.sanitize(case, &seen)?.iter().any(is_same) {
            return Ok(true);
        }
        let run = |it: &Oracle<'_>| {
            (it.subject()).run(case, Mode::Fresh, it.timer.timeout, OUTPUT_LIMIT / 2)
        };
        let bears_on_answer = is_overflow(&finding.identity().error) && !finding.is_note();
        Ok(bears_on_answer && run(before)?.stdout == run(after)?.stdout)
    }

    /// Searches the edited program for failures. The search is long unless a short one finds some.
    fn search(&self) -> Result<Run> {
        let stress = |aim| {
            let starts = self.excused.get().into_iter().chain(self.witnesses);
            let starts = starts.cloned().collect();
            let mut run = self.after.stress(aim, self.seed, starts, self.schedule)?;
            run.error.take().map_or(Ok(run), |it| Err(anyhow!(it)))
        };
        if !self.proposal.is_whole {
            let run = stress(SearchAim::Survey)?;
            if !run.findings.is_empty() || interrupt::requested() {
                return Ok(run);
            }
        }
        stress(SearchAim::Refute)
    }

    /// Compares the two revisions on new cases. Returns their number, and a case that is worse off.
    ///
    /// The engine's search cannot do this. It judges one program and keeps a few inputs for each
    /// finding, so a case that the edit has harmed would be lost among those of a finding that is
    /// left.
    fn compare_on_new_cases(&self) -> Result<(u64, Option<Case>)> {
        let (job, count, worse) = (self.after.job, AtomicU64::new(0), OnceLock::new());
        let next_block = AtomicU64::new(0);
        // Each core takes whole blocks, and judges `at_once` cases at a time, until `most` are
        // counted.
        let compare = |draw: DrawBlock, at_once, most, end| {
            let goes_on = || count.load(Relaxed) < most && worse.get().is_none();
            job.on_all_cores(end, &|| {
                while goes_on() {
                    Cancellation::start().check()?;
                    let number = next_block.fetch_add(1, Relaxed);
                    let mut block = draw(&job.problem.inputs, !self.seed, number).peekable();
                    while goes_on() && block.peek().is_some() {
                        let cases = block.by_ref().take(at_once).collect::<Result<Vec<_>>>()?;
                        if let Some(case) = self.first_worse(&cases)? {
                            worse.get_or_init(|| case);
                        }
                        count.fetch_add(cases.len() as u64, Relaxed);
                    }
                }
                Ok(())
            })
        };
        let share = |parts| Some(clock::now() + self.schedule.short_search() / parts);
        compare(least_cases, 32, COMPARED_CASES / 4, share(3))?;
        compare(quick_cases, 16, COMPARED_CASES, share(2))?;
        // The search that follows a partial fix is short, and tells less.
        if !self.proposal.is_whole {
            compare(least_cases, 32, COMPARED_CASES, share(1))?;
            let largest: DrawBlock = |inputs, seed, block| inputs.block("max", seed, block);
            compare(largest, 1, count.load(Relaxed) + LARGEST_CASES, share(3))?;
        }
        Ok((count.into_inner(), worse.into_inner()))
    }

    /// The first of these cases on which the edited program fails in a way that refutes the edit.
    fn first_worse(&self, mut cases: &[Case]) -> Result<Option<Case>> {
        let timer = &self.after.oracle.timer;
        while let Some(first) = cases.first() {
            if interrupt::requested() {
                return Err(Interrupted.into());
            }
            let runs = match cases.iter().take_while(|it| is_small(it)).count() {
                0 => vec![self.after.oracle.judge(first, Ask::Limited)?.into()],
                small => {
                    (timer.judge).judge_some(&cases[..small], SMALL_CASE.min(timer.timeout))?
                }
            };
            for (case, run) in cases.iter().zip(&runs) {
                // Only the search can tell whether a long run of a large case is a hang.
                let is_only_long = run.verdict.is(Kind::Timeout) && !is_small(case);
                let failure = (run.verdict.identity()).filter(|it| !it.is_note && !is_only_long);
                let Some(failure) = failure else { continue };
                if self.refutes(case, failure.kind, false)? {
                    return Ok(Some(case.clone()));
                }
                if failure.kind != Kind::Timeout {
                    self.excused.get_or_init(|| case.clone());
                }
            }
            cases = &cases[runs.len()..];
        }
        Ok(None)
    }

    /// Whether the edit has caused a failure of this kind, or has left one that it claims to
    /// remove.
    fn refutes(&self, case: &Case, kind: Kind, is_confirmed: bool) -> Result<bool> {
        let before = self.before.oracle.judge(case, Ask::Limited)?;
        let Some(before) = before.identity().filter(|it| !it.is_note) else {
            return Ok(true);
        };
        let is_claimed = self.claims_to_remove(before);
        Ok(match (before.kind, kind) {
            (Kind::Timeout, Kind::Timeout) => is_claimed && is_confirmed,
            (old, new) if old == new => is_claimed,
            // For a partial fix, the suite has shown that wrong answers are no more frequent than
            // before.
            (Kind::Crash | Kind::Timeout | Kind::Memory, Kind::WrongAnswer) => {
                is_claimed && self.proposal.is_whole
            }
            (Kind::Timeout | Kind::Memory, Kind::Timeout | Kind::Memory) => is_claimed,
            (_, Kind::StrayOutput) => false,
            _ => true,
        })
    }

    fn claims_to_remove(&self, identity: &Identity) -> bool {
        let target = self.targets.shown_by(identity);
        target.is_some_and(|it| self.proposal.removed.contains(&it))
    }

    /// Whether a finding or a note of the edited program counts against the edit.
    fn is_to_blame_for(&self, finding: &Finding) -> Result<bool> {
        let (before, case) = (&self.before.oracle, &finding.case);
        let passed_within = |limit| {
            let run = before.timer.run(case, Mode::Fastest, limit, Ask::Limited)?;
            anyhow::Ok(matches!(run.verdict, Verdict::Pass))
        };
        match finding.kind() {
            // Undefined behavior that was there before may be the cause of what only seems to be
            // gone.
            Kind::UndefinedBehavior => {
                let verdict = before.judge(case, Ask::Limited)?;
                let is_hash = is_overflow(&finding.identity().error) && finding.is_note();
                let is_claimed = (verdict.identity()).is_some_and(|it| self.claims_to_remove(it));
                if (is_claimed && !is_hash) || !self.before.has_sanitizer() {
                    return Ok(true);
                }
                // A crash may have ended the earlier run before the place of the report.
                let limit = before.timer.sanitizer_timeout();
                Ok(!verdict.is(Kind::Crash) && before.first_report(case, limit)?.is_none())
            }
            Kind::Slow | Kind::Inconclusive => passed_within(QUICK_RUN),
            Kind::MemoryLimit => {
                Ok(passed_within(before.timer.timeout)?
                    && before.memory_failure(case, 0)?.is_none())
            }
            Kind::JudgeDependent => Ok(false),
            // A program that is right by luck is not mended, and its other failures may be hidden.
            Kind::Flaky => Ok(true),
            Kind::Presentation | Kind::Unsettled => passed_within(before.timer.timeout),
            kind => self.refutes(case, kind, true),
        }
    }
}
