//! Finds the fields that a fact speaks of, by their names or by words such as "the string".

use super::{Model, field};
use crate::expr::{Expr, Id, call, name};
use crate::layout::fold::two_subscripts;
use crate::layout::{Kind, ROOT, is_index};

impl Model<'_> {
    /// The fact with fields in place of names. It has several readings if a name has several fields,
    /// as `x_i` has for `x_1` and `x_2`, or `x` in two kinds of query.
    pub(super) fn readings(
        &self,
        fact: &Expr,
        sentence: usize,
        branch: Option<Id>,
    ) -> Option<Vec<Expr>> {
        let layout = self.layout;
        let fact = fact.rewrite(&|it| match it.parts() {
            ("the", [noun]) => self.meant_by(noun.plain_name()?, sentence),
            _ => None,
        });
        if fact.all().any(|it| it.is("the") || it.is("doubt")) {
            return None;
        }
        // A rule on neighbours may go on from a list to a later field, as from `t_n` to `t_{n+1}`.
        let is_split = |part: &Expr| {
            let is_step = |it: &Expr| !is_index(it) && it.all().any(is_index);
            matches!(part, Expr::Name(base, at) if at.iter().any(is_step) && layout.namesakes(base) > 1)
        };
        if fact.all().any(is_split) {
            return None;
        }
        let choices = |part: &Expr| {
            let mut all: Vec<Id> = layout.candidates(part).into_iter().map(|it| it.0).collect();
            let narrowings: [&dyn Fn(Id) -> bool; 3] = [
                &|id| branch.is_some_and(|it| layout.encloses(it, id)),
                &|id| layout.nodes[id].sentence == Some(sentence),
                &|id| layout.nodes[id].sentence < Some(sentence),
            ];
            if let Some(is_meant) = narrowings
                .iter()
                .find(|is_meant| all.iter().any(|id| is_meant(*id)))
            {
                all.retain(|id| is_meant(*id));
            }
            all
        };
        let is_subscript = |index: &Expr| {
            fact.all().any(|it| matches!(it, Expr::Name(_, at) if at.iter().flat_map(Expr::all).any(|it| it == index)))
        };
        let names = fact.all().filter(|it| !is_index(it) || !is_subscript(it));
        let anchors = names
            .map(choices)
            .max_by_key(|it| (it.len(), it.last().copied()))
            .unwrap_or_default();
        if fact.is("distinct")
            && fact.children().len() == 1
            && anchors
                .iter()
                .filter(|it| layout.parent(**it) == layout.parent(anchors[0]))
                .count()
                > 1
        {
            return Some(vec![call(
                "distinct",
                anchors.into_iter().map(field).collect::<Vec<_>>(),
            )]);
        }
        let read = |anchor: Id| {
            // `x_i` and `y_i` mean the same one of `x_1, y_1, x_2, y_2`.
            let mut fact = fact.clone();
            if let Kind::Field { base, subscripts } = &layout.nodes[anchor].kind {
                let named = fact
                    .all()
                    .filter(|it| matches!(it, Expr::Name(text, _) if text == base));
                let pairs = named.flat_map(|it| it.children().iter().zip(subscripts));
                let bound = pairs
                    .filter(|it| is_index(it.0))
                    .find_map(|it| Some((it.0.clone(), it.1.clone()?)));
                if let Some((index, fixed)) = bound {
                    fact = fact.replace(&index, &fixed);
                }
            }
            self.with_letters(&layout.resolve(&fact, anchor))
        };
        let mut readings: Vec<Expr> = if anchors.is_empty() {
            vec![read(ROOT)]
        } else {
            anchors.into_iter().map(read).collect()
        };
        // A relation between two names holds in the branches that have both.
        readings.retain(|it| {
            it.fields()
                .all(|one| it.fields().all(|other| !self.are_alternatives(one, other)))
        });
        Some(readings).filter(|it| !it.is_empty())
    }

    pub(crate) fn are_alternatives(&self, one: Id, other: Id) -> bool {
        let scopes = self.layout.nodes[one]
            .scope
            .iter()
            .zip(&self.layout.nodes[other].scope);
        let parting = scopes.into_iter().find(|it| it.0 != it.1);
        parting.is_some_and(|it| {
            matches!(
                self.layout.nodes[self.layout.parent(*it.0)].kind,
                Kind::Either
            )
        })
    }

    /// The field that a noun such as "the string" means: the last that fits, of those brought in before.
    fn meant_by(&self, noun: &str, sentence: usize) -> Option<Expr> {
        let (layout, nodes) = (self.layout, &self.layout.nodes);
        let row = |id: Id| &nodes[layout.parent(id)].children;
        let is_in_row = |id: Id| {
            layout.range(layout.parent(id)).is_some()
                && row(id).len() <= 2
                && row(id).iter().all(|it| nodes[*it].children.is_empty())
        };
        let fits = |id: &Id| match noun {
            "word" | "words" => self.domains[*id].is_word,
            "list" => is_in_row(*id) && row(*id).len() == 1,
            "points" => layout.parent(*id) != ROOT && self.point(row(*id)).first() == Some(id),
            "things" => is_in_row(*id) && row(*id).last() == Some(id),
            "count" => layout.parent(*id) != ROOT && layout.is_count(*id),
            _ => true,
        };
        let mut all = layout
            .fields()
            .filter(|id| nodes[*id].sentence <= Some(sentence))
            .filter(fits);
        let last = all.next_back()?;
        // With several to choose from, the field must have been brought in just now.
        let is_recent = nodes[last]
            .sentence
            .is_some_and(|it| it + 1 >= sentence || matches!(noun, "word" | "words" | "list"));
        (is_recent || all.next().is_none()).then(|| match noun {
            "points" => call(
                "tuple",
                self.point(row(last))
                    .into_iter()
                    .map(field)
                    .collect::<Vec<_>>(),
            ),
            "things" if row(last).len() == 2 => call("tuple", [field(row(last)[0]), field(last)]),
            _ => field(last),
        })
    }

    /// The fields of a row that make a point: the only two, or those called x, y and z.
    fn point(&self, row: &[Id]) -> Vec<Id> {
        let is_axis = |id: &Id| matches!(&self.layout.nodes[*id].kind, Kind::Field { base, subscripts } if "xyzXYZ".contains(&**base) && subscripts.iter().all(Option::is_none));
        let is_pair = row.len() == 2
            && row
                .iter()
                .all(|it| self.layout.nodes[*it].children.is_empty());
        Some(
            row.iter()
                .copied()
                .filter(|it| is_pair || is_axis(it))
                .collect::<Vec<_>>(),
        )
        .filter(|it| it.len() > 1)
        .unwrap_or_default()
    }

    /// Tells the letters of a word from the items of a list, and a length from an absolute value.
    /// A letter is `letter(word, place)`.
    fn with_letters(&self, expr: &Expr) -> Expr {
        expr.rewrite(&|part| {
            let (op, inner) = part.parts();
            let Expr::Field(id, subscripts) = inner
                .first()
                .filter(|_| matches!(op, "letter" | "len" | "abs"))
                .unwrap_or(part)
            else {
                return None;
            };
            let Kind::Field {
                subscripts: declared,
                ..
            } = &self.layout.nodes[*id].kind
            else {
                return None;
            };
            let running = declared
                .iter()
                .filter(|it| it.is_none())
                .count()
                .max(self.layout.is_list(self.layout.parent(*id)).into());
            let loops = self.layout.loops(*id).len();
            let is_word = self.domains[*id].is_word || op.is_empty() && subscripts.len() > loops;
            let mut subscripts: Vec<Expr> =
                subscripts.iter().map(|it| self.with_letters(it)).collect();
            if let [one] = &subscripts[..]
                && loops + usize::from(is_word) > 1
                && matches!(one.plain_name(), Some("ij" | "ji" | "ii"))
            {
                subscripts = two_subscripts(one)?;
            }
            let place = (is_word && subscripts.len() > running)
                .then(|| subscripts.pop())
                .flatten();
            let (word, list) = (Expr::Field(*id, subscripts), self.layout.parent(*id));
            Some(match (op, place) {
                ("abs", _) if !is_word => call("abs", [word]),
                ("len", _) if !is_word && self.layout.is_list(list) => {
                    self.layout.range(list)?.1.clone()
                }
                ("len" | "abs", _) => call("len", [word]),
                ("letter", _) if !is_word && self.holds_letters(*id) => {
                    Expr::Field(*id, inner[1..].to_vec())
                }
                ("letter", place) => {
                    let given = inner.get(1).map(|it| self.with_letters(it));
                    call("letter", [word, given.or(place).unwrap_or(name("#letter"))])
                }
                (_, Some(place)) => call("letter", [word, place]),
                (_, None) => word,
            })
        })
    }

    /// Whether what a sentence calls letters are the items of a list.
    fn holds_letters(&self, id: Id) -> bool {
        self.layout.is_list(self.layout.parent(id))
            && self.layout.nodes[id]
                .seen
                .iter()
                .all(|it| it.len() == 1 || it.starts_with('-'))
    }

    /// The branch that starts with this constant, or else the one with this number.
    pub(super) fn branch(&self, which: &Expr) -> Option<Id> {
        let nodes = &self.layout.nodes;
        let branches = &nodes
            .iter()
            .find(|it| matches!(it.kind, Kind::Either))?
            .children;
        let wanted = self.text_of(which)?;
        let starts = |id: &&Id| matches!(nodes[**id].children.first().map(|it| &nodes[*it].kind), Some(Kind::Constant(text)) if wanted.split(' ').next() == Some(text));
        branches
            .iter()
            .find(starts)
            .or_else(|| branches.get(wanted.parse::<usize>().ok()?.checked_sub(1)?))
            .copied()
    }

    /// Where all queries have one format, the field that says their kind: the first of the last loop.
    pub(super) fn kind_of_query(&self) -> Option<Expr> {
        let queries = self.layout.parent(self.layout.fields().next_back()?);
        self.layout
            .range(queries)
            .map(|_| Expr::Field(self.layout.nodes[queries].children[0], vec![name("i")]))
    }

    /// A value as text. In pasted text, a letter of the input looks like a name.
    pub(crate) fn text_of(&self, value: &Expr) -> Option<String> {
        match value {
            Expr::Text(text) | Expr::Name(text, _) => Some(text.clone()),
            Expr::Field(id, _) if let Kind::Field { base, .. } = &self.layout.nodes[*id].kind => {
                Some(base.clone())
            }
            _ => value.constant().map(|it| it.to_string()),
        }
    }
}
