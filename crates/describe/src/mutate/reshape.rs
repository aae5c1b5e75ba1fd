//! Takes a walk's values from the same places of a parent case, but for one random edit.

use crate::draw::caps::Caps;
use crate::draw::follow::Proposals;
use crate::instance::Instance;
use crate::language::expr::Id;
use crate::language::{Column, Columns, Description, Role};
use crate::rng::Rng;
use crate::walk::domain::Domain;
use crate::walk::state::{Frame, State};

/// How many edits are tried for a mutant that is legal and differs from its parent.
const ATTEMPTS: usize = 8;

impl Description {
    /// A legal case much like this one, or the case itself if no edit gives one.
    pub fn mutate(&self, case: &Instance, other: &Instance, rng: &mut Rng) -> Instance {
        let parents = [case, other].map(|parent| Parent::new(self, parent.columns()));
        let values = parents
            .iter()
            .flat_map(|parent| parent.columns)
            .map(Vec::len);
        let most_values = 1000 + 2 * values.sum::<usize>();
        let mutants = (0..ATTEMPTS).filter_map(|_| {
            let mutation = Mutation::draw(self, &parents, rng)?;
            self.follow(&mutation, most_values, &Caps::default(), rng)
        });
        { mutants }
            .find(|mutant| mutant.columns() != case.columns())
            .unwrap_or_else(|| case.clone())
    }
}

/// A case whose values can be found by their place.
struct Parent<'a> {
    columns: &'a Columns,
    /// For each time that a loop began, how many repetitions it had had until then. For each time
    /// that an `either` did, how often it had taken the same branch.
    starts: Vec<Vec<usize>>,
}

impl<'a> Parent<'a> {
    fn new(description: &Description, columns: &'a Columns) -> Self {
        let starts = |(column, values): (&Column, &Vec<i128>)| {
            let mut totals = vec![0];
            let start = |&value: &i128| {
                let (slot, more) = match column.role {
                    Role::Choice => (value as usize, 1),
                    _ => (0, value as usize),
                };
                totals.resize(totals.len().max(slot + 1), 0);
                totals[slot] += more;
                totals[slot] - more
            };
            values
                .iter()
                .filter(|_| !column.is_shown())
                .map(start)
                .collect()
        };
        let starts = description
            .columns
            .iter()
            .zip(columns)
            .map(starts)
            .collect();
        Self { columns, starts }
    }
}

#[derive(Clone, Copy)]
enum Edit {
    /// One value is drawn anew.
    Redraw,
    /// One value changes by this much. If it is a size, what it counts grows or shrinks.
    Add(i128),
    /// Two repetitions of a loop change places: two items of a list, two rows or two columns.
    Swap(usize, usize),
    /// The repetitions of a loop from one number to another become copies of the first.
    Fill(usize, usize),
    /// The repetitions of a loop from this one on come from the other parent.
    Splice(usize),
}

struct Mutation<'a> {
    parents: &'a [Parent<'a>; 2],
    edit: Edit,
    column: Id,
    /// Which of the column's values is edited.
    occurrence: usize,
    /// Where a loop whose length has changed gains or loses repetitions, modulo its length.
    gap: usize,
}

impl<'a> Mutation<'a> {
    fn draw(
        description: &Description,
        parents: &'a [Parent<'a>; 2],
        rng: &mut Rng,
    ) -> Option<Self> {
        let kind = rng.below(8);
        let suits = |column: &Column| match kind {
            0..2 => column.role != Role::Length,
            2 => column.size.is_none() && column.is_shown(),
            3..5 => column.size.is_some(),
            _ => matches!(column.role, Role::Length | Role::OpenLength),
        };
        let old = parents[0].columns;
        let ids: Vec<Id> = description
            .ids(suits)
            .filter(|&id| !old[id].is_empty())
            .collect();
        let column = *ids.get(rng.below(ids.len()))?;
        let occurrence = rng.below(old[column].len());
        let mut repetition = || rng.below(old[column][occurrence] as usize);
        let edit = match kind {
            0..2 => Edit::Redraw,
            2..5 => Edit::Add(rng.pick(&[-2, -1, -1, 1, 1, 2])),
            5 => Edit::Swap(repetition(), repetition()),
            6 => Edit::Fill(repetition(), repetition()),
            _ => Edit::Splice(repetition()),
        };
        Some(Self {
            parents,
            edit,
            column,
            occurrence,
            gap: rng.word() as usize,
        })
    }

    /// The repetition of the parent's loop, which `had` so many, that stands for this one. `None`
    /// if it is new.
    fn origin(&self, frame: &Frame, had: usize) -> Option<usize> {
        let index = match (self.edit, frame.index) {
            (_, index) if frame.owner != self.column => index,
            (Edit::Swap(a, b), index) if index == a => b,
            (Edit::Swap(a, b), index) if index == b => a,
            (Edit::Fill(a, b), index) if (a.min(b)..=a.max(b)).contains(&index) => a,
            (_, index) => index,
        };
        let gap = self.gap % (had.min(frame.length) + 1);
        let index = match index {
            _ if index < gap => index,
            _ => (index + had)
                .checked_sub(frame.length)
                .filter(|&index| index >= gap)?,
        };
        (index < had).then_some(index)
    }
}

impl Proposals for Mutation<'_> {
    fn propose(&self, column: Id, legal: &Domain, state: &State) -> Option<i128> {
        let frames = &state.frames[1..];
        let is_spliced = |frame: &Frame| {
            frame.owner == self.column
                && matches!(self.edit, Edit::Splice(from) if frame.index >= from)
        };
        let parent = &self.parents[usize::from(frames.iter().any(is_spliced))];
        let mut occurrence = 0;
        for frame in frames {
            let recorded = parent.columns[frame.owner][occurrence] as usize;
            let offset = match frame.length {
                0 => (recorded == frame.index).then_some(0)?,
                _ => self.origin(frame, recorded)?,
            };
            occurrence = parent.starts[frame.owner][occurrence] + offset;
        }
        let value = parent.columns[column][occurrence];
        match self.edit {
            _ if (column, occurrence) != (self.column, self.occurrence) => Some(value),
            Edit::Redraw => None,
            // The next legal value may be further off, as when a size must be odd.
            Edit::Add(step @ 0..) => Some(legal.ceiling(value + step)),
            Edit::Add(step) => Some(legal.floor(value + step)),
            _ => Some(value),
        }
    }
}
