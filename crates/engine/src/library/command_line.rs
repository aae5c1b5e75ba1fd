//! The command line of a binary that calls `Differential::main`. It has one problem and one subject.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, CommandFactory, FromArgMatches, Parser};

use crate::cli::exit::{Status, exit_code, report};
use crate::cli::options::{Common, Search, cap, duration};
use crate::commands::generate::{Generate, generate, random_seed};
use crate::commands::replay::{collect_inputs, replay, without_other_problems};
use crate::commands::session::{self, Choice, Session};
use crate::commands::stress::{shrink, stress};
use crate::commands::verify::{Bounds, verify};
use crate::corpus::Record;
use crate::judge::timing::DEFAULT_TIMEOUT;
use crate::problem::Problem;
use crate::problem::pair::Pair;
use crate::report::Run;
use crate::subject::function::Calls;
use crate::text::command_line;

#[derive(Parser)]
#[command(
    after_help = "Exit codes: 0 nothing found, 1 a finding, 2 could not tell, 130 interrupted."
)]
enum PairCommand {
    /// Search for failing inputs, shrink them and save them
    Stress {
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        testing: TestOptions,
    },
    /// Shrink a failing input that you already have
    Shrink {
        /// The failing input or libFuzzer artifact; `-` is stdin
        file: PathBuf,
        #[command(flatten)]
        testing: TestOptions,
    },
    /// Run saved inputs again
    Replay {
        /// Inputs, libFuzzer artifacts, or folders of them [default: the corpus]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        testing: TestOptions,
    },
    /// Run every legal input up to a bound
    Verify {
        #[command(flatten)]
        bounds: Bounds,
        #[command(flatten)]
        testing: TestOptions,
    },
    /// Generate legal inputs
    Gen {
        #[command(flatten)]
        drawing: Generate,
        #[command(flatten)]
        options: CallOptions,
    },
}

#[derive(Args)]
struct TestOptions {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    options: CallOptions,
}

#[derive(Args)]
struct CallOptions {
    /// Time limit for one call [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
    /// Generate a field no larger than this, as in N=8; may be repeated
    #[arg(long = "max", value_name = "NAME=N", value_parser = cap, value_delimiter = ',')]
    caps: Vec<(String, i128)>,
}

pub(crate) fn main(pair: Pair) -> ExitCode {
    let about = format!("Compares the subject of {} with its reference", pair.name);
    let matches = PairCommand::command().about(about).get_matches();
    let command = PairCommand::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    exit_code(run(pair, command))
}

fn run(pair: Pair, command: PairCommand) -> Result<Status> {
    match command {
        PairCommand::Stress {
            mut search,
            testing,
        } => {
            // A search that starts over must have the same seed.
            search.seed.get_or_insert_with(random_seed);
            let task = move |problem: &_, session: &_| {
                stress(problem, session, &search.request(session, 1))
            };
            testing.run(pair, true, Box::new(task))
        }
        PairCommand::Verify { bounds, testing } => {
            let task = move |problem: &_, session: &_| verify(problem, session, bounds);
            testing.run(pair, true, Box::new(task))
        }
        PairCommand::Shrink { file, testing } => {
            let task = move |problem: &_, session: &_| shrink(problem, session, &file);
            testing.run(pair, false, Box::new(task))
        }
        PairCommand::Replay { mut paths, testing } => {
            if paths.is_empty() {
                paths.push(testing.common.corpus.join(&pair.name));
            }
            let task = move |problem: &_, session: &_| {
                let inputs = without_other_problems(collect_inputs(&paths)?, problem, |input| {
                    Ok(Record::beside(&input.path)?.map(|it| (it.problem, it.source)))
                })?;
                replay(problem, session, &inputs)
            };
            testing.run(pair, false, Box::new(task))
        }
        PairCommand::Gen { drawing, options } => {
            let timeout = options.timeout.unwrap_or(DEFAULT_TIMEOUT);
            let (problem, _) = pair.open(Calls::Isolated, &options.caps, timeout)?;
            generate(&problem, &drawing).map(|()| Status::Clean)
        }
    }
}

/// What a command does once its problem and its session are open.
type PairTask = Box<dyn Fn(&Problem, &Session) -> Result<Run> + Send + Sync>;

impl TestOptions {
    /// Runs the task and prints its report. A task that `can_repeat` makes its calls in place, which is
    /// faster, and starts over if one gets stuck.
    fn run(self, pair: Pair, can_repeat: bool, task: PairTask) -> Result<Status> {
        let json = self.common.json;
        let run = move |calls| {
            let CallOptions { timeout, caps } = &self.options;
            let (problem, subject) = pair.open(calls, caps, timeout.unwrap_or(DEFAULT_TIMEOUT))?;
            let binary = std::env::args_os().next().unwrap_or_default();
            let replay = session::Command {
                start: command_line([&*binary.to_string_lossy()]),
                subject: Vec::new(),
                options: Vec::new(),
            };
            let choice = Choice::Function(Arc::new(subject));
            let session = self
                .common
                .session(choice, pair.name.clone(), replay, *timeout);
            task(&problem, &session)
        };
        report(json, || match can_repeat {
            true => Ok(vec![Calls::watch(Arc::new(run))?]),
            false => Ok(vec![run(Calls::Isolated)?]),
        })
    }
}
