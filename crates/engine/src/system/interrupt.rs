//! Ctrl-C. The first one ends the search, so that its findings can be printed; the second ends all work.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use super::deadline;
pub use super::deadline::Interrupted;

/// How many signals have asked this process to stop.
pub(super) static SIGNALS: AtomicU32 = AtomicU32::new(0);

/// Whether the user has asked to stop.
pub fn requested() -> bool {
    SIGNALS.load(Ordering::Relaxed) > 0
}

/// Tells one piece of work, such as a run of a program, when to give up.
#[derive(Clone, Copy)]
pub struct Watch {
    signals_at_start: u32,
    deadline: Option<Instant>,
}

impl Watch {
    pub fn start() -> Self {
        let signals_at_start = SIGNALS.load(Ordering::Relaxed).min(1);
        Self {
            signals_at_start,
            deadline: deadline::current(),
        }
    }

    /// Fails if a signal came since the start, if there have been two in all, or at the [`deadline`].
    pub fn check(self) -> Result<(), Interrupted> {
        if SIGNALS.load(Ordering::Relaxed) > self.signals_at_start
            || deadline::has_passed(self.deadline)
        {
            return Err(Interrupted);
        }
        Ok(())
    }
}
