//! Facts about "the graph", which seldom name its fields, and hints that may be about any field.

use super::{Model, field};
use crate::expr::{Expr, Id, call};

/// Whether the order of an edge's two ends matters.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Undirected,
    Directed,
    /// An edge goes "from" one end "to" the other.
    Unsure,
}

struct Edges {
    ends: [Id; 2],
    first: Expr,
    last: Expr,
    count: Expr,
    /// The loop over the edges.
    within: Id,
}

impl Edges {
    fn vertices(&self) -> Expr {
        self.last.minus(&self.first).plus(1)
    }
}

impl Model<'_> {
    /// The loops that have two fields side by side whose values are vertices.
    fn edges(&self) -> Vec<Edges> {
        let (layout, mut settled) = (self.layout, self.clone());
        settled.settle();
        let of_loop = |within: Id| {
            let count = layout.range(within)?.1.clone();
            let of_pair = |pair: &[Id]| {
                let [one, other] = [0, 1].map(|it| &self.domains[pair[it]]);
                let is_outer =
                    |it: &&Expr| it.fields().next().is_some() && it.fields().all(|it| it < within);
                let last = other.highs.iter().chain(&one.highs).find(is_outer)?.clone();
                let first = one
                    .lows
                    .iter()
                    .chain(&other.lows)
                    .find(|it| it.constant().is_some())?
                    .clone();
                let is_vertex =
                    |id: &Id| !self.domains[*id].is_word && settled.is_at_most(&field(*id), &last);
                pair.iter().all(is_vertex).then(|| Edges {
                    ends: [pair[0], pair[1]],
                    first,
                    last,
                    count: count.clone(),
                    within,
                })
            };
            layout.nodes[within].children.windows(2).find_map(of_pair)
        };
        (0..layout.nodes.len()).filter_map(of_loop).collect()
    }

    /// The lists that could give each vertex's parent, and whether each parent must come earlier.
    fn parents(&self) -> impl Iterator<Item = bool> {
        self.layout.fields().filter_map(|id| {
            let (list, highs) = (self.layout.parent(id), &self.domains[id].highs);
            let count = self.layout.range(list)?.1;
            let is_earlier = highs
                .iter()
                .any(|it| it.all().any(|it| *it == Expr::Counter(list)));
            let is_vertex = highs
                .iter()
                .any(|it| it.fields().next().is_some() && it.minus(count).constant().is_some());
            (is_earlier || is_vertex).then_some(is_earlier)
        })
    }

    pub(super) fn graph(&mut self, property: &str) -> Option<()> {
        let mut all = self.edges();
        if property == "tree" {
            all.retain(|it| it.count == it.vertices().plus(-1));
            if all.is_empty() {
                return self.parents().any(|is_earlier| is_earlier).then_some(());
            }
        } else {
            all.truncate(1);
        }
        all.first()?;
        all.iter()
            .try_for_each(|edges| self.of_edges(property, edges))
    }

    /// Limits the number of edges at each vertex.
    pub(super) fn degree(&mut self, times: &Expr) -> Option<()> {
        let edges = self.edges().into_iter().next()?;
        self.occurs(&edges.ends, [&edges.first, &edges.last], times)
    }

    fn of_edges(&mut self, property: &str, edges: &Edges) -> Option<()> {
        let ([u, v], vertices) = (edges.ends.map(field), edges.vertices());
        let (scope, span) = (
            self.layout.parent(edges.within),
            call("span", [edges.first.clone(), edges.last.clone()]),
        );
        let is_tree = edges.count == vertices.plus(-1);
        match property {
            // No rule of the language can make the edges point away from a root.
            "tree" | "connected" if self.direction != Direction::Undirected => return None,
            "tree" | "connected" if is_tree => self.require(scope, call("tree", [u, v, span])),
            "connected" => {
                // These bounds follow from the rules, and save the generator many draws.
                self.bound(&vertices.plus(-1), &edges.count, false);
                self.require(scope, call("connected", [u, v, span]));
            }
            "loopless" if self.is_at_most(&u.plus(1), &v) => {}
            "loopless" => self.condition(&call("!=", [u, v]), &[])?,
            "single" if self.direction == Direction::Directed => {
                self.require(scope, call("distinct", [u, v]))
            }
            "single" => {
                let pairs = call("*", [vertices.clone(), vertices.plus(-1)]);
                self.bound(&edges.count, &call("//", [pairs, Expr::Number(2)]), false);
                self.require(scope, call("simple", [u, v]));
            }
            _ => return None,
        }
        Some(())
    }

    /// Applies what a word in passing suggests, if the input has fields that it could be about.
    pub(super) fn perhaps(&mut self, hint: &Expr, sentence: usize) -> Option<()> {
        match hint.parts() {
            ("graph", [property]) => {
                let is_tree = property.plain_name() == Some("tree");
                let is_applied = self.graph(property.plain_name()?).is_some();
                let has_tree = self.rules.iter().any(|it| it.1.is("tree"));
                (is_applied
                    || has_tree
                    || if is_tree {
                        self.parents().next().is_none()
                            && self
                                .edges()
                                .iter()
                                .all(|it| it.count != it.vertices().plus(-1))
                    } else {
                        self.edges().is_empty()
                    })
                .then_some(())
            }
            ("permutation", []) => {
                let is_own = |id: &Id| self.layout.nodes[*id].sentence == Some(sentence);
                let is_told = self.layout.fields().any(|it| is_own(&it));
                let is_ruled = self
                    .rules
                    .iter()
                    .any(|it| it.1.is("once") || it.1.is("distinct"));
                let fits = |id: &Id| {
                    let count = self.layout.range(self.layout.parent(*id)).map(|it| it.1);
                    let is_full = |high: &Expr| {
                        count.is_some_and(|it| matches!(it.minus(high).constant(), Some(0 | 1)))
                    };
                    let highs = &self.domains[*id].highs;
                    (highs.iter().any(is_full) || highs.is_empty() && count.is_some())
                        && self.layout.nodes[self.layout.parent(*id)].children.len() == 1
                };
                let lists: Vec<Id> = self
                    .layout
                    .fields()
                    .filter(fits)
                    .filter(|it| if is_told { is_own(it) } else { !is_ruled })
                    .collect();
                lists
                    .iter()
                    .take(1)
                    .try_for_each(|id| self.of_lists("permutation", &[field(*id)]))
            }
            _ => {
                let readings = self.readings(hint, sentence, None).unwrap_or_default();
                readings.iter().try_for_each(|it| self.state(it, &[]))
            }
        }
    }
}
