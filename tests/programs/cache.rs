//! Nothing is built twice, and nothing stale is used.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use super::trial::{FEW, Trial, edit, fixture, or_skip};

/// Gives the trial an empty cache, and a script at `path` that logs its calls and runs `body`.
fn spy(trial: &mut Trial, path: &str, body: &str) -> String {
    let in_desk = |name| trial.desk.path(name).display().to_string();
    trial.desk.write("calls", "");
    trial.desk.write(
        path,
        format!("#!/bin/sh\necho >> '{}'\n{body} \"$@\"\n", in_desk("calls")),
    );
    fs::set_permissions(trial.desk.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    let (script, cache) = (in_desk(path), in_desk("cache"));
    trial.env.push(("SHARKFUZZ_CACHE", cache));
    script
}

fn calls(trial: &Trial) -> usize {
    trial.desk.read("calls").len()
}

#[test]
fn c_is_compiled_again_only_when_a_header_or_a_flag_changes() {
    let text = edit(&fixture("blizzard.c"), ">= 4", ">= LONG_RUN");
    let mut trial = or_skip!(Trial::new(
        "a.c",
        format!("#include \"my rules.h\"\n{text}")
    ));
    let compiler = spy(&mut trial, "cc", "exec gcc");
    trial.env.push(("CC", compiler.clone()));
    trial.desk.write("src/my rules.h", "#define LONG_RUN 4");
    trial.passes(&[]);
    assert_eq!(
        calls(&trial),
        5,
        "the judged build and the sanitizer's, our part of each, and the list of narrowings"
    );

    trial.env.push(("CC", format!("'{compiler}' -O1")));
    trial.passes(&[]);
    assert_eq!(calls(&trial), 10);

    trial.desk.write("src/my rules.h", "#define LONG_RUN 1");
    trial.expect(&format!("{FEW} --first"), &["wrong-answer"], &[]);
}

#[test]
fn rust_is_compiled_again_when_a_module_changes() {
    let text = edit(&fixture("blizzard.rs"), "score = 0", "score = start::SCORE");
    let trial = or_skip!(Trial::new("a.rs", format!("mod start;\n{text}")));
    trial
        .desk
        .write("src/start.rs", "pub const SCORE: i32 = 0;");
    trial.expect(FEW, &[], &[]);
    trial
        .desk
        .write("src/start.rs", "pub const SCORE: i32 = 1;");
    trial.expect(FEW, &["wrong-answer"], &[]);
}

#[test]
fn headers_are_found_by_relative_paths_and_watched_wherever_they_are() {
    let text = "#include <stdio.h>\n#include <answer.h>\nint main() { puts(ANSWER); }";
    let mut trial = or_skip!(Trial::new("a.c", text)).on_the_simplest_input();
    let prints = |trial: &Trial, header: &str, answer: &str| {
        if !header.is_empty() {
            (trial.desk).write(header, format!("#define ANSWER \"{answer}\""));
        }
        let report = trial.expect("", &["wrong-answer"], &[]);
        assert_eq!(
            report["findings"][0]["detail"],
            format!("printed {answer}, expected 0")
        );
    };
    trial.desk.write("other/answer.h", "#define ANSWER \"3\"");
    trial.env.push(("CC", "gcc -Ifirst".into()));
    trial.env.push(("C_INCLUDE_PATH", "include".into()));
    prints(&trial, "include/answer.h", "1");
    prints(&trial, "include/answer.h", "2");
    trial.env.push(("C_INCLUDE_PATH", "other".into()));
    prints(&trial, "", "3");
    prints(&trial, "first/answer.h", "4");
}

#[test]
fn rust_is_compiled_again_when_a_variable_that_it_reads_changes() {
    let text = r#"fn main() { println!(env!("ANSWER")); }"#;
    let mut trial = or_skip!(Trial::new("a.rs", text)).on_the_simplest_input();
    for answer in ["1", "2"] {
        trial.env.push(("ANSWER", answer.into()));
        let report = trial.expect("", &["wrong-answer"], &[]);
        assert_eq!(
            report["findings"][0]["detail"],
            format!("printed {answer}, expected 0")
        );
    }
}

#[test]
fn java_and_its_host_are_compiled_once() {
    let mut trial = or_skip!(Trial::new("a.java", fixture("blizzard.java")));
    spy(&mut trial, "jdk/bin/java", "exec java");
    trial
        .desk
        .write("jdk/bin/java", "#!/bin/sh\nexec java \"$@\"\n");
    spy(&mut trial, "jdk/bin/javac", "exec javac");
    trial
        .env
        .push(("JAVA_HOME", trial.desk.path("jdk").display().to_string()));
    for _ in 0..2 {
        trial.expect(FEW, &[], &[]);
        assert_eq!(calls(&trial), 3, "the program, the host and the checks");
    }
    let wrong = trial.on_the_simplest_input();
    wrong.desk.write_script("zero", "echo 1");
    let report = wrong.expect("", &["wrong-answer"], &[]);
    let replay = report["findings"][0]["replay"].as_str().unwrap();
    assert!(replay.starts_with("JAVA_HOME="), "{replay}");
}

#[test]
fn a_shim_is_asked_again_only_when_a_version_file_changes() {
    let mut trial = or_skip!(Trial::new("a.py", fixture("blizzard.py")));
    let shim = spy(&mut trial, "manager/shims/python", "exec python3");
    trial.env.push(("PYTHON", shim));
    trial.passes(&[]);
    assert_eq!(calls(&trial), 1);
    trial.desk.write(".tool-versions", "");
    trial.passes(&[]);
    assert_eq!(calls(&trial), 2);
}

#[test]
fn several_runs_can_fill_one_cache_at_once() {
    let mut trial = or_skip!(Trial::new("a.c", fixture("blizzard.c")));
    trial.env.push((
        "SHARKFUZZ_CACHE",
        trial.desk.path("cache").display().to_string(),
    ));
    let start = |_| {
        trial
            .process(&trial.stress_arguments(FEW))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut run in [0, 1, 2, 3].map(start) {
        assert!(run.wait().unwrap().success());
    }
}

#[test]
fn without_a_usable_home_a_temporary_cache_serves() {
    let mut trial = or_skip!(Trial::new("a.c", fixture("blizzard.c")));
    trial.env.push(("SHARKFUZZ_CACHE", String::new()));
    trial.env.push((
        "XDG_CACHE_HOME",
        trial.desk.path("src/a.c").display().to_string(),
    ));
    trial.passes(&[]);
}

#[test]
fn the_header_that_includes_everything_is_precompiled_and_watched() {
    let program = |line| {
        format!(
            "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() {{ puts(ANSWER); }} // {line}"
        )
    };
    let mut trial = or_skip!(Trial::new("a.cpp", program(0))).on_the_simplest_input();
    // A small header stands in for the real one, which takes seconds to compile. With `-H`, the
    // compiler lists the headers that it reads, and marks a precompiled one with `!`.
    let compiler = spy(
        &mut trial,
        "c++",
        r#"f() { g++ "$@" 2>&1 | tee -a "$0.log" >&2; }; f -H"#,
    );
    trial.env.push(("CXX", compiler));
    trial.env.push((
        "CPLUS_INCLUDE_PATH",
        trial.desk.path("include").display().to_string(),
    ));
    let prints = |answer: &str| {
        let report = trial.expect("", &["wrong-answer"], &[]);
        assert_eq!(
            report["findings"][0]["detail"],
            format!("printed {answer}, expected 0")
        );
    };
    let header = |answer| {
        let text = format!("#include <stdio.h>\n#define ANSWER \"{answer}\"\n");
        trial.desk.write("include/bits/stdc++.h", text);
    };
    header(1);
    prints("1");
    trial.desk.write("src/a.cpp", program(1));
    prints("1");
    assert!(
        trial
            .desk
            .read("c++.log")
            .lines()
            .any(|it| it.starts_with("! ") && it.ends_with(".gch"))
    );
    header(2);
    prints("2");
}
