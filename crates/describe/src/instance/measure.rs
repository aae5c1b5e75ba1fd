//! The ways in which an input can be large.

/// A quantity that every input of a problem has, such as N or the greatest value in a list.
pub struct Measure {
    pub name: String,
    /// Whether it says how much an input holds.
    pub is_size: bool,
    /// No input goes beyond it.
    pub limit: Option<u64>,
    /// Whether some input is sure to be at the limit. A rule or another field may stand in the way.
    pub is_tight: bool,
}

impl Measure {
    /// One that is no size, and of whose limit nothing is known.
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
