//! What [`mutate`](crate::mutate) and [`pattern`](crate::pattern) need to know of a description.

use crate::draw::caps::Caps;
use crate::language::expr::Id;
use crate::language::interval::Interval;
use crate::language::{Block, Description, Item, Role};

/// No value of an input has a greater absolute value than this.
const WIDEST: i128 = 1 << 64;

/// Makes mutants and patterned cases of one description, within the user's caps.
pub struct Editor<'a> {
    pub(crate) description: &'a Description,
    pub(crate) caps: &'a Caps,
    /// For each column, the innermost loop or `either` around it.
    pub(crate) owners: Vec<Option<Id>>,
    /// For each column, the bounds of its values in any input.
    pub(crate) limits: Vec<Interval>,
    /// The numbers in the programs' sources, sorted. `words` has, for each column, the strings from
    /// those sources that its letters can spell.
    pub(crate) numbers: Vec<i128>,
    pub(crate) words: Vec<Vec<Vec<i128>>>,
}

impl<'a> Editor<'a> {
    pub fn new(description: &'a Description, caps: &'a Caps) -> Self {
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

    pub fn learn(&mut self, numbers: Vec<i128>, strings: &[String]) {
        self.numbers = numbers;
        for id in self.description.ids(|it| it.role == Role::Letter) {
            let symbols = &self.description.columns[id].symbols;
            let letter =
                |it: char| Some(symbols.get_index_of(it.encode_utf8(&mut [0; 4]))? as i128);
            // A string may hold several words, as a regular expression does.
            let words = strings
                .iter()
                .flat_map(|it| it.split(|it| letter(it).is_none()));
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
    pub(crate) fn loops_around(&self, column: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(self.owners[column], |&it| self.owners[it])
            .filter(|&it| self.description.columns[it].role != Role::Choice)
    }

    pub(crate) fn within_caps(&self, mut intervals: Vec<Interval>) -> Vec<Interval> {
        for &(id, most) in &self.caps.0 {
            intervals[id].1 = intervals[id].1.min(most);
        }
        for (low, high) in &mut intervals {
            *low = (*low).clamp(-WIDEST, WIDEST);
            *high = (*high).clamp(*low, WIDEST);
        }
        intervals
    }
}
