//! One run's input, arguments and limits.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub stdin: &'a str,
    /// The arguments. A run gets a fresh process unless there are
    /// [`Options::arguments`](crate::Options::arguments).
    pub args: &'a [&'a str],
    /// The names and texts of the files that the arguments name.
    pub files: &'a [(&'a str, &'a str)],
    /// The limit on time. Time spent waiting for a core does not count.
    pub timeout: Duration,
    /// Stdout is whole up to twice this many bytes. Beyond that, this many stay at each end.
    pub keep: usize,
}

impl<'a> Job<'a> {
    /// A job with no arguments and no files.
    pub(crate) fn new(stdin: &'a str, timeout: Duration, keep: usize) -> Self {
        Self {
            stdin,
            args: &[],
            files: &[],
            timeout,
            keep,
        }
    }

    /// A job for a tool, such as a compiler.
    pub(crate) fn for_tool(stdin: &'a str) -> Self {
        Self::new(stdin, Duration::from_secs(300), 256 << 10)
    }

    pub(crate) fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    pub(crate) fn with_args(self, args: &'a [&'a str]) -> Self {
        Self { args, ..self }
    }
}
