//! The report of `fix`: the findings in brief, and the edits.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use sharkfuzz_describe::{counted, grouped};
use sharkfuzz_engine::finding::Finding;
use sharkfuzz_engine::report::style::{BAD, DIM, GOOD, NOTE};
use sharkfuzz_engine::report::{Run, Sequel};
use sharkfuzz_engine::text::{clip, escape};

use crate::is_mendable;

const REMOVED: Style = AnsiColor::Red.on_default();
const ADDED: Style = AnsiColor::Green.on_default();
const MOST_OTHER_LINES: usize = 6;

/// The edits that `fix` offers, and what they leave.
#[derive(Default, Serialize)]
pub(crate) struct Repair {
    /// Each is made on top of those before it.
    pub(crate) fixes: Vec<Fix>,
    /// The findings and notes of the program with all of them, if there are any.
    pub(crate) remaining: Vec<Finding>,
    /// In the last search for an edit, how many were tried, and how many there was no time for.
    pub(crate) edits_tried: u64,
    pub(crate) edits_untried: u64,
    /// Whether that search has ruled out every edit.
    #[serde(skip)]
    pub(crate) is_exhaustive: bool,
    /// The mended copy, if one was written.
    pub(crate) out: Option<String>,
    /// What the check of the last fix does not show.
    #[serde(skip)]
    pub(crate) caveats: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Fix {
    pub(crate) line: usize,
    pub(crate) before: String,
    pub(crate) after: String,
    #[serde(skip)]
    pub(crate) hunks: Vec<Hunk>,
    pub(crate) patch: Option<String>,
    pub(crate) kind: &'static str,
    /// Places in the run's findings, and in its notes.
    pub(crate) mends: Vec<usize>,
    pub(crate) mends_notes: Vec<usize>,
    /// Whether the program with all fixes passed a fresh search.
    pub(crate) complete: bool,
    /// Whether it was only checked together with the next one.
    pub(crate) needs_next: bool,
    /// How many new cases it was checked on.
    pub(crate) cases: u64,
    /// Where other edits did as well on the cases that chose this one.
    pub(crate) other_lines: Vec<usize>,
}

/// Lines that an edit replaces, from this one on.
pub(crate) struct Hunk {
    pub(crate) line: usize,
    pub(crate) before: Vec<String>,
    pub(crate) after: Vec<String>,
}

impl Repair {
    /// What the report of the run shows in place of its findings.
    pub(crate) fn into_sequel(self, run: &Run) -> Sequel {
        let mut text = String::new();
        // Writing to a `String` cannot fail.
        _ = write_repair(&mut text, run, &self);
        Sequel {
            fields: serde_json::json!(self),
            text,
        }
    }
}

fn write_repair(out: &mut String, run: &Run, repair: &Repair) -> fmt::Result {
    write_findings(out, run.findings_and_notes(), run.findings.len(), true)?;
    for step in repair.fixes.split_inclusive(|it| !it.needs_next) {
        let is_last = std::ptr::eq(&step[step.len() - 1], &repair.fixes[repair.fixes.len() - 1]);
        write_step(out, run, repair, step, is_last)?;
    }
    let open = Vec::from_iter(match repair.fixes.is_empty() {
        true => run.findings_and_notes().collect::<Vec<_>>(),
        false => repair.remaining.iter().collect(),
    });
    if !repair.remaining.is_empty() {
        let count = repair.remaining.iter().filter(|it| !it.is_note()).count();
        match count {
            0 => writeln!(
                out,
                "\nEdited, it has {}:",
                counted(open.len() as u64, "note")
            )?,
            _ => writeln!(
                out,
                "\nEdited, it {BAD}still fails in {}{BAD:#}:",
                counted(count as u64, "way")
            )?,
        }
        write_findings(out, repair.remaining.iter(), count, false)?;
    }
    if open.iter().any(|it| is_mendable(it)) {
        writeln!(
            out,
            "\n{NOTE}{}{NOTE:#}",
            on_no_edit(repair, run.interrupted, open.len())
        )?;
    }
    if let Some(path) = &repair.out {
        writeln!(out, "\nThe edited copy is {}", escape(path))?;
    }
    Ok(())
}

/// The first `count` are findings, and the others notes.
fn write_findings<'a>(
    out: &mut String,
    findings: impl Iterator<Item = &'a Finding>,
    count: usize,
    has_numbers: bool,
) -> fmt::Result {
    for (place, finding) in findings.enumerate() {
        let (style, label) = match (place < count, has_numbers) {
            (true, true) => (BAD, format!("{}.", place + 1)),
            (true, false) => (BAD, " -".to_owned()),
            (false, _) => (NOTE, "Note.".to_owned()),
        };
        let gap = if place == 0 { "\n" } else { "" };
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

/// One fix, or two that were checked together.
fn write_step(
    out: &mut String,
    run: &Run,
    repair: &Repair,
    step: &[Fix],
    is_last: bool,
) -> fmt::Result {
    let fix = &step[step.len() - 1];
    let findings = fix.mends.iter().map(|it| format!("finding {}", it + 1));
    let notes = fix
        .mends_notes
        .iter()
        .map(|&it| format!("the note on line {}", run.notes[it].line().unwrap_or(0)));
    let mended = Vec::from_iter(findings.chain(notes));
    let is_first = std::ptr::eq(&step[0], &repair.fixes[0]);
    let mended = match mended.is_empty() {
        true => "a failure that showed after that".to_owned(),
        false if is_first && mended.len() == run.findings_and_notes().count() => "it".to_owned(),
        false => listed(&mended),
    };
    let edits = match (step.len(), is_first) {
        (1, true) => "One edit mends",
        (1, false) => "One more edit mends",
        _ => "Two edits together mend",
    };
    let is_whole = is_last && fix.complete;
    match is_whole {
        true => writeln!(out, "\n{GOOD}{edits} {mended}:{GOOD:#}\n")?,
        false => writeln!(out, "\n{NOTE}A partial fix. {edits} {mended}:{NOTE:#}\n")?,
    }
    step.iter()
        .flat_map(|it| &it.hunks)
        .try_for_each(|it| write_hunk(out, it))?;
    let cases = counted(fix.cases, "new case");
    match is_whole {
        true => writeln!(out, "\n  Edited, it passes {cases}, and all earlier ones.")?,
        false => writeln!(
            out,
            "\n  That is gone in {cases}, and nothing that passed now fails."
        )?,
    }
    for caveat in repair.caveats.iter().filter(|_| is_whole) {
        writeln!(out, "  {}", escape(caveat))?;
    }
    let lines = Vec::from_iter(
        fix.other_lines
            .iter()
            .take(MOST_OTHER_LINES)
            .map(usize::to_string),
    );
    match lines.len() {
        0 => Ok(()),
        count => writeln!(
            out,
            "  {DIM}An edit of line{} {} did as well in the trials, but was not checked.{DIM:#}",
            if count == 1 { "" } else { "s" },
            listed(&lines).replace(" and ", " or ")
        ),
    }
}

fn write_hunk(
    out: &mut String,
    Hunk {
        line,
        before,
        after,
    }: &Hunk,
) -> fmt::Result {
    let removed = (*line..)
        .zip(before)
        .map(|(number, text)| (number.to_string(), REMOVED, '-', text));
    let number = |place| {
        if place == 0 && before.is_empty() {
            line.to_string()
        } else {
            String::new()
        }
    };
    let added = after
        .iter()
        .enumerate()
        .map(|(place, text)| (number(place), ADDED, '+', text));
    for (number, style, sign, text) in removed.chain(added) {
        writeln!(
            out,
            "{DIM}{number:>4}{DIM:#} {style}{sign} {}{style:#}",
            escape(&clip(text.trim_end(), 400))
        )?;
    }
    Ok(())
}

fn on_no_edit(repair: &Repair, is_interrupted: bool, count: usize) -> String {
    let (tried, untried) = (grouped(repair.edits_tried), grouped(repair.edits_untried));
    let what = if count == 1 { "that" } else { "those" };
    match (repair.edits_tried, repair.edits_untried) {
        _ if is_interrupted => {
            format!("No edit had been found for {what} ({tried} tried, interrupted).")
        }
        (0, 0) => format!("No edit was tried for {what}."),
        _ if repair.is_exhaustive => format!("No small edit mends {what} ({tried} tried)."),
        (_, 0) => format!("No small edit was found for {what} ({tried} tried)."),
        _ => format!(
            "No small edit was found for {what} ({tried} tried; a longer --time would try {untried} more)."
        ),
    }
}

/// "a, b and c".
fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}
