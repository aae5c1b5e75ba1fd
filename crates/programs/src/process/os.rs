//! Children, pipes and files, as far as they depend on the operating system.
//!
//! Every child leads a session of its own, so Ctrl-C does not reach it and one signal ends its
//! group. On Linux a descendant that leaves the group is still caught: the child adopts it while
//! the child lives, and sharkfuzz afterwards. Other Unix systems lack that and the memory limit.

use std::fs::{self, File};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError, RwLock, mpsc};
use std::time::Duration;
use std::{io, thread};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::{Errno, FdFlags};
use rustix::process as sys;
use rustix::process::{Pid, Resource, Signal, WaitId, WaitIdOptions, WaitOptions};
use sharkfuzz_engine::subject::stopwatch::is_runnable;
use sharkfuzz_engine::system::parallel::lock;
use sharkfuzz_engine::system::signal;
use tempfile::TempDir;

use super::procfs::{self, children, session};

pub(crate) const IS_LINUX: bool = cfg!(target_os = "linux");
pub(crate) const UTF8_LOCALE: &str = if IS_LINUX { "C.UTF-8" } else { "en_US.UTF-8" };
pub(crate) const SHELL: &str = "/bin/sh";
const LARGEST_FILE: u64 = 1 << 30;
const PRIVATE: u32 = 0o700;

/// The children that have an owner. Any other child in a foreign session is a stray.
static OWNED: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
/// Shared while a child is on its way into [`OWNED`], so that it is not taken for a stray.
static SPAWNING: RwLock<()> = RwLock::new(());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProcessStatus {
    Exited(i32),
    Killed(i32),
}

/// A process that is killed, with all that it started, when this is dropped.
pub(crate) struct Child {
    pid: Pid,
    exit: Option<OwnedFd>,
}

impl Child {
    /// Starts a child, which dies with the calling thread. It inherits the descriptors `shared`.
    pub(crate) fn spawn(
        mut command: Command,
        stack: u64,
        shared: Vec<OwnedFd>,
    ) -> io::Result<Self> {
        native::adopt_orphans();
        // While SIGCHLD is ignored, a child leaves no exit status.
        signal::stop_ignoring(libc::SIGCHLD);
        let parent = sys::getpid();
        let confine = move || {
            sys::setsid()?;
            // A judge ignores no signal, whichever ones sharkfuzz was started to ignore.
            (1..32).for_each(signal::stop_ignoring);
            native::adopt_orphans();
            native::die_with_parent();
            // A parent that died before that call sends no signal.
            if sys::getppid() != Some(parent) {
                return Err(Errno::SRCH.into());
            }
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
    pub(crate) fn spawn_lasting(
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

    /// A descriptor that becomes readable when the child ends, on systems that offer one.
    pub(crate) fn exit_event(&self) -> Option<BorrowedFd<'_>> {
        self.exit.as_ref().map(AsFd::as_fd)
    }

    /// How the child ended, if it has. It is not reaped, so its id stays safe to signal.
    pub(crate) fn status(&self) -> io::Result<Option<ProcessStatus>> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = sys::waitid(WaitId::Pid(self.pid), options)?;
        Ok(status.and_then(|status| {
            let killed = status.terminating_signal().map(ProcessStatus::Killed);
            killed.or(status.exit_status().map(ProcessStatus::Exited))
        }))
    }

    pub(crate) fn pid(&self) -> Pid {
        self.pid
    }

    /// Sends a signal to the thread that is at work, or else to the newest. Linux lets that thread
    /// handle it, rather than a main thread that only waits.
    pub(crate) fn signal(&self, signal: Signal) {
        let threads = procfs::threads(self.pid).max_by_key(|thread| is_runnable(thread));
        let thread = threads.and_then(|thread| procfs::thread_id(&thread));
        let _ = sys::kill_process(thread.unwrap_or(self.pid), signal);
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
            // Killing a stray makes its children ours, so go on until none is left to kill.
            let kill_all = |pids: Vec<Pid>| pids.iter().filter(|&&it| kill_and_reap(it)).count();
            while kill_all(strays()) > 0 {}
        }
    }
}

/// Kills a process and its group, and tells whether that was permitted.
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

fn set_limit(resource: Resource, wanted: u64) {
    let mut limit = sys::getrlimit(resource);
    limit.current = Some(wanted.min(limit.maximum.unwrap_or(u64::MAX)));
    // The program can still run under the limit that it inherits.
    let _ = sys::setrlimit(resource, limit);
}

/// The stack that a child gets when it asks for `wanted` bytes.
pub(crate) fn granted_stack(wanted: u64) -> u64 {
    wanted.min(sys::getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX))
}

/// Whether `ulimit -v` is in force.
pub(crate) fn is_address_space_limited() -> bool {
    sys::getrlimit(Resource::As).current.is_some()
}

/// Waits until one of `fds` can be read or has closed, and tells which.
pub(crate) fn wait_readable<const N: usize>(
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
pub(crate) fn pipe() -> io::Result<(io::PipeReader, OwnedFd)> {
    let (reader, writer) = io::pipe()?;
    rustix::io::ioctl_fionbio(&reader, true)?;
    Ok((reader, writer.into()))
}

/// The number under which a child finds a descriptor that is shared with it.
pub(crate) fn descriptor_number(fd: &OwnedFd) -> String {
    fd.as_raw_fd().to_string()
}

/// A file without a name, in memory if possible.
pub(crate) fn anonymous_file() -> io::Result<File> {
    native::memory_file().map_or_else(tempfile::tempfile, Ok)
}

/// Replaces a file's contents without moving its offset.
pub(crate) fn overwrite(file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all_at(bytes, 0)?;
    file.set_len(bytes.len() as u64)
}

/// Whether all that was written to the pipe has been read.
pub(crate) fn is_drained(pipe: &io::PipeReader) -> io::Result<bool> {
    Ok(rustix::io::ioctl_fionread(pipe)? == 0)
}

/// A temporary folder that only the user can enter, since it may hold a copy of a source.
pub(crate) fn private_folder(parent: &Path, prefix: &str) -> io::Result<TempDir> {
    let permissions = fs::Permissions::from_mode(PRIVATE);
    (tempfile::Builder::new().prefix(prefix))
        .permissions(permissions)
        .tempdir_in(parent)
}

/// A [`private_folder`] in `TMPDIR`.
pub(crate) fn temporary_folder() -> io::Result<TempDir> {
    private_folder(&std::env::temp_dir(), "sharkfuzz-")
}

pub(crate) fn make_private(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, fs::Permissions::from_mode(PRIVATE))
}

pub(crate) fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub(crate) fn signal_name(number: i32) -> Option<&'static str> {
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
