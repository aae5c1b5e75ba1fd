//! The time that a search may spend on making and running large cases.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::BLOCK;
use crate::system::deadline;

/// An account of time, which all clones share. The default one never runs out.
#[derive(Clone, Default)]
pub struct Allowance {
    /// The total for the first block, which takes the sizes to their limits, and the total for later
    /// blocks.
    totals: Option<[Duration; 2]>,
    /// The time at which the allowance runs out, however little is spent.
    end: Option<Instant>,
    /// The time spent, in microseconds.
    spent: Arc<AtomicU64>,
}

impl Allowance {
    pub fn new(first_block: Duration, later: Duration, end: Option<Instant>) -> Self {
        Self {
            totals: Some([first_block, later]),
            end,
            ..Self::default()
        }
    }

    pub fn charge(&self, time: Duration) {
        self.spent.fetch_add(time.as_micros() as u64, Relaxed);
    }

    pub(crate) fn renew(&self) {
        self.spent.store(0, Relaxed);
    }

    /// Whether no time is left for a large case at this place of the search.
    pub(crate) fn is_spent(&self, position: i64) -> bool {
        let total = |totals: [Duration; 2]| totals[usize::from(position >= BLOCK as i64)];
        let spent = u128::from(self.spent.load(Relaxed));
        let is_over = |totals| spent > total(totals).as_micros() || deadline::has_passed(self.end);
        spent > 0 && self.totals.is_some_and(is_over)
    }
}
