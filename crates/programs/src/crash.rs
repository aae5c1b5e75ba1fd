//! Says how a run ended, from its status and from what its runtime printed.

use sharkfuzz_engine::regex;
use sharkfuzz_engine::subject::execution::{Crash, End, Mode, Report};

use crate::build::Language;
use crate::fault::{Fault, OUT_OF_MEMORY};
use crate::languages::{self, report};
use crate::os::{self, Status};
use crate::source::SourceFile;
use crate::supervise::{Ending, Stop};

const STDERR_TAIL: usize = 2 << 10;

/// The language and the text of a program, unless it is an executable or a command.
pub(super) type SourceCode<'a> = Option<(&'static Language, &'a SourceFile)>;

pub(super) fn classify(ending: &Ending, source: SourceCode<'_>, mode: Mode) -> End {
    let stderr = &ending.stderr;
    let sanitized = (mode == Mode::Sanitized).then(|| report::sanitizer_fault(stderr));
    let runtime_fault = || match source {
        Some((language, _)) => (language.fault)(stderr),
        None => languages::any_fault(stderr),
    };
    let fault = match (sanitized.flatten(), ending.stop) {
        // UBSan lets the program go on, perhaps for ever.
        (Some(fault), _) => Some(fault),
        (None, Stop::TimedOut) => return End::TimedOut,
        (None, Stop::OutOfMemory) => return End::OutOfMemory,
        // A thread's exception leaves the exit code at 0. It is a crash if it cost the answer.
        (None, Stop::Ended(Status::Exited(0))) => (ending.stdout.head.is_empty()
            && stderr.contains("Exception in thread"))
        .then(runtime_fault)
        .flatten(),
        (None, Stop::Ended(status)) => match runtime_fault() {
            None => return End::Crashed(unexplained(status, source)),
            fault => fault,
        },
    };
    match fault {
        None => End::Finished,
        Some(fault) if fault.error == OUT_OF_MEMORY => End::OutOfMemory,
        Some(fault) => End::Crashed(placed(fault, source)),
    }
}

/// With the text of its line.
fn placed(Fault { error, line }: Fault, source: SourceCode<'_>) -> Crash {
    let line_text = line.and_then(|line| source?.1.line(line));
    Crash {
        error,
        line: line.filter(|_| line_text.is_some()),
        line_text,
        exit_code: None,
    }
}

/// What a sanitized run has reported: first what ended it, if anything did, and then what it let pass.
pub(super) fn reports(ending: &Ending, source: SourceCode<'_>) -> Vec<Report> {
    let mut reports = Vec::from_iter(report::passed_over(&ending.stderr).filter_map(|text| {
        Some(Report {
            crash: placed(report::sanitizer_fault(text)?, source),
            excerpt: tail(&report::excerpt(text)?, source),
        })
    }));
    if let End::Crashed(crash) = classify(ending, source, Mode::Sanitized)
        && reports.iter().all(|it| it.crash != crash)
    {
        let excerpt = stderr_tail(ending, source, Mode::Sanitized);
        reports.insert(0, Report { crash, excerpt });
    }
    reports
}

/// A crash of which only the status is known.
fn unexplained(status: Status, source: SourceCode<'_>) -> Crash {
    let (error, exit_code) = match status {
        Status::Killed(signal) => {
            let name = os::signal_name(signal);
            (
                name.map_or_else(|| format!("signal {signal}"), str::to_owned),
                None,
            )
        }
        // A shell passes on a signal by adding 128 to its number.
        Status::Exited(code) => match os::signal_name(code - 128).filter(|_| source.is_none()) {
            Some(name) => (name.to_owned(), None),
            None => (format!("exit code {code}"), Some(code)),
        },
    };
    Crash {
        error,
        exit_code,
        ..Crash::default()
    }
}

/// The last lines of stderr, in which our copy of the source goes by the user's path.
pub(super) fn stderr_tail(ending: &Ending, source: SourceCode<'_>, mode: Mode) -> String {
    let excerpt = (mode == Mode::Sanitized).then(|| report::excerpt(&ending.stderr));
    let stderr = excerpt
        .flatten()
        .unwrap_or_else(|| without_noise(&ending.stderr));
    tail(&stderr, source)
}

fn tail(stderr: &str, source: SourceCode<'_>) -> String {
    let start = stderr.ceil_char_boundary(stderr.len().saturating_sub(STDERR_TAIL));
    let tail = match stderr[start..].split_once('\n') {
        Some((_, whole_lines)) if start > 0 && !whole_lines.is_empty() => whole_lines,
        _ => &stderr[start..],
    };
    match source {
        Some((_, source)) => source.restore_name(tail),
        None => tail.to_owned(),
    }
}

/// Leaves out what runtimes print after the part that says what went wrong.
fn without_noise(stderr: &str) -> String {
    let report = ["Shadow bytes around", "stack backtrace:\n"].iter();
    let report = report.fold(stderr, |text, end| text.split(end).next().unwrap_or(text));
    let is_noise = |line: &str| {
        (line.starts_with("    at ") && line.contains("node:"))
            || regex!(r"^(  (errno|code|syscall|path): .*|\})\n").is_match(line)
            || line.starts_with("Node.js v")
            || line.contains(" in __libc_start")
            || line.contains(" in _start ")
            || line.starts_with("note: run with `RUST_BACKTRACE")
    };
    let lines = report.split_inclusive('\n');
    lines.filter(|line| !is_noise(line)).collect()
}
