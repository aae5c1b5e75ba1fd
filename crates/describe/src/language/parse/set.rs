//! Parses sets of values.

use super::Parser;
use super::lex::{Token, TokenKind};
use super::typed::Typed;
use crate::language::diagnostic::Diagnostic;
use crate::language::expr::{Expr, Part, Set, Values};
use crate::language::notation::{MOST_PLACES, Notation};
use crate::walk::domain::Domain;
use crate::walk::state::within_64_bits;

/// A part whose decimal places are still to be lined up with those of the others.
struct Written<'a> {
    low: Typed<'a>,
    high: Option<Typed<'a>>,
    step: Option<Typed<'a>>,
    primes: Option<Token<'a>>,
}

impl<'a> Parser<'a> {
    /// Parses a set for values with this many decimal places.
    pub(crate) fn set(&mut self, places: u32) -> Result<Set, Diagnostic> {
        let notation = Notation { places, width: 0 };
        self.parts()?
            .into_iter()
            .map(|it| it.part(notation))
            .collect()
    }

    /// Parses the values of a field. The field gets as many decimal places and leading zeros as any
    /// number in the set has.
    pub(crate) fn bounds(&mut self) -> Result<(Set, Notation), Diagnostic> {
        let (parts, mut notation) = (self.parts()?, Notation::default());
        for number in parts
            .iter()
            .flat_map(|it| [Some(&it.low), it.high.as_ref(), it.step.as_ref()])
            .flatten()
        {
            notation.places = notation.places.max(number.places()?);
            if notation.places > MOST_PLACES {
                return number.start.error(format!(
                    "a field may have at most {MOST_PLACES} decimal places"
                ));
            }
            if let TokenKind::Number(_, written) = number.start.kind {
                notation.width = notation.width.max(written.width);
            }
        }
        let set = parts.into_iter().map(|it| it.part(notation));
        Ok((set.collect::<Result<_, _>>()?, notation))
    }

    /// Parses a union such as `1..N step 2 | 2..N prime | 0`.
    fn parts(&mut self) -> Result<Vec<Written<'a>>, Diagnostic> {
        let mut parts = Vec::new();
        loop {
            let low = self.number()?;
            let high = self.eat("..").then(|| self.number()).transpose()?;
            let word = self.peek();
            let primes = (high.is_some() && self.eat("prime")).then_some(word);
            let has_step = high.is_some() && primes.is_none() && self.eat("step");
            let step = has_step.then(|| self.number()).transpose()?;
            parts.push(Written {
                low,
                high,
                step,
                primes,
            });
            if !self.eat("|") {
                return Ok(parts);
            }
        }
    }

    /// Parses a field and a set of its values, such as `cell, 1..3` or `row, "SE"`.
    pub(crate) fn values_and_set(&mut self) -> Result<(Values, Set), Diagnostic> {
        let values = self.many()?;
        self.expect(",")?;
        let column = &self.made.columns[values.column];
        if column.symbols.is_empty() {
            return Ok((values, self.set(column.notation.places)?));
        }
        let start = self.peek();
        let symbols = self.symbols(column.role)?;
        let part = |symbol: &String| {
            let index = self.symbol(values.column, symbol, start)?;
            Ok(Part::between(index, index))
        };
        Ok((values, symbols.iter().map(part).collect::<Result<_, _>>()?))
    }
}

impl Written<'_> {
    fn part(self, notation: Notation) -> Result<Part, Diagnostic> {
        let (start, scaled) = (self.low.start, |it: Typed<'_>| it.scaled(notation.places));
        let (low, mut high) = (scaled(self.low)?, self.high.map(scaled).transpose()?);
        let step = match self.step.map(|it| (it.start, scaled(it))) {
            None => 1,
            Some((_, Ok(Expr::Number(step @ 1..)))) if within_64_bits(step).is_ok() => step,
            Some((start, _)) => return start.error("a step must be a constant above 0"),
        };
        for end in [Some(&low), high.as_ref()] {
            if let Some(&Expr::Number(end)) = end
                && within_64_bits(end).is_err()
            {
                return start.error(format!("{} does not fit 64 bits", notation.show(end)));
            }
        }
        if let Some(word) = self.primes.filter(|_| notation.places > 0) {
            return word.error("a decimal cannot be prime");
        }
        if let Some(Expr::Number(high)) = &mut high {
            let low = if let Expr::Number(low) = low {
                low
            } else {
                i64::MIN.into()
            };
            let mut domain = Domain::default();
            match self.primes {
                Some(_) => domain.add_primes(low, *high),
                None => domain.add(low, *high, 1),
            }
            if domain.is_empty() {
                let [low, high] = [low, *high].map(|it| notation.show(it));
                let what = if self.primes.is_some() {
                    "has no prime"
                } else {
                    "is empty"
                };
                return start.error(format!("the range from {low} to {high} {what}"));
            }
            // Reports give the upper end as the limit, so a range of primes must end on a prime.
            *high = domain.high();
        }
        Ok(Part {
            low,
            high,
            step,
            only_primes: self.primes.is_some(),
        })
    }
}
