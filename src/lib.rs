//! The sharkfuzz harness.

mod custom;
mod interrupt;
mod problem;
mod program;
