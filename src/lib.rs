//! The sharkfuzz harness.

mod interrupt;
mod problem;
mod program;
