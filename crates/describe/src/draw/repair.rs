//! Changes drawn values to meet the rules that chance alone would not.
//!
//! A repair may fail: the walk checks the rule afterwards, and a second walk checks the whole
//! input.

use std::collections::BTreeSet;

use super::local_search::LocalSearch;
use crate::language::expr::{Expr, Id, Values};
use crate::language::{Column, Description, RuleKind};
use crate::rng::Rng;
use crate::walk::domain::{Domain, shuffle};
use crate::walk::state::{Components, WalkState};

pub(crate) struct Repairer {
    /// For each column, the domain of its latest value, or all its symbols if it has letters or
    /// words.
    domains: Vec<Domain>,
    is_symbolic: Vec<bool>,
    /// For each rule that counts values, their column and the set that is counted. The repairs of
    /// other rules leave those values alone.
    counted: Vec<Option<(Id, Domain)>>,
    pub(crate) has_changed_values: bool,
    /// Whether the values were chosen with care, so that as few as possible should change.
    pub(crate) is_sparing: bool,
    /// Whether a rule may change items from before its own block, since nothing else has helped.
    pub(crate) is_stuck: bool,
}

impl Repairer {
    pub(crate) fn new(description: &Description) -> Self {
        let symbols = || {
            description
                .columns
                .iter()
                .map(|it: &Column| it.symbols.len())
        };
        Self {
            domains: symbols().map(Domain::below).collect(),
            is_symbolic: symbols().map(|count| count > 0).collect(),
            is_stuck: false,
            counted: vec![None; description.rules.len()],
            has_changed_values: false,
            is_sparing: false,
        }
    }

    pub(crate) fn note(&mut self, column: Id, domain: &Domain) {
        if !self.is_symbolic[column] {
            self.domains[column].spans.clone_from(&domain.spans);
        }
    }

    pub(crate) fn repair(
        &mut self,
        description: &Description,
        rule: usize,
        state: &mut WalkState,
        rng: &mut Rng,
    ) -> Option<()> {
        let kind = &description.rules[rule].kind;
        let is_spared = self.is_sparing && state.meets(kind) == Ok(true);
        match kind {
            RuleKind::Holds(condition) => {
                let (count @ Expr::Count(values, set), op, limit) = condition.comparison()? else {
                    return None;
                };
                let (least, most) = op.solutions(state.eval(limit).ok()?)?;
                let found = state.eval(count).ok()?;
                let surplus = found
                    - found
                        .clamp(least, most)
                        .clamp(0, state.get(*values).len() as i128);
                let mut wanted = state.domain(set).ok().filter(|set| !set.is_empty())?;
                self.counted[rule] = Some((values.column, wanted.clone()));
                let legal = &self.domains[values.column];
                wanted.narrow(legal.low(), legal.high());
                let missing = (surplus..0).map(|_| wanted.uniform(rng)).collect();
                self.exchange(
                    rule,
                    state.get_mut(*values),
                    surplus.max(0) as usize,
                    missing,
                    rng,
                )
            }
            RuleKind::Once(values, set) => {
                let set = state.domain(set).ok()?;
                let mut members = set.members(state.get(*values).len())?;
                self.counted[rule] = Some((values.column, set));
                let values = (!is_spared).then(|| state.get_mut(*values))?;
                if self.is_sparing && replace_repeats(values, &members) {
                    return self.changed();
                }
                if members.len() < values.len() {
                    return self.exchange(rule, values, usize::MAX, members, rng);
                }
                arrange(&mut members, rng);
                values.copy_from_slice(&members);
                self.changed()
            }
            // The arms above run even for a spared rule, to record which values it counts.
            _ if is_spared => None,
            RuleKind::All(..) if state.meets(kind) != Ok(false) => None,
            RuleKind::All(indices, condition) => {
                let mut swaps = vec![false; description.columns.len()];
                for other in &description.rules {
                    if !matches!(other.kind, RuleKind::All(..) | RuleKind::Sorted { .. }) {
                        other
                            .kind
                            .mentions()
                            .into_iter()
                            .for_each(|id| swaps[id] = true);
                    }
                }
                self.changed();
                let depth = if self.is_stuck {
                    0
                } else {
                    description.rules[rule].depth
                };
                let domains = &self.domains;
                LocalSearch {
                    indices,
                    condition,
                    domains,
                    swaps,
                    depth,
                    state,
                    rng,
                }
                .run()
            }
            RuleKind::Balanced(word, brackets) => {
                self.changed();
                brackets.balance(state.last_word_mut(*word))
            }
            RuleKind::Sorted { values, descending } => {
                let values = state.get_mut(*values);
                values.sort_unstable();
                if *descending {
                    values.reverse();
                }
                self.changed()
            }
            RuleKind::Connected {
                ends,
                vertices,
                tree,
            } => {
                let vertices = state
                    .domain(vertices)
                    .ok()?
                    .members(state.get(ends[0]).len() + 1)?;
                let edges = if *tree && !self.is_sparing {
                    random_tree(vertices, rng)
                } else {
                    connect(state, *ends, vertices, rng)
                };
                // `v: u+1..N` asks for the lesser end first.
                let is_ordered = description.columns[ends[1].column]
                    .depends_on
                    .contains(&ends[0].column);
                for (place, mut edge) in edges {
                    if is_ordered {
                        edge.sort_unstable();
                    }
                    state.get_mut(ends[0])[place] = edge[0];
                    state.get_mut(ends[1])[place] = edge[1];
                }
                self.changed()
            }
            RuleKind::Distinct(_) | RuleKind::Simple(_) => None,
        }
    }

