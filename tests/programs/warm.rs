//! A warm run acts like a fresh one, or else sharkfuzz gives up warm runs and says so.

use std::collections::HashSet;

use serde_json::json;

use super::trial::{FEW, MODES, Trial, or_skip};

const READ_AND_PRINT: &str = "print(solve(sys.stdin.read()))";
const JAVA_PRINT: &str = "System.out.println(solve(System.in));";

fn stays_warm(extension: &str, mains: &[&str]) {
    for main in mains {
        or_skip!(Trial::of(extension, main)).passes(&[]);
    }
}

#[track_caller]
fn falls_back(extension: &str, main: &str, cause: &str) {
    let trial = or_skip!(Trial::of(extension, main));
    let [warm, isolated] = trial.expect_both(FEW, &[], &[]);
    assert_eq!(
        warm["remarks"],
        json!([format!("{cause}, so each case gets a fresh process")])
    );
    assert_eq!(isolated["remarks"], json!([]));
}

#[test]
fn one_process_serves_many_cases_unless_isolated() {
    let log = "import os\nprint(os.getpid(), file=open(os.environ['LOG'], 'a'))\n";
    // The runs of Java's checked build are left out, since their number depends on when it is ready.
    let java_log = r#"if (System.getProperty("sharkfuzz.checks") == null)
        try (Writer log = new FileWriter(System.getenv("LOG"), true)) {
        log.write(ProcessHandle.current().pid() + "\n"); }"#;
    let c_log = r#"int getsid(int); fprintf(fopen(getenv("LOG"), "a"), "%d\n", getsid(0));"#;
    for (extension, main) in [
        ("py", format!("{log}{READ_AND_PRINT}")),
        ("java", format!("{java_log}{JAVA_PRINT}")),
        ("c", format!("{c_log} printf(\"%d\", solve());")),
    ] {
        let Some(mut trial) = Trial::of(extension, &main) else {
            continue;
        };
        trial
            .env
            .push(("LOG", trial.desk.path("log").display().to_string()));
        trial.desk.unconfine();
        // Without a fixed hash seed, Python would run the cases again under other seeds.
        trial.env.push(("PYTHONHASHSEED", "0".into()));
        let repeats = MODES.map(|mode| {
            trial.desk.write("log", "");
            trial.expect(&format!("{FEW} {mode}"), &[], &[]);
            let log = trial.desk.read("log");
            log.lines().count() - log.lines().collect::<HashSet<_>>().len()
        });
        assert_eq!(repeats, [3, 0], "{extension}");
    }
}

#[test]
fn python_may_exit() {
    stays_warm(
        "py",
        &[
            &format!("{READ_AND_PRINT}\nexit()\nprint(1)"),
            &format!("{READ_AND_PRINT}\nsys.exit(0)\nprint(1)"),
        ],
    );
}

#[test]
fn python_may_reach_stdin_in_any_way() {
    stays_warm(
        "py",
        &[
            "print(solve(open(0).read()))",
            "print(solve(open('/dev/stdin').read()))",
        ],
    );
}

#[test]
fn python_may_wrap_its_streams_as_fast_io_templates_do() {
    let main = "import io, os
class Raw(io.IOBase):
    def __init__(self, stream):
        self.fd, self.is_output, self.held = stream.fileno(), 'r' not in stream.mode, []
    def read(self): return os.read(self.fd, os.fstat(self.fd).st_size).decode()
    def write(self, text): self.held.append(text)
    def flush(self):
        if self.is_output: os.write(self.fd, ''.join(self.held).encode())
        self.held.clear()
sys.stdin, sys.stdout = Raw(sys.stdin), Raw(sys.stdout)
print(solve(sys.stdin.read()))";
    let detached =
        format!("import io\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\n{READ_AND_PRINT}");
    stays_warm("py", &[main, &detached]);
}

#[test]
fn node_that_cannot_be_kept_warm_gets_fresh_processes() {
    let print = r#"console.log(solve(fs.readFileSync(0, "utf8")));"#;
    falls_back(
        "js",
        &format!("{print} setInterval(() => {{}}, 9); process.exit();"),
        "it leaves threads, processes or files behind",
    );
}

#[test]
fn python_output_is_flushed_as_at_an_exit() {
    stays_warm(
        "py",
        &[
            "write = open(1, 'w').write\nwrite(str(solve(sys.stdin.read())))",
            "import atexit, io, os
sys.stdout = held = io.StringIO()
atexit.register(lambda: os.write(1, held.getvalue().encode()))
print(solve(sys.stdin.read()))",
        ],
    );
}

