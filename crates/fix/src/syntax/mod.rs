//! What is known of a source: its language, its syntax tree and its variables.

pub(crate) mod cancel;
mod language;
pub(crate) mod number;
mod parse;
mod range;
mod role;
mod tree;
mod variables;

pub(crate) use language::{LanguageId, LanguageSpec};
pub(crate) use range::{covers, overlap, whole_lines};
pub(crate) use role::NodeRole;
pub(crate) use tree::{Node, Tree};
pub(crate) use variables::{NUMBER, SourceVariable, Variables, is_stream};
