//! The optimised solvers of sharkfuzz.
//!
//! Each problem has one game loop, which holds the rules, over a small trait. Each [`Kernel`]
//! implements that trait with the board in the form that suits its instructions.

pub mod blizzard;
#[doc(hidden)]
pub mod described;
pub mod firestorm;
pub mod middle_school;

mod bits;
mod kernel;
mod watcher;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use kernel::Kernel;
