//! What the tiled kernel does to one 8×8 tile, in each instruction set.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::must_cast;

use crate::x86::words::HasWords;
use crate::x86::{Aligned, Avx2, Avx512, load, table};

/// An 8×8 tile, stored as four quarters of 4×4 cells, since an AVX2 shuffle stays within 16 bytes.
/// The quarters, and the cells of each, go row by row. Bit `i` of a mask stands for byte `i`.
pub(super) type Tile = Aligned<[u8; 64]>;

pub(super) trait Tiles: HasWords {
    /// In each quarter, byte `i` of the result is byte `order[i]`.
    fn shuffle(self, tile: &Tile, order: &Tile) -> Tile;
    /// Moves each quarter one place clockwise.
    fn cycle_quarters(self, tile: &Tile) -> Tile;
    fn nonzero(self, tile: &Tile) -> u64;
    fn decrement(self, tile: &Tile, mask: u64) -> Tile;
}

impl Tiles for Avx512 {
    #[inline(always)]
    fn shuffle(self, tile: &Tile, order: &Tile) -> Tile {
        // SAFETY: `self` proves AVX-512.
        Aligned(must_cast(unsafe {
            _mm512_shuffle_epi8(must_cast(tile.0), must_cast(order.0))
        }))
    }

    #[inline(always)]
    fn cycle_quarters(self, tile: &Tile) -> Tile {
        let bytes = must_cast(tile.0);
        // SAFETY: `self` proves AVX-512.
        Aligned(must_cast(unsafe {
            _mm512_shuffle_i64x2::<0b01_11_00_10>(bytes, bytes)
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
    fn shuffle(self, tile: &Tile, order: &Tile) -> Tile {
        let ([top, bottom], order) = (must_cast(tile.0), load(&order.0, 0));
        // SAFETY: `self` proves AVX2.
        Aligned(must_cast(unsafe {
            [
                _mm256_shuffle_epi8(top, order),
                _mm256_shuffle_epi8(bottom, order),
            ]
        }))
    }

    #[inline(always)]
    fn cycle_quarters(self, tile: &Tile) -> Tile {
        let [top, bottom] = must_cast(tile.0);
        // SAFETY: `self` proves AVX2.
        Aligned(must_cast(unsafe {
            [
                _mm256_permute2x128_si256::<0x20>(bottom, top),
                _mm256_permute2x128_si256::<0x31>(bottom, top),
            ]
        }))
    }

    #[inline(always)]
    fn nonzero(self, tile: &Tile) -> u64 {
        let mut mask = 0;
        for start in [0, 32] {
            // SAFETY: `self` proves AVX2.
            let bits = unsafe {
                _mm256_movemask_epi8(_mm256_cmpgt_epi8(
                    load(&tile.0, start),
                    _mm256_setzero_si256(),
                ))
            };
            mask |= u64::from(bits as u32) << start;
        }
        mask
    }

    #[inline(always)]
    fn decrement(self, tile: &Tile, mask: u64) -> Tile {
        const BYTE: [u8; 64] = table!(|cell| cell as u8 / 8; 64);
        const BIT: [u8; 32] = table!(|cell| 1 << (cell % 8); 32);
        let mut halves: [__m256i; 2] = must_cast(tile.0);
        for (half, start) in halves.iter_mut().zip([0, 32]) {
            // SAFETY: `self` proves AVX2.
            *half = unsafe {
                let bytes =
                    _mm256_shuffle_epi8(_mm256_set1_epi64x(mask as i64), load(&BYTE, start));
                let bits = _mm256_and_si256(bytes, must_cast(BIT));
                _mm256_add_epi8(*half, _mm256_cmpeq_epi8(bits, must_cast(BIT)))
            };
        }
        Aligned(must_cast(halves))
    }
}