    fn changed(&mut self) -> Option<()> {
        self.has_changed_values = true;
        Some(())
    }

    /// Replaces up to `surplus` of the values that a rule counts, then plants the `missing` ones.
    fn exchange(
        &mut self,
        rule: usize,
        values: &mut [i128],
        surplus: usize,
        missing: Vec<i128>,
        rng: &mut Rng,
    ) -> Option<()> {
        if surplus == 0 && missing.is_empty() {
            return None;
        }
        self.changed();
        let (column, set) = self.counted[rule].as_ref()?;
        let is_free = |value: &i128| {
            !self
                .counted
                .iter()
                .flatten()
                .any(|(of, set)| of == column && set.contains(*value))
        };
        let mut places: Vec<usize> = (0..values.len()).collect();
        shuffle(&mut places, rng);
        // Taking the other values from those at hand keeps the column's style.
        let mut fillers: Vec<i128> = values.iter().copied().filter(is_free).collect();
        if fillers.is_empty() && surplus > 0 && !values.is_empty() {
            let legal = &self.domains[*column];
            fillers.extend(
                (0..32)
                    .map(|_| legal.uniform(rng))
                    .chain([legal.low(), legal.high()])
                    .filter(is_free),
            );
            fillers.first()?;
        }
        let counted = places
            .iter()
            .copied()
            .filter(|&place| set.contains(values[place]));
        for place in counted.take(surplus).collect::<Vec<_>>() {
            values[place] = rng.pick(&fillers);
        }
        shuffle(&mut places, rng);
        places.sort_by_key(|&place| (!is_free(&values[place]), set.contains(values[place])));
        for (place, value) in places.into_iter().zip(missing) {
            values[place] = value;
        }
        Some(())
    }
}

/// Turns each repeat of a member into a member that is missing, if there are as many of both.
fn replace_repeats(values: &mut [i128], members: &[i128]) -> bool {
    let mut missing: BTreeSet<i128> = members.iter().copied().collect();
    let is_repeat =
        |value: &&mut i128| members.binary_search(value).is_ok() && !missing.remove(value);
    let repeats: Vec<&mut i128> = values.iter_mut().filter(is_repeat).collect();
    let fits = repeats.len() == missing.len();
    if fits {
        repeats
            .into_iter()
            .zip(missing)
            .for_each(|(repeat, member)| *repeat = member);
    }
    fits
}

/// Mostly shuffles, but the given order and its reverse are corner cases too.
fn arrange<T>(items: &mut [T], rng: &mut Rng) {
    match rng.below(8) {
        0 => {}
        1 => items.reverse(),
        _ => shuffle(items, rng),
    }
}

/// Edges, each with its position in the input's list of edges.
type PlacedEdges = Vec<(usize, [i128; 2])>;

/// A path, a star, a binary tree, a deep tree or a shallow one.
fn random_tree(mut vertices: Vec<i128>, rng: &mut Rng) -> PlacedEdges {
    arrange(&mut vertices, rng);
    let (shape, flips) = (rng.below(8), rng.pick(&[0, 50, 50]));
    let edge = |child: usize| {
        let parent = match shape {
            0 => child - 1,
            1 => 0,
            2 => (child - 1) / 2,
            3 | 4 => child - 1 - rng.below(child.min(3)),
            _ => rng.below(child),
        };
        let edge = if rng.chance(flips) {
            [child, parent]
        } else {
            [parent, child]
        };
        edge.map(|end| vertices[end])
    };
    let mut edges: Vec<_> = (1..vertices.len()).map(edge).collect();
    arrange(&mut edges, rng);
    edges.into_iter().enumerate().collect()
}

/// Moves the edges that close a cycle so that they join components. A simple graph stays simple.
fn connect(
    state: &WalkState,
    ends: [Values; 2],
    mut vertices: Vec<i128>,
    rng: &mut Rng,
) -> PlacedEdges {
    let [from, to] = ends.map(|end| state.get(end));
    let mut parts = Components::default();
    let mut spare: Vec<usize> = (0..from.len())
        .filter(|&place| !parts.join(from[place], to[place]))
        .collect();
    shuffle(&mut spare, rng);
    shuffle(&mut vertices, rng);
    let bridges = (1..vertices.len()).map(|next| [vertices[rng.below(next)], vertices[next]]);
    spare
        .into_iter()
        .zip(bridges.filter(|&[from, to]| parts.join(from, to)))
        .collect()
}
