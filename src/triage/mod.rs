//! Turns a search's failures into findings: one for each distinct failure, shrunk and confirmed.

mod class;
mod clues;
mod diagnosis;
mod findings;

pub(crate) use findings::{Conclusion, Triage};
