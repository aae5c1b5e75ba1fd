//! Plumbing that knows nothing of problems: time, threads, signals and files.

pub mod clock;
pub mod deadline;
pub mod interrupt;
pub mod parallel;
pub mod regex;
pub mod save;
#[cfg(unix)]
pub mod signal;
pub(crate) mod sort;
