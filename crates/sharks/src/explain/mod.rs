//! Shows a play step by step: as text, as plain boards to diff, or as a web page.

mod board;
pub mod command;
pub(crate) mod divergence;
mod html;
mod text;
