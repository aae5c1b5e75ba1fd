//! `fix` on a small program in each language.

use std::fs;

use serde_json::json;

use super::{FIX, PROBLEM, RIGHT, apply_patches, desk, fixes};
use crate::support::each;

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
