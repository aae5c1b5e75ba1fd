//! Programs that would hurt a careless runner. Each trial also checks that nothing is left behind.

use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use snapbox::{assert_data_eq, str};

use super::trial::{FEW, MODES, Trial, blizzard, or_skip};

#[test]
fn endless_output_on_both_streams_is_a_timeout() {
    let trial = or_skip!(Trial::new(
        "a.py",
        "import os\nwhile True: os.write(1, b'x' * 9999); os.write(2, b'y' * 9999)"
    ));
    for report in trial.expect_both(&format!("{FEW} --timeout 500ms --first"), &["timeout"], &[]) {
        assert!(report.to_string().len() < 50_000);
    }
}

#[test]
fn a_great_deal_of_output_is_only_stray() {
    let main = "for _ in range(25): print('x' * 1_000_000)\nprint(solve(sys.stdin.read()))";
    let trial = or_skip!(Trial::of("py", main));
    trial.expect_both(
        "--profile tiny --cases 1 --timeout 60s",
        &["stray-output"],
        &[],
    );
}

#[test]
fn a_memory_hog_is_stopped() {
    for (extension, main) in [
        (
            "py",
            "hoard = []\nwhile True: hoard.append(b'x' * (len(hoard) + 10**6))",
        ),
        ("c", "for (;;) *(volatile char *)malloc(4000) = 1;"),
        (
            "java",
            "for (List<long[]> hoard = new ArrayList<>(); ; ) hoard.add(new long[99999]);",
        ),
        (
            "js",
            "for (const hoard = []; ; ) hoard.push(new Array(99999).fill(0.5));",
        ),
    ] {
        let Some(trial) = Trial::of(extension, main) else {
            continue;
        };
        trial
            .on_small_boards()
            .expect_both("--cases 1 --memory 48M", &["memory"], &[]);
    }
}

#[test]
fn memory_that_only_some_runs_show_is_not_flaky() {
    let main = "import os, time
with open(os.environ['COUNTER'], 'a') as counter:
    counter.write('.')
    if counter.tell() == 1: hoard = b'x' * 10**8; time.sleep(60)
print(solve(sys.stdin.read()))";
    let mut trial = or_skip!(Trial::of("py", main));
    let counter = trial.desk.path("counter").display().to_string();
    trial.env.push(("COUNTER", counter));
    trial.desk.unconfine();
    let options = "--profile tiny --cases 1 --memory 48M --isolate";
    trial.expect(options, &["memory"], &[]);
}

#[test]
fn a_memory_finding_reads_well() {
    let trial = or_skip!(Trial::of("py", "print([0] * 10**15)"));
    assert_data_eq!(
        trial.text(FEW, 1),
        str![[r#"
src/a.py fails in 1 way (4 cases in [..] s, seed 1)
  it fails on nearly every input, [..]

1. Out of memory: it went over the memory limit
   3 1
   0 0 0
   0 0 0
   0 0 0
   1 1
   expected 0 · [..]13[..]
   stderr: Traceback (most recent call last):
...
   stderr: MemoryError
   replay: sharkfuzz replay corpus/blizzard/9c7a2f13694414ad.in --program src/a.py

To look for a small edit that mends it: sharkfuzz fix blizzard src/a.py

"#]]
    );
}

#[test]
fn a_program_need_not_read_its_input() {
    let trial = or_skip!(Trial::of("c", "puts(\"-1\");"));
    trial.expect_both("--profile max --cases 2", &["wrong-answer"], &[]);
}

/// Python that starts a child which holds its stdout, and a child in a new session which starts more.
const LEAVE_CHILDREN: &str = "import subprocess
subprocess.Popen(['sleep', '600'])
subprocess.Popen(['sh', '-c', 'sleep 600 & sleep 600'], start_new_session=True)
";

#[test]
fn children_that_are_left_behind_are_killed() {
    let mut python = or_skip!(Trial::of(
        "py",
        &format!("{LEAVE_CHILDREN}print(solve(sys.stdin.read()))")
    ));
    python.env.push(("PYTHONHASHSEED", "0".into()));
    let main = "if (!fork()) for (setsid();;) pause();\n printf(\"%d\", solve());";
    let c = or_skip!(Trial::new(
        "a.c",
        format!("#include <unistd.h>\n{}", blizzard("c", main))
    ));
    for trial in [python, c] {
        trial.expect_both(FEW, &[], &[]);
    }
}

/// Sends `signal` to sharkfuzz once a process that it started has `word` in its command line.
fn interrupt(trial: &Trial, options: &str, word: &str, signal: Signal) -> std::process::ExitStatus {
    let mut command = trial.process(&trial.stress_arguments(options));
    let mut sharkfuzz = command.stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| trial.processes().iter().any(|line| line.contains(word)));
    kill_process(Pid::from_child(&sharkfuzz), signal).unwrap();
    sharkfuzz.wait().unwrap()
}

#[track_caller]
fn wait_until(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "it never happened"
        );
        thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_nothing_behind() {
    let trial = or_skip!(Trial::of(
        "py",
        &format!("{LEAVE_CHILDREN}while True: pass")
    ));
    for mode in MODES {
        let status = interrupt(
            &trial,
            &format!("--timeout 600s {mode}"),
            "sleep",
            Signal::INT,
        );
        assert_eq!(status.code(), Some(130));
        trial.assert_nothing_is_left();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_dies_with_sharkfuzz_even_after_sigkill() {
    let trial = or_skip!(Trial::of("py", "while True: pass"));
    for mode in MODES {
        interrupt(
            &trial,
            &format!("--timeout 600s {mode}"),
            "\0Main.py\0",
            Signal::KILL,
        );
        wait_until(|| trial.processes().is_empty());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_sanitizer_build_holds_up_neither_the_first_finding_nor_ctrl_c() {
    let mut trial = or_skip!(Trial::of("c", "puts(\"-1\");"));
    trial.desk.write(
        "cc.sh",
        "case \"$*\" in *sanitize*) sleep 600;; esac\nexec gcc \"$@\"\n",
    );
    trial
        .env
        .push(("CC", format!("sh '{}'", trial.desk.path("cc.sh").display())));
    trial.env.push((
        "SHARKFUZZ_CACHE",
        trial.desk.path("cache").display().to_string(),
    ));
    trial.expect_both(&format!("{FEW} --first"), &["wrong-answer"], &[]);

    assert_eq!(
        interrupt(&trial, "--time 600s", "sleep", Signal::INT).code(),
        Some(130)
    );
    trial.assert_nothing_is_left();
}
