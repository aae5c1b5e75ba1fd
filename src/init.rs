//! `init`: writes a problem file, from a statement or as a starter.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use sharkfuzz_engine::system::save;
use sharkfuzz_engine::text::{command_line, escape};
use sharkfuzz_programs::problem::file::STARTER;
use sharkfuzz_programs::problem::statement;

pub(super) fn init(file: &Path, from: &[PathBuf]) -> Result<()> {
    let name = file.display().to_string();
    let mut run = vec!["sharkfuzz", "stress", &name, "my.cpp"];
    let mut to_do = Vec::new();
    if from.is_empty() {
        save::create(file, STARTER)?;
        to_do.push("Describe the input there, name a right program, and run:".to_owned());
    } else {
        to_do = from_statement(file, from)?;
        run.extend(["--ref", "accepted.cpp"]);
    }
    let to_do: Vec<_> = to_do.iter().map(|it| escape(it)).collect();
    Ok(writeln!(
        io::stdout(),
        "Wrote {}. {}\n  {}",
        escape(&name),
        to_do.join("\n"),
        command_line(run)
    )?)
}

/// Writes the problem file and the samples beside it, and returns the lines that say what is left to do.
fn from_statement(file: &Path, from: &[PathBuf]) -> Result<Vec<String>> {
    let (statement, has_page) = statement::read(from)?;
    // Several problems may share a folder, so their samples take the name of their file.
    let stem = file.file_stem().filter(|it| *it != "problem");
    let stem = stem.map_or("sample".into(), |it| it.to_string_lossy());
    let (mut files, mut samples) = (Vec::new(), Vec::new());
    for (number, sample) in (1..).zip(&statement.samples) {
        let path = file.with_file_name(format!("{stem}-{number}.in"));
        files.extend([
            (path.with_extension("out"), sample.answer.clone()),
            (path, Some(sample.input.clone())),
        ]);
        samples.push(format!("{stem}-{number}.in"));
    }
    // A file that holds the same text already may stay, as when the samples come from this very folder.
    files.retain(|(path, text)| fs::read_to_string(path).ok() != *text);
    files.push((file.to_owned(), Some(statement.problem_file(&samples))));
    for (path, _) in files.iter().rev() {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} is already there; move it, or name another file to write",
            path.display()
        );
    }
    for (path, text) in &files {
        text.iter().try_for_each(|it| save::create(path, it))?;
    }

    let mut to_do = Vec::new();
    if statement.input.is_none() {
        if has_page {
            bail!(
                "the input's format was not understood. {} has the samples and the limits; describe the input there",
                file.display()
            );
        }
        to_do.push("Describe the input there.".to_owned());
    }
    if !statement.unread.is_empty() {
        to_do.push(
            "These sentences are under `unread`. Turn each into a rule, or delete it:".to_owned(),
        );
        to_do.extend(statement.unread.iter().map(|it| format!("   - {it}")));
    }
    if let Some(sentence) = statement.several_answers() {
        to_do.push(format!(
            "Several answers seem to be right, so write a checker, checker.py:\n   - {sentence}"
        ));
    }
    to_do.push("With a right program, run:".to_owned());
    Ok(to_do
        .iter()
        .flat_map(|it| it.lines())
        .map(str::to_owned)
        .collect())
}
