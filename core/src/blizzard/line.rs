//! The marbles in the order of the spiral.
//!
//! The line has no long run before a spell, so one can only appear at a *seam*, where a gap was
//! just closed. A wave looks at its few seams and moves the stretches between them in bulk.

use sharkfuzz_problems::blizzard::{Case, MAX_SIDE};

use super::{BLOCK, Regroup, spiral};
use crate::bits::{ones, word_at};

/// Zeros before the first marble, so that a look back needs no special case.
const MARGIN: usize = 8;
/// The shortest run that explodes.
const LONG_RUN: usize = 4;

/// The bytes that a [`Line`] needs: two buffers, each with slack for the pairs of a whole block.
pub(super) const fn room(side: usize) -> usize {
    2 * (MARGIN + side * side + 2 * BLOCK)
}

pub(super) struct Line<'a> {
    /// The line is `marbles[MARGIN..end]`, and a 0 follows it.
    marbles: &'a mut [u8],
    spare: &'a mut [u8],
    end: usize,
    /// The stretches to take out, in rising order. Once they are out, each start is a seam.
    gaps: [(u16, u16); MAX_SIDE / 2],
    /// A bit for each of the `gaps` that is in use.
    live_gaps: u64,
    run_ends: [u64; (MAX_SIDE * MAX_SIDE).div_ceil(BLOCK)],
}

impl<'a> Line<'a> {
    /// `room` must be zeros.
    #[inline(always)]
    pub(super) fn new(room: &'a mut [u8], case: &Case) -> Self {
        let (marbles, spare) = room.split_at_mut(room.len() / 2);
        let end = MARGIN + spiral::unroll(case, &mut marbles[MARGIN..]);
        Self {
            marbles,
            spare,
            end,
            gaps: [(0, 0); _],
            live_gaps: 0,
            run_ends: [0; _],
        }
    }

    #[inline(always)]
    pub(super) fn marbles(&self) -> &[u8] {
        &self.marbles[MARGIN..self.end]
    }

    /// Takes out the marbles at these places, which must rise.
    #[inline(always)]
    pub(super) fn strike(&mut self, places: impl Iterator<Item = usize>) {
        let mut count = 0;
        for at in places
            .map(|place| MARGIN + place)
            .take_while(|&at| at < self.end)
        {
            self.gaps[count] = (at as u16, at as u16 + 1);
            count += 1;
        }
        self.live_gaps = (1 << count) - 1;
        self.close_gaps();
    }

    /// Takes out all long runs at once, and returns the sum of their marbles.
    #[inline(always)]
    pub(super) fn explode(&mut self) -> u32 {
        let (mut points, mut scanned) = (0, 0);
        for index in ones(std::mem::take(&mut self.live_gaps)) {
            let seam = usize::from(self.gaps[index].0);
            let marble = self.marbles[seam];
            if marble == 0 {
                break;
            }
            // A run that began further back has met an earlier seam, and is not counted again.
            let start = seam - self.unlike(marble, seam - 8).leading_zeros() as usize / 8;
            let mut end = seam;
            while self.unlike(marble, end) == 0 {
                end += 8;
            }
            end += self.unlike(marble, end).trailing_zeros() as usize / 8;
            // No branch here: whether a seam explodes is a toss of a coin.
            let explodes = (end - start >= LONG_RUN) & (seam >= scanned);
            points += u32::from(explodes) * u32::from(marble) * (end - start) as u32;
            self.gaps[index] = (start as u16, end as u16);
            self.live_gaps |= u64::from(explodes) << index;
            scanned = end;
        }
        self.close_gaps();
        points
    }

    /// Rewrites each run as its length and its value, and keeps the first `limit` marbles.
    #[inline(always)]
    pub(super) fn regroup(&mut self, kernel: impl Regroup, limit: usize) {
        // Two passes: a store whose address waits for a compare would hold up the next block.
        let len = self.end - MARGIN;
        let blocks = || self.marbles[MARGIN - 2..].array_windows().step_by(BLOCK);
        let (mut used, mut pairs) = (0, 0);
        for (ends, near) in self.run_ends[..len.div_ceil(BLOCK)]
            .iter_mut()
            .zip(blocks())
        {
            *ends = kernel.run_ends(near);
            pairs += ends.count_ones() as usize;
            used += 1;
            if 2 * pairs >= limit {
                break;
            }
        }
        // What lies behind the line is stale.
        if used * BLOCK > len {
            self.run_ends[used - 1] &= (1 << (len % BLOCK)) - 1;
        }
        let (spare, mut written) = (&mut *self.spare, MARGIN);
        for (&ends, near) in self.run_ends[..used].iter().zip(blocks()) {
            let out = spare[written..]
                .first_chunk_mut()
                .expect("`room` leaves two blocks of slack");
            kernel.write_pairs(near, ends, out);
            written += 2 * ends.count_ones() as usize;
        }
        self.adopt_spare(written.min(MARGIN + limit));
    }

    #[inline(always)]
    fn close_gaps(&mut self) {
        if self.live_gaps == 0 {
            return;
        }
        let (mut read, mut written) = (0, 0);
        for index in ones(self.live_gaps) {
            let gap = &mut self.gaps[index];
            let (start, end) = (usize::from(gap.0), usize::from(gap.1));
            copy(
                &self.marbles[read..],
                &mut self.spare[written..],
                start - read,
            );
            written += start - read;
            (gap.0, read) = (written as u16, end);
        }
        copy(
            &self.marbles[read..],
            &mut self.spare[written..],
            self.end - read,
        );
        self.adopt_spare(written + self.end - read);
    }

    #[inline(always)]
    fn adopt_spare(&mut self, end: usize) {
        std::mem::swap(&mut self.marbles, &mut self.spare);
        self.end = end;
        self.marbles[end] = 0;
    }

    /// The eight bytes from `at` on, with 0 for those that equal `marble`.
    #[inline(always)]
    fn unlike(&self, marble: u8, at: usize) -> u64 {
        word_at(self.marbles, at) ^ u64::from_le_bytes([marble; 8])
    }
}

/// Copies at least `count` bytes. A fixed number needs neither a call nor a loop.
#[inline(always)]
fn copy(from: &[u8], to: &mut [u8], count: usize) {
    const SHORT: usize = 2 * BLOCK;
    if count <= SHORT {
        to[..SHORT].copy_from_slice(&from[..SHORT]);
    } else {
        to[..count].copy_from_slice(&from[..count]);
    }
}
