//! Turns columns into text.

use std::borrow::Cow;
use std::fmt::Write;

use sharkfuzz_problems::Weight;

use super::{Columns, Description, Id, Item, LoopKind, Role};
use crate::case::{Case, Content};

/// One input of a description.
struct Instance {
    columns: Columns,
    text: String,
    weight: Weight,
}

impl Content for Instance {
    fn text(&self) -> Cow<'_, str> {
        Cow::Borrowed(&self.text)
    }

    fn weight(&self) -> Weight {
        self.weight
    }
}

/// The text of a case that a description made.
pub(crate) fn text(case: &Case) -> &str {
    &case.get::<Instance>().text
}

/// The values of a case that a description made.
pub(super) fn columns(case: &Case) -> &Columns {
    &case.get::<Instance>().columns
}

/// Goes through columns that a walk has made, by the lengths and choices that it recorded.
pub(super) struct Cursor<'a> {
    columns: &'a Columns,
    /// How many values of each column are behind.
    pub(super) taken: Vec<usize>,
}

pub(super) enum Event {
    Value(Id, i128),
    /// A word with at least one letter follows. This is the column of its length.
    Word(Id),
    EndLine,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(columns: &'a Columns) -> Self {
        let taken = vec![0; columns.len()];
        Self { columns, taken }
    }

    pub(super) fn take(&mut self, column: Id) -> i128 {
        self.taken[column] += 1;
        self.columns[column][self.taken[column] - 1]
    }

    pub(super) fn pass(&mut self, items: &[Item], visit: &mut impl FnMut(Event)) {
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

impl Description {
    /// The case that a walk has made.
    pub(super) fn print(&self, columns: Columns) -> Case {
        let (mut text, mut weight) = (String::new(), Weight { numbers: 0, sum: 0 });
        Cursor::new(&columns).pass(&self.root.items, &mut |event| {
            let (Event::Value(id, _) | Event::Word(id)) = event else {
                return text.push('\n');
            };
            let column = &self.columns[id];
            let is_letter = column.role == Role::Letter;
            if !is_letter && !column.is_joined {
                weight.numbers += 1;
                if !text.is_empty() && !text.ends_with('\n') {
                    text.push(' ');
                }
            }
            let Event::Value(_, value) = event else {
                return;
            };
            // A letter weighs 1 more than its place in the alphabet, so shorter words weigh less.
            weight.sum += value.unsigned_abs() + u128::from(is_letter);
            match column.symbols.get_index(value as usize) {
                Some(symbol) => text.push_str(symbol),
                None => write!(text, "{}", column.notation.show(value))
                    .expect("a string takes any text"),
            }
        });
        Case::new(Instance {
            columns,
            text,
            weight,
        })
    }
}
