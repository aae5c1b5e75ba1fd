//! Takes a walk's values from an earlier input, and bends them to fit.
//!
//! A value out of bounds becomes the nearest legal one, and a loop whose count has fallen loses
//! repetitions. So an edit of one number carries through to all that depends on it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::domain::Domain;
use super::print::{Cursor, Event};
use super::state::{Components, State};
use super::walk::{Source, Walk};
use super::{Block, Columns, Description, Fault, Id, Loop, Role, RuleKind};
use crate::custom::Case;

/// Lowers a size, and says which of the things that it counts are to go.
#[derive(Clone)]
pub(super) struct Cut {
    pub(super) column: Id,
    pub(super) occurrence: usize,
    /// Counted from 0, up to the size.
    pub(super) items: Range<usize>,
    pub(super) place: Place,
    pub(super) labels: Labels,
}

/// Where the loops that get shorter lose their repetitions.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// All at the cut items: a row and the column of the same number.
    Same,
    /// The first loop at the cut items, and the others from this item on.
    OthersAt(usize),
    /// Half at each end, which keeps a centre.
    BothEnds,
}

/// What becomes of the values that refer to items, as `l: 1..N` does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Labels {
    /// They stay, as far as their bounds allow.
    Keep,
    /// They follow their items; one whose item is gone takes the item before.
    Follow,
    /// They follow their items; one whose item is gone becomes the simplest value.
    Clear,
    /// They close ranks, which keeps a permutation one. A tree's lost edges are contracted.
    Rank,
}

impl Description {
    /// The legal case nearest to the columns, if the rules allow one.
    pub(super) fn redo(&self, old: &Columns, cut: Option<&Cut>) -> Result<Case, Fault> {
        let mut redo = Redo::new(self, old, cut);
        if cut.is_some_and(|cut| cut.labels == Labels::Rank) {
            let mut dry_run = Walk::new(self, &mut redo);
            dry_run.checks_rules = false;
            dry_run.run()?;
            redo = Redo {
                ranks: redo.ranks_of_survivors(),
                ..Redo::new(self, old, cut)
            };
        }
        self.seal(Walk::new(self, &mut redo).run()?)
    }

    /// Whether the bounds of `column` make its values refer to the items that `size` counts.
    pub(super) fn is_label(&self, column: Id, size: Id) -> bool {
        let column = &self.columns[column];
        column.role == Role::Token && column.size.is_none() && column.depends_on.contains(&size)
    }

    /// The columns of the loops whose length `size` decides.
    pub(super) fn loops_of(&self, size: Id) -> impl Iterator<Item = Id> {
        (0..self.columns.len()).filter(move |&id| {
            self.columns[id].role == Role::Length && self.columns[id].depends_on.contains(&size)
        })
    }
}

struct Redo<'a> {
    description: &'a Description,
    old: &'a Columns,
    cursor: Cursor<'a>,
    cut: Option<&'a Cut>,
    first_loop: Option<Id>,
    loops: Vec<Losses>,
    /// For [`Labels::Rank`]: the labels that a dry run met, the least legal one, and which merge.
    survivors: Vec<i128>,
    least_label: i128,
    merged: Components,
    ranks: BTreeMap<i128, i128>,
}

/// The repetitions that a loop loses: `inside` of them before number `at`, and the rest at its end.
struct Losses {
    at: usize,
    inside: usize,
    all: usize,
}

impl<'a> Redo<'a> {
    fn new(description: &'a Description, old: &'a Columns, cut: Option<&'a Cut>) -> Self {
        Self {
            description,
            old,
            cursor: Cursor::new(old),
            cut,
            first_loop: cut.and_then(|cut| description.loops_of(cut.column).next()),
            loops: Vec::new(),
            survivors: Vec::new(),
            least_label: i128::MAX,
            merged: Components::default(),
            ranks: BTreeMap::new(),
        }
    }

