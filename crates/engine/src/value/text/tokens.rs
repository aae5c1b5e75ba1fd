//! Splits the text of a value into words, quotations and marks.

use serde::de::Error as _;
use sharkfuzz_describe::excerpt;

use super::is_in_name;
use crate::value::SerdeError;

type Result<T> = std::result::Result<T, SerdeError>;

#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    /// The text that is still to be read.
    pub(super) rest: &'a str,
}

impl<'a> Tokens<'a> {
    /// The first character of the next token. Spaces and comments before it are dropped.
    pub(super) fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_start();
            match self.rest.strip_prefix("//") {
                Some(comment) => self.rest = comment.trim_start_matches(|it| it != '\n'),
                None => return self.rest.chars().next(),
            }
        }
    }

    /// Takes the mark if it comes next.
    pub(super) fn takes(&mut self, mark: char) -> bool {
        let is_next = self.peek() == Some(mark);
        if is_next {
            self.rest = &self.rest[mark.len_utf8()..];
        }
        is_next
    }

    pub(super) fn expect(&mut self, mark: char) -> Result<()> {
        match self.takes(mark) {
            true => Ok(()),
            false => Err(self.unexpected(&format!("`{mark}`"))),
        }
    }

    pub(super) fn unexpected(&mut self, wanted: &str) -> SerdeError {
        let found = match self.peek() {
            Some(_) => format!("`{}`", excerpt(self.rest.lines().next().unwrap_or(""))),
            None => "the end".to_owned(),
        };
        SerdeError::custom(format!("expected {wanted}, found {found}"))
    }

    /// Takes a name or a number. The result is empty if something else comes next.
    pub(super) fn word(&mut self) -> &'a str {
        self.peek();
        let is_in_word = |it: char| is_in_name(it) || matches!(it, '-' | '+' | '.');
        let end = self.rest.find(|it| !is_in_word(it));
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        word
    }

    /// Takes the name of a field or of a variant, which may be in quotes.
    pub(super) fn name(&mut self, wanted: &str) -> Result<String> {
        match self.peek() {
            Some('"') => self.quotation('"'),
            Some(first) if is_in_name(first) => Ok(self.word().to_owned()),
            _ => Err(self.unexpected(wanted)),
        }
    }

    /// Takes a text between two of these quotes, with Rust's escapes.
    pub(super) fn quotation(&mut self, quote: char) -> Result<String> {
        self.expect(quote)?;
        let (mut text, mut letters) = (String::new(), self.rest.chars());
        loop {
            let letter = match letters.next() {
                None => return Err(SerdeError::custom("this quote is never closed")),
                Some(end) if end == quote => break,
                Some('\\') => escaped(&mut letters),
                letter => letter,
            };
            let unknown = || SerdeError::custom("a backslash here starts no escape of Rust's");
            text.push(letter.ok_or_else(unknown)?);
        }
        self.rest = letters.as_str();
        Ok(text)
    }
}

/// The character that the text after a backslash stands for.
fn escaped(letters: &mut std::str::Chars<'_>) -> Option<char> {
    let (code, rest) = match letters.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        '0' => return Some('\0'),
        same @ ('\\' | '\'' | '"') => return Some(same),
        'x' => letters.as_str().split_at_checked(2)?,
        'u' => letters.as_str().strip_prefix('{')?.split_once('}')?,
        _ => return None,
    };
    *letters = rest.chars();
    char::from_u32(u32::from_str_radix(code, 16).ok()?)
}
