//! What each command does, for any problem. Options and exit codes are in [`crate::cli`].

pub mod fuzz;
pub mod generate;
pub mod many;
pub mod replay;
pub mod session;
pub mod solve;
pub mod stored;
pub mod stress;
mod unread;
pub mod verify;
