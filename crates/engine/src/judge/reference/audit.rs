//! Tells a faulty right program from one that is merely slow, or that has nothing to print.
//!
//! A case with no answer is shrunk for as long as candidates are slow. If time grows with size, that
//! ends at a case which is only just slow. A hang ends at a small case that outlasts the timeout.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use sharkfuzz_describe::Weight;

use crate::case::Case;
use crate::finding::Finding;
use crate::input::Inputs;
use crate::judge::cost::Cost;
use crate::judge::timing::{SMALL_CASE, is_small};
use crate::shrink::{Effort, shrink};
use crate::subject::Subject;
use crate::subject::execution::{End, Execution, Mode, is_stack_overflow};
use crate::system::clock;
use crate::system::parallel::lock;
use crate::verdict::{Failure, Kind, Verdict};

/// Node.js throws a plain `RangeError` for a recursion that is too deep, so only its message tells.
const NODE_STACK_ERROR: &str = "Maximum call stack size exceeded";

/// A suspect is examined each time that this many small cases have had no answer, and after the search.
const FAILURES_TO_EXAMINE: usize = 3;

/// A sound method may be too slow, or recurse too deep, on values that add up to more than these.
const SMALL_SUM_FOR_TIME: u128 = 100_000;
const SMALL_SUM_FOR_SPACE: u128 = 100;

/// No method is too slow for measures up to this.
const TRIVIAL: u64 = 3;

/// Whether a run lacked the time or the space for its case, which is to be expected of a brute force.
pub(super) fn is_exhausted(run: &Execution) -> bool {
    match &run.end {
        End::TimedOut | End::OutOfMemory => true,
        End::Crashed(crash) => {
            is_stack_overflow(&crash.error) || run.stderr_tail.contains(NODE_STACK_ERROR)
        }
        End::Finished => false,
    }
}

/// What a right program's runs have shown.
#[derive(Default)]
pub(super) struct Evidence {
    has_answered: AtomicBool,
    has_printed: AtomicBool,
    hangs: AtomicBool,
    /// The weight of the simplest case that was slow and still got its answer.
    least_slow: Mutex<Option<Weight>>,
    suspects: Mutex<Suspects>,
}

/// The small cases that got no answer.
#[derive(Default)]
struct Suspects {
    count: usize,
    /// The simplest suspect that has not been examined yet.
    least: Option<Case>,
    /// Whether a suspect has been given the whole timeout. Only one ever is.
    is_settled: bool,
}

impl Evidence {
    pub(super) fn add_answer(&self, answer: &str) {
        // Writing on every call would make the threads of a search wait for each other.
        if !self.has_printed.load(Relaxed) {
            self.has_answered.store(true, Relaxed);
            self.has_printed
                .fetch_or(!answer.trim().is_empty(), Relaxed);
        }
    }

    pub(super) fn shows_hang(&self) -> bool {
        self.hangs.load(Relaxed)
    }

    pub(super) fn add_slow_answer(&self, case: &Case) {
        let mut least = lock(&self.least_slow);
        *least = least.iter().copied().chain([case.weight()]).min();
    }
}

pub(super) struct Auditor<'a> {
    pub(super) name: &'a str,
    pub(super) subject: &'a dyn Subject,
    pub(super) inputs: &'a Inputs,
    pub(super) cost: &'a Cost,
    pub(super) timeout: Duration,
    pub(super) evidence: &'a Evidence,
}

