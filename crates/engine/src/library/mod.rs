//! The library's public face.

mod command_line;
mod differential;
mod input;

pub use differential::Differential;
pub use input::Input;
