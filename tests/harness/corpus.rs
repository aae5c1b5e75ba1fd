//! Corpus entries, the shipped corpus, and `replay`.

use serde_json::{Value, json};
use snapbox::str;

use super::LAST_RUN;
use crate::support::{Desk, has_tool, in_checkout};

/// An input on which `blog-first` fails, and which no step can shrink. Its SHA-256 starts with `ENTRY`'s name.
const SMALLEST: &str = "3 1\n1 2 1\n1 0 1\n1 2 1\n1 1\n";
const ENTRY: &str = "corpus/blizzard/4be03b6f293b6e73";

#[test]
fn the_whole_shipped_corpus_replays_clean() {
    let desk = Desk::new();
    for solver in ["core", "reference"] {
        for problem in super::problems().iter().map(|it| &it.name) {
            desk.run(&format!(
                "replay --solver {solver} '{}'",
                in_checkout(&format!("corpus/{problem}"))
            ))
            .success();
        }
    }
}

#[test]
fn every_wrong_solver_has_a_shipped_witness_that_it_fails_on() {
    let (desk, manifest) = (Desk::new(), super::manifest());
    for (entry, solver) in &manifest {
        desk.run(&format!(
            "replay '{}.in' --solver {solver}",
            in_checkout(&format!("corpus/{entry}"))
        ))
        .code(1);
    }
    for problem in super::problems() {
        let names = problem.solvers.iter();
        for name in names.filter(|name| !name.starts_with("core") && *name != "reference") {
            let has_witness = |(entry, solver): &(String, String)| {
                entry.starts_with(&problem.name) && solver == name
            };
            assert!(
                manifest.iter().any(has_witness),
                "{name} needs scripts/rebuild-corpus"
            );
        }
    }
}

#[test]
fn stress_tries_the_embedded_corpus_and_then_the_users_first() {
    let desk = Desk::new();
    let rare = "stress blizzard --solver mistake:only-group --cases 1 --seed 1";
    desk.run(&format!("{rare} --no-corpus")).success();
    desk.run(rare).code(1);

    let stored = |desk: &Desk| {
        desk.report("stress firestorm --cases 1", 0)["stored"]
            .as_u64()
            .unwrap()
    };
    let embedded = stored(&desk);
    desk.run("gen firestorm --seed 1 --profile uniform --out corpus/firestorm")
        .success();
    desk.write("corpus/firestorm/broken.in", "2");
    assert_eq!(stored(&desk), embedded + 1);
    desk.run("stress firestorm --cases 1").stdout_eq(
        "...\nremark: a corpus entry was passed over: corpus/firestorm/broken.in:1: [..]\n",
    );
    assert_eq!(
        desk.report("stress firestorm --cases 1 --no-corpus", 0)["stored"],
        0
    );
}

#[test]
fn saving_again_adds_a_sighting_and_keeps_unknown_fields() {
    let desk = Desk::new();
    desk.write("a", SMALLEST);
    desk.write(
        &format!("{ENTRY}.json"),
        r#"{"format": 1, "problem": "blizzard", "sightings": [], "mine": 1}"#,
    );
    for solver in ["blog-first", "mistake:last-run/2", "blog-first"] {
        desk.run(&format!("shrink blizzard a --solver {solver}"))
            .code(1);
    }
    assert_eq!(
        (
            desk.read(&format!("{ENTRY}.in")),
            desk.read(&format!("{ENTRY}.out"))
        ),
        (SMALLEST.into(), "4\n".into())
    );
    let sighting = |subject| json!({"subject": subject, "kind": "wrong-answer", "detail": "printed 0, expected 4", "seed": null});
    let record = json!({"format": 1, "problem": "blizzard", "sightings": [sighting("blog-first"), sighting("mistake:last-run/2")], "mine": 1});
    assert_eq!(
        serde_json::from_str::<Value>(&desk.read(&format!("{ENTRY}.json"))).unwrap(),
        record
    );
    assert_eq!(desk.path("corpus/blizzard").read_dir().unwrap().count(), 3);
}

#[test]
fn saving_again_leaves_an_equal_input_untouched_and_goes_beside_an_edited_one() {
    let (desk, input) = (Desk::new(), format!("{ENTRY}-2.in"));
    desk.write("a", SMALLEST)
        .write(&format!("{ENTRY}.in"), "edited");
    let save = || {
        desk.run("shrink blizzard a --solver blog-first").code(1);
        desk.path(&input).metadata().unwrap().modified().unwrap()
    };
    assert_eq!(save(), save());
    assert_eq!(desk.read(&input), SMALLEST);
    assert_eq!(desk.read(&format!("{ENTRY}.in")), "edited");
}

