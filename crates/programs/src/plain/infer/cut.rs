//! Lowers a count together with what it is guessed to count.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use sharkfuzz_describe::{FEW, Pass, Ranks, Removal, cuts};
use sharkfuzz_engine::case::Case;

use super::counts::{Count, Formula, Target};
use super::page::{Page, Spot};
use crate::plain::tokens::integer;

/// What becomes of the later numbers that may refer to the items, being no greater than their count.
#[derive(Clone, Copy, PartialEq)]
enum Labels {
    Keep,
    /// Those above the new count come down to it, in the header too.
    Clamp,
    /// Those up to half the count, such as distances from a centre, come down to half the new one.
    ClampToHalf,
    /// They follow their items.
    Follow,
    /// They are numbered anew without gaps, in the first this many places of each line.
    Rank(usize),
}

struct Cut {
    count: usize,
    removal: Removal,
    labels: Labels,
}

pub(super) fn pass<'a>(
    page: Rc<Page<'a>>,
    counts: Vec<Count>,
    count_spots: Vec<Spot>,
) -> Pass<'a, Case> {
    let mut all = Vec::new();
    for (number, count) in counts.iter().enumerate() {
        let (most, labels): (_, &[Labels]) = match count.targets.len() {
            0 => (0, &[Labels::Clamp, Labels::Rank(2)]),
            _ if count.is_of_tests() => (FEW, &[Labels::Keep]),
            _ if !count.is_likely => (FEW / 16, &[Labels::Keep, Labels::Clamp]),
            _ => (
                FEW / 2,
                &[
                    Labels::Keep,
                    Labels::Clamp,
                    Labels::ClampToHalf,
                    Labels::Follow,
                    Labels::Rank(2),
                    Labels::Rank(usize::MAX),
                ],
            ),
        };
        for mut items in cuts(count.value, most) {
            // Few problems allow nothing at all, and most allow one.
            items.start += usize::from(items.len() == count.value && count.value > 1);
            let is_at_edge = items.start == 0 || items.end == count.value;
            let is_frame = count.targets.len() > 1 && is_at_edge && items.len() > 1;
            for both_ends in [false, true].into_iter().take(1 + usize::from(is_frame)) {
                all.extend(labels.iter().map(|&labels| Cut {
                    count: number,
                    removal: Removal {
                        items: items.clone(),
                        size: count.value,
                        both_ends,
                    },
                    labels,
                }));
            }
        }
    }
    all.sort_by_key(|cut| {
        let count = &counts[cut.count];
        (
            !count.is_likely,
            Reverse((cut.removal.items.len() * count.targets.len().min(1) + 1).ilog2()),
        )
    });
    Pass::over(all, move |cut| {
        cut.apply(&page, &counts[cut.count], &count_spots)
    })
}

impl Cut {
    fn apply(&self, page: &Page<'_>, count: &Count, count_spots: &[Spot]) -> Option<Case> {
        let items = &self.removal.items;
        let left = count.value - items.len();
        let mut lost_lines: Vec<Range<usize>> = Vec::new();
        let (mut lost_tokens, mut lost_letters) = (HashMap::new(), HashMap::new());
        for target in &count.targets {
            let losses = |formula: &Formula, by: usize| {
                self.removal
                    .losses(formula.of(count.value), formula.of(left))
                    .map(|lost| lost.start + by..lost.end + by)
            };
            match target {
                Target::Lines { first, formula } => lost_lines.extend(losses(formula, *first)),
                Target::Tests(starts) => lost_lines.push(starts[items.start]..starts[items.end]),
                Target::Tokens {
                    lines,
                    skip,
                    formula,
                } => lost_tokens.extend(lines.iter().map(|&line| (line, losses(formula, *skip)))),
                Target::Letters { lines, formula } => {
                    lost_letters.extend(lines.iter().map(|&line| (line, losses(formula, 0))))
                }
            }
        }
        let hits = |lost: &[Range<usize>], place| lost.iter().any(|lost| lost.contains(&place));
        let is_kept = |(line, place): Spot| {
            !hits(&lost_lines, line)
                && !lost_tokens.get(&line).is_some_and(|lost| hits(lost, place))
        };
        let label = |spot: Spot, token: &str| {
            let is_in_reach = match self.labels {
                Labels::Keep => false,
                Labels::Clamp => spot.0 >= count.spot.0,
                Labels::ClampToHalf => {
                    self.removal.both_ends
                        && spot.0 > count.spot.0
                        && !lost_tokens.contains_key(&spot.0)
                }
                Labels::Follow => spot.0 > count.spot.0,
                Labels::Rank(places) => spot.0 > count.spot.0 && spot.1 < places,
            };
            let is_label = |&value: &i128| {
                (1..=count.value as i128).contains(&value) && !count_spots.contains(&spot)
            };
            (is_in_reach && !lost_letters.contains_key(&spot.0))
                .then(|| integer(token))?
                .filter(is_label)
        };
        let kept = page.spots().filter(|&(spot, _)| is_kept(spot));
        let ranks = match self.labels {
            Labels::Rank(_) => Ranks::new(kept.filter_map(|(spot, token)| label(spot, token))),
            _ => Ranks::default(),
        };
        let left = left as i128;
        let mut has_relabelled = false;
        let case = page.rewritten(|spot, token, text| {
            if spot == count.spot {
                text.push_str(&left.to_string());
            } else if !is_kept(spot) {
            } else if let Some(lost) = lost_letters.get(&spot.0) {
                text.extend(
                    token
                        .char_indices()
                        .filter(|&(place, _)| !hits(lost, place))
                        .map(|(_, letter)| letter),
                );
            } else if let Some(old) = label(spot, token) {
                let new = match self.labels {
                    Labels::Follow => self
                        .removal
                        .follow(old, 1)
                        .unwrap_or_else(|before| before.max(1)),
                    Labels::Rank(_) => ranks.of(old).map_or(old, |rank| rank + 1),
                    Labels::ClampToHalf if 2 * old <= count.value as i128 => old.min(left / 2),
                    _ => old.min(left),
                };
                has_relabelled |= new != old;
                text.push_str(&new.to_string());
            } else {
                text.push_str(token);
            }
        });
        (has_relabelled || self.labels == Labels::Keep).then_some(case)
    }
}
