//! `replay`: runs saved inputs again, and writes nothing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::session::{Choice, Session};
use crate::case::Case;
use crate::corpus::{is_input, sorted_files};
use crate::input::file::{self, is_artifact};
use crate::interrupt::{self, Interrupted};
use crate::oracle::Oracle;
use crate::parallel;
use crate::problem::Problem;
use crate::report::{Finding, Run};
use crate::search::{Plan, search};
use crate::text::{clip, one_line};
use crate::verdict::{Failure, Witness};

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

pub(crate) fn replay(problem: &Problem, session: &Session, files: &[InputFile]) -> Result<Run> {
    let (oracle, progress) = (session.oracle(problem)?, session.progress(problem));
    progress.doing("replaying");
    let read = parallel::map(files, session.jobs, |file| {
        ensure!(!interrupt::requested(), Interrupted);
        let case = file::read_or_decode(&*problem.inputs, &file.path)?;
        Ok((
            check_stored_answer(&oracle, session, &case, &file.path)?,
            case,
        ))
    });
    let cases: Vec<Case> = read.iter().flatten().map(|it| it.1.clone()).collect();
    let plan = Plan {
        cases: Some(0),
        each: true,
        ..session.plan()
    };
    let mut outcome = search(
        &oracle,
        &cases,
        &|_| Box::new(std::iter::empty()),
        &plan,
        &progress,
    );

    let mut run = Run {
        cases: outcome.stored,
        stored: 0,
        ..session.summary(problem, &outcome)
    };
    let (mut positions, mut errors) = (-(cases.len() as i64).., Vec::new());
    for (file, read) in files.iter().zip(read) {
        let failed = read.and_then(|(by_stored_answer, case)| {
            let result = positions
                .next()
                .and_then(|it| outcome.samples.each.remove(&it));
            Ok(result
                .transpose()?
                .or(by_stored_answer.map(|failure| Witness { case, failure })))
        });
        match failed {
            Ok(Some(witness)) => run.add(
                Finding::new(witness, Some(&file.path), None),
                session.strict,
            ),
            Err(error) if !error.is::<Interrupted>() => errors.push(format!("{error:#}")),
            _ => {}
        }
    }
    run.remarks = oracle.remarks(&[]);
    run.error = (!errors.is_empty()).then(|| errors.join("\n"));
    Ok(run)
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
