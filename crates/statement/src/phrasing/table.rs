//! Parses the table in `phrasings.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use foldhash::fast::FixedState;

use crate::expr::Expr;
use crate::formula::Parser;
use crate::regex;
use crate::token::tokens;

pub(super) enum Pattern {
    /// One of these words, or its plural.
    Word(Vec<&'static str>),
    Sign(&'static str),
    /// A phrase, and the number by which the meaning refers to it.
    Phrase(&'static str, Option<usize>),
    /// One of several sequences.
    Choice(Vec<Vec<Pattern>>),
    Repeated(Box<Pattern>),
    Not(Box<Pattern>),
}

pub(super) struct Phrasing {
    pub(super) pattern: Pattern,
    /// With none, the phrasing means what its parts do.
    pub(super) meaning: Option<Vec<Expr>>,
}

pub(super) static TABLE: LazyLock<HashMap<&str, Vec<Phrasing>, FixedState>> = LazyLock::new(|| {
    let (mut table, mut phrase) = (HashMap::<_, Vec<_>, _>::default(), "");
    for line in include_str!("phrasings.txt")
        .lines()
        .filter(|it| !it.is_empty() && !it.trim().starts_with('#'))
    {
        if !line.starts_with(' ') {
            phrase = line.trim_end_matches(':');
            continue;
        }
        let (pattern, meaning) = line
            .split_once(" => ")
            .map_or((line, None), |it| (it.0, Some(it.1)));
        let mut pieces = regex!(r"'[^ ][^ ']*'|[{<][a-z-]+[}>]|[\w/]+|\S")
            .find_iter(pattern)
            .map(|it| it.as_str());
        let meaning = meaning.map(|it| {
            Parser::meaning(&tokens(&format!("${it}")))
                .unwrap_or_else(|| panic!("a meaning in `{line}`"))
        });
        let pattern = Pattern::Choice(choices(&mut pieces, &mut 0));
        table
            .entry(phrase)
            .or_default()
            .push(Phrasing { pattern, meaning });
    }
    table
});

/// Parses patterns up to a closing bracket. `captured` counts the phrases in braces so far.
fn choices(
    pieces: &mut dyn Iterator<Item = &'static str>,
    captured: &mut usize,
) -> Vec<Vec<Pattern>> {
    let (mut all, mut sequence, mut is_negated) = (Vec::new(), Vec::new(), false);
    while let Some(piece) = pieces.next().filter(|it| !matches!(*it, ")" | "]")) {
        let inside = || &piece[1..piece.len() - 1];
        let pattern = match piece.as_bytes()[0] {
            b'|' => {
                all.push(std::mem::take(&mut sequence));
                continue;
            }
            b'!' => {
                is_negated = true;
                continue;
            }
            b'*' => Pattern::Repeated(Box::new(sequence.pop().expect("something before `*`"))),
            b'(' => Pattern::Choice(choices(pieces, captured)),
            b'[' => Pattern::Choice(
                choices(pieces, captured)
                    .into_iter()
                    .chain([Vec::new()])
                    .collect(),
            ),
            b'\'' => Pattern::Sign(inside()),
            b'<' => Pattern::Phrase(inside(), None),
            b'{' => {
                *captured += 1;
                Pattern::Phrase(inside(), Some(*captured))
            }
            letter if letter.is_ascii_alphabetic() => Pattern::Word(piece.split('/').collect()),
            _ => Pattern::Sign(piece),
        };
        sequence.push(if std::mem::take(&mut is_negated) {
            Pattern::Not(Box::new(pattern))
        } else {
            pattern
        });
    }
    all.push(sequence);
    all
}
