//! What the harness can do with a problem whose rules it knows, beyond [`Problem`].
//!
//! [`Problem`]: crate::problem::Problem

use anyhow::Result;
use serde::Serialize;
use sharkfuzz_problems::{Bound, Pass, Rng};
use sharkfuzz_reference::Frame;

use crate::verdict::Verdict;

/// The solver that is tested when no subject is named.
pub(crate) const DEFAULT_SOLVER: &str = "core";

/// The rules of a built-in problem whose cases are `C`.
pub(crate) trait Rules<C>: Sync {
    fn listing(&self) -> Listing;

    /// The built-in solver with this name.
    fn solver(&self, name: &str) -> Result<Box<dyn Solver<C> + '_>>;

    /// Every variant of every known mistake.
    fn suspects(&self) -> Vec<Suspect>;

    /// What a program with the mistake prints; `None` if it crashes.
    fn imitate(&self, suspect: Suspect, case: &C) -> Option<String>;

    /// Tells the right play, or a mistake's as far as it gets.
    fn story(&self, suspect: Option<Suspect>, case: &C, tell: &mut dyn FnMut(Frame));

    /// The value of a cell with nothing in it.
    fn blank(&self) -> i32;

    /// What happens in the right play.
    fn events(&self, case: &C) -> Vec<&'static str>;

    /// The answer under the statement's other reading, with a sentence on the difference.
    fn other_reading(&self, case: &C) -> Option<(String, &'static str)>;

    /// A small case of any shape.
    fn sample(&self, rng: &mut Rng) -> C;

    /// Whether the default search takes the case at this position toward the extreme of a count.
    fn is_extreme(&self, position: u64) -> bool;

    /// A case much like this one.
    fn mutate(&self, case: &C, rng: &mut Rng) -> C;

    /// About `budget` other inputs that may be simpler, for when no shrinking step helps.
    fn leaps<'a>(&'a self, case: &'a C, budget: usize) -> Leaps<'a, C>;

    /// Every input within the bound.
    fn enumerate(&self, bound: Bound) -> Enumeration<C>;

    /// The case that a fuzzer's bytes stand for.
    fn decode(&self, bytes: &[u8]) -> C;
}

/// A built-in solver as a subject.
pub(crate) trait Solver<C>: Send + Sync {
    /// What it prints, or the message of its panic.
    fn output(&self, case: &C) -> Result<String, String>;

    /// Compares it with the trusted side.
    fn judge(&self, case: &C) -> Verdict;

    /// Whether it is `core` or `reference`, so that neither can confirm the other against it.
    fn is_trusted(&self) -> bool;
}

/// One variant of a known mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Suspect {
    pub(crate) name: &'static str,
    pub(crate) does: &'static str,
    pub(crate) rule: &'static str,
    /// Its places in the problem's list of mistakes, and in that mistake's list of variants.
    pub(crate) index: (usize, usize),
}

pub(crate) struct Leaps<'a, C> {
    pub(crate) pass: Pass<'a, C>,
    /// Whether these include all the inputs with fewer numbers.
    pub(crate) exhaustive: bool,
}

pub(crate) struct Enumeration<C> {
    /// Saturates.
    pub(crate) count: u128,
    pub(crate) get: Box<dyn Fn(u64) -> Option<C> + Send + Sync>,
}

/// A problem as `list` shows it.
#[derive(Serialize)]
pub(crate) struct Listing {
    pub(crate) id: u32,
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) solvers: Vec<Described>,
    pub(crate) profiles: Vec<Described>,
}

#[derive(Serialize)]
pub(crate) struct Described {
    pub(crate) name: String,
    pub(crate) about: String,
}
