//! One input, as a user's function sees it.

use std::fmt;

use sharkfuzz_describe::{Field, Instance};

use crate::subject::panic;

/// One legal input, whose values go by the names in its description.
///
/// ```
/// # use sharkfuzz_engine::library as sharkfuzz;
/// use sharkfuzz::{Differential, Input};
///
/// let maze = "R: 1..9, C: 1..9; repeat R { row[C]: '.#' }; repeat R { cost[C]: 0..9 }";
/// Differential::new("maze", maze)
///     .reference(|input: &Input| {
///         let (rows, costs) = (input.words("row"), input.rows("cost"));
///         assert_eq!(rows.len() as i64, input.int("R"));
///         assert_eq!(costs.concat(), input.ints("cost"));
///         rows.concat().matches('#').count()
///     })
///     .subject(|input: &Input| input.text().matches('#').count())
///     .test();
/// ```
///
/// # Panics
/// A method that takes a name panics if the description has no such field, or none of that form.
/// That ends the run with an error which lists the fields, and is no finding.
pub struct Input<'a> {
    instance: &'a Instance,
}

impl<'a> Input<'a> {
    pub(super) fn new(instance: &'a Instance) -> Self {
        Self { instance }
    }

    /// The whole input, as a program would read it from stdin.
    pub fn text(&self) -> &'a str {
        self.instance.text()
    }

    /// The value of a number that occurs once.
    #[track_caller]
    pub fn int(&self, name: &str) -> i64 {
        match self.numbers(name) {
            &[value] => narrow(name, value),
            values => not_single(name, values.len(), "ints"),
        }
    }

    /// All the values of a number, in the order of the text: a list, a grid row by row, or one
    /// value for each repetition of a line.
    #[track_caller]
    pub fn ints(&self, name: &str) -> Vec<i64> {
        narrow_all(name, self.numbers(name))
    }

    /// Each list with this name: the rows of a grid, or one list for each test of an input.
    #[track_caller]
    pub fn rows(&self, name: &str) -> Vec<Vec<i64>> {
        let mut rest = &self.ints(name)[..];
        let lists = self.field(name).lists();
        lists
            .filter_map(|list| Some(rest.split_off(..list.len())?.to_vec()))
            .collect()
    }

    /// The value of a decimal that occurs once, as a program would parse it.
    #[track_caller]
    pub fn float(&self, name: &str) -> f64 {
        match &self.floats(name)[..] {
            &[value] => value,
            values => not_single(name, values.len(), "floats"),
        }
    }

    /// All the values of a decimal, in the order of the text.
    #[track_caller]
    pub fn floats(&self, name: &str) -> Vec<f64> {
        match self.words(name).iter().map(|word| word.parse()).collect() {
            Ok(values) => values,
            Err(_) => not_numeric(name),
        }
    }

    /// The text of a field that occurs once, such as a word, or a number too large for [`i64`].
    #[track_caller]
    pub fn word(&self, name: &str) -> String {
        match <[String; 1]>::try_from(self.words(name)) {
            Ok([word]) => word,
            Err(words) => not_single(name, words.len(), "words"),
        }
    }

    /// The text of each value of a field, such as the rows of a grid of letters.
    #[track_caller]
    pub fn words(&self, name: &str) -> Vec<String> {
        self.field(name).words()
    }

    #[track_caller]
    fn field(&self, name: &str) -> Field<'a> {
        match self.instance.field(name) {
            Ok(field) => field,
            Err(cause) => misuse(&cause),
        }
    }

    #[track_caller]
    fn numbers(&self, name: &str) -> &'a [i128] {
        match self.field(name).numbers() {
            Some((numbers, 0)) => numbers,
            Some(_) => misuse(&format!(
                "{name} holds decimals; read it with `float` or `floats`"
            )),
            None => not_numeric(name),
        }
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.text()).finish()
    }
}

#[track_caller]
fn misuse(message: &str) -> ! {
    panic::misuse(&format!("{}: {message}", std::panic::Location::caller()))
}

#[track_caller]
fn not_single(name: &str, count: usize, method: &str) -> ! {
    misuse(&format!(
        "{name} has {count} values here; read it with `{method}`"
    ))
}

#[track_caller]
fn not_numeric(name: &str) -> ! {
    misuse(&format!(
        "{name} holds text; read it with `word` or `words`"
    ))
}

#[track_caller]
fn narrow(name: &str, value: i128) -> i64 {
    match value.try_into() {
        Ok(value) => value,
        Err(_) => misuse(&format!(
            "{name} is {value}, which does not fit an i64; read it with `word` or `words`"
        )),
    }
}

#[track_caller]
fn narrow_all(name: &str, values: &[i128]) -> Vec<i64> {
    let mut narrowed = Vec::with_capacity(values.len());
    // A closure would lose the caller's place, which a panic should name.
    for &value in values {
        narrowed.push(narrow(name, value));
    }
    narrowed
}
