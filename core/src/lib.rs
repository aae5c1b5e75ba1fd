//! The optimised solvers, written from the rules and with no look at `reference`. They may use the
//! data types of `problems`, and nothing else of sharkfuzz.
//!
//! Each module has one function `play`. Those of `blizzard`, `firestorm` and `middle_school` have one
//! game loop, which holds the rules, over a small trait. Each [`Kernel`] implements that trait with the
//! board in the form that suits its instructions.

pub mod adult_shark;
pub mod baby_shark;
pub mod blizzard;
pub mod duplication;
pub mod elementary_school;
pub mod fireball;
pub mod firestorm;
pub mod fishing_king;
pub mod middle_school;
pub mod rain_dance;
pub mod teenage_shark;
pub mod tornado;

mod bits;
mod kernel;
mod screen;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use kernel::Kernel;
