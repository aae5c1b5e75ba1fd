//! What a command found, as data. `--json` prints it as it is, and `text` words it.

mod text;
mod words;

use serde::Serialize;

pub(crate) use text::render;
pub(crate) use words::{command_line, escape, grouped};

use crate::explain::Parting;
use crate::verdict::Kind;

#[derive(Serialize)]
pub(crate) struct Report {
    format: u32,
    version: &'static str,
    pub(crate) runs: Vec<Run>,
}

impl Report {
    pub(crate) fn new(runs: Vec<Run>) -> Self {
        Self {
            format: 1,
            version: env!("CARGO_PKG_VERSION"),
            runs,
        }
    }
}

/// One subject on one problem.
#[derive(Default, Serialize)]
pub(crate) struct Run {
    pub(crate) problem: String,
    pub(crate) subject: String,
    pub(crate) seed: Option<u64>,
    pub(crate) shard: Option<String>,
    /// The cases that were compared, less the stored ones that a search tries first.
    pub(crate) cases: u64,
    pub(crate) stored: u64,
    /// Cases that would have taken too long.
    pub(crate) skipped: u64,
    pub(crate) seconds: f64,
    pub(crate) interrupted: bool,
    pub(crate) findings: Vec<Finding>,
    pub(crate) notes: Vec<Finding>,
    /// What `verify` proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) proved: Option<Proof>,
    pub(crate) remarks: Vec<String>,
    /// Why the run could not be carried through.
    pub(crate) error: Option<String>,
}

impl Run {
    pub(crate) fn add(&mut self, finding: Finding, strict: bool) {
        let list = if finding.kind.is_note() && !strict {
            &mut self.notes
        } else {
            &mut self.findings
        };
        list.push(finding);
    }
}

#[derive(Serialize)]
pub(crate) struct Proof {
    pub(crate) max_numbers: usize,
    /// `None` stands for the statement's own limit.
    pub(crate) max_cell: Option<i8>,
}

impl std::fmt::Display for Proof {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "at most {} numbers", self.max_numbers)?;
        self.max_cell
            .iter()
            .try_for_each(|most| write!(f, " and no cell above {most}"))
    }
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) kind: Kind,
    pub(crate) detail: String,
    pub(crate) input: String,
    pub(crate) expected: String,
    pub(crate) actual: String,
    /// `None` if it could not be saved.
    pub(crate) path: Option<String>,
    pub(crate) diagnosis: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) round: Option<usize>,
    pub(crate) line: Option<u32>,
    pub(crate) source: Option<String>,
    pub(crate) stderr: String,
    pub(crate) numbers: usize,
    /// `None` if the input was only replayed.
    pub(crate) shrinking: Option<Shrinking>,
    pub(crate) clues: Vec<String>,
    pub(crate) replay: Option<String>,
    #[serde(skip)]
    pub(crate) explanation: Option<Explanation>,
}

#[derive(Serialize)]
pub(crate) struct Shrinking {
    pub(crate) from_numbers: usize,
    pub(crate) proven_smallest: bool,
    pub(crate) cut_short: bool,
}

/// What the text says about a diagnosis.
pub(crate) struct Explanation {
    pub(crate) does: &'static str,
    pub(crate) rule: &'static str,
    pub(crate) explains: (usize, usize),
    pub(crate) parting: Option<Parting>,
}
