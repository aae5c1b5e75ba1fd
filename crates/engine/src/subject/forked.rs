//! A call in a process of its own, which may crash or be killed and leaves nothing behind.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::atomic::AtomicI32;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitOptions, WaitStatus, kill_process, waitpid};

use super::execution::{Crash, End, Execution};
use super::fatal::{self, FAULT_EXIT};
use super::function::{TICK, execution};
use super::panic::{self, Panic};
use super::stopwatch::Stopwatch;
use super::thread::{MOST_MEMORY, Thread};
use crate::system::interrupt::Cancellation;

/// The child writes such a line for each panic, in case that aborts, and one for the call's result.
type Message = Result<String, Panic>;

/// A child may inherit a lock that another thread held just then, and would wait for it for ever. So one
/// that sleeps through this many looks in a row is replaced, up to `RETRIES` times.
const IDLE_LOOKS: u32 = 10;
const RETRIES: usize = 3;

pub(super) fn run(call: &dyn Fn() -> String, limit: Duration) -> Result<Execution> {
    let mut retries = 0..RETRIES;
    loop {
        if let Some(run) = attempt(call, limit, retries.next().is_some())? {
            return Ok(run);
        }
    }
}

/// The run of one child, or `None` if it `may_retry` and has been idle for too long.
fn attempt(
    call: &dyn Fn() -> String,
    limit: Duration,
    may_retry: bool,
) -> Result<Option<Execution>> {
    let (mut reader, writer) = io::pipe()?;
    let nowhere = File::options().write(true).open("/dev/null")?;
    let task = move || {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
        _ = (
            rustix::stdio::dup2_stdout(&nowhere),
            rustix::stdio::dup2_stderr(&nowhere),
        );
        let send = move |message: Message| {
            let line = serde_json::to_string(&message).unwrap_or_default() + "\n";
            _ = (&writer).write_all(line.as_bytes());
        };
        let send = std::rc::Rc::new(send);
        let tell = std::rc::Rc::clone(&send);
        panic::listen(Box::new(move |panic| tell(Err(panic.clone()))));
        send(fatal::guard(&AtomicI32::new(0), || panic::catch(call)));
    };
    let most_memory = Thread::current().memory() + MOST_MEMORY;
    let number = fatal::fork(task).context("cannot start a process")?;
    // To copy a large process takes long, and that is not the call's time.
    let (started, cancellation) = (Instant::now(), Cancellation::start());
    let (child, thread) = (
        Pid::from_raw(number).context("no process")?,
        Thread::of(number),
    );
    let (mut stopwatch, mut received) = (Stopwatch::new(limit), Vec::new());
    let tick = Timespec::try_from(TICK)?;
    let mut idle = 0;
    let stopped = loop {
        let mut part = [0; 1 << 16];
        let is_ready = poll(&mut [PollFd::new(&reader, PollFlags::IN)], Some(&tick)) == Ok(1);
        let count = is_ready.then(|| reader.read(&mut part).unwrap_or(0));
        received.extend(&part[..count.unwrap_or(0)]);
        let (elapsed, is_runnable) = (started.elapsed(), thread.is_runnable());
        stopwatch.record(elapsed, thread.cpu().unwrap_or(elapsed), is_runnable);
        idle = if is_runnable || is_ready { 0 } else { idle + 1 };
        // The pipe may stay open in a process that another test has forked meanwhile.
        if count == Some(0) || (count.is_none() && has_ended(child)) {
            break None;
        } else if thread.memory() > most_memory {
            break Some(End::OutOfMemory);
        } else if stopwatch.remaining().is_zero()
            || (may_retry && idle == IDLE_LOOKS)
            || cancellation.check().is_err()
        {
            break Some(End::TimedOut);
        }
    };
    if stopped.is_some() {
        _ = kill_process(child, Signal::KILL);
    }
    let status = rustix::io::retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()))?;
    let last = received.trim_ascii_end().rsplit(|&it| it == b'\n').next();
    let message = serde_json::from_slice::<Message>(last.unwrap_or_default()).ok();
    let (elapsed, cpu) = (started.elapsed(), stopwatch.cpu());
    let end = match (stopped, status.map(|it| it.1), message) {
        (Some(_), ..) if may_retry && idle == IDLE_LOOKS => return Ok(None),
        (Some(end), ..) => cancellation.check().map(|()| end)?,
        (_, Some(status), Some(message)) if explains(&message, status) => {
            return execution(message, elapsed, cpu).map(Some);
        }
        (_, status, _) => status.map_or(End::Finished, end_of),
    };
    Ok(Some(Execution {
        end,
        elapsed,
        cpu,
        ..Execution::default()
    }))
}

/// Whether the child has ended. It stays to be waited for.
fn has_ended(child: Pid) -> bool {
    use rustix::process::{WaitId, WaitIdOptions as Options, waitid};
    let options = Options::EXITED | Options::NOHANG | Options::NOWAIT;
    waitid(WaitId::Pid(child), options).is_ok_and(|it| it.is_some())
}

/// Whether the child's last message says how it has ended. A panic that cannot unwind aborts.
fn explains(message: &Message, status: WaitStatus) -> bool {
    let has_aborted = status.exit_status() == Some(FAULT_EXIT + libc::SIGABRT);
    status.exit_status() == Some(0) || (has_aborted && message.is_err())
}

fn end_of(status: WaitStatus) -> End {
    let fault = match status.exit_status() {
        Some(code) if code > FAULT_EXIT => code - FAULT_EXIT,
        Some(code) => {
            return End::Crashed(Crash {
                error: format!("exit code {code}"),
                ..Crash::default()
            });
        }
        None => status.terminating_signal().unwrap_or(0),
    };
    // Only the system kills a process so, when memory is short.
    let crash = fatal::crash(fault).filter(|_| fault != libc::SIGKILL);
    crash.map_or(End::OutOfMemory, End::Crashed)
}
