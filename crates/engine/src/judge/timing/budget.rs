//! Where the time of a command goes.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{CHECK_SHARE, HEAVY, is_small};
use crate::case::Case;
use crate::system::{clock, deadline};

/// A point in the course of a command, in hundredths of its budget. The search ends at 100.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    /// Stored cases no longer come first. A lone worker may begin a long run that cannot wait.
    HeadStart = 25,
    /// Or any long run.
    Halfway = 50,
    /// The largest passes so far go through the sanitizer.
    Review = 60,
    /// No more large cases are made.
    LastLarge = 90,
    /// A large case that is still running is given up.
    LastRun = 106,
    /// So is a second look at a pass.
    LastCheck = 113,
    /// So is the examination of a slow case, unless it looks like a hang.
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

/// Each worker has a copy.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) total: Option<Duration>,
    started: Instant,
    /// What this worker has spent on each kind of [`Check`].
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

    /// `None` with no budget of time.
    pub(crate) fn at(&self, mark: Mark) -> Option<Instant> {
        let time = (self.total? / 100).checked_mul(mark as u32)?;
        self.started.checked_add(time)
    }

    pub(crate) fn is_past(&self, mark: Mark) -> bool {
        deadline::has_passed(self.at(mark))
    }

    /// The deadline for work that begins now, and gets one part in so many of the budget, but no
    /// less than half a second.
    pub(crate) fn slice(&self, parts: u32) -> Option<Instant> {
        clock::now().checked_add((self.total? / parts).max(Duration::from_millis(500)))
    }

    /// Makes the check if its share of the time allows, given what the case itself `took`.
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
