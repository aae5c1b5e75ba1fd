//! `stress`, `shrink` and `verify`: finds the problem and the subject that the arguments name, and
//! runs the command on them.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sharkfuzz_engine::commands;
use sharkfuzz_engine::commands::many::{Field, stress_many};
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::system::interrupt;
use sharkfuzz_sharks::registry;

use crate::args::{ShrinkArgs, StressArgs, VerifyArgs};
use crate::fix;
use crate::setup::programs_among;

pub(super) fn stress(args: StressArgs) -> Result<Vec<Run>> {
    let (testing, mut name, mut subjects) = (&args.testing, args.problem, args.subjects);
    let has_scripts = testing.running.helpers.names_scripts();
    let has_option = testing.program.is_some() || testing.cmd.is_some();
    let names_subject = !subjects.is_empty() || has_option;
    if !has_option {
        testing.running.move_program(&mut name, &mut subjects, true);
    }
    let problems: Vec<Arc<Problem>> = if name.is_some() || has_scripts {
        vec![testing.running.open(name.as_deref())?]
    } else {
        ensure!(
            !names_subject,
            "name the problem that the program solves, as in `sharkfuzz stress blizzard my.py`"
        );
        ensure!(
            testing.running.helpers.is_empty(),
            "name a problem, or its scripts with --gen and --ref"
        );
        // If only some problems have the given solver or profile, only those are tested.
        let fits = |problem: &&Arc<Problem>| {
            let has_profile = |name: &String| problem.inputs.profiles().contains(&&**name);
            testing
                .solver
                .iter()
                .all(|name| problem.solver(name).is_ok())
                && args.search.profile.iter().all(has_profile)
        };
        let all = registry::PROBLEMS.iter().map(|it| it.problem());
        all.filter(fits).cloned().collect()
    };
    ensure!(
        !problems.is_empty(),
        "no problem has that solver and profile; `sharkfuzz list` shows what there is"
    );
    let are_labelled = subjects.is_empty() && !has_option && !problems[0].submissions.is_empty();
    if are_labelled || subjects.len() > 1 || subjects.iter().any(|it| it.is_dir()) {
        let problem = &problems[0];
        let programs = match are_labelled {
            true => problem
                .submissions
                .iter()
                .map(|it| it.path.clone())
                .collect(),
            false => programs_among(&subjects)?,
        };
        let field = Field {
            programs: &programs,
            open: &|path| testing.quiet_session(path, problem),
            corpus: testing.common.corpus(),
            are_labelled,
        };
        let request = args
            .search
            .request_for_many(&testing.common, programs.len());
        return stress_many(problem, &field, &request);
    }
    let session = testing.session(subjects.pop(), Some(&problems[0]))?;
    let request = args.search.request(&session, problems.len());
    let mut runs: Vec<Run> = Vec::new();
    for problem in problems {
        let mut run = commands::stress::stress(&problem, &session, &request)?;
        run.fix_command = fix::command(&problem, name.as_deref(), &session, &testing.running, &run);
        runs.push(run);
        if interrupt::requested()
            || (args.search.first && runs.iter().any(|run| !run.findings.is_empty()))
        {
            break;
        }
    }
    Ok(runs)
}

pub(super) fn shrink(args: ShrinkArgs) -> Result<Vec<Run>> {
    let testing = &args.testing;
    let words = 1
        + usize::from(args.file.is_some())
        + usize::from(args.subject.is_some() || testing.program.is_some() || testing.cmd.is_some());
    let (name, file, subject) = if testing.running.helpers.names_scripts() && words < 3 {
        (None, PathBuf::from(&args.problem), args.file)
    } else {
        (
            Some(args.problem.as_str()),
            args.file
                .context("name the FILE to shrink after the problem")?,
            args.subject,
        )
    };
    let problem = testing.running.open(name)?;
    let session = testing.session(subject, Some(&problem))?;
    commands::stress::shrink(&problem, &session, &file).map(|run| vec![run])
}

pub(super) fn verify(args: VerifyArgs) -> Result<Vec<Run>> {
    let problem = args.testing.running.open(Some(&args.problem))?;
    let session = args.testing.session(args.subject, Some(&problem))?;
    commands::verify::verify(&problem, &session, args.bounds).map(|run| vec![run])
}
