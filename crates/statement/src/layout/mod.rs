//! The order of an input's fields, and the loops and branches around them. A layout says nothing
//! of values.
//!
//! It comes from a format that is drawn as a [`block`] or told in [`prose`]. The [`samples`] then
//! show whether it is right, and where the lines end.

pub(crate) mod block;
pub(crate) mod fold;
mod names;
pub(crate) mod prose;
pub(crate) mod samples;

use crate::expr::{Expr, Id};
pub(crate) use names::is_index;

/// The node that holds all others.
pub(crate) const ROOT: Id = 0;

/// A larger layout is a misreading, and would take long to check.
const MOST_NODES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    None,
    Space,
    Line,
    BlankLine,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// The root, or a branch of an `Either`.
    Block,
    Constant(String),
    /// A subscript is `None` where it runs with a loop. `x_1` has a fixed one, and `x_i` does not.
    Field {
        base: String,
        subscripts: Vec<Option<Expr>>,
    },
    /// `first` is the subscript of the first repetition.
    Loop {
        first: Expr,
        count: Expr,
    },
    Either,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    /// The nodes around this one, from the root in.
    pub(crate) scope: Vec<Id>,
    pub(crate) children: Vec<Id>,
    /// What follows the node. For the last one in a loop, that is what parts the repetitions.
    pub(crate) gap: Gap,
    /// The number of the sentence that brought in the node, if it was told in prose.
    pub(crate) sentence: Option<usize>,
    /// The field's values in the samples.
    pub(crate) seen: Vec<String>,
    /// For a word that the format spells out letter by letter, its length.
    pub(crate) length: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) nodes: Vec<Node>,
}

impl Layout {
    fn new() -> Self {
        Self {
            nodes: vec![Node::new(Kind::Block, Vec::new(), None)],
        }
    }

    fn push(&mut self, parent: Id, kind: Kind, sentence: Option<usize>) -> Option<Id> {
        let id = Some(self.nodes.len()).filter(|it| *it < MOST_NODES)?;
        let scope = [&self.nodes[parent].scope[..], &[parent]].concat();
        self.nodes.push(Node::new(kind, scope, sentence));
        self.nodes[parent].children.push(id);
        Some(id)
    }

    fn push_loop(&mut self, parent: Id, first: &Expr, count: &Expr) -> Option<Id> {
        let id = self.push(parent, Kind::Block, None)?;
        // A count that is no field is a slip, as `case_N` is after `T`.
        let count = self
            .resolve_count(count, id)
            .or_else(|| self.spare_count(parent))?;
        let first = self.resolve_count(first, id)?;
        self.nodes[id].kind = Kind::Loop { first, count };
        Some(id)
    }

    /// Adds a name, a constant, a `line`, a `tuple`, an `either`, or a `run` as [`fold`] makes it.
    fn add(&mut self, parent: Id, item: &Expr, sentence: Option<usize>) -> Option<()> {
        let (inner, items) = match (item, item.parts()) {
            (Expr::Name(base, subscripts), _) => {
                let is_fixed =
                    |it: &Expr| self.loops_within(parent).is_empty() || !it.all().any(is_index);
                let subscripts = subscripts
                    .iter()
                    .map(|it| is_fixed(it).then(|| it.simplified()))
                    .collect();
                return self
                    .push(
                        parent,
                        Kind::Field {
                            base: base.clone(),
                            subscripts,
                        },
                        sentence,
                    )
                    .map(drop);
            }
            (Expr::Text(text), _) => {
                return self
                    .push(parent, Kind::Constant(text.clone()), sentence)
                    .map(drop);
            }
            (_, ("line" | "tuple", items)) => (parent, items),
            (_, ("run", [_, first, count, items @ ..])) => {
                (self.push_loop(parent, first, count)?, items)
            }
            (_, ("either", items)) => (self.push(parent, Kind::Either, sentence)?, items),
            (_, ("branch", items)) => (self.push(parent, Kind::Block, sentence)?, items),
            _ => return self.add(parent, &Expr::Text(item.constant()?.to_string()), sentence),
        };
        items
            .iter()
            .try_for_each(|it| self.add(inner, it, sentence))?;
        if item.is("line") {
            self.end_line(parent);
        }
        Some(())
    }

    fn end_line(&mut self, parent: Id) {
        if let Some(&last) = self.nodes[parent].children.last() {
            self.nodes[last].gap = Gap::Line;
        }
    }

    pub(crate) fn fields(&self) -> impl DoubleEndedIterator<Item = Id> {
        (0..self.nodes.len()).filter(|id| matches!(self.nodes[*id].kind, Kind::Field { .. }))
    }

    pub(crate) fn parent(&self, id: Id) -> Id {
        self.nodes[id].scope.last().copied().unwrap_or(ROOT)
    }

    /// A loop's first subscript and its count.
    pub(crate) fn range(&self, id: Id) -> Option<(&Expr, &Expr)> {
        match &self.nodes[id].kind {
            Kind::Loop { first, count } => Some((first, count)),
            _ => None,
        }
    }

    /// The loops around a node, from the outermost in.
    pub(crate) fn loops(&self, id: Id) -> Vec<Id> {
        self.nodes[id]
            .scope
            .iter()
            .copied()
            .filter(|it| self.range(*it).is_some())
            .collect()
    }

    fn loops_within(&self, id: Id) -> Vec<Id> {
        self.loops(id)
            .into_iter()
            .chain(self.range(id).map(|_| id))
            .collect()
    }

    /// Whether the node is a loop whose repetitions share one line.
    pub(crate) fn is_list(&self, id: Id) -> bool {
        let is_on_line = |it: &Id| {
            let node = &self.nodes[*it];
            node.gap < Gap::Line
                && !matches!(node.kind, Kind::Either)
                && (node.children.is_empty() || self.is_list(*it))
        };
        self.range(id).is_some() && self.nodes[id].children.iter().all(is_on_line)
    }

    /// Whether `outer` is `inner` or lies around it.
    pub(crate) fn encloses(&self, outer: Id, inner: Id) -> bool {
        outer == inner || self.nodes[inner].scope.contains(&outer)
    }

    pub(crate) fn is_count(&self, field: Id) -> bool {
        (0..self.nodes.len())
            .filter_map(|id| self.range(id))
            .any(|it| it.1.fields().any(|it| it == field))
    }

    /// The last single field that could count a new loop in this block, and counts none yet.
    fn spare_count(&self, block: Id) -> Option<Expr> {
        let is_spare = |id: &Id| self.parent(*id) == block && !self.is_count(*id);
        self.fields()
            .rfind(is_spare)
            .map(|id| Expr::Field(id, Vec::new()))
    }
}

impl Node {
    fn new(kind: Kind, scope: Vec<Id>, sentence: Option<usize>) -> Self {
        Self {
            kind,
            scope,
            sentence,
            children: Vec::new(),
            gap: Gap::Space,
            seen: Vec::new(),
            length: None,
        }
    }
}
