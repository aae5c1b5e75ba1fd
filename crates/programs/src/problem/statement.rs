//! Makes a problem of a statement, and of the samples and limits that other tools have saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sharkfuzz_describe::{Text, decode, excerpt};
use sharkfuzz_engine::cli::exit::tell;
use sharkfuzz_engine::input::file::{answer_beside, load_part};
use sharkfuzz_engine::regex;
use sharkfuzz_engine::text::escape;
use sharkfuzz_engine::verdict::compare::Rules;
use sharkfuzz_statement::{Extras, SIZE_LIMIT, Sample, Statement};

use super::file;
use super::options::HelperOptions;
use super::parts::{FixedCase, ProblemParts};

/// Whether a file that names a problem is a statement, and no problem file.
pub(super) fn is_statement(path: &Path) -> bool {
    let has_key = |bytes: Vec<u8>| {
        regex!(r#"(?m)^\s*["']?(?:format|input)["']?\s*="#).is_match(&decode(&bytes))
    };
    // A pipe can be read only once, so it is taken for a problem file.
    path.extension().is_none_or(|it| it != "toml")
        && path.is_file()
        && !load(path).is_ok_and(has_key)
}

/// The bytes of a file, or of stdin for `-`, up to just past the limit.
fn load(path: &Path) -> Result<Vec<u8>> {
    let (mut bytes, cannot) = (Vec::new(), || format!("cannot read {}", path.display()));
    let stream: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).with_context(cannot)?),
    };
    stream
        .take(SIZE_LIMIT + 1)
        .read_to_end(&mut bytes)
        .with_context(cannot)?;
    Ok(bytes)
}

/// Reads a statement and any other tools' files and folders, and tells the user what was read. Whether
/// there was a statement among them is returned too.
pub fn read(paths: &[PathBuf]) -> Result<(Statement, bool)> {
    let (mut extras, mut page) = (Extras::default(), None);
    let name = |path: &Path| {
        if path == Path::new("-") {
            "stdin".to_owned()
        } else {
            path.display().to_string()
        }
    };
    for path in paths {
        if path.is_dir() {
            extras.samples.extend(samples_in(path)?);
            continue;
        }
        let bytes = load(path)?;
        if !extras.add_json(&bytes).with_context(|| name(path))?
            && let Some((first, _)) = page.replace((path, bytes))
        {
            bail!(
                "{} and {} are both statements, and a problem has only one",
                name(first),
                name(path)
            );
        }
    }
    let statement = match &page {
        Some((path, bytes)) => Statement::read(bytes, extras).with_context(|| name(path))?,
        None => Statement::of_extras(extras)?,
    };
    let names: Vec<String> = paths.iter().map(|it| name(it)).collect();
    tell(
        &format!("read from {}", escape(&names.join(", "))),
        &statement.summary(),
    );
    statement.left_out.iter().for_each(|it| tell("note", it));
    Ok((statement, page.is_some()))
}

/// The samples of a folder as `oj download` makes it, or of the folder `test` in it.
fn samples_in(folder: &Path) -> Result<Vec<Sample>> {
    let inputs = [folder.to_owned(), folder.join("test")]
        .into_iter()
        .map(|it| file::inputs_in(&it))
        .find(|it| !it.is_empty());
    let inputs = inputs
        .with_context(|| format!("{} holds no test, such as sample-1.in", folder.display()))?;
    let text = |path: &Path| {
        load_part(path, sharkfuzz_describe::SIZE_LIMIT).map(|it| it.as_str().to_owned())
    };
    let sample = |path: &PathBuf| {
        Ok(Sample {
            input: text(path)?,
            answer: answer_beside(path).as_deref().map(text).transpose()?,
        })
    };
    inputs.iter().map(sample).collect()
}

/// The parts of the problem that a statement gives. Nothing is written.
pub(super) fn parts(path: &Path, given: &HelperOptions, rules: Rules) -> Result<ProblemParts> {
    let (statement, has_page) = read(&[path.to_owned()])?;
    let name = path.display();
    ensure!(
        has_page,
        "{name} has only samples and limits; `sharkfuzz init --from STATEMENT --from {name}` adds them to a statement"
    );
    ensure!(
        statement.input.is_some(),
        "{name}: the input's format was not understood; `sharkfuzz init --from {name}` writes the rest, for you to add a description"
    );
    let text = Text::new(&name.to_string(), &statement.problem_file(&[]))?;
    let mut parts = file::parse(path, &text)?;
    parts.checker = None;
    let several = statement
        .several_answers()
        .filter(|_| given.checker.is_none() && rules == Rules::default());
    if let Some(sentence) = several.filter(|_| given.reference.is_some()) {
        bail!(
            "{name} seems to allow several right answers (`{}`), so comparing outputs could blame a right program. \
             Name a checker with --checker, or give `--compare tokens` if only one answer is right",
            excerpt(sentence)
        );
    }
    let fixed = |(number, sample): (usize, &Sample)| {
        let sample = Sample {
            answer: sample.answer.clone().filter(|_| several.is_none()),
            ..sample.clone()
        };
        FixedCase::given(format!("sample {number} of {name}"), sample)
    };
    parts.fixed = (1..).zip(&statement.samples).map(fixed).collect();
    Ok(parts)
}
