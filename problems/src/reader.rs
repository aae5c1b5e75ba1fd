//! Reads lines of integers, and words what is wrong with them.

use std::fmt::Display;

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
        what: impl Display,
        [first, second]: [Field<'_>; 2],
    ) -> Result<[usize; 2], InputError> {
        let line = self.next_line(&what)?;
        let mut pair = [0; 2];
        if scan(line, &mut pair) && holds(&first, &pair[..1]) && holds(&second, &pair[1..]) {
            return Ok(pair.map(|number| number as usize));
        }
        let words = self.words(line, what, 2, format_args!("`{} {}`", first.0, second.0))?;
        Ok([
            self.number(words[0], &first)? as usize,
            self.number(words[1], &second)? as usize,
        ])
    }

    /// A line of as many numbers as `row` has. `reason` says where that count comes from.
    pub(crate) fn row(
        &mut self,
        what: impl Display,
        row: &mut [i8],
        reason: &str,
        field: &Field<'_>,
    ) -> Result<(), InputError> {
        let line = self.next_line(&what)?;
        if !(scan(line, row) && holds(field, row)) {
            let words = self.words(line, what, row.len(), reason)?;
            for (number, word) in row.iter_mut().zip(words) {
                *number = self.number(word, field)? as i8;
            }
        }
        Ok(())
    }

    /// A square board, and the line number of each of its rows.
    pub(crate) fn board(
        &mut self,
        side: usize,
        reason: &str,
        cell: &Field<'_>,
    ) -> Result<(Board, Vec<usize>), InputError> {
        let mut cells = vec![0; side * side];
        let mut lines = Vec::with_capacity(side);
        for (number, row) in (1..).zip(cells.chunks_mut(side)) {
            self.row(format_args!("row {number}"), row, reason, cell)?;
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

    fn next_line(&mut self, what: impl Display) -> Result<&'a str, InputError> {
        let Some((line, content)) = self.lines.next() else {
            return Err(self
                .text
                .error(self.line + 1, format!("the input ends before {what}")));
        };
        self.line = line;
        Ok(content)
    }

    fn words(
        &self,
        content: &'a str,
        what: impl Display,
        count: usize,
        reason: impl Display,
    ) -> Result<Vec<&'a str>, InputError> {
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

/// Reads the usual line, which has small numbers with single spaces, and tells whether it was one.
fn scan(line: &str, numbers: &mut [i8]) -> bool {
    let bytes = line.as_bytes();
    match bytes.len() + 1 == 2 * numbers.len() {
        true => scan_digits(bytes, numbers),
        false => scan_numbers(bytes, numbers),
    }
}

/// For numbers of one digit, which the compiler reads many at a time.
fn scan_digits(bytes: &[u8], numbers: &mut [i8]) -> bool {
    let last = [bytes[bytes.len() - 1], b' '];
    let mut is_usual = true;
    let mut read = |number: &mut i8, pair: &[u8; 2]| {
        // The digit, plus a multiple of 256 unless a space follows.
        let value = u16::from_le_bytes(*pair) ^ u16::from_le_bytes(*b"0 ");
        (*number, is_usual) = (value as i8, is_usual & (value < 10));
    };
    (numbers.iter_mut().zip(bytes.as_chunks().0)).for_each(|(number, pair)| read(number, pair));
    read(&mut numbers[numbers.len() - 1], &last);
    is_usual
}

/// For numbers of up to three digits. Their lengths are hard to predict, so no branch asks for them.
fn scan_numbers(bytes: &[u8], numbers: &mut [i8]) -> bool {
    let (mut at, mut is_usual) = (0, true);
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(b' ');
    for number in numbers {
        let is_negative = byte(at) == b'-';
        at += usize::from(is_negative);
        let four = bytes.get(at..).and_then(<[u8]>::first_chunk).copied();
        let four = four.unwrap_or_else(|| [at, at + 1, at + 2, at + 3].map(byte));
        let digits = u32::from_le_bytes(four) ^ u32::from_le_bytes(*b"0000");
        // The sum sets the top bit of each byte above 9.
        let others = (digits.wrapping_add(0x7676_7676) | digits) & 0x8080_8080;
        let length = (others | 1 << 31).trailing_zeros() / 8;
        let [hundreds, tens, ones, next] = (digits << (24 - 8 * length)).to_le_bytes();
        let value = 100 * i32::from(hundreds) + 10 * i32::from(tens) + i32::from(ones);
        is_usual &= (length > 0) & (next == b' ' ^ b'0') & (value < 128);
        *number = (value * (1 - 2 * i32::from(is_negative))) as i8;
        at += length as usize + 1;
    }
    is_usual && at == bytes.len() + 1
}

fn holds((_, range): &Field<'_>, numbers: &[i8]) -> bool {
    let widen = |(low, high): (i8, i8), &it: &i8| (low.min(it), high.max(it));
    let (low, high) = numbers.iter().fold((i8::MAX, i8::MIN), widen);
    range.contains(&low.into()) && range.contains(&high.into())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_scan_reads_the_usual_lines_and_misreads_none() {
        const PARTS: [&str; 10] = [" ", "-", "+", "0", "1", "27", "28", "9", "é", ":"];
        for (code, count) in (0..100_000u32).flat_map(|code| [1, 2, 3].map(|it| (code, it))) {
            let digits = code.to_string().into_bytes().into_iter();
            let line: String = digits.map(|it| PARTS[usize::from(it - b'0')]).collect();
            let is_plain =
                |word: &&str| !word.starts_with('+') && word.trim_start_matches('-').len() < 4;
            let words = line
                .split(' ')
                .map(|it| Some(it).filter(is_plain)?.parse().ok());
            let plainly: Option<Vec<i8>> = words.collect();
            let mut numbers = vec![0; count];
            let is_usual = scan(&line, &mut numbers);
            if is_usual || !line.contains("128") {
                let expected = plainly.filter(|it| it.len() == count);
                assert_eq!(is_usual.then_some(numbers), expected, "{line:?}");
            }
        }
    }
}
