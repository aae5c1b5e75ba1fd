//! The thread of an isolated call, as seen from outside. Only Linux shows one apart from the others.
//! Elsewhere a call is timed by the wall clock.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::stopwatch;

/// The most bytes that a call may add to its process. libFuzzer allows as much.
pub(super) const MOST_MEMORY: u64 = 2 << 30;

/// The kernel's number of the thread.
#[derive(Clone, Copy)]
pub(super) struct Thread(Option<i32>);

impl Thread {
    pub(super) fn current() -> Self {
        #[cfg(target_os = "linux")]
        return Self(Some(rustix::thread::gettid().as_raw_pid()));
        #[cfg(not(target_os = "linux"))]
        Self(None)
    }

    /// The only thread of the process with this number.
    #[cfg(unix)]
    pub(super) fn of(process: i32) -> Self {
        Self(cfg!(target_os = "linux").then_some(process))
    }

    fn folder(self) -> Option<PathBuf> {
        Some(format!("/proc/{0}/task/{0}", self.0?).into())
    }

    /// How many bytes the thread's process holds, or 0 where that is not known.
    pub(super) fn memory(self) -> u64 {
        let status = self
            .folder()
            .and_then(|it| fs::read_to_string(it.join("status")).ok());
        let kibibytes = status.and_then(|status| {
            let rest = status.split_once("VmRSS:")?.1;
            rest.split_whitespace().next()?.parse::<u64>().ok()
        });
        kibibytes.unwrap_or(0) << 10
    }

    /// Ends the thread's call as a crash would.
    pub(super) fn stop(self) {
        #[cfg(target_os = "linux")]
        self.0.into_iter().for_each(super::fatal::stop);
    }

    pub(super) fn cpu(self) -> Option<Duration> {
        let times = fs::read_to_string(self.folder()?.join("schedstat")).ok()?;
        Some(Duration::from_nanos(times.split(' ').next()?.parse().ok()?))
    }

    pub(super) fn is_runnable(self) -> bool {
        self.folder().is_some_and(|it| stopwatch::is_runnable(&it))
    }

    /// The address of the lock that the thread sleeps on, as the kernel writes it.
    pub(super) fn awaited_lock(self) -> Option<String> {
        let call = fs::read_to_string(self.folder()?.join("syscall")).ok()?;
        let mut words = call.split(' ');
        #[cfg(target_os = "linux")]
        words
            .next()
            .filter(|it| it.parse() == Ok(libc::SYS_futex))?;
        words.next().map(str::to_owned)
    }

    /// Keeps a thread that is left behind from slowing the others.
    pub(super) fn lower_priority(self) {
        #[cfg(target_os = "linux")]
        if let Some(thread) = self.0.and_then(rustix::process::Pid::from_raw) {
            _ = rustix::process::setpriority_process(Some(thread), 19);
        }
    }
}

/// Lets the stack of the main thread grow as deep as that of any thread which makes calls.
pub(super) fn deepen_main_stack() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit, setrlimit};
        let mut limit = getrlimit(Resource::Stack);
        let wanted = crate::system::parallel::STACK as u64;
        limit.current = limit.current.map(|it| it.max(wanted));
        _ = setrlimit(Resource::Stack, limit);
    }
}

/// The CPU time of the calling thread, or the greatest duration where that is not known.
pub(super) fn own_cpu() -> Duration {
    #[cfg(unix)]
    return Duration::try_from(rustix::time::clock_gettime(
        rustix::time::ClockId::ThreadCPUTime,
    ))
    .unwrap_or_default();
    #[cfg(not(unix))]
    Duration::MAX
}
