//! The sizes of a pattern at some scale. They keep their proportions from small cases to the limits.

use crate::draw::style::NO_LIMIT;
use crate::language::expr::Id;
use crate::language::{MOST_VALUES, Size};
use crate::mutate::editor::Editor;
use crate::rng::Rng;

/// A size whose limit is within this factor of the greatest count keeps its ratio to that count, as
/// vertices and edges do. A smaller size keeps the ratio of the logarithms instead.
const COMPARABLE: i128 = 16;

/// A size that is scaled by its logarithm stays at least this large, unless its limit or the
/// greatest count is lower.
const SMALL_SIZE: i128 = 12;

/// How large a case to make.
#[derive(Clone, Copy)]
pub enum PatternSize {
    /// The largest case that has at most this many values.
    Values(usize),
    /// A case whose greatest count is this.
    Count(usize),
}

impl PatternSize {
    pub const LIMIT: Self = Self::Values(MOST_VALUES);
}

/// How one size compares with what the scale allows.
#[derive(Clone, Copy)]
pub(crate) enum Share {
    Full,
    Half,
    Root,
    Least,
}

impl Share {
    /// Draws a share. A size that `counts_tests` is mostly at its least, so that the one test can
    /// be large.
    pub(crate) fn new(mut rng: Rng, counts_tests: bool) -> Self {
        match rng.below(20) {
            0..2 => Self::Least,
            2 => Self::Root,
            3 => Self::Half,
            4..16 if counts_tests => Self::Least,
            _ => Self::Full,
        }
    }
}

impl Editor<'_> {
    fn limit(&self, size: Id) -> i128 {
        let limit = self.limits[size].1.max(1);
        (self.description.total(size)).map_or(limit, |total| limit.min(total.max(1)))
    }

    fn greatest_count(&self) -> i128 {
        let counts = self.description.ids(|it| it.size == Some(Size::Count));
        let greatest = counts.map(|it| self.limit(it)).max().unwrap_or(1);
        greatest.min(MOST_VALUES as i128)
    }

    /// About how many values the largest input has.
    pub fn most_values(&self) -> usize {
        let tops = self.tops(&vec![Share::Full; self.limits.len()], self.greatest_count());
        (self.description.with_sizes(&tops).1).min(MOST_VALUES as i128) as usize
    }

    /// The value of each size at this scale, indexed by column.
    pub(crate) fn sizes(&self, shares: &[Share], scale: PatternSize) -> Vec<i128> {
        let greatest = self.greatest_count();
        let most = match scale {
            PatternSize::Count(count) => return self.tops(shares, greatest.min(count as i128)),
            PatternSize::Values(most) => most as i128,
        };
        let (mut fitting, mut too_many) = (1, greatest + 1);
        while too_many - fitting > 1 {
            let count = (fitting + too_many) / 2;
            match self.description.with_sizes(&self.tops(shares, count)).1 <= most {
                true => fitting = count,
                false => too_many = count,
            }
        }
        self.tops(shares, fitting)
    }

    fn tops(&self, shares: &[Share], count: i128) -> Vec<i128> {
        let greatest = self.greatest_count();
        let top = |(id, share): (Id, &Share)| {
            if self.description.columns[id].size.is_none() {
                return NO_LIMIT;
            }
            let limit = self.limit(id);
            let full = match limit {
                _ if count == greatest || limit > greatest * COMPARABLE => limit,
                _ if limit * COMPARABLE >= greatest && greatest > SMALL_SIZE * COMPARABLE => {
                    limit * count / greatest
                }
                _ => {
                    let digits = (count as f64).ln() / (greatest as f64).ln();
                    ((limit as f64).powf(digits).round() as i128)
                        .max(limit.min(count).min(SMALL_SIZE))
                }
            };
            match share {
                Share::Full => full,
                Share::Half => full / 2,
                Share::Root => full.isqrt(),
                Share::Least => self.limits[id].0.max(1),
            }
        };
        shares.iter().enumerate().map(top).collect()
    }
}
