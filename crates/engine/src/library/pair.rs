//! Makes a problem and a session of two functions. `texts` and `values` each supply one kind of pair.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use crate::case::Case;
use crate::commands::session::{Choice, Session};
use crate::corpus::Source;
use crate::input::Inputs;
use crate::judge::comparison::Comparison;
use crate::judge::reference::Trusted;
use crate::judge::timing::DEFAULT_TIMEOUT;
use crate::problem::Problem;
use crate::problem::name::check_name;
use crate::subject::function::{Function, Watch};
use crate::subject::watchdog::{Isolation, Watchdog};

use super::texts::Texts;
use super::values::Values;

const REFERENCE: &str = "the reference";

#[derive(Clone)]
pub(super) struct Pair {
    pub(super) name: String,
    pub(super) kind: PairKind,
}

#[derive(Clone)]
pub(super) enum PairKind {
    Texts(Texts),
    Values(Values),
}

/// What the command line may say of the calls.
#[derive(Clone, Default)]
pub(super) struct Limits {
    pub(super) timeout: Option<Duration>,
    pub(super) caps: Vec<(String, i128)>,
}

/// What a kind of pair is given to open itself.
pub(super) struct Opening<'a> {
    pub(super) name: &'a str,
    pub(super) limits: &'a Limits,
    watchdog: &'a Arc<Watchdog>,
}

impl Pair {
    /// The problem, and a session with no command line whose calls this watchdog watches.
    pub(super) fn open(
        &self,
        watchdog: &Arc<Watchdog>,
        limits: &Limits,
    ) -> Result<(Problem, Session)> {
        self.open_with(watchdog, limits, |choice| Session {
            test_command: Some("cargo test".to_owned()),
            ..Session::new(choice, &self.name)
        })
    }

    /// Like [`Self::open`], with the session that `session_of` makes for the subject.
    pub(super) fn open_with(
        &self,
        watchdog: &Arc<Watchdog>,
        limits: &Limits,
        session_of: impl FnOnce(Choice) -> Session,
    ) -> Result<(Problem, Session)> {
        let name = &self.name;
        check_name(name).map_err(|cause| anyhow!("`{name}` cannot name a problem: {cause}"))?;
        let opening = Opening {
            name,
            limits,
            watchdog,
        };
        let (problem, choice) = match &self.kind {
            PairKind::Texts(texts) => texts.open(&opening)?,
            PairKind::Values(values) => values.open(&opening)?,
        };
        let mut session = session_of(choice);
        session.suspect = watchdog.suspect.as_ref().map(|it| it.case.clone());
        // A process that is forked while another thread works may inherit one of its locks.
        if watchdog.isolation == Isolation::Processes {
            session.jobs = 1;
        }
        Ok((problem, session))
    }
}

impl Opening<'_> {
    /// The function that the user has given for a role, or an error that says how to give one.
    pub(super) fn given<F: Clone>(&self, role: &str, function: &Option<F>) -> Result<F> {
        let missing = || {
            format!(
                "{} has no {role}; give it one with `.{role}(...)`",
                self.name
            )
        };
        function.clone().with_context(missing)
    }

    pub(super) fn function(
        &self,
        role: &'static str,
        call: impl Fn(&Case) -> String + Send + Sync + 'static,
    ) -> Function {
        let watch = Watch {
            role,
            watchdog: Arc::clone(self.watchdog),
            timeout: self.timeout(),
        };
        Function::watched(call, watch)
    }

    fn timeout(&self) -> Duration {
        self.limits.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// The problem and its reference, which prints its answers with `answer`.
    pub(super) fn problem(
        &self,
        inputs: Inputs,
        source: Source,
        comparison: Comparison,
        answer: impl Fn(&Case) -> String + Send + Sync + 'static,
    ) -> (Problem, Arc<Trusted>) {
        let reference = Arc::new(Trusted::new(
            REFERENCE.into(),
            Arc::new(self.function(REFERENCE, answer)),
            inputs.clone(),
            comparison.clone(),
            self.timeout(),
            // A function takes no time to start.
            Some(Duration::ZERO),
        ));
        let problem = Problem {
            source: Some(source),
            reference: Some(Arc::clone(&reference) as _),
            right_program: Some(REFERENCE.into()),
            comparison,
            ..Problem::new(self.name, inputs)
        };
        (problem, reference)
    }
}
