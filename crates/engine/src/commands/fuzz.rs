//! What a libFuzzer target does with each case.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs, process};

use anyhow::{Context, Result, anyhow};

use super::session::Session;
use super::stored::Stored;
use crate::case::Case;
use crate::cli::exit::tell;
use crate::input::DEFAULT_PROFILE;
use crate::judge::timing::DEFAULT_TIMEOUT;
use crate::judge::{Ask, Judge};
use crate::problem::Problem;
use crate::report::Report;
use crate::report::text::render_plain;
use crate::subject::execution::Mode;
use crate::system::save;

/// Seeds of more work than this would slow the fuzzer down for the whole run.
pub const MOST_SEED_WORK: u64 = 50_000;

pub struct Fuzzing {
    problem: Arc<Problem>,
    session: Session,
    judge: Arc<dyn Judge>,
}

impl Fuzzing {
    pub fn new(problem: Arc<Problem>, session: Session) -> Result<Self> {
        Ok(Self {
            judge: session.oracle(&problem)?.timer.judge,
            problem,
            session,
        })
    }

    /// Writes seeds if `SHARKFUZZ_SEEDS` names a folder. An error ends the process with code 2.
    pub fn start(opened: Result<Self>) -> Self {
        let folder = env::var_os("SHARKFUZZ_SEEDS").filter(|it| !it.is_empty());
        let started = opened.and_then(|fuzzing| {
            if let Some(folder) = folder {
                fuzzing.write_seeds(folder.as_ref())?;
            }
            fuzzing.check_values()?;
            Ok(fuzzing)
        });
        started.unwrap_or_else(|error| exit(&error))
    }

    /// Runs a corpus of values. They cannot all be seeds, since there may be no bytes that give them.
    fn check_values(&self) -> Result<()> {
        if !self.problem.format().holds_values() {
            return Ok(());
        }
        let stored = Stored::load(&self.problem, &self.session.corpus)?;
        stored.cases().iter().for_each(|it| self.check(it));
        stored.error().map_or(Ok(()), |error| Err(anyhow!(error)))
    }

    /// Writes the stored cases and one block of generated ones, as the bytes that decode to them.
    pub fn write_seeds(&self, folder: &Path) -> Result<()> {
        let inputs = &self.problem.inputs;
        let mut cases = Stored::load(&self.problem, &self.session.corpus)?.cases();
        for case in inputs.block(DEFAULT_PROFILE, 0, 0) {
            cases.extend(Some(case?).filter(|case| case.work() <= MOST_SEED_WORK));
        }
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot write seeds in {}", folder.display()))?;
        for case in cases {
            let path = folder.join(format!("seed-{:016x}", case.fingerprint()));
            // Another fuzz target may be writing the same seed, so a file that exists is no error.
            save::create(&path, inputs.format.encode(&case)?)
                .or_else(|error| path.exists().then_some(()).ok_or(error))?;
        }
        Ok(())
    }

    /// Checks the case that the bytes stand for, unless that is illegal.
    pub(crate) fn check_bytes(&self, bytes: &[u8]) {
        let case = self.problem.format().decode(bytes);
        if let Some(case) = case.unwrap_or_else(|error| exit(&error)) {
            self.check(&case);
        }
    }

    /// Panics with the report if the case fails, once it has been shrunk and saved.
    pub fn check(&self, case: &Case) {
        let seen = self
            .judge
            .judge(case, Mode::Fastest, DEFAULT_TIMEOUT, Ask::Limited);
        let seen = seen.unwrap_or_else(|error| panic!("{error:#}"));
        let Some(failure) = seen.verdict.failure() else {
            return;
        };
        match self.session.test_case(&self.problem, case) {
            Ok(run) if run.findings.is_empty() && run.error.is_none() => {
                let detail = &failure.detail;
                panic!("a failure did not repeat: {detail}, on this input:\n{case}")
            }
            Ok(run) => panic!("\n{}", render_plain(&Report::new(vec![run]))),
            Err(error) => panic!("{error:#}"),
        }
    }
}

/// Ends the process for an error that no input has caused. libFuzzer would take a panic for a finding.
fn exit(error: &anyhow::Error) -> ! {
    tell("error", &format!("{error:#}"));
    process::exit(2)
}
