//! Takes a walk's values from an earlier input, and adjusts them to fit.
//!
//! A value out of bounds becomes the nearest legal one, and a loop whose count has fallen loses
//! repetitions. So an edit of one number carries through to all that depends on it.

use std::ops::Range;

use super::cut::{Ranks, Removal};
use crate::draw::caps::Caps;
use crate::instance::Instance;
use crate::instance::print::{Cursor, Event};
use crate::language::expr::Id;
use crate::language::{Block, Columns, Description, Loop, Role, RuleKind, Violation};
use crate::rng::Rng;
use crate::walk::domain::Domain;
use crate::walk::state::{Components, WalkState};
use crate::walk::{Choices, Walk};

/// Lowers one value of a size, and says which of the things that it counts are to go.
#[derive(Clone)]
pub(crate) struct Cut {
    pub(crate) column: Id,
    pub(crate) occurrence: usize,
    pub(crate) removal: Removal,
    /// Where all loops but the first lose their repetitions, so that a grid may lose any row with
    /// any column.
    pub(crate) others_at: usize,
    pub(crate) labels: Labels,
}

/// What becomes of the values that refer to items, as `l: 1..N` does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Labels {
    /// Labels stay as they are, as far as their bounds allow.
    Keep,
    /// Labels follow their items. A label whose item is gone takes the item before.
    Follow,
    /// Labels follow their items. A label whose item is gone becomes the simplest value.
    Clear,
    /// Labels are renumbered without gaps, so that a permutation stays a permutation. A tree's lost
    /// edges are contracted.
    Rank,
}

impl Description {
    /// The legal case nearest to the columns, if the rules allow one.
    pub(crate) fn refit(&self, old: &Columns, cut: Option<&Cut>) -> Result<Instance, Violation> {
        self.verified(self.refit_columns(old, cut, true)?)
    }

    /// Like [`Self::refit`], but where that breaks a rule, other values change to meet it again.
    pub(super) fn refit_and_repair(&self, old: &Columns, cut: Option<&Cut>) -> Option<Instance> {
        match self.refit(old, cut) {
            // A cut can be repaired for any rule. A lower value would mostly just be drawn anew, unless
            // the rule is on a total or on brackets.
            Err(Violation::Broken { rule })
                if cut.is_some()
                    || matches!(
                        self.rules[rule].kind,
                        RuleKind::Holds(_) | RuleKind::Balanced(..)
                    ) =>
            {
                let near = self.refit_columns(old, cut, false).ok()?;
                let most_values = 1000 + 2 * near.iter().map(Vec::len).sum::<usize>();
                self.follow(&near, most_values, &Caps::default(), &mut Rng::new(0, 0))
            }
            result => result.ok(),
        }
    }

    fn refit_columns(
        &self,
        old: &Columns,
        cut: Option<&Cut>,
        checks_rules: bool,
    ) -> Result<Columns, Violation> {
        let mut refitter = Refitter::new(self, old, cut);
        if cut.is_some_and(|cut| cut.labels == Labels::Rank) {
            let mut dry_run = Walk::new(self, &mut refitter);
            dry_run.checks_rules = false;
            dry_run.run()?;
            let Refitter {
                survivors,
                least_label,
                mut merged,
                ..
            } = refitter;
            refitter = Refitter {
                ranks: Ranks::new(survivors.into_iter().map(|label| merged.find(label))),
                least_label,
                merged,
                ..Refitter::new(self, old, cut)
            };
        }
        let mut walk = Walk::new(self, &mut refitter);
        walk.checks_rules = checks_rules;
        walk.run()
    }

    /// Whether the bounds of `column` make its values refer to the items that `size` counts.
    pub(crate) fn is_label(&self, column: Id, size: Id) -> bool {
        let column = &self.columns[column];
        column.role == Role::Token && column.size.is_none() && column.depends_on.contains(&size)
    }

    /// The columns of the loops whose length `size` decides.
    pub(crate) fn loops_of(&self, size: Id) -> impl Iterator<Item = Id> {
        self.ids(move |column| column.role == Role::Length && column.depends_on.contains(&size))
    }
}

