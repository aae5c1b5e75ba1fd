//! A set of cells of a 21×21 square, in seven words.
//!
//! `x` counts columns from the left and `y` rows from the bottom. Column `x` is the 21 bits of word
//! `x % 7` from bit `21 * (x / 7)` on, so a word is a 3×3 grid of 7-bit digits. The board is at most
//! 20 wide: at least one row is always spare, and parts each column from the next in its word.

use crate::x86::words::Words;

pub(super) const SIDE: usize = 21;

/// The lowest bit of each of a word's columns.
const COLUMN_FEET: u64 = 1 | 1 << 21 | 1 << 42;
/// The lowest bit of each of a word's digits.
const DIGIT_FEET: u64 = COLUMN_FEET * (1 | 1 << 7 | 1 << 14);

/// The word and the bit of a cell.
#[inline(always)]
pub(super) fn locate(x: usize, y: usize) -> (usize, usize) {
    (x % 7, SIDE * (x / 7) + y)
}

pub(super) trait Plane: Words {
    /// The set moved one step in each of the four directions. What leaves the square may turn up
    /// in a spare row or outside the square, so the caller must mask the result.
    #[inline(always)]
    fn steps(self) -> [Self; 4] {
        [
            self << self.splat(1),
            self >> self.splat(1),
            self.permute([6, 0, 1, 2, 3, 4, 5, 7]) << self.with([21, 0, 0, 0, 0, 0, 0, 0]),
            self.permute([1, 2, 3, 4, 5, 6, 0, 7]) >> self.with([0, 0, 0, 0, 0, 0, 21, 0]),
        ]
    }

    #[inline(always)]
    fn neighbours(self) -> Self {
        let [up, down, right, left] = self.steps();
        up | down | right | left
    }

    /// A set with just one cell of this set, or the empty set if there is none.
    #[inline(always)]
    fn any_cell(self) -> Self {
        self.first_word() & (self.splat(0) - self)
    }

    #[inline(always)]
    fn len(self) -> u32 {
        self.count_ones().sum() as u32
    }

    /// A number for the set's first cell in row-major order, which rises in that order.
    /// The set must not be empty.
    #[inline(always)]
    fn first_cell(self) -> u32 {
        let all = self.to_array().into_iter().fold(0, |all, word| all | word);
        let top = ((all | all >> 21 | all >> 42) % (1 << SIDE)).ilog2();
        let row = (self >> self.splat(top.into())) & self.splat(COLUMN_FEET);
        let columns = (row << self.with([0, 1, 2, 3, 4, 5, 6, 7])).sum();
        (SIDE as u32 - top) * 64 + columns.trailing_zeros()
    }

    /// A quarter turn counter-clockwise: `(x, y)` goes to `(20 - y, x)`.
    #[inline(always)]
    fn turned(self) -> Self {
        // First each 7×7 block turns where it is: a word's number trades places with a digit's bit.
        let mut blocks = self.splat(0);
        for word in 0..7 {
            let bits = self.permute([word; 8]) >> self.with([6, 5, 4, 3, 2, 1, 0, 64]);
            blocks = blocks | (bits & self.splat(DIGIT_FEET)) << self.splat(word);
        }
        // Then the blocks move round the centre: digit (i, j) goes to (2 - j, i).
        let mut turned = self.splat(0);
        for digit in 0..9 {
            let (from, to) = (7 * digit, 7 * (3 * (2 - digit % 3) + digit / 3));
            let moved = if to > from {
                blocks << self.splat(to - from)
            } else {
                blocks >> self.splat(from - to)
            };
            turned = turned | moved & self.splat(0x7f << to);
        }
        turned
    }
}

impl<W: Words> Plane for W {}
