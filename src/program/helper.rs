//! A program of the user's that is not under test: it is built when first needed, and named when
//! it fails.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::job::{Job, Options};
use super::runner::{Origin, Program};
use crate::case::Case;
use crate::execution::{End, Execution, Mode, OUTPUT_LIMIT};
use crate::interrupt::Interrupted;
use crate::subject::{Overhead, Subject};

/// `--timeout` is chosen for the subject. A helper is given at least this long.
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub(crate) enum Role {
    Reference,
    Validator,
    Checker,
    Generator,
}

impl Role {
    /// The others get arguments, and so a fresh process for each run.
    fn can_be_warm(self) -> bool {
        matches!(self, Self::Reference | Self::Validator)
    }
}

pub(crate) struct Helper {
    role: Role,
    path: PathBuf,
    options: Options,
    pub(crate) timeout: Duration,
    /// An error is kept as its text, or as `None` for an interrupt.
    program: OnceLock<Result<Program, Option<String>>>,
}

impl Helper {
    pub(crate) fn new(
        role: Role,
        path: PathBuf,
        options: &Options,
        timeout: Duration,
    ) -> Arc<Self> {
        let options = Options {
            sanitize: false,
            isolate: options.isolate || !role.can_be_warm(),
            ..options.clone()
        };
        Arc::new(Self {
            role,
            path,
            options,
            timeout: timeout.max(LEAST_TIMEOUT),
            program: OnceLock::new(),
        })
    }

    fn program(&self) -> Result<&Program> {
        let prepared = self.program.get_or_init(|| {
            let program = Program::prepare(&Origin::File(self.path.clone()), &self.options);
            program.map_err(|error| (!error.is::<Interrupted>()).then(|| format!("{error:#}")))
        });
        prepared.as_ref().map_err(|cause| match cause {
            None => Interrupted.into(),
            Some(cause) if cause.contains("testlib.h: No such file") || cause.contains("'testlib.h' file not found") => {
                anyhow!("{self} needs testlib.h, which sharkfuzz does not ship; say where it is with --testlib")
            }
            Some(cause) if self.has_backslash() => anyhow!(
                "cannot run {self}: {cause}; its path was written with a backslash, so write / between folders"
            ),
            Some(cause) => anyhow!("cannot run {self}: {cause}"),
        })
    }

    /// In a problem file, one between double quotes has become a control character such as a tab.
    fn has_backslash(&self) -> bool {
        let is_trace = |it: char| it == '\\' || it.is_control();
        !self.path.exists() && self.path.to_string_lossy().contains(is_trace)
    }

    /// A job with this input, and nothing else.
    pub(crate) fn job<'a>(&self, stdin: &'a str) -> Job<'a> {
        Job {
            stdin,
            args: &[],
            files: &[],
            timeout: self.timeout,
            keep: OUTPUT_LIMIT / 2,
        }
    }

    pub(crate) fn execute(&self, job: &Job<'_>, mode: Mode) -> Result<Execution> {
        self.program()?.execute(job, mode)
    }

    /// Runs it warm where that ends well, and else afresh: only a fresh process is held against it.
    pub(crate) fn run_fast(&self, job: &Job<'_>) -> Result<Execution> {
        let was_warm = self.overhead() == Overhead::Warm;
        let run = self.execute(job, Mode::Fastest)?;
        if !was_warm || matches!(run.end, End::Finished | End::TimedOut) {
            return Ok(run);
        }
        let fresh = self.execute(job, Mode::Fresh)?;
        if fresh.end == End::Finished {
            self.fall_back();
        }
        Ok(fresh)
    }
}

impl Subject for Helper {
    fn run(&self, case: &Case, mode: Mode, timeout: Duration, _keep: usize) -> Result<Execution> {
        let input = case.text();
        let job = Job {
            timeout,
            ..self.job(&input)
        };
        match mode {
            Mode::Fastest => self.run_fast(&job),
            _ => self.execute(&job, mode),
        }
    }

    fn overhead(&self) -> Overhead {
        self.program().map_or(Overhead::Process, Program::overhead)
    }

    fn warm_up(&self, jobs: usize) -> Result<()> {
        self.program()?.warm_up(jobs)
    }

    fn fall_back(&self) {
        self.program().into_iter().for_each(Program::fall_back);
    }

    fn stopped_at(&self, case: &Case) -> Result<Option<(u32, String)>> {
        self.program()?.stopped_at(case)
    }

    fn remarks(&self) -> Vec<String> {
        let program = self.program.get().and_then(|it| it.as_ref().ok());
        let remarks = program.filter(|_| self.role.can_be_warm());
        let remarks = remarks.into_iter().flat_map(Program::remarks);
        remarks.map(|it| format!("{self}: {it}")).collect()
    }
}

impl fmt::Display for Helper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = match self.role {
            Role::Reference => "right program",
            Role::Validator => "validator",
            Role::Checker => "checker",
            Role::Generator => "generator",
        };
        write!(f, "the {role} {}", self.path.display())
    }
}
