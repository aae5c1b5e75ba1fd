//! Splits a description into tokens.

use crate::input::description::diagnostic::{Diagnostic, Snippet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number(i128),
    /// Its text includes the quotes.
    Quoted,
    Sign,
    /// A line end, or `;`.
    Break,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    /// Where it starts in the snippet, and in the problem file.
    pub(super) offset: usize,
    pub(super) at: usize,
}

impl<'a> Token<'a> {
    pub(super) fn unquoted(&self) -> &'a str {
        &self.text[1..self.text.len() - 1]
    }

    pub(super) fn error<T>(&self, cause: impl Into<String>) -> Result<T, Diagnostic> {
        Err(Diagnostic::new(self.at, cause))
    }

    pub(super) fn unexpected<T>(&self, expected: &str) -> Result<T, Diagnostic> {
        let found = match self.text {
            "" | "\n" => "the line ends".to_owned(),
            text => format!("found `{text}`"),
        };
        self.error(format!("expected {expected}, but {found}"))
    }
}

pub(super) const NO_COMMAS: &str = "a comma parts fields, so write 100000 or 100_000 for 100,000";

const SIGNS: [&str; 22] = [
    "..", "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]", "{",
    "}", ",", ":", "|",
];

/// What people write for an operator out of habit, or paste from a statement.
const HABITS: [(&str, &str); 15] = [
    ("..=", ".."),
    ("...", ".."),
    ("**", "^"),
    ("&&", "and"),
    ("||", "or"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("−", "-"),
    ("“", "\""),
    ("”", "\""),
    ("‘", "'"),
    ("’", "'"),
    ("~", ".."),
];

/// The tokens of a snippet, of which the last is [`Kind::End`].
pub(super) fn tokens<'a>(snippet: &Snippet<'a>) -> Result<Vec<Token<'a>>, Diagnostic> {
    let (mut tokens, mut rest) = (Vec::new(), snippet.text);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r']);
        if rest.starts_with('#') {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
        let offset = snippet.text.len() - rest.len();
        let at = snippet.place(offset);
        let (kind, length) = first_token(rest).map_err(|cause| Diagnostic::new(at, cause))?;
        tokens.push(Token {
            kind,
            text: &rest[..length],
            offset,
            at,
        });
        if kind == Kind::End {
            return Ok(tokens);
        }
        rest = &rest[length..];
    }
}

fn first_token(text: &str) -> Result<(Kind, usize), String> {
    let word = text
        .find(|next: char| !next.is_alphanumeric() && next != '_')
        .unwrap_or(text.len());
    if let Some((habit, ours)) = HABITS.iter().find(|(habit, _)| text.starts_with(habit)) {
        return Err(format!("write `{ours}` for `{habit}`"));
    }
    match text.chars().next() {
        None => Ok((Kind::End, 0)),
        Some('\n' | ';') => Ok((Kind::Break, 1)),
        Some('0'..='9') => Ok((Kind::Number(number(&text[..word])?), word)),
        Some(quote @ ('"' | '\'')) => match text[1..].find([quote, '\n']) {
            Some(end) if text[1 + end..].starts_with(quote) => Ok((Kind::Quoted, end + 2)),
            _ => Err("this quote is not closed".to_owned()),
        },
        Some(_) if word > 0 => Ok((Kind::Name, word)),
        Some(other) => match SIGNS.iter().find(|sign| text.starts_with(*sign)) {
            Some(sign) => Ok((Kind::Sign, sign.len())),
            None if other == '=' => {
                Err("write `:` to declare a field, or `==` to compare".to_owned())
            }
            None if other == '.' => {
                Err("a range is `low..high`, and all numbers are integers".to_owned())
            }
            None => Err(format!("`{}` has no meaning here", other.escape_debug())),
        },
    }
}

/// Reads `1000`, `1_000` and `1e3`.
fn number(word: &str) -> Result<i128, String> {
    let digits = word.replace('_', "");
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits(mantissa) || !is_digits(exponent) {
        return Err(format!("`{word}` is not a number; a product needs `*`"));
    }
    if mantissa.len() > 1 && mantissa.starts_with('0') {
        return Err(format!("a number cannot start with 0; {NO_COMMAS}"));
    }
    let value = || {
        mantissa
            .parse::<i128>()
            .ok()?
            .checked_mul(10_i128.checked_pow(exponent.parse().ok()?)?)
    };
    value().ok_or_else(|| "this number does not fit 128 bits".to_owned())
}
