//! A program of the user's that is not under test: it is built when first needed, and named when
//! it fails.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};
use sharkfuzz_describe::first_letters;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::subject::execution::{Crash, End, Execution, Mode, OUTPUT_LIMIT};
use sharkfuzz_engine::subject::{Inspector, Opaque, Overhead, Subject};
use sharkfuzz_engine::system::deadline;
use sharkfuzz_engine::system::interrupt::Interrupted;

use crate::build::key::Key;
use crate::options::Options;
use crate::process::job::Job;
use crate::program::{Program, ProgramOrigin};

/// The least time that a helper gets, since `--timeout` is chosen for the subject.
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);

/// A warm run that takes longer is not repeated just as a check.
const LONGEST_CHECKED: Duration = Duration::from_millis(100);

/// The exit code with which a validator or a checker accepts in the packages of ICPC and Kattis.
pub(super) const ICPC_ACCEPTS: i32 = 42;

/// An ICPC checker writes its messages and its score to files in a folder. These links turn them
/// into its output, which warm and fresh runs capture alike.
const FEEDBACK_LINKS: [(&str, &str); 4] = [
    ("judgemessage.txt", "/dev/stderr"),
    ("judgeerror.txt", "/dev/stderr"),
    ("teammessage.txt", "/dev/stderr"),
    ("score.txt", "/dev/stdout"),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum HelperRole {
    Reference,
    Validator,
    Checker,
    Generator,
}

/// How a validator or a checker is called, and how it accepts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Contract {
    /// It accepts by exiting with 0.
    Testlib,
    /// It accepts by exiting with 42.
    Icpc,
}

pub(crate) struct Helper {
    role: HelperRole,
    pub(crate) path: PathBuf,
    options: Options,
    pub(crate) timeout: Duration,
    /// Unless a package states it, the first run that accepts shows which contract is kept.
    pub(crate) contract: OnceLock<Contract>,
    /// The program, once built. An error is kept as its text, or as `None` for an interrupt.
    program: OnceLock<Result<Program, Option<String>>>,
    batches: AtomicU64,
}

/// Makes the helpers of one problem, each only once.
pub(crate) struct HelperSet {
    pub(crate) options: Options,
    pub(crate) timeout: Duration,
    /// The judge's interpreter for solutions. PyPy is slow on small cases, so no other helper gets it.
    pub(crate) python: Option<String>,
    pub(crate) all: Vec<Arc<Helper>>,
}

impl HelperSet {
    /// The helper in this role. Only runs with as many `arguments` as its first can be warm.
    pub(crate) fn get(&mut self, role: HelperRole, path: &Path, arguments: usize) -> Arc<Helper> {
        let known = (self.all.iter()).find(|it| it.role == role && it.path == path);
        known.cloned().unwrap_or_else(|| {
            self.all.push(self.apart(role, path, arguments));
            Arc::clone(&self.all[self.all.len() - 1])
        })
    }

    /// A helper that is not built with the others, since it may never be needed.
    pub(crate) fn apart(&self, role: HelperRole, path: &Path, arguments: usize) -> Arc<Helper> {
        let options = Options {
            sanitize: false,
            is_helper: true,
            arguments,
            python: (self.options.python.clone()).or(self
                .python
                .clone()
                .filter(|_| role == HelperRole::Reference)),
            links: match role {
                HelperRole::Checker => &FEEDBACK_LINKS,
                _ => &[],
            },
            ..self.options.clone()
        };
        Arc::new(Helper {
            role,
            path: path.to_owned(),
            options,
            timeout: self.timeout.max(LEAST_TIMEOUT),
            contract: OnceLock::new(),
            program: OnceLock::new(),
            batches: AtomicU64::new(0),
        })
    }
}

