//! Regroups 32 marbles at a time. Comparing the line with shifted copies of itself gives, for every
//! marble, the pair for a run that would end there. A table of shuffles then keeps the pairs where
//! a run does end.

use std::arch::x86_64::*;

use super::regroup::{BLOCK, Near, Regroup};
use crate::x86::{Aligned, Avx2, load, store, table};

#[allow(unsafe_code)]
impl Regroup for Avx2 {
    #[inline(always)]
    fn run_ends(self, near: &Near) -> u64 {
        // SAFETY: `self` proves these features.
        unsafe { run_ends(near) }
    }

    #[inline(always)]
    fn write_pairs(self, near: &Near, ends: u64, out: &mut [u8; 2 * BLOCK]) {
        // SAFETY: `self` proves these features.
        unsafe { write_pairs(near, ends, out) }
    }
}

/// For each choice among eight pairs, the shuffle that brings the chosen ones to the front.
static PACK: Aligned<[[u8; 16]; 256]> = Aligned(
    table!(|chosen| table!(|byte| 2 * nth_one(chosen, byte / 2) + byte as u8 % 2; 16); 256),
);

const fn nth_one(bits: usize, n: usize) -> u8 {
    match n {
        0 => bits.trailing_zeros() as u8,
        _ => nth_one(bits & bits.wrapping_sub(1), n - 1),
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn run_ends(near: &Near) -> u64 {
    let goes_on = |at: usize| {
        let same = _mm256_cmpeq_epi8(load(near, at + 2), load(near, at + 3));
        u64::from(_mm256_movemask_epi8(same) as u32) << at
    };
    !(goes_on(0) | goes_on(32))
}

#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn write_pairs(near: &Near, ends: u64, out: &mut [u8; 2 * BLOCK]) {
    for at in [0, 32] {
        let marbles = load(near, at + 2);
        let two = _mm256_cmpeq_epi8(marbles, load(near, at + 1));
        let three = _mm256_and_si256(two, _mm256_cmpeq_epi8(marbles, load(near, at)));
        // A compare gives -1 for true.
        let lengths = _mm256_sub_epi8(_mm256_set1_epi8(1), _mm256_add_epi8(two, three));
        let low = _mm256_unpacklo_epi8(lengths, marbles);
        let high = _mm256_unpackhi_epi8(lengths, marbles);
        let quarters = [
            _mm256_castsi256_si128(low),
            _mm256_castsi256_si128(high),
            _mm256_extracti128_si256::<1>(low),
            _mm256_extracti128_si256::<1>(high),
        ];
        for (pairs, first) in quarters.into_iter().zip([at, at + 8, at + 16, at + 24]) {
            let pack = load(&PACK.0[(ends >> first) as usize % 256], 0);
            let earlier = (ends % (1 << first)).count_ones() as usize;
            store(out, 2 * earlier, _mm_shuffle_epi8(pairs, pack));
        }
    }
}
