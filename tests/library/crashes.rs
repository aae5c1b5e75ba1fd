//! Calls that do not come back: they overflow the stack, abort or hang.

use crate::support::{Desk, each};
use crate::{PANIC, report, run};

/// A desk whose file `values` decodes to the list 50, 3, 60, and whose file `numbers` to 1, 7, 2.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("values", [1, 50, 1, 3, 1, 60])
        .write("numbers", [3, 1, 7, 2]);
    desk
}

pub(crate) fn a_crash_is_a_finding_in_all_three_ways() {
    for (pair, bytes, finding) in [
        ("list-overflows", "values", "stack overflow\n   [10, 10]"),
        ("list-aborts", "values", "abort\n   [10, 10]"),
        ("overflows", "numbers", "stack overflow\n   1\n   7"),
    ] {
        let finding = format!("...\n1. Crash: {finding}\n...");
        for way in [
            "stress --first --cases 1000 --seed 1",
            "test",
            &format!("fuzz {bytes}"),
        ] {
            let desk = desk();
            match run(&desk, pair, way) {
                failed if way == "test" => failed.code(PANIC).stderr_eq(&finding),
                failed if way.starts_with("fuzz") => failed.interrupted().stderr_eq(&finding),
                failed => failed.code(1).stdout_eq(&finding),
            };
            run(&desk, pair, "replay").code(1).stdout_eq(&finding);
        }
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub(crate) fn a_thread_that_overflows_keeps_no_lock() {
    let desk = desk();
    desk.write("mine.in", "[10, 10]");
    let run = report(&desk, "list-overflows-aloud", "replay mine.in", 1);
    assert_eq!(each(&run["findings"], "detail"), ["stack overflow"]);
}

pub(crate) fn a_crash_does_not_hide_another_finding() {
    let run = report(&desk(), "two-bugs", "stress --cases 1000 --seed 1", 1);
    assert_eq!(each(&run["findings"], "input"), ["[10, 10]\n", "[3]\n"]);
}

pub(crate) fn a_crash_of_the_reference_is_named_as_its_own() {
    let desk = desk();
    for way in ["stress --cases 1000 --seed 1", "test", "fuzz values"] {
        let failed = run(&desk, "reference-overflows", way);
        assert!(!failed.get_output().status.success());
        failed
            .stderr_eq("...\nerror: the reference failed with stack overflow on this input:\n...");
    }
    assert!(!desk.path("corpus").exists());
}

pub(crate) fn a_crash_that_does_not_repeat_is_flaky() {
    let run = report(&desk(), "list-aborts-once", "stress --cases 50 --seed 1", 1);
    assert_eq!(each(&run["findings"], "kind"), ["flaky"]);
}

pub(crate) fn a_value_that_hangs_is_a_finding() {
    let arguments = "stress --first --cases 1000 --seed 1 --timeout 300ms";
    let run = report(&desk(), "list-hangs", arguments, 1);
    assert_eq!(each(&run["findings"], "kind"), ["timeout"]);
    assert!(run["findings"][0]["path"].is_string());
}

/// A desk whose corpus has a list on which the `locked` pairs have their fault. Each shorter list with
/// a large item takes the lock too, and has none.
#[cfg(target_os = "linux")]
fn locked_desk() -> Desk {
    let desk = Desk::new();
    desk.write("corpus/list/mine.in", "[10, 10]\n");
    desk
}

#[cfg(target_os = "linux")]
const LOCKED: &str = "stress --cases 50 --seed 1 --jobs 1 --timeout 300ms";

#[cfg(target_os = "linux")]
pub(crate) fn a_lock_that_a_call_never_lets_go_puts_no_other_input_at_fault() {
    for (pair, kind) in [
        ("locked-aborts", "crash"),
        ("locked-loops", "timeout"),
        ("locked-sleeps", "timeout"),
    ] {
        let run = report(&locked_desk(), pair, LOCKED, 1);
        assert_eq!(each(&run["findings"], "kind"), [kind], "{pair}");
        assert_eq!(run["findings"][0]["input"], "[10, 10]\n", "{pair}");
    }
}

#[cfg(target_os = "linux")]
pub(crate) fn calls_that_may_only_wait_for_a_lock_end_the_run_with_an_error() {
    let error = "never came back from this input:\n    [10, 10]\none has waited on this input:\n";
    for pair in ["locked-twice", "locked-by-another-pair"] {
        let failed = run(&locked_desk(), pair, LOCKED).code(2);
        let stderr = String::from_utf8_lossy(&failed.get_output().stderr);
        assert!(stderr.contains(error), "{pair}: {stderr}");
    }
}

pub(crate) fn a_hang_that_fills_the_memory_is_a_finding() {
    if !cfg!(target_os = "linux") {
        return eprintln!("skipped: only Linux shows how much memory a call holds");
    }
    let desk = desk();
    desk.write("mine.in", "[10, 10]");
    let run = report(&desk, "list-fills", "replay mine.in", 1);
    // On a slow machine the time is up first.
    let kind = run["findings"][0]["kind"].as_str().unwrap();
    assert!(["memory", "timeout"].contains(&kind), "{kind}");
}

pub(crate) fn a_crash_outside_a_call_still_ends_the_process() {
    run(&desk(), "aborts-afterward", "").interrupted();
}
