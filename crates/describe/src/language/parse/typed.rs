//! Checks the types of an expression's parts, and lines up the places of decimals.

use super::lex::Token;
use crate::language::diagnostic::Diagnostic;
use crate::language::expr::{Expr, Id, Op};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Condition,
    /// A number with this many decimal places.
    Number(u32),
    /// A letter or a word of this column.
    Symbol(Id),
    /// Text in quotes, which gets its value from what it is compared with.
    Quoted,
}

#[derive(Clone)]
pub(crate) struct Typed<'a> {
    pub(crate) expr: Expr,
    pub(crate) of: Type,
    pub(crate) start: Token<'a>,
}

impl<'a> Typed<'a> {
    pub(crate) fn number(expr: Expr, places: u32, start: Token<'a>) -> Self {
        Self {
            expr,
            of: Type::Number(places),
            start,
        }
    }

    pub(crate) fn condition(self) -> Result<Expr, Diagnostic> {
        if self.of == Type::Condition {
            return Ok(self.expr);
        }
        self.places()?;
        self.start
            .error("expected a condition such as `a < b`, but this is a number")
    }

    /// The number of decimal places, or an error if the expression is not a number.
    pub(crate) fn places(&self) -> Result<u32, Diagnostic> {
        let start = self.start;
        match self.of {
            Type::Number(places) => Ok(places),
            Type::Condition => start.error("expected a number, but this is a condition"),
            Type::Symbol(_) => start.error(format!("{} is a word, not a number", start.text)),
            Type::Quoted => start.unexpected("a number or a name"),
        }
    }

    /// The number, scaled to have this many decimal places.
    pub(crate) fn scaled(self, places: u32) -> Result<Expr, Diagnostic> {
        match places.checked_sub(self.places()?) {
            Some(0) => Ok(self.expr),
            Some(more) => {
                let unit = Op::Power.apply(10, more.into());
                let scaled =
                    unit.and_then(|unit| Expr::binary(Op::Multiply, self.expr, Expr::Number(unit)));
                scaled.or_else(|why| self.start.error(format!("this {why}")))
            }
            None if places == 0 => self
                .start
                .error("expected an integer, but this is a decimal"),
            None => self.start.error(format!(
                "this has more decimal places than the {places} that it goes with"
            )),
        }
    }

    /// Both numbers, scaled to the greater of their decimal places, and how many places that is.
    pub(crate) fn aligned(self, other: Self) -> Result<([Expr; 2], u32), Diagnostic> {
        let places = self.places()?.max(other.places()?);
        Ok(([self.scaled(places)?, other.scaled(places)?], places))
    }

    /// `self op other`, for two conditions or two numbers.
    pub(crate) fn with(self, sign: Token<'_>, op: Op, other: Self) -> Result<Self, Diagnostic> {
        let start = self.start;
        let ([left, right], of) = match op {
            Op::And | Op::Or => ([self.condition()?, other.condition()?], Type::Condition),
            Op::Gcd => ([self.scaled(0)?, other.scaled(0)?], Type::Number(0)),
            Op::Multiply => {
                let places = self.places()?.saturating_add(other.places()?);
                ([self.expr, other.expr], Type::Number(places))
            }
            Op::Divide => {
                let places = self.places()?.max(other.places()?);
                (
                    [
                        self.scaled(places.saturating_add(other.places()?))?,
                        other.expr,
                    ],
                    Type::Number(places),
                )
            }
            Op::Power => {
                let (places, exponent) = (self.places()?, other.scaled(0)?);
                let times = match exponent {
                    _ if places == 0 => 0,
                    Expr::Number(times @ 0..64) => times as u32,
                    _ => return sign.error("the exponent of a decimal must be a small constant"),
                };
                (
                    [self.expr, exponent],
                    Type::Number(places.saturating_mul(times)),
                )
            }
            _ if op.is_comparison() => (self.aligned(other)?.0, Type::Condition),
            _ => self
                .aligned(other)
                .map(|(both, places)| (both, Type::Number(places)))?,
        };
        let expr =
            Expr::binary(op, left, right).or_else(|why| sign.error(format!("this {why}")))?;
        Ok(Self { expr, of, start })
    }
}
