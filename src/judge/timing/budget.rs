//! Where one worker's time goes.

use std::time::{Duration, Instant};

use super::{CHECK_SHARE, HEAVY, is_small};
use crate::case::Case;
use crate::clock;

/// A second run of a case that has passed.
#[derive(Clone, Copy)]
pub(crate) enum Check {
    Fresh,
    Sanitized,
}

pub(crate) struct Budget {
    total: Option<Duration>,
    started: Instant,
    /// Spent on what is not charged, such as confirming a failure.
    refunded: Duration,
    /// For each kind of [`Check`].
    checks: [Duration; 2],
}

impl Budget {
    pub(crate) fn start(total: Option<Duration>) -> Self {
        Self {
            total,
            started: clock::now(),
            refunded: Duration::ZERO,
            checks: [Duration::ZERO; 2],
        }
    }

    /// A budget for one round of the checks that follow a search of this length.
    pub(crate) fn after_search(searched: Duration) -> Self {
        Self::start(Some(
            (searched / CHECK_SHARE).max(Duration::from_millis(500)),
        ))
    }

    pub(crate) fn elapsed(&self) -> Duration {
        clock::since(self.started).saturating_sub(self.refunded)
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.total.is_some_and(|total| self.elapsed() >= total)
    }

    pub(crate) fn free_of_charge<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = clock::now();
        let result = work();
        self.refund(clock::since(started));
        result
    }

    pub(super) fn refund(&mut self, time: Duration) {
        self.refunded += time;
    }

    /// Makes the check if its share of the time allows, given what the case itself `took`.
    pub(crate) fn check<T>(
        &mut self,
        check: Check,
        case: &Case,
        took: Duration,
        run: impl FnOnce() -> T,
    ) -> Option<T> {
        let spent = self.checks[check as usize];
        let counted = match check {
            // No warm pass is trusted until one has been checked.
            Check::Fresh if spent.is_zero() && is_small(case) => None,
            // Overflows need size, so small cases leave some of the share to large ones.
            Check::Sanitized if is_small(case) => Some(spent * 5 / 4),
            _ => Some(spent),
        };
        if counted.is_some_and(|spent| (spent + took) * CHECK_SHARE >= self.elapsed() + HEAVY) {
            return None;
        }
        let started = clock::now();
        let result = run();
        self.checks[check as usize] += clock::since(started);
        Some(result)
    }
}
