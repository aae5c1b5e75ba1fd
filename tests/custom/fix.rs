//! `fix`, on small programs in every language.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::{assert_says, printed};
use crate::support::{Desk, each, has_tool, in_checkout};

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

#[test]
fn python_is_mended_in_its_own_encoding_and_line_ends() {
    let saved = |text: &str| {
        let text = format!("# 합계를 구한다\n{text}").replace('\n', "\r\n");
        encoding_rs::EUC_KR.encode(&text).0.into_owned()
    };
    let wrong = saved(&RIGHT.replace("x >= k", "x > k"));
    let Some(desk) = desk("patch", "src/my file.py", &wrong) else {
        return;
    };
    let report = desk.report(&format!("{FIX} 'src/my file.py' --out new.py"), 1);
    assert_eq!(fixes(&report, true), [(6, "if x >= k:")]);
    assert_eq!(report["fixes"][0]["mends"], json!([0]));
    assert_eq!(fs::read(desk.path("src/my file.py")).unwrap(), wrong);
    assert_eq!(fs::read(desk.path("new.py")).unwrap(), saved(RIGHT));
    apply_patches(&desk, &report);
    assert_eq!(fs::read(desk.path("src/my file.py")).unwrap(), saved(RIGHT));
}

#[test]
fn an_edit_that_repairs_a_branch_beats_one_that_makes_it_dead() {
    let branch = "    if x == 9:\n        total += 8\n    elif x >= k:";
    let Some(desk) = python(&[("    if x >= k:", branch)]) else {
        return;
    };
    let report = desk.report(&format!("{FIX} my.py"), 1);
    assert_eq!(fixes(&report, true), [(6, "total += 9")]);
}

#[test]
fn a_sum_that_is_never_set_gets_its_first_value() {
    let program = r#"#include <stdio.h>
#include <unistd.h>
static void litter(void) { volatile int left[64]; for (int i = 0; i < 64; i++) left[i] = getpid(); }
__attribute__((noinline)) static int solve(int n, int k) {
    volatile int total;
    for (int x; n-- && scanf("%d", &x);) total += x >= k ? x : 0;
    return total;
}
int main(void) {
    int n, k;
    void (*volatile call)(void) = litter;
    scanf("%d %d", &n, &k);
    call();
    printf("%d\n", solve(n, k));
}
"#;
    let Some(desk) = desk("gcc", "my.c", program) else {
        return;
    };
    let report = desk.report(&format!("{FIX} my.c"), 1);
    assert_eq!(fixes(&report, true), [(5, "volatile int total = 0;")]);
}

#[test]
fn an_array_of_c_is_enlarged_for_a_note_of_the_sanitizer() {
    let program = r#"#include <stdio.h>
int a[50];
int main(void) {
    int n, k, total = 0;
    scanf("%d %d", &n, &k);
    for (int i = 1; i <= n; i++) {
        int x;
        scanf("%d", &x);
        total += x >= k ? x : 0;
        a[i] = x;
    }
    printf("%d\n", total);
}
"#;
    let Some(desk) = desk("gcc", "my.c", program) else {
        return;
    };
    // `fix` cuts an edit's trial short after two seconds, and prefers the edit that has mended most
    // cases by then. With only eight inputs, each edit runs on all of them even on a busy machine.
    let few = "N: 1..3 | 50, K: 4..5; a[N]: 4";
    desk.write(
        "sum.toml",
        PROBLEM.replace("N: 1..50, K: 0..9; a[N]: 0..9", few),
    );
    let report = desk.report(&format!("{FIX} my.c"), 0);
    assert_eq!(each(&report["notes"], "kind"), ["undefined-behavior"]);
    assert_eq!(fixes(&report, true), [(2, "int a[55];")]);
    assert_eq!(report["fixes"][0]["mends_notes"], json!([0]));
}

#[test]
fn cpp_is_mended_within_a_macro_for_a_loop() {
    let program = r#"#include <cstdio>
#define rep(i, from, to) for (int i = from; i < (to); i++)
const int MOST = 50;
int a[MOST];
int main() {
    int n, k, total = 0;
    scanf("%d %d", &n, &k);
    rep(i, 0, n) scanf("%d", a + i);
    rep(i, 1, n) if (a[i] >= k) total += a[i];
    printf("%d\n", total);
}
"#;
    let Some(desk) = desk("g++", "my.cpp", program) else {
        return;
    };
    let report = desk.report(&format!("{FIX} my.cpp"), 1);
    assert_eq!(
        fixes(&report, true),
        [(9, "rep(i, 0, n) if (a[i] >= k) total += a[i];")]
    );
}

