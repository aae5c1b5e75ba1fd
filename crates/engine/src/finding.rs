//! A case on which the subject fails. It keeps this one type from the search to the report: the
//! shrinker, the triage and the corpus each fill in a part.

use anstyle::Style;
use serde::ser::{Serialize, Serializer};
use serde_json::json;

use crate::case::Case;
use crate::mistake::Cause;
use crate::text::escape;
use crate::verdict::{Failure, Identity, Kind};

#[derive(Clone)]
pub struct Finding {
    pub case: Case,
    pub failure: Failure,
    /// How many numbers the input had before it was shrunk.
    pub(crate) from: usize,
    pub(crate) minimality: Minimality,
    /// Whether one of the problem's unread sentences may rule the input out.
    pub(crate) may_be_illegal: bool,
    pub cause: Option<Cause>,
    /// What sets the failing cases apart from the passing ones, where no cause is known.
    pub(crate) clues: Vec<String>,
    /// What the sanitizer reports on the same input, unless that is the failure itself.
    pub(crate) sanitizer: Option<Box<Failure>>,
    /// The file of the input, unless it could not be saved.
    pub path: Option<String>,
    /// The command that runs that file again.
    pub(crate) replay: Option<String>,
}

/// How far an input can be trusted to be the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Minimality {
    /// Every input with fewer numbers was tried.
    Proven,
    /// No step of the shrinker helps.
    Local,
    /// Shrinking has not come to its end, for lack of time or for Ctrl-C.
    CutShort,
    /// The input was only replayed.
    AsGiven,
}

impl Finding {
    /// A failure as the search has seen it.
    pub fn new(case: Case, failure: Failure) -> Self {
        Self {
            from: case.weight().numbers,
            case,
            failure,
            minimality: Minimality::CutShort,
            may_be_illegal: false,
            cause: None,
            clues: Vec::new(),
            sanitizer: None,
            path: None,
            replay: None,
        }
    }

    /// A failure that is reported as it is, with no shrinking.
    pub(crate) fn as_given(case: Case, failure: Failure, path: Option<String>) -> Self {
        Self {
            minimality: Minimality::AsGiven,
            path,
            ..Self::new(case, failure)
        }
    }

    pub fn identity(&self) -> &Identity {
        &self.failure.identity
    }

    pub fn kind(&self) -> Kind {
        self.failure.kind()
    }

    /// Whether the finding is only a note, even if `--strict` lists it among the findings.
    pub fn is_note(&self) -> bool {
        self.identity().is_note
    }

    /// The line on which the subject crashed, or on which a hang was stopped.
    pub fn line(&self) -> Option<u32> {
        self.identity().line.or(self.failure.stopped_at)
    }

    /// The name of the known mistake that explains the finding.
    pub fn diagnosis(&self) -> Option<&'static str> {
        self.cause.as_ref().map(|cause| cause.mistake.name)
    }

    /// A text that is equal for the same finding of two runs.
    pub fn key(&self) -> String {
        self.identity().key(self.diagnosis())
    }

    /// The line that introduces the finding wherever it is shown. `label` is its number, or another
    /// prefix.
    pub fn first_line(&self, label: &str, style: Style) -> String {
        let (title, detail) = (self.identity().title(), escape(&self.failure.detail));
        let mut line = format!("{style}{label} {title}:{style:#} {detail}");
        line.extend((self.failure.source.iter()).map(|it| format!("        {}", escape(it))));
        line
    }

    /// The sanitizer's report on the same input, with the text of its line.
    pub(crate) fn sanitizer_report(&self) -> Option<String> {
        let report = self.sanitizer.as_ref()?;
        let source = report.source.as_deref().unwrap_or_default();
        Some(format!("{}: {source}", report.detail))
    }
}

/// The fields are those that the manual gives for `--json`.
impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let failure = &self.failure;
        let shrinking = json!({
            "from_numbers": self.from,
            "proven_smallest": self.minimality == Minimality::Proven,
            "cut_short": self.minimality == Minimality::CutShort,
        });
        let shrinking = (self.minimality != Minimality::AsGiven).then_some(shrinking);
        let fields = [
            ("kind", json!(self.kind())),
            ("identity", json!(self.key())),
            ("detail", json!(failure.detail)),
            ("input", json!(self.case.text())),
            ("expected", json!(failure.expected)),
            ("unchecked", json!(failure.is_unchecked)),
            ("actual", json!(failure.actual)),
            ("path", json!(self.path)),
            ("diagnosis", json!(self.diagnosis())),
            ("line", json!(self.line())),
            ("source", json!(failure.source)),
            ("stderr", json!(failure.stderr)),
            ("sanitizer", json!(self.sanitizer_report())),
            ("numbers", json!(self.case.weight().numbers)),
            ("shrinking", json!(shrinking)),
            ("clues", json!(self.clues)),
            ("replay", json!(self.replay)),
        ];
        let round = failure.round.map(|it| ("round", json!(it)));
        serializer.collect_map(fields.into_iter().chain(round))
    }
}
