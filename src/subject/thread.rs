//! The thread of an isolated call, as seen from outside. Only Linux shows one apart from the others.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;
use rustix::time::{ClockId, clock_gettime};

use super::stopwatch;

#[derive(Clone, Copy)]
pub(super) struct Thread(Option<Pid>);

impl Thread {
    pub(super) fn current() -> Self {
        #[cfg(target_os = "linux")]
        return Self(Some(rustix::thread::gettid()));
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
        if self.0.is_some() {
            _ = rustix::process::setpriority_process(self.0, 19);
        }
    }
}

/// The CPU time of the calling thread.
pub(super) fn own_cpu() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}
