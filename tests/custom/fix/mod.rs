//! The problem that the tests of `fix` share, and their checks of a report.

mod choice;
mod command;
mod languages;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{Desk, each, has_tool};

/// The problem is to print the sum of those of N numbers that are at least K.
const PROBLEM: &str =
    "format = 1\nreference = 'right.py'\ninput = 'N: 1..50, K: 0..9; a[N]: 0..9'\n";
const RIGHT: &str = "\
n, k = map(int, input().split())
a = list(map(int, input().split()))
total = 0
for x in a:
    if x >= k:
        total += x
print(total)
";

/// Each search ends by its count of cases, since the time is ample for any machine.
const FIX: &str = "fix sum.toml --seed 1 --cases 2000 --time 20m";

fn desk(tool: &str, name: &str, program: impl AsRef<[u8]>) -> Option<Desk> {
    let desk = (has_tool("python3") && has_tool(tool)).then(Desk::new)?;
    desk.write("sum.toml", PROBLEM).write("right.py", RIGHT);
    desk.write(name, program);
    Some(desk)
}

/// A desk on which `my.py` is the right program with these replacements.
fn python(changes: &[(&str, &str)]) -> Option<Desk> {
    let change = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old));
        text.replace(old, new)
    };
    desk(
        "python3",
        "my.py",
        changes.iter().fold(RIGHT.into(), change),
    )
}

/// The line number and the new text of each fix, after checking that enough cases have tested it.
#[track_caller]
fn fixes(report: &Value, is_complete: bool) -> Vec<(u64, &str)> {
    let fixes = report["fixes"].as_array().unwrap();
    for fix in fixes {
        assert_eq!(fix["complete"], is_complete, "{report:#}");
        assert!(fix["cases"].as_u64().unwrap() >= 2000, "{report:#}");
    }
    fixes
        .iter()
        .map(|it| {
            (
                it["line"].as_u64().unwrap(),
                it["after"].as_str().unwrap().trim(),
            )
        })
        .collect()
}

fn apply_patches(desk: &Desk, report: &Value) {
    for patch in each(&report["fixes"], "patch") {
        let mut command = Command::new("patch");
        command.args(["-p1", "--silent"]).current_dir(desk.path(""));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let patch = patch.as_str().unwrap().as_bytes();
        child.stdin.take().unwrap().write_all(patch).unwrap();
        assert!(child.wait().unwrap().success());
    }
}
