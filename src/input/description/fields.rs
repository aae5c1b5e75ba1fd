//! Finds the values of a case by the names of its fields.

use super::print::columns;
use super::{Column, Description, Role, Size};
use crate::case::Case;

/// The values of one field, in the order of the text.
pub(crate) struct Field<'a> {
    column: &'a Column,
    values: &'a [i128],
    /// The lengths of its lists or words, if it is one.
    lengths: &'a [i128],
}

impl Description {
    /// An error lists the names that there are.
    pub(crate) fn field<'a>(&'a self, case: &'a Case, name: &str) -> Result<Field<'a>, String> {
        let Some(id) = self
            .ids(Column::is_field)
            .find(|&id| self.columns[id].name == name)
        else {
            let names: Vec<&str> = self
                .ids(Column::is_field)
                .map(|id| &*self.columns[id].name)
                .collect();
            return Err(format!(
                "the input has no field called {name}; it has {}",
                names.join(", ")
            ));
        };
        let is_list = id > 0 && self.columns[id - 1].name == name;
        Ok(Field {
            column: &self.columns[id],
            values: &columns(case)[id],
            lengths: if is_list { &columns(case)[id - 1] } else { &[] },
        })
    }

    /// Makes a size of a number that no count depends on, such as that of the rounds of a game.
    pub(crate) fn add_size(&mut self, name: &str) {
        for column in self.columns.iter_mut().filter(|it| it.name == name) {
            column.size = Some(Size::Count);
        }
    }
}

impl<'a> Field<'a> {
    /// The values in units of their last decimal place, and how many places there are. `None` if
    /// it holds words.
    pub(crate) fn numbers(&self) -> Option<(&'a [i128], u32)> {
        (self.column.symbols.is_empty()).then_some((self.values, self.column.notation.places))
    }

    /// The values of each list or word. Of any other field, each value alone.
    pub(crate) fn lists(&self) -> impl Iterator<Item = &'a [i128]> + use<'a> {
        let lengths = self.lengths.iter().map(|&length| length as usize);
        let singles = if self.lengths.is_empty() {
            self.values.len()
        } else {
            0
        };
        let mut rest = self.values;
        lengths
            .chain(std::iter::repeat_n(1, singles))
            .filter_map(move |length| rest.split_off(..length))
    }

    /// Each of its tokens.
    pub(crate) fn words(&self) -> Vec<String> {
        let symbol = |&value: &i128| match self.column.symbols.get_index(value as usize) {
            Some(symbol) => symbol.clone(),
            None => self.column.notation.show(value).to_string(),
        };
        match self.column.role {
            Role::Letter => self
                .lists()
                .map(|word| word.iter().map(symbol).collect())
                .collect(),
            _ => self.values.iter().map(symbol).collect(),
        }
    }
}
