//! Makes one attempt at a random input, favouring small sizes, bounds and ties.
//!
//! A [`drawer`] gives the walk its values, in one [`style`] for each column and within the user's
//! [`caps`]. [`totals`], [`repair`] and [`local_search`] meet the rules that chance would not.
//! [`follow`] starts from proposed values instead, for mutants, patterns and a fuzzer's bytes.
//! [`special`] supplies the numbers that tend to break programs.

pub(crate) mod caps;
pub(crate) mod drawer;
pub(crate) mod follow;
pub(crate) mod local_search;
pub(crate) mod repair;
pub(crate) mod special;
pub(crate) mod style;
pub(crate) mod totals;
