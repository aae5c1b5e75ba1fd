//! Takes items out of an input: which repetitions go, and what becomes of the numbers that refer to
//! items, such as the ends of an edge. Those numbers are called labels.

use std::ops::Range;

use super::pass::chunks;

/// How many stretches, or single values, of one list a pass tries.
pub const FEW: usize = 256;

/// Beyond this many items, each attempt takes so long that only a few can be made.
pub(crate) const MANY: usize = 1000;

/// The `most` longest stretches of `0..len`. If there are more, tails of every magnitude are added,
/// so that a size which has to be large can still be brought to its exact threshold. Beyond `MANY`
/// items the failure probably needs a large size, so the tails come first.
pub fn cuts(len: usize, most: usize) -> Vec<Range<usize>> {
    let tails = || (0..=len.ilog2()).rev().map(|bits| len - (1 << bits)..len);
    let mut all = chunks(len);
    if len > MANY {
        return tails().chain(all.take(most.min(16))).collect();
    }
    let mut cuts: Vec<_> = all.by_ref().take(most).collect();
    if all.next().is_some() {
        cuts.extend(tails());
    }
    cuts
}

/// Some of the items that a size counts, to be taken out.
#[derive(Clone)]
pub struct Removal {
    /// The items that go, counted from 0.
    pub items: Range<usize>,
    pub size: usize,
    /// Whether half of the lost items go from each end instead, which keeps a grid's centre.
    pub both_ends: bool,
}

impl Removal {
    /// The repetitions that a loop loses as it goes from `had` of them to `kept`, in order.
    pub fn losses(&self, had: usize, kept: usize) -> [Range<usize>; 2] {
        let lost = had - kept;
        if self.both_ends {
            return [0..lost / 2, kept + lost / 2..had];
        }
        let start = if self.items.end >= self.size && self.items.start > 0 {
            kept
        } else {
            // A loop of 2^N or of 4*M repetitions has several for each item.
            kept.min((self.items.start as u128 * had as u128).div_ceil(self.size as u128) as usize)
        };
        [start..start + lost, had..had]
    }

    /// The label that the same item has after the removal, where labels start at `first`. If the
    /// item is gone, the error holds the label of the last item before the gap.
    pub fn follow(&self, label: i128, first: i128) -> Result<i128, i128> {
        let [start, end] = [self.items.start, self.items.end].map(|item| first + item as i128);
        match label {
            _ if label >= end => Ok(label - (end - start)),
            _ if label >= start => Err(start - 1),
            _ => Ok(label),
        }
    }
}

/// Renumbers the remaining labels in order and without gaps, so that a permutation stays a
/// permutation.
#[derive(Default)]
pub struct Ranks(Vec<i128>);

impl Ranks {
    pub fn new(labels: impl Iterator<Item = i128>) -> Self {
        let mut labels: Vec<i128> = labels.collect();
        labels.sort_unstable();
        labels.dedup();
        Self(labels)
    }

    /// The label's rank, counted from 0.
    pub fn of(&self, label: i128) -> Option<i128> {
        self.0.binary_search(&label).ok().map(|rank| rank as i128)
    }
}
