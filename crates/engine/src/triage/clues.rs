//! Finds clues where no known mistake fits: events that every failing case has, and that passing ones
//! mostly lack.

use super::diagnosis::affordable;
use crate::case::Case;
use crate::input::Inputs;
use crate::system::sort;

/// With fewer cases than these, common events would be chance.
const FEWEST_FAILING: usize = 8;
const FEWEST_PASSING: usize = 30;
/// The share of passing cases, in per cent, that may have the event too.
const RARE: usize = 30;

pub(super) fn find(
    events_of: &dyn Fn(&Case) -> Vec<&'static str>,
    inputs: &Inputs,
    failing: &[&Case],
    passing: &[&Case],
) -> Vec<String> {
    let events = |cases: &[&Case]| -> Vec<Vec<&'static str>> {
        let cases = affordable(cases.iter().copied(), |case| case);
        cases.into_iter().map(events_of).collect()
    };
    let passing = as_large(inputs, failing, passing);
    if failing.len() < FEWEST_FAILING || passing.len() < FEWEST_PASSING {
        return Vec::new();
    }
    let (failing, passing) = (events(failing), events(&passing));
    let count = |all: &[Vec<_>], event| all.iter().filter(|it| it.contains(&event)).count();
    let mut clues = Vec::new();
    for &event in &failing[0] {
        let percent = 100 * count(&passing, event) / passing.len();
        if count(&failing, event) == failing.len() && percent <= RARE {
            clues.push((percent, event));
        }
    }
    sort::by_key(&mut clues, |&it| it);
    let phrase = |(percent, event)| format!("{event} (and in {percent}% of the passing cases)");
    clues.into_iter().take(3).map(phrase).collect()
}

/// The passing cases that are no smaller in any measure than all the failing ones. Large cases have
/// most events, so beside smaller ones any event would seem to be a clue.
fn as_large<'a>(inputs: &Inputs, failing: &[&Case], passing: &[&'a Case]) -> Vec<&'a Case> {
    let least = |a: Vec<u64>, b: Vec<u64>| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
    let measured = failing.iter().map(|it| inputs.measure(it));
    let least = measured.reduce(least).unwrap_or_default();
    let is_as_large = |it: &&Case| (inputs.measure(it).iter().zip(&least)).all(|(a, b)| a >= b);
    passing.iter().copied().filter(is_as_large).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::list;

    #[test]
    fn an_event_is_a_clue_only_if_size_does_not_explain_it() {
        let inputs = &crate::input::tests::inputs("N: 1..20; a[N]: 0..9");
        let blocks = (0..4).flat_map(|number| inputs.block("mixed", 1, number));
        let cases: Vec<Case> = blocks.map(Result::unwrap).collect();
        let has_event = |case: &&Case| list(case).contains(&1);
        let events_of = &|case: &Case| Vec::from_iter(has_event(&case).then_some("a one"));
        let is_large = |case: &&Case| list(case).len() >= 7;
        let (with, without): (Vec<_>, Vec<_>) = cases.iter().partition(has_event);
        let failing: Vec<_> = with.into_iter().filter(is_large).collect();
        let (large, small): (Vec<_>, Vec<_>) = without.into_iter().partition(is_large);
        assert!(find(events_of, inputs, &failing, &large)[0].starts_with("a one"));
        assert!(small.len() >= FEWEST_PASSING);
        assert_eq!(find(events_of, inputs, &failing, &small), [""; 0]);
    }
}
