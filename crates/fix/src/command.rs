//! The command from start to end: the first search, the loop of edits, and the report.

use anyhow::{Context, Result, ensure};
use sharkfuzz_engine::commands::session::Session;
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::progress::Progress;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::system::interrupt::{self, Interrupted};
use sharkfuzz_programs::Rebuilder;

use crate::fix_loop::FixLoop;
use crate::job::{FixJob, Request};
use crate::report::{self, copy};
use crate::revision::{Revision, SearchAim};
use crate::schedule::FixSchedule;
use crate::targets::{has_mendable, is_flaky};

/// Fails if no edit could be checked on the problem.
pub fn check_problem(problem: &Problem) -> Result<()> {
    let name = &problem.name;
    problem
        .reference()
        .context("without right answers, no edit can be told from one that hides a failure")?;
    ensure!(
        problem.inputs.generator.is_some(),
        "{name} has no generator, and an edit must be checked on new cases; name one with --gen"
    );
    ensure!(
        problem.unread.is_empty(),
        "{name} has `unread` sentences, so an edit might be made for an illegal input; first turn each into a rule, or delete it"
    );
    Ok(())
}

/// Searches the session's program for failures, and then for edits that mend them. The run has the
/// findings of the unedited program, and the edits as its sequel.
pub fn fix(
    problem: &Problem,
    session: &Session,
    rebuilder: &Rebuilder,
    request: &Request,
) -> Result<Run> {
    check_problem(problem)?;
    if let Some(out) = &request.out {
        copy::check_place(out, rebuilder.path())?;
    }
    let progress = Progress::timed(&format!("{} {}", problem.name, session.label), request.time);
    let job = FixJob {
        problem,
        session,
        rebuilder,
        request,
        progress: &progress,
    };

    progress.doing("warming up");
    problem.warm_up(session.jobs)?;
    let schedule = FixSchedule::start(request.time);
    let unedited = Revision::unedited(&job)?;
    progress.doing("looking for failures");
    let search = |aim| unedited.stress(aim, request.seed, Vec::new(), schedule);
    let mut run = search(SearchAim::Survey)?;
    if run.findings.is_empty() && !has_mendable(&run) && run.error.is_none() && !run.interrupted {
        run = search(SearchAim::Verdict)?;
    }

    let mut fixing = FixLoop::new(&job, schedule);
    if has_mendable(&run) || (run.error.is_none() && run.findings.iter().any(is_flaky)) {
        fixing.load_stored_cases()?;
        if let Err(error) = fixing.run(&unedited, &run)
            && !error.is::<Interrupted>()
        {
            let remark = format!("the search for an edit could not go on: {error:#}");
            fixing.remarks.push(remark);
        }
    }
    run.interrupted = interrupt::requested();
    run.remarks.append(&mut fixing.remarks);
    if let Some(out) = &request.out {
        let name = out.display().to_string();
        if fixing.repair.fixes.is_empty() {
            (run.remarks).push(format!("with no fix, {name} was not written"));
        } else if let Err(error) = copy::write(rebuilder, &fixing.text, out) {
            run.error = Some(format!("{error:#}"));
        } else {
            fixing.repair.out = Some(name);
        }
    }
    run.sequel = Some(report::sequel(&run, &fixing.repair));
    Ok(run)
}
