//! `solve`: the right answer, or a solver's.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::case::Case;
use crate::input::file;
use crate::judge::Ask;
use crate::problem::Problem;
use crate::subject::execution::{End, Mode};

fn right_answer(problem: &Problem, case: &Case) -> Result<String> {
    let answer = problem.reference()?.answer(case, Ask::InFull)?;
    answer.context("the right program ran out of time, memory or stack; see --timeout and --memory")
}

pub fn solve(problem: &Problem, path: &Path, solver: Option<&str>) -> Result<String> {
    let solver = solver.map(|name| problem.solver(name)).transpose()?;
    let case = file::read(&*problem.inputs.format, path)?;
    let Some(solver) = solver else {
        return right_answer(problem, &case);
    };
    let run = solver
        .judge
        .subject()
        .run(&case, Mode::Fastest, Duration::MAX, usize::MAX)?;
    ensure!(
        run.end == End::Finished,
        "{}: the solver panicked: {}",
        path.display(),
        run.stderr_tail
    );
    Ok(run.stdout.head)
}
