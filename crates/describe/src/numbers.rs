//! Takes a walk's values from a list of numbers, which is how code spells an input.

use crate::instance::Instance;
use crate::instance::print::{Cursor, Event};
use crate::language::expr::Id;
use crate::language::{Block, Description, Loop, Violation};
use crate::walk::domain::Domain;
use crate::walk::state::WalkState;
use crate::walk::{Choices, Walk};

/// The numbers of an input in the order of its text. Each count and each value must be among them,
/// so the description may have no open length and no `either`.
pub type Numbers = Vec<i32>;

impl Description {
    /// The legal input nearest to these numbers, unless they are too few or break a rule.
    pub fn assemble(&self, numbers: &[i32]) -> Option<Instance> {
        self.walk_numbers(numbers).ok()
    }

    pub(crate) fn walk_numbers(&self, numbers: &[i32]) -> Result<Instance, Violation> {
        self.verified(Walk::new(self, &mut Listed(numbers)).run()?)
    }
}

impl Instance {
    /// The reverse of [`Description::assemble`].
    pub fn numbers(&self) -> Numbers {
        let mut numbers = Vec::new();
        Cursor::new(self.columns()).pass(&self.description.root.items, &mut |event| {
            if let Event::Value(_, value) = event {
                numbers.push(value as i32);
            }
        });
        numbers
    }
}

/// The numbers that are still to come.
struct Listed<'a>(&'a [i32]);

impl Choices for Listed<'_> {
    fn value(&mut self, column: Id, legal: &Domain, _: &WalkState) -> Result<i128, Violation> {
        let number = self
            .0
            .split_off_first()
            .ok_or(Violation::NoValue { column })?;
        Ok(legal.snap((*number).into()))
    }

    fn list(&mut self, _: Id, legal: &Domain, most: usize, values: &mut Vec<i128>) {
        if let Some(range) = legal.as_range()
            && let Some(numbers) = self.0.split_off(..most)
        {
            values.extend(
                numbers
                    .iter()
                    .map(|&it| i128::from(i64::from(it).clamp(*range.start(), *range.end()))),
            );
        }
    }

    fn begin(&mut self, _: &Loop, lengths: &Domain, _: &WalkState) -> Result<usize, Violation> {
        lengths.low().try_into().map_err(|_| Violation::TooLarge)
    }

    fn choose(
        &mut self,
        column: Id,
        _: &[Block],
        _: &Domain,
        _: &WalkState,
    ) -> Result<usize, Violation> {
        Err(Violation::NoValue { column })
    }
}
