//! The line of the portable and AVX2 kernels, which differ in how they regroup it.
//!
//! The line has no long run before a spell, so one can only appear at a *seam*, where a gap was
//! just closed. A wave looks at its few seams and moves the stretches between them in bulk.

use sharkfuzz_problems::blizzard::{Case, MAX_SIDE, Spell};

use super::{Line, game, spiral};
use crate::watcher::Watcher;

/// Zeros before the first marble, so that a look back needs no special case.
pub(super) const MARGIN: usize = 8;
/// Room after the last marble for whole vectors to be read and written.
const SLACK: usize = 72;

/// `regroup(from, to, limit)` rewrites the marbles that start at `from[MARGIN]` and end with
/// `from[end - 1]`, and returns how many it wrote to `to`: all, or at least `limit`.
#[inline(always)]
pub(super) fn play(
    case: &Case,
    watcher: &mut Watcher<'_>,
    regroup: impl Fn(&[u8], usize, &mut [u8], usize) -> usize,
) -> u32 {
    // Clearing the room for a large board would take longer than a small one's whole game.
    let (mut small, mut large);
    let room: &mut [u8] = if case.side() <= 11 {
        small = [0; 2 * (MARGIN + 11 * 11 + SLACK)];
        &mut small
    } else {
        large = [0; 2 * (MARGIN + MAX_SIDE * MAX_SIDE + SLACK)];
        &mut large
    };
    let (marbles, spare) = room.split_at_mut(room.len() / 2);
    let end = MARGIN + spiral::unroll(case, &mut marbles[MARGIN..]);
    let mut line = Seamed {
        marbles,
        spare,
        end,
        gaps: [(0, 0); _],
        gap_count: 0,
        regroup,
    };
    game(&mut line, case, watcher)
}

struct Seamed<'a, R> {
    /// The line is `marbles[MARGIN..end]`, and a 0 follows it.
    marbles: &'a mut [u8],
    spare: &'a mut [u8],
    end: usize,
    /// The stretches to take out, in rising order. Once they are out, each start is a seam.
    gaps: [(u16, u16); MAX_SIDE / 2],
    gap_count: usize,
    regroup: R,
}

impl<R> Seamed<'_, R> {
    #[inline(always)]
    fn close_gaps(&mut self) {
        if self.gap_count == 0 {
            return;
        }
        let (mut read, mut written) = (0, 0);
        for gap in &mut self.gaps[..self.gap_count] {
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
        let bytes = bytemuck::pod_read_unaligned(&self.marbles[at..at + 8]);
        u64::from_le_bytes(bytes) ^ u64::from_le_bytes([marble; 8])
    }
}

/// Copies at least `count` bytes.
#[inline(always)]
fn copy(from: &[u8], to: &mut [u8], count: usize) {
    if count <= 64 {
        to[..64].copy_from_slice(&from[..64]);
    } else {
        to[..count].copy_from_slice(&from[..count]);
    }
}

impl<R: Fn(&[u8], usize, &mut [u8], usize) -> usize> Line for Seamed<'_, R> {
    #[inline(always)]
    fn strike(&mut self, spell: Spell) {
        self.gap_count = 0;
        for place in spiral::hits(spell)
            .map(|place| MARGIN + place)
            .take_while(|&place| place < self.end)
        {
            self.gaps[self.gap_count] = (place as u16, place as u16 + 1);
            self.gap_count += 1;
        }
        self.close_gaps();
    }

    #[inline(always)]
    fn explode(&mut self) -> u32 {
        let (mut points, mut scanned) = (0, 0);
        for index in 0..std::mem::take(&mut self.gap_count) {
            let seam = usize::from(self.gaps[index].0);
            let marble = self.marbles[seam];
            // A run that began earlier met an earlier seam, so the look back is short.
            let start = seam - self.unlike(marble, seam - 8).leading_zeros() as usize / 8;
            let mut end = seam;
            while marble != 0 && self.unlike(marble, end) == 0 {
                end += 8;
            }
            end += self.unlike(marble, end).trailing_zeros() as usize / 8;
            let explodes = (end - start >= 4) & (seam >= scanned) & (marble != 0);
            points += u32::from(explodes) * u32::from(marble) * (end - start) as u32;
            self.gaps[self.gap_count] = (start as u16, end as u16);
            self.gap_count += usize::from(explodes);
            scanned = end;
        }
        self.close_gaps();
        points
    }

    #[inline(always)]
    fn regroup(&mut self, limit: usize) {
        let written = (self.regroup)(self.marbles, self.end, &mut self.spare[MARGIN..], limit);
        self.adopt_spare(MARGIN + written.min(limit));
    }

    #[inline(always)]
    fn marbles(&self) -> &[u8] {
        &self.marbles[MARGIN..self.end]
    }
}
