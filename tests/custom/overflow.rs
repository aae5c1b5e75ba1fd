//! An overflow counts where it bears on the answer, in the program under test and in the right one.

use super::{assert_says, c, desk_with, java, kinds};

const UP_TO: &str = "input = 'N: 1..100000'";

/// A right program that prints N squared, and runs out of stack long before an `int` overflows.
const SQUARE: &str = "def f(n): return n and f(n - 1) + 2 * n - 1\nprint(f(int(input())))";

#[track_caller]
fn assert_finds(name: &str, program: &str, detail: &str) {
    let Some(desk) = desk_with(UP_TO, SQUARE, name, program) else {
        return;
    };
    let report = desk.report(&format!("stress p.toml {name} --seed 1 --cases 40"), 1);
    let finding = &report["findings"][0];
    assert_eq!(
        (finding["kind"].as_str(), finding["detail"].as_str()),
        (Some("undefined-behavior"), Some(detail)),
        "{program}"
    );
    let replay = finding["replay"].as_str().unwrap();
    desk.run(replay.strip_prefix("sharkfuzz ").unwrap()).code(1);
}

#[test]
fn an_overflow_is_found_in_a_range_that_goes_beyond_the_right_program() {
    let program = c(r#"printf("%d", n * n);"#);
    assert_finds("a.c", &program, "signed integer overflow at line 4");
}

#[test]
fn c_narrowings_are_found_beyond_the_right_program() {
    for (name, statements, detail) in [
        (
            "a.c",
            r#"long long square = 1LL * n * n; printf("%d", square);"#,
            "narrowing at line 4",
        ),
        (
            "a.cpp",
            "int sum = 0;\n\tsum += 1LL * n * n; /* 합 */ printf(\"%d\", sum);",
            "narrowing at line 5",
        ),
        (
            "a.cpp",
            r#"printf("%d", (int)(1LL * n * n));"#,
            "narrowing at line 4",
        ),
    ] {
        assert_finds(name, &c(statements), detail);
    }
}

#[test]
fn java_overflows_are_found_beyond_the_right_program() {
    for (statements, detail) in [
        (
            "long square = n * n; System.out.println(square);",
            "int overflow at line 4",
        ),
        (
            "int sum = 0;\nsum += (long) n * n; System.out.println(sum);",
            "narrowing at line 5",
        ),
        (
            "long m = n; System.out.println(m * m * m * m / m / m);",
            "long overflow at line 4",
        ),
    ] {
        assert_finds("Main.java", &java(statements), detail);
    }
}

#[test]
fn a_rust_overflow_is_found_beyond_the_right_program() {
    let program = "fn main() {\nlet n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\nprintln!(\"{}\", n * n);\n}";
    assert_finds("a.rs", program, "overflow in a multiplication at line 3");
}

#[test]
fn an_overflow_that_does_no_harm_is_a_note() {
    // The first program overflows in a hash that does not change its answer. The other two overflow
    // in products whose difference is right.
    for (name, program, options) in [
        (
            "Main.java",
            java(
                "int hash = n * 1540483477; System.out.println((long) n * n + (hash > 0 ? 0 : hash + Math.abs(hash)));",
            ),
            "",
        ),
        (
            "Main.java",
            java("System.out.println(n * n - n * (n - 1));"),
            "--no-ref",
        ),
        (
            "a.c",
            c(r#"int a = n * n, b = n * (n - 1); printf("%d", a - b);"#),
            "--no-ref",
        ),
    ] {
        let Some(desk) = desk_with(UP_TO, SQUARE, name, &program) else {
            continue;
        };
        let report = desk.report(
            &format!("stress p.toml {name} --seed 1 --cases 40 {options}"),
            0,
        );
        assert_eq!(
            kinds(&report),
            [vec![], vec!["undefined-behavior"]],
            "{program}"
        );
    }
}

#[test]
fn nothing_is_narrowed_where_int_is_made_wider() {
    let program =
        c("#define int long long\nint square = (int)(1LL * n * n); printf(\"%lld\", square);");
    let Some(desk) = desk_with(UP_TO, SQUARE, "a.cpp", &program) else {
        return;
    };
    desk.run("stress p.toml a.cpp --seed 1 --cases 40 --strict")
        .code(0);
}

#[test]
fn a_checked_java_program_keeps_its_jumps_and_handlers() {
    let statements = "int total = 0; long wide = 1L << 40; double half = n / 2.0;
for (int i = 0; i < 9; i++) {
    switch (i + n % 2) { case 0: case 1: total += 2; break; case 2: total -= 1; case 3: total *= 2; break; default: total += i; }
    switch (i * 1000) { case 0: total += (int) half; break; case 7000: total += 300; }
    try { total += 10 / (i - 3); } catch (ArithmeticException error) { total++; } finally { wide -= total; }
}
java.util.function.IntUnaryOperator square = it -> it * it;
System.out.println(total > 300 && wide > 0 ? square.applyAsInt(n) : -1);";
    assert_finds("Main.java", &java(statements), "int overflow at line 10");
}

#[test]
fn a_right_program_that_overflows_is_named() {
    for (name, right) in [
        ("right.c", c(r#"printf("%d", n * n);"#)),
        ("Right.java", java("System.out.println(n * n);")),
    ] {
        let Some(desk) = desk_with(UP_TO, "", name, &right) else {
            continue;
        };
        desk.write("my.py", "print(int(input()) ** 2)")
            .write("big.in", "100000");
        for command in [
            "stress p.toml my.py --cases 40",
            "replay big.in --problem p.toml --program my.py",
        ] {
            assert_says(
                &desk,
                &format!("{command} --ref {name}"),
                2,
                &[
                    &format!("the right program {name} has"),
                    "overflow at line 4",
                ],
            );
        }
        assert!(!desk.path("corpus").exists());
        // The right program is still trusted on an input where it does not overflow.
        desk.write("my.py", "print(0)");
        desk.run(&format!("stress p.toml my.py --cases 40 --ref {name}"))
            .code(1);
    }
}

#[test]
fn an_error_and_its_line_are_found_wherever_stderr_goes() {
    for (name, program, detail) in [
        (
            "a.c",
            c(
                r#"freopen("log", "w", stderr); volatile int most = 2147483647; most = most + n; puts("1");"#,
            ),
            "signed integer overflow at line 4",
        ),
        (
            "Main.java",
            java(r#"System.setErr(new java.io.PrintStream("log")); n /= n - n;"#),
            "ArithmeticException at line 4",
        ),
        (
            "a.py",
            "import sys\nsys.stderr = open('log', 'w')\n1 // 0".into(),
            "ZeroDivisionError at line 3",
        ),
    ] {
        let Some(desk) = desk_with("input = 'N: 1'", "print(1)", name, &program) else {
            continue;
        };
        let report = desk.report(&format!("stress p.toml {name} --cases 1 --strict"), 1);
        assert_eq!(report["findings"][0]["detail"], detail);
    }
}
