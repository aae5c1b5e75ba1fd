//! The report on many programs as text: who fails where, and then each failing input once.

use std::fmt::{self, Write};

use sharkfuzz_describe::counted;
use unicode_width::UnicodeWidthStr;

use super::style::{BAD, DIM, GOOD, NOTE};
use super::text::{outcome, remark_line, write_finding, write_unread};
use super::{Run, Standing};
use crate::finding::Finding;
use crate::problem::submission::Expectation;
use crate::text::escape;

pub(super) fn write(out: &mut String, runs: &[Run]) -> fmt::Result {
    // An accepted submission that fails matters most, so its input comes first.
    let mut runs = Vec::from_iter(
        runs.iter()
            .filter_map(|it| Some((it, it.standing.as_ref()?))),
    );
    runs.sort_by_key(|(run, _)| !run.is_mislabelled() || run.findings.is_empty());
    let mut inputs: Vec<(&Run, &Finding)> = Vec::new();
    for (run, _) in &runs {
        let doubted = run.notes.iter().filter(|it| it.may_be_illegal);
        for finding in run.findings.iter().chain(doubted) {
            let is_new = inputs
                .iter()
                .all(|it| it.1.case.fingerprint() != finding.case.fingerprint());
            inputs.extend(is_new.then_some((*run, finding)));
        }
    }
    let folder = common_folder(&runs);
    write_headline(out, &runs)?;
    write_rows(out, &runs, &inputs, folder)?;
    for (number, (run, finding)) in (1..).zip(&inputs) {
        write_finding(
            out,
            &format!("{number}. {}:", name(run, folder)),
            BAD,
            finding,
        )?;
    }
    if let Some((run, _)) = runs.iter().find(|it| it.0.may_fail) {
        write_unread(out, run)?;
    }
    write_remarks(out, &runs, folder)
}

/// The start that all programs' paths share, up to a slash.
fn common_folder<'a>(runs: &[(&'a Run, &Standing)]) -> &'a str {
    let first = runs.first().map_or("", |it| &it.0.subject);
    let mut folders = first.rmatch_indices('/').map(|it| &first[..=it.0]);
    folders
        .find(|folder| runs.iter().all(|it| it.0.subject.starts_with(folder)))
        .unwrap_or("")
}

fn name(run: &Run, folder: &str) -> String {
    escape(&run.subject[folder.len()..])
}

fn write_headline(out: &mut String, runs: &[(&Run, &Standing)]) -> fmt::Result {
    let count = |holds: fn(&Run) -> bool| runs.iter().filter(|it| holds(it.0)).count() as u64;
    for (run, standing) in runs.iter().filter(|it| it.0.is_mislabelled()) {
        let (subject, label) = (
            escape(&run.subject),
            escape(standing.label.as_deref().unwrap_or_default()),
        );
        let Some(finding) = run.findings.first() else {
            writeln!(
                out,
                "{subject} is labelled {label}, but {BAD}no input was found to break it{BAD:#}"
            )?;
            continue;
        };
        let title = finding.identity().title();
        writeln!(
            out,
            "{subject} is labelled {label}, but {BAD}fails on a legal input{BAD:#}: {title}"
        )?;
        if let Some(path) = &finding.path {
            writeln!(out, "  the test to add: {}", escape(path))?;
        }
    }
    let (all, failing) = (runs.len() as u64, count(|it| !it.findings.is_empty()));
    let untested = count(|it| it.findings.is_empty() && it.error.is_some());
    let mut parts = vec![match runs.iter().any(|it| it.1.must.is_some()) {
        true => {
            let kept = all - untested - count(Run::is_mislabelled);
            format!(
                "{kept} of {} do as their labels say",
                counted(all, "submission")
            )
        }
        false => format!("{failing} of {} fail", counted(all, "program")),
    }];
    parts.extend((untested > 0).then(|| format!("{untested} could not be tested to the end")));
    let cases = counted(runs.iter().map(|it| it.0.cases + it.0.stored).sum(), "run");
    let seed = runs.first().and_then(|it| it.0.seed).unwrap_or(0);
    let interrupted = if count(|it| it.interrupted) > 0 {
        ", interrupted"
    } else {
        ""
    };
    writeln!(
        out,
        "{} ({cases}, seed {seed}{interrupted})\n",
        parts.join(", and ")
    )
}

