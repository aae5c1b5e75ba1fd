//! The program with some edits or none, built as the user would build it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::commands::session::{Choice, Session};
use sharkfuzz_engine::commands::stress::{Stress, stress};
use sharkfuzz_engine::oracle::Oracle;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::search::Plan;
use sharkfuzz_programs::Refusal;

use crate::draft::Traps;
use crate::job::FixJob;
use crate::schedule::FixSchedule;

pub(crate) struct Revision<'a> {
    pub(crate) job: &'a FixJob<'a>,
    pub(crate) text: String,
    /// The traps that the build has, or `None` for the unedited program.
    pub(crate) traps: Option<Traps>,
    session: Session,
    pub(crate) oracle: Oracle<'a>,
}

/// What a search for failures is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SearchAim {
    /// A short search, to tell the frequent findings apart.
    Survey,
    /// A long search that ends at its first finding.
    Refute,
    /// Like `Refute`, but the user is told that the program passes if nothing is found.
    Verdict,
}

impl<'a> Revision<'a> {
    pub(crate) fn unedited(job: &'a FixJob<'a>) -> Result<Self> {
        let mut session = job.session.clone();
        session.shows_progress = false;
        Ok(Self {
            job,
            text: job.rebuilder.text().to_owned(),
            traps: None,
            oracle: session.oracle(job.problem)?,
            session,
        })
    }

    /// Builds another text. Returns `None` if that does not compile, although its draft may have.
    pub(crate) fn edited(&self, text: &str, traps: &Traps) -> Result<Option<Self>> {
        let job = self.job;
        let program = match job.rebuilder.build(&traps.apply(text, 0..text.len(), None)) {
            Err(error) if error.is::<Refusal>() => return Ok(None),
            built => built?,
        };
        let session = Session {
            choice: Choice::Program(Arc::new(program)),
            label: format!("{}, edited", job.rebuilder.path().display()),
            strict: false,
            ..self.session.clone()
        };
        Ok(Some(Self {
            job,
            text: text.to_owned(),
            traps: Some(traps.clone()),
            oracle: session.oracle(job.problem)?,
            session,
        }))
    }

    /// Searches for failures as `stress` does. The guided search builds on the cases in `starts`.
    pub(crate) fn stress(
        &self,
        aim: SearchAim,
        seed: u64,
        starts: Vec<Case>,
        schedule: FixSchedule,
    ) -> Result<Run> {
        let is_survey = aim == SearchAim::Survey;
        let time = match is_survey {
            true => schedule.short_search(),
            false => schedule.long_search(),
        };
        let request = Stress {
            seed,
            profile: None,
            use_corpus: self.job.request.use_corpus,
            starts,
            plan: Plan {
                cases: self.job.request.cases,
                time: Some(time),
                overtime: (aim == SearchAim::Verdict).then_some(Duration::ZERO),
                first: !is_survey,
                omits_inconclusive: is_survey,
                ..self.session.plan()
            },
        };
        stress(self.job.problem, &self.session, &request)
    }

    pub(crate) fn has_sanitizer(&self) -> bool {
        self.oracle.subject().inspector().sanitizer(true).is_some()
    }
}
