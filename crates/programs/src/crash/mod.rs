//! Says how a run ended, from its status and from what its runtime or a sanitizer printed.

pub(crate) mod fault;
pub(crate) mod hang;
pub(crate) mod report;

use sharkfuzz_engine::regex;
use sharkfuzz_engine::subject::execution::{Crash, End, Execution, Mode, SanitizerReport};

use crate::process::os::{self, ProcessStatus};
use crate::process::supervise::{RawEnding, Stop};
use crate::source::SourceFile;
use fault::{Fault, OUT_OF_MEMORY};

const STDERR_TAIL: usize = 2 << 10;

/// Puts the endings of one program in the engine's terms.
pub(crate) struct EndingReader<'a> {
    /// The program's source, or `None` for an executable or a command.
    pub(crate) source: Option<&'a SourceFile>,
    /// Reads a crash from what the program's runtime has printed.
    pub(crate) runtime_fault: fn(&str) -> Option<Fault>,
    /// Whether the checks of the sanitizer build may object by ending the run. If they only print,
    /// a crash of that build is the program's own.
    pub(crate) checks_may_crash: bool,
}

impl EndingReader<'_> {
    pub(crate) fn read(&self, ending: RawEnding, mode: Mode) -> Execution {
        let is_sanitized = mode == Mode::Sanitized;
        let end = self.classify(&ending, is_sanitized);
        let excerpt = is_sanitized.then(|| report::excerpt(&ending.stderr));
        let stderr = (excerpt.flatten()).unwrap_or_else(|| without_noise(&ending.stderr));
        let mut run = Execution {
            end,
            reports: Vec::new(),
            stderr_tail: self.tail(&stderr),
            stdout: ending.stdout,
            elapsed: ending.elapsed,
            cpu: match os::IS_LINUX {
                true => ending.usage.cpu.min(ending.elapsed),
                false => ending.elapsed,
            },
            memory: ending.usage.memory,
        };
        if is_sanitized {
            run.reports = self.reports(&run, &ending.stderr);
        }
        run
    }

    fn classify(&self, ending: &RawEnding, is_sanitized: bool) -> End {
        let stderr = &ending.stderr;
        let reported = is_sanitized.then(|| report::sanitizer_fault(stderr));
        let fault = match (reported.flatten(), ending.stop) {
            // A report outranks a timeout, since UBSan lets the program go on, perhaps for ever.
            (Some(fault), _) => Some(fault),
            (None, Stop::TimedOut) => return End::TimedOut,
            (None, Stop::OutOfMemory) => return End::OutOfMemory,
            // A thread's exception leaves the exit code at 0. It is a crash if it cost the answer.
            (None, Stop::Ended(ProcessStatus::Exited(0))) => (ending.stdout.head.is_empty()
                && stderr.contains("Exception in thread"))
            .then(|| (self.runtime_fault)(stderr))
            .flatten(),
            (None, Stop::Ended(status)) => match (self.runtime_fault)(stderr) {
                None => return End::Crashed(self.unexplained(status)),
                fault => fault,
            },
        };
        match fault {
            None => End::Finished,
            Some(fault) if fault.error == OUT_OF_MEMORY => End::OutOfMemory,
            Some(fault) => End::Crashed(self.with_line_text(fault)),
        }
    }

    fn with_line_text(&self, Fault { error, line }: Fault) -> Crash {
        let line_text = line.and_then(|line| self.source?.line(line));
        Crash {
            place: None,
            error,
            line: line.filter(|_| line_text.is_some()),
            line_text,
            exit_code: None,
        }
    }

    /// What a sanitized run has reported: first what ended it, if anything did, and then the rest.
    fn reports(&self, run: &Execution, stderr: &str) -> Vec<SanitizerReport> {
        let mut reports = Vec::from_iter(report::nonfatal_reports(stderr).filter_map(|text| {
            Some(SanitizerReport {
                crash: self.with_line_text(report::sanitizer_fault(text)?),
                excerpt: self.tail(&report::excerpt(text)?),
            })
        }));
        if let End::Crashed(crash) = &run.end
            && self.checks_may_crash
            && reports.iter().all(|it| it.crash != *crash)
        {
            let (crash, excerpt) = (crash.clone(), run.stderr_tail.clone());
            reports.insert(0, SanitizerReport { crash, excerpt });
        }
        reports
    }

    /// A crash of which only the status is known.
    fn unexplained(&self, status: ProcessStatus) -> Crash {
        let (error, exit_code) = match status {
            ProcessStatus::Killed(signal) => match os::signal_name(signal) {
                Some(name) => (name.to_owned(), None),
                None => (format!("signal {signal}"), None),
            },
            // A shell passes on a signal by adding 128 to its number.
            ProcessStatus::Exited(code) => match os::signal_name(code - 128) {
                Some(name) if self.source.is_none() => (name.to_owned(), None),
                _ => (format!("exit code {code}"), Some(code)),
            },
        };
        Crash {
            error,
            exit_code,
            ..Crash::default()
        }
    }

    /// The last lines of stderr, in which our copy of the source goes by the user's path.
    fn tail(&self, stderr: &str) -> String {
        let start = stderr.ceil_char_boundary(stderr.len().saturating_sub(STDERR_TAIL));
        let tail = match stderr[start..].split_once('\n') {
            Some((_, whole_lines)) if start > 0 && !whole_lines.is_empty() => whole_lines,
            _ => &stderr[start..],
        };
        (self.source).map_or_else(|| tail.to_owned(), |source| source.restore_name(tail))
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
