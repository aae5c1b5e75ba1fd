//! What is known of a source: its language, its syntax tree and its variables.

pub(super) mod dialect;
pub(super) mod number;
pub(super) mod patience;
pub(super) mod role;
pub(super) mod tree;
pub(super) mod variables;
