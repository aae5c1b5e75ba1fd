//! What the tiled kernel does to one 8×8 tile, in each instruction set.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::must_cast;

use crate::x86::words::HasWords;
use crate::x86::{Aligned, Avx2, Avx512, load, table};

/// Row by row. Bit `i` of a mask stands for byte `i`.
pub(super) type Tile = Aligned<[u8; 64]>;

pub(super) trait Tiles: HasWords {
    /// Byte `i` of the result is byte `order[i]` of the tile.
    fn permute(self, tile: &Tile, order: &Tile) -> Tile;
    fn nonzero(self, tile: &Tile) -> u64;
    fn decrement(self, tile: &Tile, mask: u64) -> Tile;
}

impl Tiles for Avx512 {
    #[inline(always)]
    fn permute(self, tile: &Tile, order: &Tile) -> Tile {
        // SAFETY: `self` proves AVX-512.
        Aligned(must_cast(unsafe {
            _mm512_permutexvar_epi8(must_cast(order.0), must_cast(tile.0))
        }))
    }

    #[inline(always)]
    fn nonzero(self, tile: &Tile) -> u64 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_test_epi8_mask(must_cast(tile.0), must_cast(tile.0)) }
    }

    #[inline(always)]
    fn decrement(self, tile: &Tile, mask: u64) -> Tile {
        let bytes = must_cast(tile.0);
        // SAFETY: `self` proves AVX-512.
        Aligned(must_cast(unsafe {
            _mm512_mask_sub_epi8(bytes, mask, bytes, _mm512_set1_epi8(1))
        }))
    }
}

impl Tiles for Avx2 {
    #[inline(always)]
    fn permute(self, tile: &Tile, order: &Tile) -> Tile {
        let mut halves: [__m256i; 2] = must_cast(order.0);
        let [low, high]: [__m256i; 2] = must_cast(tile.0);
        for half in &mut halves {
            // SAFETY: `self` proves AVX2.
            *half = unsafe {
                // A shuffle stays within each 16 bytes, and gives 0 for an index above 127.
                let mut gathered = _mm256_setzero_si256();
                for (source, starts) in [
                    (low, [[0; 16], [16; 16]]),
                    (_mm256_permute4x64_epi64::<0x4e>(low), [[16; 16], [0; 16]]),
                    (high, [[32; 16], [48; 16]]),
                    (
                        _mm256_permute4x64_epi64::<0x4e>(high),
                        [[48; 16], [32u8; 16]],
                    ),
                ] {
                    let within = _mm256_sub_epi8(*half, must_cast(starts));
                    let within = _mm256_adds_epu8(within, _mm256_set1_epi8(0x70));
                    gathered = _mm256_or_si256(gathered, _mm256_shuffle_epi8(source, within));
                }
                gathered
            };
        }
        Aligned(must_cast(halves))
    }

    #[inline(always)]
    fn nonzero(self, tile: &Tile) -> u64 {
        let mut mask = 0;
        for start in [0, 32] {
            // SAFETY: `self` proves AVX2.
            let bits = unsafe {
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(
                    load(&tile.0, start),
                    _mm256_setzero_si256(),
                ))
            };
            mask |= u64::from(bits as u32) << start;
        }
        !mask
    }

    #[inline(always)]
    fn decrement(self, tile: &Tile, mask: u64) -> Tile {
        const ROW: [u8; 64] = table!(|cell| cell as u8 / 8; 64);
        const COLUMN: [u8; 32] = table!(|cell| 1 << (cell % 8); 32);
        let mut halves: [__m256i; 2] = must_cast(tile.0);
        for (half, start) in halves.iter_mut().zip([0, 32]) {
            // SAFETY: `self` proves AVX2.
            *half = unsafe {
                let rows = _mm256_shuffle_epi8(_mm256_set1_epi64x(mask as i64), load(&ROW, start));
                let bits = _mm256_and_si256(rows, must_cast(COLUMN));
                _mm256_add_epi8(*half, _mm256_cmpeq_epi8(bits, must_cast(COLUMN)))
            };
        }
        Aligned(must_cast(halves))
    }
}
