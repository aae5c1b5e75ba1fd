//! Gets a pair ready for `Differential::fuzz`.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;

use super::pair::{Limits, Pair};
use crate::commands::fuzz::Fuzzing;
use crate::judge::timing::DEFAULT_TIMEOUT;
use crate::report::text::render_plain;
use crate::report::{Report, Run};
use crate::subject::watchdog::{Isolation, Suspect, Watchdog};

pub(super) fn start(pair: &Pair) -> Fuzzing {
    let own = pair.clone();
    let watchdog = Watchdog::beside_fuzzer(DEFAULT_TIMEOUT, move |it| look_into(&own, it));
    let opened = pair.open(&watchdog, &Limits::default());
    Fuzzing::start(opened.and_then(|(problem, session)| Fuzzing::new(Arc::new(problem), session)))
}

/// Tests a case on which the fuzzer's thread has crashed or got stuck. Unless the call was only slow,
/// this prints the report and aborts, so that the fuzzer keeps the bytes too.
fn look_into(pair: &Pair, suspect: Suspect) {
    let (pair, case, needs) = (pair.clone(), suspect.case.clone(), suspect.needs);
    let task = move |watchdog| -> Result<Run> {
        let (problem, session) = pair.open(&watchdog, &Limits::default())?;
        session.test_case(&problem, &case)
    };
    let text = match Watchdog::run(needs, Some(suspect), Arc::new(task)) {
        Ok(run) if run.findings.is_empty() && run.error.is_none() => match needs {
            Isolation::Processes => "error: a call took too much memory for the fuzzer\n".into(),
            _ => return,
        },
        Ok(run) => render_plain(&Report::new(vec![run])),
        Err(error) => format!("error: {error:#}\n"),
    };
    _ = write!(std::io::stderr(), "\n{text}");
    std::process::abort()
}
