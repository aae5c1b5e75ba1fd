//! Works out how a reader takes apart a word that `&` has made of several fields.

use super::Parser;
use super::lex::Token;
use crate::language::diagnostic::Diagnostic;
use crate::language::expr::{Expr, Id, Set};
use crate::language::{Extent, Item, LoopKind};

/// What is known of the text of one field.
struct Piece {
    column: Id,
    /// The length in characters, if that is always the same.
    width: Option<usize>,
    /// The characters that the text may begin with. `later` has those that may follow.
    first: String,
    later: String,
}

impl Parser<'_> {
    /// Joins the items into one word. `starts` has the first token of each, for errors to point at.
    pub(crate) fn join(&mut self, items: &[Item], starts: &[Token<'_>]) -> Result<(), Diagnostic> {
        let piece = |(item, start): (&Item, &Token<'_>)| match self.piece(item) {
            Some(piece) => Ok(piece),
            None => start
                .error("`&` joins numbers, words and constants, but no list or text with spaces"),
        };
        let pieces: Vec<Piece> = items
            .iter()
            .zip(starts)
            .map(piece)
            .collect::<Result<_, _>>()?;
        for (place, [piece, next]) in pieces.array_windows().enumerate() {
            let rest: Option<usize> = pieces[place + 1..].iter().map(|it| it.width).sum();
            self.made.columns[piece.column].extent = match (piece.width, rest) {
                (Some(width), _) => Extent::First(width),
                _ if !next.first.contains(|it| piece.later.contains(it)) => Extent::Before(next.first.clone()),
                (_, Some(width)) => Extent::AllBut(width),
                _ => return starts[place].error(
                    "a reader could not tell where this ends; give it one length, or join it to something that it cannot hold",
                ),
            };
            self.made.columns[next.column].is_joined = true;
        }
        Ok(())
    }

    fn piece(&self, item: &Item) -> Option<Piece> {
        let columns = &self.made.columns;
        let (column, widths, first, later) = match item {
            Item::Loop(of)
                if of.kind == LoopKind::Word && columns[of.column].extent == Extent::Word =>
            {
                let letters: String = columns[of.column + 1].symbols.iter().cloned().collect();
                let widths = ends(&of.lengths).map(|it| it?.try_into().ok());
                (of.column, widths.collect(), letters.clone(), letters)
            }
            Item::Value(id, set) if columns[*id].symbols.is_empty() => {
                let notation = columns[*id].notation;
                let width = |end: i128| (end >= 0).then(|| notation.show(end).to_string().len());
                let later = if notation.places > 0 {
                    "0123456789."
                } else {
                    "0123456789"
                };
                (
                    *id,
                    ends(set).map(|it| width(it?)).collect(),
                    "0123456789-".to_owned(),
                    later.to_owned(),
                )
            }
            Item::Value(id, _) => {
                let words = || columns[*id].symbols.iter().map(|it| it.chars());
                let widths: Vec<_> = words().map(|it| Some(it.count())).collect();
                let first = words().flat_map(|it| it.take(1)).collect();
                (
                    *id,
                    widths,
                    first,
                    words().flat_map(|it| it.skip(1)).collect(),
                )
            }
            _ => return None,
        };
        let width = widths[0].filter(|_| widths.iter().all(|it| *it == widths[0]));
        Some(Piece {
            column,
            width,
            first,
            later,
        })
    }
}

/// The ends of a set's ranges, with `None` for an end that is not a constant.
fn ends(set: &Set) -> impl Iterator<Item = Option<i128>> {
    let ends = set
        .iter()
        .flat_map(|part| [Some(&part.low), part.high.as_ref()]);
    ends.flatten().map(|end| match end {
        Expr::Number(number) => Some(*number),
        _ => None,
    })
}
