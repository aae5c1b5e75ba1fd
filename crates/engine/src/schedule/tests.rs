//! How a search shares out its time, on a fake subject and a fake clock. Nothing here waits.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_describe::{Caps, Description, Text};

use super::account::{self, Part};
use super::budget::Budget;
use super::lane::{Lane, Turns};
use crate::case::Case;
use crate::fake::{FOREVER, FakeSubject, Fixture, list, millis, sum};
use crate::input::Validator;
use crate::input::described::Described;
use crate::report::Run;
use crate::search::Plan;
use crate::system::clock;

const LISTS: &str = "N: 1..5000; a[N]: 1..1e18";
const BUDGET: Duration = Duration::from_secs(10);

type Cost = fn(&[usize]) -> Duration;

/// Ways in which a part may be slow: for the sizes, for the values, and for all but the least of both.
const COSTS: [Cost; 3] = [
    |list| Duration::from_micros(list.len().pow(2) as u64 / 20),
    |list| Duration::from_micros(*list.iter().max().unwrap() as u64).min(millis(900)),
    |list| millis(400 * usize::from(list.len() > 10 || list.iter().any(|&it| it > 31))),
];

fn quick() -> FakeSubject {
    FakeSubject::taking(|_, _| Duration::from_micros(900))
}

fn slow(cost: Cost) -> FakeSubject {
    FakeSubject::taking(move |list, _| Duration::from_micros(900) + cost(list))
}

fn fixture(description: &str, subject: FakeSubject, right: FakeSubject) -> Fixture {
    let mut fixture = Fixture::of(description, subject);
    fixture.problem.time_limit = None;
    fixture.trust(right);
    fixture
}

/// Accepts every input, in its own time.
struct SlowValidator(Cost);

impl Validator for SlowValidator {
    fn check(&self, case: Case, _: &Text) -> Result<Case> {
        Ok(case)
    }

    fn accepts_ahead(&self, _: &[Case]) -> Result<usize> {
        Ok(0)
    }

    fn objection(&self, case: &Case) -> Result<Option<String>> {
        account::charge(Part::Validator, || {
            clock::fake::advance(self.0(&list(case)))
        });
        Ok(None)
    }
}

fn with_validator(mut fixture: Fixture, cost: Cost) -> Fixture {
    let description = Description::new("p", LISTS).unwrap();
    let validator = Some(Arc::new(SlowValidator(cost)) as _);
    fixture.problem.inputs = Described::new(description, Caps::default(), validator).into();
    fixture
}

fn compared(run: &Run) -> u64 {
    run.reach.distinct_inputs - run.reach.unchecked
}

fn largest(run: &Run) -> u64 {
    let reach = serde_json::to_value(&run.reach).unwrap();
    reach["sizes"]["N"]["run"].as_u64().unwrap()
}

#[test]
fn whichever_part_is_slow_small_cases_go_on_and_the_limits_get_their_turn() {
    for (number, cost) in COSTS.into_iter().enumerate() {
        for (part, fixture) in [
            ("subject", fixture(LISTS, slow(cost), quick())),
            ("right program", fixture(LISTS, quick(), slow(cost))),
            (
                "validator",
                with_validator(fixture(LISTS, quick(), quick()), cost),
            ),
        ] {
            let (started, run) = (clock::now(), fixture.stress_for(BUDGET));
            let (took, compared) = (clock::since(started), compared(&run));
            assert!(compared >= 1000, "{part} {number}: {compared}");
            assert_eq!(largest(&run), 5000, "{part} {number}");
            assert!(took < BUDGET * 13 / 10, "{part} {number}: {took:?}");
        }
    }
}

#[test]
fn a_brute_force_that_loops_to_one_number_is_compared_on_the_least_thousand_or_so() {
    let brute = slow(|list| Duration::from_micros(list[0] as u64).min(FOREVER));
    let run = fixture("N: 1..1; a[N]: 1..1e18", quick(), brute).stress_for(BUDGET);
    assert!(compared(&run) >= 1000, "{}", compared(&run));
}

