//! Turns options into a problem and a session.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::args::{Running, Testing};
use crate::commands::{AnyProblem, Choice, Session};
use crate::corpus::Corpus;
use crate::custom::{Custom, Settings};
use crate::program::{Options, Program, Source, is_source};
use crate::progress::Progress;
use crate::registry;
use crate::rules::DEFAULT_SOLVER;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) enum Opened {
    Builtin(&'static dyn AnyProblem),
    Owned(Box<dyn AnyProblem>),
}

impl Deref for Opened {
    type Target = dyn AnyProblem;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Builtin(problem) => *problem,
            Self::Owned(problem) => problem.as_ref(),
        }
    }
}

pub(super) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Running {
    fn settings(&self) -> Settings {
        let mut program = Options {
            isolate: self.isolate,
            python: self.python.clone(),
            ..Options::default()
        };
        if let Some(mebibytes) = self.memory {
            program.memory = mebibytes << 20;
        }
        Settings {
            program,
            timeout: self.timeout.unwrap_or(DEFAULT_TIMEOUT),
        }
    }

    /// A built-in problem, a problem file or folder, or with no name the loose scripts.
    pub(super) fn open(&self, name: Option<&str>) -> Result<Opened> {
        if let Some((name, problem)) = name.zip(name.and_then(registry::find)) {
            ensure!(
                self.custom.is_empty(),
                "{name} is built in, and takes none of the options for your own problem; for a folder, write ./{name}"
            );
            return Ok(Opened::Builtin(problem));
        }
        if let Some(name) = name.filter(|name| is_source(Path::new(name))) {
            bail!(
                "`{name}` is a program, and the problem comes first, as in `sharkfuzz stress blizzard {name}`"
            );
        }
        if let Some(name) = name.filter(|name| !Path::new(name).exists()) {
            let listings = registry::PROBLEMS
                .iter()
                .filter_map(|problem| problem.listing());
            let known: Vec<_> = listings
                .map(|listing| format!("{} ({})", listing.name, listing.id))
                .collect();
            bail!(
                "`{name}` is no file, no folder and no built-in problem; those are {}",
                known.join(", ")
            );
        }
        Ok(Opened::Owned(Box::new(Custom::open(
            name.map(Path::new),
            &self.custom,
            &self.settings(),
        )?)))
    }

    /// The options that were given and that bear on a verdict.
    fn arguments(&self) -> Vec<String> {
        let options = [
            (
                "--timeout",
                self.timeout
                    .map(|time| humantime::format_duration(time).to_string()),
            ),
            (
                "--memory",
                self.memory.map(|mebibytes| format!("{mebibytes}M")),
            ),
            ("--python", self.python.clone()),
        ];
        options
            .into_iter()
            .flat_map(|(name, value)| value.map(|value| option(name, value)).unwrap_or_default())
            .collect()
    }
}

fn option(name: &str, value: String) -> Vec<String> {
    if value.starts_with('-') {
        vec![format!("{name}={value}")]
    } else {
        vec![name.to_owned(), value]
    }
}

impl Testing {
    /// Compiles the subject, if it is a program. `bare` is the positional SUBJECT.
    pub(super) fn session(&self, bare: Option<PathBuf>) -> Result<Session> {
        let named = [
            bare.is_some(),
            self.program.is_some(),
            self.cmd.is_some(),
            self.solver.is_some(),
        ];
        ensure!(
            named.iter().filter(|&&given| given).count() <= 1,
            "name only one subject to test"
        );
        let (flag, label, source) = match (bare.or_else(|| self.program.clone()), &self.cmd) {
            (Some(path), _) => (
                "--program",
                path.display().to_string(),
                Some(Source::File(path)),
            ),
            (None, Some(command)) => (
                "--cmd",
                command.clone(),
                Some(Source::Command(command.clone())),
            ),
            (None, None) => (
                "--solver",
                self.solver.clone().unwrap_or_else(|| DEFAULT_SOLVER.into()),
                None,
            ),
        };
        let choice = match source {
            None => Choice::Solver(label.clone()),
            Some(source) => {
                let progress = Progress::new(&label);
                progress.doing("compiling");
                let Settings { program, timeout } = self.running.settings();
                let program = Program::prepare(
                    &source,
                    &Options {
                        sanitize: true,
                        ..program
                    },
                )?;
                Choice::Program {
                    program: Box::new(program),
                    timeout,
                }
            }
        };
        let mut arguments = [option(flag, label.clone()), self.running.arguments()].concat();
        arguments.extend(self.strict.then(|| "--strict".to_owned()));
        let jobs = self.jobs.map_or_else(all_cores, usize::from);
        Ok(Session {
            choice,
            label,
            arguments,
            corpus: Corpus {
                root: self.corpus.clone(),
            },
            jobs,
            strict: self.strict,
        })
    }
}
