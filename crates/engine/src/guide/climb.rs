//! Searches for the patterns with the most work and the greatest index, depth and answer at one small
//! size, and picks those that are worth growing to the limits.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use sharkfuzz_describe::{Pattern, Rng};

use super::observe::{Observation, Who};
use super::pool::weighted;
use crate::case::Grown;

const MOST_PEAKS: usize = 2048;

/// An operand above this is taken for a hash or a sum, and not for an index.
const GREATEST_INDEX: f64 = 1e6;

/// For each class, the factor by which a pattern must beat both an average pattern and any grown one to
/// be grown itself. With time to spare, `ANY_GAIN` is enough.
const WORTH_GROWING: [f64; CLASSES] = [2.0, 1.5, 3.0, 2.0];
const ANY_GAIN: f64 = 1.03;

/// A pattern that is slow at a small size may not be slow at the limits, so this many are grown.
const TRIES: usize = 4;

/// Small counts differ by chance, so this is added to both sides of a ratio in each class. An answer is
/// no count of steps, and a small one may well grow with the size.
const PADDING: [f64; CLASSES] = [40.0, 2.0, 40.0, 40.0];

/// A climb moves on to a pattern that scores this share of the best, and so gets across dips.
const GOOD_ENOUGH: f64 = 0.85;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Objective {
    Work,
    Answer,
    /// How often one block runs. The total work may hide a block that grows faster than the rest.
    Block(Who, usize),
    Operand(Who, usize),
    Depth,
}

impl Objective {
    /// Objectives are picked by class, so that the many of one class do not crowd out the others.
    fn class(self) -> usize {
        match self {
            Self::Work => 0,
            Self::Answer => 1,
            Self::Block(..) => 2,
            Self::Operand(..) | Self::Depth => 3,
        }
    }
}

const CLASSES: usize = 4;

/// Each objective's score in one run, if it is over 0.
pub(super) fn scores(seen: &Observation) -> Vec<(Objective, f64)> {
    let mut scores = Vec::from_iter(seen.answer.map(|it| (Objective::Answer, it.magnitude)));
    if let Some((who, trace)) = seen.traces().next() {
        scores.push((Objective::Work, trace.counts.iter().sum::<u64>() as f64));
        scores.push((Objective::Depth, trace.depth as f64));
        let counts = trace.counts.iter().enumerate();
        scores.extend(counts.map(|(block, &count)| (Objective::Block(who, block), count as f64)));
        let comparisons = trace.comparisons.iter();
        let indices = comparisons.filter(|it| it.greatest <= GREATEST_INDEX);
        scores.extend(indices.map(|it| (Objective::Operand(who, it.site), it.greatest)));
    }
    scores.retain(|it| it.1 > 0.0);
    scores
}

#[derive(Default)]
pub(super) struct Climb {
    peaks: IndexMap<Objective, Peak, FixedState>,
    /// How many patterns have been scored, and how many grown.
    pub(super) scored: usize,
    grown: usize,
}

struct Peak {
    padding: f64,
    best: f64,
    pattern: Pattern,
    /// The latest pattern that scored at least [`GOOD_ENOUGH`] of the best.
    current: Pattern,
    /// The sum of the scores of new patterns, and their number.
    usual: (f64, f64),
    /// The best score of a pattern that was grown.
    grown: f64,
    /// How many patterns have been grown for this objective, and whether the best has changed since.
    growths: usize,
    is_new: bool,
}

impl Peak {
    fn excess_over(&self, other: f64) -> f64 {
        let usual = self.usual.0 / self.usual.1.max(1.0);
        (self.best + self.padding) / (usual.max(other) + self.padding)
    }
}

impl Climb {
    /// Scores a pattern. `is_new` says that it was drawn, and not made from another.
    pub(super) fn learn(&mut self, pattern: &Pattern, is_new: bool, seen: &Observation) {
        self.scored += 1;
        for (objective, score) in scores(seen) {
            if self.peaks.len() < MOST_PEAKS {
                self.peaks.entry(objective).or_insert_with(|| Peak {
                    padding: PADDING[objective.class()],
                    best: score,
                    pattern: pattern.clone(),
                    current: pattern.clone(),
                    usual: (0.0, 0.0),
                    grown: 0.0,
                    growths: 0,
                    is_new: true,
                });
            }
            let Some(peak) = self.peaks.get_mut(&objective) else {
                continue;
            };
            if is_new {
                peak.usual = (peak.usual.0 + score, peak.usual.1 + 1.0);
            }
            if score >= GOOD_ENOUGH * peak.best {
                peak.current = pattern.clone();
            }
            if score >= peak.best {
                (peak.best, peak.pattern, peak.is_new) = (score, pattern.clone(), true);
            }
        }
    }

    /// A good pattern for a random objective. The more an objective's best stands out, the likelier it
    /// is picked.
    pub(super) fn pick(&self, rng: &mut Rng) -> Option<&Pattern> {
        let class = rng.below(CLASSES);
        let weight = |(objective, peak): (&Objective, &Peak)| match objective.class() == class {
            true => peak.excess_over(0.0).min(100.0).powi(2),
            false => 0.0,
        };
        let peak = &self.peaks[weighted(self.peaks.iter().map(weight), rng)?];
        Some(rng.pick(&[&peak.pattern, &peak.current]))
    }

    /// The pattern that stands out most. The classes take turns.
    pub(super) fn next_to_grow(&mut self, can_spare: bool) -> Option<(Pattern, Grown)> {
        self.grown += 1;
        let excess = |(objective, peak): &(&Objective, &Peak)| match objective {
            Objective::Work | Objective::Block(..) if peak.is_new && peak.growths < TRIES => {
                peak.excess_over(0.0)
            }
            _ => peak.excess_over(peak.grown),
        };
        let best_of = |class: usize| {
            let class = class % CLASSES;
            let peaks = self.peaks.iter().filter(|it| it.0.class() == class);
            let best = peaks.max_by(|a, b| excess(a).total_cmp(&excess(b)))?;
            let enough = if can_spare {
                ANY_GAIN
            } else {
                WORTH_GROWING[class]
            };
            (excess(&best) > enough).then(|| best.1.pattern.clone())
        };
        let pattern = (self.grown..self.grown + CLASSES).find_map(best_of)?;
        let mut why = Grown::ForSize;
        for (objective, peak) in self.peaks.iter_mut().filter(|it| it.1.pattern == pattern) {
            if matches!(objective, Objective::Operand(..) | Objective::Depth)
                && peak.excess_over(peak.grown) > ANY_GAIN
            {
                why = Grown::ForOverflow;
            }
            (peak.grown, peak.is_new) = (peak.best, false);
            peak.growths += 1;
        }
        Some((pattern, why))
    }
}
