//! Words a condition on items such as `a_i`: by the present values of its fields where it can, and
//! otherwise as an `all` over its indices.

use super::{Model, field};
use crate::expr::{Expr, Id, call, name};
use crate::formula::RELATIONS;
use crate::layout::is_index;

impl Model<'_> {
    /// Words a condition by the present values of its fields, as seen from the last of them. That
    /// field's block is returned too.
    pub(super) fn of_present_values(&self, fact: &Expr) -> Option<(Id, Expr)> {
        let (layout, mut uses) = (self.layout, Vec::new());
        outside_totals(fact, &mut uses);
        let fields = uses.iter().filter_map(|it| {
            if let Expr::Field(id, at) = it {
                Some((*id, at))
            } else {
                None
            }
        });
        let totals = uses.iter().filter_map(|it| {
            if let ("within", [Expr::Counter(scope), _]) = it.parts() {
                Some(*scope)
            } else {
                None
            }
        });
        let last = fields.max_by_key(|it| it.0);
        let scopes = totals.chain(last.map(|it| layout.parent(it.0)));
        let scope = scopes.max_by_key(|it| layout.nodes[*it].scope.len())?;
        // Each index stands for one of the last field's loops. With none written, `i` is the innermost.
        let mut indices = Vec::new();
        if let Some((id, at)) = last.filter(|it| it.1.iter().all(|it| it.plain_name().is_some())) {
            let at = if at.is_empty() {
                vec![name("i")]
            } else {
                at.clone()
            };
            indices.extend(at.into_iter().rev().zip(layout.loops(id).into_iter().rev()));
        }
        let counter = |index: &Expr| {
            let (_, of) = indices.iter().find(|it| it.0 == *index)?;
            Some(call("+", [Expr::Counter(*of), layout.range(*of)?.0.plus(-1)]).simplified())
        };
        let present = fact.rewrite(&|part| match part {
            Expr::Field(id, at) => {
                let inner = |it: &Expr| {
                    if let Expr::Field(id, _) = it {
                        Some(field(*id))
                    } else {
                        counter(it)
                    }
                };
                let at: Vec<Expr> = at.iter().map(|it| it.rewrite(&inner)).collect();
                let item = self.item(*id, &at)?;
                let mut loops = layout.loops(*id).into_iter().rev();
                let is_present = item
                    .children()
                    .iter()
                    .rev()
                    .all(|it| loops.next().map(Expr::Counter).as_ref() == Some(it));
                Some(
                    if is_present && layout.encloses(layout.parent(*id), scope) {
                        field(*id)
                    } else if at.is_empty() {
                        name("#")
                    } else {
                        item
                    },
                )
            }
            _ if part.is("within") => Some(part.clone()),
            _ => counter(part),
        });
        let is_known = !present.all().any(|it| matches!(it, Expr::Name(..)));
        let items = present
            .all()
            .filter(|it| matches!(it, Expr::Field(_, at) if !at.is_empty()));
        // An item of a loop that is still running may be missing.
        let looks_ahead = items.into_iter().any(|it| {
            it.fields()
                .next()
                .is_some_and(|id| layout.encloses(layout.parent(id), scope))
        });
        match (is_known, looks_ahead) {
            (true, false) => Some((scope, present)),
            _ => None,
        }
    }

    /// An item of a field, with its subscripts counted from 1.
    fn item(&self, id: Id, subscripts: &[Expr]) -> Option<Expr> {
        let loops = self.layout.loops(id);
        let pairs = subscripts
            .iter()
            .zip(&loops[loops.len().checked_sub(subscripts.len())?..]);
        let counted = pairs.map(|(at, of)| Some(at.minus(self.layout.range(*of)?.0).plus(1)));
        Some(Expr::Field(id, counted.collect::<Option<_>>()?))
    }

    /// The indices of a condition, each with the values for which all its items are there.
    pub(super) fn indices(&self, fact: &Expr, others: &[&Expr]) -> Option<Vec<Index>> {
        let (mut indices, mut uses) = (Vec::<Index>::new(), Vec::new());
        outside_totals(fact, &mut uses);
        for part in uses {
            let ranges: Vec<(&Expr, Expr, Expr)> = match (part, part.parts()) {
                (Expr::Field(id, at), _) => {
                    let loops = self
                        .layout
                        .loops(*id)
                        .into_iter()
                        .rev()
                        .filter_map(|it| self.layout.range(it));
                    at.iter()
                        .rev()
                        .zip(loops)
                        .map(|(at, (first, count))| {
                            (
                                at,
                                first.clone(),
                                count.minus(&Expr::Number(1).minus(first)),
                            )
                        })
                        .collect()
                }
                (_, ("letter", [Expr::Field(id, at), place])) => {
                    let fixed = self.domains[*id]
                        .highs
                        .iter()
                        .find(|it| self.domains[*id].lows.contains(it));
                    vec![(
                        place,
                        Expr::Number(1),
                        fixed
                            .cloned()
                            .filter(|_| !at.is_empty())
                            .unwrap_or(call("len", [field(*id)])),
                    )]
                }
                _ => Vec::new(),
            };
            for (at, low, high) in ranges {
                let Some(index) = at.all().find(|it| it.plain_name().is_some()).filter(|_| {
                    !at.all()
                        .any(|it| matches!(it, Expr::Field(_, at) if !at.is_empty()))
                }) else {
                    continue;
                };
                let shift = at.minus(index);
                if !indices.iter().any(|it| it.name == *index) {
                    indices.push(Index {
                        name: index.clone(),
                        low: low.minus(&shift),
                        high: high.minus(&shift),
                        is_narrowed: false,
                    });
                }
                let known = indices.iter_mut().find(|it| it.name == *index)?;
                known.narrow(&low.minus(&shift), &high.minus(&shift));
            }
        }
        let anchor = fact.fields().max()?;
        for range in others
            .iter()
            .filter(|it| is_range_of_index(it, others))
            .map(|it| self.layout.resolve(it, anchor))
        {
            let (op @ ("<" | "<="), [low, high]) = range.parts() else {
                continue;
            };
            let gap = i128::from(op == "<");
            for index in &mut indices {
                let before = (index.low.clone(), index.high.clone());
                if *high == index.name {
                    index.narrow(&low.plus(gap), &before.1);
                } else if *low == index.name {
                    index.narrow(&before.0, &high.plus(-gap));
                }
                index.is_narrowed |= before != (index.low.clone(), index.high.clone());
            }
        }
        Some(indices)
    }

    /// Makes a rule on single items.
    pub(super) fn for_all(&mut self, fact: &Expr, others: &[&Expr]) -> Option<()> {
        let layout = self.layout;
        // A list that is named with no subscript stands for each of its items.
        let fact = fact.rewrite(&|it| match it {
            Expr::Field(id, at) if at.is_empty() && layout.is_list(layout.parent(*id)) => {
                Some(Expr::Field(*id, vec![name("i")]))
            }
            _ => it.is("within").then(|| it.clone()),
        });
        let (indices, mut uses) = (self.indices(&fact, others)?, Vec::new());
        outside_totals(&fact, &mut uses);
        // Two indices that no item has together would make the rule take quadratic time.
        let has_all = |item: &&Expr| {
            indices
                .iter()
                .all(|index| item.all().any(|it| *it == index.name))
        };
        uses.iter()
            .copied()
            .filter(|it| matches!(it, Expr::Field(..)) || it.is("letter"))
            .find(has_all)?;
        let outside = |it: &&Expr| match it {
            Expr::Field(id, at) => Some(
                layout
                    .loops(*id)
                    .iter()
                    .rev()
                    .take(at.len())
                    .next_back()
                    .map_or(layout.parent(*id), |it| layout.parent(*it)),
            ),
            _ => None,
        };
        let scope = uses
            .iter()
            .filter_map(outside)
            .max_by_key(|it| layout.nodes[*it].scope.len())?;
        let mut rule = self.with_items(&fact)?;
        if !indices.is_empty() {
            let ranges = indices
                .iter()
                .map(|it| call("index", [it.name.clone(), it.low.clone(), it.high.clone()]));
            rule = call("all", ranges.chain([rule]).collect::<Vec<_>>());
        }
        let is_bound = |it: &Expr| {
            !matches!(it, Expr::Name(..)) || indices.iter().any(|index| index.name == *it)
        };
        let is_known = rule.all().all(is_bound);
        is_known.then(|| self.require(scope, rule))
    }

    fn with_items(&self, expr: &Expr) -> Option<Expr> {
        let inner = || {
            expr.children()
                .iter()
                .map(|it| self.with_items(it))
                .collect::<Option<Vec<_>>>()
        };
        match (expr, expr.parts()) {
            (Expr::Field(id, _), _) => self.item(*id, &inner()?),
            (_, ("within", [_, total])) => Some(total.clone()),
            _ => Some(expr.with_children(inner()?)),
        }
    }
}

