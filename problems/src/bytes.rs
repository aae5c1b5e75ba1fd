//! The layout of a fuzzer's bytes.
//!
//! Three bytes give the sizes. Cells and steps then alternate until the most steps have had their
//! place, and the other cells follow. No offset depends on a size, so a mutation of one byte
//! changes one thing, and a small case is a short string. Missing bytes read as 0.

use std::iter::empty;

use crate::board::Board;
use crate::case::{Case, Dims};

const HEADER: usize = 3;

pub(crate) struct Layout<B> {
    bytes: B,
    most_steps: usize,
}

impl<B> Layout<B> {
    fn cell_offset(&self, index: usize) -> usize {
        HEADER + index + index.min(self.most_steps)
    }

    fn step_offset(index: usize) -> usize {
        HEADER + 2 * index + 1
    }
}

impl<'a> Layout<&'a [u8]> {
    /// Also returns the dimensions, and the header's second number for a problem without steps.
    pub(crate) fn open<C: Case>(bytes: &'a [u8]) -> (Self, Dims, usize) {
        let (least, most_steps) = C::STEPS.into_inner();
        let layout = Self { bytes, most_steps };
        let side = C::SIDES[usize::from(layout.byte(0)) % C::SIDES.len()];
        let second = usize::from(u16::from_le_bytes([layout.byte(1), layout.byte(2)]));
        let steps = least + second % (most_steps - least + 1);
        (layout, Dims { side, steps }, second)
    }

    fn byte(&self, offset: usize) -> u8 {
        self.bytes.get(offset).copied().unwrap_or(0)
    }

    pub(crate) fn cell(&self, index: usize) -> u8 {
        self.byte(self.cell_offset(index))
    }

    pub(crate) fn step(&self, index: usize) -> u8 {
        self.byte(Self::step_offset(index))
    }
}

/// Gives a fuzzer's bytes other dimensions, which must be legal. The cells and steps stay as they are.
pub fn resize<C: Case>(bytes: &mut [u8], dims: Dims) {
    let second = dims.steps - C::STEPS.start();
    let header = encode::<C>(dims.side, second, empty(), empty());
    // A problem without steps has its own use for the second number.
    let changed = if *C::STEPS.end() == 0 { 1 } else { HEADER };
    for (byte, new) in bytes.iter_mut().zip(&header[..changed]) {
        *byte = *new;
    }
}

/// The inverse of [`Layout::open`], given the header's second number and each cell's index.
pub(crate) fn encode<C: Case>(
    side: usize,
    second: usize,
    cells: impl Iterator<Item = (usize, u8)>,
    steps: impl Iterator<Item = u8>,
) -> Vec<u8> {
    let [low, high] = (second as u16).to_le_bytes();
    let side = C::SIDES.partition_point(|&legal| legal < side) as u8;
    let layout = Layout {
        bytes: (),
        most_steps: *C::STEPS.end(),
    };
    let cells = cells.map(|(index, byte)| (layout.cell_offset(index), byte));
    let steps = steps
        .enumerate()
        .map(|(index, byte)| (Layout::<()>::step_offset(index), byte));
    let mut bytes = vec![side, low, high];
    for (offset, byte) in cells.chain(steps) {
        bytes.resize(bytes.len().max(offset + 1), 0);
        bytes[offset] = byte;
    }
    bytes
}

/// Numbers a grid's cells in growing squares from the top left, whatever the grid's size.
pub(crate) fn shell_index(row: usize, column: usize) -> usize {
    if row < column {
        column * column + row
    } else {
        row * row + row + column
    }
}

/// The board's cells as bytes, each with its [`shell_index`].
pub(crate) fn by_shell(board: &Board) -> impl Iterator<Item = (usize, u8)> {
    let cells = board.cells.iter().enumerate();
    cells.map(|(at, &cell)| (shell_index(at / board.side, at % board.side), cell as u8))
}

/// Lets a fuzz target take the case type as its argument.
macro_rules! arbitrary_from_decode {
    ($case:ty) => {
        impl<'a> arbitrary::Arbitrary<'a> for $case {
            fn arbitrary(input: &mut arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
                Ok(crate::case::Case::decode(input.bytes(input.len())?))
            }
        }
    };
}
pub(crate) use arbitrary_from_decode;
