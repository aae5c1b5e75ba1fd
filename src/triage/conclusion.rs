//! What the triage makes of one class of failures.

use std::borrow::Cow;

use super::class::Cause;
use crate::shrink::Shrunk;
use crate::verdict::{Failure, Identity};

#[derive(Clone)]
pub(crate) struct Conclusion<'a> {
    pub(crate) shrunk: Shrunk,
    pub(crate) cause: Option<Cause<'a>>,
    /// Without a cause: what sets the failing cases apart.
    pub(crate) clues: Vec<String>,
    /// What the sanitizer reports on the same input, unless that is the failure itself.
    pub(crate) sanitizer: Option<Failure>,
}

impl From<Shrunk> for Conclusion<'_> {
    fn from(shrunk: Shrunk) -> Self {
        Self {
            shrunk,
            cause: None,
            clues: Vec::new(),
            sanitizer: None,
        }
    }
}

impl Conclusion<'_> {
    pub(super) fn identity(&self) -> &Identity {
        &self.shrunk.witness.failure.identity
    }

    pub(super) fn input(&self) -> Cow<'_, str> {
        self.shrunk.witness.case.text()
    }

    pub(crate) fn diagnosis(&self) -> Option<&'static str> {
        self.cause.map(|cause| cause.mistake.name)
    }
}
