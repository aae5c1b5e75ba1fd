//! `gen`, `solve`, `validate` and `completions`: the commands that read or write files.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::slice;
use std::sync::Arc;

use anyhow::Result;
use clap::CommandFactory;
use serde_json::json;
use sharkfuzz_describe::InputError;
use sharkfuzz_engine::cli::exit::{Status, print_json, tell};
use sharkfuzz_engine::commands;
use sharkfuzz_engine::commands::replay::collect_inputs;
use sharkfuzz_engine::input::file::{read, read_exact};
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::system::signal;
use sharkfuzz_engine::text::escape;
use sharkfuzz_programs::problem::user::Purpose;

use crate::args::{Cli, GenArgs, ProblemArgs};

impl ProblemArgs {
    /// Opens the problem, and starts to catch signals if it may start a process. A built-in problem
    /// starts none, so Ctrl-C then ends sharkfuzz at once, even while it waits for stdin.
    fn open(&self, purpose: Purpose) -> Result<Arc<Problem>> {
        if self.running.builtin(&self.problem).is_none() {
            signal::listen()?;
        }
        self.running.open_for(purpose, Some(&self.problem))
    }
}

pub(super) fn generate(args: GenArgs) -> Result<()> {
    let problem = args.problem.open(Purpose::Generate)?;
    commands::generate::generate(&problem, &args.drawing)
}

pub(super) fn solve(
    problem: &ProblemArgs,
    mut files: Vec<PathBuf>,
    solver: Option<&str>,
    json: bool,
) -> Result<()> {
    let problem = problem.open(Purpose::Read)?;
    if files.is_empty() {
        files.push("-".into());
    }
    // Output to a terminal is not buffered, so that each answer shows at once.
    let room = if io::stdout().is_terminal() {
        0
    } else {
        1 << 13
    };
    let (mut out, mut answers) = (BufWriter::with_capacity(room, io::stdout()), Vec::new());
    for file in &files {
        let answer = commands::solve::solve(&problem, file, solver)?;
        if json {
            answers.push(json!({ "path": file.display().to_string(), "answer": answer }));
        } else {
            out.write_all(answer.as_bytes())?;
        }
    }
    if json {
        print_json(&json!({ "format": 1, "answers": answers }))
    } else {
        Ok(out.flush()?)
    }
}

pub(super) fn validate(
    problem: &ProblemArgs,
    paths: &[PathBuf],
    strict: bool,
    json: bool,
) -> Result<Status> {
    let problem = problem.open(Purpose::Read)?;
    let (mut status, mut results) = (Status::Clean, Vec::new());
    let mut files = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => files.extend(
                collect_inputs(slice::from_ref(path))?
                    .into_iter()
                    .map(|it| it.path),
            ),
            false => files.push(path.clone()),
        }
    }
    let read = if strict { read_exact } else { read };
    for file in &files {
        let path = file.display().to_string();
        let error = match read(&*problem.inputs.format, file)
            .map_err(anyhow::Error::downcast::<InputError>)
        {
            Ok(_) => None,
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
            Some(error) => tell("error", &error.to_string()),
        }
    }
    if json {
        print_json(&json!({ "format": 1, "inputs": results }))?;
    }
    Ok(status)
}

pub(super) fn completions(shell: clap_complete::Shell) -> Result<()> {
    // Writing straight to a closed pipe would make `generate` panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sharkfuzz", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
