//! What the sanitized and the widened builds say of overflows, and what they must not take for one.

use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::subject::Inspector;
use sharkfuzz_engine::subject::execution::Mode;

use super::{Choice, JOB, outcome_of, prepare};
use crate::{Job, Options};

/// The program makes three million different overflows on `fill`, and exits with 97 on `exit`.
fn assert_full_table_is_told_from_an_exit(name: &str, text: &str) {
    let Some(program) = prepare(name, text, &Options::default()) else {
        return;
    };
    let widened = |choice| {
        let run = program.run_widened(&Case::new(Choice(choice)), JOB.timeout);
        outcome_of(run.unwrap().unwrap())
    };
    assert_eq!(widened("fill"), "OutOfMemory");
    assert_eq!(widened("exit"), "exit code 97");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_table_in_c_is_told_from_the_programs_own_exit() {
    let text = r#"#include <stdio.h>
volatile int large = 2147483647, sum;
int main(void) {
    freopen("/dev/null", "w", stderr);
    if (getchar() == 'e') return 97;
    for (int i = 0; i < 3000000; i++) sum = large + i;
}"#;
    assert_full_table_is_told_from_an_exit("a.c", text);
}

#[test]
fn a_full_table_in_java_is_told_from_the_programs_own_exit() {
    let text = r#"class A {
    static int large = Integer.MAX_VALUE, sum;
    public static void main(String[] args) throws Exception {
        if (System.in.read() == 'e') System.exit(97);
        for (int i = 0; i < 3000000; i++) sum = large + i;
    }
}"#;
    assert_full_table_is_told_from_an_exit("a.java", text);
}

#[test]
fn javas_checks_report_overflows_but_no_ordinary_crash() {
    let text = r#"class A {
    public static void main(String[] args) throws Exception {
        int choice = System.in.read();
        if (choice == 'o') choice *= 1 << 30;
        if (choice == 'e') System.exit(3);
        args[choice] = "";
    }
}"#;
    let Some(program) = prepare("a.java", text, &Options::default()) else {
        return;
    };
    let reports = |stdin| {
        let run = program.execute(&Job { stdin, ..JOB }, Mode::Sanitized);
        Vec::from_iter(run.unwrap().reports.iter().map(|it| it.crash.to_string()))
    };
    assert_eq!(reports("overflow"), ["int overflow at line 4"]);
    assert_eq!(reports("throw"), [""; 0]);
    assert_eq!(reports("exit"), [""; 0]);
}
