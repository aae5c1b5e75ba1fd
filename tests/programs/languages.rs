//! A right, a wrong and a crashing program in each language, and programs that cannot be run.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use snapbox::{assert_data_eq, str};

use super::trial::{FEW, SIMPLEST_INPUT, Trial, blizzard, edit, fixture, or_skip};

const FEW_BOARDS: &str = "--cases 4 --jobs 1";

/// Checks that a right program passes, and that a wrong and a crashing one are found and shrunk.
/// `crash` is a statement that fails with `error`.
fn right_wrong_and_crashing(extension: &str, crash: &str, error: &str) {
    let name = format!("a.{extension}");
    let right = fixture(&format!("blizzard.{extension}")).replace("score\n}", "return score\n}");
    or_skip!(Trial::new(&name, &right)).expect_both("--cases 12 --jobs 1", &[], &[]);

    let wrong = or_skip!(Trial::new(
        &name,
        edit(&right, "return score", "return 1 + score")
    ));
    for report in wrong
        .on_small_boards()
        .expect_both(FEW_BOARDS, &["wrong-answer"], &[])
    {
        assert_eq!(report["findings"][0]["detail"], "printed 1, expected 0");
        assert_eq!(report["findings"][0]["input"], SIMPLEST_INPUT);
    }

    let text = blizzard(extension, crash);
    let line = text.lines().position(|line| line.contains(crash)).unwrap() + 1;
    for report in or_skip!(Trial::new(&name, text))
        .on_small_boards()
        .expect_both(FEW_BOARDS, &["crash"], &[])
    {
        assert_eq!(
            report["findings"][0]["detail"],
            format!("{error} at line {line}")
        );
        assert_eq!(report["findings"][0]["source"], crash);
        assert_eq!(report["findings"][0]["input"], SIMPLEST_INPUT);
    }
}

#[test]
fn python() {
    right_wrong_and_crashing("py", "print([][0])", "IndexError");
}

#[test]
fn c() {
    right_wrong_and_crashing("c", "*(volatile int *)(long)(solve() + 8) = 1;", "SIGSEGV");
}

#[test]
fn cpp() {
    right_wrong_and_crashing("cpp", "cout << vector<int>().at(0);", "std::out_of_range");
}

#[test]
fn java() {
    right_wrong_and_crashing(
        "java",
        "args[0].length();",
        "ArrayIndexOutOfBoundsException",
    );
}

#[test]
fn javascript() {
    right_wrong_and_crashing("js", "console.log([][0].length);", "TypeError");
}

#[test]
fn rust() {
    right_wrong_and_crashing("rs", "None::<i32>.unwrap();", "panic");
}

#[test]
fn an_executable_is_run_as_it_is() {
    let mut trial = or_skip!(Trial::new(
        "solution",
        "#!/bin/sh\nexec \"$SHARKFUZZ\" solve blizzard\n"
    ));
    assert_data_eq!(
        trial.text(FEW, 2),
        str![[r#"
error: src/solution is neither an executable nor a source file of a known kind (.py, .c, .cpp, .java, .js, .rs); use --cmd to say how it is run

"#]]
    );
    fs::set_permissions(
        trial.desk.path("src/solution"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    trial.env.push(("SHARKFUZZ", crate::support::BINARY.into()));
    trial.passes(&[]);
}

#[test]
fn a_command_runs_in_the_working_directory() {
    let mut trial = or_skip!(Trial::new("a.py", fixture("blizzard.py")));
    for command in ["python3 src/a.py", "cd src && cat | python3 a.py"] {
        trial.target = format!("blizzard --cmd '{command}'");
        trial.passes(&[]);
    }
    trial.target = "blizzard --cmd 'kill -SEGV $$'".into();
    assert_eq!(
        trial.expect(FEW, &["crash"], &[])["findings"][0]["detail"],
        "SIGSEGV"
    );
    trial.target = "blizzard --cmd 'no-such-tool a.py'".into();
    let text = trial.text(FEW, 2);
    assert!(
        text.contains("cannot run the command: sh: ") && text.contains("no-such-tool"),
        "{text}"
    );
}

#[test]
fn a_compile_error_is_shown_with_the_users_path() {
    for (extension, place) in [
        ("py", "File \"src/a.py\", line 28"),
        ("c", "src/a.c:43:"),
        ("cpp", "src/a.cpp:38:"),
        ("java", "src/a.java:40: error"),
        ("js", "src/a.js:25\n"),
        ("rs", "--> src/a.rs:28:"),
    ] {
        let Some(trial) = Trial::of(extension, "x = = 1;") else {
            continue;
        };
        let text = trial.text(FEW, 2);
        assert!(
            text.starts_with(&format!("error: src/a.{extension} does not compile:\n")),
            "{text}"
        );
        assert!(text.contains(place) && text.contains("x = = 1;"), "{text}");
    }
}

#[test]
fn a_missing_tool_is_named_with_how_to_get_it() {
    let mut messages = String::new();
    for extension in ["py", "c", "cpp", "java", "js", "rs"] {
        let mut trial = or_skip!(Trial::new("other", ""));
        trial.desk.write(&format!("a.{extension}"), "");
        trial.target = format!("blizzard a.{extension}");
        let variables = ["PATH", "PYTHON", "CC", "CXX", "JAVA_HOME", "NODE", "RUSTC"];
        trial
            .env
            .extend(variables.map(|name| (name, String::new())));
        messages += &trial.text(FEW, 2);
    }
    assert_data_eq!(
        messages,
        str![[r#"
error: cannot find `python3`; install Python (`apt install python3`), or set PYTHON
error: cannot find `gcc`; install a C compiler (`apt install gcc`), or set CC
error: cannot find `g++`; install a C++ compiler (`apt install g++`), or set CXX
error: cannot find `javac`; install a JDK (`apt install default-jdk`), or set JAVA_HOME
error: cannot find `node`; install Node.js (`apt install nodejs`), or set NODE
error: cannot find `rustc`; install Rust (https://rustup.rs), or set RUSTC

"#]]
    );
}

#[test]
fn a_tool_and_its_flags_can_be_chosen() {
    let python = or_skip!(Trial::of(
        "py",
        "assert False\nprint(solve(sys.stdin.read()))"
    ));
    python.expect_both(&format!("{FEW} --python 'python3 -O'"), &[], &[]);

    let mut c = or_skip!(Trial::new(
        "a.c",
        edit(&fixture("blizzard.c"), ">= 4", ">= LONG_RUN")
    ));
    c.env.push(("CC", "gcc -DLONG_RUN=4".into()));
    c.passes(&[]);

    c.env.push(("CC", "gcc -DLONG_RUN=3".into()));
    let report = c.expect("--profile tiny --cases 40", &["wrong-answer"], &[]);
    let replay = report["findings"][0]["replay"].as_str().unwrap();
    assert_data_eq!(replay, "CC='gcc -DLONG_RUN=3' sharkfuzz replay [..]");
}

#[test]
fn cpp_is_tried_under_each_of_the_judges_standards() {
    let newer =
        "#include <cstdio>\nstatic_assert(__cplusplus > 201703L);\nint main() { puts(\"0\"); }";
    or_skip!(Trial::new("a.cpp", newer))
        .on_small_boards()
        .passes(&[]);
}

#[test]
fn a_warning_of_an_uninitialised_variable_is_passed_on_from_the_cache_too() {
    let main = "int unset;\n volatile int copy = unset;\n printf(\"%d\", solve());";
    let remark = "the compiler warns at line 44: 'unset' is used uninitialized";
    or_skip!(Trial::of("c", main)).passes(&[remark]);
}
