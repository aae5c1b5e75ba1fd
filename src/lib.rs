//! The sharkfuzz harness.

mod interrupt;
mod program;
