//! Checks an edited program on cases that had no part in choosing the edit.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, anyhow};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::finding::Finding;
use sharkfuzz_engine::input::{Cases, Inputs};
use sharkfuzz_engine::judge::Ask;
use sharkfuzz_engine::judge::timing::{SMALL_CASE, is_small};
use sharkfuzz_engine::oracle::Oracle;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::subject::execution::{Mode, OUTPUT_LIMIT, is_overflow};
use sharkfuzz_engine::system::interrupt::{self, Interrupted, Watch};
use sharkfuzz_engine::system::{clock, deadline, parallel};
use sharkfuzz_engine::verdict::{Failure, Identity, Kind, Verdict};

use super::schedule::Schedule;
use super::version::{Search, Version, are_alike};
use crate::{Target, light_cases, tiny_cases};

/// No edit is offered on fewer new cases.
pub(super) const FEWEST_CASES: u64 = 2000;
/// So many cases at the limits are compared before and after a partial fix.
const LARGEST_CASES: u64 = 8;
/// An edit has made a case slow if it took less than this before.
const QUICK: Duration = Duration::from_millis(300);

/// Gives a seed's block with this number.
type Draw = for<'a> fn(&'a Inputs, u64, u64) -> Cases<'a>;

pub(super) struct Check<'a> {
    pub(super) before: &'a Version<'a>,
    pub(super) after: &'a Version<'a>,
    /// The findings that are to be gone, each with its number.
    pub(super) removed: Vec<(usize, &'a Target<'a>)>,
    /// Whether no other failure is expected.
    pub(super) is_whole: bool,
    /// Those of the problem and the corpus, and those of all findings and refutations so far.
    pub(super) known: &'a [Case],
    pub(super) search: Search<'a>,
    pub(super) jobs: usize,
    pub(super) schedule: Schedule,
    /// The first case that has failed both before and after. Empty at the start.
    pub(super) excused: OnceLock<Case>,
}

pub(super) enum Checked {
    /// With the search of the edited program, and the number of new cases.
    Passed(Box<Run>, u64),
    /// On these cases, each with the number of the finding that it still shows, if that is known.
    Refuted(Vec<(Case, Option<usize>)>),
    /// There was time for only so many new cases.
    TooFew(u64),
    /// All right answers were the same, so a program that printed nothing else would have passed.
    OneAnswer,
}

