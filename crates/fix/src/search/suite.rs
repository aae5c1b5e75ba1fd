//! The cases that choose among edits, with how the unedited program does on each.

use std::slice;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use indexmap::IndexMap;
use sharkfuzz_describe::Rng;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::judge::comparison::Comparison;
use sharkfuzz_engine::judge::output::ByOutput;
use sharkfuzz_engine::judge::timing::{SMALL_CASE, is_small};
use sharkfuzz_engine::judge::{Ask, Judge, Reference, Timed};
use sharkfuzz_engine::oracle::Oracle;
use sharkfuzz_engine::subject::execution::Mode;
use sharkfuzz_engine::system::interrupt::{self, Cancellation, Interrupted};
use sharkfuzz_engine::text::same_tokens;
use sharkfuzz_engine::verdict::{Failure, Kind, Verdict};

use super::behavior::LimitedCase;
use super::grade::{Baseline, CaseEffect, Grade, Grader, Severity};
use crate::cases::{QUICK_WORK, least_cases, quick_cases};
use crate::draft::DraftSubject;
use crate::revision::Revision;
use crate::targets::Targets;

/// The most cases that are drawn for a suite. Up to half as many are added by mutation.
const DRAWN_CASES: usize = 400;
/// How many of the least cases come first in each block, so that even a slow program runs some.
const LEAST_CASES: usize = 64;
/// The rejections that the input of a finding or a refutation starts with, so that it is run early.
const HEAD_START: u32 = 20;

/// An edit's time limit is this many times what the unedited program took, plus [`SHORTEST_LIMIT`].
pub(super) const SLOWDOWN: u32 = 5;
const SHORTEST_LIMIT: Duration = Duration::from_millis(12);
/// The extra time for an edit that enlarges something, such as an array.
const FOR_ENLARGING: Duration = Duration::from_millis(100);
/// After this long, an edit is graded by the cases that it has run so far.
const LONGEST_TRIAL: Duration = Duration::from_secs(2);

/// Whether a run that passed its limit spent most of it off the cores, as on a busy machine.
pub(super) fn was_held_up(cpu: Duration, limit: Duration) -> bool {
    cpu < limit / 2
}

struct SuiteCase {
    case: Case,
    baseline: Baseline,
    /// What the unedited program took, or a guess at what it would have taken to finish.
    time: Duration,
    /// How many edits the case has rejected.
    rejections: AtomicU32,
}

impl SuiteCase {
    fn limit(&self) -> Duration {
        SHORTEST_LIMIT + SLOWDOWN * self.time
    }
}

/// The right answer to each case that was offered to a suite, by the case's fingerprint. Thousands
/// of edits are judged by these, so the right program is asked only once.
#[derive(Clone, Default)]
struct SuiteAnswers(IndexMap<u64, Option<String>>);

impl Reference for SuiteAnswers {
    fn answer(&self, case: &Case, _: Ask) -> Result<Option<String>> {
        Ok(self.0.get(&case.fingerprint()).cloned().flatten())
    }
}

pub(super) struct Suite<'a> {
    /// The oracle of the real build, which tells what target a case shows.
    oracle: &'a Oracle<'a>,
    comparison: Comparison,
    targets: &'a Targets<'a>,
    unedited: DraftSubject,
    /// Whether the drafts stop at undefined behavior.
    is_sanitized: bool,
    cases: Vec<SuiteCase>,
    answers: Arc<SuiteAnswers>,
    /// The most bytes that the unedited program was seen to hold.
    pub(super) memory: u64,
}

pub(super) enum TrialResult {
    Rejected,
    /// The edit removes no target or does harm, but it mended some case before it was rejected.
    NearMiss,
    Graded(Grade),
}

impl<'a> Suite<'a> {
    /// Starts with the input of each target that shows in the unedited draft.
    pub(super) fn new(
        revision: &'a Revision<'a>,
        targets: &'a Targets<'a>,
        unedited: DraftSubject,
        is_sanitized: bool,
    ) -> Result<Self> {
        let mut suite = Self {
            oracle: &revision.oracle,
            comparison: revision.job.session.comparison(revision.job.problem),
            targets,
            unedited,
            is_sanitized,
            cases: Vec::new(),
            answers: Arc::default(),
            memory: 0,
        };
        for (target, finding) in targets.findings.iter().enumerate() {
            suite.add(&finding.case, Some(target), true)?;
        }
        suite.cases.retain(|it| it.baseline.target.is_some());
        Ok(suite)
    }

