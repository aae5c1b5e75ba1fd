//! How one run went, as data. The report puts it into words.

pub mod compare;
pub(crate) mod difference;

use serde::Serialize;

use crate::regex;
use crate::subject::execution::{Crash, is_overflow};
use crate::text::{clip, one_line, same_tokens};
use compare::{Offsets, Rules};
use difference::{Difference, describe_space, describe_token, is_short, quote};

#[derive(Clone, Debug)]
pub enum Verdict {
    Pass,
    /// The run ended well, but there was no right answer to compare with.
    Unchecked,
    /// The case was not run, or not waited for.
    Skipped,
    Fail(Box<Failure>),
}

/// The kinds of failure, in the order of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&'static str")]
pub enum Kind {
    Crash,
    Timeout,
    Memory,
    StateMismatch,
    WrongAnswer,
    Flaky,
    StrayOutput,
    UndefinedBehavior,
    MemoryLimit,
    Slow,
    Presentation,
    Unsettled,
    JudgeDependent,
    Inconclusive,
}

impl Kind {
    /// The kind's name in JSON and in the corpus, and its title in a report.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Crash => ("crash", "Crash"),
            Self::Timeout => ("timeout", "Timeout"),
            Self::Memory => ("memory", "Out of memory"),
            Self::StateMismatch => ("state-mismatch", "State mismatch"),
            Self::WrongAnswer => ("wrong-answer", "Wrong answer"),
            Self::Flaky => ("flaky", "Flaky"),
            Self::StrayOutput => ("stray-output", "Stray output"),
            Self::UndefinedBehavior => ("undefined-behavior", "Undefined behavior"),
            Self::MemoryLimit => ("memory-limit", "Memory limit"),
            Self::Slow => ("slow", "Slow"),
            Self::Presentation => ("presentation", "Presentation"),
            Self::Unsettled => ("unsettled", "Unsettled"),
            Self::JudgeDependent => ("judge-dependent", "Not on every judge"),
            Self::Inconclusive => ("inconclusive", "Inconclusive"),
        }
    }

    pub fn title(self) -> &'static str {
        self.names().1
    }

    /// Whether the kind is about what was printed. The other kinds need no right answer.
    pub(crate) fn is_of_output(self) -> bool {
        use Kind::{Flaky, Presentation, StateMismatch, StrayOutput, Unsettled, WrongAnswer};
        matches!(
            self,
            StateMismatch | WrongAnswer | Flaky | StrayOutput | Presentation | Unsettled
        )
    }
}

impl From<Kind> for &'static str {
    fn from(kind: Kind) -> Self {
        kind.names().0
    }
}

/// What makes two failures the same one. Shrinking never changes it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    /// Whether the judge may well accept the program all the same.
    pub is_note: bool,
    pub kind: Kind,
    /// The type of a crash, such as `IndexError`. Empty for a bare exit code, and for most
    /// other kinds.
    pub error: String,
    pub line: Option<u32>,
}

impl Identity {
    /// The title in a report. An overflow that the language defines is not called undefined behavior.
    pub fn title(&self) -> &'static str {
        let is_defined =
            is_overflow(&self.error) && !regex!("^(signed|shift)").is_match(&self.error);
        match self.kind {
            Kind::UndefinedBehavior if is_defined => "Overflow",
            kind => kind.title(),
        }
    }

    /// A text that is equal for two findings that are the same. `diagnosis` is a known mistake's name.
    pub(crate) fn key(&self, diagnosis: Option<&str>) -> String {
        let line = self.line.map(|line| line.to_string()).unwrap_or_default();
        let (kind, diagnosis) = (self.kind.names().0, diagnosis.unwrap_or(""));
        format!("{kind}:{}:{line}:{diagnosis}", self.error)
    }

    /// Whether this is a crash that a signal caused, which comes with no line.
    pub(crate) fn is_native_crash(&self) -> bool {
        self.kind == Kind::Crash && self.line.is_none() && !self.error.is_empty()
    }
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub identity: Identity,
    /// One line that describes this particular run.
    pub detail: String,
    /// The right answer, which is empty if the failure `is_unchecked`.
    pub expected: String,
    /// Whether there was no right answer.
    pub is_unchecked: bool,
    /// What the subject printed, with the middle cut out if it is long.
    pub actual: String,
    /// The part of `actual` that is meant as the answer, with single spaces.
    pub answer: String,
    /// The lines around the first difference, where `detail` cannot say it all.
    pub difference: Option<Difference>,
    /// The first round after which the states differ.
    pub round: Option<usize>,
    /// The line on which a hang was stopped. That is chance, so it is no part of the identity.
    pub stopped_at: Option<u32>,
    /// The text of the line on which the subject crashed or was stopped.
    pub source: Option<String>,
    pub stderr: String,
    /// Whether the run was one of a program that is kept warm.
    pub warm: bool,
    /// The setting of an environment variable that is needed to repeat the failure.
    pub setting: Option<String>,
}

