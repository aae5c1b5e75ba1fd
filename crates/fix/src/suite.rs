//! The cases that choose among edits, with how the unedited program does on each.

use std::collections::HashSet;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_describe::Rng;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::judge::Ask;
use sharkfuzz_engine::judge::comparison::Comparison;
use sharkfuzz_engine::judge::timing::{SMALL_CASE, is_small};
use sharkfuzz_engine::oracle::Oracle;
use sharkfuzz_engine::subject::execution::{End, Execution, Mode};
use sharkfuzz_engine::system::interrupt::{self, Interrupted, Watch};
use sharkfuzz_engine::verdict::Kind;

use crate::cases::{LIGHT, light_cases, tiny_cases};
use crate::draft::Draft;
use crate::grade::{Baseline, Grade, Grader, Outcome, Step};
use crate::target::Target;

/// The most drawn and mutated cases in a suite.
const MOST_CASES: usize = 600;
/// The first are tiny, so that even a slow program meets some.
const TINY_CASES: usize = 48;

/// An edit gets so many times as long as the unedited program took, and at least so long.
const SLOWDOWN: u32 = 5;
const SHORTEST_LIMIT: Duration = Duration::from_millis(12);
/// One that enlarges something gets this on top.
const FOR_ROOM: Duration = Duration::from_millis(100);
/// After this long, an edit is graded by the cases so far.
const LONGEST_TRIAL: Duration = Duration::from_secs(2);

struct Test {
    case: Case,
    /// The right one, and that of another reading of the statement.
    answers: Vec<String>,
    baseline: Baseline,
    /// What the unedited program took, or what an edit may take where that says nothing.
    time: Duration,
    /// How many edits it has rejected, and a head start.
    rejections: AtomicU32,
}

pub(super) struct Suite<'a> {
    oracle: &'a Oracle<'a>,
    comparison: &'a Comparison,
    targets: &'a [Target<'a>],
    /// Whether the drafts stop at undefined behavior.
    is_sanitized: bool,
    tests: Vec<Test>,
    known: HashSet<u64>,
    /// The most that the unedited program was seen to hold.
    pub(super) memory: u64,
}

/// How the trial of one edit has ended.
pub(super) enum Trial {
    Rejected,
    /// It was broken off, since it removes no finding or does harm, but it mended some case.
    NearMiss,
    Graded(Grade),
}

