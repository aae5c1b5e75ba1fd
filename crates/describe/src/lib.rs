//! The language in which a problem describes its input, and all that follows from a description.
//! This crate runs no program, and knows nothing of searches or verdicts.
//!
//! A [`Description`] says which inputs are legal, and an [`Instance`] is one such input. One *walk*
//! goes through the description, asks a source for each value, and checks every bound and rule. Only
//! that source differs from job to job, so no two jobs can disagree on what is legal:
//!
//! | Module | The walk's values come from |
//! | --- | --- |
//! | `read` | a text |
//! | `numbers` | a list of numbers |
//! | `bytes` | a fuzzer's bytes |
//! | `draw` | a random generator; `generate` repeats that until an input is legal |
//! | `mutate` | another input, with a random edit |
//! | `pattern` | a structure that holds at any size |
//! | `shrink` | another input, made simpler |
//! | `enumerate` | a counter that goes through all inputs |

mod bytes;
mod draw;
mod enumerate;
mod generate;
mod instance;
mod language;
mod mutate;
mod numbers;
mod pattern;
pub mod properties;
mod read;
mod rng;
mod shrink;
#[cfg(test)]
mod tests;
mod text;
mod walk;

pub use draw::caps::Caps;
pub use draw::special::Peak;
pub use draw::style::{Aim, Magnitude, Recipe, ValueRange};
pub use enumerate::space::{Bound, Limits, Space};
pub use instance::Instance;
pub use instance::field::{Field, FieldValues};
pub use instance::measure::{Measure, Measures};
pub use language::Description;
pub use language::diagnostic::{Diagnostic, Snippet};
pub use language::expr::Place;
pub use language::hooks::{CodedRule, Hooks, Illegal};
pub use mutate::Edit;
pub use mutate::editor::Editor;
pub use numbers::Numbers;
pub use pattern::{Pattern, PatternSize};
pub use rng::Rng;
pub use shrink::alternatives::Alternatives;
pub use shrink::cut::{FEW, Ranks, Removal, cuts};
pub use shrink::lower;
pub use shrink::pass::{Pass, Weight, chunks};
pub use text::{
    InputError, SIZE_LIMIT, Text, counted, decode, encode_like, excerpt, first_letters, grouped,
};
