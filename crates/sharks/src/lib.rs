//! The twelve built-in problems, made ready for the engine. This crate may use `problems`, `core`,
//! `reference`, `describe` and `engine`. It builds and runs no program.
//!
//! The [`registry`] has a row for each problem, whose [`game::Game`] holds its solvers. Its inputs come
//! from its description like those of any problem file, with hooks for what that cannot say: `shapes`,
//! `constraints` and shrinking `passes`. On top of that, `steering` prefers cases in which rare things
//! happen, `rounds` compares `core` with `reference` after every round, and [`explain`] shows a play.

mod constraints;
pub mod explain;
pub mod fuzz;
pub mod game;
mod passes;
mod problem;
pub mod registry;
mod rounds;
mod shapes;
mod steering;
#[cfg(test)]
mod tests;

pub use steering::profiles;
