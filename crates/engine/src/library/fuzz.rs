//! Gets a pair ready for `Differential::fuzz`.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::pair::{Limits, Pair};
use crate::commands::fuzz::Fuzzing;
use crate::commands::session::Session;
use crate::judge::timing::DEFAULT_TIMEOUT;
use crate::problem::Problem;
use crate::report::text::render_plain;
use crate::report::{Report, Run};
use crate::subject::watchdog::{Isolation, Suspect, Task, Watchdog};

/// Opens the pair under a watchdog.
type Open = Task<Result<(Problem, Session)>>;

pub(super) fn start(pair: &Pair) -> Fuzzing {
    let pair = pair.clone();
    let open = Arc::new(move |watchdog| pair.open(&watchdog, &Limits::default()));
    Fuzzing::start(watched(open, DEFAULT_TIMEOUT, |report| {
        _ = write!(std::io::stderr(), "\n{report}");
        // The fuzzer keeps the bytes of a run that aborts.
        std::process::abort()
    }))
}

/// `on_report` gets the report on a call that crashes or hangs, on another thread than the fuzzer's.
fn watched(
    open: Open,
    timeout: Duration,
    on_report: impl Fn(String) + Send + 'static,
) -> Result<Fuzzing> {
    let reopen = Arc::clone(&open);
    let on_suspect = move |it| look_into(Arc::clone(&reopen), it).map_or((), &on_report);
    let (problem, session) = open(Watchdog::beside_fuzzer(timeout, on_suspect))?;
    Fuzzing::new(Arc::new(problem), session)
}

/// Tests a case on which the fuzzer's thread has crashed or got stuck. There is no report if the call was
/// only slow.
fn look_into(open: Open, suspect: Suspect) -> Option<String> {
    let (case, needs) = (suspect.case.clone(), suspect.needs);
    let task = move |watchdog| -> Result<Run> {
        let (problem, session) = open(watchdog)?;
        session.test_case(&problem, &case)
    };
    match Watchdog::run(needs, Some(suspect), Arc::new(task)) {
        Ok(run) if run.findings.is_empty() && run.error.is_none() => (needs
            == Isolation::Processes)
            .then(|| "error: a call took too much memory for the fuzzer\n".into()),
        Ok(run) => Some(render_plain(&Report::new(vec![run]))),
        Err(error) => Some(format!("error: {error:#}\n")),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;

    use super::*;
    use crate::corpus::Corpus;
    use crate::library::Differential;

    #[test]
    fn a_call_that_hangs_is_reported_and_saved() {
        let subject = |&hangs: &bool| {
            if hangs {
                loop {
                    thread::park();
                }
            }
        };
        let differential = Differential::of::<bool>("flag").reference(|_| ());
        let (pair, folder) = (
            differential.subject(subject).pair,
            tempfile::tempdir().unwrap(),
        );
        let (root, timeout) = (folder.path().to_owned(), Duration::from_millis(300));
        let open = Arc::new(move |watchdog| {
            pair.open_with(&watchdog, &Limits::default(), |choice| Session {
                corpus: Corpus { root: root.clone() },
                timeout: Some(timeout),
                ..Session::new(choice, "flag")
            })
        });
        let (sender, reports) = mpsc::channel();
        let fuzzing = watched(open, timeout, move |it| _ = sender.send(it)).unwrap();
        thread::spawn(move || fuzzing.check_bytes(&[1]));

        let report = reports.recv_timeout(Duration::from_secs(60)).unwrap();
        let finding = "1. Timeout: it was still running after 0.3 s\n   true\n";
        assert!(report.contains(finding), "{report}");
        assert!(folder.path().join("flag").is_dir());
    }
}
