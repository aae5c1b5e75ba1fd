//! Finishes the bounds of all fields, once every fact is applied.

use super::{Model, field};
use crate::expr::{Expr, Id, call};

impl Model<'_> {
    /// Adds the bounds that follow from others, and drops those that others make needless.
    /// From `r: l..N` follows `l <= N`.
    pub(crate) fn settle(&mut self) {
        let fields: Vec<Id> = self.layout.fields().collect();
        for &id in fields.iter().rev() {
            self.join_exceptions(id);
            let domain = &mut self.domains[id];
            if domain.is_word && domain.lows.is_empty() {
                domain.lows.push(Expr::Number(1));
            }
            let (lows, highs, is_plain) = (
                domain.lows.clone(),
                domain.highs.clone(),
                domain.extras.is_empty() && domain.places == 0,
            );
            for (low, high) in lows
                .iter()
                .flat_map(|low| highs.iter().map(move |high| (low, high)))
                .filter(|_| is_plain)
            {
                let [low, high] = [low, high].map(|it| {
                    it.rewrite(&|it| {
                        if let Expr::Field(id, _) = it {
                            Some(field(*id))
                        } else {
                            None
                        }
                    })
                });
                let implied = self
                    .solve(&low, &high, false)
                    .filter(|_| !self.is_at_most(&low, &high));
                for (other, is_upper, bound) in implied.into_iter().flatten() {
                    // A loop may run no time at all, so its bounds prove nothing of the fields before it.
                    let is_sure = self.layout.parent(other) == self.layout.parent(id);
                    let is_known = !bound.all().any(
                        |it| matches!(it, Expr::Counter(id) if !self.layout.encloses(*id, other)),
                    );
                    if is_known && (is_sure || self.side(other, is_upper).is_empty()) {
                        self.side(other, is_upper).push(bound);
                    }
                }
            }
        }
        self.rules
            .clone()
            .iter()
            .for_each(|it| self.bound_by_rule(&it.1));
        for (id, is_upper) in fields.into_iter().flat_map(|id| [(id, false), (id, true)]) {
            let mut kept: Vec<Expr> = Vec::new();
            for bound in std::mem::take(self.side(id, is_upper)) {
                let is_tighter = |one: &Expr, other: &Expr| {
                    if is_upper {
                        self.is_at_most(one, other)
                    } else {
                        self.is_at_most(other, one)
                    }
                };
                if !kept.iter().any(|it| is_tighter(it, &bound)) {
                    kept.retain(|it| !is_tighter(&bound, it));
                    kept.push(bound);
                }
            }
            *self.side(id, is_upper) = kept;
        }
    }

    /// Joins a field's bounds that have exceptions. Where none of them holds, the first still does.
    fn join_exceptions(&mut self, id: Id) {
        for (exception, is_upper, bound) in std::mem::take(&mut self.domains[id].unless) {
            let side = self.side(id, is_upper);
            let joined = match (side.pop(), exception.parts()) {
                (Some(other), _) if other == bound => bound,
                (Some(other), ("!=", sides)) => call("if", [call("=", sides), bound, other]),
                (Some(other), _) => call("if", [exception.clone(), other, bound]),
                (None, _) => bound,
            };
            side.push(joined);
        }
    }

    /// Gives a field that lacks a bound the one that follows from a rule such as `sum(a) <= N`.
    fn bound_by_rule(&mut self, rule: &Expr) {
        let (op @ ("<" | "<=" | "="), [one, other]) = rule.parts() else {
            return;
        };
        let sides = [
            (one, other, true),
            (other, one, false),
            (one, other, false),
            (other, one, true),
        ];
        for (side, limit, is_upper) in sides.into_iter().take(if op == "=" { 4 } else { 2 }) {
            let (Some(id), Some(limit)) = (
                side.fields().next(),
                self.extreme(limit, is_upper).and_then(|it| it.constant()),
            ) else {
                continue;
            };
            let mut limited = Vec::from_iter((*side == self.measure(id)).then_some(id));
            // A limit on a sum is one on its terms, and on their number if each is at least 1.
            if is_upper && (side.is("len") || side.is("sum") && side.children() == [field(id)]) {
                let count = self
                    .layout
                    .range(self.layout.parent(id))
                    .and_then(|it| it.1.fields().next());
                limited.extend(
                    [id].into_iter().chain(
                        count.filter(|_| self.is_at_most(&Expr::Number(1), &self.measure(id))),
                    ),
                );
            }
            for id in limited {
                if self.side(id, is_upper).is_empty() {
                    self.side(id, is_upper).push(Expr::Number(limit));
                }
            }
        }
    }

    /// The greatest or least value that a term of values that are not negative can have.
    fn extreme(&self, expr: &Expr, is_upper: bool) -> Option<Expr> {
        let each = |all: &[Expr]| {
            all.iter()
                .filter_map(|it| self.extreme(it, is_upper)?.constant())
                .collect::<Vec<_>>()
        };
        Some(match (expr, expr.parts()) {
            (Expr::Field(id, _), _) | (_, ("len", [Expr::Field(id, _)])) if is_upper => {
                Expr::Number(each(&self.domains[*id].highs).into_iter().min()?)
            }
            (Expr::Field(id, _), _) | (_, ("len", [Expr::Field(id, _)])) => {
                Expr::Number(each(&self.domains[*id].lows).into_iter().max()?)
            }
            (_, ("sum", [term])) => {
                let count = self
                    .layout
                    .range(self.layout.parent(term.fields().max()?))?
                    .1;
                self.extreme(&call("*", [term.clone(), count.clone()]), is_upper)?
            }
            (_, (op, [left, right])) => call(
                op,
                [
                    self.extreme(left, is_upper)?,
                    self.extreme(right, is_upper != matches!(op, "-" | "/" | "//"))?,
                ],
            ),
            _ => Expr::Number(expr.constant()?),
        })
    }
}
