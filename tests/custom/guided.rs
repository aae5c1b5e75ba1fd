//! The search that the programs guide, and the samples that it starts from.

use std::fs;

use serde_json::Value;

use super::{assert_says, desk, found};
use crate::support::{Desk, has_tool, in_checkout};

/// The report of a search for the bug in a folder of `tests/hard`.
fn hard(name: &str, options: &str) -> Value {
    let folder = in_checkout(&format!("tests/hard/{name}"));
    let mut paths = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path());
    let wrong = paths.find(|it| it.file_stem().unwrap() == "wrong").unwrap();
    let arguments = format!(
        "stress '{folder}' '{}' --seed 1 --first --json {options}",
        wrong.display()
    );
    let desk = Desk::new();
    let output = desk.process(&arguments).output().unwrap();
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["runs"][0].take()
}

#[test]
fn what_drawn_cases_miss_is_found_and_is_the_same_for_any_number_of_jobs() {
    if !has_tool("python3") {
        return;
    }
    for name in [
        "value-staircase",
        "words-spelled-digits",
        "rare-answer-magic-square",
    ] {
        let [one, three] = [1, 3].map(|jobs| hard(name, &format!("--cases 200000 --jobs {jobs}")));
        assert_eq!(found(&one), found(&three));
        assert_eq!(
            one["findings"][0]["shrinking"],
            three["findings"][0]["shrinking"]
        );
        let drawn = hard(name, "--cases 2000 --profile mixed");
        assert_eq!(drawn["findings"], Value::Array(Vec::new()), "{name}");
    }
}

#[test]
fn every_guided_case_is_the_same_for_any_number_of_jobs() {
    let Some(desk) = desk() else { return };
    let reach = |options| {
        let arguments = format!("stress greatest.toml right.py --seed 1 --cases 1536 {options}");
        desk.report(&arguments, 0)["reach"].take()
    };
    assert_eq!(reach("--jobs 1"), reach("--jobs 4"));
    assert_eq!(reach("--jobs 1 --shard 1/2"), reach("--jobs 3 --shard 1/2"));
}

/// Each program fails where 7 * a + 3 * b is 123456789, a number that its source does not spell.
const NEEDLES: [(&str, &str, &str); 3] = [
    (
        "python3",
        "needle.py",
        "a, b = map(int, input().split())\nprint(a // (7 * a + 3 * b != 3607 * 34227))\n",
    ),
    (
        "gcc",
        "needle.c",
        "#include <stdio.h>\nint main() { long a, b, k = 3607; scanf(\"%ld %ld\", &a, &b);\n\
         return 7 * a + 3 * b == k * 34227; }\n",
    ),
    (
        "g++",
        "needle.cpp",
        "#include <iostream>\nint main() { double a, b, k = 3607; std::cin >> a >> b;\n\
         return 7 * a + 3 * b == k * 34227; }\n",
    ),
];

#[test]
fn a_comparison_that_has_gone_one_way_is_solved_in_each_language() {
    let desk = Desk::new();
    desk.write("p.toml", "format = 1\ninput = 'a: 1..1e9, b: 1..1e9'\n");
    for (_, name, source) in NEEDLES.into_iter().filter(|it| has_tool(it.0)) {
        desk.write(name, source);
        let arguments =
            format!("stress p.toml {name} --no-ref --no-corpus --seed 1 --cases 200000 --first");
        let report = desk.report(&arguments, 1);
        let [a, b] = [0, 1].map(|it| found(&report).split_whitespace().nth(it).unwrap());
        let sum = 7 * a.parse::<u64>().unwrap() + 3 * b.parse::<u64>().unwrap();
        assert_eq!(sum, 123_456_789);
    }
}

#[test]
fn the_pattern_that_fills_a_list_most_is_grown_on_a_built_in_problem() {
    if !has_tool("gcc") {
        return;
    }
    let program = in_checkout("tests/fixtures/programs/short_melt_list.c");
    let arguments = format!(
        "stress firestorm '{program}' --no-corpus --seed 1 --cases 200000 --first --strict"
    );
    assert!(found(&Desk::new().report(&arguments, 1)).starts_with("6 "));
}

