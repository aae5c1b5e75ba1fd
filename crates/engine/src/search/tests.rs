//! The loop, the triage and the shrinker together, on a fake subject.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Plan;
use crate::case::Case;
use crate::commands::replay::{collect_inputs, replay};
use crate::commands::stress::shrink;
use crate::fake::{FOREVER, FakeSubject, Fixture, Sums, kinds, millis, sum};
use crate::finding::Minimality;
use crate::judge::{Ask, Reference};
use crate::report::{Report, Run};
use crate::verdict::Kind;

fn inputs(run: &Run) -> Vec<&str> {
    run.findings
        .iter()
        .map(|it| it.case.instance().text())
        .collect()
}

/// Crashes on a 7 and on a list of four, and forgets the third number.
fn three_bugs(list: &[usize], _: bool) -> Result<String, u32> {
    match list {
        _ if list.contains(&7) => Err(10),
        [_, _, _, _] => Err(20),
        [a, b, _, rest @ ..] => Ok(sum(&[&[*a, *b], rest].concat())),
        _ => Ok(sum(list)),
    }
}

#[test]
fn each_failure_is_reported_once_and_shrinks_without_turning_into_another() {
    let run = Fixture::new(FakeSubject::printing(three_bugs)).stress_cases(300);
    assert_eq!(inputs(&run), ["1\n7\n", "4\n0 0 0 0\n", "3\n0 0 1\n"]);
    let identities: Vec<_> = run.findings.iter().map(|it| it.key()).collect();
    assert_eq!(
        identities,
        ["crash:Error:10:", "crash:Error:20:", "wrong-answer:::"]
    );
}

