//! One host process, and the batches that it runs.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::files::JobFiles;
use super::protocol::{RECORD, REPLY_LENGTH, Record, Reply, Request};
use crate::job::Job;
use crate::launch::Launch;
use crate::os::{self, Child, Status};
use crate::procfs;
use crate::scratch::{Layout, Scratch, Seal};
use crate::supervise::{Ending, Limits, Stop, Streams};
use crate::usage::{self, Usage};

/// No case of a batch begins later than this, so a limit on the batch is one on its last case.
const BATCH_TIME: Duration = Duration::from_millis(20);
/// A run with less CPU time cannot have touched much memory, so none is spent on looking.
const TINY_RUN: Duration = Duration::from_millis(2);

/// What a batch left of its host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Clean,
    /// The last case left threads or processes behind.
    Dirty,
    /// Some case left files behind, which the later ones may have seen.
    Littered,
    /// The last case was stopped at a limit.
    Stopped(Stop),
    /// It ran out of memory, much of which may have been left from earlier cases.
    Bloated,
    /// It died, or broke the protocol.
    Dead,
}

pub(super) struct Host {
    // First, so that the process is gone before its folder is removed.
    child: Child,
    streams: Streams,
    requests: PipeWriter,
    replies: PipeReader,
    seal: Seal,
    scratch: Scratch,
    files: JobFiles,
    /// As it last replied.
    children_cpu: Duration,
    /// In all batches so far.
    peak_memory: u64,
}

impl Host {
    /// `None` if the host ends before it is ready.
    pub(super) fn start(launch: &Launch, layout: &Layout) -> Result<Option<Self>> {
        let scratch = Scratch::new(layout)?;
        let command = scratch.command(launch)?;
        let mut host =
            Self::spawn(command, launch, scratch).with_context(|| launch.failed_to_start())?;
        let (_, reply) = host.await_reply(&Limits::start(launch, &Job::for_tool(""))?)?;
        Ok(reply.is_some().then_some(host))
    }

