//! Runs a program in a process of its own.

use std::io::{self, Write};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::Signal;

use crate::job::Job;
use crate::launch::Launch;
use crate::os::{self, Child, Status};
use crate::scratch::Scratch;
use crate::supervise::{Ending, Limits, Stop, Streams};
use crate::usage;

/// A program that has not read stdin after this long is taken never to do so.
const FIRST_READ: Duration = Duration::from_secs(3);

/// Runs one job in a process of its own.
pub(super) fn run(launch: &Launch, job: &Job<'_>, scratch: &Scratch) -> Result<Ending> {
    scratch.write_input(job)?;
    let mut command = scratch.command(launch)?;
    for arg in job.args {
        let is_laid_file = job.files.iter().any(|(name, _)| name == arg);
        match launch.directory {
            Some(_) if is_laid_file => command.arg(scratch.path().join(arg)),
            _ => command.arg(arg),
        };
    }
    let mut ending = run_command(command, launch, job)?;
    scratch.check_room(ending.complaint())?;
    if launch.directory.is_none() {
        scratch.take_answer(job, &mut ending);
    }
    Ok(ending)
}

/// Whether the program reads stdin. It is ended as soon as it does.
pub(super) fn reads_stdin(launch: &Launch, scratch: &Scratch) -> Result<bool> {
    let failed = || launch.failed_to_start();
    let mut command = scratch.command(launch)?;
    let mut streams = Streams::attach(&mut command, None).with_context(failed)?;
    // A pipe shows a read however it is made, even through `/dev/stdin`.
    let (bait, mut writer) = io::pipe()?;
    writer.write_all(b"1")?;
    drop(writer);
    command.stdin(bait.try_clone()?);
    let job = Job {
        timeout: FIRST_READ,
        ..Job::for_tool("")
    };
    let limits = Limits::start(launch, &job)?;
    let child = Child::spawn(command, launch.stack, Vec::new()).with_context(failed)?;
    streams.supervise(&child, &limits, None, || {
        let has_read = os::is_drained(&bait)?.then_some(Status::Exited(0));
        Ok(has_read.or(child.status()?))
    })?;
    Ok(os::is_drained(&bait)?)
}

/// Runs a command that was made from `launch`.
pub(super) fn run_command(command: Command, launch: &Launch, job: &Job<'_>) -> Result<Ending> {
    Running::start(command, launch, job)?.wait()
}

/// A process at work on a job. It is killed when this is dropped.
pub(super) struct Running<'a> {
    child: Child,
    streams: Streams,
    launch: &'a Launch,
    limits: Limits<'a>,
}

impl<'a> Running<'a> {
    pub(super) fn start(mut command: Command, launch: &'a Launch, job: &Job<'_>) -> Result<Self> {
        let failed = || launch.failed_to_start();
        let mut streams = Streams::attach(&mut command, None).with_context(failed)?;
        streams.feed(job.stdin).context("cannot store the input")?;
        let limits = Limits::start(launch, job)?;
        let child = Child::spawn(command, launch.stack, Vec::new()).with_context(failed)?;
        Ok(Self {
            child,
            streams,
            launch,
            limits,
        })
    }

    /// Waits until it ends or passes a limit.
    pub(super) fn wait(&mut self) -> Result<Ending> {
        let (child, event) = (&self.child, self.child.exit_event());
        let mut ending = (self.streams).supervise(child, &self.limits, event, || child.status())?;
        if let Stop::Ended(_) = ending.stop {
            ending.usage = ending
                .usage
                .max(usage::at_exit(child.pid()).unwrap_or_default());
        }
        Ok(ending)
    }

    /// Gives it more time after it has timed out. The ending holds only what it printed since.
    pub(super) fn wait_further(&mut self, timeout: Duration) -> Result<Ending> {
        let job = Job {
            timeout,
            ..Job::for_tool("")
        };
        let (so_far, _) = usage::sample(self.child.pid(), Duration::ZERO);
        self.limits = Limits::start(self.launch, &job)?.after(so_far.cpu);
        self.wait()
    }

    pub(super) fn signal(&self, signal: Signal) {
        self.child.signal(signal);
    }
}
