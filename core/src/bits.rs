//! Bit tricks that need no special instructions.

/// The places of the ones, from the lowest up.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = bits.trailing_zeros() as usize;
        (bits != 0).then(|| {
            bits &= bits - 1;
            place
        })
    })
}

/// The eight bytes from `at` on, as a little-endian word.
#[inline(always)]
pub(crate) fn word_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytemuck::pod_read_unaligned(&bytes[at..at + 8]))
}

/// A bit for each byte of the word that is not 0. No byte may be above 127.
#[inline(always)]
pub(crate) fn nonzero_bytes(word: u64) -> u64 {
    let top_bits = (word + 0x7f7f_7f7f_7f7f_7f7f) & 0x8080_8080_8080_8080;
    // The product gathers the eight bits in its highest byte.
    top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56
}