struct Refitter<'a> {
    description: &'a Description,
    cursor: Cursor<'a>,
    cut: Option<&'a Cut>,
    first_loop: Option<Id>,
    loops: Vec<Losses>,
    /// For [`Labels::Rank`]: the labels that a dry run met, the least legal one, and the vertices
    /// that a lost edge has merged.
    survivors: Vec<i128>,
    least_label: i128,
    merged: Components,
    ranks: Ranks,
}

/// The repetitions that a loop loses: `inside` of them before number `at`, and the rest at its end.
struct Losses {
    at: usize,
    inside: usize,
    all: usize,
}

impl<'a> Refitter<'a> {
    fn new(description: &'a Description, old: &'a Columns, cut: Option<&'a Cut>) -> Self {
        Self {
            description,
            cursor: Cursor::new(old),
            cut,
            first_loop: cut.and_then(|cut| description.loops_of(cut.column).next()),
            loops: Vec::new(),
            survivors: Vec::new(),
            least_label: i128::MAX,
            merged: Components::default(),
            ranks: Ranks::default(),
        }
    }

    /// The cut, while the size that it lowers is the one in force.
    fn active_cut(&self) -> Option<&'a Cut> {
        self.cut
            .filter(|cut| self.cursor.taken[cut.column] == cut.occurrence + 1)
    }

    /// The value just taken from a column, lowered by the cut if the cut is aimed at it.
    fn lowered(&self, column: Id, value: i128) -> i128 {
        let cut = self.active_cut().filter(|cut| cut.column == column);
        value - cut.map_or(0, |cut| cut.removal.items.len() as i128)
    }

    fn relabelled(&mut self, cut: &Cut, label: i128, domain: &Domain) -> i128 {
        let first = domain.low().min(1);
        // Where 0 stands for no item, items are numbered from 1 all the same.
        let first = if cut.labels == Labels::Clear {
            1
        } else {
            first.max(0)
        };
        match cut.labels {
            Labels::Rank => {
                self.survivors.push(label);
                self.least_label = self.least_label.min(domain.low());
                let rank = self.ranks.of(self.merged.find(label));
                rank.map_or(label, |rank| self.least_label + rank)
            }
            Labels::Follow => cut
                .removal
                .follow(label, first)
                .unwrap_or_else(|before| before),
            Labels::Clear => cut.removal.follow(label, first).unwrap_or(0),
            Labels::Keep => label,
        }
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

    /// The repetitions that a loop loses before its end, as it goes from `had` of them to `kept`.
    fn gap(&self, of: &Loop, had: usize, kept: usize) -> Range<usize> {
        let Some(cut) = self.active_cut() else {
            return 0..0;
        };
        let mut removal = cut.removal.clone();
        if Some(of.column) != self.first_loop {
            removal.items = cut.others_at..cut.others_at + removal.items.len();
        }
        let [gap, _] = removal.losses(had, kept);
        gap
    }
}

impl Choices for Refitter<'_> {
    fn value(&mut self, column: Id, domain: &Domain, _: &WalkState) -> Result<i128, Violation> {
        let value = self.cursor.take(column);
        let value = match self.active_cut() {
            Some(cut) if self.description.is_label(column, cut.column) => {
                self.relabelled(cut, value, domain)
            }
            _ => self.lowered(column, value),
        };
        Ok(domain.snap(value))
    }

    fn begin(&mut self, of: &Loop, lengths: &Domain, _: &WalkState) -> Result<usize, Violation> {
        let had = self.cursor.take(of.column);
        let kept = lengths.floor(self.lowered(of.column, had));
        if kept > had {
            let label = self.description.label(of.column);
            return Err(Violation::Malformed(format!("a rule changes {label}")));
        }
        let (had, kept) = (had as usize, kept as usize);
        let gap = self.gap(of, had, kept);
        self.loops.push(Losses {
            at: gap.start,
            inside: gap.len(),
            all: had - kept,
        });
        Ok(kept)
    }

    fn proceed(&mut self, of: &Loop, done: usize) -> Result<bool, Violation> {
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

    fn choose(
        &mut self,
        column: Id,
        _: &[Block],
        _: &Domain,
        _: &WalkState,
    ) -> Result<usize, Violation> {
        Ok(self.cursor.take(column) as usize)
    }
}