#[test]
fn first_ends_the_search_at_the_earliest_finding() {
    let plan = Plan {
        cases: Some(300),
        first: true,
        ..Plan::default()
    };
    let run = Fixture::new(FakeSubject::printing(three_bugs)).stress(plan);
    assert_eq!(run.findings.len(), 1);
    assert!(run.cases < 20, "{}", run.cases);
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky() {
    let runs = AtomicUsize::new(0);
    let subject = FakeSubject::printing(move |list, _| match runs.fetch_add(1, Relaxed) % 3 {
        2 => Err(1),
        _ => Ok(sum(list)),
    });
    assert_eq!(
        kinds(&Fixture::new(subject).stress_cases(50).findings),
        [Kind::Flaky]
    );
}

#[test]
fn where_warm_and_fresh_runs_differ_the_fresh_ones_decide() {
    for (fails_when_warm, findings) in [(true, vec![]), (false, vec!["1\n7\n"])] {
        let fixture = Fixture::new(FakeSubject::printing(move |list, is_warm| {
            match is_warm == fails_when_warm && list.contains(&7) {
                true => Err(1),
                false => Ok(sum(list)),
            }
        }));
        let run = fixture.stress_cases(200);
        assert_eq!((inputs(&run), run.cases), (findings, 200));
        assert!(!fixture.subject.is_warm.load(Relaxed));
    }
}

#[test]
fn the_shrinker_finds_what_no_edit_leads_to_and_proves_only_what_it_compared() {
    let fails = |list: &[usize], _| match list {
        [8, 3] | [5, 5, 5] => Ok("wrong".into()),
        _ => Ok(sum(list)),
    };
    let mut fixture = Fixture::new(FakeSubject::printing(fails));
    let path = fixture.folder.path().join("a.in");
    fs::write(&path, "3\n5 5 5\n").unwrap();
    let shrunk = |fixture: &Fixture| {
        let finding = shrink(&fixture.problem, &fixture.session, &path)
            .unwrap()
            .findings
            .remove(0);
        (
            finding.case.to_string(),
            finding.minimality == Minimality::Proven,
        )
    };
    assert_eq!(shrunk(&fixture), ("2\n8 3\n".into(), true));
    fixture.problem.reference = Some(Arc::new(Sums(|list| list != [9])));
    assert_eq!(shrunk(&fixture), ("2\n8 3\n".into(), false));
}

#[test]
fn what_the_first_round_of_shrinking_leaves_is_done_later() {
    let mut fixture = Fixture::new(FakeSubject::printing(|list, _| match list {
        [5, 5, 5] => Ok("wrong".into()),
        _ => Ok(sum(list)),
    }));
    let case = fixture.case(&[5, 5, 5]);
    fixture.problem.fixed_cases = Box::new(move |_| Ok(vec![case.clone()]));
    let run = fixture.stress_for(millis(10_000));
    assert_eq!(inputs(&run), ["3\n5 5 5\n"]);
    assert!(run.findings[0].minimality == Minimality::Proven);
}

/// The shrunk form of a long list on which a native program crashes at the given line, and the number
/// of sanitized crashes that it took.
fn shrink_native_crash(line: fn(&[usize]) -> u32) -> (String, usize) {
    let fixture = Fixture::new(FakeSubject {
        sanitized_runs: Some(0.into()),
        ..FakeSubject::printing(
            move |list, _| match list.iter().filter(|&&it| it == 7).count() {
                ..3 => Ok(sum(list)),
                _ => Err(line(list)),
            },
        )
    });
    let path = fixture.folder.path().join("a.in");
    fs::write(&path, fixture.case(&[7; 500]).to_string()).unwrap();
    let run = shrink(&fixture.problem, &fixture.session, &path).unwrap();
    assert_eq!(run.findings[0].identity().line, Some(10));
    let count = fixture.subject.sanitized_runs.as_ref().unwrap();
    (inputs(&run).concat(), count.load(Relaxed))
}

#[test]
fn a_native_crash_keeps_its_line_and_shrinks_without_the_sanitizer_if_it_can() {
    let (input, sanitized) = shrink_native_crash(|_| 10);
    assert_eq!(input, "3\n7 7 7\n");
    assert!(sanitized < 6, "{sanitized}");
    let (input, _) = shrink_native_crash(|list| if list.len() < 20 { 20 } else { 10 });
    assert!(input.starts_with("20\n"), "{input}");
}

#[test]
fn values_that_hold_each_other_back_come_down_in_long_strides() {
    let fails = |list: &[usize], _| match *list {
        [a, b, c] if a > 1000 && a.abs_diff(2 * b) < 9 && b.abs_diff(3 * c) < 9 => Err(1),
        _ => Ok(sum(list)),
    };
    let fixture = Fixture::of("N: 3..3; a[N]: 0..1e9", FakeSubject::printing(fails));
    let path = fixture.folder.path().join("a.in");
    fs::write(&path, "3\n600000000 300000000 100000000\n").unwrap();
    let run = shrink(&fixture.problem, &fixture.session, &path).unwrap();
    assert!(
        inputs(&run)[0].starts_with("3\n1001 "),
        "{:?}",
        inputs(&run)
    );
}

#[test]
fn a_replay_gives_each_input_its_own_verdict() {
    let mut subject = FakeSubject::printing(three_bugs);
    subject.time = Box::new(|list, _| {
        if list.contains(&9) {
            FOREVER
        } else {
            millis(1)
        }
    });
    let fixture = Fixture::new(subject);
    let texts = ["2\n7 7", "1\n9", "nonsense", "1\n7", "1\n1", "2\n9 9"];
    for (number, text) in texts.iter().enumerate() {
        fs::write(fixture.folder.path().join(format!("{number}.in")), text).unwrap();
    }
    let files = collect_inputs(&[fixture.folder.path().into()]).unwrap();
    let run = replay(&fixture.problem, &fixture.session, &files).unwrap();
    assert_eq!(inputs(&run), ["2\n7 7\n", "1\n9\n", "1\n7\n", "2\n9 9\n"]);
    assert_eq!(
        kinds(&run.findings),
        [Kind::Crash, Kind::Timeout, Kind::Crash, Kind::Timeout]
    );
    assert_eq!((run.cases, &*run.findings[3].failure.expected), (5, "18"));
    assert!(run.error.unwrap().contains("2.in:1: N is `nonsense`"));
}

#[test]
fn a_failure_with_no_answer_to_confirm_it_is_unchecked_and_not_passed() {
    struct OnlyWhenWarm;
    impl Reference for OnlyWhenWarm {
        fn answer(&self, _: &Case, _: Ask) -> anyhow::Result<Option<String>> {
            Ok(Some("right".into()))
        }
        fn confirmed_answer(&self, _: &Case) -> anyhow::Result<Option<String>> {
            Ok(None)
        }
    }
    let mut fixture = Fixture::new(FakeSubject::printing(|_, _| Ok("wrong".into())));
    fixture.problem.reference = Some(Arc::new(OnlyWhenWarm));
    let run = fixture.stress_cases(20);
    assert_eq!((run.reach.unchecked, run.findings.len()), (20, 0));
    assert!(Report::new(vec![run]).runs[0].error.is_some());
}

#[test]
fn a_replayed_input_that_ends_is_not_blamed_for_a_smaller_one_that_hangs() {
    let fixture = Fixture::new(FakeSubject::taking(|list, _| match list {
        [5, 5] => millis(1500),
        _ => FOREVER,
    }));
    fs::write(fixture.folder.path().join("a.in"), "2\n5 5").unwrap();
    let files = collect_inputs(&[fixture.folder.path().into()]).unwrap();
    let run = replay(&fixture.problem, &fixture.session, &files).unwrap();
    assert_eq!(
        (kinds(&run.findings), kinds(&run.notes)),
        (vec![], vec![Kind::Slow])
    );
}

#[test]
fn memory_over_the_judges_limit_is_one_finding_that_is_clearly_over_it() {
    let subject = FakeSubject {
        memory: |list| (list.len() as u64) << 20,
        ..FakeSubject::printing(|list, _| Ok(sum(list)))
    };
    let mut fixture = Fixture::new(subject);
    fixture.problem.memory_limit = Some(600 << 20);
    assert!(fixture.stress_cases(40).findings.is_empty());
    fixture.problem.memory_limit = Some(32 << 20);
    let run = fixture.stress_cases(40);
    assert_eq!(
        (kinds(&run.findings), kinds(&run.notes)),
        (vec![Kind::MemoryLimit], vec![])
    );
    assert_eq!(
        (
            run.findings[0].case.weight().numbers,
            &*run.findings[0].failure.expected
        ),
        (36, "0")
    );
}

/// A subject whose every run takes this long, with a budget of 1 s.
fn search_slowly(each: usize, overtime: usize, stored: usize) -> Run {
    let mut fixture = Fixture::of(
        "N: 1..3; a[N]: 0..999",
        FakeSubject::taking(move |_, _| millis(each)),
    );
    fixture.problem.time_limit = None;
    let folder = fixture.folder.path().join("sum");
    std::fs::create_dir(&folder).unwrap();
    for number in 0..stored {
        std::fs::write(
            folder.join(format!("{number}.in")),
            format!("1\n{number}\n"),
        )
        .unwrap();
    }
    fixture.stress(Plan {
        time: Some(millis(1000)),
        overtime: Some(millis(overtime)),
        ..Plan::default()
    })
}

#[test]
fn a_search_goes_on_until_it_has_run_enough_inputs_or_else_is_no_pass() {
    let run = search_slowly(200, 60_000, 0);
    assert_eq!((run.error, run.reach.distinct_inputs), (None, 30));
    for (each, overtime) in [(200, 0), (1900, 30_000)] {
        let error = search_slowly(each, overtime, 0).error.unwrap();
        assert!(
            error.contains("a pass takes 30: 100% of the time went into the program under test"),
            "{error}"
        );
    }
}

#[test]
fn no_pass_is_given_before_every_stored_case_has_run() {
    let run = search_slowly(200, 0, 100);
    assert_eq!((run.error, run.stored), (None, 100));
}
