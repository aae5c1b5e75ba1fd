//! The text of the report: a few lines for each finding, and then the edits.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use sharkfuzz_describe::{counted, grouped};
use sharkfuzz_engine::finding::Finding;
use sharkfuzz_engine::report::style::{BAD, DIM, GOOD, NOTE};
use sharkfuzz_engine::report::{Run, Sequel};
use sharkfuzz_engine::text::{clip, escape};

use super::data::{Fix, Repair};
use super::patch::Hunk;
use crate::search::EditCounts;
use crate::targets::is_mendable;

const REMOVED: Style = AnsiColor::Red.on_default();
const ADDED: Style = AnsiColor::Green.on_default();
const MOST_OTHER_LINES: usize = 6;

/// What the report of the run shows in place of its findings.
pub(crate) fn sequel(run: &Run, repair: &Repair) -> Sequel {
    let (fields, mut text) = (serde_json::json!(repair), String::new());
    // Writing to a `String` cannot fail.
    _ = write_repair(&mut text, run, repair);
    Sequel { fields, text }
}

fn write_repair(out: &mut String, run: &Run, repair: &Repair) -> fmt::Result {
    let mut left = Vec::from_iter(run.findings_and_notes());
    write_findings(out, &left, run.findings.len(), true)?;
    let steps = Vec::from_iter(repair.fixes.split_inclusive(|it| !it.needs_next));
    for (index, step) in steps.iter().enumerate() {
        let is_whole = index + 1 == steps.len() && step[0].complete;
        let caveats = is_whole.then_some(&repair.caveats[..]);
        write_step(out, run, step, index == 0, caveats)?;
        left = Vec::from_iter(&repair.remaining);
    }
    if !repair.remaining.is_empty() {
        let count = left.iter().filter(|it| !it.is_note()).count();
        let state = match count {
            0 => format!("has {}", counted(left.len() as u64, "note")),
            _ => format!(
                "{BAD}still fails in {}{BAD:#}",
                counted(count as u64, "way")
            ),
        };
        writeln!(out, "\nEdited, it {state}:")?;
        write_findings(out, &left, count, false)?;
    }
    if left.iter().any(|it| is_mendable(it)) {
        let sentence = on_no_edit(repair.counts, run.interrupted, left.len());
        writeln!(out, "\n{NOTE}{sentence}{NOTE:#}")?;
    }
    if let Some(path) = &repair.out {
        writeln!(out, "\nThe edited copy is {}", escape(path))?;
    }
    Ok(())
}

/// The first `count` of `all` are findings, and the others are notes.
fn write_findings(out: &mut String, all: &[&Finding], count: usize, numbered: bool) -> fmt::Result {
    for (index, finding) in all.iter().enumerate() {
        let (style, label) = match (index < count, numbered) {
            (true, true) => (BAD, format!("{}.", index + 1)),
            (true, false) => (BAD, " -".to_owned()),
            (false, _) => (NOTE, "Note.".to_owned()),
        };
        let gap = if index == 0 { "\n" } else { "" };
        writeln!(out, "{gap}{}", finding.first_line(&label, style))?;
        if let Some(cause) = &finding.cause {
            writeln!(out, "   likely cause: {}", cause.mistake.does)?;
        }
        if let Some(path) = &finding.path {
            writeln!(out, "   {DIM}input: {}{DIM:#}", escape(path))?;
        }
    }
    Ok(())
}

/// Writes one fix, or two that were checked together. Only a step that leaves no finding has
/// `caveats`.
fn write_step(
    out: &mut String,
    run: &Run,
    step: &[Fix],
    is_first: bool,
    caveats: Option<&[String]>,
) -> fmt::Result {
    let fix = &step[step.len() - 1];
    let mut mended = Vec::from_iter(fix.mends.iter().map(|it| format!("finding {}", it + 1)));
    let note = |&it: &usize| format!("the note on line {}", run.notes[it].line().unwrap_or(0));
    mended.extend(fix.mends_notes.iter().map(note));
    let mended = match mended.is_empty() {
        true => "a failure that showed after that".to_owned(),
        false if is_first && mended.len() == run.findings_and_notes().count() => "it".to_owned(),
        false => listed(&mended, "and"),
    };
    let edits = match (step.len(), is_first) {
        (1, true) => "One edit mends",
        (1, false) => "One more edit mends",
        _ => "Two edits together mend",
    };
    match caveats {
        Some(_) => writeln!(out, "\n{GOOD}{edits} {mended}:{GOOD:#}\n")?,
        None => writeln!(out, "\n{NOTE}A partial fix. {edits} {mended}:{NOTE:#}\n")?,
    }
    for hunk in step.iter().flat_map(|it| &it.hunks) {
        write_hunk(out, hunk)?;
    }
    let cases = counted(fix.cases, "new case");
    let checked = match caveats {
        Some(_) => format!("Edited, it passes {cases}, and all earlier ones."),
        None => format!("That is gone in {cases}, and nothing that passed now fails."),
    };
    writeln!(out, "\n  {checked}")?;
    for caveat in caveats.unwrap_or_default() {
        writeln!(out, "  {}", escape(caveat))?;
    }
    let lines = fix.other_lines.iter().take(MOST_OTHER_LINES);
    let lines = match &Vec::from_iter(lines.map(usize::to_string))[..] {
        [] => return Ok(()),
        [line] => format!("line {line}"),
        lines => format!("lines {}", listed(lines, "or")),
    };
    writeln!(
        out,
        "  {DIM}An edit of {lines} did as well in the trials, but was not checked.{DIM:#}"
    )
}

fn write_hunk(out: &mut String, hunk: &Hunk) -> fmt::Result {
    let removed = hunk.before.iter().map(|it| (REMOVED, '-', it));
    let added = hunk.after.iter().map(|it| (ADDED, '+', it));
    for (index, (style, sign, text)) in removed.chain(added).enumerate() {
        // An added line has a number only if it starts a hunk that removes nothing.
        let number = (sign == '-' || index == 0).then(|| (hunk.line + index).to_string());
        let (number, text) = (
            number.unwrap_or_default(),
            escape(&clip(text.trim_end(), 400)),
        );
        writeln!(out, "{DIM}{number:>4}{DIM:#} {style}{sign} {text}{style:#}")?;
    }
    Ok(())
}

/// The sentence that says why there is no edit for the `left` findings and notes.
fn on_no_edit(counts: EditCounts, is_interrupted: bool, left: usize) -> String {
    let (tried, untried) = (grouped(counts.edits_tried), grouped(counts.edits_untried));
    let what = if left == 1 { "that" } else { "those" };
    match (counts.edits_tried, counts.edits_untried) {
        _ if is_interrupted => {
            format!("No edit had been found for {what} ({tried} tried, interrupted).")
        }
        (0, 0) => format!("No edit was tried for {what}."),
        _ if counts.is_exhaustive => format!("No small edit mends {what} ({tried} tried)."),
        (_, 0) => format!("No small edit was found for {what} ({tried} tried)."),
        _ => format!(
            "No small edit was found for {what} ({tried} tried; a longer --time would try {untried} more)."
        ),
    }
}

/// Joins items as in "a, b and c", with `word` before the last.
fn listed(items: &[String], word: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} {word} {last}", most.join(", ")),
        _ => items.concat(),
    }
}
