//! `stress` and `shrink`.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::generate::checked_profile;
use super::session::Session;
use crate::case::Case;
use crate::corpus::Corpus;
use crate::input::file;
use crate::problem::Problem;
use crate::report::Run;
use crate::search::Plan;

pub(crate) struct Stress {
    pub(crate) seed: u64,
    pub(crate) profile: Option<String>,
    pub(crate) use_corpus: bool,
    pub(crate) plan: Plan,
}

pub(crate) fn stress(problem: &Problem, session: &Session, request: &Stress) -> Result<Run> {
    let profile = checked_profile(problem, request.profile.as_deref())?;
    let (oracle, plan) = (session.oracle(problem)?, &request.plan);
    let (mut stored, mut remarks) = (Vec::new(), Vec::new());
    // Only one shard tries the stored cases, so that no case is run twice.
    let is_first_shard = plan.shard.is_none_or(|shard| shard.index == 0);
    if request.use_corpus && request.profile.is_none() && is_first_shard {
        stored = stored_cases(problem, &session.corpus, &mut remarks)?;
    }
    let blocks = |number| problem.inputs.block(profile, request.seed, number);
    let mut run = session.find_failures(&oracle, &stored, &blocks, plan, Some(request.seed))?;
    run.remarks.splice(..0, remarks);
    let is_out_of_time = (plan.time).is_some_and(|time| run.seconds >= time.as_secs_f64());
    if is_out_of_time && run.cases == 0 && run.stored > 0 {
        let remark =
            "the stored cases took all the time; to search too, raise --time or use --no-corpus";
        run.remarks.push(remark.to_owned());
    }
    Ok(run)
}

/// The problem's own cases and the corpus's, smallest first.
pub(super) fn stored_cases(
    problem: &Problem,
    corpus: &Corpus,
    remarks: &mut Vec<String>,
) -> Result<Vec<Case>> {
    let mut cases = (problem.fixed_cases)(&*problem.inputs)?;
    // Of two equal cases only the first is run, so that must be the one with an answer.
    cases.sort_by_key(|case| case.file().is_none_or(|file| file.answer.is_none()));
    for path in corpus.inputs(&problem.name, problem.source.as_ref())? {
        match file::read(&*problem.inputs, &path) {
            Ok(case) => cases.push(case),
            Err(error) => remarks.push(format!("a corpus entry was passed over: {error:#}")),
        }
    }
    let mut seen = HashSet::new();
    cases.retain(|case| seen.insert(case.to_string()));
    cases.sort_by_cached_key(Case::weight);
    Ok(cases)
}

pub(crate) fn shrink(problem: &Problem, session: &Session, path: &Path) -> Result<Run> {
    let mut run = session.test_case(problem, &file::read_or_decode(&*problem.inputs, path)?)?;
    if run.cases == 1 && run.findings.is_empty() && run.notes.is_empty() {
        run.remarks.push(format!(
            "there is nothing to shrink, since it does not fail on {}",
            path.display()
        ));
    }
    Ok(run)
}
