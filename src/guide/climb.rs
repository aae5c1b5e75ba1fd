//! Climbs toward the most work, the greatest index, depth and answer at one small size, and picks
//! the patterns that are worth growing to the limits.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use sharkfuzz_problems::Rng;

use super::observe::{Observation, Who};
use super::pool::weighted;
use crate::input::description::pattern::Pattern;

const MOST_PEAKS: usize = 2048;

/// A greater operand is a hash or a sum, and no index.
const GREATEST_INDEX: f64 = 1e6;

/// A pattern is grown only if it beats by this factor both a usual one and any that was grown.
const WORTH_GROWING: f64 = 1.2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Objective {
    Work,
    Answer,
    /// How often one block runs. The whole may hide that it grows faster than the rest.
    Block(Who, usize),
    Operand(Who, usize),
    Depth,
}

impl Objective {
    /// The many objectives of one class share one turn.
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
        let indices = trace
            .comparisons
            .iter()
            .filter(|it| it.greatest <= GREATEST_INDEX);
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
    best: f64,
    pattern: Pattern,
    /// The sum of the scores of new patterns, and their number.
    usual: (f64, f64),
    /// The best score of a pattern that was grown.
    grown: f64,
}

impl Peak {
    /// Small counts differ by chance, so a few are added to both sides.
    fn excess_over(&self, other: f64) -> f64 {
        let usual = self.usual.0 / self.usual.1.max(1.0);
        (self.best + 8.0) / (usual.max(other) + 8.0)
    }
}

impl Climb {
    /// `is_new` if the pattern was drawn, and not made from another.
    pub(super) fn learn(&mut self, pattern: &Pattern, is_new: bool, seen: &Observation) {
        self.scored += 1;
        for (objective, score) in scores(seen) {
            if self.peaks.len() < MOST_PEAKS {
                self.peaks.entry(objective).or_insert_with(|| Peak {
                    best: score,
                    pattern: pattern.clone(),
                    usual: (0.0, 0.0),
                    grown: 0.0,
                });
            }
            let Some(peak) = self.peaks.get_mut(&objective) else {
                continue;
            };
            if is_new {
                peak.usual = (peak.usual.0 + score, peak.usual.1 + 1.0);
            }
            if score >= peak.best {
                (peak.best, peak.pattern) = (score, pattern.clone());
            }
        }
    }

    /// The best pattern for some objective: the more it stands out, the likelier.
    pub(super) fn pick(&self, rng: &mut Rng) -> Option<&Pattern> {
        let class = rng.below(CLASSES);
        let weight = |(objective, peak): (&Objective, &Peak)| match objective.class() == class {
            true => peak.excess_over(0.0).min(100.0).powi(2),
            false => 0.0,
        };
        Some(&self.peaks[weighted(self.peaks.iter().map(weight), rng)?].pattern)
    }

    /// The pattern that stands out most, in each class in turn.
    pub(super) fn next_to_grow(&mut self) -> Option<Pattern> {
        self.grown += 1;
        let excess = |peak: &Peak| peak.excess_over(peak.grown);
        let best_of = |class: usize| {
            let peaks = self
                .peaks
                .iter()
                .filter(|it| it.0.class() == class % CLASSES);
            let best = peaks
                .map(|it| it.1)
                .max_by(|a, b| excess(a).total_cmp(&excess(b)))?;
            (excess(best) > WORTH_GROWING).then(|| best.pattern.clone())
        };
        let pattern = (self.grown..self.grown + CLASSES).find_map(best_of)?;
        for peak in self.peaks.values_mut().filter(|it| it.pattern == pattern) {
            peak.grown = peak.best;
        }
        Some(pattern)
    }
}
