//! sharkfuzz finds the smallest legal input that breaks a contest program, and says what went wrong.
//!
//! The product is the command line. This library is its inside, and offers only what the binary and
//! the fuzz targets call. `docs/architecture.md` is the map.

pub mod fuzz;

mod builtin;
mod cli;
mod commands;
mod corpus;
mod custom;
mod explain;
mod interrupt;
mod oracle;
mod overtime;
mod parallel;
mod problem;
mod program;
mod progress;
mod registry;
mod report;
mod rules;
mod search;
mod shrink;
mod triage;
mod verdict;

pub use cli::main;
