//! Reads a problem file: its keys, and the place of each error in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use sharkfuzz_describe::{Description, Diagnostic, Snippet, Text, properties};
use sharkfuzz_engine::input::file;
use sharkfuzz_engine::online_judge::OnlineJudge;
use sharkfuzz_engine::problem::name::check_name;
use sharkfuzz_engine::verdict::compare::{Rules, Unit};
use toml::Spanned;

use super::parts::{FixedCase, Invocation, ProblemParts};

/// What `sharkfuzz init` writes.
pub const STARTER: &str = include_str!("starter.toml");

const FORMAT: i64 = 1;

/// The most bytes in a problem file.
const SIZE_LIMIT: u64 = 1 << 20;

/// The key `format`, which is read first and alone, since a later format may have other keys.
#[derive(Deserialize)]
struct FormatKey {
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
    #[serde(default)]
    unread: Vec<String>,
    reference: Option<PathBuf>,
    validator: Option<PathBuf>,
    checker: Option<PathBuf>,
    generator: Option<Spanned<toml::Value>>,
    samples: Option<Vec<PathBuf>>,
    tolerance: Option<Spanned<f64>>,
    compare: Option<Spanned<Unit>>,
    ignore_case: Option<Spanned<bool>>,
    time_limit: Option<Spanned<f64>>,
    memory_limit: Option<Spanned<f64>>,
    judge: Option<OnlineJudge>,
}

/// Reads the problem file at a path, and looks for its samples.
pub(super) fn load(path: &Path) -> Result<ProblemParts> {
    let mut parts = parse(path, &file::load_part(path, SIZE_LIMIT)?)?;
    let fixed = |path: &PathBuf| FixedCase::file(path, file::answer_beside(path));
    match &parts.samples {
        Some(listed) => parts.fixed = listed.iter().map(fixed).collect(),
        None if path.ends_with("problem.toml") => {
            parts.samples = Some(inputs_in(path.parent().unwrap_or(path)))
        }
        None => {}
    }
    Ok(parts)
}

pub(super) fn inputs_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join(".")).into_iter().flatten();
    let names = entries.flatten().map(|it| it.file_name());
    let names = names.filter(|it| !it.as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = names.map(|it| folder.join(it)).collect();
    paths.retain(|it| it.extension().is_some_and(|it| it == "in") && it.is_file());
    paths.sort();
    paths
}

/// Parses the text of the problem file at `path`, and reads no other file.
pub(crate) fn parse(path: &Path, text: &Text) -> Result<ProblemParts> {
    ProblemFile { path, text }
        .parts()
        .map_err(|error| error.in_text(text))
}

struct ProblemFile<'a> {
    path: &'a Path,
    text: &'a Text,
}

impl ProblemFile<'_> {
    fn parts(&self) -> Result<ProblemParts, Diagnostic> {
        let keys = self.keys()?;
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let beside = |path: &Option<PathBuf>| path.as_ref().map(|path| folder.join(path));
        let name = keys.name.as_ref().map(|name| {
            check_name(name.get_ref())
                .map_err(|cause| Diagnostic::new(name.span().start, cause))?;
            Ok(name.get_ref().clone())
        });
        let cause = "`time_limit` is in seconds, from 0.001 to 3600";
        let seconds = between(&keys.time_limit, 0.001, 3600.0, cause)?;
        let cause = "`memory_limit` is in MiB, from 1 to 65536";
        let mebibytes = between(&keys.memory_limit, 1.0, 65536.0, cause)?;
        Ok(ProblemParts {
            name: name.transpose()?,
            description: self.description(&keys)?,
            unread: keys.unread.clone(),
            reference: beside(&keys.reference),
            validators: Vec::from_iter(beside(&keys.validator).map(Invocation::from)),
            checker: beside(&keys.checker).map(Invocation::from),
            generators: (keys.generator.as_ref())
                .map_or(Ok(Vec::new()), |it| generators(it, folder))?,
            samples: (keys.samples.as_ref())
                .map(|paths| paths.iter().map(|it| folder.join(it)).collect()),
            rules: rules(&keys)?,
            memory_limit: mebibytes.map(|it| (it * f64::from(1 << 20)) as u64),
            time_limit: seconds.map(Duration::from_secs_f64),
            judge: keys.judge,
            ..ProblemParts::default()
        })
    }

    fn keys(&self) -> Result<Keys, Diagnostic> {
        let placed = |error: toml::de::Error| {
            let cause = error.message().replace("unknown field", "unknown key");
            Diagnostic::new(error.span().map_or(0, |span| span.start), cause)
        };
        // Only one key is read here, so an error is nearly always one of syntax.
        let version: FormatKey = toml::from_str(self.text.as_str()).map_err(|error| {
            let error = placed(error);
            stray_quote_or_backslash(self.text.as_str(), error.at).unwrap_or(error)
        })?;
        let Some(format) = version.format else {
            let cause = format!(
                "a problem file needs the line `format = {FORMAT}`; `sharkfuzz init` writes one to start from"
            );
            return Err(Diagnostic::new(0, cause));
        };
        let cause = match *format.get_ref() {
            FORMAT => return toml::from_str(self.text.as_str()).map_err(placed),
            newer if newer > FORMAT => {
                format!("format {newer} needs a newer sharkfuzz; this one reads format {FORMAT}")
            }
            other => format!("there is no format {other}; write `format = {FORMAT}`"),
        };
        Err(Diagnostic::new(format.span().start, cause))
    }

    fn description(&self, keys: &Keys) -> Result<Option<Description>, Diagnostic> {
        let rules: Vec<Snippet<'_>> = keys.require.iter().map(|rule| self.snippet(rule)).collect();
        let (at, cause) = match (&keys.input, rules.first()) {
            (Some(input), _) => {
                return Description::parse(self.text, &self.snippet(input), &rules).map(Some);
            }
            (None, Some(rule)) => (rule.start, "`require` needs an `input` to speak of"),
            (None, None) if keys.generator.is_some() => return Ok(None),
            (None, None) => (0, "a problem file needs an `input`, or else a `generator`"),
        };
        Err(Diagnostic::new(at, cause))
    }

    fn snippet<'a>(&self, string: &'a Spanned<String>) -> Snippet<'a> {
        let (text, span) = (string.get_ref(), string.span());
        let quoted = self.text.as_str().get(span.clone());
        let offset = quoted.and_then(|quoted| quoted.find(text.as_str()));
        Snippet {
            text,
            start: span.start + offset.unwrap_or(0),
            is_verbatim: offset.is_some(),
        }
    }
}

