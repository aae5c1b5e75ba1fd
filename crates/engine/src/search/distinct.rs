//! Counts distinct values in bounded memory.

use std::collections::HashSet;

use foldhash::fast::FixedState;

/// The count is exact up to this many values. Beyond that it is an estimate, good to about 1%.
const MOST_KEPT: usize = 1 << 15;

/// A count of distinct fingerprints, which is the same in whatever order they come.
#[derive(Default)]
pub(crate) struct Distinct {
    /// The fingerprints that end in `zeros` zero bits or more: one in 2^zeros of all.
    kept: HashSet<u64, FixedState>,
    zeros: u32,
}

impl Distinct {
    #[inline]
    pub(super) fn add(&mut self, fingerprint: u64) {
        if fingerprint.trailing_zeros() >= self.zeros {
            self.kept.insert(fingerprint);
            while self.kept.len() > MOST_KEPT {
                self.thin_to(self.zeros + 1);
            }
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.thin_to(self.zeros.max(other.zeros));
        other.kept.into_iter().for_each(|it| self.add(it));
    }

    fn thin_to(&mut self, zeros: u32) {
        self.zeros = zeros;
        self.kept.retain(|it| it.trailing_zeros() >= zeros);
    }

    pub(crate) fn count(&self) -> u64 {
        (self.kept.len() as u64) << self.zeros
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::fingerprint;

    fn of(values: impl Iterator<Item = u64>) -> Distinct {
        let mut distinct = Distinct::default();
        values.for_each(|it| distinct.add(fingerprint(&it.to_string())));
        distinct
    }

    #[test]
    fn the_count_is_exact_for_few_and_close_for_many_however_they_are_shared_out() {
        assert_eq!(of((0..90_000).map(|it| it % 32_768)).count(), 32_768);
        let (all, mut parts) = (of(0..500_000), of(0..1000));
        assert!(all.count().abs_diff(500_000) < 15_000, "{}", all.count());
        parts.merge(of(500..500_000));
        assert_eq!(parts.count(), all.count());
        assert!(all.kept.len() <= MOST_KEPT);
    }
}