#[test]
fn python_state_does_not_reach_the_next_case() {
    let main = "import builtins, decimal, math, os, neighbour
assert 'seen' not in globals() and not hasattr(math, 'seen') and 'SEEN' not in os.environ
assert sys.getrecursionlimit() == 1000 and decimal.getcontext().prec == 28 and not neighbour.seen
print(solve(sys.stdin.read()), flush=True)
seen = math.seen = os.environ['SEEN'] = 'yes'
neighbour.seen.append(seen)
decimal.getcontext().prec = 5
sys.setrecursionlimit(9999)
sys.stdin = sys.stdout = builtins.print = None";
    let trial = or_skip!(Trial::of("py", main));
    trial.desk.write("src/neighbour.py", "seen = []");
    trial.passes(&[]);
}

#[test]
fn threads_are_waited_for() {
    let python =
        "import threading\nthreading.Timer(0.02, lambda: print(solve(sys.stdin.read()))).start()";
    stays_warm("py", &[python]);
    let java = format!(
        "new Thread(null, () -> {{ {JAVA_PRINT} System.exit(0); }}, \"\", 1 << 26).start();"
    );
    stays_warm("java", &[&java]);
}

#[test]
fn java_may_exit_and_close_its_streams_and_keeps_no_static_state() {
    let main = format!(
        "{JAVA_PRINT} System.in.close(); System.out.close(); System.exit(0); throw new Error();"
    );
    stays_warm(
        "java",
        &[
            &main,
            r#"System.out.println(solve(new FileInputStream("/dev/stdin")));"#,
        ],
    );
}

#[test]
fn cpp_may_exit_with_unflushed_output_and_keeps_no_static_state() {
    let main =
        "static int runs; ios::sync_with_stdio(false); cout << solve(cin) + runs++; exit(0);";
    stays_warm("cpp", &[main]);
}

#[test]
fn a_program_that_ends_its_host_gets_fresh_processes() {
    let cause = "it keeps ending its warm host";
    falls_back(
        "py",
        "import os\nprint(solve(sys.stdin.read()), flush=True)\nos._exit(0)",
        cause,
    );
    falls_back(
        "java",
        &format!("{JAVA_PRINT} Runtime.getRuntime().halt(0);"),
        cause,
    );
    let stubborn =
        format!("{JAVA_PRINT} while (true) try {{ System.exit(0); }} catch (Throwable e) {{}}");
    falls_back("java", &stubborn, cause);
}

#[test]
fn a_program_that_leaves_things_behind_gets_fresh_processes() {
    let cause = "it leaves threads, processes or files behind";
    let daemon =
        "import threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()";
    falls_back("py", &format!("{daemon}\n{READ_AND_PRINT}"), cause);
    falls_back("py", &format!("open('lock', 'x')\n{READ_AND_PRINT}"), cause);
}

#[test]
fn a_java_shutdown_hook_needs_fresh_processes() {
    let main =
        format!("Runtime.getRuntime().addShutdownHook(new Thread(() -> {{ {JAVA_PRINT} }}));");
    falls_back("java", &main, "it uses addShutdownHook");
}

#[test]
fn a_failure_that_only_warm_runs_show_blames_nobody() {
    let main = "from collections import Counter
Counter.runs = getattr(Counter, 'runs', -1) + 1
print(solve(sys.stdin.read()) + Counter.runs)";
    falls_back("py", main, "it behaved differently when it was kept warm");
}

#[test]
fn a_failure_that_only_fresh_runs_show_is_found() {
    let main = "print(solve(sys.stdin.read()) + (sys._getframe().f_back is None))";
    let trial = or_skip!(Trial::of("py", main));
    trial.expect_both(FEW, &["wrong-answer"], &[]);
    let replay = trial.run("replay --program src/a.py");
    let text = String::from_utf8(replay.stdout).unwrap();
    assert!(
        text.contains("fails on 1 input") && !text.contains("warm"),
        "{text}"
    );
}

#[test]
fn a_crash_of_the_host_is_judged_in_a_fresh_process() {
    let main = "import os\nscore = solve(sys.stdin.read())\nif score > 8: os.abort()\nprint(score)";
    let trial = or_skip!(Trial::of("py", main));
    for report in trial.expect_both("--profile tiny --cases 40", &["crash"], &[]) {
        assert_eq!(report["findings"][0]["detail"], "SIGABRT");
    }
}
