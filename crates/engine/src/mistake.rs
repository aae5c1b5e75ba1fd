//! A known way to get a problem wrong, which a diagnosis can name.

use std::sync::Arc;

use crate::case::Case;

/// A function that says something of a case.
pub type OfCase<T> = Box<dyn Fn(&Case) -> T + Send + Sync>;

/// One variant of a known mistake. Its other variants have the same name.
pub struct Mistake {
    pub name: &'static str,
    /// What a program with the mistake does, and the rule that this breaks.
    pub does: &'static str,
    pub rule: &'static str,
    /// What a program with the mistake prints, or `None` if it crashes.
    pub output: OfCase<Option<String>>,
    /// Lines that show where the mistaken simulation first differs from the right one.
    pub divergence: OfCase<Vec<String>>,
}

/// The mistake that explains a finding.
#[derive(Clone)]
pub struct Cause {
    pub mistake: Arc<Mistake>,
    /// How many of the kept failures the mistake reproduces, and how many were kept.
    pub(crate) explains: (usize, usize),
}
