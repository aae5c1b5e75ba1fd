//! Reads a problem file: its keys, and the place of each mistake in it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use sharkfuzz_problems::{Text, TimeLimit};
use toml::Spanned;

use super::description::{Description, Mistake, Snippet};
use super::parts::{Parts, check_name};

const FORMAT: i64 = 1;

/// The most bytes in a problem file.
const SIZE_LIMIT: u64 = 1 << 20;

/// The most bytes in its `input` and `require` together.
const DESCRIPTION_LIMIT: usize = 16 << 10;

/// Read first and alone, since a later format may have other keys.
#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    #[serde(rename = "format")]
    _format: i64,
    name: Option<Spanned<String>>,
    input: Option<Spanned<String>>,
    #[serde(default)]
    require: Vec<Spanned<String>>,
    reference: Option<PathBuf>,
    validator: Option<PathBuf>,
    checker: Option<PathBuf>,
    generator: Option<PathBuf>,
    tolerance: Option<Spanned<f64>>,
    time_limit: Option<Spanned<f64>>,
}

pub(super) struct ProblemFile {
    path: PathBuf,
    text: Text,
}

impl ProblemFile {
    pub(super) fn load(path: &Path) -> Result<Self> {
        let loaded = Text::load(path, SIZE_LIMIT)
            .with_context(|| format!("cannot read {}", path.display()))?;
        // Not an `InputError` any more, which would stand for an illegal input.
        Ok(Self::new(path, loaded.map_err(|error| anyhow!("{error}"))?))
    }

    pub(super) fn new(path: &Path, text: Text) -> Self {
        Self {
            path: path.to_owned(),
            text,
        }
    }

    /// An error that shows the mistake's line, with a mark under its place.
    pub(super) fn error(&self, mistake: Mistake) -> anyhow::Error {
        const CONTEXT: usize = 60;
        let text = self.text.as_str();
        let (before, after) = text.split_at(text.floor_char_boundary(mistake.at));
        let line = before.matches('\n').count() + 1;
        let left: Vec<char> = before.rsplit('\n').next().unwrap_or("").chars().collect();
        let right: String = after
            .chars()
            .take_while(|&next| next != '\n')
            .take(CONTEXT)
            .collect();
        let column = left.len() + 1;
        let left: String = left[left.len().saturating_sub(CONTEXT)..].iter().collect();
        let indent = " ".repeat(left.chars().count());
        anyhow!(
            "{}:{line}:{column}: {}\n    {left}{right}\n    {indent}^",
            self.path.display(),
            mistake.cause
        )
    }

    /// Opens no other file.
    pub(super) fn parse(self) -> Result<Parts> {
        let parts = self.parts().map_err(|mistake| self.error(mistake))?;
        Ok(Parts {
            file: Some(self),
            ..parts
        })
    }

    fn parts(&self) -> Result<Parts, Mistake> {
        let keys = self.keys()?;
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let beside = |path: &Option<PathBuf>| path.as_ref().map(|path| folder.join(path));
        let name = keys.name.as_ref().map(|name| {
            check_name(name.get_ref()).map_err(|cause| Mistake::new(name.span().start, cause))?;
            Ok(name.get_ref().clone())
        });
        if let (Some(tolerance), Some(_)) = (&keys.tolerance, &keys.checker) {
            return Err(Mistake::new(
                tolerance.span().start,
                "a checker decides alone, so leave out `tolerance`",
            ));
        }
        let seconds = between(
            &keys.time_limit,
            0.001,
            3600.0,
            "`time_limit` is in seconds, from 0.001 to 3600",
        )?;
        Ok(Parts {
            name: name.transpose()?,
            description: self.description(&keys)?,
            reference: beside(&keys.reference),
            validator: beside(&keys.validator),
            checker: beside(&keys.checker),
            generators: beside(&keys.generator).into_iter().collect(),
            tolerance: between(&keys.tolerance, 0.0, 1.0, "`tolerance` must be from 0 to 1")?,
            time_limit: seconds.map(|seconds| TimeLimit::Flat(Duration::from_secs_f64(seconds))),
            ..Parts::default()
        })
    }

    fn keys(&self) -> Result<Keys, Mistake> {
        let placed = |error: toml::de::Error| {
            let cause = error.message().replace("unknown field", "unknown key");
            Mistake::new(error.span().map_or(0, |span| span.start), cause)
        };
        let version: Version = toml::from_str(self.text.as_str()).map_err(placed)?;
        let Some(format) = version.format else {
            let cause = format!(
                "a problem file needs the line `format = {FORMAT}`; `sharkfuzz init` writes one to start from"
            );
            return Err(Mistake::new(0, cause));
        };
        let cause = match *format.get_ref() {
            FORMAT => return toml::from_str(self.text.as_str()).map_err(placed),
            newer if newer > FORMAT => {
                format!("format {newer} needs a newer sharkfuzz; this one reads format {FORMAT}")
            }
            other => format!("there is no format {other}; write `format = {FORMAT}`"),
        };
        Err(Mistake::new(format.span().start, cause))
    }

    fn description(&self, keys: &Keys) -> Result<Option<Description>, Mistake> {
        let rules: Vec<Snippet<'_>> = keys.require.iter().map(|rule| self.snippet(rule)).collect();
        let Some(input) = keys.input.as_ref().map(|input| self.snippet(input)) else {
            return match rules.first() {
                Some(rule) => Err(Mistake::new(
                    rule.start,
                    "`require` needs an `input` to speak of",
                )),
                None if keys.generator.is_none() => Err(Mistake::new(
                    0,
                    "a problem file needs an `input`, or else a `generator`",
                )),
                None => Ok(None),
            };
        };
        if rules.iter().map(|rule| rule.text.len()).sum::<usize>() + input.text.len()
            > DESCRIPTION_LIMIT
        {
            let cause = format!(
                "`input` and `require` are over the limit of {} KiB",
                DESCRIPTION_LIMIT >> 10
            );
            return Err(Mistake::new(input.start, cause));
        }
        Description::parse(&input, &rules).map(Some)
    }

    fn snippet<'a>(&self, string: &'a Spanned<String>) -> Snippet<'a> {
        let (text, span) = (string.get_ref(), string.span());
        let offset = self
            .text
            .as_str()
            .get(span.clone())
            .and_then(|quoted| quoted.find(text.as_str()));
        Snippet {
            text,
            start: span.start + offset.unwrap_or(0),
            is_verbatim: offset.is_some(),
        }
    }
}

fn between(
    number: &Option<Spanned<f64>>,
    low: f64,
    high: f64,
    cause: &str,
) -> Result<Option<f64>, Mistake> {
    match number {
        Some(number) if !(low..=high).contains(number.get_ref()) => {
            Err(Mistake::new(number.span().start, cause))
        }
        _ => Ok(number.as_ref().map(|number| *number.get_ref())),
    }
}
