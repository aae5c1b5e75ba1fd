//! How one run went. These are data; the report words them.

use serde::Serialize;

use crate::case::Case;
use crate::execution::Crash;
use crate::text::{clip, one_line, same_tokens};

#[derive(Clone, Debug)]
pub(crate) enum Verdict {
    Pass,
    /// There was no right answer to compare with.
    Skipped,
    Fail(Box<Failure>),
}

/// In the order of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&'static str")]
pub(crate) enum Kind {
    Crash,
    Timeout,
    Memory,
    StateMismatch,
    WrongAnswer,
    Flaky,
    StrayOutput,
    UndefinedBehavior,
    Unsettled,
    Slow,
    Inconclusive,
}

impl Kind {
    /// Whether a right program can earn it.
    pub(crate) fn is_note(self) -> bool {
        self >= Self::UndefinedBehavior
    }
}

impl From<Kind> for &'static str {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Crash => "crash",
            Kind::Timeout => "timeout",
            Kind::Memory => "memory",
            Kind::StateMismatch => "state-mismatch",
            Kind::WrongAnswer => "wrong-answer",
            Kind::Flaky => "flaky",
            Kind::StrayOutput => "stray-output",
            Kind::UndefinedBehavior => "undefined-behavior",
            Kind::Unsettled => "unsettled",
            Kind::Slow => "slow",
            Kind::Inconclusive => "inconclusive",
        }
    }
}

/// What makes two failures the same one. Shrinking never changes it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity {
    pub(crate) kind: Kind,
    /// The type of a crash, such as `IndexError`. Empty for a bare exit code, and for most
    /// other kinds.
    pub(crate) error: String,
    pub(crate) line: Option<u32>,
}

impl Identity {
    /// Two findings are the same one if their keys are. `diagnosis` is a known mistake's name.
    pub(crate) fn key(&self, diagnosis: Option<&str>) -> String {
        let line = self.line.map(|line| line.to_string()).unwrap_or_default();
        [
            self.kind.into(),
            &*self.error,
            &line,
            diagnosis.unwrap_or(""),
        ]
        .join(":")
    }

    /// Whether it is a crash that a signal caused, which comes with no line.
    pub(crate) fn is_native_crash(&self) -> bool {
        self.kind == Kind::Crash && self.line.is_none() && !self.error.is_empty()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) identity: Identity,
    /// One line on this very run.
    pub(crate) detail: String,
    pub(crate) expected: String,
    /// What the subject printed, with the middle cut out if it is long.
    pub(crate) actual: String,
    /// The part of that which is meant as the answer, with single spaces.
    pub(crate) answer: String,
    /// The first round after which the states differ.
    pub(crate) round: Option<usize>,
    /// The text of the line that crashed.
    pub(crate) source: Option<String>,
    pub(crate) stderr: String,
    /// Whether the run was one of a program that is kept warm.
    pub(crate) warm: bool,
}

impl Failure {
    pub(crate) fn new(kind: Kind, detail: impl Into<String>, expected: &str, actual: &str) -> Self {
        Self {
            identity: Identity {
                kind,
                error: String::new(),
                line: None,
            },
            detail: detail.into(),
            expected: expected.to_owned(),
            actual: clip(actual, 2000),
            answer: String::new(),
            round: None,
            source: None,
            stderr: String::new(),
            warm: false,
        }
    }

    /// `answer` is the part of `actual` that is meant as the answer.
    pub(crate) fn wrong_answer(expected: &str, actual: &str, answer: &str) -> Self {
        let answer = clip(&one_line(answer), 200);
        let detail = describe_difference(expected, &answer, actual);
        Self {
            answer,
            ..Self::new(Kind::WrongAnswer, detail, expected, actual)
        }
    }

    /// A crash, or with another `kind` a sanitizer's report.
    pub(crate) fn crash(kind: Kind, crash: &Crash, expected: &str, actual: &str) -> Self {
        let mut failure = Self::new(kind, crash.to_string(), expected, actual);
        (failure.identity.error, failure.identity.line) = (crash.error.clone(), crash.line);
        failure.source = crash.line_text.as_deref().map(|text| clip(text, 200));
        // `void main` and `return answer` give another code for each input, but are one bug.
        if crash.exit_code.is_some() {
            failure.identity.error.clear();
            if same_tokens(actual, expected) {
                failure.detail += ", although the answer is right";
            }
        }
        failure
    }

    pub(crate) fn kind(&self) -> Kind {
        self.identity.kind
    }
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Self {
        Self::Fail(Box::new(failure))
    }
}

impl Verdict {
    pub(crate) fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Fail(failure) => Some(failure),
            Self::Pass | Self::Skipped => None,
        }
    }

    pub(crate) fn identity(&self) -> Option<&Identity> {
        self.failure().map(|failure| &failure.identity)
    }

    /// Whether the program ended with an answer that it cannot be blamed for.
    pub(crate) fn answer_is_right(&self) -> bool {
        match self {
            Self::Pass => true,
            Self::Skipped => false,
            Self::Fail(failure) => matches!(failure.kind(), Kind::StrayOutput | Kind::Unsettled),
        }
    }

    pub(crate) fn is(&self, kind: Kind) -> bool {
        self.failure().is_some_and(|failure| failure.kind() == kind)
    }

    /// The verdict with any failure but this very one taken for a pass.
    pub(crate) fn only(self, identity: &Identity) -> Self {
        match &self {
            Self::Fail(failure) if failure.identity != *identity => Self::Pass,
            _ => self,
        }
    }
}

/// A case, and how the subject failed on it.
#[derive(Clone)]
pub(crate) struct Witness {
    pub(crate) case: Case,
    pub(crate) failure: Failure,
}

/// Short outputs are shown whole, and long ones at their first difference.
fn describe_difference(expected: &str, answer: &str, actual: &str) -> String {
    const SHORT: usize = 40;
    let show = |text: &str| {
        if text.is_empty() {
            "nothing".into()
        } else {
            clip(text, SHORT)
        }
    };
    let (mut wanted, mut got) = (expected.split_whitespace(), actual.split_whitespace());
    if expected.len() > SHORT {
        for place in 1.. {
            match (got.next(), wanted.next()) {
                (None, None) => break,
                (got, wanted) if got == wanted => {}
                (got, wanted) => {
                    let [got, wanted] = [got, wanted].map(|token| show(token.unwrap_or("")));
                    return format!("printed {got} as item {place}, expected {wanted}");
                }
            }
        }
    }
    format!(
        "printed {}, expected {}",
        show(answer),
        show(&one_line(expected))
    )
}
