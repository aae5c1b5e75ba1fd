//! Parses the values that are worked out and not read: running state, and sums of expressions.

use std::sync::Arc;

use super::lex::{NO_EQUALS, Token, TokenKind};
use super::typed::Typed;
use super::{Parser, Scope};
use crate::language::Item;
use crate::language::diagnostic::Diagnostic;
use crate::language::expr::{Expr, Id, Op, Sum};

/// A name that `let` or `all` has given.
pub(crate) struct Variable<'a> {
    pub(crate) slot: usize,
    pub(crate) places: u32,
    /// The loops and branches around its declaration.
    pub(crate) scopes: Vec<Scope<'a>>,
    /// The columns that the variable's assignments so far depend on.
    pub(crate) depends_on: Vec<Id>,
}

impl<'a> Parser<'a> {
    fn new_slot(&mut self) -> usize {
        self.made.variables.push(false);
        self.made.variables.len() - 1
    }

    pub(crate) fn declare(&mut self, name: &'a str, places: u32) -> usize {
        let (slot, scopes) = (self.new_slot(), self.scopes.clone());
        self.variables.insert(
            name,
            Variable {
                slot,
                places,
                scopes,
                depends_on: Vec::new(),
            },
        );
        slot
    }

    /// The variable with this name, unless its block has ended.
    pub(crate) fn variable(&self, name: &str) -> Option<&Variable<'a>> {
        (self.variables.get(name)).filter(|it| self.scopes.starts_with(&it.scopes))
    }

    /// Parses `let size = 0`.
    pub(crate) fn declaration(&mut self) -> Result<Item, Diagnostic> {
        self.take();
        let name = self.new_name()?;
        let value = self.expect("=").and_then(|()| self.number())?;
        self.declare(name.text, value.places()?);
        Ok(self.assigned(name, value.expr))
    }

    /// Parses `size = 0`, `size += 1` or `size -= 1`.
    pub(crate) fn assignment(&mut self) -> Result<Item, Diagnostic> {
        let (name, sign) = (self.take(), self.take());
        let (slot, places) = match self.variable(name.text) {
            Some(variable) => (variable.slot, variable.places),
            None if sign.text == "=" => return sign.error(NO_EQUALS),
            None => {
                return name.error(format!(
                    "only a variable can change; declare it first, as in `let {} = 0`",
                    name.text
                ));
            }
        };
        self.made.variables[slot] = true;
        let mut value = self.number()?;
        if sign.text != "=" {
            let op = if sign.text == "+=" {
                Op::Add
            } else {
                Op::Subtract
            };
            value = self.single(name)?.with(sign, op, value)?;
        }
        Ok(self.assigned(name, value.scaled(places)?))
    }

    fn assigned(&mut self, name: Token<'a>, value: Expr) -> Item {
        let variable = self.variables.get_mut(name.text).expect("it is declared");
        value.mentions(&mut variable.depends_on);
        variable.depends_on.sort_unstable();
        variable.depends_on.dedup();
        self.made.assigned.extend(&variable.depends_on);
        Item::Assign {
            slot: variable.slot,
            value,
            at: name.at,
        }
    }

    /// Parses the inside of `sum(N * M)`, as if it stood beside the innermost of its fields.
    pub(crate) fn sum_of_terms(&mut self, function: Token<'a>) -> Result<Typed<'a>, Diagnostic> {
        let names = (self.next..self.closing(self.next - 1))
            .map(|it| (self.tokens[it], self.tokens[it + 1]));
        let names = names
            .filter(|(name, next)| name.kind == TokenKind::Name && !matches!(next.text, "[" | "("));
        let fields: Vec<_> = names
            .filter_map(|(name, _)| self.declared(name).transpose())
            .collect::<Result<_, _>>()?;
        let inner = fields.iter().map(|it| &it.scopes).max_by_key(|it| it.len());
        let inner = inner.cloned().unwrap_or_default();
        let depth = self.shared_depth(&inner);
        let fields = fields.iter().filter(|it| it.scopes == inner);
        let mut fields: Vec<_> = fields
            .filter_map(|it| Some((it.column?, it.set.clone())))
            .collect();
        fields.sort_by_key(|it| it.0);
        fields.dedup_by_key(|it| it.0);

        let repeats = inner.len() > depth;
        let outer = std::mem::replace(&mut self.scopes, inner);
        let term = self.number();
        self.scopes = outer;
        let (term, mut depends_on) = (term?, Vec::new());
        term.expr.mentions(&mut depends_on);
        let Some(&(last, _)) = fields.last().filter(|_| repeats) else {
            return function.error("nothing in this sum repeats here");
        };
        if depends_on.iter().any(|&id| id > last) || term.expr.has(Expr::is_variable) {
            return function.error(
                "a sum takes fields that repeat together, and those before them, but no variable",
            );
        }
        let slots = [self.new_slot(), self.new_slot()];
        let sum = Arc::new(Sum {
            term: term.expr,
            depth,
            slots,
            fields,
        });
        self.made.columns[last].sums.push(Arc::clone(&sum));
        Ok(Typed {
            expr: Expr::Sum(sum),
            start: function,
            ..term
        })
    }
}