    pub(super) fn cases(&self) -> Vec<LimitedCase<'_>> {
        Vec::from_iter(self.cases.iter().map(|it| (&it.case, it.limit())))
    }

    pub(super) fn failing(&self) -> Vec<LimitedCase<'_>> {
        let failing = (self.cases.iter()).filter(|it| it.baseline.severity != Severity::Pass);
        failing.map(|it| (&it.case, it.limit())).collect()
    }

    /// The quickest case on which the unedited program gives an answer, right or wrong.
    pub(super) fn quickest_finished(&self) -> Option<&Case> {
        let finished = (self.cases.iter()).filter(|it| it.baseline.severity < Severity::Crash);
        finished.min_by_key(|it| it.time).map(|it| &it.case)
    }

    pub(super) fn answers(&self) -> impl Iterator<Item = &str> {
        self.answers.0.values().filter_map(Option::as_deref)
    }

    /// Adds drawn cases, and between them mutations of failing cases, which fail far more often.
    pub(super) fn fill(&mut self, seed: u64) -> Result<()> {
        let (problem, inputs) = (self.oracle.problem, &self.oracle.problem.inputs);
        let (mut rng, cancellation) = (Rng::new(seed, u64::MAX), Cancellation::start());
        let mut failing = Vec::from_iter(self.targets.findings.iter().map(|it| it.case.clone()));
        failing.retain(|it| it.work() <= QUICK_WORK);
        let description =
            (inputs.description()).filter(|_| !problem.has_generator && !failing.is_empty());
        let block = |block| {
            least_cases(inputs, seed, block)
                .take(LEAST_CASES)
                .chain(quick_cases(inputs, seed, block))
        };
        let drawn = (0..4).flat_map(block);
        for (number, case) in drawn.take(DRAWN_CASES).enumerate() {
            let case = case?;
            cancellation.check()?;
            self.add(&case, None, false)?;
            if let Some(description) = description.filter(|_| number % 2 == 0) {
                let parent = failing[rng.below(failing.len())].instance();
                let mutant = Case::from(description.mutate(parent, case.instance(), &mut rng));
                let is_fit = mutant.work() <= QUICK_WORK && inputs.format.admits(&mutant)?;
                if is_fit && self.add(&mutant, None, false)? {
                    failing.push(mutant);
                }
            }
        }
        Ok(())
    }

    /// Adds a case unless the draft misjudges it, and returns whether it was added and fails.
    /// `target` is the one that it is known to show. A witness, the input of a finding or a
    /// refutation, is added even if it is known already or has no right answer.
    pub(super) fn add(
        &mut self,
        case: &Case,
        target: Option<usize>,
        is_witness: bool,
    ) -> Result<bool> {
        let (targets, timer, key) = (self.targets, &self.oracle.timer, case.fingerprint());
        if !is_witness && self.answers.0.contains_key(&key) {
            return Ok(false);
        }
        let answer = self.oracle.reference.answer(case, Ask::Limited)?;
        let has_answer = answer.is_some();
        Arc::make_mut(&mut self.answers).0.insert(key, answer);
        let kind = target.map(|it| targets.findings[it].kind());
        let mut limit = match is_witness {
            false if !has_answer => return Ok(false),
            true if !matches!(kind, Some(Kind::Timeout | Kind::Memory)) => timer.timeout,
            _ if is_small(case) => timer.ample_time(case),
            _ => timer.ample_time(case).min(SMALL_CASE),
        };
        let real = timer.run(case, Mode::Fastest, limit, Ask::Limited)?;
        if !real.verdict.is(Kind::Timeout) {
            // A draft is not optimised, so it may be far slower than the real build.
            limit = limit.max(20 * real.elapsed);
        }
        let run = (self.judge(&self.unedited, slice::from_ref(case), limit)?).remove(0);
        let severity = self.severity(case, &run.verdict);

        let failure = real.verdict.failure().filter(|it| !it.identity.is_note);
        let is_undefined = self.is_sanitized && severity == Severity::Crash;
        let sure = target.or_else(|| match failure {
            Some(failure) => targets.shown_by(&failure.identity),
            None => (is_undefined && targets.findings.len() == 1).then_some(0),
        });
        let target = sure.or_else(|| targets.explaining(self.oracle.problem, case, failure?));
        let fails = severity != Severity::Pass;
        let is_only_slow = severity == Severity::OverLimit && target.is_none();
        if is_only_slow || (fails && failure.is_none() && !is_undefined) {
            return Ok(false);
        }
        if severity != Severity::OverLimit {
            self.memory = self.memory.max(run.memory);
        }
        self.cases.push(SuiteCase {
            case: case.clone(),
            baseline: Baseline {
                severity,
                target: target.filter(|_| fails),
                is_guess: sure.is_none(),
                has_answer,
            },
            time: self.time_to_finish(case, severity, run.elapsed),
            rejections: AtomicU32::new(if is_witness { HEAD_START } else { 0 }),
        });
        Ok(fails)
    }

    /// How long a run took, or would have taken if it had not crashed or passed a limit.
    fn time_to_finish(&self, case: &Case, severity: Severity, elapsed: Duration) -> Duration {
        let least = match severity {
            Severity::Pass | Severity::WrongAnswer => return elapsed,
            _ if !is_small(case) => return elapsed.clamp(SMALL_CASE / 10, SMALL_CASE),
            Severity::Crash => elapsed,
            Severity::OverLimit => SHORTEST_LIMIT / 4,
        };
        // A small case takes about as long as the slowest passing case that is no larger.
        let passing = (self.cases.iter()).filter(|it| it.baseline.severity == Severity::Pass);
        let no_larger = passing.filter(|it| it.case.work() <= case.work());
        no_larger.map(|it| it.time).fold(least, Duration::max)
    }

    /// Has the engine judge a variant on the first case, and on as many of the next as take little
    /// time.
    fn judge(&self, subject: &DraftSubject, cases: &[Case], limit: Duration) -> Result<Vec<Timed>> {
        let (answers, comparison) = (self.answers.clone(), self.comparison.clone());
        let has_checker = matches!(comparison, Comparison::Checker(_));
        let judge = ByOutput::new(Arc::new(subject.clone()), answers, comparison);
        match judge.judge_some(cases, limit) {
            // An edit may print such nonsense that the user's checker fails. That is a wrong
            // answer.
            Err(error) if has_checker && !error.is::<Interrupted>() => match cases {
                [_] => Ok(vec![
                    Verdict::from(Failure::new(Kind::WrongAnswer, "", "", "")).into(),
                ]),
                _ => self.judge(subject, &cases[..1], limit),
            },
            runs => runs,
        }
    }

    fn severity(&self, case: &Case, verdict: &Verdict) -> Severity {
        let Some(failure) = verdict.failure() else {
            return Severity::Pass;
        };
        match failure.kind() {
            Kind::Crash => Severity::Crash,
            Kind::Timeout | Kind::Memory => Severity::OverLimit,
            _ => match self.oracle.reference.other_reading(case) {
                Some((answer, _)) if same_tokens(&answer, &failure.actual) => Severity::Pass,
                _ => Severity::WrongAnswer,
            },
        }
    }

    /// Runs an edit on the suite, first on the cases that have rejected most for their time. Unless
    /// the trial `is_thorough`, it ends as soon as a case is harmed or no target can be gone.
    pub(super) fn try_edit(
        &self,
        subject: &DraftSubject,
        only_enlarges: bool,
        is_thorough: bool,
    ) -> Result<TrialResult> {
        let mut order = Vec::from_iter(&self.cases);
        order.sort_by_cached_key(|it| {
            let rejections = u128::from(it.rejections.load(Relaxed));
            let worth = 2 * rejections + 1 + u128::from(it.baseline.target.is_some());
            (it.time.as_micros() + 2000) * 1024 / worth
        });
        let mut grader = Grader::new(self.cases.iter().map(|it| &it.baseline), only_enlarges);
        let (mut done, mut spent, mut has_mended) = (0, Duration::ZERO, false);
        while done < order.len() && spent < LONGEST_TRIAL {
            if interrupt::requested() {
                return Err(Interrupted.into());
            }
            // Most edits fail on their first case, so the batches start with one case and then
            // grow.
            let batch = &order[done..order.len().min(done + 1 + done / 2)];
            let limit = batch.iter().map(|it| it.limit()).max().unwrap_or_default();
            let limit = limit + FOR_ENLARGING * u32::from(only_enlarges);
            let cases = Vec::from_iter(batch.iter().map(|it| it.case.clone()));
            for (test, mut run) in batch.iter().zip(self.judge(subject, &cases, limit)?) {
                (done, spent) = (done + 1, spent + run.elapsed);
                let before = test.baseline.severity;
                // A busy machine may hold up one run, and that must not cost an edit that shows
                // promise.
                let is_new_timeout = run.verdict.is(Kind::Timeout) && before != Severity::OverLimit;
                if is_new_timeout && (has_mended || only_enlarges || was_held_up(run.cpu, limit)) {
                    run = (self.judge(subject, slice::from_ref(&test.case), SLOWDOWN * limit)?)
                        .remove(0);
                }
                let after = self.severity(&test.case, &run.verdict);
                has_mended |= after == Severity::Pass && before != Severity::Pass;
                let effect = grader.add(&test.baseline, after);
                let rejects = effect != CaseEffect::NoObjection;
                test.rejections.fetch_add(u32::from(rejects), Relaxed);
                match is_thorough {
                    true if !grader.does_much_harm() => {}
                    false if effect != CaseEffect::Harm && grader.is_hopeful() => {}
                    _ if has_mended => return Ok(TrialResult::NearMiss),
                    _ => return Ok(TrialResult::Rejected),
                }
            }
        }
        let mut grade = grader.finish();
        (grade.removed).retain(|&it| grade.left == 0 || self.targets.stands_apart(it));
        Ok(TrialResult::Graded(grade))
    }
}
