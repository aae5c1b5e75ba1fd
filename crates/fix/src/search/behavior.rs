//! Tells whether a variant of a draft behaves differently from the unedited program.
//!
//! A *probe* is a variant that ends the program at one place. If it makes a difference, that place
//! is reached. This takes no tracer, so it works in every language.

use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::subject::Subject;
use sharkfuzz_engine::subject::execution::{End, Mode, Output};
use sharkfuzz_engine::system::interrupt::Cancellation;

use super::suite::{SLOWDOWN, was_held_up};
use crate::draft::DraftSubject;

/// How many bytes are compared at each end of an output.
const KEEP: usize = 64 << 10;

/// A case and its time limit.
pub(super) type LimitedCase<'a> = (&'a Case, Duration);

/// The error of a run, which may be empty, and its output. A run that passed a limit has `None`.
type RunBehavior = Option<(String, Output)>;

/// Some cases, and how the unedited program behaves on each.
pub(super) struct UneditedRuns<'a>(Vec<(LimitedCase<'a>, RunBehavior)>);

impl<'a> UneditedRuns<'a> {
    pub(super) fn new(unedited: &DraftSubject, cases: Vec<LimitedCase<'a>>) -> Result<Self> {
        let runs = (cases.into_iter()).map(|it| Ok((it, behavior(unedited, it)?)));
        runs.collect::<Result<_>>().map(Self)
    }

    /// Up to `most` cases on which another subject behaves differently.
    pub(super) fn differing(
        &self,
        other: &DraftSubject,
        most: usize,
    ) -> Result<Vec<LimitedCase<'a>>> {
        let mut cases = Vec::new();
        for (case, usual) in &self.0 {
            if cases.len() < most && behavior(other, *case)? != *usual {
                cases.push(*case);
            }
        }
        Ok(cases)
    }

    /// Whether two subjects behave differently on any of the cases.
    pub(super) fn ever_differ(
        one: &DraftSubject,
        other: &DraftSubject,
        cases: Vec<LimitedCase<'_>>,
    ) -> Result<bool> {
        for case in cases {
            if behavior(one, case)? != behavior(other, case)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn reach(&self, probe: &DraftSubject) -> Result<bool> {
        Ok(!self.differing(probe, 1)?.is_empty())
    }
}

fn behavior(subject: &DraftSubject, (case, limit): LimitedCase<'_>) -> Result<RunBehavior> {
    Cancellation::start().check()?;
    let mut run = subject.run(case, Mode::Fastest, limit, KEEP)?;
    if run.end == End::TimedOut && was_held_up(run.cpu, limit) {
        run = subject.run(case, Mode::Fastest, SLOWDOWN * limit, KEEP)?;
    }
    Ok(match run.end {
        // The line of a crash is left out, since it differs between the variants of a draft.
        End::Crashed(crash) => Some((crash.error, run.stdout)),
        End::Finished => Some((String::new(), run.stdout)),
        End::TimedOut | End::OutOfMemory => None,
    })
}
