//! The report as text for a terminal.

use std::fmt::{self, Write};

use anstyle::Style;
use sharkfuzz_describe::{counted, grouped};
use unicode_width::UnicodeWidthStr;

use super::run::Report;
use super::style::{BAD, DIM, GOOD, NOTE};
use super::{Run, table};
use crate::finding::{Finding, Minimality};
use crate::mistake::Cause;
use crate::text::{clip, clip_lines, escape, escape_lines, listed, one_line};
use crate::verdict::Kind;
use crate::verdict::difference::Difference;

const INPUT_LINES: usize = 24;
const OUTPUT_LINES: usize = 6;

/// The report with colour codes, which the output stream drops where they are not wanted.
pub(crate) fn render(report: &Report) -> String {
    let mut text = String::new();
    if report.runs.iter().any(|it| it.standing.is_some()) {
        _ = table::write(&mut text, &report.runs);
        return text;
    }
    let mut was_long = false;
    for run in &report.runs {
        if was_long {
            text.push('\n');
        }
        was_long = run.findings_and_notes().next().is_some();
        // Writing to a `String` cannot fail.
        _ = write_run(&mut text, run, report.runs.len() > 1);
    }
    text
}

/// The report without colours, for the message of a panic.
pub(crate) fn render_plain(report: &Report) -> String {
    let mut text = anstream::adapter::strip_str(&render(report)).to_string();
    for error in report.runs.iter().flat_map(|run| &run.error) {
        text += &format!("error: {}\n", escape_lines(error));
    }
    text
}

fn write_run(out: &mut String, run: &Run, name_problem: bool) -> fmt::Result {
    if name_problem {
        write!(out, "{}: ", escape(&run.problem))?;
    }
    let notes = match run.notes.len() {
        0 => String::new(),
        count => format!(", with {}", counted(count as u64, "note")),
    };
    let (style, outcome) = outcome(run);
    let (subject, effort) = (escape(&run.subject), effort(run));
    writeln!(out, "{subject} {style}{outcome}{style:#}{notes} ({effort})")?;
    for caveat in &run.caveats {
        writeln!(out, "  {}", escape(caveat))?;
    }
    if let Some(proof) = &run.proved {
        writeln!(
            out,
            "Proved: it is right on every legal input with {proof}. This says nothing of other inputs."
        )?;
    }
    if let Some(sequel) = &run.sequel {
        out.push_str(&sequel.text);
    } else {
        for (number, finding) in (1..).zip(&run.findings) {
            write_finding(out, &format!("{number}."), BAD, finding)?;
        }
        for note in &run.notes {
            write_finding(out, "Note.", NOTE, note)?;
        }
    }
    if run.may_fail {
        write_unread(out, run)?;
    }
    if !run.remarks.is_empty() && run.findings_and_notes().next().is_some() {
        writeln!(out)?;
    }
    for remark in &run.remarks {
        writeln!(out, "{}", remark_line(remark))?;
    }
    if let Some(command) = &run.fix_command {
        writeln!(out, "\nTo look for a small edit that mends it: {command}")?;
    }
    Ok(())
}

/// How the run came out, in a few words.
pub(super) fn outcome(run: &Run) -> (Style, String) {
    let is_replayed = |it: &Finding| it.minimality == Minimality::AsGiven && it.path.is_some();
    match run.findings.len() {
        0 if run.may_fail => (NOTE, "may fail".into()),
        0 if run.error.is_some() => (NOTE, "could not be tested to the end".into()),
        0 if run.interrupted => (NOTE, "had not failed".into()),
        0 if run.notes.iter().any(is_of_speed) => (NOTE, "may be too slow".into()),
        0 if run.is_weak => (NOTE, "passes only a weak test".into()),
        0 if !run.caveats.is_empty() => (NOTE, "passes".into()),
        0 => (GOOD, "passes".into()),
        count if run.findings.iter().all(is_replayed) => {
            (BAD, format!("fails on {}", counted(count as u64, "input")))
        }
        count => (BAD, format!("fails in {}", counted(count as u64, "way"))),
    }
}

