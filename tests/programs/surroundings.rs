//! What is wrong with the machine, or with how sharkfuzz was started, is not the program's fault.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use snapbox::assert_data_eq;

use super::trial::{FEW, Trial, fixture, or_skip};
use crate::support::{BINARY, Desk};

/// Runs a stress test from a shell that has first run `setup`.
fn after(setup: &str, trial: &Trial) -> Output {
    let usual = trial.process(&trial.stress_arguments(FEW));
    let variables = usual
        .get_envs()
        .filter_map(|(name, value)| Some((name, value?)));
    Command::new("bash")
        .args(["-c", &format!("{setup}; exec \"$@\""), "bash", BINARY])
        .args(usual.get_args())
        .envs(variables)
        .current_dir(trial.desk.path(""))
        .output()
        .unwrap()
}

/// A trial of a shell script, which runs `commands` and then solves the case.
fn script(commands: &str) -> Trial {
    let trial = Trial::new("a", "").unwrap();
    let solve = format!("{commands}\nexec '{BINARY}' solve blizzard");
    trial.desk.write_script("src/a", &solve);
    trial
}

#[test]
fn an_ignored_hangup_stays_ignored_but_kill_can_still_interrupt() {
    for (signal, code) in [("HUP", 0), ("TERM", 0), ("INT", 130)] {
        let trial = script(&format!("kill -{signal} $PPID"));
        let output = after("trap '' HUP INT TERM", &trial);
        assert_eq!(output.status.code(), Some(code), "{signal}: {output:?}");
    }
    let heeded = after("true", &script("kill -TERM $PPID"));
    assert_eq!(heeded.status.code(), Some(130));
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_inherits_no_ignored_signal() {
    let trial = script("grep -q 'SigIgn.*0000000$' /proc/$$/status || exit 3");
    let output = after("trap '' ALRM CHLD HUP QUIT", &trial);
    assert!(output.status.success(), "{output:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_sanitizer_that_cannot_start_is_a_remark() {
    let trial = or_skip!(Trial::new("a.c", fixture("blizzard.c")));
    assert_data_eq!(
        after("ulimit -v 8000000", &trial).stdout,
        "src/a.c passes only a weak test (4 cases [..])\n...\n\
         remark: the sanitizer cannot start, so undefined behavior goes unchecked: its address space is limited (ulimit -v)\n...\n"
    );
    let preloaded = after("export LD_PRELOAD=libm.so.6", &trial).stdout;
    assert!(!String::from_utf8(preloaded).unwrap().contains("remark"));
}

#[cfg(target_os = "linux")]
#[test]
fn node_without_address_space_is_no_crash() {
    let trial = or_skip!(Trial::new("a.js", fixture("blizzard.js")));
    assert_data_eq!(
        after("ulimit -v 250000", &trial).stderr,
        "error: cannot start [..]: its address space is limited (ulimit -v)\n"
    );
}

#[test]
fn a_full_disk_is_named() {
    let run_out = "echo 'write error: No space left on device' >&2; exit 1";
    let text = script(run_out).text(FEW, 2);
    assert!(text.contains("the scratch disk, which holds"), "{text}");

    let mut trial = or_skip!(Trial::new("a.c", ""));
    trial.desk.write_script("cc", run_out);
    trial.env.push(("CC", "./cc".into()));
    assert_data_eq!(
        trial.text(FEW, 2),
        "error: cannot write to the cache in [..]: its disk is full; make room, or set SHARKFUZZ_CACHE\n"
    );
}

#[test]
fn a_runtime_that_cannot_start_is_no_crash() {
    for refusal in [
        "echo 'Error occurred during initialization of VM\nCould not reserve enough space'; exit 1",
        "echo 'a: error while loading shared libraries: libx.so' >&2; exit 127",
    ] {
        let text = script(refusal).text(FEW, 2);
        assert!(text.contains("error: cannot start "), "{text}");
    }
}

#[test]
fn a_missing_interpreter_is_named_however_the_script_is_started() {
    let mut trial = or_skip!(Trial::new("a", "#!/usr/bin/env no-such\n"));
    fs::set_permissions(trial.desk.path("src/a"), fs::Permissions::from_mode(0o755)).unwrap();
    for subject in ["src/a", "--cmd src/a", "--cmd 'cat | src/a'"] {
        trial.target = format!("blizzard {subject}");
        let text = trial.text(FEW, 2);
        assert!(
            text.contains("src/a needs the interpreter `no-such`, which is missing"),
            "{text}"
        );
    }
}

#[test]
fn a_validator_accepts_with_0_or_with_42_but_not_with_both() {
    let desk = Desk::new();
    desk.write("p.toml", "format = 1\ninput = 'N: 0..99'");
    desk.write_script("validator", "read n; exit $n");
    for code in ["0", "42", "43"] {
        desk.write(code, code);
    }
    for (inputs, code) in [("0", 0), ("42", 0), ("42 43", 1), ("42 0", 1), ("0 42", 2)] {
        desk.run(&format!("validate p.toml --validator ./validator {inputs}"))
            .code(code);
    }
}
