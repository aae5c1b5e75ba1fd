//! The data of a report.

use serde::Serialize;
use sharkfuzz_describe::{Limits, counted};

use super::reach::Reach;
use crate::finding::Finding;

#[derive(Serialize)]
pub struct Report {
    format: u32,
    version: &'static str,
    pub(crate) runs: Vec<Run>,
}

impl Report {
    pub(crate) fn new(mut runs: Vec<Run>) -> Self {
        for run in runs.iter_mut().filter(|run| run.has_tested_nothing()) {
            let problem = &run.problem;
            let error = format!("no case of {problem} was compared, so nothing was tested");
            run.error.get_or_insert(error);
        }
        runs.iter_mut().for_each(Run::withhold_blame);
        Self {
            format: 1,
            version: env!("CARGO_PKG_VERSION"),
            runs,
        }
    }
}

/// One subject on one problem.
#[derive(Default, Serialize)]
pub struct Run {
    pub(crate) problem: String,
    pub(crate) subject: String,
    pub(crate) seed: Option<u64>,
    pub(crate) shard: Option<String>,
    /// How many cases were run, less the stored ones that a search tries first.
    pub cases: u64,
    pub(crate) stored: u64,
    /// How many cases were skipped because they would have taken too long.
    pub(crate) skipped: u64,
    pub reach: Reach,
    /// Whether a pass needs a case that was compared.
    #[serde(skip)]
    pub(crate) needs_answers: bool,
    pub(crate) seconds: f64,
    pub interrupted: bool,
    pub findings: Vec<Finding>,
    pub notes: Vec<Finding>,
    /// The problem's unread sentences.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) unread: Vec<String>,
    /// Whether a note would be a finding if its input were known to be legal.
    #[serde(skip)]
    pub(crate) may_fail: bool,
    /// What `verify` proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) proved: Option<Limits>,
    /// Whether the subject passed, but on cases that say too little.
    #[serde(rename = "weak")]
    pub(crate) is_weak: bool,
    /// What the user should read first: what a pass does not show, or that nearly every case has
    /// failed.
    pub caveats: Vec<String>,
    pub remarks: Vec<String>,
    #[serde(flatten)]
    pub sequel: Option<Sequel>,
    /// The `fix` command for this run, if it has anything to mend.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix_command: Option<String>,
    /// Why the run could not be carried through.
    pub error: Option<String>,
}

impl Run {
    fn has_tested_nothing(&self) -> bool {
        let unchecked = if self.needs_answers {
            self.reach.unchecked
        } else {
            0
        };
        self.cases + self.stored == unchecked && self.findings.is_empty() && !self.interrupted
    }

    /// Makes a note of each finding whose input may be illegal. This is done last, so that no command
    /// takes such a run for a pass.
    fn withhold_blame(&mut self) {
        let doubted = Vec::from_iter(self.findings.extract_if(.., |it| it.may_be_illegal));
        self.may_fail = !doubted.is_empty();
        self.notes.splice(..0, doubted);
        if self.unread.is_empty() || !self.findings.is_empty() || self.error.is_some() {
            return;
        }
        if self.may_fail {
            let error = "cannot tell whether the program is at fault while the problem has `unread` sentences";
            self.error = Some(error.to_owned());
        } else {
            let sentences = counted(self.unread.len() as u64, "sentence");
            let remark =
                format!("the problem has {sentences} in `unread`, so some inputs may be illegal");
            self.remarks.push(remark);
        }
    }

    pub fn findings_and_notes(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(&self.notes)
    }

    pub(crate) fn add(&mut self, finding: Finding, strict: bool) {
        let list = if finding.is_note() && !strict {
            &mut self.notes
        } else {
            &mut self.findings
        };
        list.push(finding);
    }
}

/// What a command did about the findings of its search, as `fix` does.
#[derive(Serialize)]
pub struct Sequel {
    /// More fields for the run's JSON.
    #[serde(flatten)]
    pub fields: serde_json::Value,
    /// The text that takes the place of the findings.
    #[serde(skip)]
    pub text: String,
}
