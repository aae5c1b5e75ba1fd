//! The `sharkfuzz` command. It reads the options, puts a problem and a subject together from the other
//! crates, and calls one of their commands.

mod args;
mod files;
mod fix;
mod init;
mod list;
mod replay;
mod search;
mod setup;
mod suite;

use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Parser;
use sharkfuzz_engine::cli::exit::{Status, exit_code, report};
use sharkfuzz_programs::problem::user::Purpose;
use sharkfuzz_sharks::explain::command::{Medium, explain};

use args::{Cli, Command, Running};

fn main() -> ExitCode {
    exit_code(run(Cli::parse().command))
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Stress(args) => return report(args.testing.common.json, || search::stress(args)),
        Command::Fix(args) => return report(args.common.json, || fix::fix(args)),
        Command::Suite(args) => return suite::suite(args),
        Command::Shrink(args) => return report(args.testing.common.json, || search::shrink(args)),
        Command::Replay(args) => return report(args.testing.common.json, || replay::replay(args)),
        Command::Verify(args) => return report(args.testing.common.json, || search::verify(args)),
        Command::Validate {
            problem,
            files,
            strict,
            json,
        } => return files::validate(&problem, &files, strict, json),
        Command::Solve {
            problem,
            files,
            solver,
            json,
        } => files::solve(&problem, files, solver.as_deref(), json),
        Command::Explain {
            problem,
            file,
            plain,
            html,
        } => {
            let form = html.as_deref().map_or(
                if plain { Medium::Plain } else { Medium::Text },
                Medium::Html,
            );
            let running = Running::default();
            let Some(builtin) = running.builtin(&problem) else {
                bail!(
                    "explain needs a built-in problem, and {} is not one",
                    running.open_for(Purpose::Read, Some(&problem))?.name
                );
            };
            explain(builtin, &file, form)
        }
        Command::Gen(args) => files::generate(args),
        Command::List { json } => list::list(json),
        Command::Init { file, from } => init::init(&file, &from),
        Command::Completions { shell } => files::completions(shell),
    }?;
    Ok(Status::Clean)
}
