//! `verify`: runs every legal input up to a bound.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use sharkfuzz_describe::{Bound, Rng, Space, counted, grouped};

use super::session::Session;
use crate::input::described::Described;
use crate::input::source::Blocks;
use crate::input::{BLOCK, Cases};
use crate::judge::Ask;
use crate::judge::hash_seeds::HASH_SEEDS;
use crate::oracle::Oracle;
use crate::problem::Problem;
use crate::report::Run;
use crate::search::Plan;

/// The default bound has at most this many inputs, and for a program about this much time.
const DEFAULT_INPUTS: u128 = 250_000;
const DEFAULT_TIME: Duration = Duration::from_secs(6);
/// The most inputs for a function and for a program. More would take days.
const MOST_CALLS: u128 = 100_000_000_000;
const MOST_RUNS: u128 = 1_000_000_000;
/// The limits among which the default bound is chosen.
const MOST_DEFAULT_NUMBERS: usize = 32;
const DEFAULT_CELLS: [u64; 8] = [0, 1, 2, 10, 100, 1000, 10_000, 100_000];

#[derive(clap::Args, Clone, Copy)]
pub struct Bounds {
    /// The most numbers in an input [default: what ends within seconds]
    #[arg(long, value_name = "T")]
    max_numbers: Option<usize>,
    /// The greatest value of a cell; of a description, the greatest absolute value of a number that is not a size [default: with --max-numbers, the statement's limit]
    #[arg(long, value_name = "V")]
    max_cell: Option<u64>,
    /// Stop at the first finding
    #[arg(long)]
    first: bool,
}

pub fn verify(problem: &Problem, session: &Session, request: Bounds) -> Result<Run> {
    let described = problem.inputs.described().with_context(|| {
        format!(
            "verify needs a built-in problem or a description of the input, and {} has no `input`",
            problem.name
        )
    })?;
    problem.check_answers()?;
    let oracle = session.oracle(problem)?;
    let bound = match request.max_numbers {
        Some(numbers) => Bound {
            numbers,
            cell: request.max_cell,
            size: None,
        },
        None => {
            let affordable = affordable(&oracle, described, session.jobs)?;
            default_bound(described, request.max_cell, affordable)
        }
    };
    let most = match oracle.subject().is_function() {
        true => MOST_CALLS,
        false => MOST_RUNS,
    };
    let space = described.enumerate(bound, most);
    let limits = &space.limits;
    check_size(problem, &space, most)?;
    anstream::eprintln!(
        "verifying {}: all with {limits}",
        counted(space.count as u64, "input")
    );

    let rejected = AtomicU64::new(0);
    let legal = |index: u64| {
        let case = (space.get)(index).map_or(Ok(None), |it| described.admitted(it))?;
        if case.is_none() {
            rejected.fetch_add(1, Relaxed);
        }
        Ok(case)
    };
    let blocks = |number: u64| -> Cases<'_> {
        // A search that starts over asks for block 0 again, and must not count a rejection twice.
        if number == 0 {
            rejected.store(0, Relaxed);
        }
        let indices = number * BLOCK..(space.count as u64).min((number + 1) * BLOCK);
        Box::new(indices.filter_map(|index| legal(index).transpose()))
    };
    let plan = Plan {
        cases: Some(space.count as u64),
        first: request.first,
        ..session.plan()
    };
    let source = Blocks(&blocks);
    let (mut run, _) = session.find_failures(&oracle, &[], &source, None, &plan, None)?;
    if !run.findings.is_empty() || run.interrupted {
        return Ok(run);
    }
    let (rejected, compared) = (rejected.load(Relaxed), run.cases - run.reach.unchecked);
    if !problem.needs_answers && u128::from(run.cases + rejected) == space.count {
        let remark =
            format!("every legal input with {limits} was run, but a proof needs right answers");
        run.remarks.push(remark);
        return Ok(run);
    }
    if run.error.is_some() || compared == 0 || u128::from(compared + rejected) != space.count {
        run.error.get_or_insert_with(|| {
            "some inputs could not be compared, so nothing is proved".into()
        });
        return Ok(run);
    }
    if oracle.hash_seeds.may_matter() {
        for block in 0..(space.count as u64).div_ceil(BLOCK) {
            let cases = blocks(block).collect::<Result<Vec<_>>>()?;
            let (seeds, limit) = (&oracle.hash_seeds, oracle.timer.timeout);
            if let Some(found) = seeds.first_failure(&cases, Duration::MAX, limit, session.jobs)? {
                run.findings = session.test_case(problem, &found.case)?.findings;
                let error = "its answers vary from run to run, so nothing is proved";
                run.error = run.findings.is_empty().then(|| error.into());
                return Ok(run);
            }
        }
        run.remarks.push(format!(
            "each input was also run under {HASH_SEEDS} other hash seeds"
        ));
    }
    run.proved = Some(limits.clone());
    if rejected > 0 {
        let remark = format!(
            "the validator rejected the other {} inputs",
            grouped(rejected)
        );
        run.remarks.push(remark);
    }
    if oracle.subject().is_warm() {
        let remark =
            "the program was kept warm, and a sample was run afresh; --isolate runs all afresh";
        run.remarks.push(remark.into());
    }
    Ok(run)
}

fn check_size(problem: &Problem, space: &Space<'_>, most: u128) -> Result<()> {
    let limits = &space.limits;
    let advice = match limits.is_absolute {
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
        "{count} inputs have {limits}, and the limit is {}; {advice}",
        grouped(most)
    );
    ensure!(
        space.is_complete,
        "the inputs with {limits} take too long to count; {advice}"
    );
    ensure!(
        space.count > 0,
        "no legal input of {} has {limits}",
        problem.name
    );
    Ok(())
}

/// How many inputs the subject gets through in a few seconds.
fn affordable(oracle: &Oracle<'_>, described: &Described, jobs: usize) -> Result<u128> {
    if oracle.subject().is_function() {
        return Ok(DEFAULT_INPUTS);
    }
    oracle.problem.warm_up(1)?;
    oracle.subject().warm_up(1)?;
    let (started, mut rng, mut runs) = (Instant::now(), Rng::new(0, 0), 0);
    while started.elapsed() < Duration::from_millis(200) {
        oracle.judge(&described.draw_least(&mut rng)?, Ask::Limited)?;
        runs += 1;
    }
    let in_time =
        runs.max(1) * jobs as u128 * DEFAULT_TIME.as_micros() / started.elapsed().as_micros();
    let runs_each = 1 + u128::from(oracle.hash_seeds.may_matter()) * u128::from(HASH_SEEDS);
    Ok((in_time / runs_each).min(DEFAULT_INPUTS))
}

/// The bound with the most inputs that are affordable, or failing that the one with the fewest.
fn default_bound(described: &Described, max_cell: Option<u64>, affordable: u128) -> Bound {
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
            let space = described.enumerate(bound, affordable);
            is_limit |= space.limits.max_cell.is_some();
            if space.count > affordable || !space.is_complete {
                ranked.push(((2, space.count.max(affordable)), bound));
                // A higher limit on the cells only adds inputs, so later rounds need not try more
                // numbers.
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
    let best = ranked.iter().min_by_key(|it| (it.0, it.1.numbers));
    let widest = Bound {
        numbers: MOST_DEFAULT_NUMBERS,
        cell: max_cell,
        size: None,
    };
    best.map_or(widest, |it| it.1)
}
