//! Keeps a program warm: a host process runs it for one case after another.
//!
//! A host has the same standard streams as a fresh process, so a program may reach them in any way
//! it likes. `SHARKFUZZ_HOST` holds the numbers of two more pipes. On the first, one byte asks for
//! a run. On the second come 24 bytes, once at the start and then after each run:
//!
//! | Bytes | Meaning |
//! | --- | --- |
//! | 0 | The exit code |
//! | 1 | The fatal signal, or 0 |
//! | 2 | 1 if the run left something behind that the host cannot undo |
//! | 8..16 | The CPU time of all children that the host has waited for, in microseconds |
//! | 16..24 | The peak memory of the run in KiB, if it was such a child |

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::job::Job;
use super::launch::Launch;
use super::os::{self, Child, Status};
use super::procfs;
use super::scratch::{Layout, Scratch, Seal};
use super::supervise::{Ending, Limits, Stop, Streams};
use super::usage::{self, Baseline, Usage};
use crate::parallel::lock;

/// Warm runs end once this many hosts are lost, if that is also over a third of all runs.
const MOST_LOSSES: u64 = 3;
const REPLY_LENGTH: usize = 24;
/// A run with less CPU time cannot have touched much memory, so none is spent on looking.
const TINY_RUN: Duration = Duration::from_millis(2);

pub(super) fn fresh_remark(cause: &str) -> String {
    format!("{cause}, so each case gets a fresh process")
}

/// The hosts of one program.
pub(super) struct Pool {
    launch: Launch,
    idle: Mutex<Vec<Host>>,
    runs: AtomicU64,
    losses: AtomicU64,
    /// Why warm runs have ended.
    closed: OnceLock<String>,
}

impl Pool {
    pub(super) fn new(launch: Launch) -> Self {
        Self {
            launch,
            idle: Mutex::default(),
            runs: AtomicU64::new(0),
            losses: AtomicU64::new(0),
            closed: OnceLock::new(),
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.closed.get().is_none()
    }

    pub(super) fn close(&self, reason: &str) {
        self.closed.get_or_init(|| reason.to_owned());
        lock(&self.idle).clear();
    }

    pub(super) fn remark(&self) -> Option<String> {
        self.closed.get().map(|cause| fresh_remark(cause))
    }

    /// Starts hosts side by side until `count` are idle.
    pub(super) fn fill(&self, count: usize, layout: &Layout) -> Result<()> {
        let missing = count.saturating_sub(lock(&self.idle).len());
        let hosts: Vec<_> = thread::scope(|scope| {
            let starts: Vec<_> = (0..missing)
                .map(|_| scope.spawn(|| self.start(layout)))
                .collect();
            starts.into_iter().flat_map(|start| start.join()).collect()
        });
        for host in hosts {
            lock(&self.idle).extend(host?);
        }
        Ok(())
    }

    fn start(&self, layout: &Layout) -> Result<Option<Host>> {
        if !self.is_open() {
            return Ok(None);
        }
        let host = Host::start(&self.launch, layout)?;
        if host.is_none() {
            self.close("its warm host does not start");
        }
        Ok(host)
    }

    /// Runs a job warm. `None` means that only a fresh process can give the verdict.
    pub(super) fn run(&self, job: &Job<'_>, layout: &Layout) -> Result<Option<Ending>> {
        let idle = lock(&self.idle).pop().filter(|_| self.is_open());
        let Some(mut host) = idle.map_or_else(|| self.start(layout), |host| Ok(Some(host)))? else {
            return Ok(None);
        };
        self.runs.fetch_add(1, Ordering::Relaxed);
        let (ending, state) = host.run(&self.launch, job)?;
        match (ending.stop, state) {
            (Stop::TimedOut, _) => {}
            // The memory may have been the host's own.
            (Stop::OutOfMemory, _) => return Ok(None),
            (_, State::Clean) => lock(&self.idle).push(host),
            (_, State::Dirty) => self.lose("it leaves threads, processes or files behind"),
            (_, State::Dead) => {
                self.lose("it keeps ending its warm host");
                return Ok(None);
            }
        }
        Ok(Some(ending))
    }

    fn lose(&self, cause: &str) {
        let losses = self.losses.fetch_add(1, Ordering::Relaxed) + 1;
        if losses >= MOST_LOSSES && losses * 3 > self.runs.load(Ordering::Relaxed) {
            self.close(cause);
        }
    }
}

/// What a run left of its host.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Clean,
    Dirty,
    Dead,
}

