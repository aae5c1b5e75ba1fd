//! What the user gets from `fix`: the text of the report, its JSON fields, patches, and an edited
//! copy.

pub(crate) mod copy;
mod data;
pub(crate) mod patch;
mod text;

pub(crate) use data::{Fix, Repair};
pub(crate) use text::sequel;
