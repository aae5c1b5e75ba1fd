//! The bound of an enumeration, the inputs within it, and the limits that a report gives for it.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::instance::Instance;
use crate::text::counted;

/// Which inputs to enumerate.
#[derive(Clone, Copy, Default)]
pub struct Bound {
    /// The most numbers and words in an input.
    pub numbers: usize,
    /// The greatest value that is not a size.
    pub cell: Option<u64>,
    /// The greatest size. It limits what `numbers` cannot, such as a word's length or a graph's
    /// count of vertices.
    pub size: Option<usize>,
}

/// The inputs within a [`Bound`], numbered so that those with fewer numbers come first.
pub struct Space<'a> {
    /// How many inputs there are, saturating at `u128::MAX`.
    pub count: u128,
    /// False if the counting ended early, so that there may be many more.
    pub is_complete: bool,
    /// Makes the input with a given number, or `None` if it breaks a rule that the counting could
    /// not check.
    pub get: Box<dyn Fn(u64) -> Option<Instance> + Sync + 'a>,
    pub limits: Limits,
}

/// The limits that kept a legal input out of a [`Space`]. They are what `verify` says it proved.
#[derive(Clone, Default, Serialize)]
pub struct Limits {
    pub(crate) max_numbers: usize,
    /// The greatest value of a cell, or `None` if only the statement limits it.
    pub max_cell: Option<u64>,
    /// Whether `max_cell` is a limit on the absolute value.
    #[serde(skip)]
    pub is_absolute: bool,
    /// The greatest value of each field that was capped, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub max: BTreeMap<String, i128>,
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at most {}", counted(self.max_numbers as u64, "number"))?;
        for (name, most) in &self.max {
            write!(f, ", {name} at most {most}")?;
        }
        match (self.max_cell, self.is_absolute) {
            (Some(most), true) => write!(f, " and every value but the sizes within ±{most}"),
            (Some(most), false) => write!(f, " and no cell above {most}"),
            (None, _) => Ok(()),
        }
    }
}
