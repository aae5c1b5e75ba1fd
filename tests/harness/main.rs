//! The commands on the built-in problems and solvers, through the binary.

#[path = "../support/mod.rs"]
mod support;

mod cluster;
mod commands;
mod corpus;
mod diagnosis;
mod explain;
mod inputs;
mod promises;
mod released_api;
mod search;
mod verify;

/// A full 3×3 board on which the first spell makes a run of four at the end of the line.
const LAST_RUN: &str = "3 1\n1 2 1\n2 0 1\n2 2 1\n1 1\n";

const PROBLEMS: [&str; 3] = ["middle-school", "blizzard", "firestorm"];
