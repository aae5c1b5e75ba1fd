//! The commands that test nothing.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::Style;
use anyhow::{Context, Result};
use clap::CommandFactory;
use serde_json::json;
use sharkfuzz_problems::InputError;

use super::args::{Cli, GenArgs, ProblemArgs};
use super::setup::{Opened, all_cores};
use super::testing::random_seed;
use super::{Status, print_json};
use crate::commands::Generate;
use crate::report::{command_line, escape};
use crate::{custom, interrupt, registry};

const BOLD: Style = Style::new().bold();

impl ProblemArgs {
    /// A built-in problem starts no process, so Ctrl-C may as well end sharkfuzz at once, even
    /// while it waits for stdin.
    fn open(&self) -> Result<Opened> {
        if registry::find(&self.problem).is_none() {
            interrupt::listen()?;
        }
        self.running.open(Some(&self.problem))
    }
}

pub(super) fn list(json: bool) -> Result<()> {
    let listings: Vec<_> = registry::PROBLEMS
        .iter()
        .filter_map(|problem| problem.listing())
        .collect();
    if json {
        return print_json(&json!({ "format": 1, "problems": listings }));
    }
    let mut out = anstream::stdout().lock();
    for (index, listing) in listings.iter().enumerate() {
        let gap = if index > 0 { "\n" } else { "" };
        writeln!(
            out,
            "{gap}{BOLD}{} {}{BOLD:#}: {}",
            listing.id, listing.name, listing.title
        )?;
        for (heading, items) in [
            ("solvers", &listing.solvers),
            ("profiles", &listing.profiles),
        ] {
            writeln!(out, "  {heading}")?;
            // A mistake's variants share its sentence, so they share its line.
            for variants in items.chunk_by(|a, b| a.about == b.about) {
                let more = if variants.len() > 1 {
                    format!(" (/2 to /{})", variants.len()).replace("/2 to /2", "/2")
                } else {
                    String::new()
                };
                writeln!(
                    out,
                    "    {:<35} {}",
                    format!("{}{more}", variants[0].name),
                    variants[0].about
                )?;
            }
        }
    }
    Ok(writeln!(
        out,
        "\nA mistake's other variants run as mistake:NAME/2 and so on."
    )?)
}

pub(super) fn generate(args: GenArgs) -> Result<()> {
    let problem = args.problem.open()?;
    let seed = args.seed.unwrap_or_else(random_seed);
    let pairs = args.out.map(|folder| (args.count.unwrap_or(1), folder));
    if args.seed.is_none() {
        _ = writeln!(io::stderr(), "seed {seed}");
    }
    problem.generate(&Generate {
        seed,
        profile: args.profile,
        pairs,
        jobs: all_cores(),
    })
}

pub(super) fn solve(
    problem: &ProblemArgs,
    mut files: Vec<PathBuf>,
    solver: Option<&str>,
    json: bool,
) -> Result<()> {
    let problem = problem.open()?;
    if files.is_empty() {
        files.push("-".into());
    }
    let mut answers = Vec::new();
    for file in &files {
        let answer = problem.solve(file, solver)?;
        if json {
            answers.push(json!({ "path": file.display().to_string(), "answer": answer }));
        } else {
            io::stdout().write_all(answer.as_bytes())?;
        }
    }
    if json {
        print_json(&json!({ "format": 1, "answers": answers }))
    } else {
        Ok(())
    }
}

pub(super) fn validate(problem: &ProblemArgs, files: &[PathBuf], json: bool) -> Result<Status> {
    let problem = problem.open()?;
    let (mut status, mut results) = (Status::Clean, Vec::new());
    for file in files {
        let path = file.display().to_string();
        let error = match problem
            .validate(file)
            .map_err(anyhow::Error::downcast::<InputError>)
        {
            Ok(()) => None,
            Err(Ok(illegal)) => Some(illegal),
            Err(Err(trouble)) => return Err(trouble),
        };
        if error.is_some() {
            status = Status::Finding;
        }
        let (line, cause) = error
            .as_ref()
            .map(|error| (error.line, &error.cause))
            .unzip();
        results.push(json!({ "path": path, "legal": error.is_none(), "line": line.flatten(), "cause": cause }));
        match error {
            _ if json => {}
            None => writeln!(io::stdout(), "{}: legal", escape(&path))?,
            Some(error) => super::tell("error", &error.to_string()),
        }
    }
    if json {
        print_json(&json!({ "format": 1, "inputs": results }))?;
    }
    Ok(status)
}

pub(super) fn init(file: &Path) -> Result<()> {
    let written =
        File::create_new(file).and_then(|mut file| file.write_all(custom::STARTER.as_bytes()));
    written.with_context(|| format!("cannot create {}", file.display()))?;
    let name = file.display().to_string();
    let next = command_line(["sharkfuzz", "stress", &name, "my.cpp"]);
    Ok(writeln!(
        io::stdout(),
        "Wrote {}. Describe the input there, name a right program, and run:\n  {next}",
        escape(&name)
    )?)
}

pub(super) fn completions(shell: clap_complete::Shell) -> Result<()> {
    // Writing straight to a closed pipe would make `generate` panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sharkfuzz", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