impl Check<'_> {
    pub(super) fn run(&self) -> Result<Checked> {
        let refuted = |case| Ok(Checked::Refuted(vec![(case, None)]));
        self.after.oracle.subject().warm_up(self.jobs)?;
        for &(number, Target { finding, .. }) in &self.removed {
            if finding.kind() == Kind::UndefinedBehavior && self.still_reports(finding)? {
                return Ok(Checked::Refuted(vec![(finding.case.clone(), Some(number))]));
            }
        }
        let end = self.schedule.end_of_sweep();
        match deadline::attempt(end, || self.first_objection(self.known))? {
            Some(Some(case)) => return refuted(case),
            Some(None) => {}
            None => return Ok(Checked::TooFew(0)),
        }
        let started = clock::now();
        let (swept, objection) = deadline::within(end, || self.sweep())?;
        if let Some(case) = objection {
            return refuted(case);
        }
        // Slow cases would hold a search long past the budget, so none starts in vain.
        if !can_reach_enough(swept, clock::since(started), self.schedule.long_search()) {
            return Ok(Checked::TooFew(swept));
        }

        let mut run = self.search(self.is_whole)?;
        if !self.is_whole && run.findings.is_empty() && !interrupt::requested() {
            // It seems to be whole after all.
            run = self.search(true)?;
        }
        let mut objections = Vec::new();
        for finding in run.findings_and_notes() {
            let same = (self.removed.iter()).find(|it| are_alike(it.1.finding, finding));
            if same.is_some() || self.objects_to(finding)? {
                objections.push((finding.case.clone(), same.map(|it| it.0)));
            }
        }
        // It must not be called whole while a case is known to fail.
        let missed = self.excused.get().filter(|_| run.findings.is_empty());
        objections.extend(missed.map(|it| (it.clone(), None)));
        let cases = swept + run.cases;
        Ok(match () {
            () if !objections.is_empty() => Checked::Refuted(objections),
            () if interrupt::requested() || cases < FEWEST_CASES => Checked::TooFew(cases),
            () if run.reach.distinct_answers < 2 => Checked::OneAnswer,
            () => Checked::Passed(Box::new(run), cases),
        })
    }

    /// Whether a sanitizer's finding or note is left on its own input. That has no right answer to
    /// compare with, as a rule, so the sanitizer's silence is not enough: an overflow that bears on the
    /// answer is gone only if the answer changes.
    fn still_reports(&self, finding: &Finding) -> Result<bool> {
        let (before, after, case) = (&self.before.oracle, &self.after.oracle, &finding.case);
        if after.subject().inspector().sanitizer(true).is_none() {
            return Ok(true);
        }
        let seen = after.judge(case, Ask::Briefly)?;
        let is_same = |it: &Failure| {
            !it.identity.is_note
                || it.identity.line == finding.line()
                || it.source == finding.failure.source
        };
        if after.sanitize(case, &seen)?.iter().any(is_same) {
            return Ok(true);
        }
        let output = |it: &Oracle<'_>| {
            anyhow::Ok(
                it.subject()
                    .run(case, Mode::Fresh, it.timer.timeout, OUTPUT_LIMIT / 2)?
                    .stdout,
            )
        };
        Ok(is_overflow(&finding.identity().error)
            && !finding.is_note()
            && output(before)? == output(after)?)
    }

    /// A long one ends at its first finding.
    fn search(&self, is_long: bool) -> Result<Run> {
        let time = match is_long {
            true => self.schedule.long_search(),
            false => self.schedule.short_search(),
        };
        let starts = self.excused.get().into_iter().chain(self.search.starts);
        let search = Search {
            starts: &Vec::from_iter(starts.cloned()),
            ..self.search
        };
        let mut run = self.after.search(search, time, is_long)?;
        run.error
            .take()
            .map_or(Ok(run), |error| Err(anyhow!(error)))
    }

    /// Runs quick cases until there are enough, and gives their number. A search alone would not do:
    /// it may be slow, and it shows one input for each finding, not each input that is worse off.
    fn sweep(&self) -> Result<(u64, Option<Case>)> {
        let (inputs, seed) = (&self.after.oracle.problem.inputs, !self.search.seed);
        let (count, objection) = (AtomicU64::new(0), OnceLock::new());
        let goes_on = |most| count.load(Relaxed) < most && objection.get().is_none();
        // Each core takes blocks from `draw`, and judges so many cases at a time.
        let run = |draw: Draw, at_once, most, end| {
            let next_block = AtomicU64::new(0);
            let work = || {
                while goes_on(most) {
                    Watch::start().check()?;
                    let mut block = draw(inputs, seed, next_block.fetch_add(1, Relaxed)).peekable();
                    while goes_on(most) && block.peek().is_some() {
                        let cases = block.by_ref().take(at_once).collect::<Result<Vec<_>>>()?;
                        if let Some(case) = self.first_objection(&cases)? {
                            objection.get_or_init(|| case);
                        }
                        count.fetch_add(cases.len() as u64, Relaxed);
                    }
                }
                Ok(())
            };
            let cores = vec![(); self.jobs];
            let attempts = parallel::map(&cores, self.jobs, |()| deadline::attempt(end, work));
            attempts.into_iter().try_for_each(|it| it.map(drop))
        };
        let slice = |parts| Some(clock::now() + self.schedule.short_search() / parts);
        run(light_cases, 16, FEWEST_CASES, slice(2))?;
        run(tiny_cases, 32, FEWEST_CASES, None)?;
        if !self.is_whole {
            let largest: Draw = |inputs, seed, block| inputs.block("max", seed, block);
            run(largest, 1, count.load(Relaxed) + LARGEST_CASES, slice(3))?;
        }
        Ok((count.into_inner(), objection.into_inner()))
    }

    fn first_objection(&self, mut cases: &[Case]) -> Result<Option<Case>> {
        let oracle = &self.after.oracle;
        while let Some(first) = cases.first() {
            if interrupt::requested() {
                return Err(Interrupted.into());
            }
            let small = cases.iter().take_while(|it| is_small(it)).count();
            let verdicts = match small {
                0 => vec![oracle.judge(first, Ask::Briefly)?],
                _ => {
                    let runs = oracle
                        .timer
                        .judge
                        .judge_some(&cases[..small], SMALL_CASE.min(oracle.timer.timeout))?;
                    runs.into_iter().map(|it| it.verdict).collect()
                }
            };
            for (case, verdict) in cases.iter().zip(&verdicts) {
                // Whether a long run is a hang is for the search to say.
                let is_only_long = verdict.is(Kind::Timeout) && !is_small(case);
                let failure = verdict.identity().filter(|it| !it.is_note && !is_only_long);
                let Some(failure) = failure else { continue };
                if self.is_objection(case, failure.kind, false)? {
                    return Ok(Some(case.clone()));
                }
                if failure.kind != Kind::Timeout {
                    self.excused.get_or_init(|| case.clone());
                }
            }
            cases = &cases[verdicts.len()..];
        }
        Ok(None)
    }

    /// Whether the edit is to blame for a failure, or has failed to remove it.
    fn is_objection(&self, case: &Case, kind: Kind, is_confirmed: bool) -> Result<bool> {
        let before = self.before.oracle.judge(case, Ask::Briefly)?;
        let Some(before) = before.identity().filter(|it| !it.is_note) else {
            return Ok(true);
        };
        let is_removed = self.is_removed(before);
        Ok(match (before.kind, kind) {
            (Kind::Timeout, Kind::Timeout) => is_removed && is_confirmed,
            (old, new) if old == new => is_removed,
            // The suite has shown that there are other wrong answers, and that these are no more frequent.
            (Kind::Crash | Kind::Timeout | Kind::Memory, Kind::WrongAnswer) => {
                is_removed && self.is_whole
            }
            (Kind::Timeout | Kind::Memory, Kind::Timeout | Kind::Memory) => is_removed,
            (_, Kind::StrayOutput) => false,
            _ => true,
        })
    }

    fn is_removed(&self, identity: &Identity) -> bool {
        self.removed.iter().any(|it| it.1.is(identity))
    }

    /// For a finding or a note of the edited program.
    fn objects_to(&self, finding: &Finding) -> Result<bool> {
        let (before, case) = (&self.before.oracle, &finding.case);
        let passes = |limit| {
            anyhow::Ok(matches!(
                before
                    .timer
                    .run(case, Mode::Fastest, limit, Ask::Briefly)?
                    .verdict,
                Verdict::Pass
            ))
        };
        match finding.kind() {
            // If it was there before, it may be the very cause of what seems to be gone.
            Kind::UndefinedBehavior => {
                let verdict = before.judge(case, Ask::Briefly)?;
                let is_hash = is_overflow(&finding.identity().error) && finding.is_note();
                let was_removed =
                    !is_hash && verdict.identity().is_some_and(|it| self.is_removed(it));
                Ok(was_removed || !is_undefined(self.before, case)?)
            }
            Kind::Slow | Kind::Inconclusive => passes(QUICK),
            Kind::MemoryLimit => {
                Ok(passes(before.timer.timeout)? && before.weigh(case, 0)?.is_none())
            }
            Kind::JudgeDependent => Ok(false),
            // Luck is no fix, and it hides whether the edit is one.
            Kind::Flaky => Ok(true),
            Kind::Presentation | Kind::Unsettled => passes(before.timer.timeout),
            kind => self.is_objection(case, kind, true),
        }
    }
}

fn is_undefined(version: &Version<'_>, case: &Case) -> Result<bool> {
    let oracle = &version.oracle;
    Ok(oracle.subject().inspector().sanitizer(true).is_some()
        && oracle
            .first_report(case, oracle.timer.sanitizer_timeout())?
            .is_some())
}

/// Whether a search may make up the cases that a sweep has left missing, at four times its pace.
fn can_reach_enough(swept: u64, sweep: Duration, search: Duration) -> bool {
    let missing = FEWEST_CASES.saturating_sub(swept);
    u128::from(missing) * sweep.as_millis() <= u128::from(4 * swept) * search.as_millis()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_follows_a_sweep_only_if_the_two_may_come_to_enough_cases() {
        let follows = |swept, sweep, search| {
            can_reach_enough(
                swept,
                Duration::from_secs(sweep),
                Duration::from_secs(search),
            )
        };
        assert!(follows(FEWEST_CASES, 20, 0));
        assert!(follows(1500, 20, 3));
        assert!(follows(300, 2, 3));
        assert!(!follows(300, 20, 3));
        assert!(!follows(0, 1, 10));
    }
}
