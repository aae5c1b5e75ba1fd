//! Regroups 64 marbles at a time. Comparing the line with shifted copies of itself gives the length
//! of a run that would end at each marble, and a mask of where runs do end. One byte compress keeps
//! the lengths of those runs and another their values, and two permutes zip them into pairs.

use std::arch::x86_64::*;

use super::regroup::{BLOCK, Near, Regroup};
use crate::x86::{Avx512, load, store, table};

#[allow(unsafe_code)]
impl Regroup for Avx512 {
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

/// The permutation that takes bytes from two vectors in turn.
const ZIP: [u8; 128] = table!(|byte| (byte / 2 + byte % 2 * 64) as u8; 128);

#[inline]
#[target_feature(enable = "avx512bw")]
fn run_ends(near: &Near) -> u64 {
    _mm512_cmpneq_epi8_mask(load(near, 2), load(near, 3))
}

#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2")]
fn write_pairs(near: &Near, ends: u64, out: &mut [u8; 2 * BLOCK]) {
    let marbles = load(near, 2);
    let two = _mm512_cmpeq_epi8_mask(marbles, load(near, 1));
    let three = _mm512_mask_cmpeq_epi8_mask(two, marbles, load(near, 0));
    let lengths = _mm512_mask_blend_epi8(two, _mm512_set1_epi8(1), _mm512_set1_epi8(2));
    let lengths = _mm512_mask_blend_epi8(three, lengths, _mm512_set1_epi8(3));

    let lengths = _mm512_maskz_compress_epi8(ends, lengths);
    let values = _mm512_maskz_compress_epi8(ends, marbles);
    for half in [0, 64] {
        store(
            out,
            half,
            _mm512_permutex2var_epi8(lengths, load(&ZIP, half), values),
        );
    }
}
