//! Turns a search's failures into findings: one for each distinct failure, shrunk and confirmed.

mod class;
mod clues;
mod conclusion;
pub(crate) mod diagnosis;
mod early;
mod findings;
mod merge;

pub(crate) use conclusion::Conclusion;
pub(crate) use early::EarlyTriage;
pub(crate) use findings::Triage;
