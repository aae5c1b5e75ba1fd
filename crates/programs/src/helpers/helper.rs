//! A program of the user's that is not under test: it is built when first needed, and named when
//! it fails.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::subject::execution::{End, Execution, Mode, OUTPUT_LIMIT};
use sharkfuzz_engine::subject::{Inspector, Opaque, Overhead, Subject};
use sharkfuzz_engine::system::deadline;
use sharkfuzz_engine::system::interrupt::Interrupted;

use crate::job::{Job, Options};
use crate::runner::{Origin, Program};

/// `--timeout` is chosen for the subject. A helper is given at least this long.
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);

/// A warm run that takes longer is not repeated just as a check.
const LONGEST_CHECKED: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(crate) enum Role {
    Reference,
    Validator,
    Checker,
    Generator,
}

impl Role {
    /// A checker gets three files, and a generator its seed.
    fn arguments(self) -> usize {
        match self {
            Self::Reference | Self::Validator => 0,
            Self::Generator => 1,
            Self::Checker => 3,
        }
    }
}

pub(crate) struct Helper {
    role: Role,
    path: PathBuf,
    options: Options,
    pub(crate) timeout: Duration,
    /// An error is kept as its text, or as `None` for an interrupt.
    program: OnceLock<Result<Program, Option<String>>>,
    batches: AtomicU64,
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
            is_helper: true,
            arguments: role.arguments(),
            ..options.clone()
        };
        Arc::new(Self {
            role,
            path,
            options,
            timeout: timeout.max(LEAST_TIMEOUT),
            program: OnceLock::new(),
            batches: AtomicU64::new(0),
        })
    }

    fn program(&self) -> Result<&Program> {
        let prepared = self.program.get_or_init(|| {
            let origin = Origin::File(self.path.clone());
            let program = deadline::lifted(|| Program::prepare(&origin, &self.options));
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

    /// Runs the first jobs in one warm batch, ahead of their turn. There may be none. What did not
    /// end well is to be run again with [`Self::run_fast`].
    pub(crate) fn run_ahead(&self, jobs: &[Job<'_>]) -> Result<Vec<Execution>> {
        if jobs.is_empty() || self.overhead() != Overhead::Warm {
            return Ok(Vec::new());
        }
        let runs = self.program()?.execute_some(jobs)?;
        // Ever more rarely, fresh runs check the last of a batch, which has the most before it.
        let batches = self.batches.fetch_add(1, Relaxed) + 1;
        let is_due = batches.is_power_of_two() && batches.ilog2() % 3 == 1;
        if is_due && self.differs_afresh(&jobs[runs.len() - 1], &runs[runs.len() - 1])? {
            self.fall_back();
            return Ok(Vec::new());
        }
        Ok(runs)
    }

    /// It takes two fresh runs that agree, since it may draw its own seed.
    fn differs_afresh(&self, job: &Job<'_>, warm: &Execution) -> Result<bool> {
        let is_alike = |one: &Execution, other: &Execution| {
            (one.end == End::Finished, &one.stdout) == (other.end == End::Finished, &other.stdout)
        };
        if warm.end == End::TimedOut || warm.elapsed > LONGEST_CHECKED {
            return Ok(false);
        }
        let fresh = self.execute(job, Mode::Fresh)?;
        Ok(!is_alike(warm, &fresh) && is_alike(&fresh, &self.execute(job, Mode::Fresh)?))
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

    /// Unlike a subject's, this may run none: it stops before a case that does not end well.
    fn run_some(&self, cases: &[Case], timeout: Duration, _keep: usize) -> Result<Vec<Execution>> {
        let inputs: Vec<_> = cases.iter().map(Case::text).collect();
        let jobs: Vec<_> = (inputs.iter())
            .map(|input| Job {
                timeout,
                ..self.job(input)
            })
            .collect();
        let runs = self.run_ahead(&jobs)?.into_iter();
        Ok(runs
            .take_while(|run| matches!(run.end, End::Finished | End::TimedOut))
            .collect())
    }

    fn overhead(&self) -> Overhead {
        self.program().map_or(Overhead::Process, Program::overhead)
    }

    fn warm_up(&self, jobs: usize) -> Result<()> {
        // There may be many generators, of which each takes its turn.
        self.program()?
            .warm_up(if matches!(self.role, Role::Generator) {
                1
            } else {
                jobs
            })
    }

    fn fall_back(&self) {
        self.program().into_iter().for_each(Program::fall_back);
    }

    fn inspector(&self) -> &dyn Inspector {
        self.program().map_or(&Opaque, |it| it)
    }

    fn remarks(&self) -> Vec<String> {
        let program = self.program.get().and_then(|it| it.as_ref().ok());
        let remarks = program.into_iter().flat_map(|program| match self.role {
            Role::Reference | Role::Validator => program.remarks(),
            Role::Checker | Role::Generator => Vec::from_iter(program.fallback_remark()),
        });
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
