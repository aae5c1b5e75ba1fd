//! The plain solvers and their known mistakes. They may use the data types of `problems`, and nothing
//! else of sharkfuzz.
//!
//! Each problem's `solver.rs` follows its statement step by step, and is never tuned. Those of
//! `blizzard`, `firestorm` and `middle_school` mirror a published Python solution, with its names and
//! data shapes. A [`KnownMistake`] swaps one of a solver's steps. A [`Log`] takes what a play shows: its
//! rounds, its [`Signals`] or its [`Frame`]s.

#![allow(clippy::needless_range_loop, reason = "the loops mirror the posts")]

mod adult_shark;
mod baby_shark;
pub mod blizzard;
pub mod duplication;
mod elementary_school;
mod fireball;
mod firestorm;
mod fishing_king;
mod middle_school;
mod rain_dance;
mod teenage_shark;
mod tornado;

mod grid;
mod log;
mod play;
mod signals;

pub use log::{Frame, Log};
pub use play::{KnownMistake, Play};
pub use signals::Signals;