impl Auditor<'_> {
    /// An audit compares no answers, so it keeps only a little of the output.
    fn run(&self, case: &Case, mode: Mode, limit: Duration) -> Result<Execution> {
        self.subject.run(case, mode, limit, 1 << 10)
    }
    pub(super) fn add_failure(&self, case: &Case) -> Result<()> {
        if !is_small(case) {
            return Ok(());
        }
        let mut suspects = lock(&self.evidence.suspects);
        suspects.count += 1;
        if suspects
            .least
            .as_ref()
            .is_none_or(|it| case.weight() < it.weight())
        {
            suspects.least = Some(case.clone());
        }
        let is_due =
            suspects.count.is_multiple_of(FAILURES_TO_EXAMINE) || self.cost.quickest().is_none();
        drop(suspects);
        if is_due { self.check_it_ends() } else { Ok(()) }
    }

    /// Fails if the right program hangs on a small input.
    pub(super) fn check_it_ends(&self) -> Result<()> {
        let mut suspects = lock(&self.evidence.suspects);
        let is_worth_it = |case: &mut Case| {
            let grows = lock(&self.evidence.least_slow).is_some_and(|it| it < case.weight());
            !grows && (case.weight().numbers <= 4 || self.size_is_no_excuse(case))
        };
        let is_settled = suspects.is_settled;
        let Some(case) = suspects.least.take_if(|it| !is_settled && is_worth_it(it)) else {
            return Ok(());
        };
        let case = self.least_slow_form(case)?;
        if !self.size_is_no_excuse(&case) || case.weight().sum > SMALL_SUM_FOR_TIME {
            return Ok(());
        }
        let run = self.run(&case, Mode::Fresh, self.timeout)?;
        if run.end == End::Finished {
            // If no run has ended before, the program was only slow to start.
            if self.cost.quickest().is_none() {
                self.cost.forget_failures();
                self.cost.record(&case, true, Some(run.cpu), run.elapsed);
            }
        } else if run.end == End::TimedOut || case.weight().sum <= SMALL_SUM_FOR_SPACE {
            suspects.is_settled = true;
            self.evidence.hangs.store(true, Relaxed);
            let line =
                (run.end == End::TimedOut).then(|| self.subject.inspector().stopped_at(&case));
            let line = line.transpose()?.flatten();
            let error = run.error(&self.name, "on this small input", Some(&case.text()));
            let line =
                line.map(|(number, text)| format!("\nit was stopped at line {number}: {text}"));
            bail!("{error}{}", line.unwrap_or_default());
        }
        suspects.is_settled = true;
        Ok(())
    }

    /// Whether the case is too small for its size to be why it got no answer.
    fn size_is_no_excuse(&self, case: &Case) -> bool {
        !self.evidence.has_answered.load(Relaxed)
            || self.inputs.measure(case).iter().all(|&it| it <= TRIVIAL)
            || self.cost.has_answered_larger(case)
    }

    fn least_slow_form(&self, case: Case) -> Result<Case> {
        let failure = Failure::without_output(Kind::Timeout, "");
        let test = |case: &Case| {
            let limit = self.cost.slow_threshold().unwrap_or(SMALL_CASE);
            let run = self.run(case, Mode::Fastest, limit)?;
            if run.end == End::Finished {
                self.evidence.add_answer(&run.stdout.head);
                self.cost.record(case, true, Some(run.cpu), run.elapsed);
            }
            Ok(match is_exhausted(&run) {
                true => failure.clone().into(),
                false => Verdict::Pass,
            })
        };
        let start = Finding::new(case, failure.clone());
        Ok(shrink(self.inputs, start, Effort::LEAST, &test)?.case)
    }

    /// Fails if the right program has printed nothing so far, and prints nothing on many new cases
    /// either.
    pub(super) fn check_it_prints(&self) -> Result<()> {
        let has_printed = &self.evidence.has_printed;
        if has_printed.load(Relaxed) || !self.evidence.has_answered.load(Relaxed) {
            return Ok(());
        }
        let (started, mut silent) = (clock::now(), 0);
        let cases = self.inputs.repeatable_cases(200);
        for case in cases.take_while(|_| clock::since(started) < 5 * SMALL_CASE) {
            let run = self.run(&case, Mode::Fastest, SMALL_CASE)?;
            self.evidence.add_answer(&run.stdout.head);
            if has_printed.load(Relaxed) {
                return Ok(());
            }
            silent += usize::from(run.end == End::Finished);
        }
        let name = self.name;
        ensure!(
            silent == 0,
            "{name} has printed nothing for any input; it must print its answer to stdout"
        );
        Ok(())
    }
}
