//! One input of a problem that the user brought.

use std::fmt;
use std::sync::Arc;

use sharkfuzz_problems::Weight;

use super::description::Columns;

#[derive(Clone)]
pub(crate) struct Case {
    text: Arc<str>,
    weight: Weight,
    /// Its values, if the problem has a description.
    columns: Option<Arc<Columns>>,
    pub(super) origin: Origin,
}

#[derive(Clone)]
pub(super) enum Origin {
    /// Generated or shrunk. Another will do if the right program is slow on it.
    Made,
    /// The user asked for the input in this very file, or it is in the corpus.
    Given(Arc<str>),
    /// It came with the problem, perhaps with its answer.
    Fixed {
        name: Arc<str>,
        answer: Option<Arc<str>>,
    },
}

impl Case {
    pub(super) fn described(text: String, weight: Weight, columns: Arc<Columns>) -> Self {
        Self {
            text: text.into(),
            weight,
            columns: Some(columns),
            origin: Origin::Made,
        }
    }

    /// A case of which only the text is known. Lines of numbers lose their trailing space, but on
    /// any other line that may be a cell of a grid, or a letter.
    pub(super) fn plain(text: &str) -> Self {
        let mut clean = String::with_capacity(text.len() + 1);
        for line in text.lines() {
            let mut tokens = line.split_ascii_whitespace().peekable();
            let is_of_numbers = tokens.peek().is_some() && tokens.all(is_number);
            clean.push_str(if is_of_numbers { line.trim_end() } else { line });
            clean.push('\n');
        }
        let blank_lines = clean.lines().filter(|line| line.is_empty()).count();
        let mut weight = Weight {
            numbers: 0,
            sum: blank_lines as u128,
        };
        for token in clean.split_ascii_whitespace() {
            let size = match integer(token) {
                Some(number) => number.unsigned_abs(),
                None => token.bytes().map(u128::from).sum(),
            };
            weight.numbers += 1;
            weight.sum += size;
        }
        Self {
            text: clean.into(),
            weight,
            columns: None,
            origin: Origin::Made,
        }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn weight(&self) -> Weight {
        self.weight
    }

    pub(super) fn columns(&self) -> Option<&Columns> {
        self.columns.as_deref()
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The value of a token that is an integer as a program would print it. `0110` is a word.
pub(super) fn integer(token: &str) -> Option<i128> {
    let digits = token.strip_prefix('-').unwrap_or(token);
    let is_plain = token == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
    (is_plain && digits.len() <= 20).then(|| token.parse().ok())?
}

fn is_number(token: &str) -> bool {
    token.ends_with(|last: char| last.is_ascii_digit()) && token.parse::<f64>().is_ok()
}
