//! Facts about the values of one field: its letters, its listed values, its decimal places.

use super::{Domain, Model, field};
use crate::expr::{Expr, Id, call};
use crate::layout::{Node, is_index};
use crate::regex;

/// What the samples show of a field: whether it is a word, or a decimal.
pub(super) fn first_domain(node: &Node) -> Domain {
    let is_number = |text: &String| regex!(r"^-?(?:0|[1-9]\d{0,19})(?:\.\d+)?$").is_match(text);
    let places = node
        .seen
        .iter()
        .filter_map(|it| it.split_once('.'))
        .map(|it| it.1.len() as u32);
    let is_word = node.length.is_some() || !node.seen.iter().all(is_number);
    Domain {
        is_word,
        places: places.max().filter(|_| !is_word).unwrap_or(0).min(18),
        lows: Vec::from_iter(node.length.clone()),
        highs: Vec::from_iter(node.length.clone()),
        ..Domain::default()
    }
}

/// For a power that is too large for a field, how many digits the numbers below it may have.
pub(super) fn digits_of(bound: &Expr) -> Option<i128> {
    let ("^", [base, exponent]) = bound.parts() else {
        return None;
    };
    let digits = (base.constant()? as f64).log10() * exponent.constant()? as f64;
    (digits >= 20.0).then_some(digits as i128)
}

/// A list of values as a condition, for when it is about one item alone.
pub(super) fn as_condition(fact: &Expr) -> Option<Expr> {
    let (op @ ("among" | "without"), [subject, values @ ..]) = fact.parts() else {
        return None;
    };
    let is = |value: &Expr| match value.parts() {
        ("span", [low, high]) => call(
            "and",
            [
                call("<=", [low.clone(), subject.clone()]),
                call("<=", [subject.clone(), high.clone()]),
            ],
        ),
        _ => call("=", [subject.clone(), value.clone()]),
    };
    let any = call("or", values.iter().map(is).collect::<Vec<_>>());
    Some(if op == "among" {
        any
    } else {
        call("not", [any])
    })
}

/// The field, if this means all of its values or all of its letters, and whether it is the letters.
pub(super) fn whole_field(subject: &Expr) -> Option<(Id, bool)> {
    let is_any = |subscripts: &[Expr]| {
        let is_free = |(place, it): (usize, &Expr)| {
            it.plain_name().is_some() && !subscripts[..place].contains(it)
        };
        subscripts.iter().enumerate().all(is_free)
    };
    match (subject, subject.parts()) {
        (Expr::Field(id, subscripts), _) => is_any(subscripts).then_some((*id, false)),
        (_, ("letter", [Expr::Field(id, subscripts), place])) => {
            is_any(&[&subscripts[..], std::slice::from_ref(place)].concat()).then_some((*id, true))
        }
        _ => None,
    }
}

