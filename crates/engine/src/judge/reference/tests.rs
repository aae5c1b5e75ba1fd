//! A slow or faulty right program, on the fake clock.

use std::time::Duration;

use crate::case::{CaseFile, FileOrigin};
use crate::fake::{FOREVER, FakeSubject, Fixture, kinds, millis, sum};
use crate::judge::Ask;
use crate::report::Run;
use crate::verdict::Kind;

const LONG_LISTS: &str = "N: 1..5000; a[N]: 0..40";

fn right() -> FakeSubject {
    FakeSubject::taking(|_, _| millis(1))
}

fn brute(time: fn(&[usize]) -> Duration) -> FakeSubject {
    FakeSubject::taking(move |list, _| millis(1) + time(list))
}

/// A second for 1,000 numbers.
fn quadratic(list: &[usize]) -> Duration {
    millis(list.len().pow(2) / 1000)
}

fn stress(subject: FakeSubject, reference: FakeSubject, cases: u64) -> Run {
    let mut fixture = Fixture::of(LONG_LISTS, subject);
    fixture.trust(reference);
    fixture.stress_cases(cases)
}

fn reach(run: &Run, size: &str) -> [u64; 2] {
    let reach = serde_json::to_value(&run.reach).unwrap();
    ["compared", "run"].map(|it| reach["sizes"][size][it].as_u64().unwrap())
}

#[test]
fn a_crash_beyond_the_brute_force_is_found_shrunk_and_saved_with_no_answer() {
    let subject = FakeSubject::printing(|list, _| match list.len() {
        ..=3000 => Ok(sum(list)),
        _ => Err(4),
    });
    let run = stress(subject, brute(quadratic), 40);
    assert_eq!(kinds(&run.findings), [Kind::Crash]);
    let finding = &run.findings[0];
    assert_eq!(
        finding.case.text(),
        format!("3001\n{}0\n", "0 ".repeat(3000))
    );
    assert!(finding.failure.is_unchecked && finding.failure.expected.is_empty());
}

#[test]
fn a_pass_says_how_far_answers_were_compared() {
    let run = stress(right(), brute(quadratic), 256);
    let [compared, largest] = reach(&run, "N");
    assert!(
        (512..=1001).contains(&compared) && largest == 5000,
        "{compared}"
    );
    assert_eq!((run.cases, run.is_weak), (256, false));
    assert!(
        (6..30).contains(&run.reach.unchecked),
        "{}",
        run.reach.unchecked
    );
    assert_eq!(
        run.caveats,
        [format!(
            "answers compared up to N = {compared}, where brute gets too slow; up to N = 5,000 only crashes and time were checked"
        )]
    );
    assert!(
        run.remarks[0].starts_with("brute is too slow where N is 1,0"),
        "{:?}",
        run.remarks
    );
}

#[test]
fn the_field_that_drives_the_cost_is_named_and_the_others_are_not_held_back() {
    let run = stress(
        right(),
        brute(|list| millis((1 << list.iter().max().unwrap()) >> 20)),
        400,
    );
    assert_eq!((reach(&run, "N"), reach(&run, "a")), ([5000; 2], [29, 40]));
    assert!(
        run.remarks[0].contains("where a is 30 or more"),
        "{:?}",
        run.remarks
    );
}

#[test]
fn a_cost_that_grows_with_two_fields_is_put_on_their_product() {
    let time = |list: &[usize]| millis(list.len() * list.iter().max().unwrap() / 20);
    let run = stress(right(), brute(time), 256);
    assert!(
        run.remarks[0].contains("where N × a is"),
        "{:?}",
        run.remarks
    );
}

#[test]
fn only_a_few_cases_are_waited_for_in_vain() {
    let mut fixture = Fixture::of(LONG_LISTS, right());
    let brute = fixture.trust(brute(|list| millis(1 << list.len().min(40)) / 100));
    let run = fixture.stress_cases(1000);
    assert!(run.error.is_none() && matches!(reach(&run, "N"), [13..=16, 5000]));
    let runs = brute.runs.lock().unwrap();
    let lost = runs.iter().filter(|run| run.1 >= millis(1000)).count();
    assert!(lost <= 10 && run.reach.unchecked > 50, "{lost}");
}

#[test]
fn a_busy_machine_changes_nothing_of_what_is_learned() {
    let [quiet, busy] = [1, 4].map(|load| {
        let run = stress(
            right(),
            FakeSubject {
                load,
                ..brute(quadratic)
            },
            256,
        );
        (run.reach.unchecked, run.caveats, run.remarks)
    });
    assert_eq!(quiet, busy);
}

