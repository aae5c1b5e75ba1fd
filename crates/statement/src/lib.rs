//! TODO

mod describe;
mod expr;
mod facts;
mod formula;
mod layout;
mod output;
mod page;
mod phrasing;
mod token;
mod write;

use page::Page;

/// A regular expression that is compiled once.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("a valid pattern"));
        &*REGEX
    }};
}
use regex;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Clone, Default, serde::Serialize)]
pub struct Limits {
    pub seconds: Option<f64>,
    pub mebibytes: Option<f64>,
    pub judge: Option<&'static str>,
}

#[derive(Default, serde::Serialize)]
pub struct Statement {
    pub input: Option<String>,
    pub unread: Vec<String>,
    pub samples: Vec<Sample>,
    pub limits: Limits,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub several_answers: Option<String>,
    pub is_interactive: bool,
}

impl Statement {
    pub fn read(source: &str) -> Self {
        let page = Page::new(source);
        let mut statement = Self { samples: page.samples.clone(), ..Self::default() };
        statement.read_limits(&page, source);
        statement.read_judging(&page);
        let described = describe::describe(&page);
        statement.samples = described.samples;
        (statement.input, statement.unread) = (described.input, described.unread);
        statement
    }
}
