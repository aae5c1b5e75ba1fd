//! Applies a relation, or several that are joined by "or" and "if". It becomes a bound if it can,
//! a named rule if it has the shape of one, and otherwise a plain rule or an `all`.

use super::values::{as_condition, digits_of, whole_field};
use super::{Model, field};
use crate::expr::{Expr, Id, call, name};
use crate::formula::RELATIONS;
use crate::layout::{ROOT, is_index};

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
            self.require(scope, present.rewrite(&|it| it.is("within").then(|| it.children()[1].clone())));
            Some(())
        }
    }

    /// Words a condition with the operators of the description language alone.
    fn plain(&self, fact: &Expr, others: &[&Expr]) -> Option<Expr> {
        let each = |all: &[Expr]| all.iter().map(|it| self.plain(it, others)).collect::<Option<Vec<_>>>();
        let is_text = |it: &Expr| it.is("letter") || matches!(it, Expr::Field(id, _) if self.domains[*id].is_word && !self.domains[*id].is_long_number);
        Some(match fact.parts() {
            ("implies", [condition, then]) => {
                let mut conditions = if condition.is("and") { condition.children().to_vec() } else { vec![condition.clone()] };
                conditions.retain(|it| !is_range_of_index(it, others) || it.is("="));
                let negated = conditions.iter().map(|it| call("not", [it.clone()]));
                self.plain(&call("or", negated.chain([then.clone()]).collect::<Vec<_>>()), others)?
            }
            ("some", [condition]) => {
                let found = call("if", [self.plain(condition, others)?, Expr::Number(1), Expr::Number(0)]);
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
                self.plain(&as_condition(&fact.with_children([subject.clone()].into_iter().chain(values).collect()))?, others)?
            }
            ("among" | "without", _) => self.plain(&as_condition(fact)?, others)?,
            (">", [high, low]) => self.plain(&call("<", [low.clone(), high.clone()]), others)?,
            (">=", [high, low]) => self.plain(&call("<=", [low.clone(), high.clone()]), others)?,
            ("=" | "!=", [one, other]) if is_text(one) && !is_text(other) => fact.with_children(vec![one.clone(), Expr::Text(self.text_of(other)?)]),
            (op, [one, other]) if RELATIONS.contains(&op) => call(op, [self.totals(&self.number(one)?)?, self.totals(&self.number(other)?)?]),
            _ => return None,
        })
    }

    /// Wraps each sum and count in `within(scope, ...)`, with the node over which it runs.
    fn totals(&self, expr: &Expr) -> Option<Expr> {
        let (op, arguments) = expr.parts();
        let is_of_list = matches!(op, "min" | "max" | "gcd") && (arguments.len() == 1 || arguments.iter().any(|it| it.is("...")));
        if !matches!(op, "sum" | "total" | "count") && !is_of_list {
            return Some(expr.with_children(expr.children().iter().map(|it| self.totals(it)).collect::<Option<_>>()?));
        }
        let subject = arguments.first()?;
        let (id, subscripts) = subject.all().filter_map(|it| if let Expr::Field(id, at) = it { Some((*id, at.len())) } else { None }).max()?;
        let mut loops = self.layout.loops(id);
        let is_word = self.domains[id].is_word;
        // A count in `S_i` is in each word, and one in `S_{i,j}` or in the grid is in them all.
        let is_each_word = op == "count" && is_word && !subject.is("letter") && (subscripts > 0 || loops.len() < 2 && self.layout.nodes[self.layout.parent(id)].children.len() > 1);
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
            ("count", _) if is_word => call("count", [bare, Expr::Text(self.texts(&arguments[1..])?.concat())]),
            ("count", _) => call("count", [bare, self.number(arguments.get(1).filter(|_| arguments.len() == 2)?)?]),
            (_, Expr::Field(..)) if is_word => call("len", [bare]),
            _ if bare.is("len") => bare,
            ("total", _) => call("sum", [bare]),
            _ => call(op, [bare]),
        };
        Some(call("within", [Expr::Counter(scope), total]))
    }

    /// Applies a condition that has the shape of a named rule, or is about digits.
    fn of_shape(&mut self, fact: &Expr) -> Option<Option<()>> {
        let differences: Vec<&Expr> = if fact.is("or") { fact.children().iter().collect() } else { vec![fact] };
        let keys = differences.iter().map(|it| if let ("!=", [one, other]) = it.parts() { same_key(one, other) } else { None });
        if let Some(keys) = keys.collect::<Option<Vec<_>>>() {
            let is_unordered = fact.all().any(|it| it.is("set"));
            return Some(self.of_lists(if is_unordered { "simple" } else { "distinct" }, &[call("tuple", keys.concat())]));
        }
        let (op, [one, other]) = fact.parts() else {
            return None;
        };
        let indices = |side: &Expr| side.all().filter(|it| is_index(it)).take(1).cloned().collect::<Vec<_>>();
        let are_unrelated = matches!((&indices(one)[..], &indices(other)[..]), ([i], [j]) if i != j);
        let is_distinct = |side: &Expr| self.rules.iter().any(|it| it.1.is("distinct") && it.1.fields().eq(side.fields()));
        let is_word = |it: &Expr| whole_field(it).is_some_and(|(id, is_letter)| is_letter || self.domains[id].is_word);
        let is_long = other.all().any(|it| digits_of(it).is_some());
        match (op, one, other) {
            ("=", ..) if one == other || matches!((one, other), (Expr::Field(id, at), Expr::Field(same, _)) if id == same && at.is_empty()) => Some(Some(())),
            ("!=", ..) if are_unrelated && is_distinct(one) && is_distinct(other) => {
                self.rules.retain(|it| !it.1.is("distinct") || !fact.children().iter().any(|side| it.1.fields().eq(side.fields())));
                Some(self.of_lists("distinct", fact.children()))
            }
            ("<" | "<=", ..) if is_word(one) || is_word(other) || is_long && whole_field(one).is_some() => Some(self.bound_digits(one, other, op == "<")),
            ("<" | "<=", Expr::Field(id, at), Expr::Field(same, next)) if id == same && at.len() == next.len() && !at.is_empty() => {
                let (place, next) = (&at[at.len() - 1], &next[at.len() - 1]);
                let order = match next.minus(place).constant().filter(|_| place.all().any(is_index))? {
                    1 => "ascending",
                    -1 => "descending",
                    _ => return None,
                };
                let list = [Expr::Field(*id, vec![name("#j")])];
                Some(self.of_lists(order, &list).and_then(|()| if op == "<" { self.of_lists("distinct", &list) } else { Some(()) }))
            }
            ("!=", Expr::Field(..), Expr::Field(..)) if is_word(one) => Some(self.of_lists("distinct", fact.children())),
            ("!=" | "=", ..) if one.is("tuple") && other.is("tuple") && one.children().len() == other.children().len() => {
                let pairs = one.children().iter().zip(other.children()).map(|(one, other)| call(op, [one.clone(), other.clone()]));
                Some(self.condition(&call(if op == "=" { "and" } else { "or" }, pairs.collect::<Vec<_>>()), &[]))
            }
            _ => None,
        }
    }

    /// Words a condition by the present values of its fields, as seen from the last of them. That
    /// field's block is returned too.
    fn of_present_values(&self, fact: &Expr) -> Option<(Id, Expr)> {
        let (layout, mut uses) = (self.layout, Vec::new());
        outside_totals(fact, &mut uses);
        let fields = uses.iter().filter_map(|it| if let Expr::Field(id, at) = it { Some((*id, at)) } else { None });
        let totals = uses.iter().filter_map(|it| if let ("within", [Expr::Counter(scope), _]) = it.parts() { Some(*scope) } else { None });
        let last = fields.max_by_key(|it| it.0);
        let scopes = totals.chain(last.map(|it| layout.parent(it.0)));
        let scope = scopes.max_by_key(|it| layout.nodes[*it].scope.len())?;
        // Each index stands for one of the last field's loops. With none written, `i` is the innermost.
        let mut indices = Vec::new();
        if let Some((id, at)) = last.filter(|it| it.1.iter().all(|it| it.plain_name().is_some())) {
            let at = if at.is_empty() { vec![name("i")] } else { at.clone() };
            indices.extend(at.into_iter().rev().zip(layout.loops(id).into_iter().rev()));
        }
        let counter = |index: &Expr| {
            let (_, of) = indices.iter().find(|it| it.0 == *index)?;
            Some(call("+", [Expr::Counter(*of), layout.range(*of)?.0.plus(-1)]).simplified())
        };
        let present = fact.rewrite(&|part| match part {
            Expr::Field(id, at) => {
                let inner = |it: &Expr| if let Expr::Field(id, _) = it { Some(field(*id)) } else { counter(it) };
                let at: Vec<Expr> = at.iter().map(|it| it.rewrite(&inner)).collect();
                let item = self.item(*id, &at)?;
                let mut loops = layout.loops(*id).into_iter().rev();
                let is_present = item.children().iter().rev().all(|it| loops.next().map(Expr::Counter).as_ref() == Some(it));
                Some(if is_present && layout.encloses(layout.parent(*id), scope) { field(*id) } else if at.is_empty() { name("#") } else { item })
            }
            _ if part.is("within") => Some(part.clone()),
            _ => counter(part),
        });
        let is_known = !present.all().any(|it| matches!(it, Expr::Name(..)));
        let items = present.all().filter(|it| matches!(it, Expr::Field(_, at) if !at.is_empty()));
        // An item of a loop that is still running may be missing.
        let looks_ahead = items.into_iter().any(|it| it.fields().next().is_some_and(|id| layout.encloses(layout.parent(id), scope)));
        match (is_known, looks_ahead) {
            (true, false) => Some((scope, present)),
            _ => None,
        }
    }

    /// An item of a field, with its subscripts counted from 1.
    fn item(&self, id: Id, subscripts: &[Expr]) -> Option<Expr> {
        let loops = self.layout.loops(id);
        let pairs = subscripts.iter().zip(&loops[loops.len().checked_sub(subscripts.len())?..]);
        let counted = pairs.map(|(at, of)| Some(at.minus(self.layout.range(*of)?.0).plus(1)));
        Some(Expr::Field(id, counted.collect::<Option<_>>()?))
    }

    /// Puts a condition on present values into the domain of its last field, if it fits there.
    fn as_domain(&mut self, fact: &Expr) -> Option<()> {
        let id = fact.fields().max()?;
        let measure = self.measure(id);
        match fact.parts() {
            (op @ ("<" | "<="), [low, high]) => self.bound(low, high, op == "<")?,
            ("=", [value, remainder]) if matches!(value.parts(), ("%", [it, _]) if *it == measure) => {
                let divisor = value.children()[1].constant().filter(|it| *it > 0 && self.domains[id].step.is_none())?;
                self.domains[id].step = Some((divisor, remainder.constant()?));
            }
            ("=", [one, Expr::Text(text)]) if *one == field(id) => self.domains[id].listed = Some(vec![text.clone()]),
            ("=", [one, other]) => self.bound(one, other, false).and_then(|()| self.bound(other, one, false))?,
            ("!=", [one, value]) if *one == measure && !self.domains[id].is_word && self.domains[id].places == 0 => self.domains[id].excluded.push(value.constant()?),
            ("or", all) => {
                let value = |it: &Expr| if let ("=", [one, value]) = it.parts() { (*one == field(id)).then(|| value.clone()) } else { None };
                let values: Vec<Expr> = all.iter().filter_map(value).collect();
                match all.iter().filter(|it| value(it).is_none()).collect::<Vec<_>>()[..] {
                    [] => self.describe("among", &field(id), &values)?,
                    [exception, relation] if all.len() == 2 => self.bound_unless(exception, relation)?,
                    [exception] if all.len() == 2 && exception.fields().max() < Some(id) && exception == &all[0] => self.bound_unless(exception, &all[1])?,
                    [range] if range.is("and") && values.iter().all(|it| it.fields().next().is_none()) && range.children().iter().all(|it| it.fields().max() == Some(id)) => {
                        range.children().iter().try_for_each(|it| self.as_domain(it))?;
                        self.domains[id].extras.extend(values);
                    }
                    _ => return None,
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// The indices of a condition, each with the values for which all its items are there.
    fn indices(&self, fact: &Expr, others: &[&Expr]) -> Option<Vec<Index>> {
        let (mut indices, mut uses) = (Vec::<Index>::new(), Vec::new());
        outside_totals(fact, &mut uses);
        for part in uses {
            let ranges: Vec<(&Expr, Expr, Expr)> = match (part, part.parts()) {
                (Expr::Field(id, at), _) => {
                    let loops = self.layout.loops(*id).into_iter().rev().filter_map(|it| self.layout.range(it));
                    at.iter().rev().zip(loops).map(|(at, (first, count))| (at, first.clone(), count.minus(&Expr::Number(1).minus(first)))).collect()
                }
                (_, ("letter", [Expr::Field(id, at), place])) => {
                    let fixed = self.domains[*id].highs.iter().find(|it| self.domains[*id].lows.contains(it));
                    vec![(place, Expr::Number(1), fixed.cloned().filter(|_| !at.is_empty()).unwrap_or(call("len", [field(*id)])))]
                }
                _ => Vec::new(),
            };
            for (at, low, high) in ranges {
                let Some(index) = at.all().find(|it| it.plain_name().is_some()).filter(|_| !at.all().any(|it| matches!(it, Expr::Field(_, at) if !at.is_empty()))) else {
                    continue;
                };
                let shift = at.minus(index);
                if !indices.iter().any(|it| it.name == *index) {
                    indices.push(Index { name: index.clone(), low: low.minus(&shift), high: high.minus(&shift), is_narrowed: false });
                }
                let known = indices.iter_mut().find(|it| it.name == *index)?;
                known.narrow(&low.minus(&shift), &high.minus(&shift));
            }
        }
        let anchor = fact.fields().max()?;
        for range in others.iter().filter(|it| is_range_of_index(it, others)).map(|it| self.layout.resolve(it, anchor)) {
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
    fn for_all(&mut self, fact: &Expr, others: &[&Expr]) -> Option<()> {
        let layout = self.layout;
        // A list that is named with no subscript stands for each of its items.
        let fact = fact.rewrite(&|it| match it {
            Expr::Field(id, at) if at.is_empty() && layout.is_list(layout.parent(*id)) => Some(Expr::Field(*id, vec![name("i")])),
            _ => it.is("within").then(|| it.clone()),
        });
        let (indices, mut uses) = (self.indices(&fact, others)?, Vec::new());
        outside_totals(&fact, &mut uses);
        // Two indices that no item has together would make the rule take quadratic time.
        let has_all = |item: &&Expr| indices.iter().all(|index| item.all().any(|it| *it == index.name));
        uses.iter().copied().filter(|it| matches!(it, Expr::Field(..)) || it.is("letter")).find(has_all)?;
        let outside = |it: &&Expr| match it {
            Expr::Field(id, at) => Some(layout.loops(*id).iter().rev().take(at.len()).next_back().map_or(layout.parent(*id), |it| layout.parent(*it))),
            _ => None,
        };
        let scope = uses.iter().filter_map(outside).max_by_key(|it| layout.nodes[*it].scope.len())?;
        let mut rule = self.with_items(&fact)?;
        if !indices.is_empty() {
            let ranges = indices.iter().map(|it| call("index", [it.name.clone(), it.low.clone(), it.high.clone()]));
            rule = call("all", ranges.chain([rule]).collect::<Vec<_>>());
        }
        let is_bound = |it: &Expr| !matches!(it, Expr::Name(..)) || indices.iter().any(|index| index.name == *it);
        let is_known = rule.all().all(is_bound);
        is_known.then(|| self.require(scope, rule))
    }

    fn with_items(&self, expr: &Expr) -> Option<Expr> {
        let inner = || expr.children().iter().map(|it| self.with_items(it)).collect::<Option<Vec<_>>>();
        match (expr, expr.parts()) {
            (Expr::Field(id, _), _) => self.item(*id, &inner()?),
            (_, ("within", [_, total])) => Some(total.clone()),
            _ => Some(expr.with_children(inner()?)),
        }
    }
}

struct Index {
    name: Expr,
    low: Expr,
    high: Expr,
    /// Whether the sentence leaves out some of the items.
    is_narrowed: bool,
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
        expr.children().iter().for_each(|it| outside_totals(it, parts));
    }
}

/// Whether a relation only says what an index runs over, as `1 ≤ i`, `j ≤ K_i` and `i ≠ j` do.
pub(super) fn is_range_of_index(fact: &Expr, others: &[&Expr]) -> bool {
    let names = || others.iter().flat_map(|it| it.all()).filter(|it| matches!(it, Expr::Name(..)));
    let is_index = |it: &Expr| is_index(it) || it.plain_name().is_some() && names().any(|name| name.children().contains(it));
    let is_of = |index: &Expr, other: &Expr| {
        let is_bare = is_index(index) || index.is("tuple") && index.children().iter().all(is_index);
        is_bare && !other.all().any(|it| matches!(it, Expr::Name(_, at) | Expr::Field(_, at) if at.contains(index)))
    };
    match fact.parts() {
        ("among", [index, ..]) => is_index(index),
        ("implies", [_, then]) => is_range_of_index(then, others),
        (op, [one, other]) if RELATIONS.contains(&op) => is_of(one, other) || is_of(other, one),
        _ => false,
    }
}

/// The fields of `(a_i, b_i)` and `(a_j, b_j)`: two sides that differ only in their indices.
fn same_key(one: &Expr, other: &Expr) -> Option<Vec<Expr>> {
    match (one, other) {
        (Expr::Field(id, at), Expr::Field(same, others)) if id == same && at != others => {
            let differing = at.iter().zip(others).skip_while(|it| it.0 == it.1).map(|it| it.0.clone());
            at.iter().chain(others).all(|it| it.plain_name().is_some()).then(|| vec![Expr::Field(*id, differing.collect())])
        }
        _ if (one.is("tuple") || one.is("set")) && one.children().len() == other.children().len() => {
            let keys = one.children().iter().zip(other.children()).map(|(one, other)| same_key(one, other));
            Some(keys.collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}
