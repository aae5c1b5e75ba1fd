//! Drafts: quick builds that hold many edits behind a switch. Each run makes one of the edits.

mod build;
mod site;
mod subject;
mod text;
mod traps;

pub(crate) use build::Drafter;
pub(crate) use site::{SwitchSite, is_switchable};
pub(crate) use subject::DraftSubject;
pub(crate) use text::{DraftVariant, per_draft};
pub(crate) use traps::{Traps, exit_statement};
