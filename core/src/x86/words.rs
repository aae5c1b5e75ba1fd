//! Eight 64-bit words as one value: one AVX-512 register, or two of AVX2.

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use bytemuck::must_cast;

use super::{Avx2, Avx512, Isa, table};

pub(crate) trait HasWords: Isa {
    type Words: Words;
    fn words(self, words: [u64; 8]) -> Self::Words;
}

/// Eight words, on which operators work word by word. Sums wrap, and a shift by 64 or more gives 0.
/// A value proves its instruction set, since the first one can only come from [`HasWords`].
pub(crate) trait Words:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<Output = Self>
    + Shr<Output = Self>
{
    /// A value of the same type that holds these words.
    fn with(self, words: [u64; 8]) -> Self;
    fn to_array(self) -> [u64; 8];
    /// Word `i` of the result is word `order[i]`.
    fn permute(self, order: [u64; 8]) -> Self;
    fn is_zero(self) -> bool;
    /// Clears every word after the first that is not 0.
    fn first_word(self) -> Self;
    /// The number of ones in each word.
    fn count_ones(self) -> Self;
    fn sum(self) -> u64;

    #[inline(always)]
    fn splat(self, word: u64) -> Self {
        self.with([word; 8])
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & (other ^ self.splat(!0))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Zmm(__m512i);

#[derive(Clone, Copy)]
pub(crate) struct YmmPair([__m256i; 2]);

macro_rules! operators {
    ($($operator:ident $method:ident $avx512:ident $avx2:ident,)+) => {$(
        impl $operator for Zmm {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` proves AVX-512.
                Self(unsafe { $avx512(self.0, other.0) })
            }
        }

        impl $operator for YmmPair {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` proves AVX2.
                Self(unsafe { [$avx2(self.0[0], other.0[0]), $avx2(self.0[1], other.0[1])] })
            }
        }
    )+};
}

operators! {
    Add add _mm512_add_epi64 _mm256_add_epi64,
    Sub sub _mm512_sub_epi64 _mm256_sub_epi64,
    BitAnd bitand _mm512_and_si512 _mm256_and_si256,
    BitOr bitor _mm512_or_si512 _mm256_or_si256,
    BitXor bitxor _mm512_xor_si512 _mm256_xor_si256,
    Shl shl _mm512_sllv_epi64 _mm256_sllv_epi64,
    Shr shr _mm512_srlv_epi64 _mm256_srlv_epi64,
}

impl HasWords for Avx512 {
    type Words = Zmm;

    #[inline(always)]
    fn words(self, words: [u64; 8]) -> Zmm {
        Zmm(must_cast(words))
    }
}

impl Words for Zmm {
    #[inline(always)]
    fn with(self, words: [u64; 8]) -> Self {
        Self(must_cast(words))
    }

    #[inline(always)]
    fn to_array(self) -> [u64; 8] {
        must_cast(self.0)
    }

    #[inline(always)]
    fn permute(self, order: [u64; 8]) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_permutexvar_epi64(must_cast(order), self.0) })
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_test_epi64_mask(self.0, self.0) == 0 }
    }

    #[inline(always)]
    fn first_word(self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe {
            let filled = _mm512_test_epi64_mask(self.0, self.0);
            _mm512_maskz_mov_epi64(filled & filled.wrapping_neg(), self.0)
        })
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_popcnt_epi64(self.0) })
    }

    #[inline(always)]
    fn sum(self) -> u64 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_reduce_add_epi64(self.0) as u64 }
    }
}

impl HasWords for Avx2 {
    type Words = YmmPair;

    #[inline(always)]
    fn words(self, words: [u64; 8]) -> YmmPair {
        YmmPair(must_cast(words))
    }
}

impl Words for YmmPair {
    #[inline(always)]
    fn with(self, words: [u64; 8]) -> Self {
        Self(must_cast(words))
    }

    #[inline(always)]
    fn to_array(self) -> [u64; 8] {
        must_cast(self.0)
    }

    #[inline(always)]
    fn permute(self, order: [u64; 8]) -> Self {
        let mut halves = self.with(order).0;
        for half in &mut halves {
            // SAFETY: `self` proves AVX2.
            *half = unsafe {
                // AVX2 permutes by 32 bits, and within one register. The order is a constant, so
                // the compiler keeps only the shuffles that matter.
                let pairs = _mm256_mul_epu32(*half, _mm256_set1_epi64x(2));
                let pairs = _mm256_add_epi32(
                    _mm256_shuffle_epi32::<0xa0>(pairs),
                    _mm256_set1_epi64x(1 << 32),
                );
                _mm256_blendv_epi8(
                    _mm256_permutevar8x32_epi32(self.0[0], pairs),
                    _mm256_permutevar8x32_epi32(self.0[1], pairs),
                    _mm256_cmpgt_epi64(*half, _mm256_set1_epi64x(3)),
                )
            };
        }
        Self(halves)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let any = _mm256_or_si256(self.0[0], self.0[1]);
            _mm256_testz_si256(any, any) != 0
        }
    }

    #[inline(always)]
    fn first_word(self) -> Self {
        let mut blank = 0;
        for (half, words) in self.0.into_iter().enumerate() {
            // SAFETY: `self` proves AVX2.
            let bits = unsafe {
                _mm256_movemask_pd(must_cast(_mm256_cmpeq_epi64(words, _mm256_setzero_si256())))
            };
            blank |= bits << (4 * half);
        }
        const KEEP: [[u64; 8]; 9] =
            table!(|first| table!(|word| if word == first { !0 } else { 0 }; 8); 9);
        self & self.with(KEEP[(blank as u8).trailing_ones() as usize])
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        const ONES: [u8; 32] = table!(|nibble| (nibble % 16).count_ones() as u8; 32);
        let mut halves = self.0;
        for half in &mut halves {
            // SAFETY: `self` proves AVX2.
            *half = unsafe {
                let nibble = _mm256_set1_epi8(15);
                let low = _mm256_and_si256(*half, nibble);
                let high = _mm256_and_si256(_mm256_srli_epi16::<4>(*half), nibble);
                let ones = _mm256_add_epi8(
                    _mm256_shuffle_epi8(must_cast(ONES), low),
                    _mm256_shuffle_epi8(must_cast(ONES), high),
                );
                _mm256_sad_epu8(ones, _mm256_setzero_si256())
            };
        }
        Self(halves)
    }

    #[inline(always)]
    fn sum(self) -> u64 {
        self.to_array().into_iter().fold(0, u64::wrapping_add)
    }
}
