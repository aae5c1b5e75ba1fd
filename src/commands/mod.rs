//! What each command does, for any problem. Options and exit codes are the CLI's.

#[cfg(feature = "fix")]
pub(crate) mod fix;
pub(crate) mod fuzz;
pub(crate) mod generate;
pub(crate) mod replay;
pub(crate) mod session;
pub(crate) mod solve;
mod stored;
pub(crate) mod stress;
pub(crate) mod verify;
