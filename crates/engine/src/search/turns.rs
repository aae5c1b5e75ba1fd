//! Whether a worker takes drawn or guided cases next.
//!
//! With a budget of cases, the earliest cases come first. With a budget of time, the first block does,
//! and then guided cases get their share of each worker's time.

use std::time::Duration;

use super::plan::{CasePosition, Plan};
use super::schedule::Preference;
use crate::input::BLOCK;
use crate::judge::timing::budget::{Budget, Mark};

/// Guided cases get this many times as much time as drawn ones, unless a problem's events steer the
/// drawn ones.
const GUIDED_SHARE: u32 = 3;

pub(super) struct Turns {
    budget: Budget,
    /// The guided cases' time as a multiple of the drawn ones', or `None` with a budget of cases.
    share: Option<u32>,
    end_of_first_block: CasePosition,
    /// The time on drawn and on guided cases, since guided ones began.
    spent: Option<[Duration; 2]>,
}

impl Turns {
    pub(super) fn new(plan: &Plan, budget: Budget, is_steered: bool) -> Self {
        let share = if is_steered { 1 } else { GUIDED_SHARE };
        Self {
            budget,
            share: plan.cases.is_none().then_some(share),
            end_of_first_block: (plan.block(0) + 1).saturating_mul(BLOCK) as CasePosition,
            spent: None,
        }
    }

    pub(super) fn preference(&self, spares_stored: bool) -> Preference {
        let is_due =
            |share: u32| (self.spent).is_some_and(|[drawn, guided]| guided <= share * drawn);
        Preference {
            spares_stored,
            is_guided: self.share.map(is_due),
            urgent_before: match self.budget.is_past(Mark::Halfway) {
                true => 0,
                false => self.end_of_first_block,
            },
        }
    }

    /// Counts the time that the cases from `start` on have taken.
    pub(super) fn charge(&mut self, is_guided: bool, start: CasePosition, time: Duration) {
        match &mut self.spent {
            Some(spent) => spent[usize::from(is_guided)] += time,
            None if start >= self.end_of_first_block || self.budget.is_past(Mark::Halfway) => {
                self.spent = Some(Default::default());
            }
            None => {}
        }
    }
}
