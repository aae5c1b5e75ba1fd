//! The data of a report.

use std::path::Path;

use serde::Serialize;
use sharkfuzz_describe::Limits;

use super::reach::Reach;
use crate::case::Case;
use crate::difference::Difference;
use crate::execution::is_overflow;
use crate::subject::Reliance;
use crate::verdict::{Failure, Kind};

#[derive(Serialize)]
pub(crate) struct Report {
    format: u32,
    version: &'static str,
    pub(crate) runs: Vec<Run>,
}

impl Report {
    pub(crate) fn new(mut runs: Vec<Run>) -> Self {
        for run in runs.iter_mut().filter(|run| run.has_tested_nothing()) {
            let error = format!(
                "no case of {} was compared, so nothing was tested",
                run.problem
            );
            run.error.get_or_insert(error);
        }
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
    /// The cases that were run, less the stored ones that a search tries first.
    pub(crate) cases: u64,
    pub(crate) stored: u64,
    /// Cases that would have taken too long.
    pub(crate) skipped: u64,
    pub(crate) reach: Reach,
    /// Whether a pass needs a case that was compared.
    #[serde(skip)]
    pub(crate) needs_answers: bool,
    pub(crate) seconds: f64,
    pub(crate) interrupted: bool,
    pub(crate) findings: Vec<Finding>,
    pub(crate) notes: Vec<Finding>,
    /// What `verify` proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) proved: Option<Limits>,
    /// Whether it passed, on cases that say too little.
    #[serde(rename = "weak")]
    pub(crate) is_weak: bool,
    /// What to know before anything else: what a pass does not show, or that nearly all has failed.
    pub(crate) caveats: Vec<String>,
    pub(crate) remarks: Vec<String>,
    /// What `fix` found.
    #[serde(flatten)]
    pub(crate) repair: Option<Repair>,
    /// The `fix` command for this run, if it has anything to mend.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) fix_command: Option<String>,
    /// Why the run could not be carried through.
    pub(crate) error: Option<String>,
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

    pub(crate) fn findings_and_notes(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(&self.notes)
    }

    /// Whether `fix` has something to work on.
    pub(crate) fn is_mendable(&self) -> bool {
        self.error.is_none() && self.findings_and_notes().any(Finding::is_mendable)
    }

    pub(crate) fn add(&mut self, finding: Finding, strict: bool) {
        let list = if finding.is_note && !strict {
            &mut self.notes
        } else {
            &mut self.findings
        };
        list.push(finding);
    }
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) kind: Kind,
    #[serde(skip)]
    pub(crate) title: &'static str,
    /// Even under `--strict`, which lists it among the findings.
    #[serde(skip)]
    pub(crate) is_note: bool,
    #[serde(skip)]
    pub(crate) is_overflow: bool,
    /// Equal for the same finding of two runs.
    pub(crate) identity: String,
    pub(crate) detail: String,
    #[serde(skip)]
    pub(crate) case: Case,
    pub(crate) input: String,
    pub(crate) expected: String,
    /// Whether there was no right answer, so that `expected` is empty.
    pub(crate) unchecked: bool,
    pub(crate) actual: String,
    #[serde(skip)]
    pub(crate) difference: Option<Difference>,
    /// `None` if it could not be saved.
    pub(crate) path: Option<String>,
    pub(crate) diagnosis: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) round: Option<usize>,
    pub(crate) line: Option<u32>,
    pub(crate) source: Option<String>,
    pub(crate) stderr: String,
    /// What the sanitizer reports on the same input, with the text of its line.
    pub(crate) sanitizer: Option<String>,
    pub(crate) numbers: usize,
    /// `None` if the input was only replayed.
    pub(crate) shrinking: Option<Shrinking>,
    pub(crate) clues: Vec<String>,
    pub(crate) replay: Option<String>,
    #[serde(skip)]
    pub(crate) explanation: Option<Explanation>,
}

impl Finding {
    /// A finding as far as the failure alone tells it. `path` is that of its input.
    pub(crate) fn new(
        case: &Case,
        failure: Failure,
        path: Option<&Path>,
        diagnosis: Option<&'static str>,
    ) -> Self {
        Self {
            kind: failure.kind(),
            title: failure.identity.title(),
            is_note: failure.identity.is_note,
            is_overflow: is_overflow(&failure.identity.error),
            identity: failure.identity.key(diagnosis),
            detail: failure.detail,
            case: case.clone(),
            input: case.to_string(),
            expected: failure.expected,
            unchecked: failure.is_unchecked,
            actual: failure.actual,
            difference: failure.difference,
            sanitizer: None,
            path: path.map(|path| path.display().to_string()),
            diagnosis,
            round: failure.round,
            line: failure.identity.line.or(failure.stopped_at),
            source: failure.source,
            stderr: failure.stderr,
            numbers: case.weight().numbers,
            shrinking: None,
            clues: Vec::new(),
            replay: None,
            explanation: None,
        }
    }

    /// A note on the program's text, which no input is the cause of.
    pub(crate) fn of_reliance(reliance: Reliance) -> Self {
        Self::new(&Case::of_no_problem(), reliance.into(), None, None)
    }

    /// Whether an edit of the program may be the cure, and a single run can tell.
    pub(crate) fn is_mendable(&self) -> bool {
        use Kind::{Crash, Memory, StrayOutput, Timeout, UndefinedBehavior, WrongAnswer};
        // A hash that wraps is as it should be, where the language defines that.
        let is_hash = self.is_note && !self.unchecked && self.title != UndefinedBehavior.title();
        !is_hash
            && matches!(
                self.kind,
                Crash | Timeout | Memory | WrongAnswer | StrayOutput | UndefinedBehavior
            )
    }
}

/// The edits that `fix` offers, and what they leave.
#[derive(Default, Serialize)]
pub(crate) struct Repair {
    /// Each is made on top of those before it.
    pub(crate) fixes: Vec<Fix>,
    /// The findings and notes of the program with all of them, if there are any.
    pub(crate) remaining: Vec<Finding>,
    /// In the last search for an edit, how many were tried, and how many there was no time for.
    pub(crate) edits_tried: u64,
    pub(crate) edits_untried: u64,
    /// Whether that search has ruled out every edit.
    #[serde(skip)]
    pub(crate) is_exhaustive: bool,
    /// The mended copy, if one was written.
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
    /// Places in the run's findings, and in its notes.
    pub(crate) mends: Vec<usize>,
    pub(crate) mends_notes: Vec<usize>,
    /// Whether the program with all fixes passed a fresh search.
    pub(crate) complete: bool,
    /// Whether it was only checked together with the next one.
    pub(crate) needs_next: bool,
    /// How many new cases it was checked on.
    pub(crate) cases: u64,
    /// Where other edits did as well on the cases that chose this one.
    pub(crate) other_lines: Vec<usize>,
}

/// Lines that an edit replaces, from this one on.
pub(crate) struct Hunk {
    pub(crate) line: usize,
    pub(crate) before: Vec<String>,
    pub(crate) after: Vec<String>,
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
    pub(crate) divergence: Vec<String>,
}
