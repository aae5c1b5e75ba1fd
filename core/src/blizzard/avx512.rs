//! The line is worked in blocks of 64 marbles. Compares with its shifted self give a bit mask of
//! the marbles that must go, and a byte compress closes the gaps, so no branch depends on a marble.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use sharkfuzz_problems::blizzard::{Case, Spell};

use super::{Line, game, spiral};
use crate::watcher::Watcher;
use crate::x86::{Aligned, Avx512, Isa, load, store, table};

pub(super) fn play(isa: Avx512, case: &Case, watcher: &mut Watcher<'_>) -> u32 {
    match case.side() {
        ..=11 => play_sized::<5>(isa, case, watcher),
        _ => play_sized::<41>(isa, case, watcher),
    }
}

fn play_sized<const BLOCKS: usize>(isa: Avx512, case: &Case, watcher: &mut Watcher<'_>) -> u32 {
    isa.run(
        #[inline(always)]
        || {
            let mut room = Aligned([[[0; 64]; BLOCKS]; 2]);
            let [marbles, spare] = &mut room.0;
            let len = spiral::unroll(case, marbles.as_flattened_mut());
            game(
                &mut Blocks {
                    _isa: isa,
                    marbles,
                    spare,
                    len,
                    doomed: [0; BLOCKS],
                },
                case,
                watcher,
            )
        },
    )
}

struct Blocks<'a, const BLOCKS: usize> {
    _isa: Avx512,
    /// The line, then at least 128 zeros.
    marbles: &'a mut [[u8; 64]; BLOCKS],
    spare: &'a mut [[u8; 64]; BLOCKS],
    len: usize,
    doomed: [u64; BLOCKS],
}

impl<const BLOCKS: usize> Line for Blocks<'_, BLOCKS> {
    #[inline(always)]
    fn strike(&mut self, spell: Spell) {
        self.doomed = [0; BLOCKS];
        for place in spiral::hits(spell).take_while(|&place| place < self.len) {
            self.doomed[place / 64] |= 1 << (place % 64);
        }
        // SAFETY: `_isa` proves AVX-512.
        unsafe { self.remove_doomed() };
    }

    #[inline(always)]
    fn explode(&mut self) -> u32 {
        // SAFETY: `_isa` proves AVX-512.
        unsafe {
            if self.doom_long_runs() {
                self.remove_doomed()
            } else {
                0
            }
        }
    }

    #[inline(always)]
    fn regroup(&mut self, limit: usize) {
        // SAFETY: `_isa` proves AVX-512.
        unsafe { self.write_pairs(limit) }
    }

    #[inline(always)]
    fn marbles(&self) -> &[u8] {
        &self.marbles.as_flattened()[..self.len]
    }
}

impl<const BLOCKS: usize> Blocks<'_, BLOCKS> {
    #[inline(always)]
    fn end_at(&mut self, len: usize) {
        self.len = len;
        self.marbles.as_flattened_mut()[len..len + 128].fill(0);
    }

    /// Returns the sum of the marbles taken out.
    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi2,popcnt")]
    fn remove_doomed(&mut self) -> u32 {
        let line = self.marbles.as_flattened_mut();
        let blocks = self.len.div_ceil(64);
        let (mut kept, mut sums) = (0, _mm512_setzero_si512());
        for (block, &doomed) in self.doomed[..blocks].iter().enumerate() {
            let marbles = load(line, 64 * block);
            sums = _mm512_mask_add_epi8(sums, doomed, sums, marbles);
            store(line, kept, _mm512_maskz_compress_epi8(!doomed, marbles));
            kept += doomed.count_zeros() as usize;
        }
        self.end_at(self.len - (64 * blocks - kept));
        _mm512_reduce_add_epi64(_mm512_sad_epu8(sums, _mm512_setzero_si512())) as u32
    }

    /// Returns whether there are any.
    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi2")]
    fn doom_long_runs(&mut self) -> bool {
        let line = self.marbles.as_flattened();
        let (mut any, mut before) = (0, 0);
        for (block, doomed) in self.doomed[..self.len.div_ceil(64)].iter_mut().enumerate() {
            let near = &line[64 * block..][..67];
            let marbles = load(near, 0);
            let mut differs = _mm512_setzero_si512();
            for ahead in 1..4 {
                differs = _mm512_or_si512(differs, _mm512_xor_si512(marbles, load(near, ahead)));
            }
            let starts = _mm512_mask_testn_epi8_mask(
                _mm512_test_epi8_mask(marbles, marbles),
                differs,
                differs,
            );
            let mut covered = u128::from(starts);
            covered |= covered << 1;
            covered |= covered << 2;
            *doomed = covered as u64 | before;
            before = (covered >> 64) as u64;
            any |= starts;
        }
        any != 0
    }

    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,popcnt")]
    fn write_pairs(&mut self, limit: usize) {
        const ZIP: [u8; 128] = table!(|byte| (byte / 2 + byte % 2 * 64) as u8; 128);
        let (line, out) = (self.marbles.as_flattened(), self.spare.as_flattened_mut());
        let (mut at, mut written) = (0, 0);
        let mut previous_same = 0;
        while at < self.len && written < limit {
            let near = &line[at..at + 65];
            let marbles = load(near, 0);
            let same = _mm512_cmpeq_epi8_mask(marbles, load(near, 1));
            let two = same << 1 | previous_same >> 63;
            let three = two & (same << 2 | previous_same >> 62);
            let lengths = _mm512_mask_blend_epi8(two, _mm512_set1_epi8(1), _mm512_set1_epi8(2));
            let lengths = _mm512_mask_blend_epi8(three, lengths, _mm512_set1_epi8(3));
            let lengths = _mm512_maskz_compress_epi8(!same, lengths);
            let values = _mm512_maskz_compress_epi8(!same, marbles);
            let out = &mut out[written..written + 128];
            for half in [0, 64] {
                store(
                    out,
                    half,
                    _mm512_permutex2var_epi8(lengths, load(&ZIP, half), values),
                );
            }
            written += 2 * same.count_zeros() as usize;
            (at, previous_same) = (at + 64, same);
        }
        std::mem::swap(&mut self.marbles, &mut self.spare);
        self.end_at(written.min(limit));
    }
}
