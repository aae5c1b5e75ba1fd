//! The timing policy, on a fake subject and a fake clock. Nothing here waits.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::commands::replay::{collect_inputs, replay};
use crate::fake::{FOREVER, FakeSubject, Fixture, kinds, millis, sum};
use crate::finding::Minimality;
use crate::online_judge::TimeLimit;
use crate::report::text::render_plain;
use crate::report::{Report, Run};
use crate::search::Plan;
use crate::system::clock;
use crate::verdict::Kind;

fn taking(time: fn(&[usize]) -> Duration) -> Fixture {
    Fixture::new(FakeSubject::taking(move |list, _| time(list)))
}

#[test]
fn a_small_input_that_never_ends_is_a_hang_and_waits_out_the_timeout_once() {
    let fixture = taking(|list| {
        if list.contains(&7) {
            FOREVER
        } else {
            millis(1)
        }
    });
    let run = fixture.stress_cases(300);
    assert_eq!(kinds(&run.findings), [Kind::Timeout]);
    assert_eq!(run.findings[0].case.text(), "1\n7\n");
    assert_eq!(
        run.findings[0].failure.detail,
        "it was still running after 10 s"
    );
    assert_eq!(
        fixture.time_of(|_, time| time > millis(1000)),
        millis(10_000)
    );
    // Later hangs are given up long before the judge's limit.
    assert!(fixture.time_of(|_, _| true) < millis(10_000 + 300 * run.skipped as usize));
    assert!(run.skipped > 50 && run.cases + run.skipped == 300);
}

#[test]
fn a_large_input_at_a_cliff_is_a_hang() {
    let run = taking(|list| {
        if list.len() >= 300 {
            FOREVER
        } else {
            millis(1)
        }
    })
    .stress_cases(300);
    assert_eq!(
        (kinds(&run.findings), kinds(&run.notes)),
        (vec![Kind::Timeout], vec![])
    );
    assert!(run.findings[0].case.weight().numbers > 300);
}

#[test]
fn time_that_grows_smoothly_past_the_timeout_is_no_hang() {
    let stress = |time_limit| {
        let mut fixture = taking(|list| millis(1 + list.len().pow(2) / 20));
        fixture.problem.time_limit = time_limit;
        fixture.session.timeout = Some(millis(2000));
        fixture.stress_cases(300)
    };
    let run = stress(None);
    assert_eq!(
        (kinds(&run.findings), kinds(&run.notes)),
        (vec![], vec![Kind::Inconclusive])
    );

    let run = stress(Some(TimeLimit::Extended(millis(100))));
    assert_eq!(
        (kinds(&run.findings), kinds(&run.notes)),
        (vec![Kind::Slow], vec![])
    );
    let detail = &run.findings[0].failure.detail;
    assert!(
        detail.contains("after 2 s, and the judge allows"),
        "{detail}"
    );
}

#[test]
fn a_right_answer_over_the_judges_limit_is_one_note_unless_strict() {
    let mut fixture = taking(|list| millis(if list.len() > 20 { 1500 } else { 1 }));
    let run = fixture.stress_cases(200);
    assert_eq!(
        (kinds(&run.findings), kinds(&run.notes)),
        (vec![], vec![Kind::Slow])
    );
    assert_eq!(
        run.notes[0].failure.detail,
        "the answer is right, but it took 1.5 s of CPU time, and the judge allows 1 s"
    );
    // The search has learned to wait, so those cases are still compared.
    assert_eq!((run.cases, run.skipped), (200, 0));

    fixture.session.strict = true;
    assert_eq!(kinds(&fixture.stress_cases(200).findings), [Kind::Slow]);
    fixture.problem.time_limit = Some(TimeLimit::Extended(millis(1000)));
    assert!(fixture.stress_cases(200).findings.is_empty());
}