    fn spawn(mut command: Command, launch: &Launch, scratch: Scratch) -> io::Result<Self> {
        let streams = Streams::attach(&mut command, Some(RECORD))?;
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
            files: JobFiles::default(),
            children_cpu: Duration::ZERO,
            peak_memory: 0,
        })
    }

    /// Runs the first jobs, under the limits of the very first. One that passes them is the last.
    pub(super) fn run(
        &mut self,
        launch: &Launch,
        jobs: &[Job<'_>],
    ) -> Result<(Vec<Ending>, State)> {
        let (request, count) = self.lay_out(jobs)?;
        let (pid, children_before) = (self.child.pid(), self.children_cpu);
        let before = usage::cpu(pid).unwrap_or_default();
        let mut limits = Limits::start(launch, &jobs[0])?.after(before + children_before);
        if count > 1 {
            limits = limits.for_batch(BATCH_TIME);
        }
        // If the host is dead, the wait for its reply finds that out.
        let _ = self.requests.write_all(&request);
        let (mut whole, reply) = self.await_reply(&limits)?;

        let own = usage::cpu(pid).unwrap_or_default().saturating_sub(before);
        let mut last = Usage {
            cpu: own + self.children_cpu.saturating_sub(children_before),
            memory: 0,
        };
        if own >= TINY_RUN {
            last.memory = procfs::peak_memory(pid).unwrap_or(0);
            // Or else every later case would seem to need as much.
            procfs::reset_peak_memory(pid);
        }
        whole.usage = whole.usage.max(last);
        let held = self.peak_memory;
        self.peak_memory = held.max(whole.usage.memory);

        let mut endings = self.take_endings();
        let mut state = match (whole.stop, reply) {
            _ if endings.len() > count => State::Dead,
            (Stop::TimedOut | Stop::OutOfMemory, _) if endings.len() < count => {
                State::Stopped(whole.stop)
            }
            (_, Some(reply)) if reply.count != endings.len() || reply.count == 0 => State::Dead,
            (_, Some(reply)) if reply.is_dirty => State::Dirty,
            (_, Some(_)) => State::Clean,
            (_, None) => State::Dead,
        };
        endings.truncate(count);
        let usage = whole.usage;
        if state == State::Stopped(Stop::OutOfMemory) && held > launch.memory / 4 {
            state = State::Bloated;
        }
        if let State::Stopped(_) = state {
            let earlier = endings.iter().map(|it| it.elapsed).sum();
            whole.elapsed = whole.elapsed.saturating_sub(earlier);
            endings.push(whole);
        }
        share_out(usage, &mut endings);
        let complaint = endings
            .iter()
            .map(Ending::complaint)
            .find(|it| !it.is_empty());
        self.scratch.check_room(complaint.unwrap_or(""))?;

        let is_intact = self.seal.is_intact();
        let may_have_file = count == 1 && (!is_intact || self.scratch.supplies_files());
        for ending in &mut endings {
            if may_have_file || !ending.stdout.head.is_empty() {
                self.scratch.take_answer(&jobs[0], ending);
            }
        }
        if count > 1 && !is_intact {
            endings.clear();
        }
        Ok(match state {
            State::Clean | State::Dirty if !is_intact => (endings, State::Littered),
            _ if !is_intact && count > 1 => (endings, State::Littered),
            _ => (endings, state),
        })
    }

    /// The request for as many jobs as it has room for, and their number.
    fn lay_out(&mut self, jobs: &[Job<'_>]) -> Result<(Vec<u8>, usize)> {
        self.scratch.supply(jobs[0].stdin)?;
        (self.streams.feed(jobs[0].stdin)).context("cannot store the input")?;
        let most = if self.scratch.supplies_files() {
            1
        } else {
            jobs.len()
        };
        let (mut request, mut count) = (Request::new(BATCH_TIME), 0);
        for job in &jobs[..most] {
            let input = if count == 0 { "" } else { job.stdin };
            if !request.add(&self.files.arguments(count, job)?, input) {
                break;
            }
            count += 1;
        }
        Ok((request.into_bytes(), count))
    }

    /// The cases that have their record on both streams.
    fn take_endings(&mut self) -> Vec<Ending> {
        let [stdout, stderr] = self.streams.take_parts().map(|parts| {
            let parts = parts.into_iter();
            parts.filter_map(|it| Some((Record::parse(&it.separator)?, it.output)))
        });
        let ending = |((record, stdout), (_, stderr)): ((Record, _), _)| Ending {
            usage: Usage {
                cpu: Duration::ZERO,
                memory: record.memory,
            },
            ..Ending::new(Stop::Ended(record.status), stdout, stderr, record.elapsed)
        };
        stdout.zip(stderr).map(ending).collect()
    }

    /// The ending is that of the batch as a whole, with the output after its last record.
    fn await_reply(&mut self, limits: &Limits<'_>) -> Result<(Ending, Option<Reply>)> {
        let mut reply = None;
        let status = || {
            let mut bytes = [0; REPLY_LENGTH + 1];
            match (&self.replies).read(&mut bytes) {
                // There is no reply if the pipe was closed or misused.
                Ok(length) => {
                    reply = Reply::parse(&bytes[..length]);
                    Ok(Some(Status::Exited(0)))
                }
                // A child of a dead host may still hold the pipe open.
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.child.status(),
                Err(error) => Err(error),
            }
        };
        let event = Some(self.replies.as_fd());
        let ending = self.streams.supervise(&self.child, limits, event, status)?;
        if let Some(reply) = &reply {
            self.children_cpu = reply.children_cpu;
        }
        Ok((ending, reply))
    }
}

/// Only a whole batch is measured. Its CPU time goes to the cases in proportion to their times, and
/// its memory to the longest.
fn share_out(usage: Usage, endings: &mut [Ending]) {
    let total: Duration = endings.iter().map(|it| it.elapsed).sum();
    let on_core = usage.cpu.div_duration_f64(total).min(1.0);
    for ending in endings.iter_mut() {
        ending.usage.cpu = ending.elapsed.mul_f64(on_core);
    }
    if let Some(longest) = endings.iter_mut().max_by_key(|it| it.elapsed) {
        longest.usage.memory = longest.usage.memory.max(usage.memory);
    }
}
