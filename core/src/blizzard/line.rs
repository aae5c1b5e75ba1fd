//! The marbles in the order of the spiral.
//!
//! The line has no long run before a spell, so one can only appear at a *seam*, where a gap was
//! just closed. A wave looks at its few seams and moves the stretches between them in bulk.

use sharkfuzz_problems::blizzard::{Input, MAX_SIDE};

use super::regroup::{BLOCK, Regroup};
use super::spiral;
use crate::bits::{ones, word_at};

/// How many zeros precede the first marble, so that looking back needs no special case.
const MARGIN: usize = 8;

/// The bytes that a [`MarbleLine`] needs: two buffers, each with slack for the pairs of a whole block.
pub(super) const fn room(side: usize) -> usize {
    2 * (MARGIN + side * side + 2 * BLOCK)
}

pub(super) struct MarbleLine<'a> {
    /// The line is `marbles[MARGIN..end]`. A 0 follows it, then stale bytes, which are below 128.
    marbles: &'a mut [u8],
    spare: &'a mut [u8],
    end: usize,
    /// The stretches to take out, in rising order. Once they are out, each start is a seam.
    gaps: [(u16, u16); MAX_SIDE / 2],
    /// A bit for each of the `gaps` that is in use.
    live_gaps: u64,
}

impl<'a> MarbleLine<'a> {
    /// Unrolls the input's board into `room`, which must be all zeros.
    #[inline(always)]
    pub(super) fn new(room: &'a mut [u8], input: &Input) -> Self {
        let (marbles, spare) = room.split_at_mut(room.len() / 2);
        let end = MARGIN + spiral::unroll(input, &mut marbles[MARGIN..]);
        Self {
            marbles,
            spare,
            end,
            gaps: [(0, 0); _],
            live_gaps: 0,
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
        // Whether a seam explodes is hard to predict, so all seams are tested without a branch.
        let seams = ones(std::mem::take(&mut self.live_gaps));
        let exploding = seams
            .map(|index| u64::from(self.four_meet_at(self.gaps[index].0.into())) << index)
            .sum();
        let (mut points, mut scanned) = (0, 0);
        for index in ones(exploding) {
            let seam = usize::from(self.gaps[index].0);
            // One run may span several seams, and the zeros around an empty line are no run.
            if seam < scanned || seam == self.end {
                continue;
            }
            let marble = self.marbles[seam];
            let start = seam - self.unlike(marble, seam - 8).leading_zeros() as usize / 8;
            let mut end = seam;
            while self.unlike(marble, end) == 0 {
                end += 8;
            }
            end += self.unlike(marble, end).trailing_zeros() as usize / 8;
            points += u32::from(marble) * (end - start) as u32;
            self.gaps[index] = (start as u16, end as u16);
            self.live_gaps |= 1 << index;
            scanned = end;
        }
        self.close_gaps();
        points
    }

    /// Rewrites each run as its length and its value, and keeps the first `limit` marbles.
    #[inline(always)]
    pub(super) fn regroup(&mut self, kernel: impl Regroup, limit: usize) {
        let (spare, mut written) = (&mut *self.spare, MARGIN);
        let mut left = self.end - MARGIN;
        for near in self.marbles[MARGIN - 2..].array_windows().step_by(BLOCK) {
            let out = spare[written..].first_chunk_mut();
            let ends = kernel.run_ends(near);
            kernel.write_pairs(near, ends, out.expect("`room` leaves two blocks of slack"));
            if left < BLOCK {
                // The bytes past the end of the line are stale, so their runs do not count.
                written += 2 * (ends % (1 << left)).count_ones() as usize;
                break;
            }
            written += 2 * ends.count_ones() as usize;
            left -= BLOCK;
            if written >= MARGIN + limit {
                break;
            }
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

    /// Whether four equal marbles in a row include those on both sides of the seam.
    #[inline(always)]
    fn four_meet_at(&self, seam: usize) -> bool {
        let near = word_at(self.marbles, seam - 3);
        let changes = near ^ near >> 8;
        // Each of the low three bytes is 0 if the four marbles from there on are equal, and only
        // a 0 makes the subtraction borrow.
        let fours = changes | changes >> 8 | changes >> 16;
        fours.wrapping_sub(0x01_0101) & 0x80_8080 != 0
    }

    /// The eight bytes from `at` on, with 0 for those that equal `marble`.
    #[inline(always)]
    fn unlike(&self, marble: u8, at: usize) -> u64 {
        word_at(self.marbles, at) ^ u64::from_le_bytes([marble; 8])
    }
}

/// Copies at least `count` bytes. Whole strides have fewer branches to mispredict than `memcpy`.
#[inline(always)]
fn copy(from: &[u8], to: &mut [u8], count: usize) {
    const STRIDE: usize = 2 * BLOCK;
    let mut at = 0;
    loop {
        to[at..at + STRIDE].copy_from_slice(&from[at..at + STRIDE]);
        at += STRIDE;
        if at >= count {
            return;
        }
    }
}
