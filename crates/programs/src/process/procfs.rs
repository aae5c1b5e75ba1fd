//! What Linux shows of a process in `/proc`. Elsewhere, all of this comes up empty.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

/// The folders of a process's threads, oldest first.
pub(crate) fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    let threads = fs::read_dir(format!("/proc/{pid}/task"));
    threads.into_iter().flatten().flatten().map(|it| it.path())
}

pub(crate) fn thread_id(thread: &Path) -> Option<Pid> {
    Pid::from_raw(thread.file_name()?.to_str()?.parse().ok()?)
}

pub(crate) fn children(thread: &Path) -> Vec<Pid> {
    let list = fs::read_to_string(thread.join("children")).unwrap_or_default();
    let ids = list.split_whitespace();
    ids.filter_map(|id| Pid::from_raw(id.parse().ok()?))
        .collect()
}

/// A process's session. In a container that is 0 if the session began outside, which
/// `rustix::process::getsid` cannot return.
pub(crate) fn session(pid: Pid) -> Option<u64> {
    field(&stat(pid)?, 6)
}

/// The CPU time of the children that a process has waited for, rounded down to clock ticks.
pub(crate) fn reaped_cpu(pid: Pid) -> Option<Duration> {
    let stat = stat(pid)?;
    let ticks = field(&stat, 16)? + field(&stat, 17)?;
    let micros = ticks * 1_000_000 / rustix::param::clock_ticks_per_second();
    Some(Duration::from_micros(micros))
}

/// A process's peak resident memory, in bytes.
pub(crate) fn peak_memory(pid: Pid) -> Option<u64> {
    let status = fs::read(format!("/proc/{pid}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}

/// Lowers a process's peak memory to what it holds now.
pub(crate) fn reset_peak_memory(pid: Pid) {
    let _ = fs::write(format!("/proc/{pid}/clear_refs"), "5");
}

fn stat(pid: Pid) -> Option<Vec<u8>> {
    fs::read(format!("/proc/{pid}/stat")).ok()
}

/// A field by its number in proc(5). The second is the name, which may hold any byte.
fn field(stat: &[u8], number: usize) -> Option<u64> {
    let after_name = stat.rsplit(|&byte| byte == b')').next()?;
    let mut fields = str::from_utf8(after_name).ok()?.split_whitespace();
    fields.nth(number - 3)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::field;

    #[test]
    fn a_session_is_read_even_if_it_began_outside_the_container() {
        assert_eq!(field(b"31 (sharkfuzz) R 30 0 0 0 -1 4194304", 6), Some(0));
        assert_eq!(field(b"32 (a) 1 2 3 4 \xff) Z 31 33 34 0 -1", 6), Some(34));
        assert_eq!(field(b"", 6), None);
    }
}
