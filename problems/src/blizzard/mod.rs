//! BOJ 21611, Wizard Shark and Blizzard.

mod enumerate;
mod generate;
mod line;
mod shrink;

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::board::{Board, push_line};
use crate::bytes::{self, Layout};
use crate::case::Size;
use crate::reader::Reader;
use crate::{Dims, InputError, Pass, Rng, Shape, Text, TimeLimit, Weight};

/// The greatest N.
pub const MAX_SIDE: usize = 49;
const MAX_SPELLS: usize = 100;

/// `N M`, then N rows of N cells, then M lines `d s`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    board: Board,
    spells: Vec<Spell>,
}

/// One line `d s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spell {
    /// d: 1 up, 2 down, 3 left, 4 right.
    pub direction: u8,
    /// s, from 1 to (N-1)/2.
    pub distance: u8,
}

impl Case {
    /// N: odd, from 3 to 49.
    pub fn side(&self) -> usize {
        self.board.side
    }

    /// The board, row by row: 0 or a marble from 1 to 3. The marbles fill the start of the spiral
    /// without a gap, in runs of at most 3.
    pub fn cells(&self) -> &[i8] {
        &self.board.cells
    }

    /// From 1 to 100 spells.
    pub fn spells(&self) -> &[Spell] {
        &self.spells
    }

    /// Lays the marbles along the spiral, and repairs what is illegal: marbles that do not fit are
    /// dropped, the fourth of a run is changed, and a spell that reaches too far is shortened.
    fn repaired(side: usize, mut marbles: Vec<i8>, mut spells: Vec<Spell>) -> Self {
        line::break_long_runs(&mut marbles);
        for spell in &mut spells {
            spell.distance = spell.distance.min(side as u8 / 2);
        }
        Self {
            board: line::lay(side, &marbles),
            spells,
        }
    }
}

impl Spell {
    /// The spells of a board are numbered from 0, the shortest first.
    fn numbered(number: u8, side: usize) -> Self {
        Self {
            direction: 1 + number % 4,
            distance: 1 + number / 4 % (side as u8 / 2),
        }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut spells = String::new();
        for spell in &self.spells {
            push_line(
                &mut spells,
                [spell.direction as i8, spell.distance as i8].into_iter(),
            );
        }
        write!(
            f,
            "{} {}\n{}{spells}",
            self.side(),
            self.spells.len(),
            self.board
        )
    }
}

bytes::arbitrary_from_decode!(Case);

impl crate::Case for Case {
    type Answer = u32;

    const ID: u32 = 21611;
    const NAME: &str = "blizzard";
    const TITLE: &str = "Wizard Shark and Blizzard";
    const TIME_LIMIT: TimeLimit = TimeLimit::Flat(Duration::from_secs(1));
    const SIDES: &[usize] = &[
        3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31, 33, 35, 37, 39, 41, 43, 45, 47, 49,
    ];
    const STEPS: RangeInclusive<usize> = 1..=MAX_SPELLS;
    const SIZES: &[Size] = &[("N", |dims| dims.side), ("M", |dims| dims.steps)];
    const SHAPES: &[Shape<Self>] = generate::SHAPES;

    fn read(text: &Text) -> Result<Self, InputError> {
        let mut reader = Reader::new(text);
        let header = [("N", 3..=MAX_SIDE as i64), ("M", 1..=MAX_SPELLS as i64)];
        let [side, count] = reader.pair("the first line", header)?;
        if side.is_multiple_of(2) {
            return Err(reader.error(format!("N is {side}, but must be odd")));
        }
        let (board, lines) = reader.board(side, &format!("N = {side}"), &("a cell", 0..=3))?;
        line::check(&board).map_err(|(row, cause)| text.error(lines[row], cause))?;
        let mut spells = Vec::with_capacity(count);
        for number in 1..=count {
            let fields = [("d", 1..=4), ("s", 1..=side as i64 / 2)];
            let [direction, distance] =
                reader.pair(format_args!("spell {number} of {count}"), fields)?;
            spells.push(Spell {
                direction: direction as u8,
                distance: distance as u8,
            });
        }
        reader.finish()?;
        Ok(Self { board, spells })
    }

    fn dims(&self) -> Dims {
        Dims {
            side: self.side(),
            steps: self.spells.len(),
        }
    }

    fn numbers(dims: Dims) -> usize {
        2 + dims.side * dims.side + 2 * dims.steps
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
        let (layout, Dims { side, steps }, _) = Layout::open::<Self>(bytes);
        // Only a zero ends the line, so that most mutations leave it as long as it was.
        let cells = (0..side * side - 1).map(|index| layout.cell(index));
        let marbles = cells
            .take_while(|&byte| byte != 0)
            .map(|byte| 1 + ((byte - 1) % 3) as i8);
        let spells = (0..steps).map(|index| Spell::numbered(layout.step(index), side));
        Self::repaired(side, marbles.collect(), spells.collect())
    }

    fn encode(&self) -> Vec<u8> {
        let marbles = line::marbles(&self.board)
            .into_iter()
            .map(|marble| marble as u8);
        let spells = self
            .spells
            .iter()
            .map(|spell| (spell.distance - 1) * 4 + spell.direction - 1);
        bytes::encode::<Self>(
            self.side(),
            self.spells.len() - 1,
            marbles.enumerate(),
            spells,
        )
    }

    fn weight(&self) -> Weight {
        let spells = self
            .spells
            .iter()
            .map(|spell| u128::from(spell.direction + spell.distance));
        Weight {
            numbers: Self::numbers(self.dims()),
            sum: (self.side() + self.spells.len()) as u128
                + self.board.absolute_sum()
                + spells.sum::<u128>(),
        }
    }

    fn passes(&self) -> Vec<Pass<'_, Self>> {
        shrink::passes(self)
    }

    fn resume(&self, rounds: usize, cells: &[i8]) -> Option<Self> {
        let spells = self
            .spells
            .get(rounds..)
            .filter(|rest| !rest.is_empty())?
            .to_vec();
        let board = Board {
            side: self.side(),
            cells: cells.to_vec(),
        };
        let fits =
            cells.len() == self.cells().len() && cells.iter().all(|cell| (0..=3).contains(cell));
        (fits && line::check(&board).is_ok()).then_some(Self { board, spells })
    }

    fn count(dims: Dims, max_cell: i8) -> u128 {
        enumerate::count(dims, max_cell)
    }

    fn nth(dims: Dims, max_cell: i8, index: u64) -> Self {
        enumerate::nth(dims, max_cell, index)
    }
}
