//! `replay`: runs saved inputs again, and writes nothing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::session::{Choice, Session};
use crate::case::Case;
use crate::clock;
use crate::corpus::{is_input, sorted_files};
use crate::input::file::{self, is_artifact};
use crate::input::only;
use crate::interrupt::{self, Interrupted};
use crate::oracle::Oracle;
use crate::parallel;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::report::{Finding, Run};
use crate::search::{Plan, search};
use crate::text::{clip, one_line};
use crate::verdict::{Failure, Verdict};

/// Folders are searched no deeper than this, which also ends a loop of links.
const DEEPEST: usize = 8;

/// A file to replay.
pub(crate) struct InputFile {
    pub(crate) path: PathBuf,
    /// Whether it was named by itself, and not just found in a folder.
    pub(crate) is_named: bool,
}

/// The files among `paths`, and the inputs and libFuzzer artifacts in the folders among them.
pub(crate) fn collect_inputs(paths: &[PathBuf]) -> Result<Vec<InputFile>> {
    fn walk(folder: &Path, depth: usize, inputs: &mut Vec<InputFile>) -> Result<()> {
        for path in sorted_files(folder)? {
            if path.is_dir() && depth < DEEPEST {
                walk(&path, depth + 1, inputs)?;
            } else if is_input(&path) || is_artifact(&path) {
                inputs.push(InputFile {
                    path,
                    is_named: false,
                });
            }
        }
        Ok(())
    }
    let mut inputs = Vec::new();
    for path in paths {
        if path.is_dir() {
            walk(path, 1, &mut inputs)?;
            continue;
        }
        path.metadata()
            .with_context(|| format!("cannot read {}", path.display()))?;
        // Any file of an entry stands for the entry, as a shell's `*` gives all three.
        let is_companion = path
            .extension()
            .is_some_and(|extension| extension == "out" || extension == "json");
        let path = Some(path.with_extension("in"))
            .filter(|input| is_companion && input.is_file())
            .unwrap_or(path.clone());
        if inputs.iter().all(|input| input.path != path) {
            inputs.push(InputFile {
                path,
                is_named: true,
            });
        }
    }
    ensure!(
        !inputs.is_empty(),
        "there is no .in file and no libFuzzer artifact in {}",
        paths[0].display()
    );
    Ok(inputs)
}

/// Each input gets a search of its own, so that its verdict owes nothing to the others.
pub(crate) fn replay(problem: &Problem, session: &Session, files: &[InputFile]) -> Result<Run> {
    let (oracle, progress) = (session.oracle(problem)?, session.progress(problem));
    progress.doing("replaying");
    let started = clock::now();
    let results = parallel::map(files, session.jobs, |file| {
        ensure!(!interrupt::requested(), Interrupted);
        let case = file::read_or_decode(&*problem.inputs, &file.path)?;
        let by_stored_answer = check_stored_answer(&oracle, session, &case, &file.path)?;
        match (verdict(&oracle, &case)?, by_stored_answer) {
            (Verdict::Pass, Some(failure)) => Ok((case, failure.into())),
            (verdict, _) => Ok((case, verdict)),
        }
    });

    let (mut run, mut errors) = (session.start_run(problem), Vec::new());
    for (file, result) in files.iter().zip(results) {
        match result {
            Ok((_, Verdict::Pass)) => run.cases += 1,
            Ok((_, Verdict::Skipped)) => run.skipped += 1,
            Ok((case, Verdict::Fail(failure))) => {
                let finding = Finding::new(&case, *failure, Some(&file.path), None);
                run.cases += 1;
                run.add(finding, session.strict);
            }
            Err(error) if error.is::<Interrupted>() => {}
            Err(error) => errors.push(format!("{error:#}")),
        }
    }
    Ok(Run {
        seconds: clock::since(started).as_secs_f64(),
        interrupted: interrupt::requested(),
        remarks: oracle.remarks(&[]),
        error: (!errors.is_empty()).then(|| errors.join("\n")),
        ..run
    })
}

/// The gravest failure that a search of this one case finds.
fn verdict(oracle: &Oracle<'_>, case: &Case) -> Result<Verdict> {
    let plan = Plan {
        cases: Some(1),
        jobs: 1,
        is_replay: true,
        ..Plan::default()
    };
    let (once, progress) = (|_| only(case) as _, Progress::hidden());
    let mut outcome = search(oracle, &[], &once, &plan, &progress);
    outcome.error.map_or(Ok(()), Err)?;
    if let Some((_, bucket)) = outcome.samples.buckets.pop_first() {
        let mut failure = bucket.confirmed.failure;
        oracle.locate(case, &mut failure)?;
        return Ok(failure.into());
    }
    if let Some(shrunk) = outcome.samples.timed.pop() {
        // A large hang is shrunk to tell it from a slow run, so its answer is that of another input.
        let mut failure = shrunk.witness.failure;
        failure.expected = oracle.reference.answer(case)?.unwrap_or_default();
        return Ok(failure.into());
    }
    ensure!(!interrupt::requested(), Interrupted);
    Ok(match outcome.generated {
        0 => Verdict::Skipped,
        _ => Verdict::Pass,
    })
}

/// Compares the `.out` beside an input with the right answer. That is how a problem's own solvers
/// are checked, but it is never a reason to blame the user's subject.
fn check_stored_answer(
    oracle: &Oracle<'_>,
    session: &Session,
    case: &Case,
    input: &Path,
) -> Result<Option<Failure>> {
    let (problem, path) = (oracle.problem, input.with_extension("out"));
    if !path.is_file() || path == input {
        return Ok(None);
    }
    let stored = file::load(&path, problem.inputs.size_limit())?;
    let (stored, Some(right)) = (stored.as_str(), oracle.reference.answer(case)?) else {
        return Ok(None);
    };
    if problem.comparison.accepts(case, &right, stored)? {
        return Ok(None);
    }
    let [shown, wanted] = [stored, &right].map(|answer| clip(&one_line(answer), 60));
    ensure!(
        matches!(session.choice, Choice::Solver(_)),
        "{} holds {shown}, but the right answer is {wanted}",
        path.display()
    );
    let mut failure = Failure::wrong_answer(stored, &right, &right);
    failure.detail += " by the stored answer";
    Ok(Some(failure))
}
