//! Finds the line on which a program hangs: a signal makes its runtime print a stack trace.

use std::time::Duration;

use anyhow::Result;
use rustix::process::Signal;

use crate::process::RunningProcess;
use crate::process::job::Job;
use crate::process::launch::Launch;
use crate::process::scratch::{Scratch, ScratchLayout};
use crate::process::supervise::Stop;

/// How long the program runs before it gets the signal. Any runtime has started by then.
const HEAD_START: Duration = Duration::from_millis(400);
/// A JVM prints its trace and runs on, so stderr is polled this often, and at most this many times.
const LOOK: Duration = Duration::from_millis(20);
const MOST_LOOKS: usize = 150;

/// How to get a stack trace from a language's runtime.
pub(crate) struct Tracer {
    pub(crate) signal: Signal,
    /// Reads the innermost line in the user's file from stderr, which may not be whole yet.
    pub(crate) line: fn(&str) -> Option<u32>,
}

impl Tracer {
    /// The line that the program is on, or `None` if it ends by itself or prints no trace.
    pub(crate) fn hanging_line(
        &self,
        launch: &Launch,
        input: &str,
        layout: &ScratchLayout,
    ) -> Result<Option<u32>> {
        let job = &Job::for_tool(input).with_timeout(HEAD_START);
        let scratch = Scratch::new(layout)?;
        scratch.write_input(job)?;
        let mut running = RunningProcess::start(scratch.command(launch)?, launch, job)?;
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
