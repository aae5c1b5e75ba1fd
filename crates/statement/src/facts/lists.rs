//! Facts about all the values of a field together: distinct, sorted, a permutation.

use super::{Model, field};
use crate::expr::{Expr, Id, call, name};
use crate::layout::fold::ACROSS;

impl Model<'_> {
    pub(super) fn of_lists(&mut self, rule: &str, subjects: &[Expr]) -> Option<()> {
        if let ("distinct" | "coprime", [_, _, ..]) = (rule, subjects) {
            return self.of_several(rule, subjects);
        }
        let (subject, values) = subjects.split_first()?;
        let key = fields_of(subject)?;
        let (id, scope) = (*key.first()?, self.outside(subject));
        let all: Vec<Expr> = key.iter().copied().map(field).collect();
        let is_lone_word = self.domains[id].is_word && (subject.is("letter") || scope.is_none());
        match rule {
            "balanced" => {
                let is_of_pairs = self.domains[id]
                    .letters
                    .get_or_insert_with(|| vec!['(', ')'])
                    .len()
                    == 2;
                // With an odd length, the generator would have to draw again.
                if let Some(Expr::Field(length, _)) = self.domains[id]
                    .lows
                    .first()
                    .filter(|it| is_of_pairs && self.domains[id].highs.contains(it))
                    .cloned()
                {
                    self.domains[length].step.get_or_insert((2, 0));
                }
                self.require(self.layout.parent(id), call(rule, all));
            }
            "distinct" if is_lone_word => {
                let letters = self.domains[id]
                    .letters
                    .clone()
                    .filter(|it| it.len() <= 26)?;
                for letter in letters {
                    let count = call("count", [field(id), Expr::Text(letter.into())]);
                    self.require(self.layout.parent(id), call("<=", [count, Expr::Number(1)]));
                }
            }
            "distinct" | "simple" | "descending" => self.require(scope?, call(rule, all)),
            "ascending" => self.require(scope?, call("sorted", all)),
            "coprime" => self.require(scope?, call("=", [call("gcd", all), Expr::Number(1)])),
            "once" | "permutation" if self.domains[id].is_word => {
                let mut letters = self.texts(values)?;
                if let ([word], "permutation") = (&letters[..], rule) {
                    letters = word.chars().map(String::from).collect();
                    self.condition(
                        &call("=", [self.measure(id), Expr::Number(letters.len() as i128)]),
                        &[],
                    )?;
                }
                if rule == "permutation" {
                    self.describe(
                        "among",
                        subject,
                        &letters.iter().cloned().map(Expr::Text).collect::<Vec<_>>(),
                    )?;
                }
                let scope =
                    scope.filter(|_| self.domains[id].listed.is_some() || subject.is("letter"));
                let letters = call("|", letters.into_iter().map(Expr::Text).collect::<Vec<_>>());
                self.require(
                    scope.unwrap_or(self.layout.parent(id)),
                    call("once", [field(id), letters]),
                );
            }
            _ => {
                let (low, high) = match values {
                    [] => self.numbering(id)?,
                    [span] if span.is("span") => {
                        (span.children()[0].clone(), span.children()[1].clone())
                    }
                    [low, .., high] => (low.clone(), high.clone()),
                    _ => return None,
                };
                let [low, high] = [low, high]
                    .map(|it| self.number(&it).filter(|it| it.fields().all(|it| it < id)));
                let span = call("span", [low?.simplified(), high?.simplified()]);
                if rule == "permutation" {
                    self.describe("among", &field(id), std::slice::from_ref(&span))?;
                    self.rules
                        .retain(|it| it.1 != call("distinct", [field(id)]));
                }
                self.require(scope?, call("once", [field(id), span]));
            }
        }
        Some(())
    }

    /// Says how often each value of a range occurs in these lists together. `times` is a relation
    /// between `it` and a number.
    pub(super) fn occurs(
        &mut self,
        lists: &[Id],
        [low, high]: [&Expr; 2],
        times: &Expr,
    ) -> Option<()> {
        let ("chain", [_, Expr::Text(sign), limit]) = times.parts() else {
            return None;
        };
        let counts = lists
            .iter()
            .map(|it| call("count", [field(*it), name(ACROSS)]));
        let count = counts.reduce(|sum, next| call("+", [sum, next]))?;
        let holds = if sign == ">=" {
            call("<=", [limit.clone(), count])
        } else {
            call(sign, [count, limit.clone()])
        };
        let scope = self.layout.parent(*self.layout.loops(lists[0]).last()?);
        self.require(
            scope,
            call(
                "all",
                [
                    call("index", [name(ACROSS), low.clone(), high.clone()]),
                    holds,
                ],
            ),
        );
        Some(())
    }

    /// The values of a permutation that has no stated range: from 1, or from 0 if the bounds say so.
    fn numbering(&self, id: Id) -> Option<(Expr, Expr)> {
        let count = self.layout.range(self.layout.parent(id))?.1;
        let first = i128::from(!self.domains[id].lows.contains(&Expr::Number(0)));
        Some((Expr::Number(first), count.plus(first - 1)))
    }

    /// The block within which a subject's values are taken together, or `None` if it has one value.
    fn outside(&self, subject: &Expr) -> Option<Id> {
        let (id, subscripts) = subject.all().find_map(|it| {
            if let Expr::Field(id, at) = it {
                Some((*id, at))
            } else {
                None
            }
        })?;
        let is_row = subscripts.last().and_then(Expr::plain_name) == Some(ACROSS);
        let loops = self.layout.loops(id);
        let outermost = loops
            .iter()
            .rev()
            .take(if is_row { 1 } else { subscripts.len().max(1) })
            .next_back()?;
        Some(self.layout.parent(*outermost))
    }

    /// Several subjects are single values that differ, or lists that share no value.
    fn of_several(&mut self, rule: &str, subjects: &[Expr]) -> Option<()> {
        let keys = subjects.iter().map(fields_of).collect::<Option<Vec<_>>>()?;
        let last = *keys.iter().flatten().max()?;
        let is_run = |it: &Expr| it.all().any(|it| it.plain_name() == Some(ACROSS));
        if keys.iter().all(|it| *it == keys[0]) {
            return self.of_lists(rule, &subjects[..1]);
        }
        let are_single = !subjects.iter().any(is_run)
            && keys
                .iter()
                .flatten()
                .all(|it| self.layout.encloses(self.layout.parent(*it), last));
        let sides = keys
            .iter()
            .map(|key| call("tuple", key.iter().copied().map(field).collect::<Vec<_>>()));
        match rule {
            "coprime" => self.condition(&call("=", [call("gcd", subjects), Expr::Number(1)]), &[]),
            _ if are_single && subjects.len() == 2 && !self.domains[last].is_word => {
                self.condition(&call("!=", subjects), &[])
            }
            _ => {
                let scopes = subjects
                    .iter()
                    .map(|it| self.outside(it).unwrap_or(crate::layout::ROOT));
                let scope = if are_single {
                    self.layout.parent(last)
                } else {
                    scopes.max()?
                };
                self.require(
                    scope,
                    call("distinct", [call("|", sides.collect::<Vec<_>>())]),
                );
                Some(())
            }
        }
    }
}

/// The fields of a subject that is a field, a letter of one, or a tuple of them.
fn fields_of(subject: &Expr) -> Option<Vec<Id>> {
    match (subject, subject.parts()) {
        (Expr::Field(id, _), _) | (_, ("letter", [Expr::Field(id, _), _])) => Some(vec![*id]),
        (_, ("tuple", all)) => {
            let mut fields = all
                .iter()
                .map(fields_of)
                .collect::<Option<Vec<_>>>()?
                .concat();
            fields.dedup();
            Some(fields)
        }
        _ => None,
    }
}
