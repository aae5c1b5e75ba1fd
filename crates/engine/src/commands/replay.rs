//! `replay`: runs saved inputs again, and writes nothing.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sharkfuzz_describe::{InputError, counted};

use super::session::{Choice, Session};
use crate::case::{Case, FileOrigin};
use crate::corpus::{DEEPEST, Record, Source, is_input, is_same_problem, sorted_files};
use crate::finding::Finding;
use crate::input::file::{self, answer_beside, is_artifact};
use crate::judge::Ask;
use crate::judge::helpers::audit_helpers;
use crate::oracle::Oracle;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::report::Run;
use crate::schedule::budget::Budget;
use crate::search::{Plan, SearchContext, Tally, search};
use crate::system::interrupt::{self, Interrupted};
use crate::system::{clock, parallel};
use crate::text::{clip, one_line};
use crate::verdict::Failure;
use crate::verdict::compare::Rules;

/// A file to replay.
pub struct InputFile {
    pub path: PathBuf,
    /// Whether the user named the file itself, and not just a folder that holds it.
    pub is_named: bool,
}

/// The wanted files in a folder and in those below it, in order.
pub fn files_under(folder: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let (mut files, mut pending) = (Vec::new(), vec![(folder.to_owned(), 0)]);
    while let Some((path, depth)) = pending.pop() {
        if path.is_dir() && depth < DEEPEST {
            let entries = sorted_files(&path)?.into_iter().rev();
            pending.extend(entries.map(|it| (it, depth + 1)));
        } else if is_wanted(&path) {
            files.push(path);
        }
    }
    Ok(files)
}

