//! `stress` and `shrink`.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_describe::grouped;

use super::generate::checked_profile;
use super::session::{Choice, Session};
use super::stored::{Stored, starting_cases};
use crate::case::Case;
use crate::corpus::Corpus;
use crate::guide::{GuideSetup, SignalFilter};
use crate::input::source::CaseSource;
use crate::input::{DEFAULT_PROFILE, file};
use crate::judge::Ask;
use crate::judge::timing::SMALL_CASE;
use crate::oracle::Oracle;
use crate::problem::Problem;
use crate::report::{Caveats, Run};
use crate::schedule::lane::Lane;
use crate::search::{Plan, Tally};
use crate::system::clock;

/// This many cases are enough to tell whether a subject fails on nearly all inputs.
const ENOUGH_CASES: u64 = 20;

pub struct Stress {
    pub seed: u64,
    pub profile: Option<String>,
    pub use_corpus: bool,
    /// Cases for the guided search to build on, besides the samples.
    pub starts: Vec<Case>,
    pub plan: Plan,
}

pub fn stress(problem: &Problem, session: &Session, request: &Stress) -> Result<Run> {
    let profile = checked_profile(problem, request.profile.as_deref())?;
    let oracle = session.oracle(problem)?;
    let stored = load_stored(problem, &session.corpus, request)?;
    let source = problem.inputs.source(profile, request.seed);
    stress_on(
        &oracle,
        session,
        request,
        &stored,
        session.suspect.as_slice(),
        &source,
    )
}

pub(super) fn load_stored(problem: &Problem, corpus: &Corpus, request: &Stress) -> Result<Stored> {
    // Reading the stored cases takes the validator, and the other helpers are best built beside it.
    problem.warm_up(1)?;
    // Only one shard tries the stored cases, so that no case is run twice.
    let is_first_shard = request.plan.shard.is_none_or(|shard| shard.index == 0);
    match request.use_corpus && request.profile.is_none() && is_first_shard {
        true => Stored::load(problem, corpus),
        false => Ok(Stored::default()),
    }
}

/// Searches the `given` cases, the stored ones, and those of the source and the guide.
pub(super) fn stress_on(
    oracle: &Oracle<'_>,
    session: &Session,
    request: &Stress,
    stored: &Stored,
    given: &[Case],
    source: &dyn CaseSource,
) -> Result<Run> {
    let (problem, inputs, mut plan) = (oracle.problem, oracle.inputs(), request.plan);
    let cases = [given, &stored.cases()].concat();
    if inputs.generator.is_none() && !cases.is_empty() {
        plan.cases = Some(0);
    } else {
        problem.check_answers()?;
    }
    // The events of a built-in problem already steer the search of its own solvers.
    let is_guided = request.profile.is_none() && !matches!(session.choice, Choice::Solver(_));
    let editable = (inputs.described()).filter(|_| is_guided && !problem.has_generator);
    let starts = editable.map_or(Vec::new(), |_| starting_cases(problem, &request.starts));
    let signals = SignalFilter::from_env()?;
    let guide = editable.map(|inputs| GuideSetup {
        inputs,
        starts: &starts,
        signals: &signals,
        seed: request.seed,
    });
    let (mut run, tally) =
        session.find_failures(oracle, &cases, source, guide, &plan, Some(request.seed))?;
    run.remarks.splice(..0, stored.remarks.clone());
    run.error = run.error.or(stored.error());
    if run.error.is_some() || run.interrupted {
        return Ok(run);
    }
    match stored.update_answers(problem) {
        Ok(remarks) => run.remarks.extend(remarks),
        Err(error) => run.remarks.push(format!("{error:#}")),
    }
    if run.findings.is_empty() {
        run.rare.clone_from(&tally.rare);
        let caveats = Caveats::new(problem, &tally);
        caveats.add_to_pass(&mut run, request.profile.as_deref());
        (run.remarks).extend(caveats.on_slow_cases().filter(|_| plan.cases.is_none()));
    } else if matches!(session.choice, Choice::Program(_) | Choice::Function(_))
        && plan.cases != Some(0)
    {
        let time = plan.time.filter(|_| !plan.first);
        let time = time.map_or(3 * SMALL_CASE, |time| time / 20);
        (run.caveats).extend(on_failing_throughout(oracle, &tally, request.seed, time));
    }
    Ok(run)
}

/// A caveat for a subject that fails on nearly every input. If the search ended too soon to tell, this
/// runs more cases for up to `time`.
fn on_failing_throughout(
    oracle: &Oracle<'_>,
    tally: &Tally,
    seed: u64,
    time: Duration,
) -> Option<String> {
    let (mut all, mut failed) = (tally.generated, tally.failed);
    let is_nearly_all = |failed: u64, all: u64| 10 * failed >= 9 * all;
    let started = clock::now();
    let missing = ENOUGH_CASES.saturating_sub(all) as usize;
    let is_quick = |it| matches!(it, Lane::Least | Lane::Printed | Lane::Edited);
    let cases = oracle.inputs().block_of(DEFAULT_PROFILE, seed, 1, is_quick);
    for case in cases.take(missing).map_while(Result::ok) {
        if !is_nearly_all(failed + 2, all) || clock::since(started) > time {
            break;
        }
        let verdict = oracle.judge(&case, Ask::Limited).ok()?;
        all += 1;
        failed += u64::from(verdict.has_failed());
    }
    (all >= ENOUGH_CASES / 2 && is_nearly_all(failed, all)).then(|| {
        format!(
            "it fails on nearly every input, {} of {} tried, so first check that it reads this input format and prints that of the answer",
            grouped(failed),
            grouped(all)
        )
    })
}

pub fn shrink(problem: &Problem, session: &Session, path: &Path) -> Result<Run> {
    let case = file::read_or_decode(problem.format(), path)?;
    let mut run = session.test_case(problem, &case)?;
    if run.cases == 1 && run.findings.is_empty() && run.notes.is_empty() {
        run.remarks.push(format!(
            "there is nothing to shrink, since it does not fail on {}",
            path.display()
        ));
    }
    Ok(run)
}
