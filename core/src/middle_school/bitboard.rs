//! The AVX2 and AVX-512 kernel. The whole board is three [`Plane`]s, one for each bit of a cell's
//! kind, so gravity and turning treat all cells at once. The five colours are flooded side by side,
//! and only from cells whose neighbours show that their group is large.
//!
//! Black blocks pad the board to the plane's square, and turn with it.

use sharkfuzz_problems::middle_school::{BLACK, Case, EMPTY, MAX_COLOURS, RAINBOW};

use super::plane::{Plane, SIDE, locate};
use super::{Board, game};
use crate::watcher::Watcher;
use crate::x86::{HasWords, Words};

const COLOURS: usize = MAX_COLOURS as usize;

pub(super) fn play(isa: impl HasWords, case: &Case, watcher: &mut Watcher<'_>) -> u32 {
    isa.run(
        #[inline(always)]
        || game(&mut Bitboard::new(isa, case), watcher),
    )
}

/// What the planes hold for a cell. Black is 0, so that the padding needs no setting up.
const fn code(cell: i8) -> u8 {
    (cell - BLACK) as u8 % 8
}

struct Bitboard<W> {
    planes: [W; 3],
    side: usize,
    turns: usize,
}

impl<W: Words> Bitboard<W> {
    #[inline(always)]
    fn new(isa: impl HasWords<Words = W>, case: &Case) -> Self {
        let side = case.side();
        let mut planes = [isa.words([0; 8]); 3];
        for x in 0..side {
            // Three bit strings at once, each where the first column of a word would be.
            let mut column = 0u64;
            for row in 0..side {
                let code = u64::from(code(case.cells()[row * side + x]));
                column = column << 1 | (code | code << 20 | code << 40) & (1 | 1 << 21 | 1 << 42);
            }
            let (word, bit) = locate(x, 0);
            const WORD: [[u64; 8]; 7] =
                crate::x86::table!(|x| crate::x86::table!(|w| if w == x { !0 } else { 0 }; 8); 7);
            for (index, plane) in planes.iter_mut().enumerate() {
                let bits = (column >> (SIDE * index)) % (1 << SIDE);
                *plane = *plane | plane.splat(bits << bit) & plane.with(WORD[word]);
            }
        }
        Self {
            planes,
            side,
            turns: 0,
        }
    }

    /// The cells that hold this value.
    #[inline(always)]
    fn all(&self, cell: i8) -> W {
        let mut cells = self.planes[0].splat(!0);
        for (bit, &plane) in self.planes.iter().enumerate() {
            cells = if code(cell) >> bit & 1 == 1 {
                cells & plane
            } else {
                cells.without(plane)
            };
        }
        cells
    }
}

/// Some cells of each region of `open` that has at least `SIZE` cells, and none of a smaller one.
#[inline(always)]
fn seeds<W: Words>(open: W, size: u32) -> W {
    let [a, b, c, d] = open.steps();
    let two_neighbours = open & (a & b | c & d | (a | b) & (c | d));
    let three_neighbours = a & b & (c | d) | c & d & (a | b);
    match size {
        2 => open & (a | b | c | d),
        3 => two_neighbours,
        _ => two_neighbours & (three_neighbours | two_neighbours.neighbours()),
    }
}

/// Grows each region through its open cells until none grows any more.
#[inline(always)]
fn flood<W: Words>(regions: &mut [W; COLOURS], open: &[W; COLOURS]) {
    loop {
        let mut growth = open[0].splat(0);
        for (region, &open) in regions.iter_mut().zip(open) {
            let near = *region | region.neighbours() & open;
            *region = near | near.neighbours() & open;
            growth = growth | *region ^ near;
        }
        if growth.is_zero() {
            return;
        }
    }
}

impl<W: Words> Board for Bitboard<W> {
    #[inline(always)]
    fn take_best_group(&mut self) -> Option<u32> {
        let rainbows = self.all(RAINBOW);
        let nothing = rainbows.splat(0);
        let mut open = [nothing; COLOURS];
        for (colour, open) in (1..).zip(&mut open) {
            *open = self.all(colour) | rainbows;
        }
        let (mut best, mut group) = ((0, 0, 0), nothing);
        for least in [4, 3, 2] {
            let mut waiting = open;
            for cells in &mut waiting {
                *cells = seeds(*cells, least);
            }
            loop {
                let (mut regions, mut any) = (waiting, nothing);
                for region in &mut regions {
                    any = any | *region;
                    *region = region.any_cell();
                }
                if any.is_zero() {
                    break;
                }
                flood(&mut regions, &open);
                for (waiting, &region) in waiting.iter_mut().zip(&regions) {
                    *waiting = waiting.without(region);
                    let size = region.len();
                    let coloured = region.without(rainbows);
                    if size >= best.0 && !coloured.is_zero() {
                        let rank = (size, (region & rainbows).len(), coloured.first_cell());
                        if rank > best {
                            (best, group) = (rank, region);
                        }
                    }
                }
            }
            if best.0 != 0 {
                const { assert!(code(EMPTY) == 0b111) };
                for plane in &mut self.planes {
                    *plane = *plane | group;
                }
                return Some(best.0);
            }
        }
        None
    }

    #[inline(always)]
    fn fall(&mut self) {
        let open = self.planes[0] | self.planes[1] | self.planes[2];
        let one = open.splat(1);
        let mut holes = self.all(EMPTY);
        loop {
            // The carry of an addition runs from a hole up to the next black block.
            let falling = open.without(open + holes).without(holes);
            if falling.is_zero() {
                return;
            }
            let landing = falling >> one;
            for plane in &mut self.planes {
                *plane = (*plane | falling).without(landing) | (*plane >> one) & landing;
            }
            holes = (holes | falling).without(landing);
        }
    }

    #[inline(always)]
    fn turn(&mut self) {
        for plane in &mut self.planes {
            *plane = plane.turned();
        }
        self.turns += 1;
    }

    #[inline(always)]
    fn draw(&self, cells: &mut [i8]) {
        let planes = self.planes.map(W::to_array);
        let far = SIDE - self.side;
        let (left, bottom) = [(0, 0), (far, 0), (far, far), (0, far)][self.turns % 4];
        for x in 0..self.side {
            let (word, foot) = locate(left + x, bottom);
            let [a, b, c] = planes.map(|plane| plane[word] >> foot);
            for (y, row) in cells.chunks_exact_mut(self.side).rev().enumerate() {
                let code = (a >> y & 1) | (b >> y & 1) << 1 | (c >> y & 1) << 2;
                row[x] = (code as i8 + 1) % 8 + EMPTY;
            }
        }
    }
}