#[test]
fn java_gets_a_wider_type() {
    let program = "\
public class Main {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int n = in.nextInt(), k = in.nextInt();
        int total = 0;
        while (n-- > 0) {
            long x = in.nextLong();
            if (x >= k) total += x;
        }
        System.out.println(total);
    }
}
";
    let Some(desk) = desk("javac", "Main.java", program) else {
        return;
    };
    desk.write("sum.toml", PROBLEM.replace("a[N]: 0..9", "a[N]: 0..1e9"));
    let report = desk.report(&format!("{FIX} Main.java"), 1);
    assert_eq!(fixes(&report, true), [(5, "long total = 0;")]);
}

#[test]
fn javascript_is_mended() {
    let program = "\
'use strict';
const [n, k, ...a] = require('fs').readFileSync(0, 'utf8').trim().split(/\\s+/).map(Number);
let total = 0;
for (let i = 0; i < n - 1; i++) if (a[i] >= k) total += a[i];
console.log(total);
";
    let Some(desk) = desk("node", "my.js", program) else {
        return;
    };
    let report = desk.report(&format!("{FIX} my.js"), 1);
    assert_eq!(each(&report["fixes"], "line"), [4]);
    assert_eq!(fixes(&report, true).len(), 1);
}

#[test]
fn rust_is_mended() {
    let program = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<i64> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let mut total = 0;
    for &x in &a[2..] {
        if x > a[1] {
            total += x;
        }
    }
    println!("{}", total);
}
"#;
    let Some(desk) = desk("rustc", "my.rs", program) else {
        return;
    };
    let report = desk.report(&format!("{FIX} my.rs"), 1);
    assert_eq!(fixes(&report, true), [(6, "if x >= a[1] {")]);
}

#[test]
fn one_fix_follows_another() {
    let crash = "print(total + 0 * a[n - 1 + (n == 7)])";
    let Some(desk) = python(&[("x >= k", "x > k"), ("print(total)", crash)]) else {
        return;
    };
    let report = desk.report(&format!("{FIX} my.py --out new.py"), 1);
    let lines = Vec::from_iter(fixes(&report, true).iter().map(|it| it.0));
    let mends = each(&report["fixes"], "mends");
    assert!(
        lines == [5, 7] && mends == [&json!([1]), &json!([0])]
            || lines == [7, 5] && mends == [&json!([0]), &json!([1])],
        "{report:#}"
    );
    if has_tool("patch") {
        apply_patches(&desk, &report);
        assert_eq!(desk.read("my.py"), desk.read("new.py"));
    }
}

#[test]
fn two_bugs_of_one_finding_are_mended_together() {
    let Some(desk) = python(&[
        ("x >= k", "x > k"),
        ("print(total)", "print(total + (n == 3))"),
    ]) else {
        return;
    };
    let report = desk.report(&format!("{FIX} my.py"), 1);
    let mut lines = Vec::from_iter(fixes(&report, true).iter().map(|it| it.0));
    lines.sort_unstable();
    assert_eq!(lines, [5, 7], "{report:#}");
}