/// Programs share a row if they have the same label and fail on the same inputs in the same ways.
fn write_rows(
    out: &mut String,
    runs: &[(&Run, &Standing)],
    inputs: &[(&Run, &Finding)],
    folder: &str,
) -> fmt::Result {
    let mut rows: Vec<([String; 2], &Run, Vec<String>)> = Vec::new();
    for &(run, standing) in runs {
        let failing = (1..)
            .zip(inputs)
            .filter(|it| standing.failing.contains(&it.1.1.case.fingerprint()));
        let numbers = Vec::from_iter(failing.map(|(number, _): (usize, _)| number.to_string()));
        let mut titles = Vec::from_iter(run.findings.iter().map(|it| it.identity().title()));
        titles.dedup();
        let result = if titles.is_empty() {
            outcome(run).1
        } else {
            titles.join(", ")
        };
        let cells = [result, numbers.join(" ")];
        let label = |run: &Run| run.standing.as_ref().and_then(|it| it.label.clone());
        match rows
            .iter_mut()
            .find(|it| it.0 == cells && label(it.1) == label(run))
        {
            Some(row) => row.2.push(name(run, folder)),
            None => rows.push((cells, run, vec![name(run, folder)])),
        }
    }
    rows.sort_by_key(|it| it.1.findings.is_empty());
    let names = rows.iter().flat_map(|it| &it.2).map(|it| it.width());
    let names = names.max().unwrap_or(0).max("program".len());
    let results = rows.iter().map(|it| it.0[0].len()).max().unwrap_or(0);
    writeln!(
        out,
        "{DIM}{:names$}  {:results$}  fails on{DIM:#}",
        "program", "result"
    )?;
    for ([result, numbers], run, subjects) in &rows {
        let must_fail = run
            .standing
            .as_ref()
            .is_some_and(|it| it.must == Some(Expectation::Fail));
        let style = match () {
            () if run.is_mislabelled() => BAD,
            () if must_fail && !run.findings.is_empty() => GOOD,
            () => outcome(run).0,
        };
        for (place, subject) in subjects.iter().enumerate() {
            let gap = " ".repeat(names - subject.width());
            let line = match place {
                0 if numbers.is_empty() => format!("{subject}{gap}  {style}{result}{style:#}"),
                0 => format!("{subject}{gap}  {style}{result:results$}{style:#}  {numbers}"),
                _ => format!("{subject}{gap}  {DIM}the same{DIM:#}"),
            };
            writeln!(out, "{line}")?;
        }
    }
    Ok(())
}

/// Writes each note, caveat and remark once, with the programs that it is about unless that is most.
fn write_remarks(out: &mut String, runs: &[(&Run, &Standing)], folder: &str) -> fmt::Result {
    let mut lines: Vec<(String, Vec<String>)> = Vec::new();
    for (run, _) in runs {
        let notes = run
            .notes
            .iter()
            .filter(|it| !it.may_be_illegal && run.findings.is_empty());
        let others = run.caveats.iter().chain(&run.remarks);
        let others = others.map(|it| remark_line(it));
        for line in notes.map(|it| it.first_line("Note.", NOTE)).chain(others) {
            match lines.iter_mut().find(|it| it.0 == line) {
                Some(known) => known.1.push(name(run, folder)),
                None => lines.push((line, vec![name(run, folder)])),
            }
        }
    }
    if !lines.is_empty() {
        writeln!(out)?;
    }
    let tested = runs
        .iter()
        .filter(|it| it.0.cases + it.0.stored > 0)
        .count();
    for (line, subjects) in lines {
        match &subjects[..] {
            all if all.len() >= tested => writeln!(out, "{line}")?,
            [first, _, _, rest @ ..] if !rest.is_empty() => writeln!(
                out,
                "{line} {DIM}({first} and {} more){DIM:#}",
                rest.len() + 2
            )?,
            few => writeln!(out, "{line} {DIM}({}){DIM:#}", few.join(", "))?,
        }
    }
    Ok(())
}
