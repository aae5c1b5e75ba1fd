//! How runs end, warm and fresh, in each language.

use std::time::Duration;

use sharkfuzz_engine::subject::execution::Mode;
use sharkfuzz_engine::subject::{Overhead, Subject};

use super::{JOB, outcome, prepare};
use crate::{Job, Options, Program, ProgramOrigin};

/// Runs each program fresh and warm, on the inputs 0, 1, 2, ..., which select what it does.
fn assert_outcomes(name: &str, text: &str, expected: &[&str]) {
    let Some(program) = prepare(name, text, &Options::default()) else {
        return;
    };
    let overhead = program.overhead();
    for mode in [Mode::Fresh, Mode::Fastest]
        .into_iter()
        .take(1 + usize::from(overhead == Overhead::Warm))
    {
        let run = |choice| {
            let stdin = &format!("{choice}\n");
            outcome(&program, &Job { stdin, ..JOB }, mode)
        };
        let outcomes: Vec<_> = (0..expected.len()).map(run).collect();
        assert_eq!(outcomes, expected, "{mode:?}");
    }
    assert_eq!(program.overhead(), overhead, "{:?}", program.remarks());
}

#[test]
fn python_endings_are_the_same_warm_and_fresh() {
    let text = "\
import json, sys, threading
def down(n): return n and 1 + down(n - 1)
def deep(): print(down(200_000))
def fail(): raise json.JSONDecodeError('two\\nlines', '', 0)
choice = int(input())
if choice == 0: sys.setrecursionlimit(10**6); deep()
if choice == 1: deep()
if choice == 2: sys.setrecursionlimit(10**6); threading.stack_size(1 << 27); threading.Thread(target=deep).start()
if choice == 3: threading.Thread(target=fail).start()
if choice == 4: json.loads('')
if choice == 5: sys.exit(3)
if choice == 6: sys.exit('no')
if choice == 7: [0] * 10**15
if choice == 8:
    try: fail()
    except ValueError: {}[0]
if choice == 9: print(7); threading.Thread(target=fail).start()
";
    let expected = [
        "200000",
        "RecursionError at 2",
        "200000",
        "JSONDecodeError at 4",
        "JSONDecodeError at 10",
        "exit code 3",
        "exit code 1",
        "OutOfMemory",
        "KeyError at 16",
        "7",
    ];
    assert_outcomes("a.py", text, &expected);
}

#[test]
fn python_recurses_as_deep_warm_as_fresh() {
    let text = "\
import sys
def down(n): return n and 1 + down(n - 1)
choice = int(input())
if choice > 1: sys.setrecursionlimit(sys.getrecursionlimit() + 500)
print(down([998, 999, 1498, 1499][choice]))
";
    let too_deep = "RecursionError at 2";
    assert_outcomes("a.py", text, &["998", too_deep, "1498", too_deep]);
}

#[test]
fn java_endings_are_the_same_warm_and_fresh() {
    let text = r#"import java.util.*;
class A {
    static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }
    static class Lazy { static int value = 1 / down(0); }
    public static void main(String[] args) {
        int choice = new Scanner(System.in).nextInt();
        if (choice == 0) System.out.println(down(1_000_000));
        if (choice == 1) new ArrayList<Integer>().get(0);
        if (choice == 2) System.out.println(Lazy.value);
        if (choice == 3) System.exit(3);
        if (choice == 4) System.out.println(new long[1 << 30].length);
        if (choice == 5) new Thread(null, () -> down(-1), "", 1 << 20).start();
        if (choice == 6) try { System.out.print(7); System.exit(0); } finally { System.out.print(8); }
        if (choice == 7) System.out.write('7');
        if (choice == 8) System.out.println("상어");
    }
}"#;
    let expected = [
        "1000000",
        "IndexOutOfBoundsException at 8",
        "ArithmeticException at 4",
        "exit code 3",
        "OutOfMemory",
        "StackOverflowError at 3",
        "7",
        "",
        "상어",
    ];
    assert_outcomes("a.java", text, &expected);
}

