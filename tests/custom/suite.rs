//! `suite`: a small test set.

use std::fs;

use super::many::class;
use super::packages::kattis;
use super::{PROBLEM, assert_says, desk, json};
use crate::support::{each, landlock};

const SEARCH: &str = "--seed 1 --cases 400";

#[test]
fn the_fewest_tests_reject_every_program_that_has_a_finding() {
    let Some(desk) = class() else { return };
    let words = [
        "1 test in t",
        "reject all 3 programs that have a finding; class/di.py passes them",
    ];
    assert_says(
        &desk,
        &format!("suite greatest.toml class --out t --count 1 {SEARCH}"),
        0,
        &words,
    );
    for (program, code) in [("ann", 1), ("bob/main", 1), ("cy", 1), ("di", 0)] {
        desk.run(&format!("replay t --program class/{program}.py"))
            .code(code);
    }
}

#[test]
fn a_count_that_is_too_low_is_owned_up_to() {
    let Some(desk) = desk() else { return };
    for size in 1..=2 {
        let program =
            format!("assert input() != '{size}'\nprint(max(map(int, input().split())))\n");
        desk.write(&format!("class/{size}.py"), program);
    }
    let words = ["reject 1 of 2 programs with a finding, but not class/"];
    assert_says(
        &desk,
        &format!("suite greatest.toml class --out t --count 1 {SEARCH}"),
        1,
        &words,
    );
}

#[test]
fn the_tests_are_exact_and_small_first_and_reject_programs_that_were_not_given() {
    let Some(desk) = class() else { return };
    let right = "n = int(input())\nbest = -99\nfor a in map(int, input().split()):\n    if a > best:\n        best = a\n\
                 if n > 50:\n    best = 0\nprint(best)\n";
    desk.write("right.py", right);
    let report = json(
        &desk,
        &format!("suite greatest.toml --out t --count 10 {SEARCH}"),
        0,
    );
    desk.run("validate --strict greatest.toml t").code(0);
    let size = |it: &serde_json::Value| desk.read(it.as_str().unwrap()).split_whitespace().count();
    let sizes = Vec::from_iter(each(&report["tests"], "input").into_iter().map(size));
    assert!(sizes.len() == 10 && sizes.is_sorted(), "{sizes:?}");
    assert_eq!(
        each(&report["bounds"], "reached"),
        each(&report["bounds"], "limits")
    );
    assert_eq!(report["unreached_lines"], serde_json::json!([7]));
    // One mistake shows only at a limit, and the other is like an edit of `best = -99`.
    let short = "a = [0] * 50\na[int(input())] = 1\nprint(max(map(int, input().split())))\n";
    desk.write("class/short.py", short);
    for (program, code) in [("short", 1), ("cy", 1), ("di", 0)] {
        desk.run(&format!("replay t --program class/{program}.py"))
            .code(code);
    }
    if landlock::is_offered() {
        let copies = &report["edited_copies"];
        let [wrong, rejected] = ["wrong", "rejected"].map(|it| copies[it].as_u64().unwrap());
        assert!(wrong > 100 && 10 * rejected > 9 * wrong, "{copies}");
    }
}

#[test]
fn a_limit_is_reached_though_a_search_would_not_wait_for_its_answer() {
    let Some(desk) = desk() else { return };
    desk.write("p.toml", "format = 1\ninput = 'n: 1..1000000'\n");
    // A search waits for a tenth of the timeout.
    let right = "import time\nend = time.process_time() + 4 * (input() == '1000000')\nwhile time.process_time() < end:\n    pass\nprint(0)\n";
    desk.write("slow.py", right);
    let suite = "suite p.toml --ref slow.py --out t --seed 1 --cases 200";
    let report = json(&desk, suite, 0);
    assert_eq!(
        report["bounds"][0]["reached"],
        report["bounds"][0]["limits"]
    );
    assert!(!report["remarks"].to_string().contains("too slow"));
}

#[test]
fn kattis_tests_drop_into_the_package_and_no_file_is_overwritten() {
    let Some(desk) = kattis() else { return };
    let suite = format!("suite p --out p --format kattis --count 3 --python python3 {SEARCH}");
    assert_says(
        &desk,
        &suite,
        0,
        &[
            "3 tests in p/data/secret",
            "reject p/submissions/wrong_answer/last/main.py",
        ],
    );
    desk.run("validate --strict p p/data").code(0);
    desk.run("replay p/data/secret --program wrong.py").code(1);
    fs::remove_file(desk.path("p/data/secret/suite-01.in")).unwrap();
    assert_says(&desk, &suite, 2, &["suite-01.ans exists"]);
    assert!(!desk.path("p/data/secret/suite-01.in").exists());
}

#[test]
fn no_test_is_written_whose_input_or_answer_is_in_doubt() {
    let Some(desk) = desk() else { return };
    desk.write(
        "unread.toml",
        format!("unread = ['All differ.']\n{PROBLEM}"),
    );
    assert_says(
        &desk,
        "suite unread.toml --out t",
        2,
        &["`unread` sentences"],
    );
    desk.write("right.py", "import os\nprint(os.urandom(8).hex())");
    assert_says(
        &desk,
        "suite greatest.toml --out t --cases 30",
        2,
        &["in one run and"],
    );
    assert_eq!(fs::read_dir(desk.path("t")).unwrap().count(), 0);
}
