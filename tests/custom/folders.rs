//! Loose scripts, and folders in the layout of testcase.ac.

use super::{
    QUICK_GENERATOR, RIGHT, SMALLEST, VALIDATOR, assert_says, desk, found, printed, replay_command,
};
use crate::support::{Desk, has_tool};

fn with_folder(desk: &Desk) -> &Desk {
    let files = [
        ("correct_1.py", RIGHT),
        ("validator.py", VALIDATOR),
        ("sample_1.in", "2\r\n4 7 \r\n"),
        ("sample_1.out", "7\n"),
        (
            "metadata.yaml",
            "title: \"Greatest\"\ntimeLimitMs: 1000\nisSpecialJudge: false\n",
        ),
    ];
    desk.write_script("testcase/boj/21611/generator_1", QUICK_GENERATOR);
    files.iter().fold(desk, |desk, (name, text)| {
        desk.write(&format!("testcase/boj/21611/{name}"), text)
    })
}

#[test]
fn with_no_validator_only_generated_inputs_are_reported() {
    let Some(desk) = desk() else { return };
    let report = printed(
        &desk,
        "stress --gen ./gen --ref right.py wrong.py --seed 1 --cases 200 --first",
        1,
    );
    assert!(report.contains("add --validator FILE"), "{report}");
    let replay = replay_command(&report);
    let input = desk.read(replay.split(' ').nth(1).unwrap());
    assert!(input.split_whitespace().count() > 10, "{input}");
    desk.run(replay).code(1);
}

#[test]
fn with_a_validator_counts_and_contents_shrink_together() {
    let Some(desk) = desk() else { return };
    desk.write("big.in", "6\n-5 17 3 80 4 91\n");
    assert_eq!(
        found(&desk.report(
            "shrink --ref right.py --validator valid.py big.in wrong.py",
            1
        )),
        SMALLEST
    );
}

#[test]
fn an_empty_last_line_of_a_generator_is_kept() {
    let Some(desk) = desk() else { return };
    desk.write("empty.py", "print(0); print()")
        .write("p.toml", "format = 1\ngenerator = 'empty.py'\n");
    assert_eq!(printed(&desk, "gen p.toml --seed 1", 0), "0\n\n");
}

#[test]
fn a_folder_brings_its_helpers_and_a_name_of_its_own() {
    let Some(desk) = desk() else { return };
    let report = with_folder(&desk).report(
        "stress testcase/boj/21611 wrong.py --seed 1 --cases 200 --first",
        1,
    );
    assert_eq!(
        (found(&report), report["problem"].as_str()),
        (SMALLEST, Some("boj-21611"))
    );
    desk.run("replay --problem testcase/boj/21611 --program right.py")
        .code(0);
}

#[test]
fn fixed_cases_are_tried_and_their_answers_checked() {
    let Some(desk) = desk() else { return };
    let stress = "stress testcase/boj/21611 odd.py --seed 1 --cases 1";
    with_folder(&desk).write(
        "odd.py",
        "n = input()\na = input()\nprint(0 if a == '4 7' else max(map(int, a.split())))\n",
    );
    assert_eq!(found(&desk.report(stress, 1)), "2\n4 7\n");
    desk.write("testcase/boj/21611/sample_1.out", "4\n");
    assert_says(
        &desk,
        stress,
        2,
        &[
            "correct_1.py prints `7` for testcase/boj/21611/sample_1.in, but the answer stored with it is `4`",
        ],
    );
    desk.write("testcase/boj/21611/sample_1.in", "3\n4 7\n");
    assert_says(
        &desk,
        stress,
        2,
        &[
            "the fixed case testcase/boj/21611/sample_1.in is illegal",
            "N must count the numbers",
        ],
    );
}

#[test]
fn a_folder_that_cannot_judge_says_why() {
    let Some(desk) = desk() else { return };
    with_folder(&desk).write("testcase/boj/21611/metadata.yaml", "isSpecialJudge: true\n");
    assert_says(
        &desk,
        "stress testcase/boj/21611 right.py",
        2,
        &["several right answers", "--checker"],
    );
    assert_says(
        &desk,
        "stress testcase/boj right.py",
        2,
        &["testcase/boj is not a problem folder"],
    );
}

#[test]
fn testlib_is_found_in_the_checkout_or_asked_for() {
    let (true, desk) = (has_tool("g++"), Desk::new()) else {
        return;
    };
    let generator = "#include \"testlib.h\"\nint main() { puts(GREETING); }\n";
    desk.write(
        "checkout/third_party/testlib/testlib.h",
        "#include <cstdio>\n#define GREETING \"7\"\n",
    );
    desk.write("checkout/testcase/a/gen.cpp", generator)
        .write("gen.cpp", generator)
        .write("p.toml", "format = 1\ngenerator = 'gen.cpp'\n");
    desk.run("gen p.toml --gen checkout/testcase/a/gen.cpp --seed 1")
        .code(0)
        .stdout_eq("7\n");
    assert_says(
        &desk,
        "gen p.toml",
        2,
        &["the generator gen.cpp needs testlib.h", "--testlib"],
    );
    desk.run("gen p.toml --testlib checkout --seed 1")
        .code(0)
        .stdout_eq("7\n");
    // The header is precompiled, and that must hide neither a change nor a nearer one.
    for (path, number) in [
        ("checkout/third_party/testlib/testlib.h", 8),
        ("testlib.h", 9),
    ] {
        desk.write(
            path,
            format!("#include <cstdio>\n#define GREETING \"{number}\"\n"),
        );
        assert_eq!(
            printed(&desk, "gen p.toml --testlib checkout --seed 1", 0),
            format!("{number}\n")
        );
    }
}

#[test]
fn a_shrunk_input_of_a_folder_never_ends_in_a_blank_line() {
    let Some(desk) = desk() else { return };
    desk.write("p/correct.py", "print(1)")
        .write("zero.py", "print(0)")
        .write("1.in", "a\n\nb\n");
    desk.write("p/validator.py", "assert len(open(0).readlines()) >= 2");
    let report = printed(&desk, "shrink p 1.in zero.py", 1);
    desk.run(replay_command(&report)).code(1);
}

#[test]
fn a_right_program_in_another_language_can_be_replaced() {
    let Some(desk) = desk() else { return };
    desk.write("p/correct.go", "package main")
        .write("p/generator.py", super::GENERATOR);
    let words = ["p: correct.go is in a language that sharkfuzz cannot run"];
    assert_says(&desk, "stress p right.py", 2, &words);
    desk.run("stress p right.py --ref right.py --cases 2")
        .code(0);
}
