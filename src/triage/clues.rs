//! Where no known mistake fits: the events that every failing case has, and passing ones mostly lack.

use super::diagnosis::affordable;
use crate::case::Case;
use crate::feedback::Feedback;

/// With fewer cases than these, common events would be chance.
const FEWEST_FAILING: usize = 8;
const FEWEST_PASSING: usize = 30;
/// The share of passing cases, in per cent, that may have the event too.
const RARE: usize = 30;

pub(super) fn find(feedback: &dyn Feedback, failing: &[&Case], passing: &[&Case]) -> Vec<String> {
    let phrases = |case: &Case| {
        let (bits, all) = (feedback.observe(case).events, (0..).zip(feedback.events()));
        all.filter(|(bit, _)| bits >> bit & 1 == 1)
            .map(|it| *it.1)
            .collect()
    };
    let events = |cases: &[&Case]| -> Vec<Vec<&'static str>> {
        affordable(cases.iter().copied(), |case| case)
            .into_iter()
            .map(phrases)
            .collect()
    };
    if failing.len() < FEWEST_FAILING || passing.len() < FEWEST_PASSING {
        return Vec::new();
    }
    let (failing, passing) = (events(failing), events(passing));
    let percent = |event| {
        100 * passing
            .iter()
            .filter(|events| events.contains(event))
            .count()
            / passing.len()
    };
    let common = failing[0]
        .iter()
        .filter(|event| failing.iter().all(|events| events.contains(event)));
    let mut clues: Vec<_> = common
        .map(|event| (percent(event), event))
        .filter(|clue| clue.0 <= RARE)
        .collect();
    clues.sort();
    let phrase = |(percent, event)| format!("{event} (and in {percent}% of the passing cases)");
    clues.into_iter().take(3).map(phrase).collect()
}
