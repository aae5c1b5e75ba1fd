//! Compares eight marbles at a time in a plain word, then visits only the ends of the runs.

use super::regroup::{BLOCK, Near, Regroup};
use crate::bits::{nonzero_bytes, ones, word_at};

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Regroup for Portable {
    #[inline(always)]
    fn run_ends(self, near: &Near) -> u64 {
        let eight = |at| nonzero_bytes(word_at(near, at + 2) ^ word_at(near, at + 3)) << at;
        (0..BLOCK).step_by(8).map(eight).sum()
    }

    #[inline(always)]
    fn write_pairs(self, near: &Near, ends: u64, out: &mut [u8; 2 * BLOCK]) {
        // `start` is where the first run began, as an index into `near`.
        let mut start = near[..2]
            .iter()
            .rposition(|&marble| marble != near[2])
            .map_or(0, |at| at + 1);
        for (pair, last) in out.as_chunks_mut().0.iter_mut().zip(ones(ends)) {
            *pair = [(last + 3 - start) as u8, near[last + 2]];
            start = last + 3;
        }
    }
}