pub(super) struct Index {
    name: Expr,
    low: Expr,
    high: Expr,
    /// Whether the sentence leaves out some of the items.
    pub(super) is_narrowed: bool,
}

impl Index {
    fn narrow(&mut self, low: &Expr, high: &Expr) {
        if low.minus(&self.low).constant() > Some(0) {
            self.low = low.clone();
        }
        if self.high.minus(high).constant() > Some(0) {
            self.high = high.clone();
        }
    }
}

/// Gathers the parts of an expression, but not those inside a sum or a count.
fn outside_totals<'a>(expr: &'a Expr, parts: &mut Vec<&'a Expr>) {
    parts.push(expr);
    if !expr.is("within") {
        expr.children()
            .iter()
            .for_each(|it| outside_totals(it, parts));
    }
}

/// Whether a relation only says what an index runs over, as `1 ≤ i`, `j ≤ K_i` and `i ≠ j` do.
pub(super) fn is_range_of_index(fact: &Expr, others: &[&Expr]) -> bool {
    let names = || {
        others
            .iter()
            .flat_map(|it| it.all())
            .filter(|it| matches!(it, Expr::Name(..)))
    };
    let is_index = |it: &Expr| {
        is_index(it)
            || it.plain_name().is_some() && names().any(|name| name.children().contains(it))
    };
    let is_of = |index: &Expr, other: &Expr| {
        let is_bare = is_index(index) || index.is("tuple") && index.children().iter().all(is_index);
        is_bare
            && !other.all().any(
                |it| matches!(it, Expr::Name(_, at) | Expr::Field(_, at) if at.contains(index)),
            )
    };
    match fact.parts() {
        ("among", [index, ..]) => is_index(index),
        ("implies", [_, then]) => is_range_of_index(then, others),
        (op, [one, other]) if RELATIONS.contains(&op) => is_of(one, other) || is_of(other, one),
        _ => false,
    }
}
