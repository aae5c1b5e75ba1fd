//! All that depends on the operating system.
//!
//! Every child leads a session of its own, so Ctrl-C does not reach it and one signal ends its
//! group. On Linux a descendant that leaves the group is still caught: the child adopts it while
//! the child lives, and sharkfuzz afterwards. Other Unix systems lack that and the memory limit.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError, RwLock, mpsc};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::{Errno, FdFlags};
use rustix::process::{self as sys, Pid, Resource, Signal, WaitId, WaitIdOptions, WaitOptions};

use crate::parallel::lock;

pub(super) const IS_LINUX: bool = cfg!(target_os = "linux");
pub(super) const UTF8_LOCALE: &str = if IS_LINUX { "C.UTF-8" } else { "en_US.UTF-8" };
pub(super) const SHELL: &str = "/bin/sh";
const LARGEST_FILE: u64 = 1 << 30;

/// The children that have an owner. Any other child in a foreign session is a stray.
static OWNED: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
/// Shared while a child is on its way into [`OWNED`], so that it is not taken for a stray.
static SPAWNING: RwLock<()> = RwLock::new(());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Exited(i32),
    Killed(i32),
}

/// A process that is killed, with all that it started, when this is dropped.
pub(super) struct Child {
    pid: Pid,
    exit: Option<OwnedFd>,
}

impl Child {
    /// Starts a child, which dies with the calling thread. It inherits the descriptors `shared`.
    pub(super) fn spawn(
        mut command: Command,
        stack: u64,
        shared: Vec<OwnedFd>,
    ) -> io::Result<Self> {
        native::adopt_orphans();
        let confine = move || {
            sys::setsid()?;
            native::adopt_orphans();
            native::die_with_parent();
            set_limit(Resource::Stack, stack);
            set_limit(Resource::Core, 0);
            set_limit(Resource::Fsize, LARGEST_FILE);
            for fd in &shared {
                rustix::io::fcntl_setfd(fd, FdFlags::empty())?;
            }
            Ok(())
        };
        #[allow(unsafe_code)]
        // SAFETY: `confine` only makes system calls. It neither allocates nor takes a lock.
        unsafe {
            command.pre_exec(confine);
        }
        let _spawning = SPAWNING.read().unwrap_or_else(PoisonError::into_inner);
        let pid = Pid::from_child(&command.spawn()?);
        lock(&OWNED).push(pid);
        let exit = native::exit_event(pid);
        Ok(Self { pid, exit })
    }

    /// Like [`Self::spawn`], for a child that must outlive the calling thread.
    pub(super) fn spawn_lasting(
        command: Command,
        stack: u64,
        shared: Vec<OwnedFd>,
    ) -> io::Result<Self> {
        type Task = Box<dyn FnOnce() + Send>;
        static PARENT: LazyLock<mpsc::Sender<Task>> = LazyLock::new(|| {
            let (sender, tasks) = mpsc::channel::<Task>();
            thread::spawn(|| tasks.into_iter().for_each(|task| task()));
            sender
        });
        let (sender, child) = mpsc::channel();
        let task = move || drop(sender.send(Self::spawn(command, stack, shared)));
        // If the thread is gone, so is the task, and `recv` says so.
        let _ = PARENT.send(Box::new(task));
        child.recv().map_err(io::Error::other)?
    }

    /// Becomes readable when the child ends, on systems that offer such a thing.
    pub(super) fn exit_event(&self) -> Option<BorrowedFd<'_>> {
        self.exit.as_ref().map(AsFd::as_fd)
    }

    /// How the child ended, if it has. It is not reaped, so its id stays safe to signal.
    pub(super) fn status(&self) -> io::Result<Option<Status>> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = sys::waitid(WaitId::Pid(self.pid), options)?;
        Ok(status.and_then(|status| {
            let killed = status.terminating_signal().map(Status::Killed);
            killed.or(status.exit_status().map(Status::Exited))
        }))
    }

    /// The peak resident memory of the child and its descendants, in bytes.
    pub(super) fn memory(&self) -> u64 {
        let mut total = 0;
        let mut pending = vec![self.pid];
        while let Some(pid) = pending.pop() {
            total += peak_memory(pid).unwrap_or(0);
            let threads = fs::read_dir(format!("/proc/{pid}/task"));
            for thread in threads.into_iter().flatten().flatten() {
                pending.extend(children(&thread.path()));
            }
        }
        total
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        kill_and_reap(self.pid);
        let mut owned = lock(&OWNED);
        if let Some(index) = owned.iter().position(|&pid| pid == self.pid) {
            owned.swap_remove(index);
        }
        drop(owned);
        if !strays().is_empty() {
            let _no_spawns = SPAWNING.write().unwrap_or_else(PoisonError::into_inner);
            // Each death hands us that process's own children.
            while strays()
                .into_iter()
                .filter(|&pid| kill_and_reap(pid))
                .count()
                > 0
            {}
        }
    }
}

/// Whether the process could be killed.
fn kill_and_reap(pid: Pid) -> bool {
    let _ = sys::kill_process_group(pid, Signal::KILL);
    let killed = sys::kill_process(pid, Signal::KILL) != Err(Errno::PERM);
    if killed || !IS_LINUX {
        let _ = rustix::io::retry_on_intr(|| sys::waitpid(Some(pid), WaitOptions::empty()));
    }
    killed
}

fn strays() -> Vec<Pid> {
    // The kernel gives orphans to the main thread.
    let main_thread = format!("/proc/self/task/{}", std::process::id());
    let owned = lock(&OWNED);
    let mut strays = children(Path::new(&main_thread));
    let is_foreign = |theirs| Some(theirs) != session(sys::getpid());
    strays.retain(|pid| !owned.contains(pid) && session(*pid).is_some_and(is_foreign));
    strays
}

