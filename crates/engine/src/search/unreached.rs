//! Finds the lines of the subject that no case has reached.

use std::iter::{once, repeat};
use std::ops::RangeInclusive;

use anyhow::Result;

use super::retained::Retained;
use crate::case::Case;
use crate::schedule::budget::{Budget, Mark};
use crate::subject::Subject;
use crate::subject::observation::Coverage;
use crate::system::deadline;

#[derive(Default)]
pub(crate) struct UnreachedLines {
    pub(crate) lines: Vec<RangeInclusive<u32>>,
    /// How many cases were traced in full.
    pub(crate) traced: u64,
}

/// Finds the unreached lines. `coverage` comes from the guided cases, which are small and whose traces
/// may be cut off. So the other cases that are at hand are traced too, as far as the time allows.
pub(super) fn unreached(
    subject: &dyn Subject,
    mut coverage: Coverage,
    stored: &[Case],
    retained: &Retained,
    budget: &Budget,
) -> Result<UnreachedLines> {
    // If most traces are cut off, many lines that run would seem to be unreached.
    let is_telling = coverage.whole > coverage.cut_off;
    let observer = is_telling.then(|| subject.inspector().observer(false));
    let Some(observer) = observer.flatten() else {
        return Ok(UnreachedLines::default());
    };
    let cut_off = std::mem::take(&mut coverage.cut_off_cases);
    let largest = retained.largest_passes.values().map(|it| &it.case);
    let extreme = retained.extreme_passes.values().map(|it| &it.case);
    let cases = largest.chain(&cut_off).chain(extreme).chain(stored);
    // The first case is traced however long that takes, within the budget.
    let ends = once(None).chain(repeat(budget.for_review().at(Mark::LastRun)));
    for (case, end) in cases.zip(ends) {
        if coverage.unreached(observer.blocks()).is_empty() {
            break;
        }
        let trace = || deadline::attempt(end, || observer.trace_in_full(case));
        match deadline::within(budget.at(Mark::LastCheck), trace)? {
            Some(trace) => trace.iter().for_each(|it| coverage.add(case, it)),
            None => break,
        }
    }
    Ok(UnreachedLines {
        lines: coverage.unreached(observer.blocks()),
        traced: coverage.whole,
    })
}