impl Model<'_> {
    pub(super) fn describe(&mut self, how: &str, subject: &Expr, values: &[Expr]) -> Option<()> {
        let (id, is_letter) = whole_field(subject)?;
        match (how, values) {
            ("word", _) => self.domains[id].is_word = true,
            ("prime", _) if !self.domains[id].is_word => self.domains[id].is_prime = true,
            ("places", [places]) => {
                self.domains[id].places = u32::try_from(places.constant()?)
                    .ok()
                    .filter(|it| *it <= 18)?
            }
            ("among" | "without", _)
                if is_letter
                    || self.domains[id].is_word
                    || self.layout.nodes[id].seen.is_empty()
                        && values.iter().any(|it| matches!(it, Expr::Text(_))) =>
            {
                let texts = self.texts(values)?;
                // What is said of `s_i` is said of whole words, if no one letter could be among them.
                let is_of_words = texts.iter().any(|it| it.chars().count() > 1);
                let is_of_letters = is_letter
                    || !is_of_words && self.layout.nodes[id].seen.iter().any(|it| it.len() > 1);
                let domain = &mut self.domains[id];
                domain.is_word = true;
                if !is_of_letters
                    || is_of_words
                        && self.layout.nodes[id]
                            .seen
                            .iter()
                            .all(|it| texts.contains(it))
                {
                    domain.listed = Some(texts).filter(|_| how == "among");
                    return domain.listed.as_ref().map(drop);
                }
                let mut letters: Vec<char> = texts.iter().flat_map(|it| it.chars()).collect();
                if how == "without" || domain.letters.is_some() {
                    let known = domain
                        .letters
                        .clone()
                        .unwrap_or_else(|| ('0'..='9').collect());
                    letters = known
                        .into_iter()
                        .filter(|it| letters.contains(it) == (how == "among"))
                        .collect();
                }
                domain.letters = Some(letters);
            }
            ("among", [span]) if let ("span", [low, high]) = span.parts() => {
                for ends in [
                    [self.number(low)?, subject.clone()],
                    [subject.clone(), self.number(high)?],
                ] {
                    self.condition(&call("<=", ends), &[])?;
                }
            }
            ("among", [extra, span]) if let ("span", [_, _]) = span.parts() => {
                self.describe(how, subject, std::slice::from_ref(span))?;
                let extra = self.number(extra)?;
                self.domains[id].extras.push(extra);
            }
            ("among", [low, .., dots, high]) if dots.is("...") => {
                return self.describe(how, subject, &[call("span", [low.clone(), high.clone()])]);
            }
            ("among", _) => {
                let numbers = values
                    .iter()
                    .map(|it| self.number(it)?.constant())
                    .collect::<Option<Vec<_>>>()?;
                let (low, high) = (*numbers.iter().min()?, *numbers.iter().max()?);
                let domain = &mut self.domains[id];
                domain.lows.push(Expr::Number(low));
                domain.highs.push(Expr::Number(high));
                if high.checked_sub(low)? >= numbers.len() as i128 {
                    domain.listed = Some(numbers.iter().map(i128::to_string).collect());
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Lists the powers of a base, or of 2, that lie within a field's constant bounds.
    pub(super) fn powers(&mut self, subject: &Expr, base: Option<&Expr>) -> Option<()> {
        let base = base
            .map_or(Some(2), |it| self.number(it)?.constant())
            .filter(|it| *it > 1)?;
        let domain = &mut self.domains[whole_field(subject)?.0];
        let [lows, highs] = [&domain.lows, &domain.highs]
            .map(|all| all.iter().map(Expr::constant).collect::<Option<Vec<_>>>());
        let range = lows?.into_iter().max()?..=highs?.into_iter().min()?;
        let powers = std::iter::successors(Some(1), |it: &i128| it.checked_mul(base))
            .filter(|it| range.contains(it));
        domain.listed = Some(powers.map(|it| it.to_string()).collect());
        Some(())
    }

    /// Says that a number has so many digits. It is kept as a word if it may be too large for a field.
    pub(super) fn digits(&mut self, subject: &Expr, count: &Expr) -> Option<()> {
        let (id, _) = whole_field(subject)?;
        let domain = &mut self.domains[id];
        let mut ends = [count.clone(), count.clone()];
        match count
            .constant()
            .filter(|it| (1..19).contains(it) && !domain.is_word)
        {
            Some(count) => {
                ends =
                    [10_i128.pow(count as u32 - 1), 10_i128.pow(count as u32) - 1].map(Expr::Number)
            }
            None => (domain.is_word, domain.letters) = (true, Some(('0'..='9').collect())),
        }
        let ([low, high], measure) = (ends, self.measure(id));
        self.bound(&low, &measure, false)
            .and_then(|()| self.bound(&measure, &high, false))?;
        if self.domains[id].is_word {
            self.bound_digits(&Expr::Number(1), subject, false)
        } else {
            Some(())
        }
    }

    /// A value as a number, though it may be written as a literal.
    pub(super) fn number(&self, value: &Expr) -> Option<Expr> {
        match value {
            Expr::Text(text) => text.parse().ok().map(Expr::Number),
            _ => Some(value.clone()),
        }
    }

    /// The values as texts, with each span and each run of dots written out.
    pub(super) fn texts(&self, values: &[Expr]) -> Option<Vec<String>> {
        let mut texts = Vec::new();
        for (place, value) in values.iter().enumerate() {
            let ends = match value.parts() {
                ("span", [low, high]) => [low, high],
                ("...", _) => [values.get(place.checked_sub(1)?)?, values.get(place + 1)?],
                _ => {
                    texts.push(self.text_of(value)?);
                    continue;
                }
            };
            let [low, high] = ends.map(|it| {
                self.text_of(it)?
                    .parse::<char>()
                    .ok()
                    .filter(char::is_ascii)
            });
            texts.extend((low?..=high?).map(String::from));
        }
        let is_new = |it: &(usize, &String)| !texts[..it.0].contains(it.1);
        Some(
            texts
                .iter()
                .enumerate()
                .filter(is_new)
                .map(|it| it.1.clone())
                .collect(),
        )
    }

    /// Applies a relation between a constant and a number that is kept as a word, or one of its digits.
    pub(super) fn bound_digits(&mut self, low: &Expr, high: &Expr, is_strict: bool) -> Option<()> {
        let is_upper = low.fields().next().is_some();
        let (subject, bound) = if is_upper { (low, high) } else { (high, low) };
        let (id, is_letter) = whole_field(subject)?;
        let digits = bound.all().find_map(digits_of).filter(|_| is_upper);
        let value = bound
            .constant()
            .map(|it| it.saturating_add(i128::from(is_strict) * if is_upper { -1 } else { 1 }));
        let (domain, first) = (
            &mut self.domains[id],
            call("letter", [field(id), Expr::Number(1)]),
        );
        let (scope, is_no_zero) = (
            self.layout.parent(id),
            call("!=", [first, Expr::Text("0".into())]),
        );
        if is_letter
            || subject.children().last().is_some_and(is_index)
                && self.layout.nodes[id].length.is_some()
        {
            let (value, letters) = (
                value.filter(|_| domain.is_word || is_letter)?,
                domain.letters.get_or_insert_with(|| ('0'..='9').collect()),
            );
            letters.retain(|it| {
                it.to_digit(10).is_some_and(|it| {
                    if is_upper {
                        i128::from(it) <= value
                    } else {
                        i128::from(it) >= value
                    }
                })
            });
            domain.is_word = true;
        } else if let Some(digits) =
            digits.filter(|_| domain.letters.as_ref().is_none_or(|it| it.contains(&'9')))
        {
            (domain.is_word, domain.is_long_number) = (true, true);
            domain.letters.get_or_insert_with(|| ('0'..='9').collect());
            domain.highs.push(Expr::Number(digits));
        } else {
            match value.filter(|_| {
                !is_upper && domain.letters.iter().flatten().any(char::is_ascii_digit)
            })? {
                0 => self.require(
                    scope,
                    call(
                        "or",
                        [
                            call("=", [call("len", [field(id)]), Expr::Number(1)]),
                            is_no_zero,
                        ],
                    ),
                ),
                value => {
                    let length = value.to_string().len()
                        + usize::from(!value.to_string().trim_end_matches('0').eq("1"));
                    domain.lows.push(Expr::Number(length as i128));
                    self.require(scope, is_no_zero);
                }
            }
        }
        Some(())
    }
}
