//! Says how a run ended, from its status and from what its runtime printed.

use super::languages::{self, Language};
use super::os::{self, Status};
use super::process::{Ending, Stop};
use super::source::SourceFile;
use super::{Crash, EXIT_CODE, End, Mode, regex};

const STDERR_TAIL: usize = 2 << 10;
/// The error of a [`Fault`] that means that memory ran out.
pub(super) const OUT_OF_MEMORY: &str = "out of memory";

type Origin<'a> = Option<&'a (&'static Language, SourceFile)>;

/// What a runtime said about a crash.
pub(super) struct Fault {
    pub(super) error: String,
    pub(super) line: Option<u32>,
}

impl Fault {
    pub(super) fn new(error: &str, line: Option<u32>) -> Self {
        let error = error.to_owned();
        Self { error, line }
    }

    /// Where a stack runs out is chance, and would split one failure into many. So the line is that
    /// of a recursive call: the lowest one that the stack trace repeats.
    pub(super) fn recursion(error: &str, frames: impl Iterator<Item = u32>) -> Self {
        let mut lines: Vec<_> = frames.collect();
        lines.sort_unstable();
        let repeated = lines.chunk_by(u32::eq).find(|same| same.len() >= 3);
        Self::new(error, repeated.map(|same| same[0]))
    }
}

/// The number after the first `marker` in `text`.
pub(super) fn number_after(text: &str, marker: &str) -> Option<u32> {
    let (_, rest) = text.split_once(marker)?;
    let mut numbers = rest.split(|letter: char| !letter.is_ascii_digit());
    numbers.next()?.parse().ok()
}

pub(super) fn classify(ending: &Ending, origin: Origin<'_>, mode: Mode) -> End {
    let status = match ending.stop {
        Stop::Ended(status) => status,
        Stop::TimedOut => return End::TimedOut,
        Stop::OutOfMemory => return End::OutOfMemory,
    };
    let stderr = &ending.stderr;
    let sanitized = (mode == Mode::Sanitized).then(|| languages::sanitizer_fault(stderr));
    let runtime_fault = || match origin {
        Some((language, _)) => (language.fault)(stderr),
        None => languages::any_fault(stderr),
    };
    let fault = match (sanitized.flatten(), status) {
        (Some(fault), _) => Some(fault),
        // A thread's exception leaves the exit code at 0. It is a crash if it cost the answer.
        (None, Status::Exited(0)) => (ending.stdout.head.is_empty()
            && stderr.contains("Exception in thread"))
        .then(runtime_fault)
        .flatten(),
        (None, _) => runtime_fault().or_else(|| Some(Fault::new(&name(status, origin), None))),
    };
    match fault {
        None => End::Finished,
        Some(fault) if fault.error == OUT_OF_MEMORY => End::OutOfMemory,
        Some(Fault { error, line }) => {
            let line_text = line.and_then(|line| origin?.1.line(line));
            End::Crashed(Crash {
                error,
                line: line.filter(|_| line_text.is_some()),
                line_text,
                exit_code: match status {
                    Status::Exited(code) => Some(code),
                    Status::Killed(_) => None,
                },
            })
        }
    }
}

fn name(status: Status, origin: Origin<'_>) -> String {
    match status {
        Status::Killed(signal) => {
            os::signal_name(signal).map_or_else(|| format!("signal {signal}"), str::to_owned)
        }
        // This is how a shell passes on a signal.
        Status::Exited(code) => os::signal_name(code - 128)
            .filter(|_| origin.is_none())
            .map_or_else(|| format!("{EXIT_CODE} {code}"), str::to_owned),
    }
}

/// The last lines of stderr, in which our copy of the source goes by the user's path.
pub(super) fn stderr_tail(ending: &Ending, origin: Origin<'_>) -> String {
    let stderr = without_noise(&ending.stderr);
    let start = stderr.ceil_char_boundary(stderr.len().saturating_sub(STDERR_TAIL));
    let tail = match stderr[start..].split_once('\n') {
        Some((_, whole_lines)) if start > 0 && !whole_lines.is_empty() => whole_lines,
        _ => &stderr[start..],
    };
    match origin {
        Some((_, source)) => restore_name(tail, source),
        None => tail.to_owned(),
    }
}

/// Leaves out what runtimes print after the part that says what went wrong.
fn without_noise(stderr: &str) -> String {
    let report = stderr.split("Shadow bytes around").next().unwrap_or(stderr);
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

/// Puts the user's path wherever a tool named our copy of the source.
pub(super) fn restore_name(text: &str, source: &SourceFile) -> String {
    if !text.contains("Main.") && !text.contains("<anon>") {
        return text.to_owned();
    }
    let copy = regex!(r#"((file://)?/[^\s"(]*/|\./|\b)Main\.(py|[cm]?js|c|cpp)\b|<anon>"#);
    (copy.replace_all(text, regex_lite::NoExpand(&source.name))).into_owned()
}
