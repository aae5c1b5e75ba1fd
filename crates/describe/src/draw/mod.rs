//! Draws random legal inputs, which favour small sizes, bounds and ties.
//!
//! [`generate`] makes attempts until one is legal. In each attempt a [`drawer`] gives the walk its
//! values, in one [`style`] for each column, and [`repair`] meets the rules that chance would not.
//! [`follow`] is the same with proposed values, for all who edit an input.

pub(crate) mod caps;
pub(crate) mod drawer;
pub(crate) mod follow;
pub(crate) mod generate;
pub(crate) mod limits;
pub(crate) mod local_search;
pub(crate) mod repair;
pub(crate) mod special;
pub(crate) mod style;
pub(crate) mod totals;
