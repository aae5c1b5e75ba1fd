//! Gets answers from the user's right program, which is often a brute force, without letting the
//! cases that are too large for it use up the search's time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use sharkfuzz_problems::Weight;

use super::case::Origin;
use super::helper::Helper;
use super::{Case, excerpt, shown};
use crate::parallel::lock;
use crate::program::{End, Mode};
use crate::verdict::same_tokens;

/// On a case that the user did not ask for, it gets this fraction of the timeout, and time to start.
const PATIENCE: u32 = 10;

/// After time was lost on a case, none larger than those answered is tried for this many times as long.
const REST: u32 = 5;

pub(super) struct Reference {
    pub(super) helper: Helper,
    pace: Mutex<Pace>,
}

#[derive(Default)]
struct Pace {
    quickest: Option<Duration>,
    /// The most numbers, and the greatest sum, of any case that was answered.
    answered: (usize, u128),
    too_slow: Vec<Weight>,
    resting_until: Option<Instant>,
    skipped: u64,
}

impl Pace {
    /// Time may grow with the count of numbers or with their size, so both must be as large.
    fn is_hopeless(&self, case: Weight) -> bool {
        let is_new_ground = case.numbers > self.answered.0 || case.sum > self.answered.1;
        let is_resting = self.quickest.is_some()
            && self
                .resting_until
                .is_some_and(|until| Instant::now() < until);
        let is_as_large = |slow: &Weight| case.numbers >= slow.numbers && case.sum >= slow.sum / 2;
        (is_resting && is_new_ground) || self.too_slow.iter().any(is_as_large)
    }
}

impl Reference {
    pub(super) fn new(helper: Helper) -> Self {
        Self {
            helper,
            pace: Mutex::default(),
        }
    }

    pub(super) fn answer(&self, case: &Case) -> Result<Option<String>> {
        let (mut job, weight) = (self.helper.job(case.text()), case.weight());
        if !matches!(case.origin, Origin::Given(_)) {
            let mut pace = lock(&self.pace);
            if pace.is_hopeless(weight) {
                pace.skipped += 1;
                return Ok(None);
            }
            let patience = job.timeout / PATIENCE;
            // Until one case is answered, it may just be slow to start.
            job.timeout = job.timeout.min(
                pace.quickest
                    .map_or(3 * patience, |quickest| patience + 3 * quickest),
            );
        }
        let run = self.helper.run_fast(&job)?;
        let mut pace = lock(&self.pace);
        if run.end == End::TimedOut {
            pace.skipped += 1;
            pace.too_slow.push(weight);
            pace.resting_until = Some(Instant::now() + job.timeout * REST);
            return Ok(None);
        }
        pace.quickest = Some(
            pace.quickest
                .map_or(run.elapsed, |quickest| quickest.min(run.elapsed)),
        );
        pace.answered = (
            pace.answered.0.max(weight.numbers),
            pace.answered.1.max(weight.sum),
        );
        self.helper
            .output(run, &on(case), Some(case.text()))
            .map(Some)
    }

    /// The answer of a fresh process, which another run must bear out. `is_as_good` tells whether
    /// two different outputs may both be right.
    pub(super) fn confirmed_answer(
        &self,
        case: &Case,
        is_as_good: impl Fn(&str, &str) -> Result<bool>,
    ) -> Result<Option<String>> {
        let (helper, job) = (&self.helper, self.helper.job(case.text()));
        let fresh = || match helper.run(&job, Mode::Fresh)? {
            run if run.end == End::TimedOut => Ok(None),
            run => helper.output(run, &on(case), Some(case.text())).map(Some),
        };
        let Some(answer) = fresh()? else {
            return Ok(None);
        };
        if helper.program()?.is_warm() {
            let warm = helper.run(&job, Mode::Fastest)?;
            if warm.end == End::Finished && same_tokens(&warm.stdout.head, &answer) {
                return Ok(Some(answer));
            }
            helper.fall_back()?;
        }
        match fresh()? {
            Some(other) if !same_tokens(&answer, &other) && !is_as_good(&answer, &other)? => bail!(
                "{helper} prints `{}` in one run and `{}` in another {}:\n{}",
                excerpt(answer.trim()),
                excerpt(other.trim()),
                on(case),
                shown(case.text())
            ),
            _ => Ok(Some(answer)),
        }
    }

    /// `advice` says how to get smaller cases.
    pub(super) fn remark(&self, advice: &str) -> Option<String> {
        let pace = lock(&self.pace);
        let least = pace.too_slow.iter().map(|weight| weight.numbers).min()?;
        let (helper, skipped) = (&self.helper, pace.skipped);
        let cases = if skipped == 1 {
            "case was"
        } else {
            "cases were"
        };
        Some(format!(
            "{helper} is too slow on an input of {least} numbers, so {skipped} large {cases} skipped; {advice}"
        ))
    }
}

fn on(case: &Case) -> String {
    match &case.origin {
        Origin::Fixed { name, .. } | Origin::Given(name) => format!("on {name}"),
        Origin::Made => "on this input".to_owned(),
    }
}
