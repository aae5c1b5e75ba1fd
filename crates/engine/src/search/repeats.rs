//! Spares a program the inputs that it has already had.

use std::collections::HashSet;

use foldhash::fast::FixedState;

use crate::case::Case;

/// One in this many repeats is run all the same, since a program may fail only now and then.
const RUN_AGAIN: u64 = 64;
const MOST_REMEMBERED: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Repeats {
    seen: HashSet<u64, FixedState>,
    count: u64,
}

impl Repeats {
    /// Notes the case. A stored one counts as new, since it has a file to report.
    pub(super) fn is_new(&mut self, case: &Case) -> bool {
        if self.seen.len() == MOST_REMEMBERED {
            self.seen.clear();
        }
        self.seen.insert(case.fingerprint()) || case.file().is_some()
    }

    /// Whether to run a case that is not new.
    pub(super) fn is_due_again(&mut self) -> bool {
        self.count += 1;
        self.count.is_multiple_of(RUN_AGAIN)
    }
}