impl Helper {
    fn program(&self) -> Result<&Program> {
        let prepared = self.program.get_or_init(|| {
            let origin = ProgramOrigin::File(self.path.clone());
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

    /// Whether the path is missing and seems to have been written with a backslash. Between double
    /// quotes in a problem file, a backslash may have made a control character such as a tab.
    fn has_backslash(&self) -> bool {
        let is_trace = |it: char| it == '\\' || it.is_control();
        !self.path.exists() && self.path.to_string_lossy().contains(is_trace)
    }

    /// Adds what the program's speed depends on to a key of the cache.
    pub(crate) fn add_to(&self, key: Key) -> Key {
        let python = self.options.python.as_deref().unwrap_or_default();
        key.with_file(&self.path).with(python)
    }

    /// A job with this input, and with no arguments or files.
    pub(crate) fn job<'a>(&self, stdin: &'a str) -> Job<'a> {
        Job::new(stdin, self.timeout, OUTPUT_LIMIT / 2)
    }

    pub(crate) fn is_warm(&self) -> bool {
        <dyn Subject>::is_warm(self)
    }

    pub(crate) fn execute(&self, job: &Job<'_>, mode: Mode) -> Result<Execution> {
        Ok(self.by_contract(self.program()?.execute(job, mode)?))
    }

    /// The run with [`End::Finished`] if and only if it accepts, whichever contract is kept.
    fn by_contract(&self, mut run: Execution) -> Execution {
        let shown = match (self.role, &run.end) {
            (HelperRole::Reference | HelperRole::Generator, _) => return run,
            (_, End::Finished) => Contract::Testlib,
            (_, End::Crashed(crash)) if crash.exit_code == Some(ICPC_ACCEPTS) => Contract::Icpc,
            _ => return run,
        };
        if *self.contract.get_or_init(|| shown) == Contract::Icpc {
            run.end = match shown {
                Contract::Icpc => End::Finished,
                Contract::Testlib => End::Crashed(Crash {
                    error: format!("exit code 0, where {ICPC_ACCEPTS} accepts"),
                    exit_code: Some(0),
                    ..Crash::default()
                }),
            };
        }
        run
    }

    /// Runs a job afresh, and gives its exit code as it is.
    pub(super) fn exit_code(&self, job: &Job<'_>) -> Result<Option<i32>> {
        Ok(match self.program()?.execute(job, Mode::Fresh)?.end {
            End::Crashed(crash) => crash.exit_code,
            _ => None,
        })
    }

    /// Like [`Self::execute`], but a warm run that fails is repeated in a fresh process, since the
    /// failure may be due to the host.
    pub(crate) fn run_confirmed(&self, job: &Job<'_>, mode: Mode) -> Result<Execution> {
        let was_warm = mode == Mode::Fastest && self.is_warm();
        let run = self.execute(job, mode)?;
        if !was_warm || matches!(run.end, End::Finished | End::TimedOut) {
            return Ok(run);
        }
        let fresh = self.execute(job, Mode::Fresh)?;
        if fresh.end == End::Finished {
            self.fall_back();
        }
        Ok(fresh)
    }

    /// Runs the first jobs in one warm batch, ahead of their turn, or perhaps none of them. A job
    /// that did not end well is to be run again with [`Self::run_confirmed`].
    pub(crate) fn run_ahead(&self, jobs: &[Job<'_>]) -> Result<Vec<Execution>> {
        if jobs.is_empty() || !self.is_warm() {
            return Ok(Vec::new());
        }
        let runs = self.program()?.execute_some(jobs)?.into_iter();
        let runs = Vec::from_iter(runs.map(|it| self.by_contract(it)));
        // Ever more rarely, fresh runs check the last job of a batch, which the most others may
        // have disturbed.
        let batches = self.batches.fetch_add(1, Relaxed) + 1;
        let is_due = batches.is_power_of_two() && batches.ilog2() % 3 == 1;
        if is_due && self.differs_afresh(&jobs[runs.len() - 1], &runs[runs.len() - 1])? {
            self.fall_back();
            return Ok(Vec::new());
        }
        Ok(runs)
    }

    /// Whether fresh runs differ from a warm one. Two must agree, since the helper may draw its own
    /// seed.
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

/// Arguments in the form that a [`Job`] takes.
pub(crate) fn borrowed(args: &[String]) -> Vec<&str> {
    args.iter().map(String::as_str).collect()
}

/// The last message of a run on stderr, or else its last line on stdout.
pub(super) fn last_words(run: &Execution) -> Option<String> {
    let printed = run.stdout.head.trim().lines().next_back();
    (run.last_message()).or(printed.map(|line| first_letters(line, 200)))
}

impl Subject for Helper {
    fn run(&self, case: &Case, mode: Mode, timeout: Duration, _keep: usize) -> Result<Execution> {
        self.run_confirmed(&self.job(&case.text()).with_timeout(timeout), mode)
    }

    /// Unlike a subject, a helper may run no case at all: it stops before the first that fails.
    fn run_some(&self, cases: &[Case], timeout: Duration, _keep: usize) -> Result<Vec<Execution>> {
        let inputs: Vec<_> = cases.iter().map(Case::text).collect();
        let jobs = inputs.iter().map(|it| self.job(it).with_timeout(timeout));
        let runs = self.run_ahead(&Vec::from_iter(jobs))?.into_iter();
        let is_usable = |run: &Execution| matches!(run.end, End::Finished | End::TimedOut);
        Ok(runs.take_while(is_usable).collect())
    }

    fn overhead(&self) -> Overhead {
        self.program().map_or(Overhead::Process, Program::overhead)
    }

    fn warm_up(&self, jobs: usize) -> Result<()> {
        // There may be many generators, which take turns, so each starts with one host.
        let is_generator = matches!(self.role, HelperRole::Generator);
        self.program()?.warm_up(if is_generator { 1 } else { jobs })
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
            HelperRole::Reference | HelperRole::Validator => program.remarks(),
            HelperRole::Checker | HelperRole::Generator => {
                Vec::from_iter(program.fallback_remark())
            }
        });
        remarks.map(|it| format!("{self}: {it}")).collect()
    }
}

impl fmt::Display for Helper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = match self.role {
            HelperRole::Reference => "right program",
            HelperRole::Validator => "validator",
            HelperRole::Checker => "checker",
            HelperRole::Generator => "generator",
        };
        write!(f, "the {role} {}", self.path.display())
    }
}
