//! What [`vary`](super::vary) and [`pattern`](super::pattern) need to know of a description.

use sharkfuzz_problems::Rng;

use super::caps::Caps;
use super::interval::Interval;
use super::print::columns;
use super::{Block, Description, Id, Item, Role};
use crate::case::Case;
use crate::observation::Constants;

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
    /// What the programs name: numbers in order, and for each column the words of its letters.
    pub(super) numbers: Vec<i128>,
    pub(super) words: Vec<Vec<Vec<i128>>>,
}

impl<'a> Editor<'a> {
    pub(crate) fn new(description: &'a Description, caps: &'a Caps) -> Self {
        let mut editor = Self {
            description,
            caps,
            owners: vec![None; description.columns.len()],
            limits: Vec::new(),
            numbers: Vec::new(),
            words: vec![Vec::new(); description.columns.len()],
        };
        editor.find_owners(&description.root, None);
        editor.limits = editor.within_caps(description.intervals());
        editor
    }

    pub(crate) fn learn(&mut self, constants: Constants) {
        self.numbers = constants.numbers;
        for id in self.description.ids(|it| it.role == Role::Letter) {
            let symbols = &self.description.columns[id].symbols;
            let letter =
                |it: char| Some(symbols.get_index_of(it.encode_utf8(&mut [0; 4]))? as i128);
            // A string may hold several words, as a regular expression does.
            let words =
                (constants.strings.iter()).flat_map(|it| it.split(|it| letter(it).is_none()));
            let words = words.filter(|it| !it.is_empty());
            self.words[id] = words
                .map(|it| it.chars().filter_map(letter).collect())
                .collect();
        }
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
    pub(crate) fn mutate(&self, case: &Case, other: &Case, rng: &mut Rng) -> Case {
        self.description.mutate(case, other, rng)
    }
}
