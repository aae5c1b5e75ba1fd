//! One run of a program or a function: what it printed, how it ended and how long it took.

use std::fmt;
use std::time::Duration;

/// How to run something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Warm, if it can be kept so.
    Fastest,
    /// As the judge would: nothing is left over from an earlier case.
    Fresh,
    Sanitized,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Execution {
    pub(crate) end: End,
    pub(crate) stdout: Output,
    pub(crate) stderr_tail: String,
    /// Zero for a call that was not timed.
    pub(crate) elapsed: Duration,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Output {
    /// All of the output, if nothing is omitted.
    pub(crate) head: String,
    pub(crate) omitted: u64,
    pub(crate) tail: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum End {
    #[default]
    Finished,
    Crashed(Crash),
    TimedOut,
    OutOfMemory,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Crash {
    /// The same warm or fresh: `IndexError`, `SIGSEGV`, `exit code 3`.
    pub(crate) error: String,
    /// The innermost line in the user's file.
    pub(crate) line: Option<u32>,
    pub(crate) line_text: Option<String>,
    /// Only if nothing else is known: an uncaught exception has a code too, but goes by its name.
    pub(crate) exit_code: Option<i32>,
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{} at line {line}", self.error),
            None => f.write_str(&self.error),
        }
    }
}

impl Output {
    /// All that was kept, with a line in place of what was not.
    pub(crate) fn text(&self) -> String {
        match self.omitted {
            0 => format!("{}{}", self.head, self.tail),
            omitted => format!("{}\n[{omitted} bytes left out]\n{}", self.head, self.tail),
        }
    }
}
