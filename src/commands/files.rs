//! `gen`, `solve` and `validate`: the commands that test nothing.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use sharkfuzz_problems::Text;

use super::{checked_profile, rules_for};
use crate::interrupt::Watch;
use crate::parallel;
use crate::problem::{BLOCK, Problem};

/// Reads a file, or stdin for `-`.
pub(crate) fn load(file: &Path, limit: u64) -> Result<Text> {
    let loaded = if file == Path::new("-") {
        Text::read_from("stdin", io::stdin().lock(), limit)
    } else {
        Text::load(file, limit)
    };
    Ok(loaded.with_context(|| format!("cannot read {}", file.display()))??)
}

pub(super) fn read<P: Problem>(problem: &P, file: &Path) -> Result<P::Case> {
    problem.read(&load(file, problem.input_limit())?)
}

pub(super) fn check_reader(problem: &impl Problem, text: &Text) {
    let Ok(case) = problem.read(text) else { return };
    let printed = case.to_string();
    let again = Text::decode("printed", printed.as_bytes())
        .ok()
        .and_then(|text| problem.read(&text).ok());
    assert_eq!(again.map(|case| case.to_string()).as_ref(), Some(&printed));
    let numbers = |text: &str| -> Vec<Option<i64>> {
        text.split_whitespace()
            .map(|word| word.replace('\u{2212}', "-").parse().ok())
            .collect()
    };
    assert_eq!(numbers(&printed), numbers(text.as_str()));
}

fn right_answer<P: Problem>(problem: &P, case: &P::Case) -> Result<String> {
    problem
        .answer(case)?
        .context("the right program ran out of time; --timeout gives it more")
}

pub(super) fn solve<P: Problem>(problem: &P, file: &Path, solver: Option<&str>) -> Result<String> {
    let solver = solver
        .map(|name| rules_for(problem, "--solver")?.solver(name))
        .transpose()?;
    let case = read(problem, file)?;
    match solver {
        Some(solver) => solver
            .output(&case)
            .map_err(|panic| anyhow!("{}: the solver panicked: {panic}", file.display())),
        None => right_answer(problem, &case),
    }
}

pub(crate) struct Generate {
    pub(crate) seed: u64,
    pub(crate) profile: Option<String>,
    /// How many pairs to write, and where. Without it, one case goes to stdout.
    pub(crate) pairs: Option<(u64, PathBuf)>,
    pub(crate) jobs: usize,
}

/// The cases are the first ones that `stress` makes from the same seed and profile.
pub(super) fn generate<P: Problem>(problem: &P, request: &Generate) -> Result<()> {
    let profile = checked_profile(problem, request.profile.as_deref())?;
    let Some((count, folder)) = &request.pairs else {
        let case = problem
            .block(profile, request.seed, 0)
            .next()
            .context("no case was generated")??;
        return Ok(io::stdout().write_all(case.to_string().as_bytes())?);
    };

    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let (width, watch) = (count.to_string().len(), Watch::start());
    let write = |number: u64, extension: &str, text: &str| {
        let path = folder.join(format!("{number:0width$}.{extension}"));
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))
    };
    let (blocks, stride) = (count.div_ceil(BLOCK), request.jobs);
    let workers: Vec<u64> = (0..stride as u64).collect();
    let results = parallel::map(&workers, stride, |&worker| {
        for block in (worker..blocks).step_by(stride) {
            for (number, case) in
                (block * BLOCK + 1..=*count).zip(problem.block(profile, request.seed, block))
            {
                watch.check()?;
                let case = case?;
                write(number, "out", &right_answer(problem, &case)?)?;
                write(number, "in", &case.to_string())?;
            }
        }
        Ok(())
    });
    results.into_iter().collect()
}
