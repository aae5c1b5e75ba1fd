//! Ctrl-C. The first one ends the search, so that its findings can be printed; the second ends all work.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

static SIGNALS: AtomicU32 = AtomicU32::new(0);

/// Counts SIGINT, SIGTERM and SIGHUP from now on, instead of dying of them.
pub(crate) fn listen() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        SIGNALS.fetch_add(1, Ordering::Relaxed);
    })?)
}

/// Whether the user has asked to stop.
pub(crate) fn requested() -> bool {
    SIGNALS.load(Ordering::Relaxed) > 0
}

/// Tells one piece of work, such as a run of a program, when to give up.
#[derive(Clone, Copy)]
pub(crate) struct Watch {
    signals_at_start: u32,
}

impl Watch {
    pub(crate) fn start() -> Self {
        let signals_at_start = SIGNALS.load(Ordering::Relaxed).min(1);
        Self { signals_at_start }
    }

    /// Fails if a signal came since the start, or if there have been two in all.
    pub(crate) fn check(self) -> Result<(), Interrupted> {
        if SIGNALS.load(Ordering::Relaxed) > self.signals_at_start {
            return Err(Interrupted);
        }
        Ok(())
    }
}

/// The error of work that was cut short, mostly by Ctrl-C.
#[derive(Debug)]
pub(crate) struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}
