//! Prints outcomes, and maps them to exit codes.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use crate::report::text::render;
use crate::report::{Report, Run};
use crate::system::interrupt::{self, Interrupted};
use crate::text::escape_lines;

#[derive(Clone, Copy)]
pub enum Status {
    Clean = 0,
    Finding = 1,
    Trouble = 2,
    Interrupted = 130,
}

pub fn exit_code(outcome: Result<Status>) -> ExitCode {
    let status = match outcome {
        Ok(status) => status,
        Err(error) if error.is::<Interrupted>() || interrupt::requested() => Status::Interrupted,
        Err(error) if is_closed_pipe(&error) => Status::Clean,
        Err(error) => {
            tell("error", &format!("{error:#}"));
            Status::Trouble
        }
    };
    ExitCode::from(status as u8)
}

/// Runs a command that ends in a report.
pub fn report(json: bool, command: impl FnOnce() -> Result<Vec<Run>>) -> Result<Status> {
    // On systems other than Unix, Ctrl-C ends the process at once.
    #[cfg(unix)]
    crate::system::signal::listen()?;
    print_report(json, Report::new(command()?))
}

fn print_report(json: bool, report: Report) -> Result<Status> {
    let printed = if json {
        print_json(&report)
    } else {
        write!(anstream::stdout(), "{}", render(&report)).map_err(Into::into)
    };
    // A closed pipe is ignored here, since it would turn a finding's exit code into a success.
    if !printed.as_ref().is_err_and(is_closed_pipe) {
        printed?;
    }
    tell_errors(&report.runs);

    let any = |holds: fn(&Run) -> bool| report.runs.iter().any(holds);
    Ok(match () {
        () if interrupt::requested() => Status::Interrupted,
        () if any(Run::is_bad) => Status::Finding,
        () if any(|run| run.error.is_some()) => Status::Trouble,
        () => Status::Clean,
    })
}

/// Writes the errors of the runs. Among many programs, each error comes once, with those that had it.
pub fn tell_errors(runs: &[Run]) {
    for (place, run) in runs.iter().enumerate() {
        let Some(error) = &run.error else { continue };
        let is_alike = |it: &&Run| it.error == run.error;
        if run.standing.is_none() {
            tell("error", error);
        } else if !runs[..place].iter().any(|it| is_alike(&it)) {
            let subjects = Vec::from_iter(runs.iter().filter(is_alike).map(|it| &*it.subject));
            tell("error", &format!("{}: {error}", subjects.join(", ")));
        }
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(value)?;
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    // An error that has been given context is about some other pipe than stdout.
    let kind = error.downcast_ref().map(io::Error::kind);
    error.chain().count() == 1 && kind == Some(ErrorKind::BrokenPipe)
}

/// Writes a labelled message to stderr. The message may quote a program or a file, so it is escaped.
pub fn tell(label: &str, message: &str) {
    let style = if label == "error" {
        AnsiColor::Red.on_default().bold()
    } else {
        Style::new().dimmed()
    };
    let message = escape_lines(message);
    _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}
