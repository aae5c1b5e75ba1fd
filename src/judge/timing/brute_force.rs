//! Keeps the cases that are too large for a brute force from using up a search's time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use sharkfuzz_problems::Weight;

use super::{BRUTE_FORCE_REST, BRUTE_FORCE_SHARE};
use crate::case::Case;
use crate::clock;
use crate::execution::{End, Execution};
use crate::parallel::lock;

pub(crate) struct BruteForce {
    pub(crate) timeout: Duration,
    /// How to get smaller cases.
    advice: String,
    history: Mutex<History>,
}

#[derive(Default)]
struct History {
    quickest: Option<Duration>,
    /// The most numbers, and the greatest sum, of any case that was answered.
    answered: (usize, u128),
    too_slow: Vec<Weight>,
    resting_until: Option<Instant>,
    skipped: u64,
}

impl History {
    /// Time may grow with the count of numbers or with their size, so both must be as large.
    fn is_hopeless(&self, case: Weight) -> bool {
        let is_largest_yet = case.numbers > self.answered.0 || case.sum > self.answered.1;
        let is_resting =
            self.quickest.is_some() && self.resting_until.is_some_and(|until| clock::now() < until);
        let is_as_large = |slow: &Weight| case.numbers >= slow.numbers && case.sum >= slow.sum / 2;
        (is_resting && is_largest_yet) || self.too_slow.iter().any(is_as_large)
    }
}

impl BruteForce {
    /// `startup` is what a run takes at least, if that is known.
    pub(crate) fn new(timeout: Duration, startup: Option<Duration>, advice: String) -> Self {
        let history = Mutex::new(History {
            quickest: startup,
            ..History::default()
        });
        Self {
            timeout,
            advice,
            history,
        }
    }

    /// Calls `run` with a time limit. `None` if the case is skipped, or did not end in time.
    pub(crate) fn run(
        &self,
        case: &Case,
        run: impl FnOnce(Duration) -> Result<Execution>,
    ) -> Result<Option<Execution>> {
        let (mut limit, weight) = (self.timeout, case.weight());
        // A file that the user chose gets the whole timeout.
        if case.file().is_none_or(|file| file.is_fixed) {
            let mut history = lock(&self.history);
            if history.is_hopeless(weight) {
                history.skipped += 1;
                return Ok(None);
            }
            let share = self.timeout / BRUTE_FORCE_SHARE;
            // Until one case is answered, it may just be slow to start.
            limit = limit.min(
                history
                    .quickest
                    .map_or(3 * share, |quickest| share + 3 * quickest),
            );
        }
        let run = run(limit)?;
        let mut history = lock(&self.history);
        if run.end == End::TimedOut {
            history.skipped += 1;
            history.too_slow.push(weight);
            history.resting_until = Some(clock::now() + limit * BRUTE_FORCE_REST);
            return Ok(None);
        }
        history.quickest = Some(history.quickest.unwrap_or(run.elapsed).min(run.elapsed));
        history.answered = (
            history.answered.0.max(weight.numbers),
            history.answered.1.max(weight.sum),
        );
        Ok(Some(run))
    }

    pub(crate) fn remark(&self, name: &str) -> Option<String> {
        let history = lock(&self.history);
        let least = history.too_slow.iter().map(|weight| weight.numbers).min()?;
        let (skipped, advice) = (history.skipped, &self.advice);
        let cases = if skipped == 1 {
            "case was"
        } else {
            "cases were"
        };
        Some(format!(
            "{name} is too slow on an input of {least} numbers, so {skipped} large {cases} skipped; {advice}"
        ))
    }
}
