//! BOJ 20058, Wizard Shark and Firestorm.

mod generate;
mod shrink;

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::board::{Board, push_line};
use crate::bytes::{self, Layout, shell_index};
use crate::case::Size;
use crate::reader::Reader;
use crate::space::{power, take_digit};
use crate::{Dims, InputError, Pass, Rng, Shape, Text, TimeLimit, Weight};

/// The greatest 2^N.
pub const MAX_SIDE: usize = 64;
const MAX_LEVELS: usize = 1000;
const MAX_ICE: i8 = 100;

/// `N Q`, then 2^N rows of 2^N amounts of ice, then a line of Q levels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    board: Board,
    levels: Vec<u8>,
}

/// The two lines of the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The sum of all amounts.
    pub ice: u32,
    /// The number of cells in the largest region of icy cells.
    pub region: u32,
}

impl Case {
    /// 2^N, from 4 to 64.
    pub fn side(&self) -> usize {
        self.board.side
    }

    /// The board, row by row: amounts from 0 to 100.
    pub fn cells(&self) -> &[i8] {
        &self.board.cells
    }

    /// From 1 to 1000 levels, each from 0 to N.
    pub fn levels(&self) -> &[u8] {
        &self.levels
    }
}

/// N, which is also the highest level.
fn exponent(side: usize) -> u8 {
    side.trailing_zeros() as u8
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut levels = String::new();
        push_line(&mut levels, self.levels.iter().map(|&level| level as i8));
        write!(
            f,
            "{} {}\n{}{levels}",
            exponent(self.side()),
            self.levels.len(),
            self.board
        )
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.ice, self.region)
    }
}

bytes::arbitrary_from_decode!(Case);

impl crate::Case for Case {
    type Answer = Answer;

    const ID: u32 = 20058;
    const NAME: &str = "firestorm";
    const TITLE: &str = "Wizard Shark and Firestorm";
    const TIME_LIMIT: TimeLimit = TimeLimit::Extended(Duration::from_secs(1));
    const SIDES: &[usize] = &[4, 8, 16, 32, MAX_SIDE];
    const STEPS: RangeInclusive<usize> = 1..=MAX_LEVELS;
    const SIZES: &[Size] = &[
        ("N", |dims| dims.side.ilog2() as usize),
        ("Q", |dims| dims.steps),
    ];
    const SHAPES: &[Shape<Self>] = generate::SHAPES;

    fn read(text: &Text) -> Result<Self, InputError> {
        let mut reader = Reader::new(text);
        let header = [
            ("N", 2..=exponent(MAX_SIDE).into()),
            ("Q", 1..=MAX_LEVELS as i64),
        ];
        let [top, count] = reader.pair("the first line", header)?;
        let amount = ("an amount of ice", 0..=MAX_ICE.into());
        let (board, _) = reader.board(1 << top, &format!("N = {top}"), &amount)?;
        let level = ("a level", 0..=top as i64);
        let mut levels = vec![0; count];
        reader.row(
            "the line of levels",
            &mut levels,
            &format!("Q = {count}"),
            &level,
        )?;
        reader.finish()?;
        Ok(Self {
            board,
            levels: levels.into_iter().map(|level| level as u8).collect(),
        })
    }

    fn dims(&self) -> Dims {
        Dims {
            side: self.side(),
            steps: self.levels.len(),
        }
    }

    fn numbers(dims: Dims) -> usize {
        2 + dims.side * dims.side + dims.steps
    }

    fn uniform(rng: &mut Rng, dims: Dims) -> Self {
        generate::uniform(rng, dims, 0)
    }

    fn busiest(rng: &mut Rng) -> Self {
        // With no hole at the start, most of the ice outlasts all the levels.
        generate::uniform(
            rng,
            Dims {
                side: MAX_SIDE,
                steps: MAX_LEVELS,
            },
            1,
        )
    }

    fn mutate(&self, rng: &mut Rng) -> Self {
        generate::mutate(self, rng)
    }

    fn decode(bytes: &[u8]) -> Self {
        let (layout, Dims { side, steps }, _) = Layout::open::<Self>(bytes);
        let board = Board::from_fn(side, |row, column| {
            match layout.cell(shell_index(row, column)) {
                byte if byte <= MAX_ICE as u8 => byte as i8,
                // The spare bytes go to thin ice, which is where things happen.
                byte => (byte % 4) as i8,
            }
        });
        let levels = (0..steps)
            .map(|index| layout.step(index) % (exponent(side) + 1))
            .collect();
        Self { board, levels }
    }

    fn encode(&self) -> Vec<u8> {
        let levels = self.levels.iter().copied();
        bytes::encode::<Self>(
            self.side(),
            self.levels.len() - 1,
            bytes::by_shell(&self.board),
            levels,
        )
    }

    fn weight(&self) -> Weight {
        let levels: usize = self.levels.iter().map(|&level| usize::from(level)).sum();
        let header = usize::from(exponent(self.side())) + self.levels.len();
        Weight {
            numbers: Self::numbers(self.dims()),
            sum: (header + levels) as u128 + self.board.absolute_sum(),
        }
    }

    fn passes(&self) -> Vec<Pass<'_, Self>> {
        shrink::passes(self)
    }

    fn resume(&self, rounds: usize, cells: &[i8]) -> Option<Self> {
        let levels = self
            .levels
            .get(rounds..)
            .filter(|rest| !rest.is_empty())?
            .to_vec();
        let fits = cells.len() == self.cells().len()
            && cells.iter().all(|cell| (0..=MAX_ICE).contains(cell));
        fits.then(|| Self {
            board: Board {
                side: self.side(),
                cells: cells.to_vec(),
            },
            levels,
        })
    }

    fn count(Dims { side, steps }: Dims, max_cell: i8) -> u128 {
        let boards = power(max_cell.min(MAX_ICE) as usize + 1, side * side);
        boards.saturating_mul(power(usize::from(exponent(side)) + 1, steps))
    }

    fn nth(Dims { side, steps }: Dims, max_cell: i8, mut index: u64) -> Self {
        let levels = (0..steps)
            .map(|_| take_digit(&mut index, usize::from(exponent(side)) + 1))
            .collect();
        let amounts = max_cell.min(MAX_ICE) as usize + 1;
        let board = Board::from_fn(side, |_, _| take_digit(&mut index, amounts) as i8);
        Self { board, levels }
    }

    fn other_reading(answer: Answer) -> Option<(Answer, &'static str)> {
        let note = "the statement does not say whether a lone icy cell is a region of 1 or of 0";
        (answer.region == 1).then_some((
            Answer {
                region: 0,
                ..answer
            },
            note,
        ))
    }
}
