//! Turns a search's failures into findings: one for each distinct failure, shrunk and confirmed.

mod class;
mod clues;
mod conclusion;
mod diagnosis;
mod early;
mod findings;
mod merge;
#[cfg(test)]
mod tests;

pub(crate) use conclusion::Conclusion;
pub(crate) use early::EarlyTriage;
pub(crate) use findings::Triage;
