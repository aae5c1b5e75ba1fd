//! Regroups 32 marbles at a time. Compares with the line's shifted self give, for every marble, the
//! pair for a run that ends there. A table of shuffles then keeps the pairs where a run does end.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use sharkfuzz_problems::blizzard::Case;

use super::seams::{self, MARGIN};
use crate::watcher::Watcher;
use crate::x86::{Aligned, Avx2, Isa, load, store, table};

pub(super) fn play(isa: Avx2, case: &Case, watcher: &mut Watcher<'_>) -> u32 {
    isa.run(
        #[inline(always)]
        || {
            // SAFETY: `isa` proves AVX2.
            seams::play(case, watcher, |from, end, to, limit| unsafe {
                regroup(from, end, to, limit)
            })
        },
    )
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

#[target_feature(enable = "avx2,bmi2,popcnt")]
fn regroup(from: &[u8], end: usize, to: &mut [u8], limit: usize) -> usize {
    let (mut at, mut written) = (MARGIN, 0);
    while at < end && written < limit {
        let near = &from[at - 2..at + 33];
        let marbles = load(near, 2);
        let two = _mm256_cmpeq_epi8(marbles, load(near, 1));
        let three = _mm256_and_si256(two, _mm256_cmpeq_epi8(marbles, load(near, 0)));
        let lengths = _mm256_sub_epi8(_mm256_set1_epi8(1), _mm256_add_epi8(two, three));
        let goes_on = _mm256_movemask_epi8(_mm256_cmpeq_epi8(marbles, load(near, 3)));
        let ends = _bzhi_u32(!goes_on as u32, (end - at).min(32) as u32);

        let low = _mm256_unpacklo_epi8(lengths, marbles);
        let high = _mm256_unpackhi_epi8(lengths, marbles);
        let quarters = [
            _mm256_castsi256_si128(low),
            _mm256_castsi256_si128(high),
            _mm256_extracti128_si256::<1>(low),
            _mm256_extracti128_si256::<1>(high),
        ];
        let (out, mut offset) = (&mut to[written..written + 64], 0);
        for (pairs, chosen) in quarters.into_iter().zip(ends.to_le_bytes()) {
            store(
                out,
                offset,
                _mm_shuffle_epi8(pairs, load(&PACK.0[usize::from(chosen)], 0)),
            );
            offset += 2 * chosen.count_ones() as usize;
        }
        written += offset;
        at += 32;
    }
    written
}