/// The generators in a string or a list of strings. Each is a path, or a path and its arguments.
fn generators(value: &Spanned<toml::Value>, folder: &Path) -> Result<Vec<Invocation>, Diagnostic> {
    let call = |item: &toml::Value| {
        // A path may have spaces, quotes or backslashes of its own.
        let line = item.as_str()?;
        let mut words = match folder.join(line).exists() || !line.contains(' ') {
            true => vec![line.to_owned()],
            false => shlex::split(line).filter(|it| !it.is_empty())?,
        };
        Some(Invocation {
            args: words.split_off(1),
            ..folder.join(&words[0]).into()
        })
    };
    let one = std::slice::from_ref(value.get_ref());
    let items = value.get_ref().as_array().map_or(one, |it| it);
    let calls = Option::<Vec<_>>::from_iter(items.iter().map(call));
    let cause = "`generator` is a program with any arguments, or a list of those, as in [\"gen.py\", \"tree.cpp 1000\"]";
    (calls.filter(|it| !it.is_empty())).ok_or_else(|| Diagnostic::new(value.span().start, cause))
}

fn rules(keys: &Keys) -> Result<Rules, Diagnostic> {
    let spans = [
        ("tolerance", keys.tolerance.as_ref().map(Spanned::span)),
        ("compare", keys.compare.as_ref().map(Spanned::span)),
        ("ignore_case", keys.ignore_case.as_ref().map(Spanned::span)),
    ];
    let first = spans.into_iter().find_map(|(key, span)| Some((key, span?)));
    if let Some((key, span)) = first.filter(|_| keys.checker.is_some()) {
        let cause = format!("a checker decides alone, so leave out `{key}`");
        return Err(Diagnostic::new(span.start, cause));
    }
    Ok(Rules {
        unit: keys.compare.as_ref().map(|it| *it.get_ref()),
        ignore_case: keys.ignore_case.as_ref().is_some_and(|it| *it.get_ref()),
        tolerance: between(&keys.tolerance, 0.0, 1.0, "`tolerance` must be from 0 to 1")?,
        tolerances: None,
    })
}

/// Names what an editor or a Windows path has put on the line where TOML's parser gave up.
fn stray_quote_or_backslash(text: &str, at: usize) -> Option<Diagnostic> {
    let start = text[..text.floor_char_boundary(at)]
        .rfind('\n')
        .map_or(0, |end| end + 1);
    let line = text[start..].lines().next()?.split('#').next()?;
    let cause = "this is a curly quote, as a word processor makes; write a straight one, ' or \"";
    if let Some(place) = line.find(['“', '”', '‘', '’']) {
        return Some(Diagnostic::new(start + place, cause));
    }
    let cause = "between double quotes a backslash starts an escape; write a path with /, or use single quotes";
    Some(Diagnostic::new(start + line.find('\\')?, cause))
}

fn between(
    number: &Option<Spanned<f64>>,
    low: f64,
    high: f64,
    cause: &str,
) -> Result<Option<f64>, Diagnostic> {
    match number {
        Some(number) if !(low..=high).contains(number.get_ref()) => {
            Err(Diagnostic::new(number.span().start, cause))
        }
        _ => Ok(number.as_ref().map(|number| *number.get_ref())),
    }
}

/// Reads the text as a problem file, for a fuzz target. No program is run and no file is touched.
///
/// # Panics
/// If the parser does, or if a file that it accepts leads to an illegal input.
pub fn check_problem_file(text: &Text) {
    let parts = parse(Path::new("fuzz.toml"), text).ok();
    if let Some(description) = parts.and_then(|it| it.description) {
        properties::check_briefly(
            &description.with_most_steps(20_000),
            text.as_str().as_bytes(),
        );
    }
}
