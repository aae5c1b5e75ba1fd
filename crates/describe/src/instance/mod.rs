//! One legal input of a description: its [`field`]s, its [`measure`]s, its weight and its text.

pub(crate) mod field;
pub(crate) mod measure;
pub(crate) mod print;

use std::fmt;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::quality::FixedState;

use crate::language::{Column, Columns, Description, Role, Violation};
use crate::shrink::pass::Weight;
use crate::text::{SIZE_LIMIT, Text};
use crate::walk::spare;
use field::FieldValues;

/// A legal input, held as its values. Its text is made when it is first asked for.
#[derive(Clone)]
pub struct Instance {
    pub(crate) description: Description,
    pub(crate) columns: Columns,
    text: OnceLock<String>,
}

impl Instance {
    pub(crate) fn columns(&self) -> &Columns {
        &self.columns
    }

    /// The values of each field, in the order of the description.
    pub fn fields(&self) -> FieldValues<'_> {
        FieldValues::new(&self.description, &self.columns)
    }

    /// The input as a program gets it.
    pub fn text(&self) -> &str {
        self.text.get_or_init(|| self.print())
    }

    /// How simple the input is. Shrinking accepts only a lower weight.
    pub fn weight(&self) -> Weight {
        let mut weight = Weight::default();
        let columns = &self.description.columns;
        for (id, (column, values)) in columns.iter().zip(&self.columns).enumerate() {
            match column.role {
                Role::Token if !column.is_joined => weight.numbers += values.len(),
                Role::Letter => {
                    let words = self.columns[id - 1].iter().filter(|&&length| length > 0);
                    weight.numbers += if columns[id - 1].is_joined {
                        0
                    } else {
                        words.count()
                    };
                    // A letter weighs 1 more than its place in the alphabet, so shorter words weigh less.
                    weight.sum += values.len() as u128;
                }
                _ => {}
            }
            if column.is_shown() {
                weight.sum += values.iter().map(|it| it.unsigned_abs()).sum::<u128>();
            }
        }
        weight
    }

    /// How many of the input's values are in fields that have more than one legal value.
    pub fn free_values(&self) -> usize {
        let (intervals, fields) = (
            self.description.intervals(),
            self.description.ids(Column::is_field),
        );
        let free = fields.filter(|&id| intervals[id].0 < intervals[id].1);
        free.map(|id| self.columns[id].len()).sum()
    }

    /// A hash that is equal for equal inputs, and the same in every run.
    pub fn fingerprint(&self) -> u64 {
        FixedState::default().hash_one(&self.columns)
    }

    /// A rough measure of how long the input takes to solve, to compare it with others.
    pub fn work(&self) -> u64 {
        match self.description.hooks.work {
            Some(work) => work(self.fields()),
            None => self.text().len() as u64,
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        spare::recycle(std::mem::take(&mut self.columns));
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl Description {
    /// The instance for values that are known to be legal.
    pub(crate) fn instance(&self, columns: Columns) -> Instance {
        Instance {
            description: self.clone(),
            columns,
            text: OnceLock::new(),
        }
    }

    /// The instance for the values of a walk that read no text. It checks what a walk cannot: a
    /// coded rule, the length of the text, and that a reader can tell where each loop ends.
    pub(crate) fn verified(&self, columns: Columns) -> Result<Instance, Violation> {
        let instance = self.instance(columns);
        if let Some(rule) = &self.hooks.rule
            && (rule.check)(instance.fields()).is_err()
        {
            return self.walk_numbers(&(rule.nearest)(&instance));
        }
        if instance.work() > SIZE_LIMIT && instance.text().len() as u64 > SIZE_LIMIT {
            return Err(Violation::TooLarge);
        }
        // One of a loop's own lines may look like the line that ends the loop.
        if self.has_open_block {
            let again = Text::new("", instance.text()).and_then(|text| self.read(&text));
            if !again.is_ok_and(|again| again.columns == instance.columns) {
                return Err(Violation::Malformed(
                    "a reader cannot tell where a loop ends".to_owned(),
                ));
            }
        }
        Ok(instance)
    }
}
