//! Parses expressions.

use std::ops::Range;

use super::lex::{NO_EQUALS, Token, TokenKind};
use super::typed::{Type, Typed};
use super::{MOST_NESTING, Parser};
use crate::language::diagnostic::Diagnostic;
use crate::language::expr::{Expr, Fold, Op};

/// The most operators in one expression.
const MOST_OPERATORS: usize = 100;

pub(super) const COMPARISONS: [(&str, Op); 6] = [
    ("<", Op::Less),
    ("<=", Op::AtMost),
    ("==", Op::Equal),
    ("!=", Op::Unequal),
    (">=", Op::AtLeast),
    (">", Op::Greater),
];

type Parsed<'a> = Result<Typed<'a>, Diagnostic>;
type Precedence<'a> = fn(&mut Parser<'a>) -> Parsed<'a>;

impl<'a> Parser<'a> {
    pub(crate) fn condition(&mut self) -> Result<Expr, Diagnostic> {
        self.nested(Self::disjunction)?.condition()
    }

    pub(crate) fn number(&mut self) -> Parsed<'a> {
        let number = self.nested(Self::sum)?;
        number.places().map(|_| number)
    }

    fn nested(&mut self, level: Precedence<'a>) -> Parsed<'a> {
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

    pub(crate) fn count_operator(&mut self, sign: Token<'_>) -> Result<(), Diagnostic> {
        self.operators += 1;
        if self.operators > MOST_OPERATORS {
            return sign.error(format!(
                "an expression may have at most {MOST_OPERATORS} operators"
            ));
        }
        Ok(())
    }

    fn binary(&mut self, sign: Token<'_>, op: Op, left: Typed<'a>, right: Typed<'a>) -> Parsed<'a> {
        self.count_operator(sign)?;
        let columns = &self.made.columns;
        let number = |it: Typed<'a>, column| {
            let expr = match it.of {
                Type::Quoted => {
                    Expr::Number(self.symbol(column, it.start.unquoted(), it.start)? as i128)
                }
                Type::Symbol(other)
                    if columns[other].symbols.iter().eq(&columns[column].symbols) =>
                {
                    it.expr
                }
                _ => return it.start.error(format!(
                    "{} compares with text in quotes, or with a field of the same letters or words",
                    columns[column].name
                )),
            };
            Ok(Typed::number(expr, 0, it.start))
        };
        match (left.of, right.of) {
            (Type::Symbol(column), _) | (_, Type::Symbol(column))
                if matches!(op, Op::Equal | Op::Unequal) =>
            {
                number(left, column)?.with(sign, op, number(right, column)?)
            }
            _ => left.with(sign, op, right),
        }
    }

    fn operator(&mut self, table: &[(&str, Op)]) -> Option<(Token<'a>, Op)> {
        let &(_, op) = table.iter().find(|(text, _)| *text == self.peek().text)?;
        Some((self.take(), op))
    }

    /// Parses operands that are joined from the left by operators of one precedence.
    fn chain(&mut self, table: &[(&str, Op)], operand: Precedence<'a>) -> Parsed<'a> {
        let mut left = operand(self)?;
        while let Some((sign, op)) = self.operator(table) {
            let right = operand(self)?;
            left = self.binary(sign, op, left, right)?;
        }
        Ok(left)
    }

    fn disjunction(&mut self) -> Parsed<'a> {
        self.chain(&[("or", Op::Or)], |parser| {
            parser.chain(&[("and", Op::And)], Self::negation)
        })
    }

    fn negation(&mut self) -> Parsed<'a> {
        let start = self.peek();
        if !self.eat("not") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?.condition()?;
        let [inner, zero] = [inner, Expr::Number(0)].map(|it| Typed::number(it, 0, start));
        self.binary(start, Op::Equal, inner, zero)
    }

    /// Parses a chain of comparisons. `a < b <= c` means `a < b and b <= c`, as in a problem
    /// statement.
    fn comparison(&mut self) -> Parsed<'a> {
        let (mut last, mut all, mut operators_in_last) = (self.sum()?, None, 0);
        while let Some((sign, op)) = self.operator(&COMPARISONS) {
            // A middle operand appears in two comparisons, so its operators count twice.
            self.operators += operators_in_last;
            let before = self.operators;
            let right = self.sum()?;
            operators_in_last = self.operators - before;
            let link = self.binary(sign, op, std::mem::replace(&mut last, right.clone()), right)?;
            all = Some(match all {
                Some(all) => self.binary(sign, Op::And, all, link)?,
                None => link,
            });
        }
        match self.peek().text {
            "=" => self.peek().error(NO_EQUALS),
            _ => Ok(all.unwrap_or(last)),
        }
    }

    fn sum(&mut self) -> Parsed<'a> {
        self.chain(&[("+", Op::Add), ("-", Op::Subtract)], |parser| {
            parser.chain(
                &[("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)],
                Self::power,
            )
        })
    }

    /// Parses a minus sign or a power. `-2^2` is -4, and `2^3^2` is 512.
    fn power(&mut self) -> Parsed<'a> {
        let start = self.peek();
        let (sign, op, left) = if self.eat("-") {
            (
                start,
                Op::Subtract,
                Typed::number(Expr::Number(0), 0, start),
            )
        } else {
            let first = self.next;
            let base = self.atom()?;
            if self.peek().text == "(" {
                return self.refuse_product(first..self.next);
            }
            let Some((sign, op)) = self.operator(&[("^", Op::Power)]) else {
                return Ok(base);
            };
            (sign, op, base)
        };
        let right = self.nested(Self::power)?;
        self.binary(sign, op, left, right)
    }

    /// The error for the tokens of a factor that a bracket follows, as in `N(N-1)`.
    fn refuse_product(&self, factor: Range<usize>) -> Parsed<'a> {
        let closing = self.closing(factor.end);
        let other = self
            .spelling(&self.tokens[factor.end..=closing])
            .lines()
            .next()
            .unwrap_or("");
        let cause = format!(
            "a product needs `*`, as in `{}*{other}`",
            self.spelling(&self.tokens[factor.clone()])
        );
        self.tokens[factor.end].error(cause)
    }

    fn atom(&mut self) -> Parsed<'a> {
        let start = self.take();
        match start.kind {
            TokenKind::Number(number, written) => {
                Ok(Typed::number(Expr::Number(number), written.places, start))
            }
            TokenKind::Quoted => Ok(Typed {
                expr: Expr::Number(0),
                of: Type::Quoted,
                start,
            }),
            TokenKind::Name if self.eat("(") => {
                let call = self.call(start)?;
                self.expect(")").map(|()| Typed { start, ..call })
            }
            TokenKind::Name if self.peek().text == "[" => self.item(start),
            TokenKind::Name => self.single(start),
            _ if start.text == "(" => {
                let inside = self.nested(Self::disjunction)?;
                self.expect(")").map(|()| inside)
            }
            _ => start.unexpected("a number or a name"),
        }
    }

    fn fold(&mut self, fold: Fold) -> Parsed<'a> {
        let (start, values) = (self.peek(), self.many_numbers()?);
        let places = self.made.columns[values.column].notation.places;
        Ok(Typed::number(Expr::Fold(fold, values), places, start))
    }

    /// Parses a function's arguments, and joins them by the operator.
    fn combined(&mut self, function: Token<'a>, op: Op) -> Parsed<'a> {
        let mut result = self.number()?;
        while self.eat(",") {
            let next = self.number()?;
            result = self.binary(function, op, result, next)?;
        }
        Ok(result)
    }

    fn call(&mut self, function: Token<'a>) -> Parsed<'a> {
        let is_of_one_name = self.ahead(1).text == ")";
        let integer = |expr| Typed::number(expr, 0, function);
        match function.text {
            "len" => Ok(integer(Expr::Fold(Fold::Len, self.many()?))),
            "sum" if is_of_one_name => self.fold(Fold::Sum),
            "min" if is_of_one_name => self.fold(Fold::Min),
            "max" if is_of_one_name => self.fold(Fold::Max),
            "gcd" if is_of_one_name => self.fold(Fold::Gcd)?.scaled(0).map(integer),
            "sum" => self.sum_of_terms(function),
            "min" => self.combined(function, Op::Min),
            "max" => self.combined(function, Op::Max),
            "gcd" => {
                // The 0 makes the result positive if there is only one argument.
                let divisor = self.combined(function, Op::Gcd)?;
                self.binary(function, Op::Gcd, divisor, integer(Expr::Number(0)))
            }
            "abs" => {
                let inner = self.number()?;
                self.binary(function, Op::Distance, inner, integer(Expr::Number(0)))
            }
            "if" => {
                let condition = self.condition()?;
                let then = self.expect(",").and_then(|()| self.number())?;
                let otherwise = self.expect(",").and_then(|()| self.number())?;
                let ([then, otherwise], places) = then.aligned(otherwise)?;
                self.operators += 1;
                Ok(Typed::number(Expr::If(Box::new([condition, then, otherwise])), places, function))
            }
            "count" => {
                let (values, set) = self.values_and_set()?;
                self.operators += set.len();
                Ok(integer(Expr::Count(values, set)))
            }
            "prime" => function.error("`prime` follows a range, as in `p: 2..100 prime`"),
            name if super::rule::NAMES.contains(&name) => {
                function.error(format!("`{name}` is a whole rule; part it from others with a comma"))
            }
            "permutation" => {
                let list = Some(self.peek()).filter(|it| it.kind == TokenKind::Name).map_or("p", |it| it.text);
                function.error(format!("write `once({list}, 1..N)` for a permutation of 1 to N"))
            }
            _ if self.single(function).is_ok() => self.refuse_product(self.next - 2..self.next - 1),
            name => function.error(format!(
                "there is no function `{name}`; there are abs, count, gcd, if, len, max, min and sum, and the rules {}",
                super::rule::NAMES.join(", ")
            )),
        }
    }
}
