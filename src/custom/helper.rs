//! A program of the user's that is not under test: it is built when first needed, and named when
//! it fails.

use std::fmt;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::{INPUT_LIMIT, Settings, shown};
use crate::interrupt::Interrupted;
use crate::program::{End, Job, Mode, Options, Program, Run, Source};

/// `--timeout` is chosen for the subject. A helper is given at least this long.
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Helper {
    /// Such as "the validator".
    role: &'static str,
    path: PathBuf,
    options: Options,
    pub(super) timeout: Duration,
    /// An error is kept as its text, or as `None` for an interrupt.
    program: OnceLock<Result<Program, Option<String>>>,
}

impl Helper {
    pub(super) fn new(role: &'static str, path: PathBuf, settings: &Settings) -> Self {
        let options = Options {
            sanitize: false,
            ..settings.program.clone()
        };
        Self {
            role,
            path,
            options,
            timeout: settings.timeout.max(LEAST_TIMEOUT),
            program: OnceLock::new(),
        }
    }

    pub(super) fn program(&self) -> Result<&Program> {
        let prepared = self.program.get_or_init(|| {
            let program = Program::prepare(&Source::File(self.path.clone()), &self.options);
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
    pub(super) fn job<'a>(&self, stdin: &'a str) -> Job<'a> {
        Job {
            stdin,
            args: &[],
            files: &[],
            timeout: self.timeout,
            keep: INPUT_LIMIT as usize / 2,
        }
    }

    pub(super) fn run(&self, job: &Job<'_>, mode: Mode) -> Result<Run> {
        self.program()?.run(job, mode)
    }

    /// Runs it warm where that ends well, and else afresh: only a fresh process is held against it.
    pub(super) fn run_fast(&self, job: &Job<'_>) -> Result<Run> {
        let was_warm = self.program()?.is_warm();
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

    pub(super) fn fall_back(&self) -> Result<()> {
        self.program()?
            .fall_back("it behaved differently warm and in a fresh process");
        Ok(())
    }

    /// The whole output of a run that ended well. Otherwise an error that names the helper, what it
    /// was working `on`, and the input if there is one.
    pub(super) fn output(&self, run: Run, on: &str, input: Option<&str>) -> Result<String> {
        if run.end == End::Finished && run.stdout.omitted == 0 {
            return Ok(run.stdout.head);
        }
        Err(self.failure(&run, on, input))
    }

    pub(super) fn failure(&self, run: &Run, on: &str, input: Option<&str>) -> anyhow::Error {
        let what = match &run.end {
            End::Finished => format!("printed more than {} MiB", INPUT_LIMIT >> 20),
            End::TimedOut => format!(
                "did not end within {}",
                humantime::format_duration(self.timeout)
            ),
            End::OutOfMemory => "ran out of memory (see --memory)".to_owned(),
            End::Crashed(crash) => match crash.line {
                Some(line) => format!("failed with {} at line {line}", crash.error),
                None => format!("failed with {}", crash.error),
            },
        };
        let mut message = format!("{self} {what} {on}");
        if let Some(input) = input {
            message += &format!(":\n{}", shown(input));
        }
        if let Some(words) = last_words(run) {
            message += &format!("\nit said: {words}");
        }
        anyhow!(message)
    }

    pub(super) fn remarks(&self) -> Vec<String> {
        let program = self
            .program
            .get()
            .and_then(|prepared| prepared.as_ref().ok());
        let remarks = program.map(Program::remarks).unwrap_or_default();
        remarks
            .into_iter()
            .map(|remark| format!("{self}: {remark}"))
            .collect()
    }
}

impl fmt::Display for Helper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.role, self.path.display())
    }
}

/// The last line that a run wrote to stderr.
pub(super) fn last_words(run: &Run) -> Option<String> {
    let line = run
        .stderr_tail
        .lines()
        .map(str::trim)
        .rfind(|line| !line.is_empty())?;
    Some(super::cut_short(line, 200))
}
