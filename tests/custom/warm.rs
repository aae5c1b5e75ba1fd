//! A problem's helpers are kept warm like the subject, and that changes no case and no verdict.

use std::collections::HashSet;

use super::{GENERATOR, PROBLEM, RIGHT, VALIDATOR, desk, found};

const CHECKER: &str = "\
import sys
case, actual, expected = (open(name).read() for name in sys.argv[1:])
sys.exit(actual != expected)
";

#[test]
fn each_helper_serves_many_cases_from_one_process_unless_isolated() {
    let Some(mut desk) = desk() else { return };
    desk.unconfine();
    let helpers = [
        ("gen", GENERATOR),
        ("ref", RIGHT),
        ("validator", VALIDATOR),
        ("checker", CHECKER),
    ];
    let mut arguments = "stress right.py --jobs 1 --seed 1 --no-corpus".to_owned();
    for (role, text) in helpers {
        let log = format!(
            "import os\nprint(os.getpid(), file=open(os.environ['LOG'] + '/{role}', 'a'))\n"
        );
        desk.write(&format!("logged_{role}.py"), log + text);
        arguments += &format!(" --{role} logged_{role}.py");
    }
    for (options, is_warm) in [("--cases 100", true), ("--cases 3 --isolate", false)] {
        for (role, _) in helpers {
            desk.write(&format!("log/{role}"), "");
        }
        let command = desk.command(&format!("{arguments} {options}"));
        command.env("LOG", desk.path("log")).assert().code(0);
        for (role, _) in helpers {
            let log = desk.read(&format!("log/{role}"));
            let (runs, processes) = (
                log.lines().count(),
                HashSet::<_>::from_iter(log.lines()).len(),
            );
            assert!(
                if is_warm {
                    2 * processes < runs
                } else {
                    processes == runs
                },
                "{role}: {log}"
            );
        }
    }
}

#[test]
fn warm_helpers_make_the_same_cases_as_fresh_ones() {
    let Some(mut desk) = desk() else { return };
    desk.unconfine();
    desk.write("odd.py", "input()\nassert int(input().split()[0]) % 5\n");
    desk.write("picky.toml", format!("validator = 'odd.py'\n{PROBLEM}"));
    desk.write(
        "made.toml",
        format!("generator = 'gen.py'\nvalidator = 'valid.py'\n{PROBLEM}"),
    );
    for problem in ["picky.toml", "made.toml"] {
        let inputs = ["", "--isolate"].map(|mode| {
            let log = "import os, sys\ntext = sys.stdin.read()\nprint(text, file=open(os.environ['LOG'], 'a'))\n";
            desk.write("log.py", format!("{log}print(max(map(int, text.split()[1:])))"));
            desk.write("log", "");
            let command = desk.command(&format!("stress {problem} log.py --cases 12 --seed 1 --jobs 1 {mode}"));
            command.env("LOG", desk.path("log")).assert().code(0);
            HashSet::<String>::from_iter(desk.read("log").split("\n\n").map(String::from))
        });
        assert!(inputs[0] == inputs[1] && inputs[0].len() > 5, "{inputs:?}");
    }
}

#[test]
fn a_helper_that_goes_wrong_only_when_warm_blames_nobody() {
    let Some(desk) = desk() else { return };
    let count =
        "from collections import Counter\nCounter.runs = getattr(Counter, 'runs', -1) + 1\n";
    desk.write(
        "leaky_gen.py",
        format!(
            "{count}{}",
            GENERATOR.replace("print(n)", "print(n + Counter.runs)")
        ),
    );
    desk.write(
        "leaky_checker.py",
        format!("{count}assert not Counter.runs\n{CHECKER}"),
    );
    for helper in ["--gen leaky_gen.py", "--checker leaky_checker.py"] {
        let report = desk.report(
            &format!("stress greatest.toml right.py --cases 5 --jobs 1 {helper}"),
            0,
        );
        assert!(
            report["remarks"]
                .to_string()
                .contains("it behaved differently when it was kept warm"),
            "{report}"
        );
    }
}

#[test]
fn a_warm_checker_finds_what_a_fresh_one_does() {
    let Some(desk) = desk() else { return };
    desk.write("checker.py", CHECKER);
    let report = desk.report(
        "stress greatest.toml wrong.py --checker checker.py --cases 60 --seed 1",
        1,
    );
    assert_eq!(found(&report), super::SMALLEST);
}