/// A process's session. In a container it may be 0, for one that began outside, and
/// `rustix::process::getsid` cannot return that.
fn session(pid: Pid) -> Option<u32> {
    session_in(&fs::read(format!("/proc/{pid}/stat")).ok()?)
}

fn session_in(stat: &[u8]) -> Option<u32> {
    // The name may hold any byte. After it come the state, the parent, the group and the session.
    let after_name = stat.rsplit(|&byte| byte == b')').next()?;
    let mut fields = str::from_utf8(after_name).ok()?.split_whitespace();
    fields.nth(3)?.parse().ok()
}

fn children(thread: &Path) -> Vec<Pid> {
    let list = fs::read_to_string(thread.join("children")).unwrap_or_default();
    let ids = list.split_whitespace();
    ids.filter_map(|id| Pid::from_raw(id.parse().ok()?))
        .collect()
}

fn peak_memory(pid: Pid) -> Option<u64> {
    let status = fs::read(format!("/proc/{pid}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}

fn set_limit(resource: Resource, wanted: u64) {
    let mut limit = sys::getrlimit(resource);
    limit.current = Some(wanted.min(limit.maximum.unwrap_or(u64::MAX)));
    // The program can still run under the limit that it inherits.
    let _ = sys::setrlimit(resource, limit);
}

/// The stack that a child gets when it asks for `wanted` bytes.
pub(super) fn granted_stack(wanted: u64) -> u64 {
    wanted.min(sys::getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX))
}

/// Waits until one of `fds` can be read or has closed, and tells which.
pub(super) fn wait_readable<const N: usize>(
    fds: [Option<BorrowedFd<'_>>; N],
    patience: Duration,
) -> io::Result<[bool; N]> {
    let mut polled: Vec<_> = (fds.iter().flatten())
        .map(|fd| PollFd::new(fd, PollFlags::IN))
        .collect();
    let patience = Timespec::try_from(patience).map_err(io::Error::other)?;
    match rustix::event::poll(&mut polled, Some(&patience)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut ready = polled.iter().map(|fd| !fd.revents().is_empty());
    Ok(fds.map(|fd| fd.is_some() && ready.next() == Some(true)))
}

/// A pipe whose reading end never blocks.
pub(super) fn pipe() -> io::Result<(io::PipeReader, OwnedFd)> {
    let (reader, writer) = io::pipe()?;
    rustix::io::ioctl_fionbio(&reader, true)?;
    Ok((reader, writer.into()))
}

/// The number under which a child finds a descriptor that is shared with it.
pub(super) fn descriptor_number(fd: &OwnedFd) -> String {
    fd.as_raw_fd().to_string()
}

/// A file without a name, in memory if possible.
pub(super) fn anonymous_file() -> io::Result<File> {
    native::memory_file().map_or_else(tempfile::tempfile, Ok)
}

/// Replaces a file's contents without moving its offset.
pub(super) fn overwrite(file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all_at(bytes, 0)?;
    file.set_len(bytes.len() as u64)
}

/// Whether all that was written to the pipe has been read.
pub(super) fn is_drained(pipe: &io::PipeReader) -> io::Result<bool> {
    Ok(rustix::io::ioctl_fionread(pipe)? == 0)
}

pub(super) fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub(super) fn signal_name(number: i32) -> Option<&'static str> {
    let names = [
        (Signal::ABORT, "SIGABRT"),
        (Signal::ALARM, "SIGALRM"),
        (Signal::BUS, "SIGBUS"),
        (Signal::FPE, "SIGFPE"),
        (Signal::ILL, "SIGILL"),
        (Signal::INT, "SIGINT"),
        (Signal::KILL, "SIGKILL"),
        (Signal::PIPE, "SIGPIPE"),
        (Signal::SEGV, "SIGSEGV"),
        (Signal::TERM, "SIGTERM"),
        (Signal::TRAP, "SIGTRAP"),
        (Signal::XFSZ, "SIGXFSZ"),
    ];
    let known = names.iter().find(|(signal, _)| signal.as_raw() == number);
    known.map(|&(_, name)| name)
}

#[cfg(target_os = "linux")]
mod native {
    use super::{File, OwnedFd, Pid, Signal, sys};

    pub(super) fn adopt_orphans() {
        let _ = sys::set_child_subreaper(Some(Pid::INIT));
    }

    pub(super) fn die_with_parent() {
        let _ = sys::set_parent_process_death_signal(Some(Signal::KILL));
    }

    pub(super) fn exit_event(pid: Pid) -> Option<OwnedFd> {
        sys::pidfd_open(pid, sys::PidfdFlags::empty()).ok()
    }

    pub(super) fn memory_file() -> Option<File> {
        let file = rustix::fs::memfd_create("stdin", rustix::fs::MemfdFlags::CLOEXEC);
        file.ok().map(File::from)
    }
}

#[cfg(not(target_os = "linux"))]
mod native {
    use super::{File, OwnedFd, Pid};

    pub(super) fn adopt_orphans() {}

    pub(super) fn die_with_parent() {}

    pub(super) fn exit_event(_: Pid) -> Option<OwnedFd> {
        None
    }

    pub(super) fn memory_file() -> Option<File> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::session_in;

    #[test]
    fn a_session_is_read_even_if_it_began_outside_the_container() {
        assert_eq!(session_in(b"31 (sharkfuzz) R 30 0 0 0 -1 4194304"), Some(0));
        assert_eq!(
            session_in(b"32 (a) 1 2 3 4 \xff) Z 31 33 34 0 -1"),
            Some(34)
        );
        assert_eq!(session_in(b""), None);
    }
}
