//! No file is lost or shown to other users, and programs and their data stay as they are.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{
    PROBLEM, RIGHT, WRONG, assert_says, c, desk, desk_with, java, printed, replay_command,
};

const ONE: &str = "input = 'N: 1'";

#[cfg(target_os = "linux")]
#[test]
fn no_program_and_no_helper_can_write_outside_its_scratch_folder() {
    if !crate::support::landlock::is_offered() {
        return;
    }
    let python = "import os\nfor harm in os.unlink, lambda it: open(it, 'w'), lambda it: os.truncate(it, 0):\n    try: harm(os.environ['KEPT'])\n    except PermissionError: pass\nprint(1)";
    for (name, program) in [
        ("a.py", python.to_owned()),
        (
            "a.c",
            c(
                r#"fopen(getenv("KEPT"), "w"); remove(getenv("KEPT")); system("rm $KEPT"); puts("1");"#,
            ),
        ),
        (
            "Main.java",
            java(r#"new java.io.File(System.getenv("KEPT")).delete(); System.out.println(1);"#),
        ),
        (
            "a.js",
            "try { require('fs').unlinkSync(process.env.KEPT); } catch (error) {}\nconsole.log(1);"
                .into(),
        ),
    ] {
        let Some(desk) = desk_with(ONE, python, name, &program) else {
            continue;
        };
        desk.write("kept", "precious");
        let command = desk.command(&format!("stress p.toml {name} --cases 3"));
        command.env("KEPT", desk.path("kept")).assert().code(0);
        assert_eq!(desk.read("kept"), "precious");
    }
}

#[test]
fn an_answer_that_is_sent_to_an_absolute_path_leaves_the_file_there_alone() {
    let Some(mut desk) = desk_with(ONE, "print(1)", "a.c", "") else {
        return;
    };
    desk.write("output.txt", "precious");
    let path = desk.path("output.txt");
    desk.write(
        "a.py",
        format!("import sys\nsys.stdout = open({path:?}, 'w')\nprint(input())"),
    );
    desk.write(
        "a.c",
        c(&format!(r#"freopen({path:?}, "w", stdout); puts("1");"#)),
    );
    desk.unconfine();
    for name in ["a.py", "a.c"] {
        desk.run(&format!("stress p.toml {name} --cases 1")).code(0);
        assert_eq!(desk.read("output.txt"), "precious");
    }
}

#[test]
fn gen_writes_over_no_file() {
    let Some(desk) = desk() else { return };
    desk.write("2.out", "mine");
    for options in ["", "--no-ref"] {
        assert_says(
            &desk,
            &format!("gen greatest.toml --count 3 --out . {options}"),
            2,
            &["2.out exists"],
        );
        assert!(desk.read("2.out") == "mine" && !desk.path("1.in").exists());
    }
}

#[test]
fn two_problems_of_one_name_keep_their_own_entries() {
    let Some(desk) = desk() else { return };
    desk.write("1/a/problem.toml", PROBLEM)
        .write("1/a/right.py", RIGHT);
    desk.write("2/a/problem.toml", PROBLEM)
        .write("2/a/right.py", "print(7)");
    let entry = |folder: &str, program: &str| {
        let report = desk.report(&format!("stress {folder} {program} --seed 1 --cases 50"), 1);
        report["findings"][0]["path"]
            .as_str()
            .unwrap()
            .replace(".in", ".out")
    };
    desk.write("silent.py", "");
    let [first, second] = ["1/a", "2/a/problem.toml"].map(|it| entry(it, "silent.py"));
    assert_eq!(entry("1/a/problem.toml", "silent.py"), first);
    assert_eq!([desk.read(&first), desk.read(&second)], ["0\n", "7\n"]);
    desk.run("replay --problem 1/a --program right.py").code(0);
    assert_says(&desk, "replay --program right.py", 2, &["add --problem"]);
}

#[test]
fn an_entry_whose_outputs_are_no_text_can_be_read_again() {
    let right = "import sys\nsys.stdout.buffer.write(b'\\x80\\x01')";
    let Some(desk) = desk_with(ONE, right, "a.py", &right.replace("x80", "x81")) else {
        return;
    };
    desk.run("stress p.toml a.py --cases 1").code(1);
    desk.run("replay --program a.py").code(1);
    desk.run("replay --program right.py").code(0);
}

#[test]
fn copies_of_a_source_are_private() {
    let Some(desk) = desk_with(
        ONE,
        "print(0)",
        "a.py",
        "import os\nprint(os.stat('.').st_mode & 0o77)",
    ) else {
        return;
    };
    let command = desk.command("stress p.toml a.py --cases 1");
    command
        .env("SHARKFUZZ_CACHE", desk.path("cache"))
        .assert()
        .code(0);
    let mode = fs::metadata(desk.path("cache/builds"))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o77, 0);
}

#[test]
fn no_string_of_a_source_is_rewritten() {
    let program = r#"console.log(Array.from("./a").length, "/home/me/input.txt".length + require("fs").readFileSync(0).length);"#;
    let Some(desk) = desk_with(ONE, "print(3, 20)", "a.js", program) else {
        return;
    };
    desk.run("stress p.toml a.js --cases 1").code(0);
}

#[test]
fn a_file_is_no_answer_of_a_program_that_answers_on_stdout() {
    let Some(desk) = desk_with(
        ONE,
        "",
        "a.py",
        "print(input(), file=open('trace.txt', 'w'))",
    ) else {
        return;
    };
    desk.write("right.py", "print(1)");
    assert_says(
        &desk,
        "stress p.toml a.py --cases 1",
        1,
        &["printed nothing"],
    );
}

#[test]
fn a_right_output_may_be_far_longer_than_the_expected_one() {
    let keys = format!("{ONE}\ntolerance = 1e-6");
    let Some(desk) = desk_with(
        &keys,
        "print('1 ' * 200000)",
        "a.py",
        "print(f'{1:.60f} ' * 200000)",
    ) else {
        return;
    };
    desk.run("stress p.toml a.py --cases 1").code(0);
}

#[test]
fn odd_paths_work() {
    let Some(desk) = desk_with(
        ONE,
        "print(1)",
        "no#1/a.mjs",
        "import { one } from './b.mjs';\nconsole.log(one);",
    ) else {
        return;
    };
    desk.write("no#1/b.mjs", "export const one = 1;")
        .write("a:b/a.py", "import b")
        .write("a:b/b.py", "print(1)");
    for program in ["'no#1/a.mjs'", "a:b/a.py"] {
        desk.run(&format!("stress p.toml {program} --cases 1"))
            .code(0);
    }
    desk.write("-p.toml", PROBLEM)
        .write("right.py", RIGHT)
        .write("wrong.py", WRONG);
    let report = printed(&desk, "stress --seed 1 --cases 200 -- -p.toml wrong.py", 1);
    desk.run(replay_command(&report)).code(1);
}
