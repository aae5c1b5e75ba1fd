//! Which edits `fix` offers, and what it claims of them.

use serde_json::{Value, json};

use super::{FIX, RIGHT, apply_patches, desk, fixes, python};
use crate::custom::printed;
use crate::support::{Desk, each, has_tool, in_checkout};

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
fn a_right_program_is_offered_nothing() {
    let Some(desk) = python(&[]) else { return };
    let report = desk.report(&format!("{FIX} my.py --out new.py"), 0);
    assert_eq!(report["fixes"], json!([]));
    assert!(!desk.path("new.py").exists());
}
