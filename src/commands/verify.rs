//! `verify`: every legal input up to a bound.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use sharkfuzz_problems::Bound;

use super::hunt::hunt;
use super::{Session, rules_for};
use crate::oracle::Oracle;
use crate::problem::{BLOCK, Cases, Problem};
use crate::report::{Proof, Run, grouped};
use crate::rules::Rules;
use crate::search::Plan;

/// The default bound has at most this many inputs, and for a program about this much time.
const DEFAULT_INPUTS: u128 = 250_000;
const DEFAULT_TIME: Duration = Duration::from_secs(6);
/// More inputs than these would take days.
const MOST_FOR_SOLVER: u128 = 100_000_000_000;
const MOST_FOR_PROGRAM: u128 = 1_000_000_000;
/// No default bound needs more numbers than this.
const MOST_DEFAULT_NUMBERS: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Verify {
    pub(crate) max_numbers: Option<usize>,
    pub(crate) max_cell: Option<i8>,
    pub(crate) first: bool,
}

pub(super) fn verify<P: Problem>(problem: &P, session: &Session, request: Verify) -> Result<Run> {
    let rules = rules_for(problem, "verify")?;
    let oracle = session.oracle(problem)?;
    let bound = match request.max_numbers {
        Some(max_numbers) => Bound {
            max_numbers,
            max_cell: request.max_cell.unwrap_or(i8::MAX),
        },
        None => default_bound(
            rules,
            request.max_cell,
            affordable(&oracle, rules, session.jobs)?,
        ),
    };
    let space = rules.enumerate(bound);
    let binds = space.count
        < rules
            .enumerate(Bound {
                max_cell: i8::MAX,
                ..bound
            })
            .count;
    let proof = Proof {
        max_numbers: bound.max_numbers,
        max_cell: binds.then_some(bound.max_cell),
    };

    let most = if oracle.program().is_some() {
        MOST_FOR_PROGRAM
    } else {
        MOST_FOR_SOLVER
    };
    ensure!(
        space.count > 0,
        "no legal input of {} has {}",
        problem.name(),
        proof
    );
    let count = if space.count > 10u128.pow(18) {
        "over 10^18".into()
    } else {
        grouped(space.count)
    };
    ensure!(
        space.count <= most,
        "{count} inputs have {proof}, and the limit is {}; lower --max-numbers or --max-cell",
        grouped(most)
    );
    anstream::eprintln!("verifying {count} inputs: all with {proof}");

    let get = &space.get;
    let blocks = |number: u64| -> Cases<'_, P::Case> {
        Box::new((number * BLOCK..).map_while(|index| get(index).map(Ok)))
    };
    let plan = Plan {
        cases: Some(space.count as u64),
        first: request.first,
        strict: session.strict,
        jobs: session.jobs,
        ..Plan::default()
    };
    let mut run = hunt(
        &oracle,
        session,
        &[],
        &blocks,
        &plan,
        session.empty_run(problem),
    )?;
    if run.findings.is_empty() && u128::from(run.cases) == space.count {
        run.proved = Some(proof);
        if oracle.is_warm() {
            run.remarks.push(
                "the program was kept warm, and a sample was run afresh; --isolate runs all afresh"
                    .into(),
            );
        }
    } else if run.findings.is_empty() && !run.interrupted {
        run.error.get_or_insert_with(|| {
            "some inputs could not be compared, so nothing is proved".into()
        });
    }
    Ok(run)
}

/// How many inputs the subject gets through in a few seconds.
fn affordable<P: Problem>(
    oracle: &Oracle<'_, P>,
    rules: &dyn Rules<P::Case>,
    jobs: usize,
) -> Result<u128> {
    let Some(program) = oracle.program() else {
        return Ok(DEFAULT_INPUTS);
    };
    program.program.warm_up(1)?;
    let space = rules.enumerate(Bound {
        max_numbers: MOST_DEFAULT_NUMBERS,
        max_cell: 1,
    });
    let (started, mut runs) = (Instant::now(), 0);
    while let Some(case) =
        (space.get)(runs).filter(|_| started.elapsed() < Duration::from_millis(200))
    {
        oracle.judge(&case)?;
        runs += 1;
    }
    Ok((u128::from(runs) * jobs as u128 * DEFAULT_TIME.as_micros()
        / started.elapsed().as_micros().max(1))
    .min(DEFAULT_INPUTS))
}

/// The bound with the most inputs that are affordable, or failing that the one with the fewest.
fn default_bound<C>(rules: &dyn Rules<C>, max_cell: Option<i8>, affordable: u128) -> Bound {
    let cells = max_cell.map_or(vec![i8::MAX, 2, 1, 0], |given| vec![given]);
    let bounds = (1..=MOST_DEFAULT_NUMBERS).flat_map(|max_numbers| {
        cells.iter().map(move |&max_cell| Bound {
            max_numbers,
            max_cell,
        })
    });
    let rank = |bound: &Bound| match rules.enumerate(*bound).count {
        0 => (3, 0),
        count if count > affordable => (2, count),
        // Boards of nothing but zeros prove little, however many steps follow them.
        count => (u8::from(bound.max_cell == 0), affordable - count),
    };
    bounds.min_by_key(rank).unwrap_or(Bound {
        max_numbers: 0,
        max_cell: 0,
    })
}
