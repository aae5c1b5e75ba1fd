//! Looks for a small edit that mends a program. `commands/fix` checks what is found here.
//!
//! The [`catalogue`] proposes edits of the [`syntax`] tree, less those in code that is not
//! [reached](reach) or is behind [`bars`]. A [`draft`] holds many of them in one build, and [`trials`]
//! runs each on a [`suite`] of cases, to give it a [`grade`]. A [`Round`] does all that for one text.

mod bars;
mod cases;
mod catalogue;
pub mod command;
mod draft;
mod edit;

mod grade;
pub(crate) mod patch;
mod reach;
mod report;
mod round;
mod suite;
mod syntax;
mod target;
mod trials;

pub(crate) use bars::Bars;
pub(crate) use cases::{light_cases, tiny_cases};
pub(crate) use round::{Proposal, Round, Setting};
pub use target::has_mendable;
pub(crate) use target::{Target, is_mendable};
