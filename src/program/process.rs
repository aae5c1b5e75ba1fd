//! Starts a process and watches over it: its output, its time and its memory.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::capture::Capture;
use super::job::Job;
use super::os::{self, Child, Status};
use super::scratch::Scratch;
use crate::execution::Output;
use crate::interrupt::{Interrupted, Watch};

/// How often memory and Ctrl-C are checked.
const TICK: Duration = Duration::from_millis(10);
/// For this long, output waits in its pipe. A short run then wakes us once, not at every write.
const UNDISTURBED: Duration = Duration::from_millis(2);
/// A program that has not read stdin after this long is taken never to do so.
const FIRST_READ: Duration = Duration::from_secs(3);
/// Enough for the longest stack trace that Java prints, whose first line matters most.
const STDERR_KEEP: usize = 256 << 10;

/// How to start a process.
#[derive(Clone)]
pub(super) struct Launch {
    pub(super) argv: Vec<OsString>,
    pub(super) env: Vec<(&'static str, OsString)>,
    /// Where it runs, if not in its scratch folder.
    pub(super) directory: Option<PathBuf>,
    /// The most resident memory, in bytes. Address space is free, as it is on the judge.
    pub(super) memory: u64,
    pub(super) stack: u64,
    /// Ends the process when it is set.
    pub(super) cancel: Option<Arc<AtomicBool>>,
}

impl Launch {
    pub(super) fn new(argv: impl IntoIterator<Item = impl AsRef<OsStr>>, memory: u64) -> Self {
        let launch = Self {
            argv: Vec::new(),
            env: Vec::new(),
            directory: None,
            memory,
            stack: os::granted_stack((memory / 4).clamp(256 << 20, 1 << 30)),
            cancel: None,
        };
        launch.args(argv)
    }

    pub(super) fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let args = args.into_iter().map(|arg| arg.as_ref().to_owned());
        self.argv.extend(args);
        self
    }

    pub(super) fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub(super) fn env(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name, value.as_ref().to_owned()));
        self
    }

    /// Raises the memory limit by what a runtime needs for itself.
    pub(super) fn with_overhead(mut self, bytes: u64) -> Self {
        self.memory = self.memory.saturating_add(bytes);
        self
    }

    pub(super) fn command(&self, scratch: &Path) -> Command {
        let mut command = Command::new(&self.argv[0]);
        command
            .args(&self.argv[1..])
            .current_dir(self.directory.as_deref().unwrap_or(scratch))
            .env("TMPDIR", scratch)
            .env("LC_ALL", os::UTF8_LOCALE)
            .env("PYTHONDONTWRITEBYTECODE", "1")
            // Colours would hide a stack trace from us, and could end up in an answer.
            .env_remove("FORCE_COLOR")
            .env_remove("PYTHON_COLORS")
            .envs(self.env.iter().cloned());
        command
    }

    pub(super) fn failed_to_start(&self) -> String {
        format!("cannot start {}", self.argv[0].display())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Ended(Status),
    TimedOut,
    OutOfMemory,
}

/// What one run came to, before it is put in a language's terms.
pub(super) struct Ending {
    pub(super) stop: Stop,
    pub(super) stdout: Output,
    pub(super) stderr: String,
    pub(super) elapsed: Duration,
    /// The file that `stdout` was read from, if the program printed nothing itself.
    pub(super) answer_file: Option<String>,
}

impl Ending {
    /// Takes the answer from a file, if that is where the program put it.
    pub(super) fn or_answer_file(mut self, scratch: &Scratch, job: &Job<'_>) -> Self {
        if self.stdout.head.is_empty()
            && let Some((name, text)) = scratch.answer_file(job)
        {
            (self.answer_file, self.stdout) = (Some(name), text);
        }
        self
    }
}

/// Our ends of a process's standard streams.
pub(super) struct Streams {
    /// A file, as on the judge: it can be measured, mapped, opened again, or never read.
    stdin: File,
    stdout: Capture,
    stderr: Capture,
}

impl Streams {
    pub(super) fn attach(command: &mut Command) -> io::Result<Self> {
        let stdin = os::anonymous_file()?;
        let (stdout, its_stdout) = os::pipe()?;
        let (stderr, its_stderr) = os::pipe()?;
        command.stdin(stdin.try_clone()?);
        command.stdout(its_stdout).stderr(its_stderr);
        Ok(Self {
            stdin,
            stdout: Capture::new(stdout),
            stderr: Capture::new(stderr),
        })
    }

