//! Where the time of a command goes.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{CHECK_SHARE, HEAVY, is_small};
use crate::case::Case;
use crate::system::{clock, deadline};

/// A point in the course of a command, in hundredths of its budget. The search ends at 100.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    /// Stored cases no longer come first, and a lone worker may begin a long run that cannot wait.
    HeadStart = 25,
    /// A lone worker may begin any long run, and the first block no longer comes before guided cases.
    Halfway = 50,
    /// The largest passes so far go through the sanitizer.
    Review = 60,
    /// No more large cases are made.
    LastLarge = 90,
    /// A large case that is still running is given up.
    LastRun = 106,
    /// A recheck of a pass that is still running is given up.
    LastCheck = 113,
    /// The examination of a slow case is given up, unless the case looks like a hang.
    LastExamination = 130,
    /// Findings are reported as far as they have been shrunk.
    LastShrink = 135,
}

/// A second run of a case that has passed.
#[derive(Clone, Copy)]
pub(crate) enum Recheck {
    Fresh,
    Sanitized,
}

/// The time that a command may take. Each worker has its own copy, which counts that worker's rechecks.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) total: Option<Duration>,
    started: Instant,
    /// What this worker has spent on each kind of [`Recheck`].
    checks: [Duration; 2],
}

impl Budget {
    pub(crate) fn start(total: Option<Duration>) -> Self {
        Self {
            total,
            started: clock::now(),
            checks: [Duration::ZERO; 2],
        }
    }

    /// A budget for one round of the checks that follow a search.
    pub(crate) fn for_review(&self) -> Self {
        let share = self.elapsed() / CHECK_SHARE;
        Self::start(Some(share.max(Duration::from_millis(500))))
    }

    pub(crate) fn elapsed(&self) -> Duration {
        clock::since(self.started)
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.total.is_some_and(|total| self.elapsed() >= total)
    }

    /// The time at which the mark is reached, or `None` if there is no budget of time.
    pub(crate) fn at(&self, mark: Mark) -> Option<Instant> {
        let time = (self.total? / 100).checked_mul(mark as u32)?;
        self.started.checked_add(time)
    }

    pub(crate) fn is_past(&self, mark: Mark) -> bool {
        deadline::has_passed(self.at(mark))
    }

    /// The deadline for work that begins now. The work gets the budget divided by `parts`, but at least
    /// half a second.
    pub(crate) fn slice(&self, parts: u32) -> Option<Instant> {
        clock::now().checked_add((self.total? / parts).max(Duration::from_millis(500)))
    }

    /// Runs the recheck if its share of the time allows, given what the case itself `took`.
    pub(crate) fn check<T>(
        &mut self,
        check: Recheck,
        case: &Case,
        took: Duration,
        run: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        let (spent, started) = (self.checks[check as usize], clock::now());
        let is_affordable = |spent| (spent + took) * CHECK_SHARE < started - self.started + HEAVY;
        let end = match check {
            // No warm pass is trusted until one has been checked.
            Recheck::Fresh if spent.is_zero() && is_small(case) => None,
            _ if !is_affordable(spent) => return Ok(None),
            // Overflows need size, so small cases leave some of the share to large ones.
            Recheck::Sanitized if !is_affordable(spent * 5 / 4) && is_small(case) => {
                return Ok(None);
            }
            _ => self.at(Mark::LastCheck),
        };
        let result = deadline::attempt(end, run);
        self.checks[check as usize] += clock::since(started);
        result
    }
}
