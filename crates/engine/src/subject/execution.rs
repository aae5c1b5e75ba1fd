//! One run of a program or a function: what it printed, how it ended and how long it took.

use std::fmt::{self, Display};
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::regex;
use crate::text::{indented, one_line};

/// The most bytes that a program which is not under test may print.
pub const OUTPUT_LIMIT: usize = 64 << 20;

/// How to run something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The run is in a warm process, if the program can be kept warm.
    Fastest,
    /// The run is as the judge's would be: nothing is left over from an earlier case.
    Fresh,
    Sanitized,
}

#[derive(Clone, Debug, Default)]
pub struct Execution {
    pub end: End,
    /// All that a sanitized run has reported, in order. The run may go on after a report.
    pub reports: Vec<SanitizerReport>,
    pub stdout: Output,
    pub stderr_tail: String,
    /// The time by the wall clock. It is zero for a call that was not timed.
    pub elapsed: Duration,
    /// The part of `elapsed` that was spent on a core, which a busy machine does not lengthen.
    pub cpu: Duration,
    /// The most bytes that the run was seen to hold, or 0. For a warm run, this includes the host
    /// process.
    pub memory: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// The start of the output, which is all of it if nothing is omitted.
    pub head: String,
    pub omitted: u64,
    pub tail: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum End {
    #[default]
    Finished,
    Crashed(Crash),
    TimedOut,
    OutOfMemory,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Crash {
    /// The name of the crash, which is the same in warm and fresh runs: `IndexError`, `SIGSEGV`, `exit
    /// code 3`.
    pub error: String,
    /// The innermost line in the user's file.
    pub line: Option<u32>,
    pub line_text: Option<String>,
    /// The file, line and column of a function's panic, as Rust writes them.
    pub place: Option<String>,
    /// The exit code, if nothing else is known. An uncaught exception has a code too, but goes by its
    /// name.
    pub exit_code: Option<i32>,
}

/// One objection of a sanitizer.
#[derive(Clone, Debug)]
pub struct SanitizerReport {
    pub crash: Crash,
    /// The few lines of stderr that say what happened.
    pub excerpt: String,
}

/// Whether this [`Crash::error`] says that a number did not fit its type.
pub fn is_overflow(error: &str) -> bool {
    regex!(r"(integer|int|long) overflow$|^overflow in|^narrowing|negative value$").is_match(error)
}

/// Whether this [`Crash::error`] is what some language or sanitizer calls a recursion that is too deep.
pub(crate) fn is_stack_overflow(error: &str) -> bool {
    regex!("^(RecursionError|StackOverflowError|stack[- ]overflow)$").is_match(error)
}

impl Execution {
    /// The whole output of a helper. A helper is not under test, so any other end is an error.
    pub fn output(self, who: &dyn Display, on: &str, input: Option<&str>) -> Result<String> {
        match (&self.end, self.stdout.omitted) {
            (End::Finished, 0) => Ok(self.stdout.head),
            _ => Err(self.error(who, on, input)),
        }
    }

    /// An error that says how the run went wrong, what it was working `on`, and the input if there is
    /// one.
    pub fn error(&self, who: &dyn Display, on: &str, input: Option<&str>) -> anyhow::Error {
        let what = match &self.end {
            End::Finished => format!("printed more than {} MiB", OUTPUT_LIMIT >> 20),
            End::TimedOut => format!("did not end within {}s", self.elapsed.as_secs()),
            End::OutOfMemory => "ran out of memory (see --memory)".to_owned(),
            End::Crashed(crash) => format!("failed with {crash}"),
        };
        let input = input.map_or(String::new(), |input| format!(":\n{}", indented(input)));
        anyhow!("{who} {what} {on}{input}{}", self.quote())
    }

    /// A line that quotes stderr, to end an error with. It is empty if the run wrote nothing there.
    pub fn quote(&self) -> String {
        (self.last_message()).map_or(String::new(), |message| format!("\nit said: {message}"))
    }

    /// The last line of stderr that is not indented, with any indented ones that continue it.
    pub fn last_message(&self) -> Option<String> {
        let stderr = self.stderr_tail.trim();
        let mut starts = stderr.rmatch_indices('\n').map(|(at, _)| at + 1);
        let start = starts.find(|&at| !stderr[at..].starts_with(char::is_whitespace));
        let message = one_line(&stderr[start.unwrap_or(0)..]);
        (!message.is_empty()).then(|| sharkfuzz_describe::first_letters(&message, 200))
    }
}

impl Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{} at line {line}", self.error),
            None => f.write_str(&self.error),
        }
    }
}

impl Output {
    /// All that was kept, with a line in place of what was not.
    pub fn text(&self) -> String {
        match self.omitted {
            0 => format!("{}{}", self.head, self.tail),
            omitted => format!("{}\n[{omitted} bytes left out]\n{}", self.head, self.tail),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_message_includes_the_lines_that_continue_it() {
        let last_message = |stderr: &str| {
            let stderr_tail = stderr.to_owned();
            let run = Execution {
                stderr_tail,
                ..Execution::default()
            };
            run.last_message()
        };
        let python = "Traceback:\n  File \"v.py\"\nAssertionError: N\n\n";
        assert_eq!(last_message(python).unwrap(), "AssertionError: N");
        let rust = "debug\nassertion failed\n  left: 1\n right: 2";
        assert_eq!(
            last_message(rust).unwrap(),
            "assertion failed left: 1 right: 2"
        );
        assert_eq!(last_message(" \n"), None);
    }
}
