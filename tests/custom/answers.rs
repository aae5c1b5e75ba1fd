//! Runs that have no right program, or only stored answers.

use serde_json::json;

use super::{assert_says, found, printed, replay_command};
use crate::support::Desk;

/// A problem whose answer is twice N. The program `crash` fails only where N is at its limit.
fn doubling() -> Desk {
    let desk = Desk::new();
    desk.write("p.toml", "format = 1\ninput = 'N: 1..300; a[N]: 0..9'\n")
        .write_script("right", "read n; echo $((2 * n))")
        .write_script("odd", "read n; echo $((2 * n + n / 3))")
        .write_script("crash", "read n; echo $((2 * n)); [ $n -lt 300 ]");
    desk
}

#[test]
fn sizes_that_share_a_name_are_reported_as_one() {
    let desk = doubling();
    let input = "either { 1, N: 1..9; a[N]: 0..9 } or { 2, N: 1..3; a[N]: 0..9 }";
    desk.write("p.toml", format!("format = 1\ninput = '{input}'\n"))
        .write_script("quiet", "true");
    let run = desk.report("stress p.toml quiet --no-ref --seed 1 --cases 200", 0);
    assert_eq!(
        run["reach"]["sizes"]["N"],
        json!({"limit": 9, "run": 9, "compared": null})
    );
}

#[test]
fn a_crash_needs_no_right_program() {
    let desk = doubling();
    assert_says(
        &desk,
        "stress p.toml crash",
        2,
        &["has no right program", "--no-ref"],
    );
    let run = desk.report("stress p.toml odd --no-ref --seed 1 --cases 20", 0);
    assert_eq!(run["reach"]["unchecked"], 20);
    assert_eq!(
        run["reach"]["sizes"],
        json!({"N": {"limit": 300, "run": 300, "compared": null}})
    );

    desk.write("p.toml", desk.read("p.toml").replace("0..9", "0"));
    let report = printed(&desk, "stress p.toml crash --no-ref --seed 1 --cases 20", 1);
    let replay = replay_command(&report);
    let entry = replay.split(' ').nth(1).unwrap();
    assert!(
        desk.read(entry).starts_with("300\n") && !desk.path(entry).with_extension("out").exists()
    );
    desk.run(replay).code(1);
    desk.run("replay --program crash").code(1);
    assert_says(
        &desk,
        "replay --program odd",
        0,
        &["only crashes and time were checked on 1 case"],
    );

    // The entry gets its answer from the first run that has a right program.
    desk.run("stress p.toml right --ref right --cases 1")
        .code(0);
    desk.run("replay --program odd").code(1);
}

#[test]
fn a_checker_judges_alone_unless_it_needs_the_answer() {
    let desk = doubling();
    desk.write_script(
        "alone",
        "read n <$1; read a <$2; [ $a = $((2 * n)) ] || { echo not twice; exit 1; }",
    )
    .write_script("needy", "cmp $2 $3");
    let report = printed(
        &desk,
        "stress p.toml odd --no-ref --checker alone --seed 1 --first --cases 200",
        1,
    );
    assert!(
        report.contains("which the checker rejects: not twice\n   3\n"),
        "{report}"
    );
    desk.run(replay_command(&report)).code(1);
    let stress = "stress p.toml right --no-ref --cases 3 --checker";
    assert_says(
        &desk,
        &format!("{stress} alone"),
        0,
        &["only the checker's verdict, crashes and time"],
    );
    let words = [
        "only crashes and time",
        "the checker needy could not judge some outputs",
    ];
    assert_says(&desk, &format!("{stress} needy"), 0, &words);
}

#[test]
fn inputs_are_written_and_replayed_with_no_right_program() {
    let desk = doubling();
    desk.run("gen p.toml --seed 1 --count 2 --out made").code(0);
    assert!(desk.path("made/2.in").is_file() && !desk.path("made/2.out").exists());
    assert_says(
        &desk,
        "replay made --problem p.toml --program odd",
        2,
        &["--no-ref"],
    );
    desk.write("cases/a.in", "3\n0 0 0\n")
        .write("cases/a.out", "6\n");
    for problem in ["", "--problem p.toml"] {
        desk.run(&format!("replay cases {problem} --program right"))
            .code(0);
        desk.run(&format!("replay cases {problem} --program odd"))
            .code(1);
    }
}

#[test]
fn a_stored_answer_that_the_right_program_contradicts_is_brought_up_to_date() {
    let desk = doubling();
    let run = desk.report(
        "stress p.toml right --ref odd --seed 1 --first --cases 200",
        1,
    );
    assert_eq!(found(&run), "3\n0 0 0\n");
    desk.write("corpus/p/own.in", "1\n0\n")
        .write("corpus/p/own.out", "5\n");
    let entry = run["findings"][0]["path"].as_str().unwrap();
    desk.run(&format!("replay {entry} --program right")).code(1);
    let replay = format!("replay {entry} --problem p.toml --ref right --program right");
    assert_says(&desk, &replay, 0, &["holds 7, but the right answer is 6"]);

    let words = ["1 stored answer brought up to date", "own.out held `5`"];
    assert_says(
        &desk,
        "stress p.toml right --ref right --cases 1",
        0,
        &words,
    );
    desk.run(&format!("replay {entry} --program right")).code(0);
    assert_eq!(desk.read("corpus/p/own.out"), "5\n");
}

#[test]
fn a_folder_may_have_only_fixed_cases_and_no_time_limit() {
    let desk = doubling();
    desk.write("p/1.in", "4\n")
        .write("p/1.out", "8\n")
        .write("p/metadata.yaml", "timeLimitMs: 0\nmemoryLimitMb: 256\n");
    let words = [
        "right passes only a weak test (1 stored case",
        "name one with --gen",
    ];
    assert_says(&desk, "stress p right --strict", 0, &words);
    desk.write_script("p/correct", "read n; echo $((2 * n))");
    assert_says(&desk, "stress p right --strict", 0, &words);
    assert_eq!(found(&desk.report("stress p odd", 1)), "4\n");
}

#[test]
fn a_run_on_few_or_small_inputs_says_so() {
    let desk = doubling();
    desk.write_script("gen", "echo $(($1 % 3 + 1))")
        .write_script("small", "read n; [ $n -le 70 ]");
    let run = desk.report("stress --gen gen --ref right right --seed 1 --cases 20", 0);
    assert_eq!(
        (&run["reach"]["distinct_inputs"], &run["weak"]),
        (&json!(3), &json!(true))
    );
    assert!(
        run["caveats"][0]
            .as_str()
            .unwrap()
            .contains("the generator repeats itself")
    );
    for (options, advice) in [
        (
            "--validator small",
            "of 300; the validator rejects the large cases",
        ),
        ("--max N=9", "N reached only 9 of 300; leave out --max"),
        (
            "--profile tiny",
            "N reached only 3 of 300; leave out --profile",
        ),
    ] {
        let stress = format!("stress p.toml right --ref right --seed 1 --cases 20 {options}");
        assert_says(&desk, &stress, 0, &["passes only a weak test", advice]);
    }
}

#[test]
fn a_helper_that_cannot_run_is_named_once() {
    let desk = doubling();
    for name in ["a", "b", "c"] {
        desk.write(&format!("corpus/p/{name}.in"), "1\n0\n");
    }
    for command in [
        "replay --problem p.toml --program right",
        "stress p.toml right",
    ] {
        for helpers in ["--ref gone", "--ref right --validator gone"] {
            let said = printed(&desk, &format!("{command} {helpers}"), 2);
            assert_eq!(said.matches("cannot read gone").count(), 1, "{said}");
        }
    }
}
