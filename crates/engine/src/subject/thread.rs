//! The thread of an isolated call, as seen from outside. Only Linux shows one apart from the others.
//! Elsewhere a call is timed by the wall clock.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::stopwatch;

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

    fn folder(self) -> Option<PathBuf> {
        Some(format!("/proc/self/task/{}", self.0?).into())
    }

    pub(super) fn cpu(self) -> Option<Duration> {
        let times = fs::read_to_string(self.folder()?.join("schedstat")).ok()?;
        Some(Duration::from_nanos(times.split(' ').next()?.parse().ok()?))
    }

    pub(super) fn is_runnable(self) -> bool {
        self.folder().is_some_and(|it| stopwatch::is_runnable(&it))
    }

    /// Keeps a thread that is left behind from slowing the others.
    pub(super) fn lower_priority(self) {
        #[cfg(target_os = "linux")]
        if let Some(thread) = self.0.and_then(rustix::process::Pid::from_raw) {
            _ = rustix::process::setpriority_process(Some(thread), 19);
        }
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
