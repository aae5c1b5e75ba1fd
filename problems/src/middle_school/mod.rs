//! BOJ 21609, Shark Middle School.

mod generate;
mod shrink;

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::board::Board;
use crate::bytes::{self, Layout, shell_index};
use crate::reader::Reader;
use crate::space::{power, take_digit};
use crate::{Dims, InputError, Pass, Rng, Shape, Text, TimeLimit, Weight};

/// A cell without a block. It occurs in a [`State`](crate::State), never in an input.
pub const EMPTY: i8 = -2;
/// A block that joins no group and never falls.
pub const BLACK: i8 = -1;
/// A block that joins a group of any colour.
pub const RAINBOW: i8 = 0;
/// The greatest N.
pub const MAX_SIDE: usize = 20;
/// The greatest M.
pub const MAX_COLOURS: i8 = 5;

/// `N M`, then N rows of N cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    colours: i8,
    board: Board,
}

impl Case {
    /// N, from 1 to 20.
    pub fn side(&self) -> usize {
        self.board.side
    }

    /// M, from 1 to 5.
    pub fn colours(&self) -> i8 {
        self.colours
    }

    /// The board, row by row: [`BLACK`], [`RAINBOW`], or a colour from 1 to M.
    pub fn cells(&self) -> &[i8] {
        &self.board.cells
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}\n{}", self.side(), self.colours, self.board)
    }
}

bytes::arbitrary_from_decode!(Case);

impl crate::Case for Case {
    type Answer = u32;

    const ID: u32 = 21609;
    const NAME: &str = "middle-school";
    const TITLE: &str = "Shark Middle School";
    const TIME_LIMIT: TimeLimit = TimeLimit::Flat(Duration::from_secs(1));
    const SIDES: &[usize] = &[
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
    ];
    const STEPS: RangeInclusive<usize> = 0..=0;
    const SHAPES: &[Shape<Self>] = generate::SHAPES;

    fn read(text: &Text) -> Result<Self, InputError> {
        let mut reader = Reader::new(text);
        let header = [("N", 1..=MAX_SIDE as i64), ("M", 1..=MAX_COLOURS.into())];
        let [side, colours] = reader.pair("the first line", header)?;
        let cell = ("a cell", BLACK.into()..=colours as i64);
        let (board, _) = reader.board(side, &format!("N = {side}"), &cell)?;
        reader.finish()?;
        Ok(Self {
            colours: colours as i8,
            board,
        })
    }

    fn dims(&self) -> Dims {
        Dims {
            side: self.side(),
            steps: 0,
        }
    }

    fn numbers(dims: Dims) -> usize {
        2 + dims.side * dims.side
    }

    fn work(dims: Dims) -> u64 {
        // A round takes about four blocks.
        (dims.side as u64).pow(4).div_ceil(4)
    }

    fn uniform(rng: &mut Rng, dims: Dims) -> Self {
        generate::uniform(rng, dims)
    }

    fn busiest(rng: &mut Rng) -> Self {
        generate::busiest(rng)
    }

    fn mutate(&self, rng: &mut Rng) -> Self {
        generate::mutate(self, rng)
    }

    fn decode(bytes: &[u8]) -> Self {
        let (layout, dims, second) = Layout::open::<Self>(bytes);
        let colours = 1 + (second % MAX_COLOURS as usize) as i8;
        let board = Board::from_fn(dims.side, |row, column| {
            let byte = layout.cell(shell_index(row, column));
            (byte.wrapping_add(1) % (colours as u8 + 2)) as i8 - 1
        });
        Self { colours, board }
    }

    fn encode(&self) -> Vec<u8> {
        let cells = bytes::by_shell(&self.board);
        bytes::encode::<Self>(
            self.side(),
            self.colours as usize - 1,
            cells,
            std::iter::empty(),
        )
    }

    fn weight(&self) -> Weight {
        Weight {
            numbers: Self::numbers(self.dims()),
            sum: self.side() as u128 + self.colours as u128 + self.board.absolute_sum(),
        }
    }

    fn passes(&self) -> Vec<Pass<'_, Self>> {
        shrink::passes(self)
    }

    fn count(dims: Dims, max_cell: i8) -> u128 {
        let boards = |colours: i8| power(colours.min(max_cell) as usize + 2, dims.side * dims.side);
        (1..=MAX_COLOURS).map(boards).fold(0, u128::saturating_add)
    }

    fn nth(dims: Dims, max_cell: i8, mut index: u64) -> Self {
        let mut colours = 1;
        loop {
            let values = max_cell.min(colours) as usize + 2;
            let boards = power(values, dims.side * dims.side);
            if u128::from(index) < boards || colours == MAX_COLOURS {
                let board =
                    Board::from_fn(dims.side, |_, _| take_digit(&mut index, values) as i8 - 1);
                return Self { colours, board };
            }
            index -= boards as u64;
            colours += 1;
        }
    }
}
