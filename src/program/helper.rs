//! A program of the user's that is not under test: it is built when first needed, and named when
//! it fails.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::job::{Job, Options};
use super::runner::{Origin, Program};
use crate::execution::{End, Execution, Mode};
use crate::interrupt::Interrupted;
use crate::text::indented;

/// The most bytes that a helper may print.
const OUTPUT_LIMIT: usize = 64 << 20;

/// `--timeout` is chosen for the subject. A helper is given at least this long.
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub(crate) enum Role {
    Reference,
    Validator,
    Checker,
    Generator,
}

pub(crate) struct Helper {
    role: Role,
    path: PathBuf,
    options: Options,
    timeout: Duration,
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

    /// The others get arguments, and so a fresh process for each run.
    fn can_be_warm(&self) -> bool {
        matches!(self.role, Role::Reference | Role::Validator)
    }

    /// Builds it, and gets it ready to be asked from this many threads.
    pub(crate) fn warm_up(&self, jobs: usize) -> Result<()> {
        self.program()?
            .warm_up(if self.can_be_warm() { jobs } else { 0 })
    }

    pub(crate) fn is_warm(&self) -> Result<bool> {
        Ok(self.program()?.is_warm())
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
            Some(cause) => anyhow!("cannot run {self}: {cause}"),
        })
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

    pub(crate) fn run(&self, job: &Job<'_>, mode: Mode) -> Result<Execution> {
        self.program()?.run(job, mode)
    }

    /// Runs it warm where that ends well, and else afresh: only a fresh process is held against it.
    pub(crate) fn run_fast(&self, job: &Job<'_>) -> Result<Execution> {
        let was_warm = self.is_warm()?;
        let run = self.run(job, Mode::Fastest)?;
        if !was_warm || matches!(run.end, End::Finished | End::TimedOut) {
            return Ok(run);
        }
        let fresh = self.run(job, Mode::Fresh)?;
        if fresh.end == End::Finished {
            self.fall_back()?;
        }
        Ok(fresh)
    }

    pub(crate) fn fall_back(&self) -> Result<()> {
        self.program()?
            .fall_back("it behaved differently warm and in a fresh process");
        Ok(())
    }

    /// The whole output of a run that ended well. Otherwise an error that names the helper, what it
    /// was working `on`, and the input if there is one.
    pub(crate) fn output(&self, run: Execution, on: &str, input: Option<&str>) -> Result<String> {
        if run.end == End::Finished && run.stdout.omitted == 0 {
            return Ok(run.stdout.head);
        }
        Err(self.failure(&run, on, input))
    }

    pub(crate) fn failure(&self, run: &Execution, on: &str, input: Option<&str>) -> anyhow::Error {
        let what = match &run.end {
            End::Finished => format!("printed more than {} MiB", OUTPUT_LIMIT >> 20),
            End::TimedOut => format!(
                "did not end within {}",
                humantime::format_duration(self.timeout)
            ),
            End::OutOfMemory => "ran out of memory (see --memory)".to_owned(),
            End::Crashed(crash) => format!("failed with {crash}"),
        };
        let mut message = format!("{self} {what} {on}");
        if let Some(input) = input {
            message += &format!(":\n{}", indented(input));
        }
        if let Some(words) = last_words(run) {
            message += &format!("\nit said: {words}");
        }
        anyhow!(message)
    }

    pub(crate) fn remarks(&self) -> Vec<String> {
        let program = self
            .program
            .get()
            .and_then(|prepared| prepared.as_ref().ok());
        let remarks = program
            .filter(|_| self.can_be_warm())
            .map(Program::remarks)
            .unwrap_or_default();
        remarks
            .into_iter()
            .map(|remark| format!("{self}: {remark}"))
            .collect()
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

/// The last line that a run wrote to stderr.
pub(crate) fn last_words(run: &Execution) -> Option<String> {
    let line = run
        .stderr_tail
        .lines()
        .map(str::trim)
        .rfind(|line| !line.is_empty())?;
    Some(sharkfuzz_problems::excerpt(line, 200))
}
