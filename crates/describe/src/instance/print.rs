//! Turns columns into text.

use std::fmt::Write;

use crate::instance::Instance;
use crate::language::expr::Id;
use crate::language::notation::Notation;
use crate::language::{Columns, Item, LoopKind, Role};

/// Goes through columns that a walk has made, by the lengths and choices that it recorded.
pub(crate) struct Cursor<'a> {
    columns: &'a Columns,
    /// How many values of each column have been taken.
    pub(crate) taken: Vec<usize>,
}

pub(crate) enum Event {
    Value(Id, i128),
    /// The start of a word with at least one letter, given by the column of its length.
    Word(Id),
    EndLine,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(columns: &'a Columns) -> Self {
        let taken = vec![0; columns.len()];
        Self { columns, taken }
    }

    pub(crate) fn take(&mut self, column: Id) -> i128 {
        self.taken[column] += 1;
        self.columns[column][self.taken[column] - 1]
    }

    pub(crate) fn pass(&mut self, items: &[Item], visit: &mut impl FnMut(Event)) {
        for item in items {
            match item {
                Item::Value(column, _) => visit(Event::Value(*column, self.take(*column))),
                Item::Loop(of) => {
                    let length = self.take(of.column);
                    if of.kind == LoopKind::Word && length > 0 {
                        visit(Event::Word(of.column));
                    }
                    (0..length).for_each(|_| self.pass(&of.body.items, visit));
                }
                Item::Either(column, branches) => {
                    let choice = self.take(*column) as usize;
                    self.pass(&branches[choice].items, visit);
                }
                Item::Check(_) | Item::Assign { .. } => {}
                Item::EndLine => visit(Event::EndLine),
            }
        }
    }
}

impl Instance {
    /// The text of the values, in the exact form that a judge would give.
    pub(super) fn print(&self) -> String {
        let (mut text, mut digits) = (String::new(), itoa::Buffer::new());
        let mut is_in_line = false;
        Cursor::new(&self.columns).pass(&self.description.root.items, &mut |event| {
            let (Event::Value(id, _) | Event::Word(id)) = event else {
                is_in_line = false;
                return text.push('\n');
            };
            let column = &self.description.columns[id];
            if column.role != Role::Letter
                && !column.is_joined
                && std::mem::replace(&mut is_in_line, true)
            {
                text.push(' ');
            }
            let Event::Value(_, value) = event else {
                return;
            };
            match (
                column.symbols.get_index(value as usize),
                i64::try_from(value),
            ) {
                (Some(symbol), _) => text.push_str(symbol),
                (None, Ok(value)) if column.notation == Notation::default() => {
                    text.push_str(digits.format(value))
                }
                (None, _) => write!(text, "{}", column.notation.show(value))
                    .expect("a string takes any text"),
            }
        });
        text
    }
}