impl<'a> Suite<'a> {
    /// With the smallest input of each finding that shows in the draft.
    pub(super) fn new(
        oracle: &'a Oracle<'a>,
        comparison: &'a Comparison,
        targets: &'a [Target<'a>],
        draft: &Draft,
        is_sanitized: bool,
    ) -> Result<Self> {
        let mut suite = Self {
            oracle,
            comparison,
            targets,
            is_sanitized,
            tests: Vec::new(),
            known: HashSet::new(),
            memory: 0,
        };
        for (number, target) in targets.iter().enumerate() {
            suite.add(&target.finding.case, Some(number), draft, 20)?;
        }
        suite.tests.retain(|it| it.baseline.finding.is_some());
        Ok(suite)
    }

    /// Each case that fails, with its time limit.
    pub(super) fn failing(&self) -> Vec<(&Case, Duration)> {
        let tests = self
            .tests
            .iter()
            .filter(|it| it.baseline.outcome != Outcome::Right);
        tests.map(|it| (&it.case, it.limit())).collect()
    }

    /// Each with its time limit.
    pub(super) fn cases(&self) -> Vec<(&Case, Duration)> {
        Vec::from_iter(self.tests.iter().map(|it| (&it.case, it.limit())))
    }

    pub(super) fn quickest_pass(&self) -> Option<&Case> {
        let tests = self
            .tests
            .iter()
            .filter(|it| matches!(it.baseline.outcome, Outcome::Right | Outcome::Wrong));
        tests.min_by_key(|it| it.time).map(|it| &it.case)
    }

    pub(super) fn answers(&self) -> impl Iterator<Item = &str> {
        self.tests
            .iter()
            .filter_map(|it| it.answers.first())
            .map(String::as_str)
    }

    /// Adds drawn cases, and among them mutations of the findings' inputs, which fail far more often.
    pub(super) fn fill(&mut self, seed: u64, draft: &Draft) -> Result<()> {
        let inputs = &self.oracle.problem.inputs;
        let (mut rng, watch) = (Rng::new(seed, u64::MAX), Watch::start());
        let mut failing = Vec::from_iter(
            self.targets
                .iter()
                .map(|it| it.finding.case.clone())
                .filter(|it| it.work() <= LIGHT),
        );
        let description = inputs
            .description()
            .filter(|_| !self.oracle.problem.has_generator);
        let light = (0..4).flat_map(|block| light_cases(inputs, seed, block));
        let drawn = tiny_cases(inputs, seed, 0).take(TINY_CASES).chain(light);
        for (number, case) in drawn.take(MOST_CASES * 2 / 3).enumerate() {
            let case = case?;
            watch.check()?;
            self.add(&case, None, draft, 0)?;
            if let Some(description) =
                description.filter(|_| number % 2 == 0 && !failing.is_empty())
            {
                let parent = failing[rng.below(failing.len())].instance();
                let mutant = Case::from(description.mutate(parent, case.instance(), &mut rng));
                if mutant.work() <= LIGHT
                    && inputs.format.admits(&mutant)?
                    && self.add(&mutant, None, draft, 0)?
                {
                    failing.push(mutant);
                }
            }
        }
        Ok(())
    }

    /// Adds a case, unless it is there or the draft misjudges it. Tells whether it fails.
    /// `finding` is the one that it is known to show.
    pub(super) fn add(
        &mut self,
        case: &Case,
        finding: Option<usize>,
        draft: &Draft,
        head_start: u32,
    ) -> Result<bool> {
        if !self.known.insert(case.fingerprint()) && head_start == 0 {
            return Ok(false);
        }
        let (oracle, is_wanted) = (self.oracle, head_start > 0);
        let answer = oracle.reference.answer(case, Ask::Briefly)?;
        if answer.is_none() && !is_wanted {
            return Ok(false);
        }
        let hangs = finding.is_some_and(|it| {
            matches!(
                self.targets[it].finding.kind(),
                Kind::Timeout | Kind::Memory
            )
        });
        let limit = match (is_wanted && !hangs, is_small(case)) {
            (true, _) => oracle.timer.timeout,
            (false, true) => oracle.timer.ample_time(case),
            (false, false) => oracle.timer.ample_time(case).min(SMALL_CASE),
        };
        let real = oracle.timer.run(case, Mode::Fastest, limit, Ask::Briefly)?;
        let other = oracle.reference.other_reading(case).map(|it| it.0);
        let answers = Vec::from_iter(answer.into_iter().chain(other));
        let limit = if real.verdict.is(Kind::Timeout) {
            limit
        } else {
            limit.max(20 * real.elapsed)
        };
        let run = draft
            .run(None, &[case], limit, keep(&answers))?
            .swap_remove(0);
        let outcome = self.outcome(case, &answers, &run);

        let failure = real.verdict.failure().filter(|it| !it.identity.is_note);
        let is_undefined = self.is_sanitized && matches!(outcome, Outcome::Crash(_));
        let is_shown = |it: &Target<'_>| match failure {
            Some(failure) => it.is(&failure.identity),
            None => is_undefined && self.targets.len() == 1,
        };
        let sure = finding.or_else(|| self.targets.iter().position(is_shown));
        let is_explained =
            |it: &Target<'_>| failure.is_some_and(|failure| it.explains(case, failure));
        let finding = sure.or_else(|| self.targets.iter().position(is_explained));
        let fails = outcome != Outcome::Right;
        let is_only_slow = outcome == Outcome::OverLimit && finding.is_none();
        if is_only_slow || (fails && failure.is_none() && !is_undefined) {
            return Ok(false);
        }
        let time = match outcome {
            Outcome::Right | Outcome::Wrong => run.elapsed,
            // It would have gone on for about as long as the slowest case that is no larger.
            _ if is_small(case) => {
                let ended = self.tests.iter().filter(|it| {
                    it.baseline.outcome == Outcome::Right && it.case.work() <= case.work()
                });
                let so_far = if outcome == Outcome::OverLimit {
                    SHORTEST_LIMIT / 4
                } else {
                    run.elapsed
                };
                ended.map(|it| it.time).fold(so_far, Duration::max)
            }
            _ => run.elapsed.min(SMALL_CASE).max(SMALL_CASE / 10),
        };
        if outcome != Outcome::OverLimit {
            self.memory = self.memory.max(run.memory);
        }
        self.tests.push(Test {
            case: case.clone(),
            baseline: Baseline {
                outcome,
                finding: finding.filter(|_| fails),
                is_guess: sure.is_none(),
                has_answer: !answers.is_empty(),
            },
            answers,
            time,
            rejections: AtomicU32::new(head_start),
        });
        Ok(fails)
    }

    fn outcome(&self, case: &Case, answers: &[String], run: &Execution) -> Outcome {
        let is_right = |it: &String| {
            run.stdout.omitted == 0 && self.comparison.agrees(case, it, &run.stdout.text())
        };
        match &run.end {
            End::Finished if answers.is_empty() || answers.iter().any(is_right) => Outcome::Right,
            End::Finished => Outcome::Wrong,
            End::Crashed(crash) => Outcome::Crash(crash.error.clone()),
            End::TimedOut | End::OutOfMemory => Outcome::OverLimit,
        }
    }

    /// Runs the draft's variant at this place, first on the cases that have rejected most for
    /// their time. Unless it `is_thorough`, that ends as soon as a case is harmed or no finding can be gone.
    pub(super) fn try_edit(
        &self,
        draft: &Draft,
        place: usize,
        makes_room: bool,
        is_thorough: bool,
    ) -> Result<Trial> {
        let mut order = Vec::from_iter(&self.tests);
        order.sort_by_cached_key(|it| {
            let rejections = 2 * u128::from(it.rejections.load(Relaxed))
                + 1
                + u128::from(it.baseline.finding.is_some());
            (it.time.as_micros() + 2000) * 1024 / rejections
        });
        let mut grader = Grader::new(self.tests.iter().map(|it| &it.baseline), makes_room);
        let (mut done, mut spent, mut has_mended) = (0, Duration::ZERO, false);
        while done < order.len() && spent < LONGEST_TRIAL {
            if interrupt::requested() {
                return Err(Interrupted.into());
            }
            // Most edits fail at once, and the few that go on are worth batches.
            let tests = &order[done..order.len().min(done + 1 + done / 2)];
            let limit = tests.iter().map(|it| it.limit()).max().unwrap_or_default();
            let limit = limit + if makes_room { FOR_ROOM } else { Duration::ZERO };
            let most_kept = tests.iter().map(|it| keep(&it.answers)).max().unwrap_or(0);
            let cases = Vec::from_iter(tests.iter().map(|it| &it.case));
            for (test, run) in tests
                .iter()
                .zip(draft.run(Some(place), &cases, limit, most_kept)?)
            {
                (done, spent) = (done + 1, spent + run.elapsed);
                let mut outcome = self.outcome(&test.case, &test.answers, &run);
                // A busy machine may hold up one run, and that must not cost an edit which shows promise.
                if run.end == End::TimedOut
                    && (has_mended || makes_room)
                    && test.baseline.outcome != outcome
                {
                    let again =
                        draft.run(Some(place), &[&test.case], SLOWDOWN * limit, most_kept)?;
                    outcome = self.outcome(&test.case, &test.answers, &again[0]);
                }
                has_mended |= outcome == Outcome::Right && test.baseline.outcome != outcome;
                let step = grader.add(&test.baseline, &outcome);
                test.rejections
                    .fetch_add(u32::from(step != Step::NoObjection), Relaxed);
                match step {
                    _ if is_thorough && !grader.does_much_harm() => {}
                    Step::NoObjection | Step::Remains if !is_thorough && grader.is_hopeful() => {}
                    _ if has_mended => return Ok(Trial::NearMiss),
                    _ => return Ok(Trial::Rejected),
                }
            }
        }
        let mut grade = grader.finish();
        let is_whole = grade.left == 0;
        (grade.removed).retain(|&it| is_whole || self.targets[it].stands_apart());
        Ok(Trial::Graded(grade))
    }
}

impl Test {
    fn limit(&self) -> Duration {
        SHORTEST_LIMIT + SLOWDOWN * self.time
    }
}

/// No right output is much longer than these.
fn keep(answers: &[String]) -> usize {
    8 * answers.first().map_or(0, String::len) + 4096
}
