//! Times a subject's runs, to know what the next one should take.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;

use super::{DEFAULT_PATIENCE, DEFAULT_TIMEOUT, SMALL_CASE, TOO_SLOW, default_timeout};
use crate::case::Case;
use crate::judge::{Ask, Judge, Timed};
use crate::online_judge::TimeLimit;
use crate::subject::execution::Mode;
use crate::verdict::Kind;

pub struct Timer {
    pub judge: Arc<dyn Judge>,
    /// The user's limit for one run.
    pub timeout: Duration,
    /// The judge's limit for this subject.
    pub(super) judge_limit: Option<Duration>,
    /// The longest runs that ended, by the wall clock and in CPU time.
    longest: Longest,
    longest_cpu: Longest,
}

/// For each power of two of work, a time in microseconds.
type Longest = [AtomicU64; 64];

fn class(case: &Case) -> usize {
    case.work().max(1).ilog2() as usize
}

impl Timer {
    pub(crate) fn new(
        judge: Arc<dyn Judge>,
        timeout: Option<Duration>,
        limit: Option<TimeLimit>,
    ) -> Self {
        let judge_limit = limit.map(|limit| match limit {
            TimeLimit::Flat(limit) | TimeLimit::Derived(limit) => limit,
            TimeLimit::Extended(limit) => judge.subject().inspector().facts().extra.time(limit),
        });
        Self {
            judge,
            timeout: timeout.unwrap_or(default_timeout(judge_limit)),
            judge_limit,
            longest_cpu: std::array::from_fn(|_| AtomicU64::new(0)),
            longest: std::array::from_fn(|_| AtomicU64::new(0)),
        }
    }

    #[inline]
    pub fn run(&self, case: &Case, mode: Mode, limit: Duration, ask: Ask) -> Result<Timed> {
        let timed = self.judge.judge(case, mode, limit, ask)?;
        self.learn(case, &timed);
        Ok(timed)
    }

    /// See [`Judge::judge_some`].
    pub(super) fn run_some(&self, cases: &[Case], limit: Duration) -> Result<Vec<Timed>> {
        let runs = self.judge.judge_some(cases, limit)?;
        (cases.iter().zip(&runs)).for_each(|(case, run)| self.learn(case, run));
        Ok(runs)
    }

    #[inline]
    fn learn(&self, case: &Case, timed: &Timed) {
        let has_finished = || timed.verdict.has_ended_well() || timed.verdict.is(Kind::WrongAnswer);
        if !timed.elapsed.is_zero() && has_finished() {
            let micros = |time: Duration| time.as_micros().max(1) as u64;
            self.longest[class(case)].fetch_max(micros(timed.elapsed), Relaxed);
            self.longest_cpu[class(case)].fetch_max(micros(timed.cpu), Relaxed);
        }
    }

    /// Runs the case afresh, for up to the whole timeout.
    pub(crate) fn run_in_full(&self, case: &Case) -> Result<Timed> {
        self.run(case, Mode::Fresh, self.timeout, Ask::Limited)
    }

    /// The limit for a run in shrinking and diagnosis, where a candidate that hangs is of no interest
    /// and must not cost the whole timeout.
    pub fn candidate_limit(&self, case: &Case) -> Duration {
        self.ample_time(case).max(SMALL_CASE.min(self.timeout))
    }

    /// The time after which a run is too slow on any judge.
    pub(crate) fn too_slow(&self) -> Duration {
        self.judge_limit
            .map_or(self.timeout, |it| (it * TOO_SLOW).min(self.timeout))
    }

    /// The most CPU time of a run that has ended.
    pub(crate) fn longest_cpu(&self) -> Duration {
        let known = self.longest_cpu.iter().map(|micros| micros.load(Relaxed));
        Duration::from_micros(known.max().unwrap_or(0))
    }

    /// The limit for a sanitized run. The report alone may outlast a short timeout, since it has to
    /// look up the lines of a stack trace.
    pub fn sanitizer_timeout(&self) -> Duration {
        self.timeout.max(DEFAULT_TIMEOUT)
    }

    /// How long a case may run before it is worth examining.
    pub(super) fn patience(&self) -> Duration {
        self.judge_limit
            .unwrap_or(DEFAULT_PATIENCE)
            .min(self.timeout)
    }

    /// The time that the quickest class of case takes, which is about the overhead of a run.
    pub(super) fn quickest(&self) -> Duration {
        let known = self.longest.iter().map(|micros| micros.load(Relaxed));
        Duration::from_micros(known.filter(|&micros| micros > 0).min().unwrap_or(0))
    }

    /// The longest run that has ended on a case with about as much work, or more.
    pub(super) fn longest_like(&self, case: &Case) -> Option<Duration> {
        let times = self.longest[class(case)..]
            .iter()
            .map(|it| it.load(Relaxed));
        times.filter(|&it| it > 0).map(Duration::from_micros).next()
    }

    /// How long a large case gets before it is set aside.
    pub(super) fn first_wait(&self, case: &Case) -> Duration {
        let known = self.longest_like(case).unwrap_or_default();
        Duration::from_millis(300) + 2 * known.max(self.quickest())
    }

    /// The most CPU time that the case should take. `None` if no run this small has ended yet.
    pub(super) fn expected_cpu(&self, case: &Case) -> Option<Duration> {
        estimate(&self.longest_cpu, case)
    }

    /// A time that is long enough for the case to end, going by the runs so far.
    pub fn ample_time(&self, case: &Case) -> Duration {
        let estimate = estimate(&self.longest, case).unwrap_or(Duration::from_millis(50));
        let ample = estimate
            .saturating_mul(4)
            .saturating_add(Duration::from_millis(60));
        ample.min(self.timeout)
    }
}

/// A generous estimate: time may grow with the square of the work.
fn estimate(longest: &Longest, case: &Case) -> Option<Duration> {
    let class = class(case);
    let known = |below: usize| Some((below, longest[below].load(Relaxed))).filter(|it| it.1 > 0);
    let (below, micros) = (0..=class).rev().find_map(known)?;
    let growth = 4u64.saturating_pow((class - below) as u32);
    Some(Duration::from_micros(micros.saturating_mul(growth)))
}
