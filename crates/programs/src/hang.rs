//! Finds the line on which a program hangs: a signal makes its runtime print a stack trace.

use std::time::Duration;

use anyhow::Result;
use rustix::process::Signal;

use crate::job::Job;
use crate::launch::Launch;
use crate::process::Running;
use crate::scratch::Scratch;
use crate::supervise::Stop;

/// How long the program runs first. Any runtime has started by then.
pub(super) const HEAD_START: Duration = Duration::from_millis(400);
/// A JVM prints its trace and runs on, so stderr is looked at this often, and this many times.
const LOOK: Duration = Duration::from_millis(20);
const MOST_LOOKS: usize = 150;

/// How to get a stack trace from a language's runtime.
pub(super) struct Tracer {
    pub(super) signal: Signal,
    /// Reads the innermost line in the user's file from stderr, which may not be whole yet.
    pub(super) line: fn(&str) -> Option<u32>,
}

impl Tracer {
    /// `None` if the job ends within its timeout, or if no trace comes.
    pub(super) fn stop(
        &self,
        launch: &Launch,
        job: &Job<'_>,
        scratch: &Scratch,
    ) -> Result<Option<u32>> {
        scratch.write_input(job)?;
        let mut running = Running::start(scratch.command(launch)?, launch, job)?;
        if running.wait()?.stop != Stop::TimedOut {
            return Ok(None);
        }
        running.signal(self.signal);
        let mut stderr = String::new();
        for _ in 0..MOST_LOOKS {
            let ending = running.wait_further(LOOK)?;
            stderr += &ending.stderr;
            let line = (self.line)(&stderr);
            if line.is_some() || ending.stop != Stop::TimedOut {
                return Ok(line);
            }
        }
        Ok(None)
    }
}
