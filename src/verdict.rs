//! How one run went. These are data; the report words them.

use serde::Serialize;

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
    /// The type of a crash, such as `IndexError`. Empty for most other kinds.
    pub(crate) error: String,
    pub(crate) line: Option<u32>,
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

    /// Gives a crash, or a sanitizer's report, its type and place.
    pub(crate) fn raised(mut self, error: &str, line: Option<u32>) -> Self {
        self.detail = match line {
            Some(line) => format!("{error} at line {line}"),
            None => error.to_owned(),
        };
        (self.identity.error, self.identity.line) = (error.to_owned(), line);
        self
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

    /// The failure, if it is this very one.
    pub(crate) fn matching(self, identity: &Identity) -> Option<Failure> {
        match self {
            Self::Fail(failure) if failure.identity == *identity => Some(*failure),
            _ => None,
        }
    }
}

/// A case, and how the subject failed on it.
#[derive(Clone, Debug)]
pub(crate) struct Witness<C> {
    pub(crate) case: C,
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

/// The tokens, with single spaces between them.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn same_tokens(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}

/// The head and tail of a text that is over about `limit` bytes.
pub(crate) fn clip(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(limit / 2);
    let tail = text.ceil_char_boundary(text.len() - limit / 2);
    format!("{} [...] {}", &text[..head], &text[tail..])
}
