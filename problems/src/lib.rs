//! The inputs of the twelve built-in problems: a description and a struct for each.
//!
//! `core` and `reference` both take their data types from here. So this crate holds no rule of any
//! game, since a mistake in a shared rule would be on both sides of the comparison.

pub mod adult_shark;
pub mod baby_shark;
pub mod blizzard;
pub mod duplication;
pub mod elementary_school;
pub mod fireball;
pub mod firestorm;
pub mod fishing_king;
pub mod middle_school;
pub mod rain_dance;
pub mod teenage_shark;
pub mod tornado;

use std::fmt;

/// One input of a built-in problem.
pub trait ProblemInput: Send + Sync + 'static {
    /// The legal inputs, in the language of problem files.
    const DESCRIPTION: &str;
    /// The fields that count as sizes, although the input's length does not depend on them.
    const SIZES: &[&str] = &[];

    /// Takes the fields of an input that the description allows.
    fn new<'a>(fields: impl Fields<'a>) -> Self;

    /// Roughly how many steps a plain solver takes on the input with these fields.
    fn work<'a>(fields: impl Fields<'a>) -> usize;
}

/// The values of each field of a legal input, in the order of its description.
pub trait Fields<'a>: Iterator<Item = &'a [i128]> + Sized {
    /// Takes the next `N` fields.
    fn several<const N: usize>(&mut self) -> [&'a [i128]; N] {
        std::array::from_fn(|_| self.next().expect("a field of the description"))
    }

    /// Takes the next `N` fields, each of which occurs once.
    fn singles<const N: usize>(&mut self) -> [usize; N] {
        self.several().map(|values| values[0] as usize)
    }

    /// Takes the next `N` fields, which occur together, as one array for each time that they do.
    fn records<const N: usize>(&mut self) -> impl Iterator<Item = [usize; N]> + 'a {
        let fields = self.several::<N>();
        (0..fields[0].len()).map(move |at| fields.map(|values| values[at] as usize))
    }

    /// Takes all values of the next field.
    fn list<T>(&mut self, convert: impl Fn(i128) -> T) -> Vec<T> {
        let [values] = self.several();
        values.iter().copied().map(convert).collect()
    }
}

impl<'a, I: Iterator<Item = &'a [i128]>> Fields<'a> for I {}

/// What a solver prints: one number, or two on lines of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Answer(pub i64, pub Option<i64>);

impl From<i64> for Answer {
    fn from(number: i64) -> Self {
        Self(number, None)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)?;
        self.1.map_or(Ok(()), |second| write!(f, "\n{second}"))
    }
}

/// A game after a round: what `core` and `reference` must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round<'a> {
    /// The state of the game. Most problems show one value for each cell, row by row.
    pub values: &'a [i32],
    /// One more figure to compare. Most problems show the answer so far.
    pub score: i64,
}

/// A function that is shown each round of a play, if the caller wants to see them.
pub type Watcher<'a> = Option<&'a mut dyn FnMut(Round<'_>)>;
