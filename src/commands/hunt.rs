//! Search, shrink, save: `stress` and `shrink`, and the heart of `verify` and the fuzz targets.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::{Session, checked_profile, files, replay};
use crate::corpus::{Entry, Sighting, Source};
use crate::explain::Parting;
use crate::interrupt;
use crate::oracle::Oracle;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::report::{Explanation, Run, Shrinking};
use crate::search::{Blocks, Plan, search};
use crate::shrink::Minimality;
use crate::triage::{Conclusion, Triage};

pub(crate) struct Stress {
    pub(crate) seed: u64,
    pub(crate) profile: Option<String>,
    pub(crate) use_corpus: bool,
    pub(crate) plan: Plan,
}

pub(super) fn stress<P: Problem>(problem: &P, session: &Session, request: &Stress) -> Result<Run> {
    let profile = checked_profile(problem, request.profile.as_deref())?;
    let oracle = session.oracle(problem)?;
    let shard = request.plan.shard;
    let mut run = Run {
        seed: Some(request.seed),
        shard: shard.map(|shard| shard.to_string()),
        ..session.empty_run(problem)
    };
    // Only one shard tries the stored cases, so that no case is run twice.
    let stored = if request.use_corpus
        && request.profile.is_none()
        && shard.is_none_or(|shard| shard.index == 0)
    {
        stored_cases(problem, session, &mut run.remarks)?
    } else {
        Vec::new()
    };
    let blocks = |number| problem.block(profile, request.seed, number);
    let mut run = hunt(&oracle, session, &stored, &blocks, &request.plan, run)?;
    let is_out_of_time = (request.plan.time).is_some_and(|time| run.seconds >= time.as_secs_f64());
    if is_out_of_time && run.cases == 0 && run.stored > 0 {
        let remark =
            "the stored cases took all the time; to search too, raise --time or use --no-corpus";
        run.remarks.push(remark.to_owned());
    }
    Ok(run)
}

/// The problem's own cases and the corpus's, smallest first.
fn stored_cases<P: Problem>(
    problem: &P,
    session: &Session,
    remarks: &mut Vec<String>,
) -> Result<Vec<P::Case>> {
    let mut cases = problem.fixed_cases()?;
    for path in session.corpus.inputs(problem.name())? {
        match files::read(problem, &path) {
            Ok(case) => cases.push(case),
            Err(error) => remarks.push(format!("a corpus entry was passed over: {error:#}")),
        }
    }
    let mut seen = HashSet::new();
    cases.retain(|case| seen.insert(case.to_string()));
    cases.sort_by_cached_key(|case| problem.weight(case));
    Ok(cases)
}

pub(super) fn shrink<P: Problem>(problem: &P, session: &Session, file: &Path) -> Result<Run> {
    let case = replay::read_case(problem, file)?;
    let mut run = report_failure(&session.oracle(problem)?, session, case)?;
    if run.cases == 1 && run.findings.is_empty() && run.notes.is_empty() {
        run.remarks.push(format!(
            "there is nothing to shrink, since it does not fail on {}",
            file.display()
        ));
    }
    Ok(run)
}

/// Tests one case, and shrinks and saves it if it fails.
pub(crate) fn report_failure<P: Problem>(
    oracle: &Oracle<'_, P>,
    session: &Session,
    case: P::Case,
) -> Result<Run> {
    let plan = Plan {
        cases: Some(1),
        jobs: 1,
        strict: session.strict,
        ..Plan::default()
    };
    hunt(
        oracle,
        session,
        &[],
        &|_| Box::new(std::iter::once(Ok(case.clone()))),
        &plan,
        session.empty_run(oracle.problem),
    )
}

/// Fills in `run`.
pub(super) fn hunt<'a, P: Problem>(
    oracle: &Oracle<'_, P>,
    session: &Session,
    stored: &'a [P::Case],
    blocks: Blocks<'a, P::Case>,
    plan: &Plan,
    mut run: Run,
) -> Result<Run> {
    let progress = Progress::new(&format!("{} {}", run.problem, run.subject));
    progress.doing("warming up");
    oracle.problem.warm_up(plan.jobs)?;
    if let Some(program) = oracle.program() {
        program.program.warm_up(plan.jobs)?;
    }

    let outcome = search(oracle, stored, blocks, plan, &progress);
    let triage = Triage {
        oracle,
        jobs: session.jobs,
        progress: &progress,
    };
    for conclusion in triage.conclude(outcome.ledger, &mut run.remarks) {
        add_conclusion(oracle.problem, session, conclusion, &mut run);
    }
    run.remarks.extend(oracle.remarks());
    Ok(Run {
        cases: outcome.tally.generated,
        stored: outcome.tally.stored,
        skipped: outcome.tally.skipped,
        seconds: outcome.elapsed.as_secs_f64(),
        interrupted: interrupt::requested(),
        error: outcome.error.map(|error| format!("{error:#}")),
        ..run
    })
}

fn add_conclusion<P: Problem>(
    problem: &P,
    session: &Session,
    conclusion: Conclusion<P::Case>,
    run: &mut Run,
) {
    let Conclusion {
        shrunk,
        cause,
        clues,
    } = conclusion;
    let (case, failure) = (&shrunk.witness.case, &shrunk.witness.failure);
    let arguments = problem.arguments();
    let source = (!arguments.is_empty()).then(|| Source {
        arguments,
        one_answer: problem.has_one_answer(),
    });
    let entry = Entry {
        problem: problem.name(),
        source,
        input: &case.to_string(),
        answer: &failure.expected,
    };
    let sighting = Sighting {
        subject: &session.label,
        kind: failure.kind(),
        detail: &failure.detail,
        seed: run.seed,
    };
    let saved = session.corpus.save(entry, &sighting);
    if let Err(error) = &saved {
        run.remarks.push(format!("{error:#}"));
    }

    let explanation = cause
        .zip(problem.rules())
        .map(|(cause, rules)| Explanation {
            does: cause.suspect.does,
            rule: cause.suspect.rule,
            explains: cause.explains,
            parting: Parting::find(rules, cause.suspect, case),
        });
    let mut finding = session.finding(problem, shrunk.witness, saved.ok().as_deref());
    finding.diagnosis = cause.map(|cause| cause.suspect.name);
    finding.shrinking = Some(Shrinking {
        from_numbers: shrunk.from,
        proven_smallest: shrunk.minimality == Minimality::Proven,
        cut_short: shrunk.minimality == Minimality::CutShort,
    });
    (finding.explanation, finding.clues) = (explanation, clues);
    run.add(finding, session.strict);
}