pub(super) fn write_unread(out: &mut String, run: &Run) -> fmt::Result {
    let advice =
        "Turn each into a rule of the problem file, or delete it if it does not limit the input.";
    writeln!(
        out,
        "\nA generated input may break these sentences of the statement, which are in `unread`:\n{}\n{advice}",
        listed(&run.unread)
    )
}

fn is_of_speed(finding: &Finding) -> bool {
    matches!(finding.kind(), Kind::Slow | Kind::Inconclusive)
}

fn effort(run: &Run) -> String {
    let decimals = usize::from(run.seconds < 9.95);
    let cases = match (run.cases, run.stored) {
        (cases, 0) => counted(cases, "case"),
        (0, stored) => counted(stored, "stored case"),
        (cases, stored) => format!("{} and {} stored", counted(cases, "case"), grouped(stored)),
    };
    let parts = [
        Some(format!("{cases} in {:.decimals$} s", run.seconds)),
        (run.skipped > 0).then(|| format!("{} skipped for time", grouped(run.skipped))),
        run.seed.map(|seed| format!("seed {seed}")),
        run.shard.as_ref().map(|shard| format!("shard {shard}")),
        run.interrupted.then(|| "interrupted".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub(super) fn write_finding(
    out: &mut String,
    label: &str,
    style: Style,
    finding: &Finding,
) -> fmt::Result {
    let (failure, input) = (&finding.failure, finding.case.shown());
    writeln!(out, "\n{}", finding.first_line(label, style))?;
    if finding.kind() == Kind::JudgeDependent && input.is_empty() {
        return Ok(());
    }
    if finding.path.is_some() && is_of_speed(finding) && finding.case.weight().numbers > 100 {
        // Only the size of a slow input matters, and its first line usually gives that.
        let first = input.lines().next().unwrap_or_default();
        writeln!(out, "   {}\n   [...]", escape(&clip(first, 60)))?;
    } else if finding.path.is_some() {
        write_lines(out, "", &input, INPUT_LINES)?;
    } else {
        // The input could not be saved, so this is its only copy and is printed whole.
        for line in finding.case.text().lines() {
            writeln!(out, "   {}", escape(line))?;
        }
    }
    writeln!(out, "   {}", summary(finding))?;
    if let Some(difference) = &failure.difference {
        write_difference(out, difference)?;
    } else if finding.kind() == Kind::StrayOutput
        || (finding.kind() == Kind::WrongAnswer
            && !failure.detail.contains(&one_line(&failure.actual)))
    {
        write_lines(out, "stdout: ", &failure.actual, OUTPUT_LINES)?;
    }
    let stderr = Vec::from_iter(failure.stderr.lines().filter(|it| !it.trim().is_empty()));
    let last = &stderr[stderr.len().saturating_sub(OUTPUT_LINES)..];
    write_lines(out, "stderr: ", &last.join("\n"), OUTPUT_LINES)?;
    if let Some(report) = &finding.sanitizer_report() {
        let label = "on this input the sanitizer reports:";
        writeln!(out, "   {NOTE}{label}{NOTE:#} {}", escape(report))?;
    }
    if let Some(cause) = &finding.cause {
        write_cause(out, finding, cause)?;
    }
    for clue in &finding.clues {
        writeln!(out, "   in every failing case: {clue}")?;
    }
    let words = Vec::from_iter(finding.replay.iter().flat_map(|it| it.split(' ')));
    if let Some(path) = finding.path.as_deref().filter(|it| !words.contains(it)) {
        writeln!(out, "   file: {}", escape(path))?;
    }
    (finding.replay.iter()).try_for_each(|it| writeln!(out, "   replay: {it}"))
}

fn summary(finding: &Finding) -> String {
    let (failure, mut parts) = (&finding.failure, Vec::new());
    let shown = |output: &str| escape(&clip(&one_line(output), 60));
    if !failure.is_unchecked && !matches!(finding.kind(), Kind::WrongAnswer | Kind::Presentation) {
        parts.push(format!("expected {}", shown(&failure.expected)));
    }
    if finding.kind() == Kind::Unsettled {
        parts.push(format!("printed {}", shown(&failure.actual)));
    }
    let unit = finding.case.unit();
    let (from, numbers) = (finding.from as u64, finding.case.weight().numbers as u64);
    parts.push(match from > numbers {
        true => format!(
            "shrunk from {} to {}",
            counted(from, unit),
            grouped(numbers)
        ),
        false => counted(numbers, unit),
    });
    match finding.minimality {
        Minimality::Proven => parts.push("proven smallest".into()),
        Minimality::CutShort => parts.push("shrinking was cut short".into()),
        Minimality::Local | Minimality::AsGiven => {}
    }
    parts.extend(finding.may_be_illegal.then(|| "may be illegal".into()));
    parts.join(" · ")
}

/// Writes the first and last lines of a text, `most` in all. A finding's file has the whole input.
fn write_lines(out: &mut String, label: &str, text: &str, most: usize) -> fmt::Result {
    let label = if label.is_empty() {
        String::new()
    } else {
        format!("{DIM}{label}{DIM:#}")
    };
    let mut lines = clip_lines(text, most).into_iter();
    lines.try_for_each(|line| writeln!(out, "   {label}{}", escape(&line)))
}

/// Writes both outputs around their first difference. A bar starts each line, so that leading spaces
/// and blank lines show.
fn write_difference(out: &mut String, difference: &Difference) -> fmt::Result {
    let [expected, actual] = match difference {
        Difference::Lines(lines) => lines,
        Difference::Values { same, rests } => return write_values(out, &escape(same), rests),
    };
    let last = expected.iter().chain(actual).map(|line| line.number).max();
    let width = last.unwrap_or(0).to_string().len();
    for (label, lines) in [("expected", expected), ("printed", actual)] {
        for (place, line) in lines.iter().enumerate() {
            let label = if place == 0 { label } else { "" };
            let mark = if line.differs { '>' } else { ' ' };
            let margin = format!("{label:8} {mark} {:>width$}|", line.number);
            let text = escape(line.text.trim_ascii_end());
            writeln!(out, "   {DIM}{margin}{DIM:#}{text}")?;
        }
    }
    Ok(())
}

/// Writes two values, one above the other, and points at their first difference.
fn write_values(out: &mut String, same: &str, [expected, actual]: &[String; 2]) -> fmt::Result {
    writeln!(
        out,
        "   {GOOD}- reference:{GOOD:#} {same}{}",
        escape(expected)
    )?;
    writeln!(out, "   {BAD}+ subject:  {BAD:#} {same}{}", escape(actual))?;
    writeln!(
        out,
        "                {}{BAD}^{BAD:#}",
        " ".repeat(same.width())
    )
}

fn write_cause(out: &mut String, finding: &Finding, cause: &Cause) -> fmt::Result {
    let failures = if finding.kind() == Kind::Crash {
        "such crashes"
    } else {
        "wrong answers"
    };
    let share = match cause.explains {
        (_, 1) => String::new(),
        (explained, all) => format!(
            " (explains {} of {} {failures})",
            grouped(explained as u64),
            grouped(all as u64)
        ),
    };
    let mistake = &cause.mistake;
    writeln!(
        out,
        "   {NOTE}likely cause:{NOTE:#} {}{share}",
        mistake.does
    )?;
    writeln!(out, "   the rule: {}", mistake.rule)?;
    let lines = (mistake.divergence)(&finding.case);
    lines.iter().try_for_each(|it| writeln!(out, "   {it}"))
}

pub fn remark_line(remark: &str) -> String {
    let remark = escape_lines(remark).replace('\n', "\n   ");
    format!("{DIM}remark:{DIM:#} {remark}")
}
