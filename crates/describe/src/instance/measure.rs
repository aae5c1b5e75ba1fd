//! The ways in which an input can be large.

/// A quantity that every input of a problem has, such as N or the greatest value in a list.
pub struct Measure {
    pub name: String,
    /// Whether the measure says how much an input holds, and not how large a value is.
    pub is_size: bool,
    /// The greatest value that any input may have, if that is known.
    pub limit: Option<u64>,
    /// Whether some input is sure to be at the limit. A rule or another field may stand in the way.
    pub is_tight: bool,
}

impl Measure {
    /// A measure that is not a size, and that has no known limit.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            is_size: false,
            limit: None,
            is_tight: false,
        }
    }

    /// Whether a run that got this far has left larger inputs untried.
    pub fn falls_short(&self, reached: u64) -> bool {
        let wanted = |limit| if self.is_tight { limit } else { limit / 2 };
        self.limit.is_some_and(|limit| reached < wanted(limit))
    }
}
