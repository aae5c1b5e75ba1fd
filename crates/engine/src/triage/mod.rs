//! Turns a search's failures into findings: one for each distinct failure, shrunk and confirmed.

mod class;
mod clues;
pub mod diagnosis;
mod early;
mod findings;
mod merge;

pub(crate) use early::EarlyTriage;
pub(crate) use findings::{Stage, Triage};
pub(crate) use merge::merge;
