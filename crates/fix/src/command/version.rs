//! The program with some edits, or none, built as the user would build it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::commands::session::{Choice, Session};
use sharkfuzz_engine::commands::stress::{Stress, stress};
use sharkfuzz_engine::finding::Finding;
use sharkfuzz_engine::oracle::Oracle;
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::search::Plan;
use sharkfuzz_engine::verdict::Kind;
use sharkfuzz_programs::Rebuilder;

use crate::Bars;

pub(super) struct Version<'a> {
    pub(super) text: String,
    /// `None` for the unedited program.
    pub(super) bars: Option<Bars>,
    session: Session,
    pub(super) oracle: Oracle<'a>,
}

/// What a search is given besides its time.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub(super) seed: u64,
    pub(super) use_corpus: bool,
    pub(super) cases: Option<u64>,
    /// Cases to build on.
    pub(super) starts: &'a [Case],
}

impl<'a> Version<'a> {
    pub(super) fn new(problem: &'a Problem, session: &Session, text: &str) -> Result<Self> {
        let session = Session {
            shows_progress: false,
            ..session.clone()
        };
        Ok(Self {
            text: text.to_owned(),
            bars: None,
            oracle: session.oracle(problem)?,
            session,
        })
    }

    /// Fails with a [`Refusal`](sharkfuzz_programs::Refusal) if the text does not compile.
    pub(super) fn edited(
        &self,
        rebuilder: &Rebuilder,
        text: &str,
        (barred, bars): (String, Bars),
    ) -> Result<Self> {
        let session = Session {
            choice: Choice::Program(Arc::new(rebuilder.build(&barred)?)),
            label: format!("{}, edited", rebuilder.path().display()),
            strict: false,
            ..self.session.clone()
        };
        Ok(Self {
            bars: Some(bars),
            ..Self::new(self.oracle.problem, &session, text)?
        })
    }

    /// With `first`, it ends at a finding.
    pub(super) fn search(&self, search: Search<'_>, time: Duration, first: bool) -> Result<Run> {
        self.search_with(search, time, first, None)
    }

    /// If this finds nothing, the program is said to pass.
    pub(super) fn search_for_verdict(&self, search: Search<'_>, time: Duration) -> Result<Run> {
        self.search_with(search, time, true, Some(Duration::ZERO))
    }

    fn search_with(
        &self,
        search: Search<'_>,
        time: Duration,
        first: bool,
        overtime: Option<Duration>,
    ) -> Result<Run> {
        let request = Stress {
            seed: search.seed,
            profile: None,
            use_corpus: search.use_corpus,
            starts: search.starts.to_vec(),
            plan: Plan {
                cases: search.cases,
                time: Some(time),
                overtime,
                first,
                is_brief: !first,
                ..self.session.plan()
            },
        };
        stress(self.oracle.problem, &self.session, &request)
    }
}

/// Whether two versions have the same finding. An edit may have moved its line, or changed it.
pub(super) fn are_alike(one: &Finding, other: &Finding) -> bool {
    let is_placed = matches!(one.kind(), Kind::Crash | Kind::UndefinedBehavior);
    one.kind() == other.kind()
        && one.diagnosis() == other.diagnosis()
        && (!is_placed || one.failure.source == other.failure.source || one.line() == other.line())
}
