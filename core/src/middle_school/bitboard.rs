//! The AVX2 and AVX-512 kernel. The whole board is three [`Plane`]s, one for each bit of a cell's
//! code, so gravity and turning treat all cells at once.
//!
//! Black blocks pad the board to the plane's square and turn with it, so the board goes round the
//! square's corners.

use sharkfuzz_problems::middle_school::{BLACK, EMPTY, Input, MAX_SIDE, RAINBOW};

use super::plane::{Plane, SIDE, locate};
use super::search::GroupSearch;
use super::{Board, game};
use crate::screen::Screen;
use crate::x86::words::{HasWords, Words};

pub(super) fn play(isa: impl HasWords, input: &Input, screen: &mut Screen<'_>) -> u32 {
    isa.run(
        #[inline(always)]
        || game(&mut Bitboard::new(isa, input), screen),
    )
}

/// What the planes hold for a cell.
const fn code(cell: i8) -> u64 {
    (cell - BLACK) as u64 % 8
}

const _: () = assert!(code(BLACK) == 0 && code(EMPTY) == 0b111 && MAX_SIDE < SIDE);

struct Bitboard<W> {
    planes: [W; 3],
    side: usize,
    colours: i8,
    turns: usize,
}

impl<W: Words> Bitboard<W> {
    #[inline(always)]
    fn new(isa: impl HasWords<Words = W>, input: &Input) -> Self {
        let side = input.side;
        let mut planes = [[0; 8]; 3];
        for x in 0..side {
            let (word, foot) = locate(x, 0);
            for y in 0..side {
                let code = code(input.cells[(side - 1 - y) * side + x]);
                for (bit, plane) in planes.iter_mut().enumerate() {
                    plane[word] |= (code >> bit & 1) << (foot + y);
                }
            }
        }
        Self {
            planes: planes.map(|plane| isa.words(plane)),
            side,
            colours: input.colours,
            turns: 0,
        }
    }

    /// The cells that hold this value.
    #[inline(always)]
    fn all(&self, cell: i8) -> W {
        let mut cells = self.planes[0].splat(!0);
        for (bit, &plane) in self.planes.iter().enumerate() {
            let flip = (code(cell) >> bit & 1).wrapping_sub(1);
            cells = cells & (plane ^ plane.splat(flip));
        }
        cells
    }
}

impl<W: Words> Board for Bitboard<W> {
    #[inline(always)]
    fn take_best_group(&mut self) -> Option<u32> {
        let [a, b, c] = self.planes;
        let blocks = (a | b | c).without(self.all(EMPTY));
        // Small games often end with no two blocks touching, which is far cheaper to test than to
        // search.
        if (blocks & blocks.neighbours()).is_zero() {
            return None;
        }
        let mut search = GroupSearch::new(self.all(RAINBOW));
        for colour in 1..self.colours + 1 {
            search.add_colour(self.all(colour));
        }
        let (rank, group) = search.best_group()?;
        for plane in &mut self.planes {
            *plane = *plane | group;
        }
        Some(rank.size)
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
    fn draw(&self, cells: &mut [i32]) {
        let planes = self.planes.map(W::to_array);
        let far = SIDE - self.side;
        let (left, bottom) = [(0, 0), (far, 0), (far, far), (0, far)][self.turns % 4];
        for x in 0..self.side {
            let (word, foot) = locate(left + x, bottom);
            let [a, b, c] = planes.map(|plane| plane[word] >> foot);
            for (y, row) in cells.chunks_exact_mut(self.side).rev().enumerate() {
                let code = (a >> y & 1) | (b >> y & 1) << 1 | (c >> y & 1) << 2;
                row[x] = (code as i32 + 1) % 8 + i32::from(EMPTY);
            }
        }
    }
}