#[test]
fn a_subject_that_is_slow_only_when_warm_falls_back_and_is_not_blamed() {
    let time = |list: &[usize], is_warm| {
        if is_warm && list.len() > 3 {
            FOREVER
        } else {
            millis(1)
        }
    };
    let fixture = Fixture::new(FakeSubject::taking(time));
    let run = fixture.stress_cases(100);
    assert!(run.findings.is_empty() && run.notes.is_empty());
    assert_eq!(
        (run.cases, fixture.subject.is_warm.load(Relaxed)),
        (100, false)
    );
}

/// The run, and how many hundredths of its budget the whole command took.
fn timed(fixture: &Fixture, budget: usize) -> (Run, u128) {
    let (started, run) = (clock::now(), fixture.stress_for(millis(budget)));
    (
        run,
        clock::since(started).as_millis() * 100 / budget as u128,
    )
}

#[test]
fn a_right_program_ends_on_time_however_long_its_large_cases_take() {
    for time in [200, 450, 900, 1900, 2900] {
        let subject =
            FakeSubject::taking(move |list, _| millis(1 + time * list.len().pow(2) / 360_000));
        let mut fixture = Fixture::new(subject);
        fixture.problem.time_limit = Some(TimeLimit::Extended(millis(1000)));
        let (run, took) = timed(&fixture, 8000);
        assert!(run.findings.is_empty() && run.notes.is_empty(), "{time}");
        assert!(
            took <= 120 && run.cases > 200,
            "{time}: {took}, {}",
            run.cases
        );
    }
}

#[test]
fn a_slow_program_is_noted_on_time_and_still_meets_small_cases() {
    for (limit, note) in [
        (1000, Kind::Slow),
        (4000, Kind::Slow),
        (9000, Kind::Inconclusive),
    ] {
        let mut fixture = taking(|list| millis(1 + list.len().pow(3) / 10_000));
        fixture.problem.time_limit = Some(TimeLimit::Flat(millis(limit)));
        let (run, took) = timed(&fixture, 6000);
        assert_eq!(
            (kinds(&run.findings), kinds(&run.notes)),
            (vec![], vec![note])
        );
        assert!(
            took <= 150 && run.cases > 100,
            "{limit}: {took}, {}",
            run.cases
        );
    }
}

#[test]
fn a_program_that_is_too_slow_for_one_large_value_is_not_waited_for_again() {
    let subject = FakeSubject::taking(|list, _| millis(1 + list[0] / 125));
    let mut fixture = Fixture::of("N: 1..1; a[N]: 1..1e6", subject);
    fixture.problem.time_limit = Some(TimeLimit::Flat(millis(2000)));
    let cases = vec![fixture.case(&[600_000]), fixture.case(&[1_000_000])];
    fixture.problem.fixed_cases = Box::new(move |_| Ok(cases.clone()));
    let run = fixture.stress_for(millis(10_000));
    assert_eq!(kinds(&run.findings), [Kind::Slow]);
    let in_full = fixture.time_of(|_, time| time > millis(2100));
    assert_eq!(in_full, millis(4801));
}

#[test]
fn only_a_hang_adds_a_timeout_to_the_budget() {
    let small: fn(&[usize]) -> _ = |list| {
        if list.contains(&7) {
            FOREVER
        } else {
            millis(1)
        }
    };
    let large: fn(&[usize]) -> _ = |list| {
        if list.len() >= 300 {
            FOREVER
        } else {
            millis(1)
        }
    };
    for time in [small, large] {
        let (run, took) = timed(&taking(time), 10_000);
        assert_eq!(
            (kinds(&run.findings), kinds(&run.notes)),
            (vec![Kind::Timeout], vec![])
        );
        assert!(took <= 250, "{took}");
    }
}

#[test]
fn shrinking_ends_on_time_and_keeps_what_it_has_reached() {
    let mut subject = FakeSubject::taking(|_, _| millis(40));
    subject.output = Box::new(|list, _| {
        if list.len() > 200 {
            Err(1)
        } else {
            Ok(sum(list))
        }
    });
    let (run, took) = timed(&Fixture::new(subject), 4000);
    let finding = &run.findings[0];
    assert!(
        took <= 150 && finding.minimality == Minimality::CutShort,
        "{took}"
    );
    assert!(finding.case.weight().numbers < finding.from);
}

