//! An input as lines of tokens, which can be written anew.

use sharkfuzz_engine::case::Case;

use crate::plain::tokens::Tokens;

/// A line's number and a token's number in it, both from 0.
pub(crate) type Spot = (usize, usize);

/// The tokens of an input, line by line.
pub(crate) struct TokenPage<'a> {
    pub(crate) lines: Vec<Vec<&'a str>>,
}

impl<'a> TokenPage<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let tokens = |line: &'a str| line.split_ascii_whitespace().collect();
        let lines = text.lines().map(tokens).collect();
        Self { lines }
    }

    pub(crate) fn spots(&self) -> impl Iterator<Item = (Spot, &'a str)> {
        let lines = self.lines.iter().enumerate();
        lines.flat_map(|(line, tokens)| {
            tokens
                .iter()
                .enumerate()
                .map(move |(place, &token)| ((line, place), token))
        })
    }

    /// The case in which `edit` has written each token anew. A line that loses them all is dropped.
    pub(crate) fn rewritten(&self, mut edit: impl FnMut(Spot, &str, &mut String)) -> Case {
        let mut text = String::new();
        for (line, tokens) in self.lines.iter().enumerate() {
            let start = text.len();
            for (place, token) in tokens.iter().enumerate() {
                let before = text.len();
                edit((line, place), token, &mut text);
                if text.len() > before {
                    text.push(' ');
                }
            }
            if text.len() > start {
                text.pop();
                text.push('\n');
            } else if tokens.is_empty() {
                text.push('\n');
            }
        }
        Tokens::case(&text)
    }

    /// The case in which the numbers at `spots`, which are in order, have the `new` values.
    pub(crate) fn with_numbers(&self, spots: &[Spot], new: Vec<i128>) -> Case {
        let mut changes = spots.iter().zip(new).peekable();
        self.rewritten(|spot, token, text| {
            match changes.next_if(|(changed, _)| **changed == spot) {
                Some((_, value)) => text.push_str(&value.to_string()),
                None => text.push_str(token),
            }
        })
    }
}
