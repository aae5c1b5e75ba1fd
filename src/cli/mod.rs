//! The `sharkfuzz` command: reads the options, calls a command, and maps the outcome to an exit code.

mod args;
mod setup;
mod simple;
mod testing;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use clap::Parser;

use crate::commands::Form;
use crate::interrupt::{self, Interrupted};
use crate::report::{self, Report, Run, escape};
use args::{Cli, Command, Running};

#[derive(Clone, Copy)]
enum Status {
    Clean = 0,
    Finding = 1,
    Trouble = 2,
    Interrupted = 130,
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let status = match run(Cli::parse().command) {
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

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Stress(args) => return report(args.testing.json, || testing::stress(args)),
        Command::Shrink(args) => return report(args.testing.json, || testing::shrink(args)),
        Command::Replay(args) => return report(args.testing.json, || testing::replay(args)),
        Command::Verify(args) => return report(args.testing.json, || testing::verify(args)),
        Command::Validate {
            problem,
            files,
            json,
        } => return simple::validate(&problem, &files, json),
        Command::Solve {
            problem,
            files,
            solver,
            json,
        } => simple::solve(&problem, files, solver.as_deref(), json),
        Command::Explain {
            problem,
            file,
            plain,
            html,
        } => {
            let form = html
                .as_deref()
                .map_or(if plain { Form::Plain } else { Form::Text }, Form::Html);
            Running::default()
                .open(Some(&problem))?
                .explain(&file, form)
        }
        Command::Gen(args) => simple::generate(args),
        Command::List { json } => simple::list(json),
        Command::Init { file } => simple::init(&file),
        Command::Completions { shell } => simple::completions(shell),
    }?;
    Ok(Status::Clean)
}

fn report(json: bool, command: impl FnOnce() -> Result<Vec<Run>>) -> Result<Status> {
    interrupt::listen()?;
    let mut report = Report::new(command()?);
    for run in report
        .runs
        .iter_mut()
        .filter(|run| run.cases + run.stored == 0 && !run.interrupted)
    {
        run.error.get_or_insert_with(|| {
            format!(
                "no case of {} was compared, so nothing was tested",
                run.problem
            )
        });
    }
    let printed = if json {
        print_json(&report)
    } else {
        anstream::stdout()
            .write_all(report::render(&report).as_bytes())
            .map_err(Into::into)
    };
    // A reader that has left must not turn a finding into a success.
    printed.or_else(|error| {
        if is_closed_pipe(&error) {
            Ok(())
        } else {
            Err(error)
        }
    })?;
    report
        .runs
        .iter()
        .flat_map(|run| &run.error)
        .for_each(|error| tell("error", error));

    let any = |holds: fn(&Run) -> bool| report.runs.iter().any(holds);
    Ok(match () {
        () if interrupt::requested() => Status::Interrupted,
        () if any(|run| !run.findings.is_empty()) => Status::Finding,
        () if any(|run| run.error.is_some()) => Status::Trouble,
        () => Status::Clean,
    })
}

fn print_json(value: &impl serde::Serialize) -> Result<()> {
    Ok(writeln!(
        io::stdout(),
        "{}",
        serde_json::to_string_pretty(value)?
    )?)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    // One that has been given context is about some other pipe than stdout.
    error.chain().count() == 1
        && error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// Writes a labelled message to stderr. It may quote a program or a file, so it is escaped.
fn tell(label: &str, message: &str) {
    let style = if label == "error" {
        AnsiColor::Red.on_default().bold()
    } else {
        Style::new().dimmed()
    };
    let lines: Vec<String> = message.lines().map(escape).collect();
    _ = writeln!(
        anstream::stderr(),
        "{style}{label}:{style:#} {}",
        lines.join("\n")
    );
}
