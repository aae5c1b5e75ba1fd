//! Knows the relations that spell out a named rule, as `a_i ≠ a_j` does `distinct(a)`.

use super::Model;
use super::values::{digits_of, whole_field};
use crate::expr::{Expr, call, name};
use crate::layout::is_index;

impl Model<'_> {
    /// Applies a condition that has the shape of a named rule, or is about digits.
    pub(super) fn of_shape(&mut self, fact: &Expr) -> Option<Option<()>> {
        let differences: Vec<&Expr> = if fact.is("or") {
            fact.children().iter().collect()
        } else {
            vec![fact]
        };
        let keys = differences.iter().map(|it| {
            if let ("!=", [one, other]) = it.parts() {
                same_key(one, other)
            } else {
                None
            }
        });
        if let Some(keys) = keys.collect::<Option<Vec<_>>>() {
            let is_unordered = fact.all().any(|it| it.is("set"));
            return Some(self.of_lists(
                if is_unordered { "simple" } else { "distinct" },
                &[call("tuple", keys.concat())],
            ));
        }
        // `a_i ≠ a_j` unless they are -1, or 0.
        if let [exceptions @ .., last] = &differences[..]
            && let ("!=", [one, other]) = last.parts()
            && let Some([Expr::Field(id, _)]) = same_key(one, other).as_deref()
            && let Some(("=", [_, blank @ Expr::Number(..=0)])) = exceptions
                .first()
                .map(|it| it.rewrite(&|it| it.constant().map(Expr::Number)))
                .as_ref()
                .map(Expr::parts)
            && exceptions.iter().all(|it| {
                it.is("=")
                    && it.fields().eq([*id])
                    && it.children()[1].constant() == blank.constant()
            })
        {
            let (high, at_most_once) = (
                self.domains[*id].highs.first().cloned(),
                [name("it"), Expr::Text("<=".into()), Expr::Number(1)],
            );
            return Some(high.and_then(|high| {
                self.occurs(
                    &[*id],
                    [&blank.plus(1), &high],
                    &call("chain", at_most_once),
                )
            }));
        }
        if let ("!=", [one, other]) = fact.parts()
            && let ("tuple", [second, first]) = other.parts()
            && let Some(ends) = same_key(one, &call("tuple", [first.clone(), second.clone()]))
        {
            return Some(self.of_lists("simple", &[call("tuple", ends)]));
        }
        let (op, [one, other]) = fact.parts() else {
            return None;
        };
        let indices = |side: &Expr| {
            side.all()
                .filter(|it| is_index(it))
                .take(1)
                .cloned()
                .collect::<Vec<_>>()
        };
        let are_unrelated =
            matches!((&indices(one)[..], &indices(other)[..]), ([i], [j]) if i != j);
        let is_distinct = |side: &Expr| {
            self.rules
                .iter()
                .any(|it| it.1.is("distinct") && it.1.fields().eq(side.fields()))
        };
        let is_word = |it: &Expr| {
            whole_field(it).is_some_and(|(id, is_letter)| is_letter || self.domains[id].is_word)
        };
        let is_long = other.all().any(|it| digits_of(it).is_some());
        match (op, one, other) {
            ("=", ..)
                if one == other
                    || matches!((one, other), (Expr::Field(id, at), Expr::Field(same, _)) if id == same && at.is_empty()) =>
            {
                Some(Some(()))
            }
            ("!=", ..) if are_unrelated && is_distinct(one) && is_distinct(other) => {
                self.rules.retain(|it| {
                    !it.1.is("distinct")
                        || !fact
                            .children()
                            .iter()
                            .any(|side| it.1.fields().eq(side.fields()))
                });
                Some(self.of_lists("distinct", fact.children()))
            }
            ("<" | "<=", ..)
                if is_word(one) || is_word(other) || is_long && whole_field(one).is_some() =>
            {
                Some(self.bound_digits(one, other, op == "<"))
            }
            ("<" | "<=", Expr::Field(id, at), Expr::Field(same, next))
                if id == same && at.len() == next.len() && !at.is_empty() =>
            {
                let (place, next) = (&at[at.len() - 1], &next[at.len() - 1]);
                let order = match next
                    .minus(place)
                    .constant()
                    .or((*next == name("j")).then_some(1))
                    .filter(|_| place.all().any(is_index))?
                {
                    1 => "ascending",
                    -1 => "descending",
                    _ => return None,
                };
                let list = [Expr::Field(*id, vec![name("#j")])];
                Some(self.of_lists(order, &list).and_then(|()| {
                    if op == "<" {
                        self.of_lists("distinct", &list)
                    } else {
                        Some(())
                    }
                }))
            }
            ("!=", Expr::Field(..), Expr::Field(..)) if is_word(one) => {
                Some(self.of_lists("distinct", fact.children()))
            }
            ("!=" | "=", ..)
                if one.is("tuple")
                    && other.is("tuple")
                    && one.children().len() == other.children().len() =>
            {
                let pairs = one
                    .children()
                    .iter()
                    .zip(other.children())
                    .map(|(one, other)| call(op, [one.clone(), other.clone()]));
                Some(self.condition(
                    &call(
                        if op == "=" { "and" } else { "or" },
                        pairs.collect::<Vec<_>>(),
                    ),
                    &[],
                ))
            }
            _ => None,
        }
    }
}

/// The fields of `(a_i, b_i)` and `(a_j, b_j)`: two sides that differ only in their indices.
fn same_key(one: &Expr, other: &Expr) -> Option<Vec<Expr>> {
    match (one, other) {
        (Expr::Field(id, at), Expr::Field(same, others)) if id == same && at != others => {
            let differing = at
                .iter()
                .zip(others)
                .skip_while(|it| it.0 == it.1)
                .map(|it| it.0.clone());
            at.iter()
                .chain(others)
                .all(|it| it.plain_name().is_some())
                .then(|| vec![Expr::Field(*id, differing.collect())])
        }
        _ if (one.is("tuple") || one.is("set"))
            && one.children().len() == other.children().len() =>
        {
            let keys = one
                .children()
                .iter()
                .zip(other.children())
                .map(|(one, other)| same_key(one, other));
            Some(keys.collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}
