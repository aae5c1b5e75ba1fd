//! Parses what follows `require`.

use super::Parser;
use super::lex::TokenKind;
use crate::language::brackets::Brackets;
use crate::language::diagnostic::Diagnostic;
use crate::language::expr::{Expr, Fold, Id, Index, Op, Values};
use crate::language::{Item, Role, Rule, RuleKind};

/// The rules that are not conditions.
pub(crate) const NAMES: [&str; 9] = [
    "all",
    "balanced",
    "connected",
    "descending",
    "distinct",
    "once",
    "simple",
    "sorted",
    "tree",
];

impl Parser<'_> {
    /// Parses rules that are separated by commas, and adds them to the block with these items.
    pub(crate) fn rules(&mut self, items: &mut Vec<Item>) -> Result<(), Diagnostic> {
        loop {
            let (start, first) = (self.peek(), self.next);
            let mut kinds = Vec::new();
            if NAMES.contains(&start.text) && self.ahead(1).text == "(" {
                self.next += 2;
                match start.text {
                    "distinct" => kinds = self.distinct()?,
                    name => kinds.push(self.named_rule(name)?),
                }
                self.expect(")")?;
            } else {
                split(self.condition()?, &mut kinds);
            }
            let text = self.spelling(&self.tokens[first..self.next]);
            let has_variable = self.tokens[first..self.next]
                .iter()
                .any(|it| self.variable(it.text).is_some());
            let first_rule = self.made.rules.len();
            for kind in kinds {
                self.add_rule(
                    Rule {
                        text: text.to_owned(),
                        at: start.at,
                        depth: self.scopes.len(),
                        last: kind.mentions().into_iter().max().unwrap_or(0),
                        first_rule,
                        kind,
                    },
                    has_variable,
                    items,
                );
            }
            if !self.eat(",") {
                return Ok(());
            }
        }
    }

    fn named_rule(&mut self, name: &str) -> Result<RuleKind, Diagnostic> {
        Ok(match name {
            "all" => self.all()?,
            "balanced" => self.balanced()?,
            "simple" => RuleKind::Simple(self.edge()?.map(|end| end.column)),
            "once" => {
                let (values, set) = self.values_and_set()?;
                RuleKind::Once(values, set)
            }
            "sorted" | "descending" => RuleKind::Sorted {
                values: self.many_numbers()?,
                descending: name == "descending",
            },
            _ => {
                let ends = self.edge()?;
                if !self.eat(",") {
                    return self
                        .peek()
                        .unexpected(&format!("the vertices too, as in `{name}(u, v, 1..N)`"));
                }
                RuleKind::Connected {
                    ends,
                    vertices: self.set(self.made.columns[ends[0].column].notation.places)?,
                    tree: name == "tree",
                }
            }
        })
    }

    /// Parses the inside of `all(r: 1..N, c: 1..N, CONDITION)`.
    fn all(&mut self) -> Result<RuleKind, Diagnostic> {
        let mut indices = Vec::new();
        while indices.is_empty() || self.peek().kind == TokenKind::Name && self.ahead(1).text == ":"
        {
            if self.ahead(1).text != ":" || indices.len() == super::MOST_NESTING {
                return self.peek().error("`all` takes up to 16 names with ranges, as in `all(i: 2..N, a[i] != a[i - 1])`");
            }
            let name = self.new_name()?.text;
            let set = self.expect(":").and_then(|()| self.set(0))?;
            self.expect(",")?;
            indices.push(Index {
                name: name.to_owned(),
                slot: self.declare(name, 0),
                set,
            });
        }
        let condition = self.condition()?;
        indices
            .iter()
            .for_each(|it| _ = self.variables.remove(&*it.name));
        Ok(RuleKind::All(indices, condition))
    }

    /// Parses the inside of `balanced(s)`.
    fn balanced(&mut self) -> Result<RuleKind, Diagnostic> {
        let name = self.take();
        let (Values { column, depth }, _) = self.resolve(name)?;
        let (letters, text) = (&self.made.columns[column], name.text);
        let brackets = Brackets::new(&letters.symbols).filter(|_| letters.role == Role::Letter);
        let Some(brackets) = brackets else {
            return name.error(format!(
                "`balanced` needs a word with a pair of brackets, as in `{text}[N]: \"()\"`"
            ));
        };
        if depth < self.scopes.len() {
            return name.error(format!("{text} is not inside this block"));
        }
        let length = &mut self.made.columns[column - 1];
        length.is_even = length.role == Role::OpenLength && brackets.other().is_none();
        Ok(RuleKind::Balanced(column - 1, brackets))
    }

    /// Parses the inside of `distinct(x, y | p, q)`. Each side becomes a rule, and the rules share
    /// one set of keys.
    fn distinct(&mut self) -> Result<Vec<RuleKind>, Diagnostic> {
        let inside = &self.tokens[self.next..self.closing(self.next - 1)];
        let has_several = inside.iter().any(|it| it.text == "|");
        let mut keys = vec![self.key(has_several)?];
        while self.eat("|") {
            let (start, key) = (self.peek(), self.key(true)?);
            let columns = &self.made.columns;
            let form = |&id: &Id| {
                let values = &columns[id + usize::from(!columns[id].is_shown())];
                (
                    values.role,
                    values.notation.places,
                    values.symbols.as_slice(),
                )
            };
            if !key.iter().map(form).eq(keys[0].iter().map(form)) {
                return start.error("each side of `|` needs as many fields, with the same letters or decimal places");
            }
            keys.push(key);
        }
        Ok(keys.into_iter().map(RuleKind::Distinct).collect())
    }

    /// Parses the columns that `distinct` compares. A word is given by the column of its length.
    fn key(&mut self, may_be_single: bool) -> Result<Vec<Id>, Diagnostic> {
        let (mut key, mut first_scopes) = (Vec::new(), None);
        loop {
            let name = self.peek();
            let values = match may_be_single {
                true => self.resolve(name).map(|it| (it.0, self.take()))?.0,
                false => self.many()?,
            };
            let is_word = self.made.columns[values.column].role == Role::Letter;
            let scopes = &self.fields[name.text].scopes;
            let scopes = scopes[..scopes.len() - usize::from(is_word)].to_vec();
            if values.depth < self.scopes.len() || scopes.len() == values.depth && !may_be_single {
                return name.error(format!("{} does not repeat inside this block", name.text));
            }
            if *first_scopes.get_or_insert_with(|| scopes.clone()) != scopes {
                return name.error("the fields of one `distinct` must repeat together; for values that differ across lists, write `distinct(a | b)`");
            }
            key.push(values.column - usize::from(is_word));
            if !self.eat(",") {
                return Ok(key);
            }
        }
    }

    /// Parses the two ends of a graph's edges, and returns them in the input's order.
    fn edge(&mut self) -> Result<[Values; 2], Diagnostic> {
        let (first, from) = (self.peek(), self.many_numbers()?);
        self.expect(",")?;
        let (second, to) = (self.peek(), self.many_numbers()?);
        let repeat_together = self.fields[first.text].scopes == self.fields[second.text].scopes;
        if from == to || !repeat_together || from.depth < self.scopes.len() {
            return first.error(
                "the ends of an edge must be two fields that repeat together inside this block",
            );
        }
        Ok(if from.column < to.column {
            [from, to]
        } else {
            [to, from]
        })
    }

    /// Adds the rule, and checks it as early as its fields allow, so that a walk that breaks it
    /// ends early.
    fn add_rule(&mut self, rule: Rule, has_variable: bool, items: &mut Vec<Item>) {
        let (id, last) = (self.made.rules.len(), rule.last);
        if matches!(rule.kind, RuleKind::Distinct(_) | RuleKind::Simple(_)) {
            self.made.columns[last].completes.push(id);
        } else if matches!(rule.kind, RuleKind::Balanced(..)) {
            // `distinct` must see the word as it is after the repair.
            self.made.columns[last].completes.insert(0, id);
        } else {
            let may_assign =
                |it: &Item| matches!(it, Item::Assign { .. } | Item::Loop(_) | Item::Either(..));
            let earliest = items.iter().rposition(may_assign).filter(|_| has_variable);
            let is_of_items = |rule: &Rule| matches!(rule.kind, RuleKind::All(..));
            let is_later = |(place, item): (usize, &Item)| {
                Some(place) > earliest
                    && match item {
                        Item::Value(first, _) | Item::Either(first, _) => *first > last,
                        Item::Loop(of) => of.column > last,
                        Item::Check(_) | Item::Assign { .. } | Item::EndLine => false,
                    }
            };
            let mut place = items
                .iter()
                .enumerate()
                .position(is_later)
                .unwrap_or(items.len());
            // Rules on single items are checked last, since the repair of any other rule would undo
            // theirs.
            while let [.., Item::Check(before)] = items[..place]
                && is_of_items(&self.made.rules[before])
                && !is_of_items(&rule)
            {
                place -= 1;
            }
            items.insert(place, Item::Check(id));
        }
        self.made.rules.push(rule);
    }
}

/// Splits `a and b` into two rules, so that the generator can work toward each.
fn split(condition: Expr, rules: &mut Vec<RuleKind>) {
    match condition {
        Expr::Binary(Op::And, both) => both.into_iter().for_each(|each| split(each, rules)),
        other
            if other.has(|it| matches!(it, Expr::Item(_)))
                && !other.has(|it| {
                    matches!(
                        it,
                        Expr::Count(..) | Expr::Fold(Fold::Sum, _) | Expr::Sum(_)
                    )
                }) =>
        {
            rules.push(RuleKind::All(Vec::new(), other))
        }
        other => rules.push(RuleKind::Holds(other)),
    }
}
