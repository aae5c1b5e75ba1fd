//! Splits a description into tokens.

use crate::language::diagnostic::{Diagnostic, Snippet};
use crate::language::notation::{MOST_PLACES, Notation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Name,
    /// A number, in units of its last decimal place.
    Number(i128, Notation),
    /// Text in quotes. The token includes the quotes.
    Quoted,
    Sign,
    /// A line end, or `;`.
    Break,
    End,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub(crate) kind: TokenKind,
    pub(crate) text: &'a str,
    /// The token's byte offset in the snippet. `at` is its offset in the problem file.
    pub(crate) offset: usize,
    pub(crate) at: usize,
}

impl<'a> Token<'a> {
    pub(crate) fn unquoted(&self) -> &'a str {
        &self.text[1..self.text.len() - 1]
    }

    pub(crate) fn error<T>(&self, cause: impl Into<String>) -> Result<T, Diagnostic> {
        Err(Diagnostic::new(self.at, cause))
    }

    pub(crate) fn unexpected<T>(&self, expected: &str) -> Result<T, Diagnostic> {
        let found = match self.text {
            "=" => return self.error(NO_EQUALS),
            "" | "\n" => "the line ends".to_owned(),
            text => format!("found `{text}`"),
        };
        self.error(format!("expected {expected}, but {found}"))
    }
}

pub(crate) const NO_COMMAS: &str = "a comma parts fields, so write 100000 or 100_000 for 100,000";

pub(crate) const NO_EQUALS: &str =
    "write `:` to declare a field, `==` to compare, or `let` before a new variable";

const SIGNS: [&str; 26] = [
    "..", "<=", ">=", "==", "!=", "+=", "-=", "=", "&", "<", ">", "+", "-", "*", "/", "%", "^",
    "(", ")", "[", "]", "{", "}", ",", ":", "|",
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

/// The tokens of a snippet, of which the last is [`TokenKind::End`].
pub(crate) fn tokens<'a>(snippet: &Snippet<'a>) -> Result<Vec<Token<'a>>, Diagnostic> {
    let (mut tokens, mut rest) = (Vec::new(), snippet.text);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r']);
        if rest.starts_with('#') {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
        let offset = snippet.text.len() - rest.len();
        let at = snippet.place(offset);
        let ends_range = tokens.last().is_some_and(|it: &Token<'_>| it.text == "..");
        let (kind, length) =
            first_token(rest, ends_range).map_err(|cause| Diagnostic::new(at, cause))?;
        tokens.push(Token {
            kind,
            text: &rest[..length],
            offset,
            at,
        });
        if kind == TokenKind::End {
            return Ok(tokens);
        }
        rest = &rest[length..];
    }
}

fn word_length(text: &str) -> usize {
    let end = text.find(|next: char| !next.is_alphanumeric() && next != '_');
    end.unwrap_or(text.len())
}

fn first_token(text: &str, ends_range: bool) -> Result<(TokenKind, usize), String> {
    let word = word_length(text);
    if let Some((habit, ours)) = HABITS.iter().find(|(habit, _)| text.starts_with(habit)) {
        return Err(format!("write `{ours}` for `{habit}`"));
    }
    match text.chars().next() {
        None => Ok((TokenKind::End, 0)),
        Some('\n' | ';') => Ok((TokenKind::Break, 1)),
        Some('0'..='9') => number(text, ends_range),
        Some(quote @ ('"' | '\'')) => match text[1..].find([quote, '\n']) {
            Some(end) if text[1 + end..].starts_with(quote) => Ok((TokenKind::Quoted, end + 2)),
            _ => Err("this quote is not closed".to_owned()),
        },
        Some(_) if word > 0 => Ok((TokenKind::Name, word)),
        Some(other) => match SIGNS.iter().find(|sign| text.starts_with(*sign)) {
            Some(sign) => Ok((TokenKind::Sign, sign.len())),
            None if other == '.' => Err(
                "a range is `low..high`, and a decimal has digits on both sides of its point"
                    .to_owned(),
            ),
            None => Err(format!("`{}` has no meaning here", other.escape_debug())),
        },
    }
}

/// Reads `1000`, `1_000`, `1e3`, `0.50` and `1e-3`, and as the end of a range `007`.
fn number(text: &str, ends_range: bool) -> Result<(TokenKind, usize), String> {
    let mut length = word_length(text);
    for joints in [&["."][..], &["e-", "E-"]] {
        let (head, rest) = text.split_at(text.ceil_char_boundary(length + 1));
        if joints.iter().any(|it| head.ends_with(it))
            && rest.starts_with(|it: char| it.is_ascii_digit())
        {
            length = head.len() + word_length(rest);
        }
    }
    let (word, rest) = text.split_at(length);
    let digits = word.replace('_', "");
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits(&digits) || !is_digits(exponent.trim_start_matches('-')) {
        let (factor, name) = word.split_at(word.trim_end_matches(char::is_alphabetic).len());
        let right = if name.is_empty() {
            "2*N"
        } else {
            &format!("{factor}*{name}")
        };
        return Err(format!(
            "`{word}` is not a number; a product needs `*`, as in `{right}`"
        ));
    }
    let is_padded = whole.len() > 1 && whole.starts_with('0');
    if is_padded && !ends_range && !rest.trim_start().starts_with("..") {
        return Err(format!("a number cannot start with 0; {NO_COMMAS}"));
    }
    let value = || {
        let shift = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
        let unit = 10_i128.checked_pow(shift.max(0) as u32)?;
        Some((
            digits.parse::<i128>().ok()?.checked_mul(unit)?,
            (-shift).max(0) as u32,
        ))
    };
    let width = if is_padded { whole.len() } else { 0 };
    match value() {
        Some((value, places @ ..=MOST_PLACES)) => {
            Ok((TokenKind::Number(value, Notation { places, width }), length))
        }
        Some(_) => Err(format!(
            "a number may have at most {MOST_PLACES} decimal places"
        )),
        None => Err("this number does not fit 128 bits".to_owned()),
    }
}
