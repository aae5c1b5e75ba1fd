//! The library's public face.

mod differential;
mod input;

pub use differential::Differential;
pub use input::Input;
