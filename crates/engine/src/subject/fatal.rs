//! The signals that would end the process in the middle of a call: a stack overflow, an abort or a
//! stray pointer. Such a call cannot be unwound, so its thread is kept in the handler for good.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Release;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{io, mem, ptr};

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGURG, siginfo_t};

use super::execution::Crash;
use crate::system::parallel::STACK;

/// The signals, by the names that a finding gives them. Nothing but [`stop`] sends the last.
const SIGNALS: [(c_int, &str); 7] = [
    (SIGABRT, "abort"),
    (SIGSEGV, "SIGSEGV"),
    (SIGBUS, "SIGBUS"),
    (SIGILL, "SIGILL"),
    (SIGFPE, "SIGFPE"),
    (SIGTRAP, "SIGTRAP"),
    (SIGURG, ""),
];

/// A fault is the number of a signal, or this.
const STACK_OVERFLOW: i32 = 99;
/// A forked call that has a fault exits with this much more.
pub(super) const FAULT_EXIT: i32 = 128;

/// What each of the signals did before.
static EARLIER: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();
static IS_FORK: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// During a call, where to note its fault, and the address at which its stack starts.
    static CALL: Cell<(*const AtomicI32, usize)> = const { Cell::new((ptr::null(), 0)) };
    static IS_PREPARED: Cell<bool> = const { Cell::new(false) };
}

/// The crash that a fault stands for. There is none if the call was [stopped](stop).
pub(super) fn crash(fault: i32) -> Option<Crash> {
    let error = match SIGNALS.iter().find(|it| it.0 == fault) {
        Some((SIGURG, _)) => return None,
        Some((_, name)) => (*name).to_owned(),
        None if fault == STACK_OVERFLOW => "stack overflow".to_owned(),
        None => format!("signal {fault}"),
    };
    Some(Crash {
        error,
        ..Crash::default()
    })
}

/// Makes a call, which must not unwind. If it has a fault, that goes to `fault`, and this never returns.
#[inline]
pub(super) fn guard<T>(fault: &AtomicI32, call: impl FnOnce() -> T) -> T {
    if !IS_PREPARED.replace(true) {
        prepare_thread();
    }
    let on_stack = 0u8;
    let outer = CALL.replace((fault, (&raw const on_stack).addr()));
    let result = call();
    // A call may come to its end on its way to being stopped.
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    while super::stepping::fault().is_some() {
        std::hint::spin_loop();
    }
    CALL.set(outer);
    result
}

#[cold]
fn prepare_thread() {
    const HANDLER_STACK: usize = 64 << 10;
    // SAFETY: zeros are a valid `sigaction` and `stack_t`. The handler has the type that SA_SIGINFO
    // calls for, and its stack is never freed.
    unsafe {
        EARLIER.get_or_init(|| {
            SIGNALS.map(|(signal, _)| {
                let [mut action, mut earlier]: [libc::sigaction; 2] = mem::zeroed();
                action.sa_sigaction = on_signal as Handler as libc::sighandler_t;
                action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
                libc::sigaction(signal, &action, &mut earlier);
                earlier
            })
        });
        // A stack that has overflowed has no room for the handler. Rust gives each thread a second
        // one, but not where `main` is libFuzzer's.
        let mut stack: libc::stack_t = mem::zeroed();
        libc::sigaltstack(ptr::null(), &mut stack);
        if stack.ss_flags & libc::SS_DISABLE != 0 {
            stack.ss_sp = Vec::leak(vec![0u8; HANDLER_STACK]).as_mut_ptr().cast();
            (stack.ss_size, stack.ss_flags) = (HANDLER_STACK, 0);
            libc::sigaltstack(&stack, ptr::null_mut());
        }
    }
}

type Handler = extern "C" fn(c_int, &siginfo_t, *mut c_void);