#[test]
fn the_first_finding_comes_before_any_slow_case() {
    let wrong = FakeSubject::printing(|list, _| Ok(sum(list).replace("7", "0")));
    let fixture = fixture(LISTS, wrong, slow(COSTS[1]));
    let run = fixture.stress(Plan {
        time: Some(BUDGET),
        first: true,
        ..Plan::default()
    });
    assert!(
        run.findings.len() == 1 && run.seconds < 0.1,
        "{}",
        run.seconds
    );
}

#[test]
fn a_few_dozen_dear_cases_hold_the_least_the_special_and_the_largest() {
    let bugs: [fn(&[usize]) -> bool; 4] = [
        |list| list == [2],
        |list| list[0] == 999_999_937 * 999_999_937,
        |list| list.len() == 5000 && list.iter().all(|&it| it == 10usize.pow(18)),
        |list| (4..=9).contains(&list.len()),
    ];
    for (number, fails) in bugs.into_iter().enumerate() {
        let subject = FakeSubject {
            output: Box::new(move |list, _| if fails(list) { Err(1) } else { Ok(sum(list)) }),
            ..slow(|_| millis(120))
        };
        let run = fixture(LISTS, subject, slow(|_| millis(120))).stress_for(BUDGET);
        assert!(run.findings.len() == 1 && run.cases < 50, "{number}");
    }
}

#[test]
fn a_long_run_at_the_limits_keeps_no_lane_from_its_first_turn() {
    use Lane::{Large, Least, Limits, Medium, Small};
    let lanes = [Least, Least, Small, Medium, Large, Limits];
    let budget = Budget::start(Some(BUDGET));
    let (mut turns, mut had) = (Turns::new(&lanes, budget), [0; 6]);
    while !budget.is_spent() {
        // The lane at the limits has one case, and it takes its turn as soon as it opens.
        let is_due = had[5] == 0 && budget.elapsed() > millis(100);
        let number = if is_due { 5 } else { turns.next(0..5).unwrap() };
        let time = millis(if is_due { 1200 } else { 40 });
        turns.begin(number);
        clock::fake::advance(time);
        turns.end(number, 1, time);
        had[number] += 1;
    }
    assert!(!had.contains(&0) && had[2] > 10, "{had:?}");
}

#[test]
fn a_pass_on_few_cases_names_the_part_that_was_slow() {
    let dear: Cost = |_| millis(100);
    for (part, fixture) in [
        (
            "the program under test",
            fixture(LISTS, slow(dear), quick()),
        ),
        ("the right program", fixture(LISTS, quick(), slow(dear))),
        (
            "the validator",
            with_validator(fixture(LISTS, quick(), quick()), dear),
        ),
    ] {
        let remarks = fixture.stress_for(BUDGET).remarks;
        let end = format!("% of the time went into {part}");
        assert!(
            matches!(&remarks[..], [it] if it.ends_with(&end)),
            "{remarks:?}"
        );
    }
    assert!(
        fixture(LISTS, quick(), quick())
            .stress_for(BUDGET)
            .remarks
            .is_empty()
    );
}

#[test]
fn fresh_checks_get_about_a_tenth_of_the_time() {
    let fixture = Fixture::new(FakeSubject::taking(|_, is_warm| {
        millis(if is_warm { 1 } else { 20 })
    }));
    fixture.stress_for(millis(2000));
    let fresh = fixture.time_of(|is_warm, _| !is_warm);
    assert!((millis(180)..=millis(240)).contains(&fresh), "{fresh:?}");
}

fn with_stored(stored: usize) -> Fixture {
    let mut fixture = Fixture::new(FakeSubject::taking(|_, _| millis(100)));
    let cases = Vec::from_iter((0..stored).map(|it| fixture.case(&[it / 10, it % 10])));
    fixture.problem.fixed_cases = Box::new(move |_| Ok(cases.clone()));
    fixture
}

#[test]
fn generated_cases_get_their_turn_however_many_are_stored() {
    let run = with_stored(100).stress_for(millis(4000));
    assert!(
        run.cases >= 10 && run.stored >= 8,
        "{} {}",
        run.cases,
        run.stored
    );
}

#[test]
fn a_run_that_never_got_past_the_stored_cases_says_so() {
    let run = with_stored(2).stress_for(millis(50));
    assert_eq!((run.stored, run.cases), (1, 0));
    assert!(run.is_weak && run.caveats[0].starts_with("the stored cases took all the time"));
}
