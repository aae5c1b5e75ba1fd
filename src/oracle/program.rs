//! Turns a program's runs into verdicts.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use sharkfuzz_problems::TimeLimit;

use super::output::{Place, has_extra, has_new_words};
use super::pace::Pace;
use crate::problem::{DEFAULT_PROFILE, Problem};
use crate::program::{Crash, EXIT_CODE, End, Job, Mode, Program, Run};
use crate::verdict::{Failure, Kind, Verdict, clip, same_tokens};

/// A failure is run again at least this often before it is reported, and a quick one up to
/// `MOST_RERUNS` times within `RERUN_TIME`.
const FEWEST_RERUNS: usize = 2;
const MOST_RERUNS: usize = 8;
const RERUN_TIME: Duration = Duration::from_millis(60);

pub(crate) struct ProgramOracle<'a, P: Problem> {
    problem: &'a P,
    pub(crate) program: &'a Program,
    /// The user's limit for one run.
    pub(crate) timeout: Duration,
    pub(crate) pace: Pace,
    place: OnceLock<Place>,
}

/// A verdict, and how long the run took.
pub(crate) struct Timed {
    pub(crate) verdict: Verdict,
    pub(crate) elapsed: Duration,
}

impl<'a, P: Problem> ProgramOracle<'a, P> {
    pub(crate) fn new(problem: &'a P, program: &'a Program, timeout: Duration) -> Self {
        Self {
            problem,
            program,
            timeout,
            pace: Pace::new(),
            place: OnceLock::new(),
        }
    }

    /// The judge's limit for this program's language.
    pub(crate) fn judge_limit(&self) -> Option<Duration> {
        self.problem.time_limit().map(|limit| match limit {
            TimeLimit::Flat(limit) => limit,
            TimeLimit::Extended(limit) => self.program.extended_limit(limit),
        })
    }

    /// Whether the case is too small for any sound method to be slow on it.
    pub(crate) fn is_small(&self, case: &P::Case) -> bool {
        self.problem.weight(case).numbers <= 100 && self.problem.work(case) <= 2000
    }

    pub(crate) fn knows_place_of_answer(&self) -> bool {
        self.place.get().is_some()
    }

    /// Long enough for the case to end, going by the runs so far.
    pub(crate) fn ample_time(&self, case: &P::Case) -> Duration {
        let estimate = self
            .pace
            .estimate(self.problem.work(case))
            .unwrap_or(Duration::from_millis(50));
        (estimate
            .saturating_mul(4)
            .saturating_add(Duration::from_millis(60)))
        .min(self.timeout)
    }

    /// For shrinking and diagnosis, where a candidate that hangs is of no interest and must not
    /// cost the whole timeout.
    pub(super) fn judge(&self, case: &P::Case) -> Result<Verdict> {
        let limit = self
            .ample_time(case)
            .max(Duration::from_secs(1).min(self.timeout));
        Ok(self.run(case, Mode::Fastest, limit)?.verdict)
    }

    pub(crate) fn run(&self, case: &P::Case, mode: Mode, limit: Duration) -> Result<Timed> {
        match self.problem.answer(case)? {
            Some(expected) => self.run_against(case, &expected, mode, limit),
            None => Ok(Timed {
                verdict: Verdict::Skipped,
                elapsed: Duration::ZERO,
            }),
        }
    }

    /// Runs the case again in fresh processes, against an answer that was worked out again.
    pub(super) fn confirm(&self, case: &P::Case, seen: &Verdict) -> Result<Verdict> {
        let Some(expected) = self.problem.confirmed_answer(case)? else {
            return Ok(Verdict::Skipped);
        };
        if seen.is(Kind::UndefinedBehavior) {
            return self.sanitize(case);
        }
        let started = Instant::now();
        let fresh = || {
            Ok::<_, anyhow::Error>(
                self.run_against(case, &expected, Mode::Fresh, self.timeout)?
                    .verdict,
            )
        };
        let first = fresh()?;
        // Memory is only sampled, so a run that seems to stay within the limit disproves nothing.
        if let Some(&over) = [&first, seen].iter().find(|run| run.is(Kind::Memory)) {
            return Ok(over.clone());
        }
        for rerun in 2..=MOST_RERUNS {
            if rerun > FEWEST_RERUNS && started.elapsed() > RERUN_TIME {
                break;
            }
            let again = fresh()?;
            if again.is(Kind::Memory) {
                return Ok(again);
            }
            if again.identity() != first.identity() {
                return Ok(flaky(&first, &again));
            }
        }

        let same_question = seen
            .failure()
            .is_none_or(|failure| failure.expected == expected);
        if seen.identity() == first.identity() || !same_question {
            return Ok(first);
        }
        if !seen.failure().is_some_and(|failure| failure.warm) {
            return Ok(flaky(seen, &first));
        }
        self.fall_back();
        Ok(first)
    }

    /// For when a warm run and a fresh one have differed.
    pub(crate) fn fall_back(&self) {
        self.program
            .fall_back("it behaved differently when it was kept warm");
    }

    /// What the sanitizer build reports on the case, as a note; `Pass` if it reports nothing.
    pub(crate) fn sanitize(&self, case: &P::Case) -> Result<Verdict> {
        let expected = self.problem.answer(case)?.unwrap_or_default();
        let run = self.start(case, &expected, Mode::Sanitized, self.timeout)?;
        Ok(match &run.end {
            End::Crashed(crash) => crashed(Kind::UndefinedBehavior, crash, &run, &expected).into(),
            _ => Verdict::Pass,
        })
    }

    fn start(&self, case: &P::Case, expected: &str, mode: Mode, timeout: Duration) -> Result<Run> {
        let keep = (self.problem.input_limit() as usize / 16).max(expected.len());
        self.program.run(
            &Job {
                stdin: &case.to_string(),
                args: &[],
                files: &[],
                timeout,
                keep,
            },
            mode,
        )
    }

