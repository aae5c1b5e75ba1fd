//! Ctrl-C. The first one ends the search, so that its findings can be printed; the second ends all work.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use super::deadline;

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

/// The error of work that was cut short, by Ctrl-C or for lack of time.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}
