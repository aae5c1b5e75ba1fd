//! Puts the first difference of two outputs into words, and cuts out the lines around it.

use sharkfuzz_describe::first_letters;

use super::compare::Offsets;
use crate::text::{clip, one_line};

/// How many lines are kept on each side of the one that differs.
const CONTEXT: usize = 2;
/// How many bytes of a long line are kept on each side of the place that differs.
const WIDTH: usize = 40;

#[derive(Clone, Debug)]
pub enum Difference {
    /// The lines of the expected output and of the actual one.
    Lines([Vec<ShownLine>; 2]),
    /// The `Debug` of the expected value and of the actual one, as the start that they share and what
    /// follows it in each.
    Values { same: String, rests: [String; 2] },
}

#[derive(Clone, Debug)]
pub struct ShownLine {
    /// The line's number, counted from 1.
    pub(crate) number: usize,
    pub(crate) text: String,
    pub(crate) differs: bool,
}

impl Difference {
    pub(crate) fn at(expected: &str, actual: &str, offsets: Offsets) -> Self {
        Self::Lines([
            lines_around(expected, offsets[0]),
            lines_around(actual, offsets[1]),
        ])
    }

    pub(crate) fn of_values(expected: &str, actual: &str) -> Self {
        let pairs = expected.bytes().zip(actual.bytes());
        let at = expected.floor_char_boundary(pairs.take_while(|(a, b)| a == b).count());
        let start = expected.floor_char_boundary(at.saturating_sub(WIDTH));
        let before = if start > 0 { "[...] " } else { "" };
        Self::Values {
            same: format!("{before}{}", &expected[start..at]),
            rests: [expected, actual].map(|it| first_letters(&it[at..], WIDTH)),
        }
    }
}

fn lines_around(text: &str, offset: usize) -> Vec<ShownLine> {
    let before = &text[..offset];
    let index = before.matches('\n').count();
    let column = offset - before.rfind('\n').map_or(0, |end| end + 1);
    let lines = text.trim_ascii_end().lines().enumerate();
    let line = |(at, text): (usize, &str)| ShownLine {
        number: at + 1,
        text: window(text, if at == index { column } else { 0 }),
        differs: at == index,
    };
    let lines = lines.take(index + 1 + CONTEXT);
    lines
        .skip(index.saturating_sub(CONTEXT))
        .map(line)
        .collect()
}

fn window(line: &str, column: usize) -> String {
    let start = line.floor_char_boundary(column.saturating_sub(WIDTH));
    let end = line.floor_char_boundary(start + 2 * WIDTH);
    let before = if start > 0 { "[...] " } else { "" };
    let after = if end < line.len() { " [...]" } else { "" };
    format!("{before}{}{after}", &line[start..end])
}

/// Whether an output can be given whole in a sentence.
pub(crate) fn is_short(output: &str) -> bool {
    output.len() <= WIDTH
}

pub(crate) fn quote(text: &str) -> String {
    match text {
        "" => "nothing".into(),
        _ => clip(text, WIDTH),
    }
}

/// Words a wrong token. Short outputs are given whole, and long ones at the token that differs.
/// `answer` is the part of `actual` that is meant as the answer.
pub(crate) fn describe_token(expected: &str, actual: &str, answer: &str, at: Offsets) -> String {
    if is_short(expected) {
        let [answer, expected] = [answer, &one_line(expected)].map(quote);
        return format!("printed {answer}, expected {expected}");
    }
    let item = expected[..at[0]].split_ascii_whitespace().count() + 1;
    let token = |rest: &str| quote(rest.split_ascii_whitespace().next().unwrap_or(""));
    let [got, wanted] = [&actual[at[1]..], &expected[at[0]..]].map(token);
    format!("printed {got} as item {item}, expected {wanted}")
}

pub(crate) fn describe_space(actual: &str, at: Offsets) -> String {
    let line = actual[..at[1]].matches('\n').count() + 1;
    format!("the tokens are right, but the spacing or the line breaks differ at line {line}")
}
