//! The search of `Differential::test`.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::pair::{Limits, Pair};
use crate::cli::options::duration;
use crate::commands::replay::{collect_inputs, replay};
use crate::commands::session::REPLAY_VARIABLE;
use crate::commands::stress::{Stress, stress};
use crate::corpus::Record;
use crate::judge::timing::OVERTIME;
use crate::report::Run;
use crate::search::Plan;
use crate::subject::watchdog::{Isolation, Watchdog};
use crate::text::command_line;

/// With no budget, the search ends at whichever of these comes first.
const CASES: u64 = 10_000;
const TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Default)]
pub(super) struct TestBudget {
    pub(super) cases: Option<u64>,
    pub(super) time: Option<Duration>,
    pub(super) seed: u64,
}

pub(super) fn run(pair: &Pair, mut budget: TestBudget) -> Result<Run> {
    if let Some(time) = setting("SHARKFUZZ_TIME", duration)? {
        (budget.cases, budget.time) = (None, Some(time));
    } else if budget.cases.is_none() && budget.time.is_none() {
        (budget.cases, budget.time) = (Some(CASES), Some(TIME));
    }
    let seed = |text: &str| text.parse().map_err(|_| "give a whole number".to_owned());
    budget.seed = setting("SHARKFUZZ_SEED", seed)?.unwrap_or(budget.seed);
    let entry = setting(REPLAY_VARIABLE, |it| Ok(PathBuf::from(it)))?;
    let entries = entry.map(|it| collect_inputs(&[it])).transpose()?;
    // Other pairs may be tested in the same run, and each leaves the entries of the others alone.
    let mut entries = entries.unwrap_or_default();
    entries.retain(|entry| match Record::if_readable(&entry.path) {
        Some(record) => record.problem == pair.name,
        None => entry
            .path
            .parent()
            .is_some_and(|it| it.ends_with(&pair.name)),
    });

    // The test harness names each thread after its test.
    let (pair, thread) = (pair.clone(), std::thread::current());
    let test = thread.name().filter(|&it| it != "main");
    let command = command_line(["cargo", "test"].into_iter().chain(test));
    let task = move |watchdog| {
        let (problem, mut session) = pair.open(&watchdog, &Limits::default())?;
        session.test_command = Some(command.clone());
        if !entries.is_empty() {
            return replay(&problem, &session, &entries);
        }
        let request = Stress {
            seed: budget.seed,
            profile: None,
            use_corpus: true,
            starts: Vec::new(),
            plan: Plan {
                cases: budget.cases,
                time: budget.time,
                overtime: Some(OVERTIME),
                shrinks_in_full: true,
                ..session.plan()
            },
        };
        stress(&problem, &session, &request)
    };
    Watchdog::run(Isolation::Large, None, Arc::new(task))
}

/// The value of an environment variable, unless it is empty.
fn setting<T>(name: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>> {
    let text = env::var_os(name).filter(|it| !it.is_empty());
    let parsed = text.map(|it| parse(&it.to_string_lossy())).transpose();
    parsed.map_err(|advice| anyhow!("{name} has a bad value; {advice}"))
}
