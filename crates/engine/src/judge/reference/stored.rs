//! The answers of a problem with no right program.

use anyhow::Result;

use crate::case::Case;
use crate::judge::{Ask, Reference};

/// A reference that gives the answers which are stored with the cases, and no others.
pub(crate) struct StoredAnswers;

impl Reference for StoredAnswers {
    fn answer(&self, case: &Case, _: Ask) -> Result<Option<String>> {
        Ok(case.file().and_then(|file| file.answer.clone()))
    }
}