#[test]
fn a_finding_that_was_shrunk_during_the_search_takes_no_time_after_it() {
    let subject = FakeSubject::printing(|list, _| {
        if list.contains(&7) {
            Err(1)
        } else {
            Ok(sum(list))
        }
    });
    let (run, took) = timed(&Fixture::new(subject), 2000);
    assert_eq!(
        (run.findings[0].case.instance().text(), took),
        ("1\n7\n", 100)
    );
}

#[test]
fn a_stored_slow_case_is_run_once_and_only_up_to_twice_the_judges_limit() {
    let fixture = taking(|list| millis(1 + list.len().pow(3) / 10_000));
    let plan = Plan {
        time: Some(millis(4000)),
        overtime: Some(Duration::ZERO),
        ..Plan::default()
    };
    let slow = fixture.stress(plan).findings.remove(0);
    fixture.subject.runs.lock().unwrap().clear();
    let files = collect_inputs(&[slow.path.unwrap().into()]).unwrap();
    let run = replay(&fixture.problem, &fixture.session, &files).unwrap();
    assert_eq!(kinds(&run.findings), [Kind::Slow]);
    assert_eq!(
        *fixture.subject.runs.lock().unwrap(),
        [(false, millis(2100))]
    );
    assert!(render_plain(&Report::new(vec![run])).len() < 400);
}

#[test]
fn a_busy_machine_makes_no_slow_note_and_hides_none() {
    for (time, notes) in [(900, vec![]), (1500, vec![Kind::Slow])] {
        let subject =
            FakeSubject::taking(move |list, _| millis(if list.len() > 20 { time } else { 1 }));
        let run = Fixture::new(FakeSubject { load: 4, ..subject }).stress_cases(60);
        assert_eq!((kinds(&run.findings), kinds(&run.notes)), (vec![], notes));
    }
}

#[test]
fn the_default_timeout_is_never_below_the_judges_limit() {
    let mut fixture = taking(|_| millis(14_000));
    fixture.problem.time_limit = Some(TimeLimit::Extended(millis(5000)));
    let run = fixture.stress_cases(2);
    assert_eq!(
        (run.cases, kinds(&run.findings), kinds(&run.notes)),
        (2, vec![], vec![])
    );
    fixture.session.timeout = Some(millis(10_000));
    assert_eq!(kinds(&fixture.stress_cases(2).findings), [Kind::Timeout]);
}

#[test]
fn a_hang_leaves_nothing_to_note_about_time() {
    let run = taking(|list| match list.len() {
        9 => FOREVER,
        1 => millis(1500),
        _ => millis(1),
    })
    .stress_cases(200);
    assert_eq!(
        (kinds(&run.findings), kinds(&run.notes)),
        (vec![Kind::Timeout], vec![])
    );
}

#[test]
fn a_run_is_too_slow_only_past_twice_the_judges_limit() {
    let stress = |longest: usize| {
        let time =
            move |list: &[usize], _| millis(1 + longest * list.len().pow(3) / 600usize.pow(3));
        Fixture::new(FakeSubject::taking(time)).stress_for(millis(10_000))
    };
    let run = stress(1800);
    assert_eq!(
        (kinds(&run.findings), kinds(&run.notes)),
        (vec![], vec![Kind::Slow])
    );
    assert!(render_plain(&Report::new(vec![run])).starts_with("fake may be too slow"));
    let run = stress(2200);
    assert_eq!(
        (kinds(&run.findings), kinds(&run.notes)),
        (vec![Kind::Slow], vec![])
    );
}

#[test]
fn with_no_limit_a_long_run_gets_a_line() {
    let mut fixture = taking(|list| millis(if list.len() == 600 { 1500 } else { 1 }));
    fixture.problem.time_limit = None;
    let caveats = fixture.stress_cases(300).caveats;
    assert!(
        caveats
            .iter()
            .any(|it| it.starts_with("its longest run took 1.5 s")),
        "{caveats:?}"
    );
}
