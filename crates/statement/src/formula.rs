//! Parses formulas: terms such as `\frac{N(N-1)}{2}`, and relations such as `1 \le a, b < N`.
//!
//! Nothing marks the end of a formula, so each function takes as many tokens as make sense.

use crate::expr::{Expr, call, name};
use crate::token::{Kind, Token};

pub(crate) const RELATIONS: [&str; 8] = ["<", "<=", ">", ">=", "=", "!=", "==", "∈"];

/// How often one formula may try a part. This bounds the time, and the depth of the recursion.
const MOST_ATTEMPTS: usize = 400;

pub(crate) struct Parser<'a> {
    tokens: &'a [Token],
    pub(crate) next: usize,
    attempts: usize,
    /// Whether this is a meaning from the table of phrasings, which has holes and any functions.
    is_meaning: bool,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(tokens: &'a [Token], next: usize) -> Self {
        Self {
            tokens,
            next,
            attempts: 0,
            is_meaning: false,
        }
    }

    /// Parses all of the tokens as the meaning of a phrasing.
    pub(crate) fn meaning(tokens: &'a [Token]) -> Option<Vec<Expr>> {
        let mut parser = Self {
            is_meaning: true,
            ..Self::new(tokens, 0)
        };
        parser.arguments().filter(|_| parser.next == tokens.len())
    }

    fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.next)
    }

    fn eat(&mut self, sign: &str) -> Option<()> {
        self.peek().filter(|it| it.is(sign)).map(|_| self.next += 1)
    }

    fn eat_any(&mut self, signs: &[&'static str]) -> Option<&'static str> {
        signs.iter().copied().find(|it| self.eat(it).is_some())
    }

    /// Parses something, and takes no token if that fails.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.next;
        self.attempts += 1;
        let result = if self.attempts > MOST_ATTEMPTS {
            None
        } else {
            parse(self)
        };
        if result.is_none() {
            self.next = start;
        }
        result
    }

    /// Parses a chain of relations, as `chain(operand, sign, operand, ...)`. An operand with commas
    /// is a `list`.
    pub(crate) fn relation(&mut self) -> Option<Expr> {
        self.chain().filter(|it| it.is("chain"))
    }

    fn chain(&mut self) -> Option<Expr> {
        let mut chain = vec![self.operand(None)?];
        loop {
            let link = self.attempt(|parser| {
                // A comma before a sign is a common slip.
                parser.eat(",");
                // So is a missing sign beside dots.
                let is_at_dots = parser.peek().is_some_and(|it| it.is("..."))
                    || chain.last().is_some_and(|it| it.is("..."));
                let before = RELATIONS.into_iter().find(|it| {
                    is_at_dots && chain.iter().nth_back(1) == Some(&Expr::Text((*it).to_owned()))
                });
                let sign = parser.eat_any(&RELATIONS).or(before)?;
                Some([
                    Expr::Text(sign.to_owned()),
                    parser.operand(Some((&chain, sign)))?,
                ])
            });
            match link {
                Some(link) => chain.extend(link),
                None if chain.len() == 1 => return chain.pop(),
                None => return Some(call("chain", chain)),
            }
        }
    }

    /// Parses terms with commas between them. In `1 ≤ a, b ≤ N` the comma is inside an operand, and
    /// in `1 ≤ a ≤ N, b ≤ M` it ends the chain.
    fn operand(&mut self, after: Option<(&[Expr], &str)>) -> Option<Expr> {
        let mut terms = vec![self.term()?];
        let end = self.next;
        while let Some(term) = self.attempt(|it| {
            it.eat(",")
                .filter(|()| !it.is_meaning)
                .and_then(|()| it.term())
        }) {
            terms.push(term);
        }
        let goes_on = self.attempt(|it| {
            let start = it.next;
            it.eat(",");
            let sign = it.eat_any(&RELATIONS);
            it.next = start;
            sign
        });
        let is_one_operand = after.is_none_or(|(chain, sign)| {
            let is_variable = |it: &Expr| {
                it.all()
                    .any(|it| matches!(it, Expr::Name(..)) || it.is("..."))
            };
            let is_middle = chain.len() == 1 && (!is_variable(&chain[0]) || chain[0].is("-"));
            match goes_on {
                Some(next) => {
                    is_middle
                        && terms.iter().all(is_variable)
                        && next[..].starts_with(|it| sign.starts_with(it))
                }
                None => {
                    sign == "∈" && !terms[0].is("set")
                        || sign == "=" && (terms.len() > 2 || !terms.iter().any(is_variable))
                        || is_middle && terms.iter().all(is_variable)
                }
            }
        });
        if terms.len() > 1 && is_one_operand {
            return Some(call("list", terms));
        }
        self.next = end;
        terms.into_iter().next()
    }

    fn arguments(&mut self) -> Option<Vec<Expr>> {
        let mut arguments = Vec::new();
        let argument = |it: &mut Self| if it.is_meaning { it.chain() } else { it.term() };
        while let Some(next) = self.attempt(argument) {
            arguments.push(next);
            let beside_dots = arguments.last().is_some_and(|it| it.is("..."))
                || self.peek().is_some_and(|it| it.is("..."));
            if self.eat(",").is_none() && !beside_dots {
                break;
            }
        }
        Some(arguments)
    }

    pub(crate) fn term(&mut self) -> Option<Expr> {
        let mut sum = self.attempt(Self::product)?;
        while let Some((op, next)) =
            self.attempt(|it| Some((it.eat_any(&["+", "-"])?, it.product()?)))
        {
            // `a_1 + ... + a_N` is the sum of its last term.
            let has_dots = matches!(sum.parts(), ("+", [_, last]) if last.is("..."));
            sum = if has_dots {
                call("sum", [next])
            } else {
                call(op, [sum, next])
            };
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Expr> {
        if self.eat("-").is_some() {
            return Some(call("-", [Expr::Number(0), self.attempt(Self::product)?]));
        }
        let mut product = self.power()?;
        while let Some((op, next)) = self.attempt(|it| it.next_factor(&product)) {
            product = call(op, [product, next]);
        }
        Some(product)
    }

    fn next_factor(&mut self, product: &Expr) -> Option<(&'static str, Expr)> {
        if let Some(op) = self.eat_any(&["*", "/", "%"]) {
            return Some((op, self.power()?));
        }
        let next = self.peek()?;
        let is_factor =
            next.kind == Kind::Name || ["(", "frac", "⌊", "⌈"].iter().any(|it| next.is(it));
        if next.is_apart || !is_factor || product.is("...") || matches!(product, Expr::Text(_)) {
            return None;
        }
        Some(("*", self.power().filter(|it| !it.is("tuple"))?))
    }

    /// Parses one item of a format, where names side by side are no product.
    pub(crate) fn power(&mut self) -> Option<Expr> {
        let base = self.atom()?;
        Some(
            match self.attempt(|it| it.eat("^").and_then(|()| it.script())) {
                Some(mut exponent) if exponent.len() == 1 => call("^", [base, exponent.remove(0)]),
                Some(_) => return None,
                None => base,
            },
        )
    }

    /// Parses what follows `_` or `^`.
    fn script(&mut self) -> Option<Vec<Expr>> {
        if self.eat("{").is_none() {
            let token = self.peek()?;
            self.next += 1;
            return match token.kind {
                Kind::Name => Some(vec![name(&token.text)]),
                Kind::Number => Some(vec![number(&token.text)?]),
                _ => None,
            };
        }
        let mut parts = self.arguments()?;
        // In `a_{i1}` and `a_{1\ j}`, no comma parts the two subscripts.
        parts.extend(self.attempt(Self::term));
        self.eat("}").filter(|()| !parts.is_empty()).map(|()| parts)
    }

    fn one_script(&mut self) -> Option<Expr> {
        self.script().filter(|it| it.len() == 1)?.pop()
    }

    fn atom(&mut self) -> Option<Expr> {
        let token = self.peek()?;
        self.next += 1;
        let closed =
            |parser: &mut Self, closing| parser.term().filter(|_| parser.eat(closing).is_some());
        match (token.kind, &*token.text) {
            (Kind::Number, text) => number(text),
            (Kind::Literal, text) => Some(Expr::Text(text.to_owned())),
            (Kind::Name, text) => self.named(text),
            (Kind::Word, text) if self.is_meaning => self.named(text),
            (Kind::Word, _) => None,
            (_, "...") => Some(call("...", [])),
            (_, "#") if self.is_meaning => Some(call("#", [self.atom()?])),
            (_, "|") => Some(call("abs", [closed(self, "|")?])),
            (_, "⌊") => rounded(&closed(self, "⌋")?, false),
            (_, "⌈") => rounded(&closed(self, "⌉")?, true),
            (_, "frac") => Some(call("/", [self.one_script()?, self.one_script()?])),
            (_, "∑") => self.sigma(),
            (_, opening @ ("(" | "{" | "[")) => {
                let mut inside = self.arguments().filter(|it| !it.is_empty())?;
                match (opening, self.eat_any(&[")", "}", "]"])?, &inside[..]) {
                    ("(", ")", [_]) | ("{", "}", [_]) => inside.pop(),
                    ("(", ")", _) => Some(call("tuple", inside)),
                    ("{", "}", _) => Some(call("set", inside)),
                    ("[", "]", [_, _]) => Some(call("span", inside)),
                    ("[", ")", [low, end]) => Some(call("span", [low.clone(), end.plus(-1)])),
                    ("[", "]", _) => Some(call("tuple", inside)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn named(&mut self, text: &str) -> Option<Expr> {
        let is_function = self.is_meaning || matches!(text, "min" | "max" | "gcd" | "GCD");
        if is_function && let Some(opening) = self.eat_any(&["(", "{"]) {
            let arguments = self.arguments()?;
            self.eat(if opening == "(" { ")" } else { "}" })?;
            return Some(call(&text.to_lowercase(), arguments));
        }
        let mut text = text.to_owned();
        // A quote that opens no quotation is a prime, as in `T'`.
        while self.peek().is_some_and(|it| it.is("'") && !it.is_apart) && self.is_primed() {
            (text, self.next) = (text + "'", self.next + 1);
        }
        let subscripts = self.attempt(|it| it.eat("_").and_then(|()| it.script()));
        let mut subscripts = subscripts.unwrap_or_default();
        while self.peek().is_some_and(|it| !it.is_apart)
            && let Some(inner) = self.attempt(|it| {
                it.eat("[")
                    .and_then(|()| it.term())
                    .filter(|_| it.eat("]").is_some())
            })
        {
            subscripts.push(inner);
        }
        Some(Expr::Name(text, subscripts))
    }

    fn is_primed(&self) -> bool {
        self.next < 2 || !self.tokens[self.next - 2].is("'")
    }

    /// Parses what follows a summation sign. Its limits are taken to be those of the list.
    fn sigma(&mut self) -> Option<Expr> {
        while self.eat_any(&["_", "^"]).is_some() {
            let braced = self.attempt(|it| {
                it.eat("{")
                    .and_then(|()| it.chain())
                    .and_then(|_| it.eat("}"))
            });
            braced.or_else(|| self.script().map(drop))?;
        }
        Some(call("sum", [self.attempt(Self::product)?]))
    }
}

fn rounded(quotient: &Expr, is_up: bool) -> Option<Expr> {
    let ("/", [top, bottom]) = quotient.parts() else {
        return None;
    };
    let raised = call("+", [top.clone(), bottom.plus(-1)]);
    Some(call(
        "//",
        [if is_up { raised } else { top.clone() }, bottom.clone()],
    ))
}

/// A number such as `12`, `0.5` or `1e-6`, exactly.
fn number(text: &str) -> Option<Expr> {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let places = digits.split_once('.').map_or(0, |it| it.1.len());
    let exponent = i128::from(exponent.parse::<i32>().ok()?) - places as i128;
    let digits = Expr::Number(digits.replace('.', "").parse().ok()?);
    let scale = call("^", [Expr::Number(10), Expr::Number(exponent)]);
    Some(if exponent == 0 {
        digits
    } else {
        call("*", [digits, scale])
    })
}
