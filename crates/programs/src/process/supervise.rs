//! Watches over a process: its output, its time and its memory.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::BorrowedFd;
use std::process::Command;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::Result;
use sharkfuzz_engine::subject::execution::Output;
use sharkfuzz_engine::subject::stopwatch::Stopwatch;
use sharkfuzz_engine::system::interrupt::{Interrupted, Watch};

use super::capture::{Capture, Separator, StreamPart};
use super::job::Job;
use super::launch::Launch;
use super::os::{self, Child, ProcessStatus};
use super::usage::{self, Usage};

/// How often time, memory and Ctrl-C are checked, and how often when a limit is near.
const TICK: Duration = Duration::from_millis(10);
const SHORTEST_TICK: Duration = Duration::from_millis(1);
/// About the most new memory that a program can touch in a microsecond.
const BYTES_PER_MICROSECOND: u64 = 4 << 10;
/// For this long, output waits in its pipe, so that a short run wakes us once and not at every
/// write.
const UNDISTURBED: Duration = Duration::from_millis(2);
/// The bytes kept at each end of stderr. That holds Java's longest stack trace, whose first line
/// matters most.
const STDERR_KEEP: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Ended(ProcessStatus),
    TimedOut,
    OutOfMemory,
}

/// How one run ended and what it printed, before any of that is read as a language's crash.
pub(crate) struct RawEnding {
    pub(crate) stop: Stop,
    pub(crate) stdout: Output,
    pub(crate) stderr: String,
    pub(crate) elapsed: Duration,
    pub(crate) usage: Usage,
    /// The file that `stdout` was read from, if the program printed nothing itself.
    pub(crate) answer_file: Option<String>,
}

impl RawEnding {
    pub(crate) fn new(stop: Stop, stdout: Output, stderr: Output, elapsed: Duration) -> Self {
        Self {
            stop,
            stdout,
            stderr: match stderr.omitted {
                0 => stderr.head,
                _ => format!("{}\n{}", stderr.head, stderr.tail),
            },
            elapsed,
            usage: Usage::default(),
            answer_file: None,
        }
    }

    pub(crate) fn is_success(&self) -> bool {
        self.stop == Stop::Ended(ProcessStatus::Exited(0))
    }

    /// What the run printed to stderr, or nothing if it ended well.
    pub(crate) fn complaint(&self) -> &str {
        if self.is_success() { "" } else { &self.stderr }
    }
}

/// Our ends of a process's standard streams.
pub(crate) struct Streams {
    /// Stdin is a file, as on the judge, so a program can measure it, map it, reopen it or never
    /// read it.
    stdin: File,
    stdout: Capture,
    stderr: Capture,
}

impl Streams {
    pub(crate) fn attach(command: &mut Command, separator: Option<Separator>) -> io::Result<Self> {
        let stdin = os::anonymous_file()?;
        let (stdout, its_stdout) = os::pipe()?;
        let (stderr, its_stderr) = os::pipe()?;
        command.stdin(stdin.try_clone()?);
        command.stdout(its_stdout).stderr(its_stderr);
        Ok(Self {
            stdin,
            stdout: Capture::new(stdout, separator),
            stderr: Capture::new(stderr, separator),
        })
    }

    pub(crate) fn feed(&mut self, input: &str) -> io::Result<()> {
        os::overwrite(&self.stdin, input.as_bytes())?;
        self.stdin.rewind()
    }

    /// Takes the finished parts of stdout and of stderr.
    pub(crate) fn take_parts(&mut self) -> [Vec<StreamPart>; 2] {
        [self.stdout.take_parts(), self.stderr.take_parts()]
    }

