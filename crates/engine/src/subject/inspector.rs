//! The ways to look at a program other than to run it: its source, its other builds and other limits.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::execution::Execution;
use super::observation::{Constants, Observer};
use super::{Reliance, Subject};
use crate::case::Case;
use crate::online_judge::Extra;

/// Looks into a subject. Each default is the answer for a subject that cannot be looked at in that way.
pub trait Inspector {
    fn facts(&self) -> Facts {
        Facts::default()
    }

    /// The numbers and strings in the subject's source.
    fn constants(&self) -> Constants {
        Constants::default()
    }

    /// What a sanitized run checks, once its build is ready. With `wait`, this waits for the build.
    fn sanitizer(&self, _wait: bool) -> Option<Sanitizes> {
        None
    }

    /// The build that traces, once it is ready. The first call starts that build, and with `wait` this
    /// waits for it.
    fn observer(&self, _wait: bool) -> Option<&dyn Observer> {
        None
    }

    /// Runs the case with wider integers.
    fn run_widened(&self, _case: &Case, _limit: Duration) -> Result<Option<Execution>> {
        Ok(None)
    }

    /// The same subject with its sets in another order, unless that cannot matter to it. The text is
    /// the variable setting that gives this order again.
    fn with_hash_seed(&self, _seed: u32) -> Option<(Arc<dyn Subject>, Option<String>)> {
        None
    }

    /// Whether the case cannot be solved with just this much of a resource.
    fn needs_more_than(&self, _resource: Resource, _case: &Case, _limit: Duration) -> Result<bool> {
        Ok(false)
    }

    /// Runs a case that hangs, stops it soon, and gives the number and text of the line it was on.
    fn stopped_at(&self, _case: &Case) -> Result<Option<(u32, String)>> {
        Ok(None)
    }
}

/// The inspector of a subject that can only be run.
pub struct Opaque;

impl Inspector for Opaque {}

/// What is known of a program's language and text.
#[derive(Default)]
pub struct Facts {
    /// What the judge adds to the limits for the program's language.
    pub extra: Extra,
    /// What the user should know if the program is too slow.
    pub advice_on_speed: Option<String>,
    /// What the program has been given here that its judge may not give, whatever the input.
    pub reliances: Vec<Reliance>,
}

/// What a sanitized run can report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sanitizes {
    OverflowsOnly,
    MemoryToo,
}

#[derive(Clone, Copy)]
pub enum Resource {
    /// The stack that a plain toolchain gives. It is only tried where the judge's is not known.
    PlainStack,
    /// This many bytes of memory, as the judge would count them.
    Memory(u64),
}
