//! `gen`: prints one input, or writes inputs with their answers.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::case::Case;
use crate::corpus::sorted_files;
use crate::input::{BLOCK, DEFAULT_PROFILE};
use crate::judge::Ask;
use crate::problem::Problem;
use crate::system::interrupt::Cancellation;
use crate::system::{parallel, save};

#[derive(clap::Args)]
pub struct Generate {
    /// Seed of the cases [default: random, and printed on stderr]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The kind of case [default: mixed]
    #[arg(long, value_name = "P")]
    profile: Option<String>,
    /// How many .in/.out pairs to write
    #[arg(long, value_name = "N", requires = "out", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// The folder to write them in
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Generates the same cases that `stress` starts with, given the same seed and profile.
pub fn generate(problem: &Problem, request: &Generate) -> Result<()> {
    let profile = checked_profile(problem, request.profile.as_deref())?;
    let seed = request.seed.unwrap_or_else(random_seed);
    let (inputs, count) = (&problem.inputs, request.count.unwrap_or(1));
    if request.seed.is_none() {
        _ = writeln!(io::stderr(), "seed {seed}");
    }
    let Some(folder) = &request.out else {
        let first = inputs.block(profile, seed, 0).next();
        let case = first.context("no case was generated")??;
        return Ok(io::stdout().write_all(case.text().as_bytes())?);
    };

    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let (width, cancellation) = (count.to_string().len(), Cancellation::start());
    let path = |number: u64, extension: &str| folder.join(format!("{number:0width$}.{extension}"));
    let is_taken = |name: &PathBuf| {
        let number = name.file_stem().and_then(|it| it.to_str()?.parse().ok());
        number.is_some_and(|it| {
            (1..=count).contains(&it) && [path(it, "in"), path(it, "out")].contains(name)
        })
    };
    if let Some(taken) = sorted_files(folder)?.into_iter().find(is_taken) {
        bail!(
            "{} exists, and gen writes over no file; delete it, or name another folder",
            taken.display()
        );
    }
    let write = |number: u64, case: &Case| {
        let Some(reference) = problem
            .reference
            .as_ref()
            .filter(|_| problem.stores_answers)
        else {
            return save::create(&path(number, "in"), &*case.text());
        };
        let answer = reference.answer(case, Ask::InFull)?.with_context(|| {
            format!("the right program cannot answer case {number}; raise --timeout, cap the sizes with --max, or write only inputs with --no-ref")
        })?;
        save::create(&path(number, "out"), &answer)?;
        save::create(&path(number, "in"), &*case.text())
    };
    if problem.reference.is_none() && problem.needs_answers {
        _ = writeln!(
            io::stderr(),
            "there is no right program, so only inputs are written"
        );
    }
    let (blocks, stride) = (count.div_ceil(BLOCK), parallel::all_cores());
    let workers: Vec<u64> = (0..stride as u64).collect();
    let results = parallel::map(&workers, stride, |&worker| {
        for block in (worker..blocks).step_by(stride) {
            let numbers = block * BLOCK + 1..=count;
            for (number, case) in numbers.zip(inputs.block(profile, seed, block)) {
                cancellation.check()?;
                write(number, &case?)?;
            }
        }
        Ok(())
    });
    results.into_iter().collect()
}

pub(super) fn checked_profile<'a>(problem: &Problem, profile: Option<&'a str>) -> Result<&'a str> {
    let profile = profile.unwrap_or(DEFAULT_PROFILE);
    let known = problem.inputs.profiles();
    ensure!(
        known.contains(&profile),
        "{} has no profile `{profile}`; it has {}",
        problem.name,
        known.join(", ")
    );
    Ok(profile)
}

/// A seed that is short enough to type again, and exact in any JSON reader.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}
