//! Values as text, which `docs/corpus.md` describes. It looks like Rust, less the names of structs.
//!
//! The formats that serde already has lose something: JSON has no NaN and no `Some(None)`, and RON drops
//! the payload of a NaN.

mod read;
mod tokens;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// Why a text holds no value of the type, and on which line that shows.
#[derive(Debug)]
pub(crate) struct Misfit {
    pub(crate) line: usize,
    pub(crate) cause: String,
}

/// A field or a variant with one of these names is written in quotes.
const KEYWORDS: [&str; 6] = ["true", "false", "None", "Some", "NaN", "inf"];

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