const LINES: [(&str, &str, &str); 2] = [
    (
        "python3",
        "lines.py",
        "def never():\n    return 1\nn = int(input())\na = list(map(int, input().split()))\n\
         if n > 5000:\n    a = []\n\n    n = 0\nif n > 4000:\n    a.append(a[0])\nprint(max(a))\n",
    ),
    (
        "gcc",
        "lines.c",
        "#include <stdio.h>\nint never(int n) { return n ? 1 : 2; }\nint main() { int n, a, most = -99;\n\
         scanf(\"%d\", &n);\nif (n > 5000) {\nmost = 0;\n\nn = 0;\n}\nif (n > 4000)\nmost--;\n\
         while (n-- && scanf(\"%d\", &a)) most = a > most ? a : most;\nprintf(\"%d\\n\", most); }\n",
    ),
];

#[test]
fn a_pass_names_the_lines_that_no_case_reached_but_not_those_of_unused_functions() {
    let desk = Desk::new();
    desk.write(
        "p.toml",
        "format = 1\ninput = 'N: 1..5000; a[N]: -99..99'\n",
    );
    for (_, name, source) in LINES.into_iter().filter(|it| has_tool(it.0)) {
        desk.write(name, source);
        let arguments = format!("stress p.toml {name} --no-ref --seed 1 --cases 400");
        assert_says(
            &desk,
            &arguments,
            0,
            &["\n  no case reached lines 6-8, of the "],
        );
    }
}

#[test]
fn tracing_keeps_what_a_python_program_means() {
    let Some(desk) = desk() else { return };
    desk.write(
        "odd.py",
        include_str!("../fixtures/programs/every_statement.py"),
    );
    let report = desk.report("stress greatest.toml odd.py --seed 1 --cases 400", 0);
    let caveats = report["caveats"].as_array().unwrap();
    assert!(
        caveats.len() == 1
            && caveats[0]
                .as_str()
                .unwrap()
                .starts_with("no case reached line 38,"),
        "{caveats:?}"
    );
}

#[test]
fn guided_cases_keep_to_the_validator_and_to_max() {
    let Some(desk) = desk() else { return };
    let odd = "n = int(input())\nassert sum(map(int, input().split())) % 2\n";
    desk.write("odd.py", odd)
        .write("s.in", "7\n1 1 1 1 1 1 1\n");
    desk.write("fussy.py", format!("{odd}assert n <= 5\n"));
    desk.write(
        "p.toml",
        desk.read("greatest.toml") + "samples = ['s.in']\n",
    );
    let arguments = "stress p.toml fussy.py --no-ref --no-corpus --validator odd.py --max N=5 --seed 1 --cases 1000";
    desk.run(arguments).code(0);
}

/// A problem whose answer is YES for one pair of words, with a wrong program that ignores their order.
fn password() -> Desk {
    let desk = Desk::new();
    desk.write(
        "problem.toml",
        "format = 1\nreference = 'right'\ninput = 'repeat 2 { s[6]: \"a\"..\"z\" }'\n",
    )
    .write_script(
        "right",
        "read a; read b; [ $a$b = kitchenspoon ] && echo YES || echo NO",
    )
    .write_script(
        "wrong",
        "read a; read b; [ $a$b = kitchenspoon -o $b$a = kitchenspoon ] && echo YES || echo NO",
    )
    .write("1.in", "kitche\r\nnspoon\r\n")
    .write("1.out", "YES\r\n");
    desk
}

#[test]
fn a_program_that_cannot_be_observed_is_tried_on_edits_of_the_samples() {
    let report = password().report(
        "stress . --cmd ./wrong --no-corpus --seed 1 --cases 50000 --first",
        1,
    );
    assert_eq!(found(&report), "nspoon\nkitche\n");
}

#[test]
fn a_faulty_sample_is_an_error_if_it_is_listed_and_a_remark_if_it_only_lies_there() {
    let desk = password();
    desk.write("1.out", "NO\n").write("2.in", "short\n");
    let arguments = "stress problem.toml right --cases 5";
    let remarks = [
        "a sample was passed over: 2.in:1:",
        "1.out held `NO`, but the right program prints `YES`",
        "and 1 stored",
    ];
    assert_says(&desk, arguments, 0, &remarks);
    assert_eq!(desk.read("1.out"), "NO\n");

    let unlisted = desk.read("problem.toml");
    for (listed, code, words) in [
        (
            "'1.in'",
            2,
            "prints `YES` for 1.in, but the answer stored with it is `NO`",
        ),
        ("'2.in'", 2, "the fixed case 2.in is illegal"),
        ("'3.in'", 2, "3.in"),
        ("", 0, "(5 cases in"),
    ] {
        desk.write("problem.toml", format!("{unlisted}samples = [{listed}]\n"));
        assert_says(&desk, arguments, code, &[words]);
    }
}
