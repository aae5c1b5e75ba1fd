//! What a name means: one value inside the loops around its field, and all its values after them.

use super::Parser;
use super::lex::{Kind, Token};
use crate::input::description::diagnostic::Diagnostic;
use crate::input::description::expr::{Expr, Values};

impl<'a> Parser<'a> {
    /// The meaning of a name that `as` gave.
    pub(super) fn index(&self, name: &str) -> Option<Expr> {
        (1..)
            .zip(&self.scopes)
            .find_map(|(depth, scope)| match scope.index {
                Some((index, column)) if index == name => Some(Expr::Index { column, depth }),
                _ => None,
            })
    }

    /// A field's values as seen from here, and whether there is just one.
    fn resolve(&self, name: Token<'a>) -> Result<(Values, bool), Diagnostic> {
        let Some(field) = self.fields.get(name.text) else {
            let known = self
                .fields
                .keys()
                .filter(|known| known.eq_ignore_ascii_case(name.text));
            return name.error(match known.min() {
                Some(known) => format!(
                    "no field before this is called {}; did you mean {known}?",
                    name.text
                ),
                None => format!("no field before this is called {}", name.text),
            });
        };
        let Some(column) = field.column else {
            return name.error(format!("{} is a group; name one of its fields", name.text));
        };
        let shared = field.path.iter().zip(&self.scopes);
        let depth = shared
            .take_while(|(serial, scope)| **serial == scope.serial)
            .count();
        Ok((Values { column, depth }, depth == field.path.len()))
    }

    /// A name that stands for one number.
    pub(super) fn single(&self, name: Token<'a>) -> Result<Expr, Diagnostic> {
        if let Some(index) = self.index(name.text) {
            return Ok(index);
        }
        let ((values, is_single), text) = (self.resolve(name)?, name.text);
        match (
            self.made.columns[values.column].symbols.is_empty(),
            is_single,
        ) {
            (true, true) => Ok(Expr::Last(values.column)),
            (true, false) => name.error(format!(
                "{text} has many values here; use one such as max({text}) or sum({text})"
            )),
            (false, _) => name.error(format!("{text} is a word, not a number")),
        }
    }

    /// Reads a name that stands for many values.
    pub(super) fn many(&mut self) -> Result<Values, Diagnostic> {
        let name = self.take();
        if name.kind != Kind::Name || self.index(name.text).is_some() {
            return name.unexpected("the name of a field");
        }
        match self.resolve(name)? {
            (values, false) => Ok(values),
            (_, true) => name.error(format!(
                "{} is a single value here; this needs a list, or a place after the `repeat` around it",
                name.text
            )),
        }
    }

    pub(super) fn many_numbers(&mut self) -> Result<Values, Diagnostic> {
        let (name, values) = (self.peek(), self.many()?);
        if !self.made.columns[values.column].symbols.is_empty() {
            return name.error(format!("{} holds words, and this needs numbers", name.text));
        }
        Ok(values)
    }
}
