//! Parses expressions and sets of values.

use super::lex::{Kind, Token};
use super::{MOST_NESTING, Parser};
use crate::input::description::diagnostic::Diagnostic;
use crate::input::description::expr::{Expr, Fold, Op, Part, Set, Values};
use crate::input::description::state::within_64_bits;

/// The most operators in one expression.
const MOST_OPERATORS: usize = 100;

const COMPARISONS: [(&str, Op); 6] = [
    ("<", Op::Less),
    ("<=", Op::AtMost),
    ("==", Op::Equal),
    ("!=", Op::Unequal),
    (">=", Op::AtLeast),
    (">", Op::Greater),
];

/// An expression whose type is still to be checked.
struct Typed<'a> {
    expr: Expr,
    is_condition: bool,
    start: Token<'a>,
}

impl Typed<'_> {
    fn typed(self, is_condition: bool) -> Result<Expr, Diagnostic> {
        match (is_condition, self.is_condition) {
            (true, false) => self
                .start
                .error("expected a condition such as `a < b`, but this is a number"),
            (false, true) => self
                .start
                .error("expected a number, but this is a condition"),
            _ => Ok(self.expr),
        }
    }
}

type Level<'a> = fn(&mut Parser<'a>) -> Result<Typed<'a>, Diagnostic>;

impl<'a> Parser<'a> {
    pub(super) fn condition(&mut self) -> Result<Expr, Diagnostic> {
        self.nested(Self::disjunction)?.typed(true)
    }

    fn number(&mut self) -> Result<Expr, Diagnostic> {
        self.nested(Self::sum)?.typed(false)
    }

    /// `1..N step 2 | 0`.
    pub(super) fn set(&mut self) -> Result<Set, Diagnostic> {
        let mut set = Set::new();
        loop {
            let start = self.peek();
            let low = self.number()?;
            let high = self.eat("..").then(|| self.number()).transpose()?;
            let step = if high.is_some() && self.eat("step") {
                self.step()?
            } else {
                1
            };
            for end in [Some(&low), high.as_ref()] {
                if let Some(&Expr::Number(end)) = end
                    && within_64_bits(end).is_err()
                {
                    return start.error(format!("{end} does not fit 64 bits"));
                }
            }
            if let (Expr::Number(low), Some(Expr::Number(high))) = (&low, &high)
                && low > high
            {
                return start.error(format!("the range from {low} to {high} is empty"));
            }
            set.push(Part { low, high, step });
            if !self.eat("|") {
                return Ok(set);
            }
        }
    }

    fn step(&mut self) -> Result<i128, Diagnostic> {
        let start = self.peek();
        match self.number()? {
            Expr::Number(step @ 1..) if within_64_bits(step).is_ok() => Ok(step),
            _ => start.error("a step must be a constant, 1 or more"),
        }
    }

    fn nested(&mut self, level: Level<'a>) -> Result<Typed<'a>, Diagnostic> {
        if self.nesting == 0 {
            self.operators = 0;
        }
        if self.nesting == MOST_NESTING {
            return self
                .peek()
                .error(format!("this is nested more than {MOST_NESTING} deep"));
        }
        self.nesting += 1;
        let inside = level(self);
        self.nesting -= 1;
        inside
    }

    fn binary(
        &mut self,
        sign: Token<'_>,
        op: Op,
        left: Expr,
        right: Expr,
    ) -> Result<Expr, Diagnostic> {
        self.operators += 1;
        if self.operators > MOST_OPERATORS {
            return sign.error(format!(
                "an expression may have at most {MOST_OPERATORS} operators"
            ));
        }
        Expr::binary(op, left, right).or_else(|why| sign.error(format!("this {why}")))
    }

    fn operator(&mut self, table: &[(&str, Op)]) -> Option<(Token<'a>, Op)> {
        let &(_, op) = table.iter().find(|(text, _)| *text == self.peek().text)?;
        Some((self.take(), op))
    }

    /// Operands of one type, joined from the left by operators of one rank.
    fn chain(
        &mut self,
        table: &[(&str, Op)],
        is_condition: bool,
        operand: Level<'a>,
    ) -> Result<Typed<'a>, Diagnostic> {
        let mut left = operand(self)?;
        while let Some((sign, op)) = self.operator(table) {
            let (start, first) = (left.start, left.typed(is_condition)?);
            let second = operand(self)?.typed(is_condition)?;
            left = Typed {
                expr: self.binary(sign, op, first, second)?,
                is_condition,
                start,
            };
        }
        Ok(left)
    }

