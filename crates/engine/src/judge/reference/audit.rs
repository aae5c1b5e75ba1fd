//! Tells a faulty right program from one that is merely slow, or that has nothing to print.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use sharkfuzz_describe::Weight;

use super::driver::AnswerRecord;
use crate::case::Case;
use crate::input::Inputs;
use crate::input::file::is_generated;
use crate::judge::timing::examine::shrink_while_slow;
use crate::judge::timing::{SMALL_CASE, is_small};
use crate::schedule::waits::Waits;
use crate::subject::Subject;
use crate::subject::execution::{End, Execution, Mode, is_stack_overflow};
use crate::system::clock;
use crate::system::parallel::lock;

/// Node.js throws a plain `RangeError` for a recursion that is too deep, so only its message tells.
const NODE_STACK_ERROR: &str = "Maximum call stack size exceeded";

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
    /// The weight of the simplest case that is known to be slow for its size. No heavier one is a
    /// suspect.
    least_slow: Mutex<Option<Weight>>,
    /// Whether a suspect has been given the whole timeout. Only one ever is.
    is_settled: Mutex<bool>,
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

    pub(super) fn add_slow(&self, case: &Case) {
        let mut least = lock(&self.least_slow);
        *least = least.iter().copied().chain([case.weight()]).min();
    }
}

pub(super) struct Auditor<'a> {
    pub(super) name: &'a str,
    pub(super) preface: &'a str,
    pub(super) subject: &'a dyn Subject,
    pub(super) inputs: &'a Inputs,
    pub(super) waits: &'a Waits,
    pub(super) record: &'a AnswerRecord,
    pub(super) timeout: Duration,
    pub(super) evidence: &'a Evidence,
}

impl Auditor<'_> {
    /// An audit compares no answers, so it keeps only a little of the output.
    fn run(&self, case: &Case, mode: Mode, limit: Duration) -> Result<Execution> {
        self.subject.run(case, mode, limit, 1 << 10)
    }

    /// Takes a case that got no answer, and fails if it shows that the right program hangs.
    pub(super) fn check_it_ends(&self, case: &Case) -> Result<()> {
        let weight = case.weight();
        let is_suspect = || match self.evidence.has_answered.load(Relaxed) {
            true if weight.sum <= SMALL_SUM_FOR_SPACE && weight.numbers <= 4 => true,
            true => weight.sum <= SMALL_SUM_FOR_TIME && self.size_is_no_excuse(case),
            false => true,
        };
        let Ok(mut is_settled) = self.evidence.is_settled.try_lock() else {
            return Ok(());
        };
        let grows = lock(&self.evidence.least_slow).is_some_and(|it| it <= weight);
        if *is_settled || grows || !is_small(case) || !is_suspect() {
            return Ok(());
        }
        let case = self.least_slow_form(case)?;
        if !self.size_is_no_excuse(&case) || case.weight().sum > SMALL_SUM_FOR_TIME {
            self.evidence.add_slow(&case);
            return Ok(());
        }
        let run = self.run(&case, Mode::Fresh, self.timeout)?;
        *is_settled = true;
        if run.end == End::Finished {
            self.waits.add_answer(&case, &run);
        } else if run.end == End::TimedOut || case.weight().sum <= SMALL_SUM_FOR_SPACE {
            self.evidence.hangs.store(true, Relaxed);
            let line =
                (run.end == End::TimedOut).then(|| self.subject.inspector().stopped_at(&case));
            let line = line.transpose()?.flatten();
            let error = run.error(&self.name, "on this small input", Some(&case.shown()));
            let line =
                line.map(|(number, text)| format!("\nit was stopped at line {number}: {text}"));
            let preface = if is_generated(&case) {
                self.preface
            } else {
                ""
            };
            bail!("{preface}{error}{}", line.unwrap_or_default());
        }
        Ok(())
    }

    /// Whether the case is too small for its size to be why it got no answer.
    fn size_is_no_excuse(&self, case: &Case) -> bool {
        !self.evidence.has_answered.load(Relaxed)
            || self.inputs.measure(case).iter().all(|&it| it <= TRIVIAL)
            || self.record.has_answered_larger(case)
    }

    fn least_slow_form(&self, case: &Case) -> Result<Case> {
        let is_slow = |case: &Case| {
            let limit = self.waits.brief().unwrap_or(SMALL_CASE);
            let run = self.run(case, Mode::Fastest, limit)?;
            if run.end == End::Finished {
                self.evidence.add_answer(&run.stdout.head);
                self.waits.add_answer(case, &run);
                self.record.add_answer(case);
            }
            Ok(is_exhausted(&run))
        };
        Ok(shrink_while_slow(self.inputs, case, &is_slow)?.case)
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
