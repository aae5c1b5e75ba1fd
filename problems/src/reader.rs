//! Reads lines of integers, and words what is wrong with them.

use std::num::IntErrorKind;
use std::ops::RangeInclusive;

use crate::board::Board;
use crate::text::{InputError, Text, excerpt};

/// A number's name in the statement, and its legal values.
pub(crate) type Field<'a> = (&'a str, RangeInclusive<i64>);

pub(crate) struct Reader<'a> {
    text: &'a Text,
    lines: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
    /// The number of the line read last.
    line: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(text: &'a Text) -> Self {
        let lines = Box::new(text.lines());
        Self {
            text,
            lines,
            line: 0,
        }
    }

    /// An error at the line read last.
    pub(crate) fn error(&self, cause: String) -> InputError {
        self.text.error(self.line, cause)
    }

    /// A line of two numbers.
    pub(crate) fn pair(
        &mut self,
        what: &str,
        fields: [Field<'_>; 2],
    ) -> Result<[usize; 2], InputError> {
        let [first, second] = fields;
        let reason = format!("`{} {}`", first.0, second.0);
        let words = self.words(what, 2, &reason)?;
        Ok([
            self.number(words[0], &first)? as usize,
            self.number(words[1], &second)? as usize,
        ])
    }

    /// A line of `count` numbers. `reason` says where that count comes from.
    pub(crate) fn row(
        &mut self,
        what: &str,
        count: usize,
        reason: &str,
        field: &Field<'_>,
    ) -> Result<Vec<i8>, InputError> {
        let words = self.words(what, count, reason)?;
        words
            .iter()
            .map(|word| Ok(self.number(word, field)? as i8))
            .collect()
    }

    /// A square board, and the line number of each of its rows.
    pub(crate) fn board(
        &mut self,
        side: usize,
        reason: &str,
        cell: &Field<'_>,
    ) -> Result<(Board, Vec<usize>), InputError> {
        let mut cells = Vec::with_capacity(side * side);
        let mut lines = Vec::with_capacity(side);
        for row in 1..=side {
            cells.extend(self.row(&format!("row {row}"), side, reason, cell)?);
            lines.push(self.line);
        }
        Ok((Board { side, cells }, lines))
    }

    /// Checks that nothing is left.
    pub(crate) fn finish(mut self) -> Result<(), InputError> {
        let Some((line, rest)) = self.lines.next() else {
            return Ok(());
        };
        let cause = format!(
            "the input is complete at line {}, but `{}` follows",
            self.line,
            excerpt(rest, 24)
        );
        Err(self.text.error(line, cause))
    }

    fn words(
        &mut self,
        what: &str,
        count: usize,
        reason: &str,
    ) -> Result<Vec<&'a str>, InputError> {
        let Some((line, content)) = self.lines.next() else {
            return Err(self
                .text
                .error(self.line + 1, format!("the input ends before {what}")));
        };
        self.line = line;
        let words: Vec<&str> = content.split_ascii_whitespace().collect();
        if let Some(word) = words.iter().find(|word| integer(word).is_none()) {
            let word = excerpt(word, 24);
            return Err(self.error(format!(
                "`{word}` is not an integer; {what} is integers with spaces between them"
            )));
        }
        if words.len() != count {
            let found = words.len();
            let numbers = if found == 1 { "number" } else { "numbers" };
            return Err(self.error(format!(
                "{what} has {found} {numbers}, but {reason} needs {count}"
            )));
        }
        Ok(words)
    }

    fn number(&self, word: &str, (name, range): &Field<'_>) -> Result<i64, InputError> {
        integer(word)
            .filter(|value| range.contains(value))
            .ok_or_else(|| {
                let (word, low, high) = (excerpt(word, 24), range.start(), range.end());
                self.error(format!(
                    "{name} is {word}, but must be from {low} to {high}"
                ))
            })
    }
}

/// Saturates, so that a huge number is called out of range rather than not a number.
fn integer(word: &str) -> Option<i64> {
    // Web pages and word processors set the minus sign as U+2212.
    let parsed = match word.strip_prefix('\u{2212}') {
        Some(digits) => format!("-{digits}").parse::<i64>(),
        None => word.parse(),
    };
    match parsed.as_ref().map_err(|error| error.kind()) {
        Ok(&value) => Some(value),
        Err(IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) => Some(i64::MAX),
        Err(_) => None,
    }
}
