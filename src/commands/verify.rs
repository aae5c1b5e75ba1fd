//! `verify`: every legal input up to a bound.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use sharkfuzz_problems::Rng;

use super::session::Session;
use crate::input::{BLOCK, Bound, Cases, Space, Structure};
use crate::oracle::Oracle;
use crate::problem::Problem;
use crate::report::{Proof, Run};
use crate::search::Plan;
use crate::subject::Overhead;
use crate::text::{counted, grouped};

/// The default bound has at most this many inputs, and for a program about this much time.
const DEFAULT_INPUTS: u128 = 250_000;
const DEFAULT_TIME: Duration = Duration::from_secs(6);
/// More inputs than these would take days.
const MOST_CALLS: u128 = 100_000_000_000;
const MOST_RUNS: u128 = 1_000_000_000;
/// The limits among which the default bound is chosen.
const MOST_DEFAULT_NUMBERS: usize = 32;
const DEFAULT_CELLS: [u64; 8] = [0, 1, 2, 10, 100, 1000, 10_000, 100_000];

#[derive(Clone, Copy)]
pub(crate) struct Verify {
    pub(crate) max_numbers: Option<usize>,
    pub(crate) max_cell: Option<u64>,
    pub(crate) first: bool,
}

pub(crate) fn verify(problem: &Problem, session: &Session, request: Verify) -> Result<Run> {
    let structure = problem.inputs.structure().with_context(|| {
        format!(
            "verify needs a built-in problem or a description of the input, and {} has no `input`",
            problem.name
        )
    })?;
    let oracle = session.oracle(problem)?;
    let bound = match request.max_numbers {
        Some(numbers) => Bound {
            numbers,
            cell: request.max_cell,
            size: None,
        },
        None => default_bound(
            structure,
            request.max_cell,
            affordable(&oracle, structure, session.jobs)?,
        ),
    };
    let most = match oracle.subject().overhead() {
        Overhead::Call => MOST_CALLS,
        _ => MOST_RUNS,
    };
    let space = structure.enumerate(bound, most);
    let proof = Proof {
        max_numbers: bound.numbers,
        max_cell: space.limits.cell,
        is_absolute: space.limits.is_absolute,
        max: space.limits.fields.clone(),
    };
    check_size(problem, &space, &proof, most)?;
    anstream::eprintln!(
        "verifying {}: all with {proof}",
        counted(space.count as u64, "input")
    );

    let legal = |index: u64| {
        let case = (space.get)(index).context("an input could not be made")?;
        Ok(problem.inputs.admits(&case)?.then_some(case))
    };
    let blocks = |number: u64| -> Cases<'_> {
        let indices = number * BLOCK..(space.count as u64).min((number + 1) * BLOCK);
        Box::new(indices.filter_map(|index| legal(index).transpose()))
    };
    let plan = Plan {
        cases: Some(space.count as u64),
        first: request.first,
        ..session.plan()
    };
    let mut run = session.find_failures(&oracle, &[], &blocks, &plan, None)?;
    if !run.findings.is_empty() || run.interrupted {
        return Ok(run);
    }
    if run.error.is_some() || run.skipped > 0 || run.cases == 0 {
        run.error.get_or_insert_with(|| {
            "some inputs could not be compared, so nothing is proved".into()
        });
        return Ok(run);
    }
    run.proved = Some(proof);
    if let illegal @ 1.. = space.count - u128::from(run.cases) {
        run.remarks.push(format!(
            "the validator rejected the other {} inputs",
            grouped(illegal)
        ));
    }
    if oracle.subject().overhead() == Overhead::Warm {
        let remark =
            "the program was kept warm, and a sample was run afresh; --isolate runs all afresh";
        run.remarks.push(remark.into());
    }
    Ok(run)
}

fn check_size(problem: &Problem, space: &Space<'_>, proof: &Proof, most: u128) -> Result<()> {
    let advice = match space.limits.is_absolute {
        true => "lower --max-numbers or --max-cell, or cap a size with --max",
        false => "lower --max-numbers or --max-cell",
    };
    let count = match space.count {
        count if count > 10u128.pow(18) => "over 10^18".into(),
        count if space.is_complete => grouped(count),
        count => format!("at least {}", grouped(count)),
    };
    ensure!(
        space.count <= most,
        "{count} inputs have {proof}, and the limit is {}; {advice}",
        grouped(most)
    );
    ensure!(
        space.is_complete,
        "the inputs with {proof} take too long to count; {advice}"
    );
    ensure!(
        space.count > 0,
        "no legal input of {} has {proof}",
        problem.name
    );
    Ok(())
}

/// How many inputs the subject gets through in a few seconds.
fn affordable(oracle: &Oracle<'_>, structure: &dyn Structure, jobs: usize) -> Result<u128> {
    if oracle.subject().overhead() == Overhead::Call {
        return Ok(DEFAULT_INPUTS);
    }
    oracle.problem.warm_up(1)?;
    oracle.subject().warm_up(1)?;
    let (started, mut rng, mut runs) = (Instant::now(), Rng::new(0, 0), 0);
    while started.elapsed() < Duration::from_millis(200) {
        if let Some(case) = structure.sample(&mut rng)
            && oracle.problem.inputs.admits(&case)?
        {
            oracle.judge(&case)?;
            runs += 1;
        }
    }
    let in_time =
        runs.max(1) * jobs as u128 * DEFAULT_TIME.as_micros() / started.elapsed().as_micros();
    Ok(in_time.min(DEFAULT_INPUTS))
}

/// The bound with the most inputs that are affordable, or failing that the one with the fewest.
fn default_bound(structure: &dyn Structure, max_cell: Option<u64>, affordable: u128) -> Bound {
    let cells = match max_cell {
        Some(given) => vec![Some(given)],
        None => DEFAULT_CELLS.map(Some).into_iter().chain([None]).collect(),
    };
    let (mut ranked, mut most_numbers) = (Vec::new(), MOST_DEFAULT_NUMBERS);
    for cell in cells {
        let mut is_limit = false;
        for numbers in 1..=most_numbers {
            let bound = Bound {
                numbers,
                cell,
                size: Some(numbers),
            };
            let space = structure.enumerate(bound, affordable);
            is_limit |= space.limits.cell.is_some();
            if space.count > affordable || !space.is_complete {
                ranked.push(((2, space.count.max(affordable)), bound));
                // A higher limit on the cells can only add to them.
                most_numbers = numbers;
                break;
            }
            // Inputs of nothing but zeros prove little, however long they are.
            let rank = (u8::from(cell == Some(0)), affordable - space.count);
            ranked.extend((space.count > 0).then_some((rank, bound)));
        }
        if !is_limit {
            break;
        }
    }
    let best = ranked
        .into_iter()
        .min_by_key(|(rank, bound)| (*rank, bound.numbers));
    let widest = Bound {
        numbers: MOST_DEFAULT_NUMBERS,
        cell: max_cell,
        size: None,
    };
    best.map_or(widest, |(_, bound)| bound)
}
