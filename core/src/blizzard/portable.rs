//! The line has no long run before a spell, so one can only appear at a *seam*, where a gap was
//! just closed. A wave looks at its few seams and moves the stretches between them in bulk.

use sharkfuzz_problems::blizzard::{Case, MAX_SIDE, Spell};

use super::{Line, game, spiral};
use crate::watcher::Watcher;

pub(super) fn play(case: &Case, watcher: &mut Watcher<'_>) -> u32 {
    // Clearing the room for a large board would take longer than a small one's whole game.
    if case.side() <= 11 {
        game(&mut Flat::<128>::new(case), case, watcher)
    } else {
        game(
            &mut Flat::<{ MAX_SIDE * MAX_SIDE + 1 }>::new(case),
            case,
            watcher,
        )
    }
}

struct Flat<const ROOM: usize> {
    marbles: [u8; ROOM],
    spare: [u8; ROOM],
    len: usize,
    /// The stretches to take out next, in rising order; once they are out, the seams.
    gaps: [(usize, usize); MAX_SIDE / 2],
    gap_count: usize,
}

impl<const ROOM: usize> Flat<ROOM> {
    fn new(case: &Case) -> Self {
        let mut marbles = [0; ROOM];
        let len = spiral::unroll(case, &mut marbles);
        Self {
            marbles,
            spare: [0; ROOM],
            len,
            gaps: [(0, 0); MAX_SIDE / 2],
            gap_count: 0,
        }
    }

    fn close_gaps(&mut self) {
        let mut removed = 0;
        let gaps = &mut self.gaps[..self.gap_count];
        for index in 0..gaps.len() {
            let (start, end) = gaps[index];
            let next = gaps.get(index + 1).map_or(self.len, |gap| gap.0);
            let seam = start - removed;
            self.marbles.copy_within(end..next, seam);
            gaps[index].0 = seam;
            removed += end - start;
        }
        self.len -= removed;
    }
}

impl<const ROOM: usize> Line for Flat<ROOM> {
    fn strike(&mut self, spell: Spell) {
        self.gap_count = 0;
        for place in spiral::hits(spell).take_while(|&place| place < self.len) {
            self.gaps[self.gap_count] = (place, place + 1);
            self.gap_count += 1;
        }
        self.close_gaps();
    }

    fn explode(&mut self) -> u32 {
        let line = &self.marbles[..self.len];
        let (mut points, mut scanned) = (0, 0);
        for index in 0..std::mem::take(&mut self.gap_count) {
            let seam = self.gaps[index].0;
            if seam < scanned || seam == line.len() {
                continue;
            }
            let same = |marble: &&u8| **marble == line[seam];
            let start = seam - line[..seam].iter().rev().take_while(same).count();
            scanned = seam + line[seam..].iter().take_while(same).count();
            if scanned - start >= 4 {
                points += u32::from(line[seam]) * (scanned - start) as u32;
                self.gaps[self.gap_count] = (start, scanned);
                self.gap_count += 1;
            }
        }
        self.close_gaps();
        points
    }

    fn regroup(&mut self, limit: usize) {
        self.marbles[self.len] = 0;
        let (mut written, mut run) = (0, 0);
        // Each marble overwrites its run's pair, so there is no branch to mispredict.
        for pair in self.marbles[..=self.len].windows(2) {
            if written == limit {
                break;
            }
            run += 1;
            self.spare[written..written + 2].copy_from_slice(&[run, pair[0]]);
            let ends = pair[0] != pair[1];
            written += 2 * usize::from(ends);
            run = std::hint::select_unpredictable(ends, 0, run);
        }
        self.marbles[..written].copy_from_slice(&self.spare[..written]);
        self.len = written;
    }

    fn marbles(&self) -> &[u8] {
        &self.marbles[..self.len]
    }
}
