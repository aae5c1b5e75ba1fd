//! What a caller asks of a program: the options for all its runs, and one run's job.

use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone)]
pub(crate) struct Options {
    /// The limit for one run, in bytes.
    pub(crate) memory: u64,
    /// Never keep the program warm.
    pub(crate) isolate: bool,
    /// Start a build with checks in the background, if the language has one.
    pub(crate) sanitize: bool,
    /// The Python interpreter. Other tools are chosen through the environment.
    pub(crate) python: Option<String>,
    pub(crate) include_dirs: Vec<PathBuf>,
    /// How many arguments a warm run has.
    pub(crate) arguments: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            memory: 1024 << 20,
            isolate: false,
            sanitize: false,
            python: None,
            include_dirs: Vec::new(),
            arguments: 0,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) stdin: &'a str,
    /// A run with another number of them than [`Options::arguments`] gets a fresh process.
    pub(crate) args: &'a [&'a str],
    /// The names and texts of the files that the arguments name.
    pub(crate) files: &'a [(&'a str, &'a str)],
    /// Time spent waiting for a core does not count.
    pub(crate) timeout: Duration,
    /// Stdout is whole up to twice this many bytes. Beyond that, this many stay at each end.
    pub(crate) keep: usize,
}

impl<'a> Job<'a> {
    /// A job for a tool of ours, such as a compiler.
    pub(super) fn for_tool(stdin: &'a str) -> Self {
        Self {
            stdin,
            args: &[],
            files: &[],
            timeout: Duration::from_secs(300),
            keep: 256 << 10,
        }
    }
}
