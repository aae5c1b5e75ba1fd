//! `solve`: the right answer, or a solver's.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::input::file;
use crate::judge::Ask;
use crate::problem::Problem;
use crate::subject::execution::{End, Mode};

pub fn solve(problem: &Problem, path: &Path, solver: Option<&str>) -> Result<String> {
    let solver = solver.map(|name| problem.solver(name)).transpose()?;
    let case = file::read(problem.format(), path)?;
    let Some(solver) = solver else {
        let answer = problem.reference()?.answer(&case, Ask::InFull)?;
        return answer.context(
            "the right program ran out of time, memory or stack; see --timeout and --memory",
        );
    };
    let subject = solver.judge.subject();
    let run = subject.run(&case, Mode::Fastest, Duration::MAX, usize::MAX)?;
    ensure!(
        run.end == End::Finished,
        "{}: the solver panicked: {}",
        path.display(),
        run.stderr_tail
    );
    Ok(run.stdout.head)
}
