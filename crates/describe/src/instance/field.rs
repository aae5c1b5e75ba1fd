//! Finds the values of a case by the names of its fields.

use crate::instance::Instance;
use crate::language::{Column, Description, Role};

/// The values of one field, in the order of the text.
pub struct Field<'a> {
    column: &'a Column,
    values: &'a [i128],
    /// The lengths of the field's lists or words. Empty if it is neither a list nor a word.
    lengths: &'a [i128],
}

impl Instance {
    /// The field with this name. The error lists the names that the input has.
    pub fn field(&self, name: &str) -> Result<Field<'_>, String> {
        let description = &self.description;
        let mut ids = description.ids(|it| it.is_field() && it.name == name);
        let Some(id) = ids.next() else {
            let names = description.names(Column::is_field);
            return Err(format!(
                "the input has no field called {name}; it has {names}"
            ));
        };
        if ids.next().is_some() {
            return Err(format!(
                "several branches have a field called {name}; to read one, give it a name of its own"
            ));
        }
        let is_list = id > 0 && description.columns[id - 1].name == name;
        Ok(Field {
            column: &description.columns[id],
            values: &self.columns[id],
            lengths: if is_list { &self.columns[id - 1] } else { &[] },
        })
    }
}

impl<'a> Field<'a> {
    /// The values in units of their last decimal place, and how many places there are. `None` if
    /// the field holds letters or words.
    pub fn numbers(&self) -> Option<(&'a [i128], u32)> {
        (self.column.symbols.is_empty()).then_some((self.values, self.column.notation.places))
    }

    /// The values of each list or word. Any other field gives each value as a list of one.
    pub fn lists(&self) -> impl Iterator<Item = &'a [i128]> + use<'a> {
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

    /// The field's tokens, as the text spells them.
    pub fn words(&self) -> Vec<String> {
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

/// An iterator over the values of each field, in the order of the description.
pub struct FieldValues<'a> {
    columns: &'a [Column],
    values: &'a [Vec<i128>],
}

impl<'a> FieldValues<'a> {
    pub(crate) fn new(description: &'a Description, columns: &'a [Vec<i128>]) -> Self {
        Self {
            columns: &description.columns,
            values: columns,
        }
    }
}

impl<'a> Iterator for FieldValues<'a> {
    type Item = &'a [i128];

    #[inline]
    fn next(&mut self) -> Option<&'a [i128]> {
        loop {
            let (column, values) = (
                self.columns.split_off_first()?,
                self.values.split_off_first()?,
            );
            if column.is_field() {
                return Some(values);
            }
        }
    }
}
