//! Parses what follows `require`.

use super::Parser;
use crate::input::description::diagnostic::Diagnostic;
use crate::input::description::expr::{Expr, Op, Values};
use crate::input::description::{Id, Item, Role, Rule, RuleKind};

/// The rules that are not conditions.
pub(super) const NAMES: [&str; 7] = [
    "connected",
    "descending",
    "distinct",
    "once",
    "simple",
    "sorted",
    "tree",
];

impl Parser<'_> {
    /// Adds rules, parted by commas, to the block with these items.
    pub(super) fn rules(&mut self, items: &mut Vec<Item>) -> Result<(), Diagnostic> {
        loop {
            let start = self.peek();
            let mut kinds = Vec::new();
            if NAMES.contains(&start.text) && self.ahead(1).text == "(" {
                self.next += 2;
                kinds.push(self.named_rule(start.text)?);
                self.expect(")")?;
            } else {
                split(self.condition()?, &mut kinds);
            }
            let last = self.tokens[self.next - 1];
            let text = &self.source[start.offset..last.offset + last.text.len()];
            for kind in kinds {
                self.add_rule(
                    Rule {
                        text: text.to_owned(),
                        at: start.at,
                        depth: self.scopes.len(),
                        kind,
                    },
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
            "distinct" => RuleKind::Distinct(self.key()?),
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
                    vertices: self.set()?,
                    tree: name == "tree",
                }
            }
        })
    }

    /// The columns that `distinct` compares. A word's is that of its length.
    fn key(&mut self) -> Result<Vec<Id>, Diagnostic> {
        let (mut key, mut first_path) = (Vec::new(), None);
        loop {
            let (name, values) = (self.peek(), self.many()?);
            let is_word = self.made.columns[values.column].role == Role::Letter;
            let path = &self.fields[name.text].path;
            let path = path[..path.len() - usize::from(is_word)].to_vec();
            if values.depth < self.scopes.len() || path.len() == values.depth {
                return name.error(format!("{} does not repeat inside this block", name.text));
            }
            if *first_path.get_or_insert_with(|| path.clone()) != path {
                return name.error("the fields of one `distinct` must repeat together");
            }
            key.push(values.column - usize::from(is_word));
            if !self.eat(",") {
                return Ok(key);
            }
        }
    }

    /// The two ends of a graph's edges, in the input's order.
    fn edge(&mut self) -> Result<[Values; 2], Diagnostic> {
        let (first, from) = (self.peek(), self.many_numbers()?);
        self.expect(",")?;
        let (second, to) = (self.peek(), self.many_numbers()?);
        let repeat_together = self.fields[first.text].path == self.fields[second.text].path;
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

    /// Puts the check as early as its fields allow, so that no time goes into a lost case.
    fn add_rule(&mut self, rule: Rule, items: &mut Vec<Item>) {
        let id = self.made.rules.len();
        let last = rule.kind.mentions().into_iter().max().unwrap_or(0);
        if matches!(rule.kind, RuleKind::Distinct(_) | RuleKind::Simple(_)) {
            self.made.columns[last].completes.push(id);
        } else {
            let is_later = |item: &Item| match item {
                Item::Value(first, _) | Item::Either(first, _) => *first > last,
                Item::Loop(of) => of.column > last,
                Item::Check(_) | Item::EndLine => false,
            };
            let place = items.iter().position(is_later).unwrap_or(items.len());
            items.insert(place, Item::Check(id));
        }
        self.made.rules.push(rule);
    }
}

/// `a and b` is two rules, so that the generator can work toward each.
fn split(condition: Expr, rules: &mut Vec<RuleKind>) {
    match condition {
        Expr::Binary(Op::And, both) => both.into_iter().for_each(|each| split(each, rules)),
        other => rules.push(RuleKind::Holds(other)),
    }
}
