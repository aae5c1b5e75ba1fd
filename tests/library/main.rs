//! Tests the library from outside. With `PAIR` set, this binary runs no tests, and instead acts as a
//! user's program that compares the pair of functions of that name.

mod crashes;
mod pairs;
#[allow(dead_code, reason = "these tests use only a part of the module")]
#[path = "../support/mod.rs"]
mod support;
mod typed_pairs;
mod values;

use std::env;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use snapbox::cmd::{Command, OutputAssert};
use snapbox::str;

use sharkfuzz::Differential;
use support::{Desk, each};

macro_rules! trials {
    ($($(#[$only:meta])? $test:path,)*) => {
        vec![$($(#[$only])? Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}

fn main() -> ExitCode {
    let Ok(name) = env::var("PAIR") else {
        let trials = trials![
            a_right_subject_passes_in_all_three_ways,
            stress_shrinks_and_saves_and_its_replay_command_works,
            test_panics_with_the_report_and_then_tries_the_corpus_first,
            fuzz_shrinks_and_saves_before_it_panics,
            fuzz_writes_seeds_that_decode_to_the_corpus,
            a_panic_in_the_subject_is_a_finding,
            a_panic_in_the_reference_is_named_and_nothing_is_saved,
            a_hang_is_a_finding,
            cases_too_large_for_the_reference_run_unchecked,
            a_misuse_is_an_error_in_all_three_ways,
            verify_and_gen_need_no_problem,
            an_input_gives_each_field_by_its_name,
            texts_must_be_equal_unless_tokens_or_a_tolerance_are_asked_for,
            a_description_takes_an_assumption_and_a_comparison,
            the_budget_of_a_test_is_set_in_code_and_by_the_environment,
            values::a_report_shows_the_value_and_the_first_difference,
            values::a_panic_is_reported_with_its_place,
            values::an_entry_is_run_alone_by_the_command_in_the_report,
            values::an_entry_outlives_a_new_variant_and_may_be_edited,
            values::an_entry_that_does_not_fit_is_an_error_and_stays,
            values::a_nan_keeps_its_payload_in_the_corpus,
            values::fuzz_saves_a_value_and_then_runs_the_corpus_first,
            values::no_illegal_value_is_run,
            values::findings_are_the_same_for_any_number_of_jobs,
            values::outputs_are_compared_as_values,
            values::a_fault_of_the_pair_is_an_error_and_no_finding,
            crashes::a_crash_is_a_finding_in_all_three_ways,
            #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
            crashes::a_thread_that_overflows_keeps_no_lock,
            crashes::a_crash_does_not_hide_another_finding,
            crashes::a_crash_of_the_reference_is_named_as_its_own,
            crashes::a_crash_that_does_not_repeat_is_flaky,
            crashes::a_value_that_hangs_is_a_finding,
            #[cfg(target_os = "linux")]
            crashes::a_lock_that_a_call_never_lets_go_puts_no_other_input_at_fault,
            #[cfg(target_os = "linux")]
            crashes::calls_that_may_only_wait_for_a_lock_end_the_run_with_an_error,
            crashes::a_hang_that_fills_the_memory_is_a_finding,
            crashes::a_crash_outside_a_call_still_ends_the_process,
        ];
        return libtest_mimic::run(&Arguments::from_args(), trials).exit_code();
    };
    typed_pairs::act(&name).unwrap_or_else(|| act(pairs::named(&name)))
}

/// Uses the pair as the arguments say.
fn act<T>(pair: Differential<T>) -> ExitCode {
    match &env::args().collect::<Vec<_>>()[1..] {
        [test] if test == "test" => pair.test(),
        [fuzz, files @ ..] if fuzz == "fuzz" => {
            files
                .iter()
                .for_each(|file| pair.fuzz(&std::fs::read(file).unwrap()));
        }
        _ => return pair.main(),
    }
    ExitCode::SUCCESS
}

/// The exit code of a panic.
const PANIC: i32 = 101;

fn command(desk: &Desk, pair: &str, arguments: &str) -> Command {
    let process = desk.process_of(&env::current_exe().unwrap(), arguments);
    Command::from_std(process)
        .env("PAIR", pair)
        .env("RUST_BACKTRACE", "0")
}

fn run(desk: &Desk, pair: &str, arguments: &str) -> OutputAssert {
    command(desk, pair, arguments).assert()
}

#[track_caller]
fn report(desk: &Desk, pair: &str, arguments: &str, code: i32) -> Value {
    let run = run(desk, pair, &format!("{arguments} --json")).code(code);
    serde_json::from_slice::<Value>(&run.get_output().stdout).unwrap()["runs"][0].take()
}

/// A desk whose file `bytes` decodes to the list 1, 2, 5, 3.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("bytes", [4, 1, 2, 5, 3]);
    desk
}

fn a_right_subject_passes_in_all_three_ways() {
    let desk = desk();
    run(&desk, "right", "stress --cases 500 --seed 1")
        .success()
        .stdout_eq("greatest passes (500 cases in [..] s, seed 1)\n");
    run(&desk, "right", "test").success();
    run(&desk, "right", "fuzz bytes").success();
    assert!(!desk.path("corpus").exists());
}

fn stress_shrinks_and_saves_and_its_replay_command_works() {
    let desk = desk();
    let stress = |jobs| {
        report(
            &desk,
            "wrong",
            &format!("stress --cases 600 --seed 1 --no-corpus --jobs {jobs}"),
            1,
        )["findings"]
            .take()
    };
    let findings = stress(1);
    assert_eq!(findings, stress(3));
    assert_eq!(each(&findings, "input"), ["3\n0 0 1\n"]);
    assert_eq!(findings[0]["shrinking"]["proven_smallest"], true);
    let words = shlex::split(findings[0]["replay"].as_str().unwrap()).unwrap();
    assert_eq!(words[0], env::current_exe().unwrap().display().to_string());
    run(&desk, "wrong", &words[1..].join(" ")).code(1);
    run(&desk, "right", "replay").success();
    // The saved entry is an ordinary corpus entry.
    desk.run("replay --cmd 'echo 1'").success();
    desk.run("replay --cmd 'echo 0'").code(1);
}

fn test_panics_with_the_report_and_then_tries_the_corpus_first() {
    let desk = desk();
    run(&desk, "wrong", "test").code(PANIC).stderr_eq(str![[r#"

thread 'main' [..]panicked at tests/library/main.rs:[..]

greatest fails in 1 way ([..], seed 0)

1. Wrong answer: printed 0, expected 1
   3
   0 0 1
   [..]proven smallest
   file: corpus/greatest/[..].in
...
"#]]);
    run(&desk, "right", "test")
        .success()
        .stdout_eq("greatest passes ([..] cases and 1 stored in [..]\n");
}

fn fuzz_shrinks_and_saves_before_it_panics() {
    let desk = desk();
    let failed = command(&desk, "wrong", "fuzz bytes")
        .env("SHARKFUZZ_CORPUS", "kept")
        .assert();
    failed
        .code(PANIC)
        .stderr_eq("...\n   0 0 1\n   shrunk from 5 numbers to 4 · proven smallest\n...");
    assert_eq!(
        report(&desk, "wrong", "replay kept", 1)["findings"][0]["input"],
        "3\n0 0 1\n"
    );
    let artifact = format!("crash-{}", "5a".repeat(20));
    desk.write(&artifact, [4, 1, 2, 5, 3]);
    let replayed = report(&desk, "wrong", &format!("replay {artifact}"), 1);
    assert_eq!(replayed["findings"][0]["input"], "4\n1 2 5 3\n");
}

fn fuzz_writes_seeds_that_decode_to_the_corpus() {
    let desk = desk();
    desk.write("corpus/greatest/mine.in", "2\n-1 9\n");
    command(&desk, "right", "fuzz bytes")
        .env("SHARKFUZZ_SEEDS", "seeds")
        .assert()
        .success();
    let files = desk.path("seeds").read_dir().unwrap();
    let seeds = Vec::from_iter(files.map(|it| std::fs::read(it.unwrap().path()).unwrap()));
    assert!(seeds.contains(&vec![2, 0xff, 9]) && seeds.len() > 100);
}

fn a_panic_in_the_subject_is_a_finding() {
    run(&desk(), "panics", "stress --cases 50 --seed 1")
        .code(1)
        .stderr_eq("")
        .stdout_eq(str![[r#"
greatest fails in 1 way (50 cases in [..] s, seed 1)

1. Crash: panic in pairs.rs at line [..]
   1
   0
   expected 0 · 2 numbers · proven smallest
   stderr: index out of bounds: the len is 1 but the index is 1
   replay: [..] replay corpus/greatest/[..].in

"#]]);
}

fn a_panic_in_the_reference_is_named_and_nothing_is_saved() {
    let desk = desk();
    desk.write("bytes", [1, 3]);
    let message = "...\n[..]the reference failed with panic in pairs.rs at line [..] on this input:\n    1\n...";
    for (arguments, code) in [
        ("verify --max-numbers 2", 2),
        ("test", PANIC),
        ("fuzz bytes", PANIC),
    ] {
        run(&desk, "bad-reference", arguments)
            .code(code)
            .stderr_eq(message);
    }
    assert!(!desk.path("corpus").exists());
}

fn a_hang_is_a_finding() {
    let run = report(
        &desk(),
        "hangs",
        "verify --max-numbers 2 --timeout 300ms",
        1,
    );
    assert_eq!(each(&run["findings"], "kind"), ["timeout"]);
    assert_eq!(run["findings"][0]["input"], "1\n7\n");
}

fn cases_too_large_for_the_reference_run_unchecked() {
    let run = report(
        &desk(),
        "slow-reference",
        "stress --cases 256 --seed 1 --timeout 3s",
        0,
    );
    assert!(run["reach"]["unchecked"].as_u64() > Some(0) && run["cases"].as_u64() > Some(200));
    let remark = run["remarks"][0].as_str().unwrap();
    assert!(remark.starts_with("the reference is too slow") && remark.contains("--max N="));
}

fn a_misuse_is_an_error_in_all_three_ways() {
    let desk = desk();
    for (pair, message) in [
        (
            "bad-description",
            "greatest:2:3: no field before this is called M\n    a[M]: 0..9\n      ^\n",
        ),
        ("misnamed", "the input has no field called b; it has N, a\n"),
        (
            "no-subject",
            "greatest has no subject; give it one with `.subject(...)`\n",
        ),
        ("bad-name", "`../up` cannot name a problem: "),
    ] {
        for arguments in ["stress", "test", "fuzz bytes"] {
            let output = command(&desk, pair, arguments).output().unwrap();
            let stderr = String::from_utf8(output.stderr).unwrap();
            assert!(stderr.contains(message), "{pair} {arguments}: {stderr}");
            assert!(matches!(output.status.code(), Some(2 | PANIC)));
        }
    }
    assert!(!desk.path("corpus").exists());
}

fn verify_and_gen_need_no_problem() {
    let desk = desk();
    assert_eq!(
        report(&desk, "right", "verify --max-numbers 4 --max-cell 2", 0)["cases"],
        155
    );
    run(
        &desk,
        "right",
        "gen --seed 1 --profile max --max N=7 --count 3 --out made",
    )
    .success();
    assert!(desk.read("made/3.in").starts_with("7\n"));
    assert_eq!(report(&desk, "right", "replay made", 0)["cases"], 3);
    desk.write("long.in", "5\n1 2 3 4 5\n");
    assert_eq!(
        report(&desk, "wrong", "shrink long.in", 1)["findings"][0]["numbers"],
        4
    );
}

fn an_input_gives_each_field_by_its_name() {
    let desk = desk();
    run(&desk, "fields", "gen --seed 1 --out .").success();
    let expected = r###"(2, [1, 2, 2], [[1], [2, 2]], [-1, -2]) ("add", ["#", "##"], "18446744073709551615") "2 add 18446744073709551615\n1 -1 #\n2 2 -2 ##\n""###;
    assert_eq!(desk.read("1.out").trim_end(), expected);
}

fn texts_must_be_equal_unless_tokens_or_a_tolerance_are_asked_for() {
    for (pair, code) in [
        ("two-spaces", PANIC),
        ("last-newline", PANIC),
        ("by-tokens", 0),
        ("near", 0),
        ("far", PANIC),
    ] {
        run(&Desk::new(), pair, "test").code(code);
    }
}

fn a_description_takes_an_assumption_and_a_comparison() {
    let desk = desk();
    let run = report(&desk, "assumed", "stress --cases 600 --seed 1", 1);
    assert_eq!(each(&run["findings"], "input"), ["3\n1 1 3\n"]);
    // These bytes decode to a list with a zero in it.
    desk.write("bytes", [3, 0, 0, 9]);
    self::run(&desk, "assumed", "fuzz bytes").success();
}

fn the_budget_of_a_test_is_set_in_code_and_by_the_environment() {
    let desk = desk();
    let with = |name, value| command(&desk, "budget", "test").env(name, value).assert();
    with("SHARKFUZZ_SEED", "").stdout_eq("greatest passes (700 cases in [..] s, seed 5)\n");
    with("SHARKFUZZ_SEED", "9").stdout_eq("greatest passes (700 cases in [..] s, seed 9)\n");
    let timed = with("SHARKFUZZ_TIME", "200ms").success();
    assert!(!String::from_utf8_lossy(&timed.get_output().stdout).contains("(700 cases"));
    with("SHARKFUZZ_TIME", "soon")
        .code(PANIC)
        .stderr_eq("...\nSHARKFUZZ_TIME has a bad value; give a time such as [..]\n...");
}
