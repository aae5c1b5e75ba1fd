//! The built-in problems whose inputs a description states. Each has a type that holds the input's
//! own numbers, and says what its two solvers show after a round.

pub mod adult_shark;
pub mod baby_shark;
pub mod duplication;
pub mod elementary_school;
pub mod fireball;
pub mod fishing_king;
pub mod rain_dance;
pub mod teenage_shark;
pub mod tornado;

use std::str::SplitAsciiWhitespace;
use std::time::Duration;

use crate::TimeLimit;

const ONE_SECOND: TimeLimit = TimeLimit::Extended(Duration::from_secs(1));
const ONE_SECOND_FLAT: TimeLimit = TimeLimit::Flat(Duration::from_secs(1));
const TWO_SECONDS: TimeLimit = TimeLimit::Extended(Duration::from_secs(2));

/// One input of a problem whose answer is an integer.
pub trait Statement: Send + Sync + 'static {
    /// The problem's number on the Baekjoon Online Judge.
    const ID: u32;
    /// The name on the command line and in the corpus.
    const NAME: &str;
    /// The statement's title, in English.
    const TITLE: &str;
    /// The judge's limit for one run.
    const TIME_LIMIT: TimeLimit;
    /// The legal inputs, in the language of problem files.
    const INPUT: &str;
    /// The fields that count as sizes, although the input's length does not depend on them.
    const SIZES: &[&str] = &[];

    /// Takes the numbers of an input that [`Statement::INPUT`] allows.
    fn new(numbers: &mut Numbers<'_>) -> Self;

    /// Roughly how many steps a plain solver takes.
    fn work(&self) -> usize;

    /// Inputs at an extreme that no short climb from a random input comes near.
    fn extremes() -> Vec<String> {
        Vec::new()
    }
}

/// A game after a round: what `core` and `reference` must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round<'a> {
    /// Most often one value for each cell, row by row.
    pub values: &'a [i32],
    /// One more figure, most often the answer so far.
    pub score: i64,
}

/// Is shown each round of a play, if anyone asks for that.
pub type Watch<'a> = Option<&'a mut dyn FnMut(Round<'_>)>;

/// The numbers of a legal input, none of which is negative.
pub struct Numbers<'a>(SplitAsciiWhitespace<'a>);

impl<'a> Numbers<'a> {
    /// The text must have been checked.
    pub fn new(text: &'a str) -> Self {
        Self(text.split_ascii_whitespace())
    }

    fn one(&mut self) -> usize {
        let number = self.0.next().and_then(|it| it.parse().ok());
        number.expect("the description has checked the input")
    }

    fn array<const N: usize>(&mut self) -> [usize; N] {
        std::array::from_fn(|_| self.one())
    }

    fn arrays<const N: usize>(&mut self, count: usize) -> impl Iterator<Item = [usize; N]> {
        (0..count).map(|_| self.array())
    }

    fn board(&mut self, side: usize) -> Vec<i32> {
        (0..side * side).map(|_| self.one() as i32).collect()
    }
}