#[test]
fn a_hang_on_a_small_input_is_the_right_programs_fault() {
    type Hangs = fn(&[usize]) -> bool;
    let hangs: [(Hangs, &str); 5] = [
        (|list| list.len() == 1, "1\n    0"),
        (|list| list.len() == 7, "7\n    0 0 0 0 0 0 0"),
        (|list| list.len() >= 3, "3\n    0 0 0"),
        (|list| list[0] == 5, "1\n    5"),
        (|_| true, "1\n    0"),
    ];
    for (hangs, input) in hangs {
        let time = move |list: &[usize], _| if hangs(list) { FOREVER } else { millis(1) };
        let run = stress(right(), FakeSubject::taking(time), 500);
        let error = format!("brute did not end within 10s on this small input:\n    {input}");
        assert_eq!(run.error, Some(error));
        assert!(run.findings.is_empty() && run.remarks.is_empty() && run.caveats.is_empty());
    }
}

#[test]
fn one_that_is_slow_from_some_size_on_or_slow_to_start_is_not_faulty() {
    let run = stress(
        right(),
        brute(|list| FOREVER * u32::from(list.len() > 9)),
        300,
    );
    assert_eq!((&run.error, reach(&run, "N")), (&None, [9, 5000]));
    let run = stress(right(), brute(|_| millis(5000)), 20);
    assert_eq!((run.error, run.reach.unchecked), (None, 1));
}

#[test]
fn a_recursion_that_is_too_deep_is_a_fault_only_on_a_small_input() {
    let recursing = |fails: fn(&[usize]) -> bool| {
        let output = move |list: &[usize], _| if fails(list) { Err(2) } else { Ok(sum(list)) };
        let error = "RecursionError";
        stress(
            right(),
            FakeSubject {
                error,
                ..FakeSubject::printing(output)
            },
            100,
        )
    };
    let deep = recursing(|list| list.len() > 990);
    assert!(deep.error.is_none() && deep.reach.unchecked > 0);
    assert!(deep.remarks[0].starts_with("brute runs out of memory or stack where N is"));
    let error = recursing(|list| list.len() == 2).error.unwrap();
    assert!(error.starts_with("brute failed with RecursionError at line 2 on this small input"));
}

#[test]
fn one_that_never_prints_is_at_fault_but_an_empty_answer_may_be_right() {
    let silent = || FakeSubject::printing(|_, _| Ok("\n".into()));
    for subject in [right(), silent()] {
        let run = stress(subject, silent(), 20);
        assert!(run.findings.is_empty());
        assert!(
            run.error
                .unwrap()
                .starts_with("brute has printed nothing for any input")
        );
    }
    let seldom = FakeSubject::printing(|list, _| {
        Ok(if list.len() > 30 {
            sum(list)
        } else {
            String::new()
        })
    });
    let run = stress(right(), seldom, 5);
    assert_eq!(
        (kinds(&run.findings), run.error),
        (vec![Kind::WrongAnswer], None)
    );
}

#[test]
fn no_answer_is_worked_out_twice_but_to_confirm_a_finding() {
    let wrong = || FakeSubject::printing(|list, _| Ok(sum(&list[..list.len().min(2)])));
    for (subject, confirmations) in [(right(), 0), (wrong(), 2)] {
        let mut fixture = Fixture::of("N: 1..3; a[N]: 0..1", subject);
        let brute = fixture.trust(right());
        assert_eq!(fixture.stress_cases(300).reach.distinct_inputs, 14);
        assert!((14..=14 + confirmations).contains(&brute.runs.lock().unwrap().len()));
    }
}

#[test]
fn one_that_is_slow_on_most_large_values_is_still_asked_about_the_others() {
    let is_quick = |value: usize| value < 1000 || value % 4 == 1;
    let subject = FakeSubject::printing(|list, _| match list[0] {
        value @ 500_000.. if value % 64 == 9 => Ok("wrong".into()),
        _ => Ok(sum(list)),
    });
    let mut fixture = Fixture::of("N: 1..1; a[N]: 0..1e6", subject);
    let time = move |list: &[usize], _| millis(if is_quick(list[0]) { 1 } else { 4000 });
    fixture.trust(FakeSubject::taking(time));
    let run = fixture.stress_cases(2000);
    assert_eq!(kinds(&run.findings), [Kind::WrongAnswer]);
}

#[test]
fn a_remembered_answer_is_checked_against_a_fixed_case_too() {
    let mut fixture = Fixture::of(LONG_LISTS, right());
    fixture.trust(right());
    let reference = fixture.problem.reference.as_ref().unwrap();
    let drawn = fixture.case(&[1, 2]);
    assert!(reference.answer(&drawn, Ask::Limited).unwrap().is_some());

    let fixed = fixture.case(&[1, 2]).with_file(CaseFile {
        path: "1.in".into(),
        origin: FileOrigin::Problem,
        answer: Some("4\n".into()),
        was_slow: false,
    });
    let error = reference.answer_some(&[drawn, fixed]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "brute prints `3` for 1.in, but the answer stored with it is `4`"
    );
}
