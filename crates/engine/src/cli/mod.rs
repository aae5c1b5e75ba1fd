//! What the `sharkfuzz` command shares with the command line of a `Differential`.

pub mod exit;
pub mod options;
