//! The command line of a binary that calls `Differential::main`. It has one problem and one subject.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, CommandFactory, FromArgMatches, Parser};

use super::pair::{Limits, Pair};
use crate::cli::exit::{Status, exit_code, report};
use crate::cli::options::{Common, SearchOptions, cap, duration};
use crate::commands::generate::{Generate, generate, random_seed};
use crate::commands::replay::{collect_inputs, replay, without_other_problems};
use crate::commands::session::{self, Session};
use crate::commands::stress::{shrink, stress};
use crate::commands::verify::{Bounds, verify};
use crate::corpus::Record;
use crate::problem::Problem;
use crate::report::Run;
use crate::subject::watchdog::{Isolation, Watchdog};
use crate::text::command_line;

#[derive(Parser)]
#[command(
    after_help = "Exit codes: 0 nothing found, 1 a finding, 2 could not tell, 130 interrupted."
)]
enum PairCommand {
    /// Search for failing inputs, shrink them and save them
    Stress {
        #[command(flatten)]
        search: SearchOptions,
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
            testing.run(pair, Isolation::Large, Box::new(task))
        }
        PairCommand::Verify { bounds, testing } => {
            let task = move |problem: &_, session: &_| verify(problem, session, bounds);
            testing.run(pair, Isolation::Large, Box::new(task))
        }
        PairCommand::Shrink { file, testing } => {
            let task = move |problem: &_, session: &_| shrink(problem, session, &file);
            testing.run(pair, Isolation::Threads, Box::new(task))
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
            testing.run(pair, Isolation::Threads, Box::new(task))
        }
        PairCommand::Gen { drawing, options } => {
            let task = move |watchdog| {
                let (problem, _) = pair.open(&watchdog, &options.limits())?;
                generate(&problem, &drawing).map(|()| Status::Clean)
            };
            Watchdog::run(Isolation::Threads, None, Arc::new(task))
        }
    }
}

impl CallOptions {
    fn limits(&self) -> Limits {
        Limits {
            timeout: self.timeout,
            caps: self.caps.clone(),
        }
    }
}

/// What a command does once its problem and its session are open.
type PairTask = Box<dyn Fn(&Problem, &Session) -> Result<Run> + Send + Sync>;

impl TestOptions {
    /// Runs the task and prints its report.
    fn run(self, pair: Pair, isolation: Isolation, task: PairTask) -> Result<Status> {
        let json = self.common.json;
        let run = move |watchdog: Arc<Watchdog>| {
            let binary = std::env::args_os().next().unwrap_or_default();
            let replay = session::ReplayCommand {
                start: command_line([&*binary.to_string_lossy()]),
                subject: Vec::new(),
                options: Vec::new(),
            };
            let (limits, name) = (self.options.limits(), pair.name.clone());
            let session_of = |choice| self.common.session(choice, name, replay, limits.timeout);
            let (problem, session) = pair.open_with(&watchdog, &limits, session_of)?;
            task(&problem, &session)
        };
        report(json, || {
            Ok(vec![Watchdog::run(isolation, None, Arc::new(run))?])
        })
    }
}
