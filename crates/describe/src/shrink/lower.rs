//! Shrinking passes that lower a list of values, for cases with a description and without.
//!
//! A candidate costs time in proportion to the input, so a large input gets only the large steps. The
//! finer ones come within reach as it shrinks.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::cut::FEW;
use super::pass::{Pass, chunks};

/// Up to this many values, every pair of them is tried together.
pub(crate) const VERY_FEW: usize = 16;

/// The number of single digits, which are the first targets that a value is lowered to. Next come
/// steps down by a half, a quarter and so on, which amount to a binary search. Last come the
/// value's own last digits, which may be its decimals.
pub(crate) const DIGITS: usize = 10;
const STEPS: usize = DIGITS + 64;
const TARGETS: usize = STEPS + 6;

fn target(value: i128, number: usize) -> Option<i128> {
    let size = value.abs();
    let lower = match number {
        0..DIGITS => number as i128,
        DIGITS..STEPS => {
            Some(size - (size >> (number + 1 - DIGITS))).filter(|&lower| lower >= DIGITS as i128)?
        }
        _ => size % 10_i128.pow((number + 2 - STEPS) as u32),
    };
    (lower < size).then_some(if number == 1 {
        lower
    } else {
        lower * value.signum()
    })
}

/// A pass whose `edit` says what becomes of the values, given a candidate's number.
fn edits<'a, T: 'a>(
    values: &Rc<[i128]>,
    count: usize,
    rebuild: &(impl Fn(Vec<i128>) -> Option<T> + Clone + 'a),
    edit: impl Fn(&[i128], usize) -> Option<Vec<i128>> + 'a,
) -> Pass<'a, T> {
    let (values, rebuild) = (Rc::clone(values), rebuild.clone());
    let sum = |values: &[i128]| {
        values
            .iter()
            .map(|value| value.unsigned_abs())
            .sum::<u128>()
    };
    Pass::new(count, move |number| {
        rebuild(edit(&values, number).filter(|new| sum(new) < sum(&values))?)
    })
}

fn changed(values: &[i128], change: impl Fn(usize, i128) -> i128) -> Option<Vec<i128>> {
    Some(
        values
            .iter()
            .enumerate()
            .map(|(place, &value)| change(place, value))
            .collect(),
    )
}

/// Passes that set whole stretches to the simplest values, and then passes that lower many values
/// at once.
pub fn bulk<'a, T: 'a>(
    values: &[i128],
    rebuild: impl Fn(Vec<i128>) -> Option<T> + Clone + 'a,
) -> Vec<Pass<'a, T>> {
    let stretches: Vec<_> = chunks(values.len())
        .take_while(|stretch| stretch.len() > 1 || stretch.end == values.len())
        .take(FEW)
        .collect();
    let least = values
        .iter()
        .copied()
        .min_by_key(|value| value.abs())
        .unwrap_or(0);
    let clear = edits(
        &values.into(),
        stretches.len() * 3,
        &rebuild,
        move |values, number| {
            let (stretch, simple) = (&stretches[number / 3], [0, 1, least][number % 3]);
            changed(values, |place, value| {
                if stretch.contains(&place) {
                    simple
                } else {
                    value
                }
            })
        },
    );
    std::iter::once(clear.named("clear values"))
        .chain(together(values, rebuild))
        .collect()
}

/// Lowers many values at once, in ways that keep their order, their differences or their ties.
pub(crate) fn together<'a, T: 'a>(
    values: &[i128],
    rebuild: impl Fn(Vec<i128>) -> Option<T> + Clone + 'a,
) -> Vec<Pass<'a, T>> {
    let kinds: Rc<[i128]> = values
        .iter()
        .copied()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let (values, few_kinds) = (&values.into(), kinds.len().min(VERY_FEW));
    let least = kinds.first().copied().unwrap_or(0);
    let [for_ranks, for_ties, for_swaps] = [(); 3].map(|()| Rc::clone(&kinds));
    vec![
        edits(values, 2, &rebuild, move |values, first| {
            let negatives = for_ranks.partition_point(|&kind| kind < 0) as i128;
            changed(values, |_, value| {
                for_ranks.partition_point(|&kind| kind < value) as i128 - negatives + first as i128
            })
        })
        .named("rank values"),
        edits(values, TARGETS, &rebuild, move |values, number| {
            let step = least - target(least, number)?;
            changed(values, |_, value| value - step)
        })
        .named("shift values"),
        edits(values, 4, &rebuild, |values, number| {
            changed(values, |_, value| value - value / (2 << number))
        })
        .named("scale values"),
        edits(
            values,
            few_kinds * TARGETS,
            &rebuild,
            move |values, number| {
                let kind = for_ties[for_ties.len() - 1 - number / TARGETS];
                let lower = target(kind, number % TARGETS)?;
                values.iter().filter(|&&value| value == kind).nth(1)?;
                changed(values, |_, value| if value == kind { lower } else { value })
            },
        )
        .named("lower equal values"),
        edits(
            values,
            few_kinds * few_kinds,
            &rebuild,
            move |values, number| {
                let (first, second) =
                    (for_swaps[number / few_kinds], for_swaps[number % few_kinds]);
                let swapped = |value| {
                    if value == first {
                        second
                    } else if value == second {
                        first
                    } else {
                        value
                    }
                };
                (first < second).then(|| changed(values, |_, value| swapped(value)))?
            },
        )
        .named("swap values"),
    ]
}

/// Lowers one value at a time.
pub fn each<'a, T: 'a>(
    values: &[i128],
    rebuild: impl Fn(Vec<i128>) -> Option<T> + Clone + 'a,
) -> Pass<'a, T> {
    // A long list may be mostly zeros, which must not use up the places that are tried.
    let is_worth_it = |&place: &usize| values.len() <= FEW || values[place] != 0;
    let places: Vec<usize> = (0..values.len()).filter(is_worth_it).take(FEW).collect();
    edits(
        &values.into(),
        places.len() * TARGETS,
        &rebuild,
        move |values, number| {
            let chosen = places[number / TARGETS];
            let lower = target(values[chosen], number % TARGETS)?;
            changed(
                values,
                |place, value| if place == chosen { lower } else { value },
            )
        },
    )
    .named("lower one value")
}

/// Lowers two values by the same amount, as the ends of a range may need.
pub fn pairs<'a, T: 'a>(
    values: &[i128],
    rebuild: impl Fn(Vec<i128>) -> Option<T> + Clone + 'a,
) -> Pass<'a, T> {
    const SHIFTS: [u32; 4] = [0, 1, 3, 127];
    let len = if values.len() <= VERY_FEW {
        values.len()
    } else {
        0
    };
    edits(
        &values.into(),
        len * len * SHIFTS.len(),
        &rebuild,
        move |values, number| {
            let (pair, shift) = (number / SHIFTS.len(), SHIFTS[number % SHIFTS.len()]);
            let (first, second) = (pair / len, pair % len);
            let room = values[first].abs().min(values[second].abs());
            let step = ((room - 1) >> shift).max(1);
            let lowered = |place, value: i128| {
                if place == first || place == second {
                    value - step * value.signum()
                } else {
                    value
                }
            };
            (first < second && room > 0).then(|| changed(values, lowered))?
        },
    )
    .named("lower two values")
}
