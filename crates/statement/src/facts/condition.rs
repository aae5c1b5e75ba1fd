//! Applies a relation, or several that are joined by "or" and "if". It becomes a bound if it can,
//! a named rule if it has the shape of one, and otherwise a plain rule or an `all`.

use super::items::is_range_of_index;
use super::values::as_condition;
use super::{Model, field};
use crate::expr::{Expr, call};
use crate::formula::RELATIONS;
use crate::layout::ROOT;

impl Model<'_> {
    pub(super) fn condition(&mut self, fact: &Expr, others: &[&Expr]) -> Option<()> {
        let fact = self.plain(fact, others)?;
        if let Some(done) = self.of_shape(&fact) {
            return done;
        }
        let is_whole = !self.indices(&fact, others)?.iter().any(|it| it.is_narrowed);
        let Some((scope, present)) = self.of_present_values(&fact).filter(|_| is_whole) else {
            return self.for_all(&fact, others);
        };
        if self.as_domain(&present).is_some() {
            Some(())
        } else if self.layout.is_list(scope) {
            self.for_all(&fact, others)
        } else {
            self.require(
                scope,
                present.rewrite(&|it| it.is("within").then(|| it.children()[1].clone())),
            );
            Some(())
        }
    }

    /// Words a condition with the operators of the description language alone.
    fn plain(&self, fact: &Expr, others: &[&Expr]) -> Option<Expr> {
        let each = |all: &[Expr]| {
            all.iter()
                .map(|it| self.plain(it, others))
                .collect::<Option<Vec<_>>>()
        };
        let is_text = |it: &Expr| {
            it.is("letter")
                || matches!(it, Expr::Field(id, _) if self.domains[*id].is_word && !self.domains[*id].is_long_number)
        };
        Some(match fact.parts() {
            ("implies", [condition, then]) => {
                let mut conditions = if condition.is("and") {
                    condition.children().to_vec()
                } else {
                    vec![condition.clone()]
                };
                conditions.retain(|it| !is_range_of_index(it, others) || it.is("="));
                let negated = conditions.iter().map(|it| call("not", [it.clone()]));
                self.plain(
                    &call("or", negated.chain([then.clone()]).collect::<Vec<_>>()),
                    others,
                )?
            }
            ("some", [condition]) => {
                let found = call(
                    "if",
                    [
                        self.plain(condition, others)?,
                        Expr::Number(1),
                        Expr::Number(0),
                    ],
                );
                call("<=", [Expr::Number(1), self.totals(&call("sum", [found]))?])
            }
            ("or" | "and", [one]) => self.plain(one, others)?,
            (op @ ("or" | "and"), all) => call(op, each(all)?),
            ("not", [inner]) => match self.plain(inner, others)? {
                Expr::Call(op, sides) if op == "=" => call("!=", sides),
                Expr::Call(op, sides) if op == "!=" => call("=", sides),
                inner => call("not", [inner]),
            },
            ("among" | "without", [subject, values @ ..]) if is_text(subject) => {
                let values = self.texts(values)?.into_iter().map(Expr::Text);
                self.plain(
                    &as_condition(
                        &fact.with_children([subject.clone()].into_iter().chain(values).collect()),
                    )?,
                    others,
                )?
            }
            ("among" | "without", _) => self.plain(&as_condition(fact)?, others)?,
            (">", [high, low]) => self.plain(&call("<", [low.clone(), high.clone()]), others)?,
            (">=", [high, low]) => self.plain(&call("<=", [low.clone(), high.clone()]), others)?,
            ("=" | "!=", [one, other]) if is_text(one) && !is_text(other) => {
                fact.with_children(vec![one.clone(), Expr::Text(self.text_of(other)?)])
            }
            (op, [one, other]) if RELATIONS.contains(&op) => call(
                op,
                [
                    self.totals(&self.number(one)?)?,
                    self.totals(&self.number(other)?)?,
                ],
            ),
            _ => return None,
        })
    }

    /// Wraps each sum and count in `within(scope, ...)`, with the node over which it runs.
    fn totals(&self, expr: &Expr) -> Option<Expr> {
        let (op, arguments) = expr.parts();
        let is_of_list = matches!(op, "min" | "max" | "gcd")
            && (arguments.len() == 1 || arguments.iter().any(|it| it.is("...")));
        if !matches!(op, "sum" | "total" | "count") && !is_of_list {
            return Some(
                expr.with_children(
                    expr.children()
                        .iter()
                        .map(|it| self.totals(it))
                        .collect::<Option<_>>()?,
                ),
            );
        }
        let subject = arguments.first()?;
        let (id, subscripts) = subject
            .all()
            .filter_map(|it| {
                if let Expr::Field(id, at) = it {
                    Some((*id, at.len()))
                } else {
                    None
                }
            })
            .max()?;
        let mut loops = self.layout.loops(id);
        let is_word = self.domains[id].is_word;
        // A count in `S_i` is in each word, and one in `S_{i,j}` or in the grid is in them all.
        let is_each_word = op == "count"
            && is_word
            && !subject.is("letter")
            && (subscripts > 0
                || loops.len() < 2 && self.layout.nodes[self.layout.parent(id)].children.len() > 1);
        loops.drain(..loops.len().saturating_sub(subscripts.max(1)));
        let scope = match loops.first() {
            _ if op == "total" => ROOT,
            Some(outer) if !is_each_word => self.layout.parent(*outer),
            _ => self.layout.parent(id),
        };
        let bare = subject.rewrite(&|it| match it {
            Expr::Field(id, _) => Some(field(*id)),
            _ => it.is("letter").then(|| field(id)),
        });
        let total = match (op, &bare) {
            ("count", _) if is_word => call(
                "count",
                [bare, Expr::Text(self.texts(&arguments[1..])?.concat())],
            ),
            ("count", _) => call(
                "count",
                [
                    bare,
                    self.number(arguments.get(1).filter(|_| arguments.len() == 2)?)?,
                ],
            ),
            (_, Expr::Field(..)) if is_word => call("len", [bare]),
            _ if bare.is("len") => bare,
            ("total", _) => call("sum", [bare]),
            _ => call(op, [bare]),
        };
        Some(call("within", [Expr::Counter(scope), total]))
    }

    /// Puts a condition on present values into the domain of its last field, if it fits there.
    fn as_domain(&mut self, fact: &Expr) -> Option<()> {
        let id = fact.fields().max()?;
        let measure = self.measure(id);
        match fact.parts() {
            (op @ ("<" | "<="), [low, high]) => self.bound(low, high, op == "<")?,
            ("=", [value, remainder]) if matches!(value.parts(), ("%", [it, _]) if *it == measure) =>
            {
                let divisor = value.children()[1]
                    .constant()
                    .filter(|it| *it > 0 && self.domains[id].step.is_none())?;
                self.domains[id].step = Some((divisor, remainder.constant()?));
            }
            ("=", [one, Expr::Text(text)]) if *one == field(id) => {
                self.domains[id].listed = Some(vec![text.clone()])
            }
            ("=", [one, other]) => self
                .bound(one, other, false)
                .and_then(|()| self.bound(other, one, false))?,
            ("!=", [one, value])
                if *one == measure && !self.domains[id].is_word && self.domains[id].places == 0 =>
            {
                self.domains[id].excluded.push(value.constant()?)
            }
            ("or", all) => {
                let value = |it: &Expr| {
                    if let ("=", [one, value]) = it.parts() {
                        (*one == field(id)).then(|| value.clone())
                    } else {
                        None
                    }
                };
                let values: Vec<Expr> = all.iter().filter_map(value).collect();
                match all
                    .iter()
                    .filter(|it| value(it).is_none())
                    .collect::<Vec<_>>()[..]
                {
                    [] => self.describe("among", &field(id), &values)?,
                    [exception, relation] if all.len() == 2 => {
                        self.bound_unless(exception, relation)?
                    }
                    [exception]
                        if all.len() == 2
                            && exception.fields().max() < Some(id)
                            && exception == &all[0] =>
                    {
                        self.bound_unless(exception, &all[1])?
                    }
                    [range]
                        if range.is("and")
                            && values.iter().all(|it| it.fields().next().is_none())
                            && range
                                .children()
                                .iter()
                                .all(|it| it.fields().max() == Some(id)) =>
                    {
                        range
                            .children()
                            .iter()
                            .try_for_each(|it| self.as_domain(it))?;
                        self.domains[id].extras.extend(values);
                    }
                    _ => return None,
                }
            }
            _ => return None,
        }
        Some(())
    }
}
