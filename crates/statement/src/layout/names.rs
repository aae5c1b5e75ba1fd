//! Finds the field that a name in a formula stands for.

use super::{Kind, Layout, ROOT};
use crate::expr::{Expr, Id, call, name};

/// Whether this is a letter that numbers repetitions, or the mark that folding leaves in its place.
pub(crate) fn is_index(expr: &Expr) -> bool {
    expr.plain_name().is_some_and(|it| {
        matches!(it.trim_end_matches('\''), "i" | "j" | "k") || it.starts_with('#')
    })
}

impl Layout {
    /// The fields that a name may stand for, each with the subscripts that run with its loops.
    pub(crate) fn candidates(&self, expr: &Expr) -> Vec<(Id, Vec<Expr>)> {
        let Expr::Name(wanted, given) = expr else {
            return Vec::new();
        };
        let fitting = |is_exact: bool| -> Vec<_> {
            let fits = |id: Id| {
                let Kind::Field { base, subscripts } = &self.nodes[id].kind else {
                    return None;
                };
                let given = match &given[..] {
                    [one]
                        if subscripts.len() > 1
                            || self.nodes[id].length.is_some() && !subscripts.is_empty() =>
                    {
                        super::fold::two_subscripts(one)
                            .filter(|_| one.constant().is_none())
                            .unwrap_or(given.clone())
                    }
                    _ => given.clone(),
                };
                let mut running = Vec::new();
                for place in 0..given.len().max(subscripts.len()) {
                    match (
                        subscripts.get(place).and_then(Option::as_ref),
                        given.get(place),
                    ) {
                        (Some(fixed), Some(given)) if *fixed == given.simplified() => {}
                        (Some(_), given)
                            if !is_exact && given.is_none_or(|it| it.plain_name().is_some()) => {}
                        (Some(_), _) => return None,
                        (None, given) => running.extend(given.cloned()),
                    }
                }
                (base == wanted).then_some((id, running))
            };
            self.fields().filter_map(fits).collect()
        };
        let mut exact = fitting(true);
        // `x_1` is the field of that name, and no item of `x`.
        if exact.iter().any(|it| it.1.len() < given.len()) {
            exact.retain(|it| it.1.len() < given.len());
        }
        if exact.is_empty() {
            fitting(false)
        } else {
            exact
        }
    }

    /// How many fields have this name, whatever their subscripts.
    pub(crate) fn namesakes(&self, wanted: &str) -> usize {
        let kinds = self.fields().map(|id| &self.nodes[id].kind);
        kinds
            .filter(|it| matches!(it, Kind::Field { base, .. } if base == wanted))
            .count()
    }

    /// Replaces each name by the field that is nearest to the node `anchor`. Other names stay.
    pub(crate) fn resolve(&self, expr: &Expr, anchor: Id) -> Expr {
        expr.rewrite(&|part| {
            let Expr::Name(text, subscripts) = part else {
                return None;
            };
            let nearness = |it: &(Id, Vec<Expr>)| {
                let shared = self.nodes[it.0]
                    .scope
                    .iter()
                    .filter(|it| self.encloses(**it, anchor))
                    .count();
                (it.0 == anchor, shared, it.0 < anchor, it.0)
            };
            // A field called `i` does not make a field of every `i`.
            let is_meant =
                |it: &(Id, Vec<Expr>)| !is_index(part) || self.encloses(self.parent(it.0), anchor);
            if let Some((id, running)) = self
                .candidates(part)
                .into_iter()
                .filter(is_meant)
                .max_by_key(nearness)
            {
                let subscript = |it: &Expr| {
                    it.rewrite(&|it| match it {
                        _ if is_index(it) => Some(it.clone()),
                        Expr::Name(..) => Some(self.resolve(it, anchor)),
                        _ => None,
                    })
                };
                return Some(Expr::Field(id, running.iter().map(subscript).collect()));
            }
            // `HW` is a product if no field has that name.
            let (first, rest) = text
                .split_at_checked(1)
                .filter(|it| (1..=2).contains(&it.1.len()))?;
            let first = self.resolve(&name(first), anchor);
            let beside = first.fields().max().filter(|_| anchor == ROOT);
            let rest = Expr::Name(rest.to_owned(), subscripts.clone());
            let factors = [first, self.resolve(&rest, beside.unwrap_or(anchor))];
            Some(call("*", factors))
                .filter(|it| it.children().iter().all(|it| !matches!(it, Expr::Name(..))))
        })
    }

    /// Resolves the count of the loop `id`, where an index is that of the loop around it.
    pub(super) fn resolve_count(&self, count: &Expr, id: Id) -> Option<Expr> {
        let outer = self.loops(id).pop();
        let count = self.resolve(count, id).rewrite(&|part| match part {
            Expr::Field(field, _) if self.encloses(self.parent(*field), id) => {
                Some(Expr::Field(*field, Vec::new()))
            }
            Expr::Field(field, subscripts) if !subscripts.is_empty() => {
                Some(Expr::Field(*field, vec![Expr::Counter(outer?)]))
            }
            _ if is_index(part) => Some(call(
                "+",
                [Expr::Counter(outer?), self.range(outer?)?.0.plus(-1)],
            )),
            _ if part.is("abs") => {
                Some(call("len", [self.resolve_count(&part.children()[0], id)?]))
            }
            _ => None,
        });
        let is_known = !count
            .all()
            .any(|it| matches!(it, Expr::Name(..) | Expr::Text(_)));
        is_known.then(|| count.simplified())
    }
}