    /// Collects output until `status` gives one or a limit is passed. `event` tells when to ask.
    pub(crate) fn supervise(
        &mut self,
        child: &Child,
        limits: &RunLimits<'_>,
        event: Option<BorrowedFd<'_>>,
        mut status: impl FnMut() -> io::Result<Option<ProcessStatus>>,
    ) -> Result<RawEnding> {
        let (mut stopwatch, mut memory) = (Stopwatch::new(limits.timeout), 0);
        // The time that the process took to start does not count as sleep.
        stopwatch.record(limits.start.elapsed(), Duration::ZERO, true);
        let mut next_check = limits.next_check(&stopwatch, memory);
        let (mut elapsed, mut was_over) = (Duration::ZERO, false);
        let stop = loop {
            let (outputs, until) = match event {
                Some(_) if elapsed < limits.undisturbed => ([None, None], elapsed + UNDISTURBED),
                Some(_) => ([self.stdout.fd(), self.stderr.fd()], next_check),
                None => ([self.stdout.fd(), self.stderr.fd()], elapsed + TICK / 20),
            };
            let patience = until.min(next_check).saturating_sub(elapsed);
            os::wait_readable([event, outputs[0], outputs[1]], patience)?;
            elapsed = limits.start.elapsed();
            // The status is read before the output, so that nothing written before the end is
            // missed.
            let status = status()?;
            self.stdout.drain(limits.keep)?;
            self.stderr.drain(STDERR_KEEP)?;
            if let Some(status) = status {
                break Stop::Ended(status);
            }
            if elapsed >= next_check {
                limits.check_interrupt()?;
                let (usage, is_runnable) = usage::sample(child.pid(), limits.baseline);
                stopwatch.record(elapsed, usage.cpu, is_runnable);
                memory = memory.max(usage.memory);
                // A process that has just ended looks like one that sleeps, so a sleeper gets a
                // second check.
                if stopwatch.remaining().is_zero() && (is_runnable || was_over) {
                    break Stop::TimedOut;
                }
                was_over = stopwatch.remaining().is_zero();
                if memory > limits.launch.memory {
                    break Stop::OutOfMemory;
                }
                next_check = elapsed + limits.next_check(&stopwatch, memory);
            }
        };
        let (stdout, stderr) = (self.stdout.take(limits.keep), self.stderr.take(STDERR_KEEP));
        Ok(RawEnding {
            usage: Usage {
                cpu: stopwatch.cpu(),
                memory,
            },
            ..RawEnding::new(stop, stdout, stderr, elapsed)
        })
    }
}

/// The bounds of a run that starts now.
pub(crate) struct RunLimits<'a> {
    launch: &'a Launch,
    timeout: Duration,
    keep: usize,
    start: Instant,
    /// For this long, the output is only read now and then.
    undisturbed: Duration,
    baseline: Duration,
    watch: Watch,
}

impl<'a> RunLimits<'a> {
    pub(crate) fn start(launch: &'a Launch, job: &Job<'_>) -> Result<Self, Interrupted> {
        let limits = Self {
            launch,
            timeout: job.timeout,
            keep: job.keep,
            start: Instant::now(),
            undisturbed: UNDISTURBED,
            baseline: Duration::ZERO,
            watch: Watch::start(),
        };
        limits.check_interrupt().map(|()| limits)
    }

    /// Leaves out the CPU time that the process and its children have used before this run.
    pub(crate) fn after(self, baseline: Duration) -> Self {
        Self { baseline, ..self }
    }

    /// Makes room for several runs, of which the last begins within `time`.
    pub(crate) fn for_batch(self, time: Duration) -> Self {
        Self {
            timeout: self.timeout.saturating_add(time),
            undisturbed: time,
            ..self
        }
    }

    /// How long the run can be left alone before it may have passed a limit.
    fn next_check(&self, stopwatch: &Stopwatch, memory: u64) -> Duration {
        let room = self.launch.memory.saturating_sub(memory);
        let to_fill = Duration::from_micros(room / BYTES_PER_MICROSECOND);
        (stopwatch.remaining().min(to_fill)).clamp(SHORTEST_TICK, TICK)
    }

    fn check_interrupt(&self) -> Result<(), Interrupted> {
        match &self.launch.cancel {
            Some(cancel) if cancel.load(Ordering::Relaxed) => Err(Interrupted),
            _ => self.watch.check(),
        }
    }
}
