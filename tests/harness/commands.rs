//! `list`, `gen`, `solve`, `completions`, and mistakes on the command line.

use std::process::Stdio;

use snapbox::str;

use super::{LAST_RUN, problems};
use crate::support::{Desk, in_checkout};

#[test]
fn list_shows_each_problem_with_its_mistakes() {
    assert_eq!(problems().len(), 12);
    for problem in problems() {
        assert!(
            problem.mistakes().count() >= if problem.has_kernels { 10 } else { 5 },
            "{}",
            problem.name
        );
    }
    Desk::new().run("list").success().stdout_eq(
        "21609 middle-school: Shark Middle School (상어 중학교)\n  solvers\n    core [..]\n...",
    );
}

#[test]
fn every_solver_gives_the_stored_answers_of_inputs_that_broke_real_solutions() {
    for solver in ["core", "core:portable", "reference"] {
        Desk::new()
            .run(&format!(
                "replay '{}' --solver {solver}",
                in_checkout("tests/inputs")
            ))
            .success();
    }
}

#[test]
fn gen_repeats_itself_for_a_seed_and_writes_pairs_that_replay() {
    let desk = Desk::new();
    desk.run("gen 21609 --seed 7 --count 300 --out 21609")
        .success();
    desk.run("gen middle_school --seed 7")
        .success()
        .stdout_eq(desk.read("21609/001.in"))
        .stderr_eq("");
    desk.run("solve 21609 21609/300.in")
        .success()
        .stdout_eq(desk.read("21609/300.out"));
    assert_eq!(desk.report("replay 21609", 0)["cases"], 300);
    desk.run("gen 21609").success().stderr_eq("seed [..]\n");
}

#[test]
fn a_korean_title_names_its_problem() {
    for (title, name) in [("상어 중학교", "middle-school"), ("블리자드", "blizzard")] {
        let run = Desk::new().report(&format!("stress '{title}' --profile tiny --cases 1"), 0);
        assert_eq!(run["problem"], name);
    }
}

#[test]
fn solve_answers_in_order_and_survives_a_solver_that_panics() {
    let desk = Desk::new();
    desk.write("a", LAST_RUN)
        .write("b", "3 2\n0 0 0\n1 0 0\n0 0 0\n1 1\n4 1\n");
    desk.run("solve blizzard a b").success().stdout_eq("4\n0\n");
    desk.run("solve blizzard a b --solver blog-first")
        .code(2)
        .stdout_eq("0\n")
        .stderr_eq("error: b: the solver panicked: [..]\n");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    desk.write("a", LAST_RUN);
    let finding = "shrink blizzard a --solver blog-first";
    for (arguments, code) in [
        ("gen 20058 --seed 1 --profile max", 0),
        ("list", 0),
        ("explain 21611 a", 0),
        ("completions zsh", 0),
        (finding, 1),
    ] {
        let (_, closed) = std::io::pipe()
            .map(|(reader, writer)| (drop(reader), writer))
            .unwrap();
        let output = desk
            .process(arguments)
            .stdout(closed)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(code), &b""[..]),
            "{arguments}"
        );
    }
}

#[test]
fn completions_know_the_commands() {
    Desk::new()
        .run("completions bash")
        .success()
        .stdout_eq("...\n[..]sharkfuzz,stress)\n...");
}

#[test]
fn a_path_wins_over_a_built_in_problem_if_it_may_be_a_problem_and_its_name_is_not_reserved() {
    let desk = Desk::new();
    let mine = "format = 1\ninput = '7'";
    desk.write("tornado/problem.toml", mine)
        .write("20057", mine)
        .write("blizzard/problem.toml", mine)
        .write("16236/main.py", "")
        .write("fireball", "\x7fELF");
    for (word, is_mine) in [
        ("tornado", true),
        ("20057", true),
        ("blizzard", false),
        ("16236", false),
        ("fireball", false),
    ] {
        let printed = desk.run(&format!("gen {word}")).success();
        assert_eq!(printed.get_output().stdout == b"7\n", is_mine, "{word}");
    }
}

#[test]
fn a_mistake_on_the_command_line_is_named_with_a_way_out() {
    let desk = Desk::new();
    let commands = [
        "stress blizard",
        "stress 1000 my.py",
        "stress blizzard --profile huge",
        "stress firestorm --solver blog-first",
        "stress --program my.py",
        "stress my.py",
        "stress blizzard --cases 100 --shard 1/2",
        "replay",
    ];
    let errors = commands.map(|arguments| {
        String::from_utf8(desk.run(arguments).code(2).get_output().stderr.clone()).unwrap()
    });
    snapbox::assert_data_eq!(
        errors.concat(),
        str![[r#"
error: `blizard` is no file, no folder and no built-in problem; those are middle-school (21609), blizzard (21611), [..], duplication (23290)
error: problem 1000 is not built in. To test it, describe its input in a problem file (`sharkfuzz init` writes one), or name its folder of testcase.ac, as in `sharkfuzz stress testcase/boj/1000 my.cpp`. Built in are middle-school (21609), [..]
error: blizzard has no profile `huge`; it has mixed, tiny, max, uniform, scattered, full, long-runs, draining, chain, volley, avalanche
error: firestorm has no solver `blog-first` on this machine; `sharkfuzz list` shows those that it has
error: name the problem that the program solves, as in `sharkfuzz stress blizzard my.py`
error: `my.py` is a program, and the problem comes first, as in `sharkfuzz stress blizzard my.py`
error: no case of blizzard was compared, so nothing was tested
error: cannot read corpus: [..]

"#]]
    );
    for arguments in [
        "--shard 2/2",
        "--time 0",
        "--cases 0",
        "--jobs 0",
        "--memory 1T",
        "a.py --solver core",
    ] {
        desk.run(&format!("stress blizzard {arguments}"))
            .code(2)
            .stdout_eq("");
    }
}
