//! What [`vary`](super::vary) and [`pattern`](super::pattern) need to know of a description.

use super::caps::Caps;
use super::interval::Interval;
use super::print::columns;
use super::{Block, Description, Id, Item, Role};
use crate::case::Case;

/// No value of an input lies outside of this.
const WIDEST: i128 = 1 << 64;

/// Makes the cases of a guided search.
pub(crate) struct Editor<'a> {
    pub(super) description: &'a Description,
    pub(super) caps: &'a Caps,
    /// For each column, the innermost loop or `either` around it.
    pub(super) owners: Vec<Option<Id>>,
    /// For each column, the bounds of its values in any input.
    pub(super) limits: Vec<Interval>,
}

impl<'a> Editor<'a> {
    pub(crate) fn new(description: &'a Description, caps: &'a Caps) -> Self {
        let mut editor = Self {
            description,
            caps,
            owners: vec![None; description.columns.len()],
            limits: Vec::new(),
        };
        editor.find_owners(&description.root, None);
        editor.limits = editor.within_caps(description.intervals());
        editor
    }

    fn find_owners(&mut self, block: &Block, owner: Option<Id>) {
        self.owners[block.columns.clone()].fill(owner);
        for item in &block.items {
            match item {
                Item::Loop(of) => self.find_owners(&of.body, Some(of.column)),
                Item::Either(column, branches) => {
                    (branches.iter()).for_each(|it| self.find_owners(it, Some(*column)));
                }
                _ => {}
            }
        }
    }

    /// The loops around a column, the innermost first.
    pub(super) fn loops_around(&self, column: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(self.owners[column], |&it| self.owners[it])
            .filter(|&it| self.description.columns[it].role != Role::Choice)
    }

    pub(super) fn within_caps(&self, mut intervals: Vec<Interval>) -> Vec<Interval> {
        for &(id, most) in &self.caps.0 {
            intervals[id].1 = intervals[id].1.min(most);
        }
        for (low, high) in &mut intervals {
            *low = (*low).clamp(-WIDEST, WIDEST);
            *high = (*high).clamp(*low, WIDEST);
        }
        intervals
    }

    /// Whether the case is within the user's `--max`.
    pub(crate) fn keeps_caps(&self, case: &Case) -> bool {
        (self.caps.0.iter()).all(|&(id, most)| columns(case)[id].iter().all(|&it| it <= most))
    }

    /// See [`Description::mutate`].
    pub(crate) fn mutate(
        &self,
        case: &Case,
        other: &Case,
        rng: &mut sharkfuzz_problems::Rng,
    ) -> Case {
        self.description.mutate(case, other, rng)
    }
}
