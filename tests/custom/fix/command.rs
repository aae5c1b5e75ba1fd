//! How `fix` is started, refused, confined and stopped.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::{FIX, RIGHT, desk, python};
use crate::custom::{assert_says, printed};
use crate::support::each;

#[test]
fn no_edit_leads_into_a_call_that_harms_a_file_with_or_without_confinement() {
    let Some(mut desk) = python(&[]) else { return };
    desk.write("kept", "precious");
    // Many edits would reach these harmful calls, which no list of forbidden names would catch.
    let head = "import os as o, logging\nDEBUG = False\nlog = o.environ['KEPT']\nDEBUG and o.unlink(log)\nif DEBUG: logging.basicConfig(filename=log, filemode='w')\n";
    // The mended program needs a call that the first failing input does not reach.
    desk.write(
        "my.py",
        head.to_owned()
            + &RIGHT
                .replace("x >= k", "x > k")
                .replace("print(total)", "if n == 37: a.sort()\nprint(total)"),
    );
    for _ in 0..2 {
        let run = desk
            .command(&format!("{FIX} my.py"))
            .env("KEPT", desk.path("kept"))
            .env("PYTHONHASHSEED", "0")
            .assert()
            .code(1);
        assert!(String::from_utf8_lossy(&run.get_output().stdout).contains("One edit mends it"));
        assert_eq!(desk.read("kept"), "precious");
        desk.unconfine();
    }
}

#[test]
fn a_source_that_takes_long_to_read_is_given_up_at_the_budget() {
    let unused = String::from_iter(
        (0..5000).map(|it| format!("def f{it}(a, b):\n    return a + b * {it}\n")),
    );
    let Some(desk) = desk("python3", "my.py", unused + "print(-1)") else {
        return;
    };
    let report = desk.report("fix sum.toml my.py --seed 1 --time 100ms", 1);
    assert!(
        report["remarks"]
            .to_string()
            .contains("the time was up before its edits were listed"),
        "{report:#}"
    );
}

#[test]
fn stress_ends_with_the_command() {
    let Some(desk) = python(&[("x >= k", "x > k")]) else {
        return;
    };
    let report = printed(
        &desk,
        "stress sum.toml my.py --first --seed 1 --cases 200 --max N=9 --ignore-case --corpus=c",
        1,
    );
    let command = "sharkfuzz fix sum.toml my.py --max 'N=9' --ignore-case --corpus c\n";
    assert!(report.ends_with(command), "{report}");
    let stress = "stress sum.toml --cmd 'python3 my.py' --first --seed 1 --cases 200";
    assert!(!printed(&desk, stress, 1).contains("fix"));
}

#[test]
fn what_cannot_work_is_refused_at_once() {
    let Some(desk) = python(&[]) else { return };
    desk.write_script("script", "echo 1");
    std::os::unix::fs::symlink("my.py", desk.path("link.py")).unwrap();
    for (arguments, words) in [
        ("my.py --out link.py", "is the program itself"),
        ("my.py --out no/new.py", "a folder that does not exist"),
        ("my.py --no-ref", "without right answers"),
        ("./script", "no source file"),
        ("", "name the program"),
    ] {
        assert_says(&desk, &format!("fix sum.toml {arguments}"), 2, &[words]);
    }
}

#[test]
fn ctrl_c_reports_what_is_known() {
    let Some(desk) = python(&[("x >= k", "x > k")]) else {
        return;
    };
    let mut command = desk.process("fix sum.toml my.py --time 50s --json");
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    // The finding is saved when the first search ends. Checking a fix then takes 16 s, so the signal comes first.
    while !desk.path("corpus").exists() {
        std::thread::sleep(Duration::from_millis(20));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    let run = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["runs"][0];
    assert_eq!(
        (output.status.code(), &run["interrupted"]),
        (Some(130), &json!(true))
    );
    assert_eq!(each(&run["findings"], "kind"), ["wrong-answer"]);
    assert_eq!(run["fixes"], json!([]));
}
