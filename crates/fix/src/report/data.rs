//! The data of the report. The fields that are serialised are those that the manual gives for
//! `--json`.

use serde::Serialize;
use sharkfuzz_engine::finding::Finding;

use super::patch::Hunk;
use crate::search::EditCounts;

/// The edits that `fix` offers, and what they leave.
#[derive(Default, Serialize)]
pub(crate) struct Repair {
    /// Each fix is made on top of those before it.
    pub(crate) fixes: Vec<Fix>,
    /// The findings and notes of the program with all fixes. It is empty if there is no fix.
    pub(crate) remaining: Vec<Finding>,
    /// The counts of the last search for an edit.
    #[serde(flatten)]
    pub(crate) counts: EditCounts,
    /// The path of the edited copy, if one was written.
    pub(crate) out: Option<String>,
    /// What the check of the last fix does not show.
    #[serde(skip)]
    pub(crate) caveats: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Fix {
    pub(crate) line: usize,
    pub(crate) before: String,
    pub(crate) after: String,
    #[serde(skip)]
    pub(crate) hunks: Vec<Hunk>,
    pub(crate) patch: Option<String>,
    pub(crate) kind: &'static str,
    /// The indices of the run's findings that this fix removes.
    pub(crate) mends: Vec<usize>,
    /// The indices of the run's notes that this fix removes.
    pub(crate) mends_notes: Vec<usize>,
    /// Whether the program with all fixes passed a fresh search.
    pub(crate) complete: bool,
    /// Whether this fix was checked only together with the next one.
    pub(crate) needs_next: bool,
    /// How many new cases the check ran.
    pub(crate) cases: u64,
    /// The lines on which other edits did as well on the cases that chose this one.
    pub(crate) other_lines: Vec<usize>,
}
