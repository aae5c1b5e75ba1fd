//! What a terminal shows while the search goes on.

use super::trial::{MODES, Trial, or_skip};
use crate::support::BINARY;

/// A script that runs its arguments on a terminal, and presses Ctrl-C once a finding has been shown.
const ON_TERMINAL: &str = r#"
import fcntl, os, pty, signal, struct, sys, termios
child, terminal = pty.fork()
if child == 0:
    fcntl.ioctl(2, termios.TIOCSWINSZ, struct.pack("4H", 40, 100, 0, 0))
    # The tests may be a background job, which ignores Ctrl-C.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execv(sys.argv[1], sys.argv[1:])
seen = b""
while b"   1 1" not in seen:
    seen += os.read(terminal, 1 << 16)
os.write(terminal, b"\x03")
seen += b"<Ctrl-C>"
try:
    while more := os.read(terminal, 1 << 16):
        seen += more
except OSError:
    pass
sys.stdout.buffer.write(seen)
"#;

/// All that a long search prints on a terminal of 100 columns, with `<Ctrl-C>` where that is pressed.
fn on_terminal(trial: &Trial, options: &str) -> String {
    trial.desk.write("terminal.py", ON_TERMINAL);
    let search = trial.stress_arguments(&format!("--time 2min {options}"));
    let arguments = format!("terminal.py '{BINARY}' {search}");
    let mut command = trial.desk.process_of("python3".as_ref(), &arguments);
    command.env("TERM", "xterm").env("NO_COLOR", "1");
    String::from_utf8_lossy(&command.output().unwrap().stdout).into_owned()
}

#[test]
fn a_finding_is_shown_shrunk_long_before_the_report() {
    let trial = or_skip!(Trial::of("py", "print(solve(sys.stdin.read()), 1 // 0)"));
    for mode in MODES {
        let text = on_terminal(&trial, mode);
        let (early, report) = text.split_once("<Ctrl-C>").unwrap();
        let (_, shown) = early.split_once("found after ").unwrap();
        let lines: Vec<_> = shown.lines().map(str::trim).take(6).collect();
        assert!(
            lines[0].contains("Crash: ZeroDivisionError at line"),
            "{lines:?}"
        );
        assert_eq!(lines[1..], ["3 1", "0 0 0", "0 0 0", "0 0 0", "1 1"]);
        assert!(report.contains("1. Crash: ZeroDivisionError"), "{report}");
        assert!(report.contains("interrupted"), "{report}");
    }
}

#[test]
fn the_progress_bar_fits_the_terminal_when_a_name_has_wide_letters() {
    let trial = or_skip!(Trial::new("상어상어상어.py", "print(1 // 0)"));
    let text = on_terminal(&trial, "");
    let bars = text
        .split(['\r', '\n', '\x1b'])
        .filter(|it| it.contains("상어.py ["));
    let width =
        |bar: &str| bar.trim_start_matches("[2K").chars().count() + "상어상어상어".chars().count();
    assert_eq!(bars.map(width).next(), Some(100));
}
