//! Where no known mistake fits: the events that every failing case has, and passing ones mostly lack.

use super::diagnosis::affordable;
use crate::case::Case;
use crate::feedback::Feedback;
use crate::input::Inputs;

/// With fewer cases than these, common events would be chance.
const FEWEST_FAILING: usize = 8;
const FEWEST_PASSING: usize = 30;
/// The share of passing cases, in per cent, that may have the event too.
const RARE: usize = 30;

pub(super) fn find(
    feedback: &dyn Feedback,
    inputs: &dyn Inputs,
    failing: &[&Case],
    passing: &[&Case],
) -> Vec<String> {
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
    let passing = as_large(inputs, failing, passing);
    if failing.len() < FEWEST_FAILING || passing.len() < FEWEST_PASSING {
        return Vec::new();
    }
    let (failing, passing) = (events(failing), events(&passing));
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

/// The passing cases that are no smaller in any measure than all the failing ones. Large cases have
/// most events, so beside smaller ones any event would seem to be a clue.
fn as_large<'a>(inputs: &dyn Inputs, failing: &[&Case], passing: &[&'a Case]) -> Vec<&'a Case> {
    let measure = |case: &Case| {
        let mut values = vec![0; inputs.measures().len()];
        inputs.measure(case, &mut values);
        values
    };
    let least = |a: Vec<u64>, b: Vec<u64>| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
    let least = failing
        .iter()
        .map(|it| measure(it))
        .reduce(least)
        .unwrap_or_default();
    let is_as_large = |case: &&Case| {
        measure(case)
            .iter()
            .zip(&least)
            .all(|(it, least)| it >= least)
    };
    passing.iter().copied().filter(is_as_large).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::registry;

    #[test]
    fn an_event_is_a_clue_only_if_size_does_not_explain_it() {
        let problem = &registry::find("blizzard").unwrap().problem;
        let (inputs, feedback) = (&*problem.inputs, problem.feedback.as_deref().unwrap());
        let blocks = (0..4).flat_map(|number| inputs.block("mixed", 1, number));
        let cases: Vec<Case> = blocks.map(Result::unwrap).collect();
        let events = feedback.events();
        let chain = events.iter().position(|it| it.contains("wave")).unwrap();
        let has_event = |case: &&Case| feedback.observe(case).events >> chain & 1 == 1;
        let is_large = |case: &&Case| {
            let mut sizes = [0; 2];
            inputs.measure(case, &mut sizes);
            sizes[0] >= 7
        };
        let (with, without): (Vec<_>, Vec<_>) = cases.iter().partition(has_event);
        let failing: Vec<_> = with.into_iter().filter(is_large).collect();
        let (large, small): (Vec<_>, Vec<_>) = without.into_iter().partition(is_large);
        assert!(find(feedback, inputs, &failing, &large)[0].starts_with(events[chain]));
        assert!(small.len() >= FEWEST_PASSING);
        assert_eq!(find(feedback, inputs, &failing, &small), [""; 0]);
    }
}
