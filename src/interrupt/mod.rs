//! Ctrl-C. The first one ends the search, so that its findings can be printed; the second ends all work.

pub(crate) mod deadline;

use std::ffi::{c_int, c_void};
use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use libc::{SIGHUP, SIGINT, SIGTERM, siginfo_t};

static SIGNALS: AtomicU32 = AtomicU32::new(0);

/// Counts SIGINT, SIGTERM and SIGHUP from now on, instead of dying of them. One that was inherited
/// as ignored, as under `nohup`, stays so.
pub(crate) fn listen() -> anyhow::Result<()> {
    extern "C" fn count(_: c_int, _: &siginfo_t, _: *mut c_void) {
        SIGNALS.fetch_add(1, Ordering::Relaxed);
    }
    extern "C" fn count_if_sent(signal: c_int, info: &siginfo_t, context: *mut c_void) {
        if signal::is_from_a_process(info) {
            count(signal, info, context);
        }
    }
    for number in [SIGINT, SIGTERM, SIGHUP] {
        if !signal::is_ignored(number) {
            signal::handle(number, count)?;
        } else if number == SIGINT {
            // A script's `&` ignores it to keep the terminal's Ctrl-C away, but not `kill -INT`.
            signal::handle(number, count_if_sent)?;
        }
    }
    Ok(())
}

/// Whether the user has asked to stop.
pub(crate) fn requested() -> bool {
    SIGNALS.load(Ordering::Relaxed) > 0
}

/// Tells one piece of work, such as a run of a program, when to give up.
#[derive(Clone, Copy)]
pub(crate) struct Watch {
    signals_at_start: u32,
    deadline: Option<Instant>,
}

impl Watch {
    pub(crate) fn start() -> Self {
        let signals_at_start = SIGNALS.load(Ordering::Relaxed).min(1);
        Self {
            signals_at_start,
            deadline: deadline::current(),
        }
    }

    /// Fails if a signal came since the start, if there have been two in all, or at the [`deadline`].
    pub(crate) fn check(self) -> Result<(), Interrupted> {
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
pub(crate) struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// What a process does with a signal.
#[allow(unsafe_code)]
pub(crate) mod signal {
    use std::{io, mem, ptr};

    use super::{c_int, c_void, siginfo_t};

    type Handler = extern "C" fn(c_int, &siginfo_t, *mut c_void);

    pub(crate) fn is_ignored(number: c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, which is all that the call writes to.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(number, ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// Gives an ignored signal its default action back. It may be called between fork and exec.
    pub(crate) fn stop_ignoring(number: c_int) {
        if is_ignored(number) {
            // SAFETY: the default action runs no code of ours.
            unsafe { libc::signal(number, libc::SIG_DFL) };
        }
    }

    pub(super) fn handle(number: c_int, handler: Handler) -> io::Result<()> {
        // SAFETY: zeros are a valid `sigaction`, the handler has the type that SA_SIGINFO calls
        // for, and those of `listen` only touch an atomic.
        let result = unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = handler as libc::sighandler_t;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
            libc::sigaction(number, &action, ptr::null_mut())
        };
        (result == 0)
            .then_some(())
            .ok_or_else(io::Error::last_os_error)
    }

    pub(super) fn is_from_a_process(info: &siginfo_t) -> bool {
        // SAFETY: the field is a plain number, which the kernel sets to 0 for signals of its own.
        unsafe { info.si_pid() != 0 }
    }
}