struct Host {
    // First, so that the process is gone before its folder is removed.
    child: Child,
    streams: Streams,
    requests: PipeWriter,
    replies: PipeReader,
    seal: Seal,
    scratch: Scratch,
    /// The CPU time of its children, as it last replied.
    reaped: Duration,
}

impl Host {
    /// `None` if the host ends before it is ready.
    fn start(launch: &Launch, layout: &Layout) -> Result<Option<Self>> {
        let scratch = Scratch::new(layout)?;
        let mut host = Self::spawn(launch, scratch).with_context(|| launch.failed_to_start())?;
        let (_, state) = host.await_reply(&Limits::start(launch, &Job::for_tool(""))?)?;
        Ok((state == State::Clean).then_some(host))
    }

    fn spawn(launch: &Launch, scratch: Scratch) -> io::Result<Self> {
        let mut command = launch.command(scratch.path());
        let streams = Streams::attach(&mut command)?;
        let (its_requests, requests) = io::pipe()?;
        let (replies, its_replies) = os::pipe()?;
        let shared = [its_requests.into(), its_replies];
        let numbers = shared.each_ref().map(os::descriptor_number);
        command.env("SHARKFUZZ_HOST", numbers.join(" "));
        Ok(Self {
            seal: Seal::new(&scratch)?,
            child: Child::spawn_lasting(command, launch.stack, shared.into())?,
            streams,
            requests,
            replies,
            scratch,
            reaped: Duration::ZERO,
        })
    }

    fn run(&mut self, launch: &Launch, job: &Job<'_>) -> Result<(Ending, State)> {
        self.scratch.write_input(job)?;
        (self.streams.feed(job.stdin)).context("cannot store the input")?;
        let pid = self.child.pid();
        let before = Baseline {
            own: usage::cpu(pid).unwrap_or_default(),
            reaped: self.reaped,
        };
        let limits = Limits::start(launch, job)?.after(before);
        // If the host is dead, the wait for its reply finds that out.
        let _ = self.requests.write(&[0]);
        let (mut ending, state) = self.await_reply(&limits)?;
        let own = usage::cpu(pid)
            .unwrap_or_default()
            .saturating_sub(before.own);
        let mut last = Usage {
            cpu: own + self.reaped.saturating_sub(before.reaped),
            memory: 0,
        };
        if own >= TINY_RUN {
            last.memory = procfs::peak_memory(pid).unwrap_or(0);
            // Or else every later case would seem to need as much.
            procfs::reset_peak_memory(pid);
        }
        ending.usage = ending.usage.max(last);
        self.scratch.check_room(ending.complaint())?;
        Ok((ending.or_answer_file(&self.scratch, job), state))
    }

    fn await_reply(&mut self, limits: &Limits<'_>) -> Result<(Ending, State)> {
        let (mut state, mut memory) = (State::Dead, 0);
        let status = || {
            let mut reply = [0; REPLY_LENGTH + 1];
            match (&self.replies).read(&mut reply) {
                Ok(REPLY_LENGTH) => {
                    let [code, signal, dirty, ..] = reply;
                    let number = |index: usize| u64::from_ne_bytes(reply.as_chunks().0[index]);
                    (self.reaped, memory) = (Duration::from_micros(number(1)), number(2) << 10);
                    let is_clean = dirty == 0 && self.seal.is_intact();
                    state = if is_clean { State::Clean } else { State::Dirty };
                    Ok(Some(match signal {
                        0 => Status::Exited(code.into()),
                        _ => Status::Killed(signal.into()),
                    }))
                }
                // The pipe was closed or misused. The status is never looked at.
                Ok(_) => Ok(Some(Status::Exited(1))),
                // A child of a dead host may still hold the pipe open.
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.child.status(),
                Err(error) => Err(error),
            }
        };
        let event = Some(self.replies.as_fd());
        let mut ending = self.streams.supervise(&self.child, limits, event, status)?;
        ending.usage.memory = ending.usage.memory.max(memory);
        Ok((ending, state))
    }
}
