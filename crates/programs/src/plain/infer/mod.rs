//! Shrinking with no description. Every candidate is a guess, and the validator decides.
//!
//! Cutting lines or numbers alone breaks any input that says how many there are. So [`counts`]
//! looks for numbers that equal the length of something after them, and lowers both together.

pub(super) mod counts;
mod cut;
mod graph;
pub(super) mod page;
mod passes;
#[cfg(test)]
mod tests;

pub(crate) use passes::passes;