#[test]
fn a_partial_fix_is_called_that() {
    let program = "\
n, k = map(int, input().split())
a = sorted(map(int, input().split()))
while a[0] < k:
    a.pop(0)
print(sum({*a}))
";
    let Some(desk) = desk("python3", "my.py", program) else {
        return;
    };
    desk.run(&format!("{FIX} my.py"))
        .code(1)
        .stdout_eq(snapbox::str![[r#"
my.py fails in 2 ways ([..])

1. Crash: IndexError at line 3        while a[0] < k:
   input: corpus/sum/[..].in
2. Wrong answer: printed 1, expected 2
   input: corpus/sum/[..].in

A partial fix. One edit mends finding 1:

   3 - while a[0] < k:
     + while a and a[0] < k:

  That is gone in [..] new cases, and nothing that passed now fails.

Edited, it still fails in 1 way:

 - Wrong answer: printed 1, expected 2
   input: corpus/sum/[..].in

No small edit [..] that ([..] tried[..]).

"#]]);
}

#[test]
fn a_wrong_answer_in_the_place_of_a_crash_is_no_fix() {
    let Some(desk) = python(&[]) else { return };
    let head = RIGHT.split("total = 0").next().unwrap();
    // The program has no code for more than one number, so an edit can only hide its crash.
    desk.write(
        "my.py",
        format!("{head}print([a[0] if a[0] >= k else 0][n - 1])\n"),
    );
    let report = desk.report(&format!("{FIX} my.py"), 1);
    assert_eq!(each(&report["findings"], "kind"), ["crash"]);
    assert_eq!(fixes(&report, false), []);
    assert!(report["edits_tried"].as_u64().unwrap() > 100);
}

#[test]
fn an_edit_that_cannot_be_checked_is_neither_offered_nor_ruled_out() {
    let Some(desk) = desk("python3", "my.py", "print(1)\n") else {
        return;
    };
    desk.write("right.py", "print(0)\n");
    let report = printed(&desk, &format!("{FIX} my.py"), 1);
    assert!(report.contains("No small edit was found"), "{report}");
    assert!(report.contains("remark: an edit of line 1 "), "{report}");
}

#[test]
fn a_wrong_algorithm_gets_no_whole_fix() {
    for name in ["fewest-crates", "street-guards"] {
        let Some(desk) = has_tool("python3").then(Desk::new) else {
            return;
        };
        let folder = shlex::try_quote(&in_checkout(&format!("tests/fixes/algorithm/{name}")))
            .unwrap()
            .into_owned();
        let report = desk.report(
            &format!("fix {folder} {folder}/wrong.py --seed 1 --cases 2000 --time 20m"),
            1,
        );
        assert_eq!(fixes(&report, false), [], "{name}");
        assert!(report["edits_tried"].as_u64().unwrap() > 100, "{report:#}");
    }
}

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
fn an_overflow_beyond_the_right_program_is_mended_whole() {
    let program = r#"#include <stdio.h>
int main(void) {
    int n, pairs = 0;
    scanf("%d", &n);
    int c = n;
    pairs += c * (c - 1) / 2;
    printf("%d\n", pairs);
}
"#;
    let Some(desk) = desk("gcc", "my.c", program) else {
        return;
    };
    desk.write(
        "sum.toml",
        "format = 1\nreference = 'right.py'\ninput = 'N: 0..100000'",
    )
    .write(
        "right.py",
        "def pairs(n): return n and pairs(n - 1) + n - 1\nprint(pairs(int(input())))",
    )
    .write("big.in", "100000\n")
    .write("big.out", "4999950000\n");
    let report = desk.report(&format!("{FIX} my.c --out new.c"), 1);
    assert_eq!(each(&report["findings"], "kind"), ["undefined-behavior"]);
    assert!(!fixes(&report, true).is_empty(), "{report:#}");
    desk.run("replay big.in --program new.c").code(0);
}

#[test]
fn an_edit_that_is_right_by_luck_is_not_offered() {
    let Some(desk) = desk(
        "python3",
        "my.py",
        "s = input()\nprint(min(set(s), key=s.count))\n",
    ) else {
        return;
    };
    desk.write(
        "sum.toml",
        "format = 1\nreference = 'right.py'\ninput = 's[1..12]: \"AB\"'",
    );
    // Under any one hash seed, the edit of `min` to `max` agrees with one of the two right programs.
    for order in ["AB", "BA"] {
        desk.write(
            "right.py",
            format!("print(max('{order}', key=input().count))"),
        );
        let report = desk.report(&format!("{FIX} my.py --no-corpus"), 1);
        let lucky = |it: &&Value| {
            let is_whole = it["complete"] == true && it["needs_next"] == false;
            is_whole && it["after"] == "print(max(set(s), key=s.count))"
        };
        assert_eq!(report["fixes"].as_array().unwrap().iter().find(lucky), None);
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
fn a_right_program_is_offered_nothing() {
    let Some(desk) = python(&[]) else { return };
    let report = desk.report(&format!("{FIX} my.py --out new.py"), 0);
    assert_eq!(report["fixes"], json!([]));
    assert!(!desk.path("new.py").exists());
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
