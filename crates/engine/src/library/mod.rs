//! The public API of the library, which the `sharkfuzz` crate re-exports.

mod command_line;
mod differential;
mod fuzz;
mod input;
mod pair;
mod test;
mod texts;
mod values;

pub use differential::Differential;
pub use input::Input;
pub use texts::Described;
