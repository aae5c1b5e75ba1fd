//! What stays the same throughout one run of `fix`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use sharkfuzz_engine::commands::session::Session;
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::progress::Progress;
use sharkfuzz_engine::system::{deadline, parallel};
use sharkfuzz_programs::Rebuilder;

/// The options of [`fix`](crate::fix).
pub struct Request {
    pub seed: u64,
    pub time: Duration,
    /// The most cases in each search for failures.
    pub cases: Option<u64>,
    pub use_corpus: bool,
    /// Where to write the edited copy.
    pub out: Option<PathBuf>,
}

pub(crate) struct FixJob<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) session: &'a Session,
    pub(crate) rebuilder: &'a Rebuilder,
    pub(crate) request: &'a Request,
    pub(crate) progress: &'a Progress,
}

impl FixJob<'_> {
    /// Runs `work` once on each core. To be cut short at `end`, or at the current deadline, is no
    /// error.
    pub(crate) fn on_all_cores(
        &self,
        end: Option<Instant>,
        work: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<()> {
        let jobs = self.session.jobs;
        let attempts = parallel::map(&vec![(); jobs], jobs, |()| deadline::attempt(end, work));
        attempts.into_iter().try_for_each(|it| it.map(drop))
    }
}
