//! Reads inputs from files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use sharkfuzz_describe::{SIZE_LIMIT, Text};

use super::Format;
use crate::case::{Case, CaseFile, FileOrigin};
use crate::corpus::Record;
use crate::regex;
use crate::system::save;

/// The bytes of stdin, up to just past the limit. A command may start over, and stdin can be read only once.
fn stdin(limit: u64) -> Result<&'static [u8]> {
    static STDIN: OnceLock<Vec<u8>> = OnceLock::new();
    let mut bytes = Vec::new();
    if STDIN.get().is_none() {
        let read = io::stdin().take(limit + 1).read_to_end(&mut bytes);
        read.context("cannot read -")?;
    }
    Ok(STDIN.get_or_init(|| bytes))
}

/// The text of a file, or of stdin for `-`.
pub(crate) fn load(file: &Path, limit: u64) -> Result<Text> {
    let loaded = match file == Path::new("-") {
        true => Text::read_from("stdin", stdin(limit)?, limit),
        false => Text::load(file, limit),
    };
    Ok(loaded.with_context(|| format!("cannot read {}", file.display()))??)
}

/// The text of a file that is part of a problem. Its errors are never an `InputError`, which would
/// stand for an illegal input that the user has chosen.
pub fn load_part(file: &Path, limit: u64) -> Result<Text> {
    load(file, limit).map_err(|error| anyhow!("{error:#}"))
}

/// The case in a text file.
pub fn read(format: &dyn Format, path: &Path) -> Result<Case> {
    let text = load(path, SIZE_LIMIT)?;
    Ok(chosen(format.read(&text)?, text.origin().as_ref()))
}

/// Like [`read`], but the file must hold just the bytes that a program would get.
pub fn read_exact(format: &dyn Format, path: &Path) -> Result<Case> {
    let (mut bytes, mut name) = (Vec::new(), path.display().to_string());
    if path == Path::new("-") {
        (bytes, name) = (stdin(SIZE_LIMIT)?.to_vec(), "stdin".to_owned());
    } else {
        let read = File::open(path).and_then(|it| it.take(SIZE_LIMIT + 1).read_to_end(&mut bytes));
        read.with_context(|| format!("cannot read {name}"))?;
    }
    let text = Text::read_from(&name, &bytes[..], SIZE_LIMIT)??;
    let case = format.read(&text)?;
    let clean = case.text();
    let mut found = bytes.split_inclusive(|&it| it == b'\n');
    for (number, wanted) in (1..).zip(clean.split_inclusive('\n').chain([""])) {
        let found = found.next().unwrap_or_default();
        if found != wanted.as_bytes() {
            // Only the part of a long line that differs is shown.
            let same = found
                .iter()
                .zip(wanted.bytes())
                .take_while(|it| *it.0 == it.1)
                .count();
            let show = |line: &[u8]| {
                let part = &line[same.saturating_sub(20)..];
                format!("\"{}\"", part[..part.len().min(40)].escape_ascii())
            };
            let (found, wanted) = (show(found), show(wanted.as_bytes()));
            return Err(text
                .error(
                    number,
                    format!("found {found} where the exact form has {wanted}"),
                )
                .into());
        }
    }
    Ok(chosen(case.clone(), name.as_ref()))
}

/// The case in a text file or in a libFuzzer artifact.
pub(crate) fn read_or_decode(format: &dyn Format, path: &Path) -> Result<Case> {
    if !is_artifact(path) {
        return read(format, path);
    }
    let (name, mut bytes) = (path.display(), Vec::new());
    let read = File::open(path).and_then(|file| file.take(SIZE_LIMIT).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {name}"))?;
    let case = format.decode(&bytes).with_context(|| name.to_string())?;
    let case = case.with_context(|| format!("{name} stands for an input that is ruled out"))?;
    Ok(chosen(case, path))
}

/// The file that holds the answer to an input: the `.out` beside it, or else the `.ans`.
pub fn answer_beside(input: &Path) -> Option<PathBuf> {
    let mut paths = ["out", "ans"]
        .into_iter()
        .map(|it| input.with_extension(it));
    paths.find(|it| it.is_file() && it != input)
}

/// The case that was read from `path`, with the answer beside it if there is one.
pub(crate) fn with_answer(
    format: &dyn Format,
    case: Case,
    path: &Path,
    origin: FileOrigin,
) -> Result<Case> {
    let record = Record::if_readable(path);
    let read = |out: PathBuf| match record {
        // A corpus entry's answer is what a right program has printed, which may be any text.
        Some(_) => Ok(save::read(&out, 4 * SIZE_LIMIT)
            .with_context(|| format!("cannot read {}", out.display()))?),
        None => load(&out, SIZE_LIMIT).map(|it| answer_in(format, &it)),
    };
    Ok(case.with_file(CaseFile {
        path: path.to_owned(),
        origin,
        answer: answer_beside(path).map(read).transpose()?,
        was_slow: record.is_some_and(|it| it.was_slow()),
    }))
}

/// The answer in a text. Like an input, it is normalised only if the format has a description.
pub fn answer_in(format: &dyn Format, text: &Text) -> String {
    match format.described() {
        Some(_) => text.as_str(),
        None => text.as_written(),
    }
    .to_owned()
}

fn chosen(case: Case, path: &Path) -> Case {
    case.with_file(CaseFile {
        path: path.to_owned(),
        origin: FileOrigin::User,
        answer: None,
        was_slow: false,
    })
}

/// Whether sharkfuzz has made the case, in this run or in one that saved it.
pub(crate) fn is_generated(case: &Case) -> bool {
    case.file().is_none_or(|CaseFile { path, origin, .. }| {
        let has_record = || !matches!(Record::beside(path), Ok(None));
        *origin != FileOrigin::Problem && (is_artifact(path) || has_record())
    })
}

/// Whether the file has a name that libFuzzer gives: a SHA-1, alone or after one of its prefixes. Any
/// bytes decode to a case, so only the name can tell an artifact from a mistyped input.
pub(crate) fn is_artifact(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    regex!("^([0-9a-fA-F]{40}|(crash|timeout|oom|leak|slow-unit|minimized-from)-[^.]{40})$")
        .is_match(&name)
}
