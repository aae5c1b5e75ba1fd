//! Problems with `unread` sentences, whose generated inputs may be illegal.

use serde_json::json;

use super::{assert_says, found, kinds, printed, replay_command};
use crate::support::{Desk, each};

const PROBLEM: &str = "format = 1\nreference = 'right'\ninput = 'N: 1..40'\n";
const UNREAD: &str = "unread = [\"N is\\neven.\\u001b[2J\"]\n";
const SENTENCE: &str = "   - N is even.\\u{1b}[2J\n";
const BUDGET: &str = "--seed 1 --cases 40";

/// A problem whose answer is twice N, with these keys besides. The program `wrong` fails from N = 3 on.
fn desk(keys: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p.toml", [PROBLEM, UNREAD, keys].concat())
        .write_script("right", "read n; echo $((2 * n))")
        .write_script("wrong", "read n; echo $((2 * n + n / 3))");
    desk
}

#[test]
fn a_failure_on_a_generated_input_is_shown_beside_the_sentences() {
    let desk = desk("");
    desk.run(&format!("stress p.toml wrong {BUDGET}"))
        .code(2)
        .stdout_eq(snapbox::str![[r#"
wrong may fail, with 1 note (40 cases in [..] s, seed 1)

Note. Wrong answer: printed 7, expected 6
   3
   1 number[..] · may be illegal
   replay: sharkfuzz replay corpus/p/[..].in --problem p.toml --program wrong

A generated input may break these sentences of the statement, which are in `unread`:
   - N is even.[..]u{1b}[2J
Turn each into a rule of the problem file, or delete it if it does not limit the input.

"#]])
        .stderr_eq(snapbox::str![[r#"
error: cannot tell whether the program is at fault while the problem has `unread` sentences

"#]]);
}

#[test]
fn no_command_blames_a_program_on_a_generated_input() {
    let desk = desk("validator = 'valid'");
    desk.write_script("valid", "read n");
    let stress = format!("stress p.toml wrong {BUDGET}");
    let report = printed(&desk, &stress, 2);
    let replay = replay_command(&report);
    let entry = replay.split(' ').nth(1).unwrap();
    let shrink = format!("shrink p.toml {entry} wrong");
    let verify = "verify p.toml wrong --max-numbers 1";
    for command in [&stress, replay, &shrink, verify] {
        for strict in ["", "--strict"] {
            let run = desk.report(&format!("{command} {strict}"), 2);
            assert_eq!(kinds(&run), [vec![], vec!["wrong-answer"]], "{command}");
            assert_eq!(run["notes"][0]["input"], "3\n");
            assert_eq!(run["unread"], json!(["N is\neven.\u{1b}[2J"]));
            assert!(run["error"].is_string() && run["proved"].is_null());
        }
    }

    // Neither the stored answer nor a right program says whether the input is legal.
    for options in ["", "--ignore-case", &format!("{entry} --ref right")] {
        let bare = format!("replay --program wrong {options}");
        assert_says(&desk, &bare, 2, &["add --problem p.toml"]);
    }
    std::fs::remove_file(desk.path(entry).with_extension("json")).unwrap();
    desk.run(replay).code(2);

    desk.write("p.toml", PROBLEM);
    assert!(desk.report(replay, 1)["unread"].is_null());
}

#[test]
fn a_failure_on_a_sample_is_a_finding_on_that_sample() {
    let desk = desk("");
    // This saves a smaller failure, which later searches meet before the sample.
    desk.run(&format!("stress p.toml wrong {BUDGET}")).code(2);
    desk.write("1.in", "2\n").write("2.in", "30\n");
    let samples = "samples = ['1.in', '2.in']";
    desk.write("p.toml", [PROBLEM, UNREAD, samples].concat())
        .write("problem.toml", [PROBLEM, UNREAD].concat());
    for problem in ["p.toml", "p.toml --first", "problem.toml"] {
        let run = desk.report(&format!("stress {problem} --program wrong {BUDGET}"), 1);
        assert_eq!(found(&run), "30\n");
        assert_eq!(each(&run["notes"], "input"), ["3\n"]);
        assert!(run["error"].is_null());
        let replay = run["findings"][0]["replay"].as_str().unwrap();
        let replay = replay.strip_prefix("sharkfuzz ").unwrap();
        assert_eq!(found(&desk.report(replay, 1)), "30\n");
    }
}

#[test]
fn a_named_file_is_legal_but_its_shrunk_form_may_not_be() {
    let desk = desk("");
    desk.write("large.txt", "30\n").write("least.txt", "3\n");
    let run = desk.report("shrink p.toml large.txt wrong", 1);
    assert_eq!(found(&run), "30\n");
    assert_eq!(each(&run["notes"], "input"), ["3\n"]);
    let run = desk.report("shrink p.toml least.txt wrong", 1);
    assert_eq!(kinds(&run), [vec!["wrong-answer"], vec![]]);
}

#[test]
fn a_pass_is_a_pass_with_a_remark() {
    let remark = "remark: the problem has 1 sentence in `unread`, so some inputs may be illegal\n";
    let stress = format!("stress p.toml right --strict {BUDGET}");
    assert_says(&desk(""), &stress, 0, &["right passes", remark]);
}

#[test]
fn fix_is_neither_offered_nor_run() {
    let Some(desk) = super::desk() else { return };
    let keys = [super::PROBLEM, UNREAD, "samples = ['1.in']"].concat();
    desk.write("p.toml", keys).write("1.in", super::SMALLEST);
    let run = desk.report(&format!("stress p.toml wrong.py {BUDGET}"), 1);
    assert!(run["fix_command"].is_null());
    assert_says(
        &desk,
        "fix p.toml wrong.py",
        2,
        &["p has `unread` sentences"],
    );
}

#[test]
fn a_crash_of_the_right_program_puts_the_description_under_suspicion_first() {
    let desk = desk("");
    desk.write_script("picky", "read n; echo $((2 * n)); [ $n != 1 ]");
    let suspicion =
        "error: the input may be illegal: the description may lack a rule of the statement";
    let crash = "otherwise the right program is at fault:\nthe right program picky failed with exit code 1 on this input:\n    1\n";
    let verify = "verify p.toml right --ref picky --max-numbers 1";
    let error = format!("{suspicion}, such as one in `unread`:\n{SENTENCE}{crash}");
    assert_says(&desk, verify, 2, &[&error]);
    let stress = format!("stress p.toml right --ref picky {BUDGET}");
    assert_says(&desk, &stress, 2, &[&error]);

    desk.write("p.toml", PROBLEM).write("1.in", "1\n");
    assert_says(&desk, verify, 2, &[&format!("{suspicion}\n{crash}")]);
    let replay = "replay 1.in --problem p.toml --program right --ref picky";
    assert_says(&desk, replay, 2, &["error: the right program picky failed"]);
}