const CPP: &str = r#"#include <cassert>
#include <cstdio>
#include <vector>
int down(int n) { volatile int local = n; return n ? down(n - 1) + 1 + local - n : 0; }
int untouched[400'000'000], *volatile nowhere;
int main() {
    int choice;
    scanf("%d", &choice);
    if (choice == 0) printf("%d", down(2'000'000) + untouched[choice]);
    if (choice == 1) *nowhere = 1;
    if (choice == 2) std::vector<int>().at(0);
    if (choice == 3) assert(!choice);
    if (choice == 4) return 3;
    if (choice == 5) printf("%d", choice * 1'000'000'000);
    if (choice == 6) nowhere = new int[choice], nowhere[choice] = 1;
    if (choice == 7) nowhere = new int;
}"#;

#[test]
fn cpp_endings_are_the_same_warm_and_fresh() {
    let expected = [
        "2000000",
        "SIGSEGV",
        "std::out_of_range",
        "assertion failure at 12",
        "exit code 3",
    ];
    assert_outcomes("a.cpp", CPP, &expected);
}

#[test]
fn the_sanitizer_names_the_error_and_its_line_and_lets_leaks_pass() {
    let options = Options {
        sanitize: true,
        ..Options::default()
    };
    let Some(program) = prepare("a.cpp", CPP, &options) else {
        return;
    };
    for (stdin, expected) in [
        ("0", "2000000"),
        ("1", "SIGSEGV at 10"),
        ("2", "std::out_of_range at 11"),
        ("5", "signed integer overflow at 14"),
        ("6", "heap-buffer-overflow at 15"),
        ("7", ""),
    ] {
        let job = Job { stdin, ..JOB };
        assert_eq!(outcome(&program, &job, Mode::Sanitized), expected);
    }
}

#[test]
fn node_endings_are_named() {
    let text = "\
const choice = +require('fs').readFileSync(0);
const down = (n) => n && 1 + down(n - 1);
if (choice == 0) console.log(down(500000));
if (choice == 1) [].reduce(down);
if (choice == 2) throw 'text';
if (choice == 3) require('fs').statSync('/no/such/file');
if (choice == 4) process.exit(3);
";
    let expected = [
        "500000",
        "TypeError at 4",
        "uncaught exception at 5",
        "Error at 6",
        "exit code 3",
    ];
    assert_outcomes("a.js", text, &expected);
}

#[test]
fn node_loses_no_long_output_at_an_exit() {
    let text = "console.log('x'.repeat(5e6) + 'end'); process.exit(0);";
    if let Some(program) = prepare("a.js", text, &Options::default()) {
        for mode in [Mode::Fresh, Mode::Fastest] {
            let stdout = program.execute(&JOB, mode).unwrap().stdout;
            assert_eq!(stdout.omitted, 5_000_004 - 2 * 1024);
            assert!(stdout.tail.ends_with("xend\n"));
        }
    }
}

#[test]
fn rust_endings_are_named() {
    let text = r#"fn down(n: i64) -> i64 { if n == 0 { 0 } else { std::hint::black_box(down(n - 1)) + 1 } }
fn main() {
    match std::io::read_to_string(std::io::stdin()).unwrap().trim() {
        "0" => println!("{}", down(3_000_000)),
        "1" => println!("{}", std::thread::spawn(|| down(3_000_000)).join().unwrap()),
        "2" => println!("{}", down(-1)),
        other => println!("{}", other.parse::<bool>().unwrap()),
    }
}"#;
    let expected = ["3000000", "stack overflow", "stack overflow", "panic at 7"];
    assert_outcomes("a.rs", text, &expected);
}

#[test]
fn arguments_and_files_reach_the_program() {
    let text = "import sys, pathlib\nprint(pathlib.Path(sys.argv[1]).read_text(), sys.argv[2])";
    let job = Job {
        args: &["answer", "7"],
        files: &[("answer", "six")],
        ..JOB
    };
    let command = ProgramOrigin::Command(r#"echo "$(cat "$1")" "$2""#.to_owned());
    let command = Program::prepare(&command, &Options::default()).ok();
    for program in [command.unwrap()]
        .into_iter()
        .chain(prepare("a.py", text, &Options::default()))
    {
        assert_eq!(outcome(&program, &job, Mode::Fastest), "six 7");
    }
}

#[test]
fn a_host_outlives_the_thread_that_started_it() {
    let text = "import os\nprint(os.getpid())";
    if let Some(program) = prepare("a.py", text, &Options::default()) {
        let run = || outcome(&program, &JOB, Mode::Fastest);
        let first = std::thread::scope(|scope| scope.spawn(run).join().unwrap());
        assert_eq!(run(), first);
        program.fall_back();
        assert_ne!(run(), first);
        assert_eq!(
            program.remarks(),
            ["it behaved differently when it was kept warm, so each case gets a fresh process"]
        );
    }
}

#[test]
fn a_host_that_hangs_is_replaced() {
    let java = "class A { public static void main(String[] a) throws Exception {
        for (int first = System.in.read(); first == '0'; ) Thread.sleep(9);
        System.out.println(7);
    } }";
    let python = "first = input()\nwhile first == '0': pass\nprint(7)";
    for (name, text) in [("a.py", python), ("a.java", java)] {
        let Some(program) = prepare(name, text, &Options::default()) else {
            continue;
        };
        let hang = Job {
            stdin: "0\n",
            timeout: Duration::from_millis(50),
            ..JOB
        };
        for _ in 0..4 {
            assert_eq!(outcome(&program, &hang, Mode::Fastest), "TimedOut");
        }
        assert_eq!(outcome(&program, &JOB, Mode::Fastest), "7");
        assert!(program.overhead() == Overhead::Warm && program.remarks().is_empty());
    }
}

#[test]
fn rust_has_a_build_that_names_an_overflow_and_the_line_of_a_hang() {
    let text = r#"fn main() {
    let choice: u8 = std::io::read_to_string(std::io::stdin()).unwrap().parse().unwrap();
    if choice == 0 { println!("{}", choice - 1); }
    if choice == 1 { println!("{}", [choice, 255].iter().sum::<u8>()); }
    if choice == 2 { std::thread::sleep(std::time::Duration::MAX); }
}"#;
    let options = Options {
        sanitize: true,
        ..Options::default()
    };
    let Some(program) = prepare("a.rs", text, &options) else {
        return;
    };
    let run = |stdin, mode| outcome(&program, &Job { stdin, ..JOB }, mode);
    assert_eq!(run("0", Mode::Fresh), "255");
    assert_eq!(run("0", Mode::Sanitized), "overflow in a subtraction at 3");
    assert_eq!(run("1", Mode::Sanitized), "overflow in an addition at 4");
    assert_eq!(run("3", Mode::Sanitized), "");
    #[cfg(target_os = "linux")]
    assert_eq!(super::stopped_at(&program, "2"), Some(5));
}

#[test]
fn cpp23_and_old_style_c_build() {
    let newest = "#include <cstdio>\nint main() { if consteval {} else { printf(\"%zu\", 7uz); } \
                  static_assert(__cplusplus > 202002L); }";
    assert_outcomes("a.cpp", newest, &["7"]);
    let oldest = "n; main(a, b) { char s[9], *p = 5; gets(s); n = p; printf(\"%s%d\", s, n); }";
    assert_outcomes("a.c", oldest, &["05"]);
}
