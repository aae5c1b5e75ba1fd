//! Each finding and each note, as users read it.

use snapbox::data::Inline;
use snapbox::{Assert, str};

use super::trial::{FEW, MODES, Trial, blizzard, edit, fixture, or_skip};
use crate::support::each;

/// Checks that the report is the expected one, both warm and with `--isolate`.
#[track_caller]
fn assert_report(trial: &Trial, options: &str, code: i32, expected: Inline) {
    for mode in MODES {
        let text = trial.text(&format!("{options} {mode}"), code);
        let check = Assert::new().normalize_paths(false);
        check.eq(text.replace(" --isolate", ""), expected.clone());
    }
}

#[test]
fn a_crash_and_a_wrong_answer_are_each_reported_once() {
    let text = edit(
        &fixture("blizzard.py"),
        "score += burst",
        "score += burst + 1",
    );
    let text = edit(&text, "    return score", "    return score + 0 * line[0]");
    let trial = or_skip!(Trial::new("a.py", text));
    // A warm program affords more alternatives, so the two modes shrink to different boards of one size.
    assert_report(
        &trial,
        "--profile tiny --cases 60",
        1,
        str![[r#"
src/a.py fails in 2 ways (60 cases in [..] s, seed 1)

1. Crash: IndexError at line 25        return score + 0 * line[0]
   3 1
   0 0 0
   0 0 0
   0 0 0
   1 1
   expected 0 · [..]13[..]
...
   stderr: IndexError: list index out of range
   likely cause: it reads the first marble of a line that has none[..]
...
   replay: sharkfuzz replay corpus/blizzard/9c7a2f13694414ad.in --program src/a.py

2. Wrong answer: printed 5, expected 4
   3 1
   [..] [..] 1
   [..] 0 [..]
   1 [..] 1
   [..] 1
   [..]13[..]
   in every failing case: a run explodes (and in 0% of the passing cases)
   replay: sharkfuzz replay corpus/blizzard/[..].in --program src/a.py

To look for a small edit that mends it: sharkfuzz fix blizzard src/a.py

"#]],
    );
}

#[test]
fn two_segfaults_are_told_apart_by_their_lines() {
    let text = "int main(void) {
        volatile int *volatile nowhere = 0;
        if (getchar() == '1') *nowhere = 1;
        *nowhere = 2;
    }";
    let mut trial = or_skip!(Trial::new("a.c", format!("#include <stdio.h>\n{text}")));
    trial.desk.write("p.toml", "format = 1\ninput = 'N: 1..2'");
    trial.desk.write_script("zero", "echo 0");
    trial.target = "p.toml --ref ./zero src/a.c".into();
    for report in trial.expect_both("--cases 8", &["crash", "crash"], &[]) {
        assert_eq!(
            each(&report["findings"], "detail"),
            ["SIGSEGV at line 4", "SIGSEGV at line 5"]
        );
    }
}

#[test]
fn stray_output_is_reported_once_and_is_escaped() {
    let main = "print('\\x1b[2Jdebug')\nprint(solve(sys.stdin.read()))";
    let trial = or_skip!(Trial::new("it's mine.py", blizzard("py", main)));
    assert_report(
        &trial,
        FEW,
        1,
        str![[r#"
src/it's mine.py fails in 1 way (4 cases in [..] s, seed 1)

1. Stray output: it prints other text besides the right answer
   3 1
   0 0 0
   0 0 0
   0 0 0
   1 1
   expected 0 · [..]13[..]
   stdout: \u{1b}[2Jdebug
   stdout: 0
   replay: sharkfuzz replay corpus/blizzard/9c7a2f13694414ad.in --program "src/it's mine.py"

To look for a small edit that mends it: sharkfuzz fix blizzard "src/it's mine.py"

"#]],
    );
}

#[test]
fn a_wrong_answer_is_found_beneath_stray_output() {
    let main = "score = solve(sys.stdin.read())\nprint('debug', 0)\nprint(score + (score > 8))";
    let trial = or_skip!(Trial::of("py", main));
    trial.expect_both(
        "--profile tiny --cases 40",
        &["wrong-answer", "stray-output"],
        &[],
    );
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky() {
    let main = "import os
with open(os.environ['COUNTER'], 'a') as counter:
    counter.write('.')
    print(solve(sys.stdin.read()) + counter.tell() % 2)";
    let mut trial = or_skip!(Trial::of("py", main));
    trial
        .env
        .push(("COUNTER", trial.desk.path("counter").display().to_string()));
    trial.desk.unconfine();
    trial.expect_both(FEW, &["flaky"], &[]);
}

#[test]
fn a_small_input_that_never_ends_is_a_timeout() {
    let trial = or_skip!(Trial::of(
        "c",
        "int answer = solve();\n while (*(volatile int *)&size) {}\n printf(\"%d\", answer);"
    ));
    assert_report(
        &trial,
        "--profile tiny --cases 4 --timeout 500ms",
        1,
        str![[r#"
src/a.c fails in 1 way ([..], seed 1)

1. Timeout: it was still running after 0.5 s, at line 44        while (*(volatile int *)&size) {}
...
   expected 0 · [..]13[..]
   replay: sharkfuzz replay corpus/blizzard/[..].in --program src/a.c --timeout 500ms

To look for a small edit that mends it: sharkfuzz fix blizzard src/a.c --timeout 500ms

"#]],
    );
}

#[test]
fn the_other_reading_of_a_lone_cell_is_a_note() {
    let text = edit(
        &fixture("firestorm.py"),
        "return len(region)",
        "return len(region) * (len(region) > 1)",
    );
    let mut trial = or_skip!(Trial::new("a.py", text));
    trial.target = "firestorm src/a.py".into();
    assert_report(
        &trial,
        "--profile tiny --cases 40",
        0,
        str![[r#"
src/a.py passes only a weak test, with 1 note (40 cases in [..] s, seed 1)
  N reached only 3 of 6, Q reached only 4 of 1,000; leave out --profile

Note. Unsettled: the statement does not say whether a lone icy cell is a region of 1 or of 0
   2 1
...
   expected 1 1 · printed 1 0 · shrunk from [..] numbers to 19[..]
   replay: sharkfuzz replay corpus/firestorm/[..].in --program src/a.py

"#]],
    );
}

#[test]
fn an_overflow_that_does_no_harm_is_a_note() {
    let main = "int answer = solve();\n volatile int unused = 2147483647 + size;\n printf(\"%d\", answer);";
    assert_report(
        &or_skip!(Trial::of("c", main)),
        FEW,
        0,
        str![[r#"
src/a.c passes only a weak test, with 1 note (4 cases in [..] s, seed 1)
  only 4 distinct inputs ran; raise --time or --cases
...

Note. Undefined behavior: signed integer overflow at line 44        volatile int unused = 2147483647 + size;
   3 1
   0 0 0
   1 0 0
   0 0 0
   1 1
   expected 0 · [..]13[..]
   stderr: src/a.c:44:[..]: runtime error: signed integer overflow: [..]
   stderr:     #0 [..] in main src/a.c:44
   replay: sharkfuzz replay corpus/blizzard/0efe7bd139ac4ddf.in --program src/a.c

To look for a small edit that mends it: sharkfuzz fix blizzard src/a.c

"#]],
    );
}

#[test]
fn an_overflow_and_the_wrong_answers_that_it_causes_are_one_finding() {
    // The product overflows from N = 3 on, but changes the answer only at 4.
    let text = "#include <stdio.h>
    int main(void) {
        volatile int n;
        scanf(\"%d\", &n);
        volatile int product = n * 1000000000;
        printf(\"%d\", n == 4 ? product : 0);
    }";
    let mut trial = or_skip!(Trial::new("a.c", text));
    trial.desk.write("p.toml", "format = 1\ninput = 'N: 1..4'");
    trial.desk.write_script("zero", "echo 0");
    trial.target = "p.toml --ref ./zero src/a.c".into();
    let report = trial.expect("--cases 30", &["wrong-answer"], &[]);
    assert_eq!(
        report["findings"][0]["sanitizer"],
        "signed integer overflow at line 5: volatile int product = n * 1000000000;"
    );
    // With no right program, the overflow is a finding where wider arithmetic gives another answer.
    trial.target = "p.toml --no-ref src/a.c".into();
    let report = trial.expect("--cases 30", &["undefined-behavior"], &[]);
    assert_eq!(report["findings"][0]["input"], "4\n");
}

#[test]
fn more_memory_than_a_folder_allows_is_a_finding() {
    let text = "volatile char table[64 << 20];
    int main(void) { for (int i = 0; i < 64 << 20; i += 4096) table[i] = 1; return puts(\"0\") < 0; }";
    let mut trial = or_skip!(Trial::new("a.c", format!("#include <stdio.h>\n{text}")));
    trial
        .desk
        .write_script("p/correct", "echo 0")
        .write_script("p/generator", "echo 1");
    trial.target = "p src/a.c".into();
    for (limit, findings) in [(32, &["memory-limit"][..]), (128, &[])] {
        trial
            .desk
            .write("p/metadata.yaml", format!("memoryLimitMb: {limit}"));
        trial.expect_both("--cases 2", findings, &[]);
    }
}

#[test]
fn a_stray_write_that_crashes_on_one_input_and_hangs_on_another_is_one_finding() {
    let text = "#include <stdio.h>
    struct { volatile int table[2], stuck; } state;
    int main(void) {
        int n;
        scanf(\"%d\", &n);
        state.table[n == 2 ? 1 << 28 : 2 * n] = 1;
        while (state.stuck) {}
        puts(\"0\");
    }";
    let mut trial = or_skip!(Trial::new("a.c", text));
    trial.desk.write("p.toml", "format = 1\ninput = 'N: 0..2'");
    trial.target = "p.toml --no-ref src/a.c".into();
    trial.expect("--cases 12 --timeout 300ms", &["crash"], &[]);
}

#[test]
fn a_sanitizer_that_is_slower_than_the_timeout_still_gives_the_line() {
    let text = "#include <unistd.h>
    void __asan_on_error(void) { usleep(600000); }
    int *volatile nowhere = (int *)64;
    int main(void) { return *nowhere; }";
    let mut trial = or_skip!(Trial::new("a.c", text));
    trial.desk.write("p.toml", "format = 1\ninput = 'N: 1'");
    trial.target = "p.toml --no-ref src/a.c".into();
    let report = trial.expect("--cases 1 --timeout 300ms", &["crash"], &[]);
    assert_eq!(report["findings"][0]["line"], 4);
}
