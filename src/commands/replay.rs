//! `replay`: runs saved inputs again, and writes nothing.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::{Session, files, rules_for};
use crate::corpus::{is_input, sorted_files};
use crate::interrupt::{self, Interrupted};
use crate::oracle::{Oracle, ProgramOracle};
use crate::problem::Problem;
use crate::program::Mode;
use crate::progress::Progress;
use crate::report::Run;
use crate::verdict::{Failure, Kind, Verdict, Witness, clip, one_line, same_tokens};
use crate::{overtime, parallel, triage};

/// Folders are searched no deeper than this, which also ends a loop of links.
const DEEPEST: usize = 8;

/// A file to replay.
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    /// Whether it was named by itself, and not just found in a folder.
    pub(crate) is_named: bool,
}

/// The files among `paths`, and the inputs and libFuzzer artifacts in the folders among them.
pub(crate) fn collect_inputs(paths: &[PathBuf]) -> Result<Vec<Input>> {
    fn walk(folder: &Path, depth: usize, inputs: &mut Vec<Input>) -> Result<()> {
        for path in sorted_files(folder)? {
            if path.is_dir() && depth < DEEPEST {
                walk(&path, depth + 1, inputs)?;
            } else if is_input(&path) || is_artifact(&path) {
                inputs.push(Input {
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
            inputs.push(Input {
                path,
                is_named: true,
            });
        }
    }
    Ok(inputs)
}

/// Any bytes decode to a case, so only libFuzzer's names for its files can tell them from a
/// mistyped input: a SHA-1, alone or after one of its prefixes.
fn is_artifact(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let prefixes = [
        "crash-",
        "timeout-",
        "oom-",
        "leak-",
        "slow-unit-",
        "minimized-from-",
    ];
    let is_hash = name.len() == 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    path.extension().is_none()
        && (is_hash
            || prefixes.iter().any(|prefix| {
                name.strip_prefix(prefix)
                    .is_some_and(|hash| hash.len() == 40)
            }))
}

/// Reads an input file or a libFuzzer artifact.
pub(super) fn read_case<P: Problem>(problem: &P, path: &Path) -> Result<P::Case> {
    if !is_artifact(path) {
        return files::read(problem, path);
    }
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(problem.input_limit()).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(rules_for(problem, "a libFuzzer artifact")?.decode(&bytes))
}

pub(super) fn replay<P: Problem>(problem: &P, session: &Session, inputs: &[Input]) -> Result<Run> {
    let oracle = session.oracle(problem)?;
    let mut run = session.empty_run(problem);
    let progress = Progress::new(&format!("{} {}", run.problem, run.subject));
    progress.doing("replaying");
    let started = Instant::now();
    let results = parallel::map(inputs, session.jobs, |input| {
        ensure!(!interrupt::requested(), Interrupted);
        let case = read_case(problem, &input.path)?;
        Ok((judge(&oracle, &case, &input.path)?, case))
    });
    run.seconds = started.elapsed().as_secs_f64();

    let mut errors = Vec::new();
    for (input, result) in inputs.iter().zip(results) {
        match result {
            Err(error) if error.is::<Interrupted>() => {}
            Err(error) => errors.push(format!("{error:#}")),
            Ok((Verdict::Skipped, _)) => run.skipped += 1,
            Ok((Verdict::Pass, _)) => run.cases += 1,
            Ok((Verdict::Fail(failure), case)) => {
                run.cases += 1;
                let mut finding = session.finding(
                    problem,
                    Witness {
                        case,
                        failure: *failure,
                    },
                    Some(&input.path),
                );
                finding.replay = None;
                run.add(finding, session.strict);
            }
        }
    }
    run.remarks = oracle.remarks();
    Ok(Run {
        interrupted: interrupt::requested(),
        error: (!errors.is_empty()).then(|| errors.join("\n")),
        ..run
    })
}

fn judge<P: Problem>(oracle: &Oracle<'_, P>, case: &P::Case, path: &Path) -> Result<Verdict> {
    let verdict = match oracle.program() {
        Some(program) => judge_program(oracle, program, case)?,
        None => oracle.confirm(case, &oracle.judge(case)?)?,
    };
    let answer_path = path.with_extension("out");
    if !answer_path.is_file()
        || answer_path == path
        || (oracle.program().is_none() && verdict.failure().is_some())
    {
        return Ok(verdict);
    }
    let stored = files::load(&answer_path, oracle.problem.input_limit())?;
    let stored = stored.as_str();
    let Some(right) = oracle.problem.answer(case)? else {
        return Ok(verdict);
    };
    if same_tokens(&right, stored) || oracle.problem.accepts(case, &right, stored)? {
        return Ok(verdict);
    }
    // A stored answer is how the solvers themselves are checked, but never a reason to blame a program.
    let [shown, wanted] = [stored, &right].map(|answer| clip(&one_line(answer), 60));
    ensure!(
        oracle.program().is_none(),
        "{} holds {shown}, but the right answer is {wanted}",
        answer_path.display()
    );
    let mut failure = Failure::wrong_answer(stored, &right, &right);
    failure.detail += " by the stored answer";
    Ok(failure.into())
}

/// The same verdict as a search would reach, in fresh processes.
fn judge_program<P: Problem>(
    oracle: &Oracle<'_, P>,
    program: &ProgramOracle<'_, P>,
    case: &P::Case,
) -> Result<Verdict> {
    let patience = overtime::patience(program);
    let mut verdict = program.run(case, Mode::Fresh, patience)?.verdict;
    if verdict.is(Kind::Timeout) {
        let inquiry = overtime::examine(
            oracle.problem,
            program,
            case,
            patience,
            overtime::Goal::Verdict,
        )?;
        if let Some(shrunk) = inquiry.result {
            let expected = oracle.problem.answer(case)?.unwrap_or_default();
            return Ok(Failure {
                expected,
                ..shrunk.witness.failure
            }
            .into());
        }
        verdict = inquiry.verdict;
    }
    if verdict.failure().is_some() {
        verdict = oracle.confirm(case, &verdict)?;
    }
    match &mut verdict {
        Verdict::Fail(failure) => triage::locate(program, case, failure)?,
        Verdict::Pass if program.program.has_sanitizer(true) => return program.sanitize(case),
        _ => {}
    }
    Ok(verdict)
}
