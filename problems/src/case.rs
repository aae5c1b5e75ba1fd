use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::rng::Rng;
use crate::shrink::{Pass, Weight};
use crate::text::{InputError, Text};

/// One legal input of a problem. `Display` prints it exactly as the judge would give it.
pub trait Case: Clone + Debug + Display + Eq + Hash + Send + Sync + 'static {
    /// What a solver returns. `Display` prints it as the judge wants it, less the last newline.
    type Answer: Copy + Debug + Display + Eq + Send + Sync;

    /// The problem's number on the Baekjoon Online Judge.
    const ID: u32;
    /// The name on the command line and in the corpus.
    const NAME: &'static str;
    /// The statement's title, in English.
    const TITLE: &'static str;
    /// The judge's limit for one run.
    const TIME_LIMIT: TimeLimit;
    /// The legal sides of the board, in rising order.
    const SIDES: &'static [usize];
    /// How many steps may follow the board.
    const STEPS: RangeInclusive<usize>;
    /// The statement's names for the sizes, and how each follows from the dimensions.
    const SIZES: &'static [Size] = &[("N", |dims| dims.side)];
    /// The kinds of case that the generator knows.
    const SHAPES: &'static [Shape<Self>];

    /// Reads a case, or says why the text is not one.
    fn read(text: &Text) -> Result<Self, InputError>;

    /// The case's dimensions.
    fn dims(&self) -> Dims;
    /// How many numbers an input of these dimensions holds.
    fn numbers(dims: Dims) -> usize;
    /// Roughly how many cell visits it takes to solve an input of these dimensions.
    fn work(dims: Dims) -> u64 {
        (dims.side * dims.side * dims.steps) as u64
    }

    /// Draws every value uniformly, as a generator written in a hurry would.
    fn uniform(rng: &mut Rng, dims: Dims) -> Self;
    /// A case with every size at its limit, which stays busy to the end.
    fn busiest(rng: &mut Rng) -> Self;
    /// A similar case of the same dimensions.
    fn mutate(&self, rng: &mut Rng) -> Self;

    /// The case that a fuzzer's bytes stand for. Any bytes will do, and zeros give the simplest.
    fn decode(bytes: &[u8]) -> Self;
    /// Bytes that decode to this case.
    fn encode(&self) -> Vec<u8>;

    /// The order in which shrinking goes down.
    fn weight(&self) -> Weight;
    /// The ways to propose a simpler case, boldest first. Every case has the same list of passes.
    /// The one that shrinks the board is named `crop`, and the one that drops steps or lines `cut`.
    fn passes(&self) -> Vec<Pass<'_, Self>>;
    /// The case that starts from `cells`, the board after `rounds` rounds, if that is legal.
    fn resume(&self, _rounds: usize, _cells: &[i8]) -> Option<Self> {
        None
    }

    /// How many cases have these dimensions and no cell above `max_cell`. Saturates.
    fn count(dims: Dims, max_cell: i8) -> u128;
    /// One of those cases. Each `index` below the count gives another.
    fn nth(dims: Dims, max_cell: i8, index: u64) -> Self;

    /// Where the statement can be read in two ways: the answer under the other reading, and a
    /// sentence on the difference.
    fn other_reading(_answer: Self::Answer) -> Option<(Self::Answer, &'static str)> {
        None
    }
}

pub(crate) type Size = (&'static str, fn(Dims) -> usize);

/// The game after a round: what `core` and `reference` must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State<'a> {
    /// The board, row by row, in the input's own values.
    pub cells: &'a [i8],
    /// The score so far; 0 in a game that keeps none.
    pub score: u32,
}

/// How long the judge lets a program run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeLimit {
    /// The same for every language.
    Flat(Duration),
    /// Slower languages get the judge's usual extra time.
    Extended(Duration),
}

/// The sizes of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dims {
    /// Cells along one side of the board.
    pub side: usize,
    /// Spells or levels after the board.
    pub steps: usize,
}

/// A kind of case that plain random draws seldom give.
#[derive(Debug)]
pub struct Shape<C> {
    /// Its name as a profile.
    pub name: &'static str,
    /// What its cases look like.
    pub about: &'static str,
    /// Draws one, given legal dimensions.
    pub draw: fn(&mut Rng, Dims) -> C,
}

/// How large a case to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// The two smallest boards, and up to 4 steps.
    Tiny,
    /// A side of up to 8, and up to 12 steps.
    Small,
    /// A side of up to 16, and up to 40 steps.
    Medium,
    /// A large board, often the largest, and few steps.
    Wide,
    /// A small board and many steps, often the most.
    Long,
    /// Every size drawn uniformly.
    Any,
    /// Every size at its limit.
    Max,
}

impl Scale {
    /// Draws legal dimensions for the problem.
    pub fn dims<C: Case>(self, rng: &mut Rng) -> Dims {
        let up_to = |side| &C::SIDES[..C::SIDES.partition_point(|&legal| legal <= side)];
        let largest = &C::SIDES[C::SIDES.len() - 1..];
        let most = *C::STEPS.end();
        let (sides, steps) = match self {
            Self::Tiny => (&C::SIDES[..2], 0..=4),
            Self::Small => (up_to(8), 0..=12),
            Self::Medium => (up_to(16), 0..=40),
            Self::Wide if rng.chance(50) => (largest, 0..=6),
            Self::Wide => (&C::SIDES[C::SIDES.len() / 3..], 0..=6),
            Self::Long if rng.chance(50) => (up_to(8), most..=most),
            Self::Long => (up_to(8), 0..=most),
            Self::Any => (C::SIDES, 0..=most),
            Self::Max => (largest, most..=most),
        };
        Dims {
            side: rng.pick(sides),
            steps: rng.within(*steps.start().max(C::STEPS.start())..=most.min(*steps.end())),
        }
    }
}