/// The files among `paths`, and the inputs and libFuzzer artifacts in the folders among them.
pub fn collect_inputs(paths: &[PathBuf]) -> Result<Vec<InputFile>> {
    let mut inputs = Vec::new();
    for path in paths {
        if path.is_dir() {
            let found = files_under(path, &|it| is_input(it) || is_artifact(it))?;
            let is_named = false;
            inputs.extend(found.into_iter().map(|path| InputFile { path, is_named }));
            continue;
        }
        path.metadata()
            .with_context(|| format!("cannot read {}", path.display()))?;
        // Any file of an entry stands for the entry, since a shell's `*` lists all three.
        let is_companion =
            (path.extension()).is_some_and(|it| it == "out" || it == "ans" || it == "json");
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

/// What the replay of one input came to.
pub(super) struct Replayed {
    pub(super) case: Case,
    pub(super) failure: Option<Failure>,
    tally: Tally,
    remark: Option<String>,
}

/// Replays each input in a search of its own, so that no verdict depends on the other inputs.
pub fn replay(problem: &Problem, session: &Session, files: &[InputFile]) -> Result<Run> {
    let (oracle, progress) = (session.oracle(problem)?, session.progress(problem));
    let has_answer = |it: &InputFile| answer_beside(&it.path).is_some();
    if !files.iter().any(has_answer) {
        problem.check_answers()?;
    }
    progress.doing("replaying");
    let started = clock::now();
    // The outer error means a bad file. The inner error is the fault of a helper or of the system.
    let results = parallel::map(files, session.jobs, |InputFile { path, .. }| {
        ensure!(!interrupt::requested(), Interrupted);
        let case = match file::read_or_decode(problem.format(), path) {
            Err(error) if !error.is::<InputError>() && !error.is::<io::Error>() => {
                return Ok(Err(error));
            }
            case => file::with_answer(problem.format(), case?, path, FileOrigin::User)?,
        };
        match search_one(&oracle, case) {
            Ok(replayed) => check_stored_answer(&oracle, session, replayed).map(Ok),
            Err(error) => Ok(Err(error)),
        }
    });

    let (mut tally, mut findings) = (Tally::new(&problem.inputs), Vec::new());
    let (mut errors, mut troubles, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
    let (mut passes, mut right_passes) = (Vec::new(), Vec::new());
    for (file, result) in files.iter().zip(results) {
        match result {
            Ok(Ok(replayed)) => {
                let Replayed { case, failure, .. } = replayed;
                if failure.as_ref().is_none_or(|it| it.identity.is_note) {
                    passes.push(case.clone());
                    right_passes.extend((replayed.tally.unchecked == 0).then(|| case.clone()));
                }
                if let Some(mut failure) = failure {
                    oracle.harmless.revise(&mut failure);
                    let path = file.path.display().to_string();
                    findings.push(Finding::as_given(case, failure, Some(path)));
                }
                remarks.extend(replayed.remark);
                tally.merge(replayed.tally);
            }
            Err(error) | Ok(Err(error)) if error.is::<Interrupted>() => {}
            Err(error) => errors.push(format!("{error:#}")),
            Ok(Err(error)) => troubles.push(format!("{error:#}")),
        }
    }
    troubles.extend(audit_helpers(
        &oracle,
        &mut findings,
        &passes,
        &right_passes,
    ));
    errors.extend(first_of(troubles));
    let mut run = session.start_run(problem, &tally);
    for finding in findings {
        session.add(problem, finding, &mut run);
    }
    session.add_assumptions(&oracle, &mut run);
    run.caveats.retain(|_| run.findings.is_empty());
    run.seconds = clock::since(started).as_secs_f64();
    run.interrupted = interrupt::requested();
    run.remarks.extend(first_of(remarks));
    run.remarks.extend(oracle.remarks(&[]));
    run.error = (!errors.is_empty()).then(|| errors.join("\n"));
    Ok(run)
}

/// The first message and a count of the others, which most likely have the same cause.
fn first_of(messages: Vec<String>) -> Option<String> {
    let (count, first) = (messages.len() as u64, messages.into_iter().next()?);
    Some(match count {
        1 => first,
        _ => format!(
            "{first}\n(and so on for {})",
            counted(count - 1, "more input")
        ),
    })
}

/// Gives the gravest failure that a search of this one case finds.
pub(super) fn search_one(oracle: &Oracle<'_>, case: Case) -> Result<Replayed> {
    let plan = Plan {
        cases: Some(1),
        jobs: 1,
        is_replay: true,
        ..Plan::default()
    };
    let progress = Progress::hidden();
    let context = SearchContext {
        oracle,
        plan: &plan,
        budget: Budget::start(None),
        progress: &progress,
        guide: None,
        on_failures: &|_| {},
    };
    let mut outcome = search(context, &[], &case);
    outcome.error.map_or(Ok(()), Err)?;
    let mut failure = None;
    let gravest = outcome.retained.identities().min();
    if let Some(bucket) = gravest.and_then(|it| outcome.retained.bucket(it)) {
        oracle.locate(&case, failure.insert(bucket.confirmed.failure.clone()))?;
    } else if let Some(timed) = outcome.retained.timed.pop() {
        // A large hang is shrunk to tell it from a slow run, so the finding holds another input's
        // answer.
        let answer = oracle.reference.answer(&case, Ask::Known)?;
        failure = Some(timed.failure.with_expected(answer));
        // A case that never ended was counted as skipped, but it now has a verdict.
        outcome.tally.generated += std::mem::take(&mut outcome.tally.skipped);
    }
    ensure!(failure.is_some() || !interrupt::requested(), Interrupted);
    Ok(Replayed {
        case,
        failure,
        tally: outcome.tally,
        remark: None,
    })
}

/// Compares the answer beside an input with the right answer. That is how a problem's own solvers
/// are checked, but it is never a reason to blame the user's subject.
fn check_stored_answer(
    oracle: &Oracle<'_>,
    session: &Session,
    mut replayed: Replayed,
) -> Result<Replayed> {
    let (problem, case) = (oracle.problem, &replayed.case);
    let Some((file, stored)) = case.file().and_then(|it| Some((it, it.answer.as_ref()?))) else {
        return Ok(replayed);
    };
    let right = oracle.reference.answer(case, Ask::Known)?;
    let Some(right) =
        right.filter(|right| !problem.comparison.agrees_with_stored(case, right, stored))
    else {
        return Ok(replayed);
    };
    let [shown, wanted] = [stored, &right].map(|answer| clip(&one_line(answer), 60));
    let path = answer_beside(&file.path).unwrap_or_default();
    let path = path.display();
    let message = format!("{path} holds {shown}, but the right answer is {wanted}");
    if matches!(session.choice, Choice::Solver(_)) {
        let mut failure = Failure::wrong_answer(Rules::default(), stored, &right, &right);
        failure.detail += " by the stored answer";
        replayed.failure.get_or_insert(failure);
    } else if let Some(record) = Record::beside(&file.path)?.filter(|it| it.source.is_some()) {
        let advice = match record.is_of(problem.source.as_ref()) {
            Some(true) => "the next `stress` brings it up to date",
            _ => "it may be of another problem",
        };
        replayed.remark = Some(format!("{message}; {advice}"));
    } else {
        bail!(message);
    }
    Ok(replayed)
}

/// From a folder of several problems, such as a whole corpus, takes those of the wanted one.
/// `problem_of` gives the name and the source of an input's problem, if they are known.
pub fn without_other_problems(
    inputs: Vec<InputFile>,
    wanted: &Problem,
    problem_of: impl Fn(&InputFile) -> Result<Option<(String, Option<Source>)>>,
) -> Result<Vec<InputFile>> {
    let is_wanted = |(name, source): (String, Option<Source>)| {
        name == wanted.name
            && is_same_problem(source.as_ref(), wanted.source.as_ref()) != Some(false)
    };
    let marks = inputs
        .iter()
        .map(|input| Ok(problem_of(input)?.map(is_wanted)));
    let marks: Vec<Option<bool>> = marks.collect::<Result<_>>()?;
    let has_wanted = marks.contains(&Some(true));
    let kept = (inputs.into_iter().zip(marks))
        .filter(|(input, mark)| !has_wanted || input.is_named || *mark != Some(false));
    Ok(kept.map(|(input, _)| input).collect())
}
