//! The plain solvers of sharkfuzz, and their known mistakes.
//!
//! Each problem's `solver.rs` mirrors a published Python solution step for step, with its data
//! shapes, and is never tuned. The rest is built around it: a mistake swaps one of its steps, and
//! signals and stories come from watching it play.

#![allow(clippy::needless_range_loop, reason = "the loops mirror the posts")]

pub mod blizzard;
#[doc(hidden)]
pub mod described;
pub mod firestorm;
pub mod middle_school;

mod game;
mod grid;
mod play;

pub use game::{Frame, Game, Mistake, Signals};