#[test]
fn a_finding_that_cannot_be_saved_is_still_printed_and_nothing_is_overwritten() {
    let desk = Desk::new();
    desk.write("a", SMALLEST)
        .write("file", "")
        .write(&format!("{ENTRY}.json"), r#"{"format": 2}"#);
    let run = desk.report("shrink blizzard a --solver blog-first --corpus file", 1);
    assert_eq!(
        (&run["findings"][0]["input"], &run["findings"][0]["path"]),
        (&SMALLEST.into(), &Value::Null)
    );
    assert!(run["remarks"][0].as_str().unwrap().contains("cannot save"));
    let run = desk.report("shrink blizzard a --solver blog-first", 1);
    assert_eq!(run["findings"][0]["path"], format!("{ENTRY}-2.in"));
    assert_eq!(desk.read(&format!("{ENTRY}.json")), r#"{"format": 2}"#);
}

#[test]
fn replay_finds_the_problem_by_record_folder_or_option() {
    let desk = Desk::new();
    desk.write("loose/a.in", LAST_RUN)
        .write("21611/a.in", LAST_RUN)
        .write("moved/a.in", LAST_RUN);
    desk.write(
        "moved/a.json",
        r#"{"format": 1, "problem": "blizzard", "sightings": []}"#,
    );
    for paths in [
        "21611",
        "moved/a.in moved/a.json",
        "loose --problem blizzard",
    ] {
        assert_eq!(
            desk.report(&format!("replay {paths} --solver blog-first"), 1)["cases"],
            1
        );
    }
    desk.write("firestorm/a.in", "not an input of blizzard");
    assert_eq!(desk.report("replay . --problem blizzard", 0)["cases"], 3);
    desk.run("replay loose")
        .code(2)
        .stderr_eq("error: nothing says which problem loose/a.in is an input of; add --problem\n");
    assert!(!desk.path("corpus").exists());
}

#[test]
fn replay_checks_the_stored_answer() {
    let desk = Desk::new();
    desk.write("blizzard/a.in", LAST_RUN)
        .write("blizzard/a.out", "5\r\n");
    desk.run("replay blizzard").code(1).stdout_eq(str![[r#"
core fails on 1 input (1 case in [..] s)

1. Wrong answer: printed 4, expected 5 by the stored answer
   3 1
   1 2 1
   2 0 1
   2 2 1
   1 1
   13 numbers
   file: blizzard/a.in

"#]]);
    desk.run("replay blizzard --cmd 'echo 4'")
        .code(2)
        .stderr_eq("error: blizzard/a.out holds 5, but the right answer is 4\n");
}

#[test]
fn replay_decodes_a_libfuzzer_artifact_but_no_other_binary_file() {
    let desk = Desk::new();
    // N and M come first, and then a record of one byte each for a cell, d and s.
    let cells = [2, 1, 2, 0, 1, 2, 2, 1].map(|cell| [cell, 0, 0]);
    let bytes = [&[3, 1, 1, 1, 1], cells.as_flattened()].concat();
    let artifact = format!("fuzz/artifacts/blizzard/crash-{}", "5a".repeat(20));
    desk.write(&artifact, &bytes)
        .write("blizzard/crash-notes", &bytes);
    assert_eq!(
        desk.report(&format!("replay {artifact} --solver blog-first"), 1)["findings"][0]["input"],
        LAST_RUN
    );
    desk.run("replay fuzz/artifacts").success();
    desk.run("replay blizzard/crash-notes").code(2);
}

#[test]
fn a_users_problem_and_its_built_in_namesake_share_a_folder_and_no_entry() {
    if !has_tool("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("tornado.toml", "format = 1\ninput = 'N: 1..9'")
        .write("cat.py", "print(input())");
    let mine = "stress tornado.toml --ref cat.py --cases 50 --cmd";
    let built_in = "stress tornado --cases 1";
    let embedded = desk.report(built_in, 0)["stored"].take();
    desk.run(&format!("{mine} 'echo 1'")).code(1);
    assert_eq!(desk.report(built_in, 0)["stored"], embedded);

    desk.run(&format!("{built_in} --solver mistake:fifty-five"))
        .code(1);
    let run = desk.report(&format!("{mine} cat"), 0);
    assert_eq!([&run["stored"], &run["remarks"]], [&json!(1), &json!([])]);
}

#[test]
fn an_entry_with_a_source_is_never_taken_for_a_built_in_one() {
    let desk = Desk::new();
    let record = r#"{"format": 1, "problem": "blizzard", "source": {"arguments": ["--problem", "p.toml"], "one_answer": true}}"#;
    desk.write(&format!("{ENTRY}.in"), SMALLEST)
        .write(&format!("{ENTRY}.out"), "mine\n")
        .write(&format!("{ENTRY}.json"), record);
    desk.run("replay --cmd 'echo mine'").success();
    desk.run("replay")
        .code(2)
        .stderr_eq("error: [..] is of a problem that is not built in; [..]\n");

    let stored = |desk: &Desk| desk.report("stress blizzard --cases 1", 0)["stored"].take();
    desk.write("corpus/blizzard/other.in", "not an input of blizzard")
        .write("corpus/blizzard/other.json", record);
    assert_eq!(
        desk.report("stress blizzard --cases 1", 0)["remarks"],
        json!([])
    );
    assert_eq!(stored(&desk), stored(&Desk::new()));

    let run = desk.report(
        &format!("shrink blizzard {ENTRY}.in --solver blog-first"),
        1,
    );
    assert_eq!(run["findings"][0]["path"], format!("{ENTRY}-2.in"));
    assert_eq!(desk.read(&format!("{ENTRY}.out")), "mine\n");
    assert_eq!(desk.read(&format!("{ENTRY}.json")), record);
    assert_eq!(desk.report("replay --problem blizzard", 0)["cases"], 1);
}
