//! The plain solvers of the problems that a description states. Each follows its statement step by
//! step, and writes a [`Log`] from which its rounds, its signals and its story all come.

mod adult_shark;
mod baby_shark;
mod duplication;
mod elementary_school;
mod fireball;
mod fishing_king;
mod rain_dance;
mod teenage_shark;
mod tornado;

pub use crate::play::{Excess, Log, Play};
