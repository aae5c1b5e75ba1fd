//! `fix`: finds the failures of a program, and then one checked edit after another.

mod check;
mod copy;
mod repairer;
mod schedule;
mod version;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sharkfuzz_engine::commands::session::Session;
use sharkfuzz_engine::commands::stored::Stored;
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::progress::Progress;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::system::interrupt::{self, Interrupted};
use sharkfuzz_programs::Rebuilder;

use crate::has_mendable;
use repairer::Repairer;
use schedule::Schedule;
use version::{Search, Version};

pub struct Request {
    pub seed: u64,
    pub time: Duration,
    /// The most cases in each search.
    pub cases: Option<u64>,
    pub use_corpus: bool,
    pub out: Option<PathBuf>,
}

pub fn fix(
    problem: &Problem,
    session: &Session,
    rebuilder: &Rebuilder,
    request: &Request,
) -> Result<Run> {
    let label = &session.label;
    problem
        .reference()
        .context("without right answers, no edit can be told from one that hides a failure")?;
    ensure!(
        problem.inputs.generator.is_some(),
        "{} has no generator, and an edit must be checked on new cases; name one with --gen",
        problem.name
    );
    request
        .out
        .iter()
        .try_for_each(|out| copy::check_place(out, rebuilder.path()))?;

    let progress = Progress::timed(&format!("{} {label}", problem.name), request.time);
    progress.doing("warming up");
    problem.warm_up(session.jobs)?;
    let schedule = Schedule::start(request.time);
    let original = Version::new(problem, session, rebuilder.text())?;
    let search = Search {
        seed: request.seed,
        use_corpus: request.use_corpus,
        starts: &[],
        cases: request.cases,
    };
    progress.doing("looking for failures");
    let mut run = original.search(search, schedule.short_search(), false)?;
    if run.findings.is_empty() && !has_mendable(&run) && run.error.is_none() && !run.interrupted {
        run = original.search_for_verdict(search, schedule.long_search())?;
    }

    let mut repairer = Repairer::new(original, rebuilder, session, request, schedule, &progress);
    if has_mendable(&run) {
        let stored = request
            .use_corpus
            .then(|| Stored::load(problem, &session.corpus))
            .transpose()?;
        match repairer.run(&run, stored.map_or(Vec::new(), |it| it.cases())) {
            Err(error) if !error.is::<Interrupted>() => {
                repairer
                    .remarks
                    .push(format!("the search for an edit could not go on: {error:#}"));
            }
            _ => {}
        }
    }
    run.interrupted = interrupt::requested();
    run.remarks.append(&mut repairer.remarks);
    let (mut repair, text) = repairer.finish();
    if let Some(out) = &request.out {
        match repair.fixes.is_empty() {
            true => run
                .remarks
                .push(format!("with no fix, {} was not written", out.display())),
            false => match copy::write(rebuilder, &text, out) {
                Ok(()) => repair.out = Some(out.display().to_string()),
                Err(error) => run.error = Some(format!("{error:#}")),
            },
        }
    }
    run.sequel = Some(repair.into_sequel(&run));
    Ok(run)
}