    fn run_against(
        &self,
        case: &P::Case,
        expected: &str,
        mode: Mode,
        limit: Duration,
    ) -> Result<Timed> {
        let warm = matches!(mode, Mode::Fastest) && self.program.is_warm();
        let run = self.start(case, expected, mode, limit)?;
        let failure =
            |kind, detail: String| Failure::new(kind, detail, expected, &printed(&run)).into();
        let mut verdict = match &run.end {
            End::Finished => self.compare(case, expected, &run)?,
            End::Crashed(crash) => crashed(Kind::Crash, crash, &run, expected).into(),
            End::OutOfMemory => failure(Kind::Memory, "it went over the memory limit".into()),
            End::TimedOut => failure(
                Kind::Timeout,
                format!("it was still running after {}", seconds(limit)),
            ),
        };
        if let Verdict::Fail(failure) = &mut verdict {
            failure.warm = warm;
        }
        if matches!(run.end, End::Finished) {
            self.pace.record(self.problem.work(case), run.elapsed);
        }
        Ok(Timed {
            verdict,
            elapsed: run.elapsed,
        })
    }

    fn compare(&self, case: &P::Case, expected: &str, run: &Run) -> Result<Verdict> {
        if run.stdout.tail.trim().is_empty() && same_tokens(&run.stdout.head, expected) {
            return Ok(Verdict::Pass);
        }
        let output = printed(run);
        if self.problem.accepts(case, expected, &output)? {
            return Ok(Verdict::Pass);
        }
        let place =
            has_extra(&output, expected).then(|| *self.place.get_or_init(|| self.find_place()));
        // In a user's problem an answer may be a list, and one number too many is then just wrong.
        let may_be_list = self.problem.rules().is_none() && !has_new_words(&output, expected);
        let place = place.filter(|&place| place != Place::Unknown || !may_be_list);
        let holds = |answer: &str| {
            same_tokens(&output, answer) || place.is_some_and(|place| place.holds(&output, answer))
        };
        // The answer may have been in the part that was left out.
        if holds(expected) || (place == Some(Place::Anywhere) && run.stdout.omitted > 0) {
            let detail = "it prints other text besides the right answer";
            return Ok(Failure::new(Kind::StrayOutput, detail, expected, &output).into());
        }
        let other_reading = self
            .problem
            .rules()
            .and_then(|rules| rules.other_reading(case));
        if let Some((_, why)) = other_reading.filter(|(answer, _)| holds(answer)) {
            return Ok(Failure::new(Kind::Unsettled, why, expected, &output).into());
        }
        let answer = place
            .and_then(|place| place.answer(&output, expected))
            .map(|words| words.join(" "));
        Ok(Failure::wrong_answer(expected, &output, answer.as_ref().unwrap_or(&output)).into())
    }

    /// Runs a fixed set of small cases with different answers, so that the result does not depend
    /// on which case showed the stray text first. Any trouble here only leaves the place unknown.
    fn find_place(&self) -> Place {
        let cases = self
            .problem
            .block(DEFAULT_PROFILE, 0, 0)
            .take(100)
            .map_while(Result::ok);
        let mut samples: Vec<(String, String)> = Vec::new();
        let started = Instant::now();
        for case in cases.filter(|case| self.is_small(case)) {
            if samples.len() == 12 || started.elapsed() > Duration::from_secs(3) {
                break;
            }
            let Ok(Some(expected)) = self.problem.answer(&case) else {
                break;
            };
            if samples.iter().all(|sample| sample.1 != expected)
                && let Ok(run) = self.start(
                    &case,
                    &expected,
                    Mode::Fastest,
                    self.timeout.min(Duration::from_secs(1)),
                )
                && matches!(run.end, End::Finished)
            {
                samples.push((printed(&run), expected));
            }
        }
        Place::learn(&samples)
    }
}

fn printed(run: &Run) -> String {
    match run.stdout.omitted {
        0 => format!("{}{}", run.stdout.head, run.stdout.tail),
        omitted => format!(
            "{}\n[{omitted} bytes left out]\n{}",
            run.stdout.head, run.stdout.tail
        ),
    }
}

fn crashed(kind: Kind, crash: &Crash, run: &Run, expected: &str) -> Failure {
    let output = printed(run);
    let mut failure = Failure {
        source: crash.line_text.as_deref().map(|text| clip(text, 200)),
        stderr: run.stderr_tail.clone(),
        ..Failure::new(kind, "", expected, &output).raised(&crash.error, crash.line)
    };
    // `void main` and `return answer` give another code for each input, but are one bug.
    if crash.error.starts_with(EXIT_CODE) {
        failure.identity.error = EXIT_CODE.to_owned();
        if same_tokens(&output, expected) {
            failure.detail += ", although the answer is right";
        }
    }
    failure
}

/// Of two verdicts on one case, at least one is a failure.
fn flaky(one: &Verdict, other: &Verdict) -> Verdict {
    let (bad, other) = if one.failure().is_some() {
        (one, other)
    } else {
        (other, one)
    };
    let Some(bad) = bad.failure() else {
        return Verdict::Skipped;
    };
    let other = other
        .failure()
        .map_or("it passed", |failure| &failure.detail);
    let detail = format!(
        "runs on one input differ: {}; another time, {other}",
        bad.detail
    );
    Failure {
        stderr: bad.stderr.clone(),
        ..Failure::new(Kind::Flaky, detail, &bad.expected, &bad.actual)
    }
    .into()
}

/// "10 s", "0.25 s".
pub(crate) fn seconds(time: Duration) -> String {
    format!("{} s", (time.as_secs_f64() * 100.0).round() / 100.0)
}
