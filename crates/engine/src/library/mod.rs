//! The public API of the library, which the `sharkfuzz` crate re-exports.

mod command_line;
mod differential;
mod input;

pub use differential::Differential;
pub use input::Input;
