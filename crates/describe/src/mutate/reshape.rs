//! Edits that change the form of an input: a size grows or falls, a branch changes, or two inputs are
//! spliced. The walk takes all other values from the same places of the parent.

use crate::draw::caps::Caps;
use crate::draw::follow::Proposals;
use crate::instance::Instance;
use crate::language::expr::Id;
use crate::language::{Column, Columns, Description, Role};
use crate::rng::Rng;
use crate::walk::domain::Domain;
use crate::walk::state::{BlockFrame, WalkState};

impl Description {
    /// The input after one edit of its form, or `None` if the edit does not apply or breaks a rule.
    pub(super) fn reshape(
        &self,
        case: &Instance,
        other: &Instance,
        rng: &mut Rng,
    ) -> Option<Instance> {
        let parents = [case, other].map(|parent| Parent::new(self, parent.columns()));
        let values = parents
            .iter()
            .flat_map(|parent| parent.columns)
            .map(Vec::len);
        let mutation = Mutation::draw(self, &parents, rng)?;
        self.follow(
            &mutation,
            1000 + 2 * values.sum::<usize>(),
            &Caps::default(),
            rng,
        )
    }
}

/// A case whose values can be found by their place.
struct Parent<'a> {
    columns: &'a Columns,
    /// For each run of a loop, how many repetitions its earlier runs had. For each run of an
    /// `either`, how often the same branch was taken before.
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
enum Reshaping {
    /// One value is drawn anew.
    Redraw,
    /// One value changes by this much. If it is a size, what it counts grows or shrinks.
    Add(i128),

    /// The repetitions of a loop from this one on come from the other parent.
    Splice(usize),
}

struct Mutation<'a> {
    parents: &'a [Parent<'a>; 2],
    edit: Reshaping,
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
        let kind = rng.below(6);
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

        let edit = match kind {
            0..2 => Reshaping::Redraw,
            2..5 => Reshaping::Add(rng.pick(&[-2, -1, -1, 1, 1, 2])),
            _ => Reshaping::Splice(rng.below(old[column][occurrence] as usize)),
        };
        Some(Self {
            parents,
            edit,
            column,
            occurrence,
            gap: rng.word() as usize,
        })
    }

    /// The repetition of the parent's loop that the frame's repetition copies, or `None` if it is
    /// new. The parent's loop `had` that many repetitions.
    fn origin(&self, frame: &BlockFrame, had: usize) -> Option<usize> {
        let gap = self.gap % (had.min(frame.length) + 1);
        let index = match frame.index {
            index if index < gap => index,
            index => (index + had)
                .checked_sub(frame.length)
                .filter(|&index| index >= gap)?,
        };
        (index < had).then_some(index)
    }
}

impl Proposals for Mutation<'_> {
    fn propose(&self, column: Id, legal: &Domain, state: &WalkState) -> Option<i128> {
        let frames = &state.frames[1..];
        let is_spliced = |frame: &BlockFrame| {
            frame.owner == self.column
                && matches!(self.edit, Reshaping::Splice(from) if frame.index >= from)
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
            Reshaping::Redraw => None,
            // The next legal value may be further off, as when a size must be odd.
            Reshaping::Add(step @ 0..) => Some(legal.ceiling(value + step)),
            Reshaping::Add(step) => Some(legal.floor(value + step)),
            _ => Some(value),
        }
    }
}