extern "C" fn on_signal(signal: c_int, info: &siginfo_t, context: *mut c_void) {
    let (fault, stack) = CALL.get();
    // SAFETY: `fault` is borrowed for as long as `CALL` holds it. The address is a plain number, the
    // context is the kernel's, and these functions of libc may be called from a handler.
    unsafe {
        let Some(fault) = fault.as_ref() else {
            return pass_on(signal, info, context);
        };
        let is_on_stack = stack.wrapping_sub(info.si_addr().addr()) < 2 * STACK;
        let is_overflow = is_on_stack && matches!(signal, SIGSEGV | SIGBUS);
        let number = if is_overflow { STACK_OVERFLOW } else { signal };
        if IS_FORK.load(Relaxed) {
            libc::_exit(FAULT_EXIT + number);
        }
        // The frames of this call are of no use to a fork, and to copy them would slow every one down.
        #[cfg(target_os = "linux")]
        if is_overflow {
            const ANY_PAGE: usize = 64 << 10;
            let start = info.si_addr().addr().next_multiple_of(ANY_PAGE);
            let length = (stack / ANY_PAGE * ANY_PAGE).saturating_sub(start);
            libc::madvise(start as _, length, libc::MADV_DONTFORK);
        }
        #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
        let number = {
            use super::stepping;
            let (context, guard) = (
                &mut *context.cast(),
                is_overflow.then(|| info.si_addr().addr()),
            );
            let goes_on = match signal {
                SIGTRAP => stepping::goes_on(context),
                SIGURG if stepping::fault().is_some() => true,
                _ => (is_overflow || signal == SIGURG) && stepping::start(number, guard, context),
            };
            if goes_on {
                return;
            }
            stepping::fault().unwrap_or(number)
        };
        fault.store(number, Release);
        loop {
            libc::pause();
        }
    }
}

/// Treats a signal that came outside a call as it would have been treated without this module.
fn pass_on(signal: c_int, info: &siginfo_t, context: *mut c_void) {
    let place = SIGNALS.iter().position(|it| it.0 == signal);
    let Some(earlier) = EARLIER.get().zip(place).map(|(all, at)| &all[at]) else {
        return;
    };
    // SAFETY: a handler that was installed with SA_SIGINFO has this type, and any other action is put
    // back as it was.
    unsafe {
        if earlier.sa_flags & libc::SA_SIGINFO != 0 && earlier.sa_sigaction > libc::SIG_IGN {
            let handler = mem::transmute::<libc::sighandler_t, Handler>(earlier.sa_sigaction);
            handler(signal, info, context);
        } else if signal != SIGURG {
            libc::sigaction(signal, earlier, ptr::null_mut());
            libc::raise(signal);
        }
    }
}

/// Keeps the calling thread away from the memory of a crashed one, which may hold the lock on it. glibc
/// keeps a few freed blocks of each small size for each thread, and this uses them up.
pub(super) fn drop_cached_blocks() {
    for size in (8..=1032).step_by(16).flat_map(|size| [size; 8]) {
        mem::forget(std::hint::black_box(Vec::<u8>::with_capacity(size)));
    }
}

/// Keeps the thread with this number of the kernel's in the handler, if it is in a call.
#[cfg(target_os = "linux")]
pub(super) fn stop(thread: i32) {
    // SAFETY: the call takes only numbers, and fails if the thread has ended.
    unsafe { libc::syscall(libc::SYS_tgkill, libc::getpid(), thread, SIGURG) };
}

/// Runs a task in a copy of this process, which has only the calling thread. Gives the copy's number.
pub(super) fn fork(task: impl FnOnce()) -> io::Result<i32> {
    // SAFETY: the copy never returns from here. It may find a lock that another thread held, and then
    // waits until it is killed, as a call that hangs does.
    unsafe {
        // The `fork` of glibc waits for every lock of `malloc`, and a thread that has overflowed its
        // stack may well hold one.
        #[cfg(target_os = "linux")]
        let child = libc::syscall(
            libc::SYS_clone,
            libc::SIGCHLD as libc::c_long,
            0usize,
            0usize,
            0usize,
            0usize,
        ) as i32;
        #[cfg(not(target_os = "linux"))]
        let child = libc::fork();
        if child == 0 {
            IS_FORK.store(true, Relaxed);
            _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(task));
            libc::_exit(0);
        }
        (child > 0)
            .then_some(child)
            .ok_or_else(io::Error::last_os_error)
    }
}
