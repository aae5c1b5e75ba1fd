//! Every known mistake is found without the corpus and named, and other bugs are not.

use serde_json::Value;

use crate::support::{Desk, each, has_tool, in_checkout};

/// The path of the smallest known input that shows a mistake.
fn witness(problem: &str, mistake: &str) -> String {
    let (folder, solver) = (format!("{problem}/"), format!("mistake:{mistake}"));
    let mut manifest = super::manifest().into_iter();
    let line = manifest.find(|it| it.0.starts_with(&folder) && it.1 == solver);
    in_checkout(&format!("corpus/{}.in", line.unwrap().0))
}

#[test]
fn the_mistakes_of_the_problems_with_kernels_are_found_named_and_shrunk_to_the_least_size() {
    for problem in super::problems().iter().filter(|it| it.has_kernels) {
        for name in problem.mistakes() {
            let search = format!(
                "stress {} --solver mistake:{name} --no-corpus --first --cases 20000 --seed 1",
                problem.name
            );
            let run = Desk::new().report(&search, 1);
            assert_eq!(each(&run["findings"], "diagnosis"), [name], "{search}");
            let least = std::fs::read_to_string(witness(&problem.name, name)).unwrap();
            let numbers = least.split_whitespace().count();
            assert_eq!(each(&run["findings"], "numbers"), [numbers], "{search}");
        }
    }
}

#[test]
fn the_mistakes_of_a_problem_without_kernels_are_named_when_their_witnesses_are_shrunk() {
    for problem in super::problems().iter().filter(|it| !it.has_kernels) {
        for name in problem.mistakes() {
            let input = witness(&problem.name, name);
            let shrink = format!("shrink {} '{input}' --solver mistake:{name}", problem.name);
            let run = Desk::new().report(&shrink, 1);
            assert_eq!(each(&run["findings"], "diagnosis"), [name], "{shrink}");
        }
    }
}

#[test]
fn each_of_a_programs_two_bugs_is_named() {
    if has_tool("python3") {
        let run = Desk::new().report(
            &format!(
                "stress firestorm '{}' --profile tiny --cases 600 --seed 1",
                in_checkout("examples/firestorm.py")
            ),
            1,
        );
        assert_eq!(each(&run["findings"], "detail")[0], "ValueError at line 28");
        assert_eq!(
            each(&run["findings"], "diagnosis"),
            [&Value::Null, &"melt-in-place".into()]
        );
    }
}

#[test]
fn a_mistake_that_agrees_with_a_few_of_many_failures_is_not_named() {
    // On the shipped witness of `only-group`, another fault of this solver gives the same answer.
    let run = Desk::new().report(
        "stress blizzard --solver blog-first --cases 200 --seed 1",
        1,
    );
    let named = each(&run["findings"], "diagnosis");
    assert_eq!(named, [&Value::Null, &"last-run".into(), &Value::Null]);
}

/// The findings of a right solution to 21611 once some of its text is replaced.
fn findings_with(edits: &[(&str, &str)]) -> Value {
    let right = std::fs::read_to_string(in_checkout("benches/programs/blizzard/main.py")).unwrap();
    let wrong = edits.iter().fold(right, |source, (old, new)| {
        assert!(source.contains(old), "{old}");
        source.replace(old, new)
    });
    Desk::new().write("my.py", wrong).report(
        "stress blizzard my.py --profile tiny --cases 2000 --seed 1",
        1,
    )["findings"]
        .take()
}

#[test]
fn a_bug_that_only_contains_a_known_mistake_gets_no_name() {
    if has_tool("python3") {
        // Printing 0 agrees with several mistakes on most of the smallest inputs.
        assert_eq!(
            each(&findings_with(&[("print(score)", "print(0)")]), "diagnosis"),
            [&Value::Null]
        );
    }
}

#[test]
fn an_unknown_bug_is_described_by_the_events_that_it_needs() {
    if has_tool("python3") {
        let findings = findings_with(&[("score += gain", "score += gain + (runs[0][0] >= 4)")]);
        assert_eq!(each(&findings, "diagnosis"), [&Value::Null]);
        assert_eq!(
            findings[0]["clues"][0],
            "the line's first run explodes (and in 0% of the passing cases)"
        );
    }
}
