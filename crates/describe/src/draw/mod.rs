//! One attempt at a random input, with a liking for small sizes, bounds and ties.
//!
//! A [`drawer`] gives the walk its values, in one [`style`] for each column, and [`repair`] meets the
//! rules that chance would not. [`follow`] does the same with proposed values, for all that edits an input.

pub(crate) mod caps;
pub(crate) mod drawer;
pub(crate) mod follow;
pub(crate) mod local_search;
pub(crate) mod repair;
pub(crate) mod special;
pub(crate) mod style;
pub(crate) mod totals;