    /// The cut, while the size that it lowers is the one in force.
    fn active_cut(&self) -> Option<&'a Cut> {
        self.cut
            .filter(|cut| self.cursor.taken[cut.column] == cut.occurrence + 1)
    }

    /// The value just taken from a column, less the cut if that is aimed at it.
    fn lowered(&self, column: Id, value: i128) -> i128 {
        let cut = self.active_cut().filter(|cut| cut.column == column);
        value - cut.map_or(0, |cut| cut.items.len() as i128)
    }

    fn relabelled(&mut self, cut: &Cut, label: i128, domain: &Domain) -> i128 {
        let first = domain.low().min(1);
        // Where 0 stands for no item, items are numbered from 1 all the same.
        let first = if cut.labels == Labels::Clear {
            1
        } else {
            first.max(0)
        };
        let (start, end) = (
            first + cut.items.start as i128,
            first + cut.items.end as i128,
        );
        match cut.labels {
            Labels::Rank => {
                self.survivors.push(label);
                self.least_label = self.least_label.min(domain.low());
                self.ranks.get(&label).copied().unwrap_or(label)
            }
            Labels::Follow | Labels::Clear if label >= end => label - (end - start),
            Labels::Follow if label >= start => start - 1,
            Labels::Clear if label >= start => 0,
            _ => label,
        }
    }

    fn ranks_of_survivors(&mut self) -> BTreeMap<i128, i128> {
        let mut roots: Vec<i128> = self
            .survivors
            .iter()
            .map(|&label| self.merged.find(label))
            .collect();
        let pairs: Vec<(i128, i128)> = self.survivors.iter().copied().zip(roots.clone()).collect();
        roots.sort_unstable();
        roots.dedup();
        let rank = |root| self.least_label + roots.partition_point(|&other| other < root) as i128;
        pairs
            .into_iter()
            .map(|(label, root)| (label, rank(root)))
            .collect()
    }

    fn skip(&mut self, of: &Loop, count: usize) {
        let contracts = self.cut.is_some_and(|cut| cut.labels == Labels::Rank);
        let mut edges = self
            .description
            .rules
            .iter()
            .filter_map(|rule| match &rule.kind {
                RuleKind::Connected {
                    ends, tree: true, ..
                } => Some(ends.map(|end| end.column)),
                _ => None,
            });
        let edge = edges.find(|ends| contracts && of.body.columns.contains(&ends[0]));
        let mut from = 0;
        for _ in 0..count {
            self.cursor
                .pass(&of.body.items, &mut |event| match (event, edge) {
                    (Event::Value(column, vertex), Some([first, _])) if column == first => {
                        from = vertex
                    }
                    (Event::Value(column, vertex), Some([_, second])) if column == second => {
                        self.merged.join(from, vertex);
                    }
                    _ => {}
                });
        }
    }

    /// After how many of the `kept` repetitions a loop that had `had` of them loses the others.
    fn gap(&self, of: &Loop, cut: &Cut, had: usize, kept: usize) -> usize {
        let size = self.old[cut.column][cut.occurrence] as usize;
        let start = match cut.place {
            Place::OthersAt(start) if Some(of.column) != self.first_loop => start,
            Place::BothEnds => 0,
            _ => cut.items.start,
        };
        if start + cut.items.len() >= size && start > 0 {
            return kept;
        }
        // A loop of 2^N or of 4*M repetitions has several for each item.
        kept.min((start as u128 * had as u128).div_ceil(size as u128) as usize)
    }
}

impl Source for Redo<'_> {
    fn value(&mut self, column: Id, domain: &Domain, _: &State) -> Result<i128, Fault> {
        let value = self.cursor.take(column);
        let value = match self.active_cut() {
            Some(cut) if self.description.is_label(column, cut.column) => {
                self.relabelled(cut, value, domain)
            }
            _ => self.lowered(column, value),
        };
        Ok(domain.snap(value))
    }

    fn begin(&mut self, of: &Loop, lengths: &Domain) -> Result<usize, Fault> {
        let had = self.cursor.take(of.column);
        let kept = lengths.floor(self.lowered(of.column, had));
        if kept > had {
            let label = self.description.label(of.column);
            return Err(Fault::Misfit(format!("a rule changes {label}")));
        }
        let (had, kept) = (had as usize, kept as usize);
        let all = had - kept;
        self.loops.push(match self.active_cut() {
            Some(cut) => {
                let inside = if matches!(cut.place, Place::BothEnds) {
                    all / 2
                } else {
                    all
                };
                Losses {
                    at: self.gap(of, cut, had, kept),
                    inside,
                    all,
                }
            }
            None => Losses {
                at: 0,
                inside: 0,
                all,
            },
        });
        Ok(kept)
    }

    fn proceed(&mut self, of: &Loop, done: usize) -> Result<bool, Fault> {
        if let Some(losses) = self
            .loops
            .last_mut()
            .filter(|losses| losses.at == done && losses.inside > 0)
        {
            losses.all -= losses.inside;
            let count = losses.inside;
            self.skip(of, count);
        }
        Ok(true)
    }

    fn end(&mut self, of: &Loop) {
        if let Some(losses) = self.loops.pop().filter(|losses| losses.all > 0) {
            self.skip(of, losses.all);
        }
    }

    fn choose(&mut self, column: Id, _: &[Block]) -> Result<usize, Fault> {
        Ok(self.cursor.take(column) as usize)
    }
}
