//! The engine: it searches for cases on which a subject fails, shrinks and saves them, and reports.
//! It may use `describe`. It knows no built-in problem and builds no program, so it is all that the
//! library needs.
//!
//! A [`problem::Problem`] has inputs and right answers, and a [`subject::Subject`] answers cases. A
//! [`judge::Judge`] turns a run into a [`verdict::Verdict`]. The one [`search`] loop keeps each failure
//! as a [`finding::Finding`], which the triage then shrinks and the report shows.
//!
//! A [`case::Case`] hides the type of its content, and only the problem that made it looks inside. So
//! the engine has no type parameters, and is compiled once for all problems.

pub mod case;
pub mod cli;
pub mod commands;
pub mod corpus;
#[cfg(test)]
mod fake;
pub mod finding;
pub mod guide;
pub mod input;
pub mod judge;
pub mod library;
pub mod mistake;
pub mod online_judge;
pub mod oracle;
pub mod problem;
pub mod progress;
pub mod report;
pub mod schedule;
pub mod search;
mod shrink;
pub mod subject;
pub mod system;
pub mod text;
pub mod triage;
mod value;
pub mod verdict;
