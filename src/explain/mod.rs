//! Shows a play step by step: as text, as plain boards to diff, or as a web page.

mod board;
mod divergence;
mod html;
mod text;

pub(crate) use divergence::Divergence;
pub(crate) use html::Page;
pub(crate) use text::{write_frame, write_plain_frame};
