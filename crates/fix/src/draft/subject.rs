//! Runs one variant of a draft.

use std::slice;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::subject::execution::{End, Execution, Mode};
use sharkfuzz_engine::subject::{Overhead, Subject};
use sharkfuzz_programs::{Job, Program, Rebuilder};

use super::text::OUT_OF_TIME;
use crate::syntax::LanguageId;

/// The extra time before the host is killed, for a draft that stops by itself at its limit.
const GRACE: Duration = Duration::from_millis(400);
/// The time limit for the first run of a host, which loads libraries.
const FIRST_RUN: Duration = Duration::from_secs(3);

/// One variant of a draft, as a subject for the engine to judge.
///
/// A plain [`Program`] will not do, since one build holds hundreds of edits, and each run needs
/// arguments that choose its edit and give its time limit.
#[derive(Clone)]
pub(crate) struct DraftSubject {
    draft: Arc<DraftProgram>,
    /// The number that selects the edit, or 0 for none.
    number: usize,
}

struct DraftProgram {
    program: Program,
    grace: Duration,
    warm_up: Option<Case>,
    /// Whether the next run will start a new host.
    is_cold: AtomicBool,
}

impl DraftSubject {
    /// The variant of a newly built draft that makes no edit.
    pub(super) fn new(program: Program, language: LanguageId, warm_up: Option<Case>) -> Self {
        let stops_itself = matches!(language, LanguageId::Python | LanguageId::Java);
        let draft = Arc::new(DraftProgram {
            program,
            grace: if stops_itself { GRACE } else { Duration::ZERO },
            warm_up,
            is_cold: AtomicBool::new(true),
        });
        Self { draft, number: 0 }
    }

    pub(super) fn with_edit(&self, number: usize) -> Self {
        let draft = Arc::clone(&self.draft);
        Self { draft, number }
    }

    fn execute(&self, cases: &[Case], limit: Duration, keep: usize) -> Result<Vec<Execution>> {
        let micros = limit.as_micros().min(i32::MAX as u128);
        let args: [&str; Rebuilder::ARGUMENTS] = [&self.number.to_string(), &micros.to_string()];
        let inputs = Vec::from_iter(cases.iter().map(Case::text));
        let jobs = inputs.iter().map(|stdin| Job {
            stdin,
            args: &args,
            files: &[],
            timeout: limit + self.draft.grace,
            keep,
        });
        self.draft.program.execute_some(&Vec::from_iter(jobs))
    }
}

impl Subject for DraftSubject {
    fn run(&self, case: &Case, _: Mode, limit: Duration, keep: usize) -> Result<Execution> {
        Ok(self.run_some(slice::from_ref(case), limit, keep)?.remove(0))
    }

    fn run_some(&self, cases: &[Case], limit: Duration, keep: usize) -> Result<Vec<Execution>> {
        let draft = &self.draft;
        if draft.warm_up.is_some() && draft.is_cold.swap(false, Relaxed) {
            (self.with_edit(0)).execute(draft.warm_up.as_slice(), FIRST_RUN, 0)?;
        }
        let mut runs = self.execute(cases, limit, keep)?;
        for run in &mut runs {
            match &run.end {
                End::TimedOut | End::OutOfMemory => draft.is_cold.store(true, Relaxed),
                End::Crashed(it) if it.exit_code == Some(OUT_OF_TIME) => run.end = End::TimedOut,
                _ => {}
            }
        }
        Ok(runs)
    }

    fn overhead(&self) -> Overhead {
        self.draft.program.overhead()
    }
}
