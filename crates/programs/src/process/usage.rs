//! Measures the CPU time and the memory of a process, with all that it has started.

use std::time::Duration;

use rustix::process::{Pid, getpid};
use sharkfuzz_engine::subject::stopwatch::is_runnable;

use super::procfs;

#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) cpu: Duration,
    /// Peak resident bytes.
    pub(crate) memory: u64,
}

impl Usage {
    /// Joins two measures of one run, each of which may have missed a part.
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            memory: self.memory.max(other.memory),
        }
    }
}

/// The usage of a running process and its descendants, and whether any of them wants a core. Only
/// CPU time beyond `baseline` counts.
pub(crate) fn sample(root: Pid, baseline: Duration) -> (Usage, bool) {
    let (mut total, mut runnable) = (Usage::default(), false);
    let mut pending = vec![root];
    while let Some(pid) = pending.pop() {
        total.cpu += [cpu(pid), procfs::reaped_cpu(pid)].iter().flatten().sum();
        total.memory += procfs::peak_memory(pid).unwrap_or(0);
        for thread in procfs::threads(pid) {
            runnable = runnable || is_runnable(&thread);
            pending.extend(procfs::children(&thread));
        }
    }
    total.cpu = total.cpu.saturating_sub(baseline);
    (total, runnable)
}

/// The kernel's account of a child that has ended and is not yet reaped.
pub(crate) fn at_exit(pid: Pid) -> Option<Usage> {
    let account = native::account(pid)?;
    let time = |it: libc::timeval| Duration::new(it.tv_sec as u64, it.tv_usec as u32 * 1000);
    let peak = (account.ru_maxrss as u64) << 10;
    // The child began as a copy of this process, so only a peak above ours is surely its own.
    let is_its_own = procfs::peak_memory(getpid()).is_some_and(|ours| peak > ours + (1 << 20));
    Some(Usage {
        cpu: time(account.ru_utime) + time(account.ru_stime),
        memory: if is_its_own { peak } else { 0 },
    })
}

pub(crate) use native::cpu;

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod native {
    use std::{mem, ptr};

    use super::{Duration, Pid};

    /// The CPU time of all threads that a process has had.
    pub(crate) fn cpu(pid: Pid) -> Option<Duration> {
        let mut clock = 0;
        // SAFETY: zeros are a valid `timespec`, and each call writes only to the local it is given.
        let time = unsafe {
            let mut time: libc::timespec = mem::zeroed();
            let is_read = libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0;
            is_read.then_some(time)?
        };
        Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    /// The usage of an ended child. Only the bare system call gives that without reaping the child.
    pub(super) fn account(pid: Pid) -> Option<libc::rusage> {
        let (id, no_info) = (pid.as_raw_pid(), ptr::null_mut::<libc::siginfo_t>());
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: zeros are a valid `rusage`, which is all that the call writes to.
        unsafe {
            let mut account: libc::rusage = mem::zeroed();
            let place = &raw mut account;
            let result = libc::syscall(libc::SYS_waitid, libc::P_PID, id, no_info, options, place);
            (result == 0).then_some(account)
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod native {
    use super::{Duration, Pid};

    pub(crate) fn cpu(_: Pid) -> Option<Duration> {
        None
    }

    pub(super) fn account(_: Pid) -> Option<libc::rusage> {
        None
    }
}
