//! What a report says before its findings.

use std::sync::Arc;

use super::text::render_plain;
use super::{Report, Run};
use crate::commands::session::Choice;
use crate::fake::{FakeSubject, Fixture, millis, sum};
use crate::search::Plan;

fn right() -> FakeSubject {
    FakeSubject::taking(|_, _| millis(1))
}

/// The verdict, and the lines under it.
fn head(run: Run) -> Vec<String> {
    let text = render_plain(&Report::new(vec![run]));
    let lines = text.lines().take_while(|line| !line.is_empty());
    lines
        .map(|it| it.split(" (").next().unwrap().to_owned())
        .collect()
}

#[test]
fn a_run_that_reached_everything_is_a_plain_pass() {
    for description in [
        "N: 1..600; a[N]: 0..9",
        "N: 1..2; a[N]: 0..1",
        "N: 1..50 step 4; a[N]: 0..9",
    ] {
        assert_eq!(
            head(Fixture::of(description, right()).stress_cases(100)),
            ["fake passes"]
        );
    }
}

#[test]
fn a_weak_run_says_why_and_what_to_do() {
    for (description, cases, caveat) in [
        (
            "N: 2..2; a[N]: 0..99",
            5,
            " distinct inputs ran; raise --time or --cases",
        ),
        (
            "N: 1..60; a[N]: 0",
            900,
            "the right answer was the same for every input",
        ),
        (
            "N: 1..600; a[N]: 0..99",
            16,
            " of 600; raise --time or --cases",
        ),
        (
            "N: 2..600; a[N]: 0..99; require sum(a) % 1000 == 7",
            60,
            "large cases seldom meet `sum(a) % 1000 == 7`",
        ),
    ] {
        let head = head(Fixture::of(description, right()).stress_cases(cases));
        assert_eq!(head[0], "fake passes only a weak test");
        assert!(head.iter().any(|line| line.contains(caveat)), "{head:?}");
    }
}

#[test]
fn a_run_with_no_right_program_needs_to_be_asked_for_and_says_what_it_checked() {
    let mut fixture = Fixture::new(right());
    fixture.problem.reference = None;
    assert!(
        fixture
            .problem
            .check_answers()
            .unwrap_err()
            .to_string()
            .ends_with("--no-ref")
    );
    fixture.problem.needs_answers = false;
    assert_eq!(
        head(fixture.stress_cases(100)),
        [
            "fake passes",
            "  with no right program, only crashes and time were checked on 100 cases; name one with --ref to compare answers"
        ]
    );
}

#[test]
fn a_program_that_fails_on_nearly_every_input_is_told_so_first() {
    let plan = Plan {
        cases: Some(100),
        first: true,
        ..Plan::default()
    };
    let mut fixture = Fixture::new(FakeSubject::printing(|_, _| Err(1)));
    assert!(head(fixture.stress(plan))[1].starts_with(
        "  it fails on nearly every input, 20 of 20 tried, so first check that it reads"
    ));

    // Stored cases have all failed before, and say nothing of the others.
    let stored: Vec<_> = (1..40).map(|count| fixture.case(&vec![7; count])).collect();
    fixture.problem.fixed_cases = Box::new(move |_| Ok(stored.clone()));
    let sevens = |list: &[usize], _| if list[0] == 7 { Err(1) } else { Ok(sum(list)) };
    fixture.session.choice = Choice::Program(Arc::new(FakeSubject::printing(sevens)));
    for run in [fixture.stress(plan), fixture.stress_cases(2)] {
        assert_eq!(head(run), ["fake fails in 1 way"]);
    }
}