    pub(super) fn feed(&mut self, input: &str) -> io::Result<()> {
        os::overwrite(&self.stdin, input.as_bytes())?;
        self.stdin.rewind()
    }

    /// Collects output until `status` gives one or a limit is passed. `event` tells when to ask.
    pub(super) fn supervise(
        &mut self,
        child: &Child,
        limits: &Limits<'_>,
        event: Option<BorrowedFd<'_>>,
        mut status: impl FnMut() -> io::Result<Option<Status>>,
    ) -> Result<Ending> {
        let mut next_check = TICK;
        let mut elapsed = Duration::ZERO;
        let stop = loop {
            let (outputs, until) = match event {
                Some(_) if elapsed < UNDISTURBED => ([None, None], UNDISTURBED),
                Some(_) => ([self.stdout.fd(), self.stderr.fd()], next_check),
                None => ([self.stdout.fd(), self.stderr.fd()], elapsed + TICK / 20),
            };
            let patience = until.min(limits.timeout).saturating_sub(elapsed);
            os::wait_readable([event, outputs[0], outputs[1]], patience)?;
            elapsed = limits.start.elapsed();
            // In this order, so that nothing written before the end is missed.
            let status = status()?;
            self.stdout.drain(limits.keep)?;
            self.stderr.drain(STDERR_KEEP)?;
            if let Some(status) = status {
                break Stop::Ended(status);
            }
            if elapsed >= limits.timeout {
                break Stop::TimedOut;
            }
            if elapsed >= next_check {
                limits.check_interrupt()?;
                if child.memory() > limits.launch.memory {
                    break Stop::OutOfMemory;
                }
                next_check = elapsed + TICK;
            }
        };
        let stderr = self.stderr.take();
        Ok(Ending {
            stop,
            stdout: self.stdout.take(),
            stderr: match stderr.omitted {
                0 => stderr.head,
                _ => format!("{}\n{}", stderr.head, stderr.tail),
            },
            elapsed,
            answer_file: None,
        })
    }
}

/// The bounds of a run that starts now.
pub(super) struct Limits<'a> {
    launch: &'a Launch,
    timeout: Duration,
    keep: usize,
    start: Instant,
    watch: Watch,
}

impl<'a> Limits<'a> {
    pub(super) fn start(launch: &'a Launch, job: &Job<'_>) -> Result<Self, Interrupted> {
        let limits = Self {
            launch,
            timeout: job.timeout,
            keep: job.keep,
            start: Instant::now(),
            watch: Watch::start(),
        };
        limits.check_interrupt().map(|()| limits)
    }

    fn check_interrupt(&self) -> Result<(), Interrupted> {
        match &self.launch.cancel {
            Some(cancel) if cancel.load(Ordering::Relaxed) => Err(Interrupted),
            _ => self.watch.check(),
        }
    }
}

impl<'a> Job<'a> {
    /// A job for a tool of ours, such as a compiler.
    pub(super) fn for_tool(stdin: &'a str) -> Self {
        Self {
            stdin,
            args: &[],
            files: &[],
            timeout: Duration::from_secs(300),
            keep: STDERR_KEEP,
        }
    }
}

/// Runs one job in a process of its own.
pub(super) fn run(launch: &Launch, job: &Job<'_>, scratch: &Scratch) -> Result<Ending> {
    scratch.write_input(job)?;
    let mut command = launch.command(scratch.path());
    for arg in job.args {
        let is_laid_file = job.files.iter().any(|(name, _)| name == arg);
        match launch.directory {
            Some(_) if is_laid_file => command.arg(scratch.path().join(arg)),
            _ => command.arg(arg),
        };
    }
    let ending = run_command(command, launch, job)?;
    Ok(match launch.directory {
        Some(_) => ending,
        None => ending.or_answer_file(scratch, job),
    })
}

/// Whether the program reads stdin. It is ended as soon as it does.
pub(super) fn reads_stdin(launch: &Launch, scratch: &Scratch) -> Result<bool> {
    let failed = || launch.failed_to_start();
    let mut command = launch.command(scratch.path());
    let mut streams = Streams::attach(&mut command).with_context(failed)?;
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
pub(super) fn run_command(mut command: Command, launch: &Launch, job: &Job<'_>) -> Result<Ending> {
    let mut streams = Streams::attach(&mut command).with_context(|| launch.failed_to_start())?;
    streams.feed(job.stdin).context("cannot store the input")?;
    let limits = Limits::start(launch, job)?;
    let child = Child::spawn(command, launch.stack, Vec::new())
        .with_context(|| launch.failed_to_start())?;
    streams.supervise(&child, &limits, child.exit_event(), || child.status())
}
