//! Turns relations into bounds, which a generator meets directly where a rule would make it draw again.

use super::{Model, field};
use crate::expr::{Expr, Id, Linear, call};

/// A bound of a field, and whether it is the upper one.
type Bound = (Id, bool, Expr);

impl Model<'_> {
    /// What a field's bounds limit: its value, or the length of a word.
    pub(crate) fn measure(&self, id: Id) -> Expr {
        if self.domains[id].is_word {
            call("len", [field(id)])
        } else {
            field(id)
        }
    }

    /// Makes `low <= high`, or `low < high`, into bounds of its last field, if that can be done.
    pub(super) fn bound(&mut self, low: &Expr, high: &Expr, is_strict: bool) -> Option<()> {
        for (id, is_upper, bound) in self.solve(low, high, is_strict)? {
            self.side(id, is_upper).push(bound);
        }
        Some(())
    }

    /// Makes `exception or low <= high` into a bound, if the exception is about earlier fields.
    pub(super) fn bound_unless(&mut self, exception: &Expr, relation: &Expr) -> Option<()> {
        let bounds = match relation.parts() {
            ("=", [one, other]) => [
                self.solve(one, other, false)?,
                self.solve(other, one, false)?,
            ]
            .concat(),
            (op @ ("<" | "<="), [low, high]) => self.solve(low, high, op == "<")?,
            _ => return None,
        };
        for (id, is_upper, bound) in bounds {
            let is_before = exception.fields().max() < Some(id) && !self.domains[id].is_word;
            is_before.then(|| {
                self.domains[id]
                    .unless
                    .push((exception.clone(), is_upper, bound))
            })?;
        }
        Some(())
    }

    pub(super) fn side(&mut self, id: Id, is_upper: bool) -> &mut Vec<Expr> {
        let domain = &mut self.domains[id];
        if is_upper {
            &mut domain.highs
        } else {
            &mut domain.lows
        }
    }

    pub(super) fn solve(&self, low: &Expr, high: &Expr, is_strict: bool) -> Option<Vec<Bound>> {
        let times = |one: &Expr, other: &Expr| call("*", [one.clone(), other.clone()]);
        let each = |pairs: Vec<[Expr; 2]>| {
            Some(
                pairs
                    .iter()
                    .map(|[low, high]| self.solve(low, high, is_strict))
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            )
        };
        let id = low.fields().chain(high.fields()).max()?;
        let (places, wanted) = (self.domains[id].places, self.measure(id));
        match (low.parts(), high.parts()) {
            (("max", all), _) if all.len() > 1 => {
                return each(all.iter().map(|it| [it.clone(), high.clone()]).collect());
            }
            (_, ("min", all)) if all.len() > 1 => {
                return each(all.iter().map(|it| [low.clone(), it.clone()]).collect());
            }
            (("abs", [inner]), _) => {
                return each(vec![
                    [inner.clone(), high.clone()],
                    [Expr::Number(0).minus(high), inner.clone()],
                ]);
            }
            _ if places > 0 => {
                let is_upper = *low == wanted;
                let scaled = times(
                    if is_upper { high } else { low },
                    &Expr::Number(10_i128.pow(places)),
                )
                .constant()?;
                let bound = Expr::Number(scaled)
                    .plus(i128::from(is_strict) * if is_upper { -1 } else { 1 });
                return (is_upper || *high == wanted).then(|| vec![(id, is_upper, bound)]);
            }
            (("/", [top, bottom]), _) if bottom.constant() > Some(0) => {
                return each(vec![[top.clone(), times(high, bottom)]]);
            }
            (_, (op @ ("/" | "//"), [top, bottom]))
                if self.is_at_most(&Expr::Number(1), bottom) && (op == "/" || !is_strict) =>
            {
                if let Some(bounds) = each(vec![[times(low, bottom), top.clone()]]) {
                    return Some(bounds);
                }
            }
            _ => {}
        }
        // Now `factor * term + rest >= 0`, where only the term has the field.
        let mut rest = Linear::of(&call("-", [high.clone(), low.plus(i128::from(is_strict))]))?;
        let has_field = |it: &(Expr, i128)| it.0.fields().any(|it| it == id);
        let (term, factor) = rest.terms.remove(rest.terms.iter().position(has_field)?);
        if rest.terms.iter().any(has_field)
            || low
                .fields()
                .chain(high.fields())
                .any(|it| self.domains[it].places > 0)
        {
            return None;
        }
        let (rest, size) = (rest.to_expr(), Expr::Number(factor.checked_abs()?));
        let divisor = match term.parts() {
            _ if term == wanted => size,
            ("*", [one, other] | [other, one])
                if *one == wanted
                    && factor < 0
                    && other.fields().all(|it| it < id)
                    && self.is_at_most(&Expr::Number(1), other) =>
            {
                times(&size, other).simplified()
            }
            _ => return None,
        };
        let top = if factor < 0 {
            rest
        } else {
            divisor.plus(-1).minus(&rest)
        };
        let bound = if divisor == Expr::Number(1) {
            top
        } else {
            call("//", [top, divisor]).simplified()
        };
        Some(vec![(id, factor < 0, bound)])
    }

    /// Whether the bounds so far prove `low <= high`.
    pub(crate) fn is_at_most(&self, low: &Expr, high: &Expr) -> bool {
        self.is_natural(&call("-", [high.clone(), low.clone()]), &mut 200)
    }

    /// Replaces the last field by each of its bounds in turn, in at most so many steps.
    fn is_natural(&self, expr: &Expr, steps: &mut u32) -> bool {
        let Some(sum) = Linear::of(expr).filter(|_| *steps > 0) else {
            return false;
        };
        *steps -= 1;
        let last = |it: &&(Expr, i128)| {
            if let Expr::Counter(id) = it.0 {
                Some(id)
            } else {
                it.0.fields().max()
            }
        };
        let Some(entry @ (term, factor)) = sum.terms.iter().max_by_key(last) else {
            return sum.constant >= 0;
        };
        let bounds = match (term, last(&entry)) {
            (Expr::Counter(_), _) if *factor > 0 => vec![Expr::Number(1)],
            (Expr::Counter(id), _) => Vec::from_iter(self.layout.range(*id).map(|it| it.1.clone())),
            (_, Some(id)) if *term == self.measure(id) && self.domains[id].extras.is_empty() => {
                if *factor > 0 {
                    self.domains[id].lows.clone()
                } else {
                    self.domains[id].highs.clone()
                }
            }
            // A quotient grows with what is divided, as in `N/2`.
            (_, Some(id))
                if matches!(term.parts(), ("/" | "//", [it, Expr::Number(1..)]) if *it == self.measure(id))
                    && self.domains[id].extras.is_empty() =>
            {
                let domain = &self.domains[id];
                let sides = if *factor > 0 {
                    &domain.lows
                } else {
                    &domain.highs
                };
                let (op, divisor) = (term.parts().0, &term.children()[1]);
                sides
                    .iter()
                    .map(|it| call(op, [it.clone(), divisor.clone()]))
                    .collect()
            }
            _ => Vec::new(),
        };
        let without = sum
            .to_expr()
            .minus(&call("*", [Expr::Number(*factor), term.clone()]));
        bounds.into_iter().any(|it| {
            self.is_natural(
                &call(
                    "+",
                    [without.clone(), call("*", [Expr::Number(*factor), it])],
                ),
                steps,
            )
        })
    }
}
