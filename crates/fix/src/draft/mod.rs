//! Drafts: quick builds that hold many edits, of which each run makes one.

mod runner;
mod site;
mod text;

pub(super) use runner::{Draft, Drafter};
pub(super) use site::{Site, is_site, probes, stop};
pub(super) use text::Variant;
