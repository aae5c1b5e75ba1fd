//! Reads the statement of a contest problem, by rules and with no model or network.
//!
//! [`Statement::read`] takes a saved page, Markdown or pasted text, and [`Statement::problem_file`]
//! writes the problem. The work is a pipeline:
//!
//! | Module | Makes |
//! | --- | --- |
//! | `page` | sections and samples, from a file in any of the three forms |
//! | `token`, `formula` | sentences, and the formulas in them |
//! | `phrasing` | the meaning of each sentence, by the table `phrasings.txt` |
//! | `layout` | the fields and loops of the input |
//! | `facts` | the bounds and rules |
//! | `write` | a description |
//!
//! `said` and `describe` run these steps. The reader would rather say too little than guess, since a
//! missed rule blames a right program. So a sentence on the input counts only if all of it is
//! understood and the samples agree, and any other is listed as unread.

mod companion;
mod describe;
mod expr;
mod facts;
mod formula;
mod guesses;
mod judging;
mod layout;
mod page;
mod phrasing;
mod problem_file;
mod said;
#[cfg(test)]
mod tests;
mod token;
mod write;

use anyhow::{Result, ensure};
use sharkfuzz_describe::decode;

pub use companion::Extras;
use judging::Judging;
use page::Page;

/// The most bytes in a statement's file. A saved page is mostly markup.
pub const SIZE_LIMIT: u64 = 16 << 20;

/// The most bytes of text in a statement's sections, and in its samples.
const TEXT_LIMITS: [usize; 2] = [64 << 10, 1 << 20];

/// A regular expression that is compiled once.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("a valid pattern"));
        &*REGEX
    }};
}
use regex;

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

/// What a statement says of its problem.
#[derive(Default)]
pub struct Statement {
    /// The description, unless the format was not understood.
    pub input: Option<String>,
    /// The sentences that may limit the input and were not understood.
    pub unread: Vec<String>,
    /// Each is legal by the description.
    pub samples: Vec<Sample>,
    /// Why each sample from elsewhere that is not legal was left out.
    pub left_out: Vec<String>,
    judging: Judging,
}

impl Statement {
    /// Reads a statement. `extras` add samples and limits from other files.
    pub fn read(bytes: &[u8], extras: Extras) -> Result<Self> {
        ensure!(
            bytes.len() as u64 <= SIZE_LIMIT,
            "this is over the size limit of {} MiB",
            SIZE_LIMIT >> 20
        );
        ensure!(
            !bytes.starts_with(b"%PDF"),
            "this is a PDF; copy its text into a file, or save the web page"
        );
        let source = decode(bytes);
        ensure!(
            !source.contains('\0'),
            "this is binary data; save the page as HTML, or its text as UTF-8"
        );
        let mut page = Page::new(&source, false)?;
        let sections = [&page.story, &page.constraints, &page.input, &page.output]
            .map(String::len)
            .iter()
            .sum();
        let sizes: [usize; 2] = [sections, page.samples.iter().map(|it| it.input.len()).sum()];
        ensure!(
            sizes[0] <= TEXT_LIMITS[0] && sizes[1] <= TEXT_LIMITS[1],
            "this is over the limit of {} KiB of text and {} MiB of samples",
            TEXT_LIMITS[0] >> 10,
            TEXT_LIMITS[1] >> 20
        );
        let judging = Judging::read(&page, &source, &extras)?;
        ensure!(
            !page.input.is_empty(),
            "this has no section called Input, so it is no English statement; save the problem's page, or copy all of its text"
        );
        if page.samples.is_empty() {
            let small = extras
                .samples
                .iter()
                .filter(|it| it.input.len() <= TEXT_LIMITS[0]);
            page.samples = small
                .take(TEXT_LIMITS[1] / TEXT_LIMITS[0])
                .cloned()
                .collect();
        }
        let mut described = describe::describe(&page);
        // The smaller reading of a flattened bound is the safe one, unless the samples refute it.
        if page.is_flattened && !described.unread.is_empty() {
            let mut other = Page::new(&source, true)?;
            other.samples = page.samples;
            let larger = (other.input != page.input || other.constraints != page.constraints)
                .then(|| describe::describe(&other));
            described = larger
                .filter(|it| it.input.is_some() && it.unread.len() < described.unread.len())
                .unwrap_or(described);
        }
        let mut statement = Self {
            input: described.input,
            unread: described.unread,
            samples: described.samples,
            left_out: Vec::new(),
            judging,
        };
        statement
            .unread
            .extend(statement.judging.doubt(&statement.samples));
        statement.add_samples(extras.samples);
        Ok(statement)
    }

    /// The samples and limits of other files, with no statement.
    pub fn of_extras(extras: Extras) -> Result<Self> {
        let judging = Judging::read(&Page::default(), "", &extras)?;
        Ok(Self {
            samples: extras.samples,
            judging,
            ..Self::default()
        })
    }

    /// The sentence that allows several right answers, if there is one.
    pub fn several_answers(&self) -> Option<&str> {
        self.judging.several_answers.as_deref()
    }
}

/// Reads the bytes as a statement, for a fuzz target.
///
/// # Panics
/// If the reader does, or if what it makes is no description or has an illegal sample.
pub fn check_statement(bytes: &[u8]) {
    _ = Extras::default().add_json(bytes);
    if let Ok(statement) = Statement::read(bytes, Extras::default()) {
        let table: toml::Table = statement.problem_file(&[]).parse().expect("TOML");
        if statement.input.is_some() {
            let input = table["input"].as_str().expect("a string");
            assert!(describe::accepts(input, &statement.samples));
        }
    }
}
