//! The time that a command may take, and the deadlines that follow from it.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::account::{self, Account, Part};
use crate::case::Case;
use crate::judge::timing::is_small;
use crate::system::{clock, deadline};

/// Fresh runs that check warm ones, and sanitized runs, each get one part in this many of the time.
const CHECK_SHARE: u32 = 10;

/// A check's share is worked out as if the search had begun this much earlier.
const ADVANCE: Duration = Duration::from_millis(50);

/// A point in the course of a command, in hundredths of its budget. The search ends at 100.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    /// A lone worker may begin a long run that cannot wait.
    HeadStart = 25,
    /// A lone worker may begin any long run.
    Halfway = 50,
    /// The largest passes so far go through the sanitizer.
    Review = 60,
    /// A large case that is still running is given up.
    LastRun = 106,
    /// A recheck of a pass that is still running is given up.
    LastCheck = 113,
    /// The examination of a slow case is given up, unless the case looks like a hang.
    LastExamination = 130,
    /// Findings are reported as far as they have been shrunk.
    LastShrink = 135,
}

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) total: Option<Duration>,
    started: Instant,
}

impl Budget {
    pub(crate) fn start(total: Option<Duration>) -> Self {
        Self {
            total,
            started: clock::now(),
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

    /// Runs a second time a case that has passed, if this worker's share for that `part` allows, given
    /// what the case itself `took`.
    pub(crate) fn check<T>(
        &self,
        part: Part,
        case: &Case,
        took: Duration,
        run: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        let (spent, elapsed) = (Account::current().of(part), self.elapsed());
        let is_affordable = |spent| (spent + took) * CHECK_SHARE < elapsed + ADVANCE;
        let end = match part {
            // No warm pass is trusted until one has been checked.
            Part::Fresh if spent.is_zero() && is_small(case) => None,
            _ if !is_affordable(spent) => return Ok(None),
            // Overflows need size, so small cases leave some of the share to large ones.
            Part::Sanitized if !is_affordable(spent * 5 / 4) && is_small(case) => return Ok(None),
            _ => self.at(Mark::LastCheck),
        };
        account::charge(part, || deadline::attempt(end, run))
    }

    /// Whether this worker may examine another slow case that is unlikely to show anything new.
    pub(crate) fn affords_examining(&self) -> bool {
        let spent = Account::current().of(Part::Examining);
        self.total.is_none_or(|total| spent < total / 4)
    }
}