impl Failure {
    pub fn new(kind: Kind, detail: impl Into<String>, expected: &str, actual: &str) -> Self {
        Self {
            identity: Identity {
                is_note: kind >= Kind::Presentation,
                kind,
                error: String::new(),
                line: None,
            },
            detail: detail.into(),
            expected: expected.to_owned(),
            actual: clip(actual, 2000),
            answer: String::new(),
            is_unchecked: false,
            difference: None,
            stopped_at: None,
            round: None,
            source: None,
            stderr: String::new(),
            warm: false,
            setting: None,
        }
    }

    /// A wrong answer. `answer` is the part of `actual` that is meant as the answer.
    pub fn wrong_answer(rules: Rules, expected: &str, actual: &str, answer: &str) -> Self {
        let Some(at) = rules.first_wrong_token(expected, actual) else {
            let at = rules.first_wrong_space(expected, actual);
            return Self::layout(Kind::WrongAnswer, expected, actual, at.unwrap_or_default());
        };
        let answer = clip(&one_line(answer), 200);
        let detail = describe_token(expected, actual, &answer, at);
        let is_plain = |output: &str| is_short(output) && !output.trim_ascii().contains('\n');
        let says_all = is_plain(expected) && is_plain(actual) && one_line(actual) == answer;
        Self {
            answer,
            difference: (!says_all).then(|| Difference::at(expected, actual, at)),
            ..Self::new(Kind::WrongAnswer, detail, expected, actual)
        }
    }

    /// A function's output that does not agree with the reference's. Each is given by its `Debug`.
    pub(crate) fn wrong_value(expected: &str, actual: &str) -> Self {
        let [returned, wanted] = [actual, expected].map(quote);
        let is_alike = expected == actual;
        let detail = match is_alike {
            true => format!(
                "returned {returned}, which looks like the expected value but does not agree with it"
            ),
            false => format!("returned {returned}, expected {wanted}"),
        };
        Self {
            difference: (!is_alike).then(|| Difference::of_values(expected, actual)),
            ..Self::new(Kind::WrongAnswer, detail, expected, actual)
        }
    }

    /// A failure whose tokens are right, but whose spacing differs before the token at these offsets.
    pub(crate) fn layout(kind: Kind, expected: &str, actual: &str, at: Offsets) -> Self {
        Self {
            difference: Some(Difference::at(expected, actual, at)),
            ..Self::new(kind, describe_space(actual, at), expected, actual)
        }
    }

    /// A crash, or with another `kind` a sanitizer's report.
    pub fn crash(kind: Kind, crash: &Crash, expected: &str, actual: &str) -> Self {
        let mut failure = Self::new(kind, crash.to_string(), expected, actual);
        (failure.identity.error, failure.identity.line) = (crash.error.clone(), crash.line);
        failure.source = crash.line_text.as_deref().map(|text| clip(text, 200));
        // `void main` and `return answer` give another code for each input, but are one bug.
        if crash.exit_code.is_some() {
            failure.identity.error.clear();
            if !expected.is_empty() && same_tokens(actual, expected) {
                failure.detail += ", although the answer is right";
            }
        }
        failure
    }

    /// A failure with no outputs to show, such as one of time or memory.
    pub(crate) fn without_output(kind: Kind, detail: impl Into<String>) -> Self {
        Self::new(kind, detail, "", "")
    }

    /// The same failure with this right answer, or as an unchecked one if there is none.
    pub(crate) fn with_expected(mut self, answer: Option<String>) -> Self {
        (self.is_unchecked, self.expected) = (answer.is_none(), answer.unwrap_or_default());
        self
    }

    pub fn kind(&self) -> Kind {
        self.identity.kind
    }
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Self {
        Self::Fail(Box::new(failure))
    }
}

impl Verdict {
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Fail(failure) => Some(failure),
            Self::Pass | Self::Unchecked | Self::Skipped => None,
        }
    }

    pub fn identity(&self) -> Option<&Identity> {
        self.failure().map(|failure| &failure.identity)
    }

    /// Whether the program ended with an answer that it cannot be blamed for.
    pub(crate) fn has_ended_well(&self) -> bool {
        match self {
            Self::Pass | Self::Unchecked => true,
            Self::Skipped => false,
            Self::Fail(failure) => matches!(
                failure.kind(),
                Kind::StrayOutput | Kind::Presentation | Kind::Unsettled
            ),
        }
    }

    /// Whether the run crashed, hung or gave a wrong answer: a failure that has not ended well.
    pub(crate) fn has_failed(&self) -> bool {
        self.failure().is_some() && !self.has_ended_well()
    }

    /// Whether the case was run with no right answer.
    pub(crate) fn is_unchecked(&self) -> bool {
        matches!(self, Self::Unchecked) || self.failure().is_some_and(|it| it.is_unchecked)
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.failure().is_some_and(|failure| failure.kind() == kind)
    }

    /// The verdict with any failure but this very one taken for a pass.
    pub(crate) fn only(self, identity: &Identity) -> Self {
        match &self {
            Self::Fail(failure) if failure.identity != *identity => Self::Pass,
            Self::Unchecked if !identity.kind.is_of_output() => Self::Pass,
            _ => self,
        }
    }
}
