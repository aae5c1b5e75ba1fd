//! A time at which work is given up. Work notices a deadline as it does Ctrl-C, through
//! [`Watch`](super::interrupt::Watch).
//!
//! A deadline belongs to the thread, so that it reaches every run and every loop without being passed
//! down.

use std::cell::Cell;
use std::fmt;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::clock;

thread_local! {
    static CURRENT: Cell<Option<Instant>> = const { Cell::new(None) };
}

pub(crate) fn current() -> Option<Instant> {
    CURRENT.get()
}

/// The time until a deadline, or the greatest duration if there is none.
pub fn left(deadline: Option<Instant>) -> Duration {
    deadline.map_or(Duration::MAX, |it| {
        it.saturating_duration_since(clock::now())
    })
}

pub fn has_passed(deadline: Option<Instant>) -> bool {
    left(deadline).is_zero()
}

/// The deadline for the first of `parts` tasks that share the time which is left.
pub(crate) fn share(parts: usize) -> Option<Instant> {
    current().map(|end| clock::now() + left(Some(end)) / parts.max(1) as u32)
}

/// Works under this deadline, or under the current one if that is earlier.
pub fn within<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> T {
    replaced(earliest(deadline), work)
}

fn earliest(deadline: Option<Instant>) -> Option<Instant> {
    current().into_iter().chain(deadline).min()
}

/// Works like [`within`], and gives `None` if the work was given up for lack of time.
pub fn attempt<T>(
    deadline: Option<Instant>,
    work: impl FnOnce() -> Result<T>,
) -> Result<Option<T>> {
    match within(deadline, work) {
        Err(error) if error.is::<Interrupted>() && has_passed(earliest(deadline)) => Ok(None),
        result => result.map(Some),
    }
}

/// Works with no deadline. This is for work that a verdict depends on, or whose result is kept.
pub fn lifted<T>(work: impl FnOnce() -> T) -> T {
    replaced(None, work)
}

fn replaced<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> T {
    let before = CURRENT.replace(deadline);
    let result = work();
    CURRENT.set(before);
    result
}

/// The error of work that was given up, at a deadline or for Ctrl-C.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}