    fn disjunction(&mut self) -> Result<Typed<'a>, Diagnostic> {
        self.chain(&[("or", Op::Or)], true, |parser| {
            parser.chain(&[("and", Op::And)], true, Self::negation)
        })
    }

    fn negation(&mut self) -> Result<Typed<'a>, Diagnostic> {
        let start = self.peek();
        if !self.eat("not") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?.typed(true)?;
        let expr = self.binary(start, Op::Subtract, Expr::Number(1), inner)?;
        Ok(Typed {
            expr,
            is_condition: true,
            start,
        })
    }

    /// `a < b <= c` means `a < b and b <= c`, as it does in a statement.
    fn comparison(&mut self) -> Result<Typed<'a>, Diagnostic> {
        let first = self.sum()?;
        let Some((sign, op)) = self.operator(&COMPARISONS) else {
            return Ok(first);
        };
        let (start, left) = (first.start, first.typed(false)?);
        let before = self.operators;
        let mut last = self.sum()?.typed(false)?;
        let mut operators_in_last = self.operators - before;
        let mut expr = self.binary(sign, op, left, last.clone())?;
        while let Some((sign, op)) = self.operator(&COMPARISONS) {
            // The middle operand is in the expression twice.
            self.operators += operators_in_last;
            let before = self.operators;
            let right = self.sum()?.typed(false)?;
            operators_in_last = self.operators - before;
            let link = self.binary(sign, op, std::mem::replace(&mut last, right.clone()), right)?;
            expr = self.binary(sign, Op::And, expr, link)?;
        }
        Ok(Typed {
            expr,
            is_condition: true,
            start,
        })
    }

    fn sum(&mut self) -> Result<Typed<'a>, Diagnostic> {
        self.chain(&[("+", Op::Add), ("-", Op::Subtract)], false, |parser| {
            parser.chain(
                &[("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)],
                false,
                Self::power,
            )
        })
    }

    /// `-2^2` is -4, and `2^3^2` is 512.
    fn power(&mut self) -> Result<Typed<'a>, Diagnostic> {
        let start = self.peek();
        let (sign, op, left) = if self.eat("-") {
            (start, Op::Subtract, Expr::Number(0))
        } else {
            let base = self.atom()?;
            let Some((sign, op)) = self.operator(&[("^", Op::Power)]) else {
                return Ok(base);
            };
            (sign, op, base.typed(false)?)
        };
        let right = self.nested(Self::power)?.typed(false)?;
        Ok(Typed {
            expr: self.binary(sign, op, left, right)?,
            is_condition: false,
            start,
        })
    }

    fn atom(&mut self) -> Result<Typed<'a>, Diagnostic> {
        let start = self.take();
        let expr = match start.kind {
            Kind::Number(number) => Expr::Number(number),
            Kind::Name if self.eat("(") => {
                let call = self.call(start)?;
                self.expect(")").map(|()| call)?
            }
            Kind::Name => self.single(start)?,
            _ if start.text == "(" => {
                let inside = self.nested(Self::disjunction)?;
                return self.expect(")").map(|()| inside);
            }
            _ => return start.unexpected("a number or a name"),
        };
        Ok(Typed {
            expr,
            is_condition: false,
            start,
        })
    }

    fn call(&mut self, function: Token<'a>) -> Result<Expr, Diagnostic> {
        let is_of_one_name = self.ahead(1).text == ")";
        match function.text {
            "len" => Ok(Expr::Fold(Fold::Len, self.many()?)),
            "sum" if self.peek().kind == Kind::Name && !is_of_one_name => function.error(
                "`sum` takes one field; for the size of all grids, lists or words called x together, write len(x)",
            ),
            "sum" => Ok(Expr::Fold(Fold::Sum, self.many_numbers()?)),
            "min" if is_of_one_name => Ok(Expr::Fold(Fold::Min, self.many_numbers()?)),
            "max" if is_of_one_name => Ok(Expr::Fold(Fold::Max, self.many_numbers()?)),
            "min" | "max" => {
                let op = if function.text == "min" { Op::Min } else { Op::Max };
                let mut result = self.number()?;
                while self.eat(",") {
                    let next = self.number()?;
                    result = self.binary(function, op, result, next)?;
                }
                Ok(result)
            }
            "abs" => {
                let inner = self.number()?;
                self.binary(function, Op::Distance, inner, Expr::Number(0))
            }
            "if" => {
                let condition = self.condition()?;
                let then = self.expect(",").and_then(|()| self.number())?;
                let otherwise = self.expect(",").and_then(|()| self.number())?;
                self.operators += 1;
                Ok(Expr::If(Box::new([condition, then, otherwise])))
            }
            "count" => {
                let (values, set) = self.values_and_set()?;
                self.operators += set.len();
                Ok(Expr::Count(values, set))
            }
            name if super::rule::NAMES.contains(&name) => {
                function.error(format!("`{name}` is a whole rule; part it from others with a comma"))
            }
            name => function.error(format!(
                "there is no function `{name}`; there are abs, count, if, len, max, min and sum, and the rules {}",
                super::rule::NAMES.join(", ")
            )),
        }
    }

    /// `cell, 1..3` or `row, "SE"`.
    pub(super) fn values_and_set(&mut self) -> Result<(Values, Set), Diagnostic> {
        let values = self.many()?;
        self.expect(",")?;
        if self.made.columns[values.column].symbols.is_empty() {
            return Ok((values, self.set()?));
        }
        let start = self.peek();
        let symbols = self.symbols(self.made.columns[values.column].role)?;
        let column = &self.made.columns[values.column];
        let part = |symbol: String| match column.symbols.get_index_of(&symbol) {
            Some(index) => Ok(Part::between(index, index)),
            None => start.error(format!("{} cannot hold `{symbol}`", column.name)),
        };
        Ok((
            values,
            symbols.into_iter().map(part).collect::<Result<_, _>>()?,
        ))
    }
}
