//! The data of a report.

use serde::Serialize;
use sharkfuzz_describe::{Limits, counted};

use super::reach::Reach;
use crate::case::Case;
use crate::finding::Finding;
use crate::problem::submission::Expectation;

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
    pub subject: String,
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
    /// The cases that the guide of a pass has kept, the rarest first.
    #[serde(skip)]
    pub rare: Vec<Case>,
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
    /// How the subject did beside others, if it was one of many.
    #[serde(flatten)]
    pub standing: Option<Standing>,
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

    /// Adds what another search of the same subject has done and found.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.cases += other.cases;
        self.stored += other.stored;
        self.skipped += other.skipped;
        self.seconds += other.seconds;
        self.interrupted |= other.interrupted;
        self.error = self.error.take().or(other.error);
        self.reach.absorb(&other.reach);
        if self.findings.is_empty() && !other.findings.is_empty() {
            (self.caveats, self.is_weak) = (other.caveats, false);
        }
        for (own, more) in [
            (&mut self.findings, other.findings),
            (&mut self.notes, other.notes),
        ] {
            let keys = Vec::from_iter(own.iter().map(Finding::key));
            own.extend(more.into_iter().filter(|it| !keys.contains(&it.key())));
        }
        let remarks = Vec::from_iter(
            other
                .remarks
                .into_iter()
                .filter(|it| !self.remarks.contains(it)),
        );
        self.remarks.extend(remarks);
    }

    /// Whether the run is what exit code 1 stands for: a finding, or with a label a result against it.
    pub(crate) fn is_bad(&self) -> bool {
        match self.standing.as_ref().and_then(|it| it.must) {
            Some(_) => self.is_mislabelled(),
            None => !self.findings.is_empty(),
        }
    }

    pub(crate) fn is_mislabelled(&self) -> bool {
        match self.standing.as_ref().and_then(|it| it.must) {
            Some(Expectation::Pass) => !self.findings.is_empty(),
            Some(Expectation::Fail) => {
                self.findings.is_empty() && self.error.is_none() && !self.interrupted
            }
            Some(Expectation::Either) | None => false,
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

/// What a run of many programs adds to each one's own.
#[derive(Clone, Default, Serialize)]
pub struct Standing {
    /// The label of a submission that is held against it, and what that label asks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) must: Option<Expectation>,
    /// The files of those findings, of any of the programs, on whose inputs this one fails.
    pub(crate) fails_on: Vec<String>,
    /// The fingerprints of those inputs.
    #[serde(skip)]
    pub failing: Vec<u64>,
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
