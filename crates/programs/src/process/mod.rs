//! Runs a program in a process of its own.
//!
//! A [`Launch`] says how to start the process, and a [`Job`] what it gets for one run. It runs in a
//! [`Scratch`] folder, outside which it may not write, and [`supervise`] watches it up to its
//! [`RawEnding`].

pub(crate) mod capture;
pub(crate) mod confine;
pub(crate) mod disk;
pub(crate) mod job;
pub(crate) mod launch;
pub(crate) mod os;
pub(crate) mod procfs;
pub(crate) mod scratch;
pub(crate) mod supervise;
pub(crate) mod usage;

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::Signal;

use job::Job;
use launch::Launch;
use os::{Child, ProcessStatus};
use scratch::Scratch;
use supervise::{RawEnding, RunLimits, Stop, Streams};

/// A program that has not read stdin after this long is taken never to do so.
const FIRST_READ: Duration = Duration::from_secs(3);

/// Runs one job in a process of its own.
pub(crate) fn run(launch: &Launch, job: &Job<'_>, scratch: &Scratch) -> Result<RawEnding> {
    scratch.write_input(job)?;
    let mut command = scratch.command(launch)?;
    for arg in job.args {
        let is_laid_file = job.files.iter().any(|(name, _)| name == arg);
        match launch.directory {
            Some(_) if is_laid_file => command.arg(scratch.path().join(arg)),
            _ => command.arg(arg),
        };
    }
    let mut ending = RunningProcess::start(command, launch, job)?.wait()?;
    scratch.check_room(ending.complaint())?;
    if launch.directory.is_none() {
        scratch.take_answer(job, &mut ending);
    }
    Ok(ending)
}

/// Whether the program reads stdin. The program is killed as soon as it does.
pub(crate) fn reads_stdin(launch: &Launch, scratch: &Scratch) -> Result<bool> {
    let failed = || launch.failed_to_start();
    let mut command = scratch.command(launch)?;
    let mut streams = Streams::attach(&mut command, None).with_context(failed)?;
    // A pipe shows a read however it is made, even through `/dev/stdin`.
    let (bait, mut writer) = io::pipe()?;
    writer.write_all(b"1")?;
    drop(writer);
    command.stdin(bait.try_clone()?);
    let limits = RunLimits::start(launch, &Job::new("", FIRST_READ, 0))?;
    let child = Child::spawn(command, launch.stack, Vec::new()).with_context(failed)?;
    streams.supervise(&child, &limits, None, || {
        let has_read = os::is_drained(&bait)?.then_some(ProcessStatus::Exited(0));
        Ok(has_read.or(child.status()?))
    })?;
    Ok(os::is_drained(&bait)?)
}

/// Runs a compiler or another tool, with `folder` for its temporary files.
pub(crate) fn run_tool(launch: &Launch, folder: &Path, stdin: &str) -> Result<RawEnding> {
    RunningProcess::start(launch.command(folder), launch, &Job::for_tool(stdin))?.wait()
}

/// A process at work on a job. It is killed when this is dropped.
pub(crate) struct RunningProcess<'a> {
    child: Child,
    streams: Streams,
    launch: &'a Launch,
    limits: RunLimits<'a>,
}

impl<'a> RunningProcess<'a> {
    pub(crate) fn start(mut command: Command, launch: &'a Launch, job: &Job<'_>) -> Result<Self> {
        let failed = || launch.failed_to_start();
        let mut streams = Streams::attach(&mut command, None).with_context(failed)?;
        streams.feed(job.stdin).context("cannot store the input")?;
        let limits = RunLimits::start(launch, job)?;
        let child = Child::spawn(command, launch.stack, Vec::new()).with_context(failed)?;
        Ok(Self {
            child,
            streams,
            launch,
            limits,
        })
    }

    /// Waits until the process ends or passes a limit.
    pub(crate) fn wait(&mut self) -> Result<RawEnding> {
        let (child, event) = (&self.child, self.child.exit_event());
        let mut ending = (self.streams).supervise(child, &self.limits, event, || child.status())?;
        if let Stop::Ended(_) = ending.stop {
            let at_exit = usage::at_exit(child.pid()).unwrap_or_default();
            ending.usage = ending.usage.max(at_exit);
        }
        Ok(ending)
    }

    /// Gives the process more time after a timeout. The ending holds only what it has printed
    /// since.
    pub(crate) fn wait_further(&mut self, timeout: Duration) -> Result<RawEnding> {
        let job = Job::for_tool("").with_timeout(timeout);
        let (so_far, _) = usage::sample(self.child.pid(), Duration::ZERO);
        self.limits = RunLimits::start(self.launch, &job)?.after(so_far.cpu);
        self.wait()
    }

    pub(crate) fn signal(&self, signal: Signal) {
        self.child.signal(signal);
    }
}
