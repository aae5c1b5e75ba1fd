//! One host process, and the batches that it runs.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::files::JobFiles;
use super::protocol::{BatchRequest, CaseRecord, RECORD, REPLY_LENGTH, Reply};
use crate::process::job::Job;
use crate::process::launch::Launch;
use crate::process::os::{self, Child, ProcessStatus};
use crate::process::procfs;
use crate::process::scratch::{Scratch, ScratchLayout, Seal};
use crate::process::supervise::{RawEnding, RunLimits, Stop, Streams};
use crate::process::usage::{self, Usage};

/// No case of a batch begins later than this, so a limit on the batch is one on its last case.
const BATCH_TIME: Duration = Duration::from_millis(20);
/// A run with less CPU time than this cannot have touched much memory, so its peak is not read.
const TINY_RUN: Duration = Duration::from_millis(2);

/// What a batch left of its host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HostState {
    Clean,
    /// The last case left threads or processes behind.
    Dirty,
    /// Some case left files behind, which the later ones may have seen.
    Littered,
    /// The last case was stopped at a limit.
    Stopped(Stop),
    /// The host ran out of memory, much of which may have been left from earlier cases.
    Bloated,
    /// The host died, or broke the protocol.
    Dead,
}

pub(super) struct Host {
    // This field comes first, so that the process is gone before its folder is removed.
    child: Child,
    streams: Streams,
    requests: PipeWriter,
    replies: PipeReader,
    seal: Seal,
    scratch: Scratch,
    files: JobFiles,
    /// The CPU time of the host's children, as of its last reply.
    children_cpu: Duration,
    /// The most memory that the host has held in any batch.
    peak_memory: u64,
}

impl Host {
    /// Starts a host, and gives `None` if that ends before it is ready.
    pub(super) fn start(launch: &Launch, layout: &ScratchLayout) -> Result<Option<Self>> {
        let scratch = Scratch::new(layout)?;
        let command = scratch.command(launch)?;
        let mut host =
            Self::spawn(command, launch, scratch).with_context(|| launch.failed_to_start())?;
        let (_, reply) = host.await_reply(&RunLimits::start(launch, &Job::for_tool(""))?)?;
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

    /// Runs some of the jobs, in order, under the limits of the first. A job that passes a limit
    /// ends the batch.
    pub(super) fn run(
        &mut self,
        launch: &Launch,
        jobs: &[Job<'_>],
    ) -> Result<(Vec<RawEnding>, HostState)> {
        let (request, count) = self.lay_out(jobs)?;
        let (pid, children_before) = (self.child.pid(), self.children_cpu);
        let before = usage::cpu(pid).unwrap_or_default();
        let mut limits = RunLimits::start(launch, &jobs[0])?.after(before + children_before);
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
            // Without a reset, every later case would seem to need as much.
            procfs::reset_peak_memory(pid);
        }
        whole.usage = whole.usage.max(last);
        let held = self.peak_memory;
        self.peak_memory = held.max(whole.usage.memory);

        let mut endings = self.take_endings();
        let mut state = match (whole.stop, reply) {
            _ if endings.len() > count => HostState::Dead,
            (Stop::TimedOut | Stop::OutOfMemory, _) if endings.len() < count => {
                HostState::Stopped(whole.stop)
            }
            (_, Some(reply)) if reply.count != endings.len() || reply.count == 0 => HostState::Dead,
            (_, Some(reply)) if reply.is_dirty => HostState::Dirty,
            (_, Some(_)) => HostState::Clean,
            (_, None) => HostState::Dead,
        };
        endings.truncate(count);
        let usage = whole.usage;
        if state == HostState::Stopped(Stop::OutOfMemory) && held > launch.memory / 4 {
            state = HostState::Bloated;
        }
        if let HostState::Stopped(_) = state {
            let earlier = endings.iter().map(|it| it.elapsed).sum();
            whole.elapsed = whole.elapsed.saturating_sub(earlier);
            endings.push(whole);
        }
        share_out(usage, &mut endings);
        let complaint = (endings.iter().map(RawEnding::complaint)).find(|it| !it.is_empty());
        self.scratch.check_room(complaint.unwrap_or(""))?;

        let is_intact = self.seal.is_intact();
        let may_have_file = count == 1 && (!is_intact || self.scratch.supplies_files());
        for ending in &mut endings {
            if may_have_file || !ending.stdout.head.is_empty() {
                self.scratch.take_answer(&jobs[0], ending);
            }
        }
        if !is_intact && count > 1 {
            // It is not known which case left the files, so no ending of the batch can be trusted.
            return Ok((Vec::new(), HostState::Littered));
        }
        if !is_intact && matches!(state, HostState::Clean | HostState::Dirty) {
            state = HostState::Littered;
        }
        Ok((endings, state))
    }

    /// The request for as many jobs as fit in one, and their number.
    fn lay_out(&mut self, jobs: &[Job<'_>]) -> Result<(Vec<u8>, usize)> {
        self.scratch.supply(jobs[0].stdin)?;
        (self.streams.feed(jobs[0].stdin)).context("cannot store the input")?;
        // Supplied files hold one case, so such a program gets batches of one.
        let is_single = self.scratch.supplies_files();
        let (mut request, mut count) = (BatchRequest::new(BATCH_TIME), 0);
        for job in if is_single { &jobs[..1] } else { jobs } {
            let input = if count == 0 { "" } else { job.stdin };
            if !request.add(&self.files.arguments(count, job)?, input) {
                break;
            }
            count += 1;
        }
        Ok((request.into_bytes(), count))
    }

    /// Takes the endings of the cases that have their record on both streams.
    fn take_endings(&mut self) -> Vec<RawEnding> {
        let [stdout, stderr] = self.streams.take_parts().map(|parts| {
            let parts = parts.into_iter();
            parts.filter_map(|it| Some((CaseRecord::parse(&it.separator)?, it.output)))
        });
        let ending = |((record, stdout), (_, stderr)): ((CaseRecord, _), _)| RawEnding {
            usage: Usage {
                cpu: Duration::ZERO,
                memory: record.memory,
            },
            ..RawEnding::new(Stop::Ended(record.status), stdout, stderr, record.elapsed)
        };
        stdout.zip(stderr).map(ending).collect()
    }

    /// Waits for a reply. The ending is that of the whole batch, with the output after its last
    /// record.
    fn await_reply(&mut self, limits: &RunLimits<'_>) -> Result<(RawEnding, Option<Reply>)> {
        let mut reply = None;
        let status = || {
            let mut bytes = [0; REPLY_LENGTH + 1];
            match (&self.replies).read(&mut bytes) {
                // There is no reply if the pipe was closed or misused.
                Ok(length) => {
                    reply = Reply::parse(&bytes[..length]);
                    Ok(Some(ProcessStatus::Exited(0)))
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
fn share_out(usage: Usage, endings: &mut [RawEnding]) {
    let total: Duration = endings.iter().map(|it| it.elapsed).sum();
    let on_core = usage.cpu.div_duration_f64(total).min(1.0);
    for ending in endings.iter_mut() {
        ending.usage.cpu = ending.elapsed.mul_f64(on_core);
    }
    if let Some(longest) = endings.iter_mut().max_by_key(|it| it.elapsed) {
        longest.usage.memory = longest.usage.memory.max(usage.memory);
    }
}
