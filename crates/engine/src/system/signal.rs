//! What a Unix process does with a signal.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering;
use std::{io, mem, ptr};

use libc::{SIGHUP, SIGINT, SIGTERM, siginfo_t};

use super::interrupt::SIGNALS;

/// Counts SIGINT, SIGTERM and SIGHUP from now on, instead of dying of them. A signal that was inherited
/// as ignored, as under `nohup`, stays so.
pub fn listen() -> anyhow::Result<()> {
    extern "C" fn count(_: c_int, _: &siginfo_t, _: *mut c_void) {
        SIGNALS.fetch_add(1, Ordering::Relaxed);
    }
    extern "C" fn count_if_sent(signal: c_int, info: &siginfo_t, context: *mut c_void) {
        if is_from_a_process(info) {
            count(signal, info, context);
        }
    }
    for number in [SIGINT, SIGTERM, SIGHUP] {
        if !is_ignored(number) {
            handle(number, count)?;
        } else if number == SIGINT {
            // A shell's `&` ignores SIGINT to keep the terminal's Ctrl-C away, but `kill -INT` should
            // still work.
            handle(number, count_if_sent)?;
        }
    }
    Ok(())
}

type Handler = extern "C" fn(c_int, &siginfo_t, *mut c_void);

fn is_ignored(number: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, which is all that the call writes to.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(number, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Gives an ignored signal its default action back. It may be called between fork and exec.
pub fn stop_ignoring(number: c_int) {
    if is_ignored(number) {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(number, libc::SIG_DFL) };
    }
}

fn handle(number: c_int, handler: Handler) -> io::Result<()> {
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

fn is_from_a_process(info: &siginfo_t) -> bool {
    // SAFETY: the field is a plain number, which the kernel sets to 0 for signals of its own.
    unsafe { info.si_pid() != 0 }
}
