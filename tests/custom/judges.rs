//! A program gets what its judge gives, and a note for what a plain toolchain would not give.

use super::{assert_says, c, desk_with, java, kinds};
use crate::support::has_tool;

const ONE: &str = "input = 'N: 1'";

#[test]
fn each_judge_has_its_own_macros_and_properties() {
    let macros = c(
        "#if defined ATCODER\nputs(\"atcoder\");\n#elif defined BOJ\nputs(\"boj\");\n#elif defined ONLINE_JUDGE\nputs(\"some\");\n#endif\nputs(\".\");",
    );
    let property = java(r#"System.out.println(System.getProperty("ONLINE_JUDGE"));"#);
    for (name, program, options, key, printed) in [
        ("a.c", &macros, "--judge atcoder", "", "atcoder ."),
        ("a.c", &macros, "", "judge = 'codeforces'", "some ."),
        ("a.c", &macros, "--judge kattis", "judge = 'boj'", "."),
        ("Main.java", &property, "--judge boj", "", "1"),
        ("Main.java", &property, "", "", "true"),
    ] {
        if let Some(desk) = desk_with(
            &format!("{ONE}\n{key}"),
            &format!("print('{printed}')"),
            name,
            program,
        ) {
            desk.run(&format!("stress p.toml {name} --cases 1 {options}"))
                .code(0);
        }
    }
}

#[test]
fn a_replay_line_names_the_judge() {
    let Some(desk) = desk_with(ONE, "print(1)", "a.py", "print(2)") else {
        return;
    };
    assert_says(
        &desk,
        "stress p.toml a.py --cases 1 --judge boj",
        1,
        &["--program a.py --judge boj\n"],
    );
}

#[test]
fn boj_gives_a_language_its_extra_memory() {
    let keys = format!("{ONE}\nmemory_limit = 64");
    let Some(desk) = desk_with(
        &keys,
        "print(1)",
        "a.py",
        "kept = b'x' * (100 << 20)\nprint(1)",
    ) else {
        return;
    };
    desk.run("stress p.toml a.py --cases 1 --judge boj").code(0);
    let report = desk.report("stress p.toml a.py --cases 1 --judge atcoder", 1);
    assert_eq!(kinds(&report), [vec!["memory-limit"], vec![]]);
}

#[test]
fn boj_gives_each_runtime_its_own_memory_limit() {
    let python = "kept = b'x' * (200 << 20)\nprint(1)";
    let node = "const kept = Buffer.alloc(100 << 20, 1);\nconsole.log(kept[0]);";
    let rust = "fn main() { println!(\"{}\", std::hint::black_box(vec![1u8; 100 << 20])[0]); }";
    let java = java(
        "byte[] kept = new byte[100 << 20]; Arrays.fill(kept, (byte) 1); System.out.println(kept[0]);",
    );
    for (tool, name, program, options, limit) in [
        ("python3", "a.py", python, "", 96),
        ("pypy3", "a.py", python, "--python pypy3", 192),
        ("node", "a.js", node, "", 64),
        ("rustc", "a.rs", rust, "", 48),
        ("javac", "Main.java", &java, "", 80),
    ] {
        let keys = format!("{ONE}\nmemory_limit = 32\njudge = 'boj'");
        let Some(desk) = desk_with(&keys, "print(1)", name, program).filter(|_| has_tool(tool))
        else {
            continue;
        };
        let stress = format!("stress p.toml {name} --cases 1 {options}");
        assert_says(
            &desk,
            &stress,
            1,
            &[&format!("more memory than the {limit} MiB")],
        );
    }
}

#[test]
fn a_built_in_problem_has_its_memory_limit_and_without_one_much_memory_gets_a_line() {
    let program = c(
        r#"volatile char *all = malloc(600 << 20); for (int i = 0; i < 600 << 20; i += 4096) all[i] = 1; puts("0");"#,
    );
    let Some(desk) = desk_with(ONE, "print(0)", "a.c", &program) else {
        return;
    };
    desk.write("a.in", "2\n9 0\n0 0\n");
    assert_says(
        &desk,
        "replay a.in --problem baby-shark --program a.c",
        1,
        &["more memory than the 512 MiB"],
    );
    assert_says(
        &desk,
        "stress p.toml a.c --cases 1",
        0,
        &["its largest run held 60"],
    );
}

/// A C program that takes about this many mebibytes of stack.
fn deep(mebibytes: u32) -> String {
    format!(
        "#include <stdio.h>\nint down(int n) {{ volatile char frame[1 << 20]; frame[0] = 1; return n ? down(n - 1) & frame[0] : 1; }}\nint main(void) {{ printf(\"%d\", down({mebibytes})); }}"
    )
}

#[test]
fn the_stack_is_the_judges_and_with_none_a_deep_one_is_a_note() {
    for (mebibytes, keys, findings, notes) in [
        (400, "memory_limit = 1024", vec![], vec!["judge-dependent"]),
        (
            400,
            "memory_limit = 1024\njudge = 'atcoder'",
            vec![],
            vec![],
        ),
        (
            400,
            "memory_limit = 1024\njudge = 'codeforces'",
            vec!["crash"],
            vec![],
        ),
        (50, "", vec![], vec!["judge-dependent"]),
        (4, "", vec![], vec![]),
    ] {
        let Some(desk) = desk_with(
            &format!("{ONE}\n{keys}"),
            "print(1)",
            "a.c",
            &deep(mebibytes),
        ) else {
            return;
        };
        let report = desk.report("stress p.toml a.c --cases 1", findings.len() as i32);
        assert_eq!(kinds(&report), [findings, notes], "{mebibytes} {keys}");
    }
}

#[test]
fn node_needs_a_judge_for_a_large_stack() {
    let Some(desk) = desk_with(
        ONE,
        "print(1)",
        "a.js",
        "console.log(Math.max(...Array(5e5).fill(1)))",
    ) else {
        return;
    };
    assert_says(
        &desk,
        "stress p.toml a.js --cases 1 --strict",
        1,
        &["the stack that a plain toolchain gives"],
    );
    desk.run("stress p.toml a.js --cases 1 --strict --judge atcoder")
        .code(0);
}

#[test]
fn a_rust_thread_gets_no_more_stack_than_it_asks_for() {
    let program = "fn down(n: u32) -> u8 { let frame = std::hint::black_box([1u8; 1 << 16]); if n > 0 { down(n - 1) & std::hint::black_box(&frame)[0] } else { 1 } }
fn main() { println!(\"{}\", std::thread::spawn(|| down(200)).join().unwrap()); }";
    let Some(desk) = desk_with(ONE, "print(1)", "a.rs", program) else {
        return;
    };
    assert_says(
        &desk,
        "stress p.toml a.rs --cases 1",
        1,
        &["stack overflow"],
    );
}

#[test]
fn what_a_plain_compiler_refuses_is_refused_or_noted() {
    let Some(desk) = desk_with(
        ONE,
        "print(1)",
        "a.cpp",
        "int best[1] = {1e9};\nint main() {}",
    ) else {
        return;
    };
    assert_says(&desk, "stress p.toml a.cpp --cases 1", 2, &["narrowing"]);
    desk.write("old.c", "main() { puts(\"1\"); }");
    assert_says(
        &desk,
        "stress p.toml old.c --cases 1 --strict",
        1,
        &["an older compiler", "line 1"],
    );
    desk.run("stress p.toml old.c --cases 1 --strict --judge boj")
        .code(0);
}

#[test]
fn a_few_cases_of_a_large_fixed_size_are_a_weak_pass() {
    let Some(desk) = desk_with(
        "input = 'repeat 19 { a[19]: 0..2 }'",
        "print(open(0).read().count('1'))",
        "unused.py",
        "",
    ) else {
        return;
    };
    assert_eq!(
        desk.report("stress p.toml right.py --cases 5 --seed 1", 0)["weak"],
        true
    );
}
