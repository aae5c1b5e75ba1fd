//! Lowers a count together with what it is guessed to count.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use sharkfuzz_describe::{FEW, Pass, Ranks, Removal, cuts};
use sharkfuzz_engine::case::Case;

use super::counts::{CountedPart, Formula, GuessedCount};
use super::page::{Spot, TokenPage};
use crate::plain::tokens::integer;

/// What becomes of the later numbers that may refer to the items, being no greater than their
/// count.
#[derive(Clone, Copy, PartialEq)]
enum LabelRule {
    Keep,
    /// Labels above the new count come down to it, in the header too.
    Clamp,
    /// Labels up to half the count, such as distances from a centre, come down to half the new
    /// count.
    ClampToHalf,
    /// Labels follow the items that they refer to.
    Follow,
    /// Labels are numbered anew without gaps, in this many first places of each line.
    Rank(usize),
}

struct CountCut {
    count: usize,
    removal: Removal,
    labels: LabelRule,
}

pub(super) fn pass<'a>(
    page: Rc<TokenPage<'a>>,
    counts: Vec<GuessedCount>,
    count_spots: Vec<Spot>,
) -> Pass<'a, Case> {
    let mut all = Vec::new();
    for (number, count) in counts.iter().enumerate() {
        let (most, labels): (_, &[LabelRule]) = match count.targets.len() {
            0 => (0, &[LabelRule::Clamp, LabelRule::Rank(2)]),
            _ if count.is_of_tests() => (FEW, &[LabelRule::Keep]),
            _ if !count.is_likely => (FEW / 16, &[LabelRule::Keep, LabelRule::Clamp]),
            _ => (
                FEW / 2,
                &[
                    LabelRule::Keep,
                    LabelRule::Clamp,
                    LabelRule::ClampToHalf,
                    LabelRule::Follow,
                    LabelRule::Rank(2),
                    LabelRule::Rank(usize::MAX),
                ],
            ),
        };
        for mut items in cuts(count.value, most) {
            // One item is kept, since few problems allow none and most allow one.
            items.start += usize::from(items.len() == count.value && count.value > 1);
            let is_at_edge = items.start == 0 || items.end == count.value;
            let is_frame = count.targets.len() > 1 && is_at_edge && items.len() > 1;
            for both_ends in [false, true].into_iter().take(1 + usize::from(is_frame)) {
                all.extend(labels.iter().map(|&labels| CountCut {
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

impl CountCut {
    fn apply(
        &self,
        page: &TokenPage<'_>,
        count: &GuessedCount,
        count_spots: &[Spot],
    ) -> Option<Case> {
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
                CountedPart::Lines { first, formula } => lost_lines.extend(losses(formula, *first)),
                CountedPart::Tests(starts) => {
                    lost_lines.push(starts[items.start]..starts[items.end])
                }
                CountedPart::Tokens {
                    lines,
                    skip,
                    formula,
                } => lost_tokens.extend(lines.iter().map(|&line| (line, losses(formula, *skip)))),
                CountedPart::Letters { lines, formula } => {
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
                LabelRule::Keep => false,
                LabelRule::Clamp => spot.0 >= count.spot.0,
                LabelRule::ClampToHalf => {
                    self.removal.both_ends
                        && spot.0 > count.spot.0
                        && !lost_tokens.contains_key(&spot.0)
                }
                LabelRule::Follow => spot.0 > count.spot.0,
                LabelRule::Rank(places) => spot.0 > count.spot.0 && spot.1 < places,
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
            LabelRule::Rank(_) => Ranks::new(kept.filter_map(|(spot, token)| label(spot, token))),
            _ => Ranks::default(),
        };
        let left = left as i128;
        let mut has_relabelled = false;
        let case = page.rewritten(|spot, token, text| {
            if spot == count.spot {
                text.push_str(&left.to_string());
            } else if !is_kept(spot) {
            } else if let Some(lost) = lost_letters.get(&spot.0) {
                let kept = token.char_indices().filter(|it| !hits(lost, it.0));
                text.extend(kept.map(|(_, letter)| letter));
            } else if let Some(old) = label(spot, token) {
                let new = match self.labels {
                    LabelRule::Follow => self
                        .removal
                        .follow(old, 1)
                        .unwrap_or_else(|before| before.max(1)),
                    LabelRule::Rank(_) => ranks.of(old).map_or(old, |rank| rank + 1),
                    LabelRule::ClampToHalf if 2 * old <= count.value as i128 => old.min(left / 2),
                    _ => old.min(left),
                };
                has_relabelled |= new != old;
                text.push_str(&new.to_string());
            } else {
                text.push_str(token);
            }
        });
        (has_relabelled || self.labels == LabelRule::Keep).then_some(case)
    }
}
