//! Many cases in one batch: each has its own ending, and none sees what another has left.

use std::time::Duration;

use sharkfuzz_engine::subject::{Overhead, Subject};

use super::{JOB, outcome_of, prepare};
use crate::{Job, Options, Program};

/// The outcome of each input, and the most that one batch has run.
fn run_all(program: &Program, inputs: &[&str], timeout: Duration) -> (Vec<String>, usize) {
    let job = |(stdin, args)| Job {
        stdin,
        args,
        timeout,
        ..JOB
    };
    let arguments: Vec<String> = (0..inputs.len()).map(|it| it.to_string()).collect();
    let arguments: Vec<[&str; 1]> = arguments.iter().map(|it| [&**it]).collect();
    let jobs: Vec<_> = (inputs
        .iter()
        .copied()
        .zip(arguments.iter().map(|it| &it[..])))
    .map(job)
    .collect();
    let (mut outcomes, mut most) = (Vec::new(), 0);
    while outcomes.len() < jobs.len() {
        let runs = program.execute_some(&jobs[outcomes.len()..]).unwrap();
        most = most.max(runs.len());
        outcomes.extend(runs.into_iter().map(outcome_of));
    }
    (outcomes, most)
}

/// The program reads a number, and leaves the rest of its input unread. It prints that number, its
/// argument, and how many traces of an earlier run it sees, and then leaves all the traces it can.
/// But it crashes on 1, hangs on 2, exits with that code on 3, and ends its host on 4.
fn assert_cases_stay_apart(name: &str, text: &str, crash: &str) {
    let options = Options {
        arguments: 1,
        ..Options::default()
    };
    let Some(program) = prepare(name, text, &options) else {
        return;
    };
    let (calm, long) = (
        ["70 and more\n", "5\n", "600\n\n\n"].repeat(40),
        JOB.timeout,
    );
    let troubled = [
        &calm[..30],
        &["1\n", "5\n", "3\n", "5\n", "4\n"],
        &calm[..30],
    ]
    .concat();
    let hanging = [&calm[..12], &["2\n"], &calm[..3]].concat();
    let mut largest_batch = 0;
    for (inputs, timeout) in [
        (calm, long),
        (troubled, long),
        (hanging, Duration::from_secs(1)),
    ] {
        let expected = |(place, input): (usize, &&str)| match input.split_whitespace().next() {
            Some("1") => crash.to_owned(),
            Some("2") => "TimedOut".to_owned(),
            Some("3") => "exit code 3".to_owned(),
            Some("4") => "SIGKILL".to_owned(),
            number => format!("{} {place} 0", number.unwrap()),
        };
        let (outcomes, most) = run_all(&program, &inputs, timeout);
        assert_eq!(
            outcomes,
            Vec::from_iter(inputs.iter().enumerate().map(expected))
        );
        largest_batch = largest_batch.max(most);
    }
    assert!(
        largest_batch > 1 && program.overhead() == Overhead::Warm,
        "{:?}",
        program.remarks()
    );
}

#[test]
fn python_cases_stay_apart() {
    let text = "\
import builtins, math, os, random, sys
n = int(sys.stdin.readline().split()[0])
if n == 1: [][0]
while n == 2: pass
if n == 3: exit(3)
if n == 4: os.kill(os.getpid(), 9)
traces = ['seen' in globals(), hasattr(math, 'seen'), hasattr(builtins, 'seen'), 'write' in vars(sys.stdout),
    sys.stdout.line_buffering, random.getstate() == random.Random(1).getstate(), sys.stdout.mode != 'w']
print(n, sys.argv[1], sum(traces))
seen = math.seen = builtins.seen = random.seed(1)
if sys.argv[1].endswith('2'): sys.stdout.write = None
if sys.argv[1].endswith('4'): sys.stdout.reconfigure(line_buffering=True)
if sys.argv[1].endswith('6'): sys.stdout.close()
if sys.argv[1].endswith('8'): sys.stdin.detach()
sys.argv.clear()
";
    assert_cases_stay_apart("a.py", text, "IndexError at 3");
}

#[test]
fn java_cases_stay_apart() {
    let text = r#"class A {
    static int seen;
    public static void main(String[] args) throws Exception {
        int n = new java.util.Scanner(System.in).nextInt();
        if (n == 1) args[1] = "";
        while (n == 2) Thread.sleep(9);
        if (n == 3) System.exit(3);
        if (n == 4) Runtime.class.getMethod("exec", String.class).invoke(Runtime.getRuntime(), "kill -9 " + ProcessHandle.current().pid());
        while (n == 4) Thread.sleep(9);
        System.out.println(n + " " + args[0] + " " + (seen++ + Integer.getInteger("seen", 0)));
        System.setProperty("seen", "1");
        System.setOut(null);
    }
}"#;
    assert_cases_stay_apart("a.java", text, "ArrayIndexOutOfBoundsException at 5");
}

#[test]
fn node_cases_stay_apart() {
    let text = r#"const fs = require("fs");
const lines = require("readline").createInterface({ input: process.stdin });
lines.once("line", (line) => {
  const n = parseInt(line);
  if (n == 1) null.x;
  while (n == 2);
  if (n == 3) try { process.exit(3); } finally { console.log("too late"); }
  if (n == 4) process.kill(process.pid, "SIGKILL");
  const traces = [typeof seen != "undefined", [].seen, Math.seen, fs.seen, process.seen, process.env.SEEN,
    process.listenerCount("exit"), Math.max(1, 2) != 2, require.main !== module];
  const log = console.log;
  process.on("exit", () => log(`${n} ${process.argv[2]} ${traces.filter(Boolean).length}`));
  seen = Array.prototype.seen = Math.seen = fs.seen = process.seen = process.env.SEEN = 1;
  Math.max = console.log = () => {};
  if (n == 5) process.exit();
});"#;
    assert_cases_stay_apart("a.js", text, "TypeError at 5");
}

/// One run of this program in 50 makes calls that need a fork. The others have their memory put
/// back.
const NATIVE: &str = r#"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static int small, large[4000000], given = 7;
static __thread int own;
static int traces(volatile int *place) { int old = *place; *place = 12345; return old == 12345; }
__attribute__((noinline)) static int on_stack(void) { volatile int a[100000]; return traces(a) + traces(a + 99000); }
static void farewell(void) { putchar('\n'); }
int main(int argc, char **argv) {
    int n, sum = given++ - 7;
    if (argc != 2 || scanf("%d", &n) != 1) return 9;
    if (n == 1) { printf("lost"); fflush(stdout); *(volatile int *)0 = 0; }
    while (*(volatile int *)&n == 2) {}
    if (n == 3) _exit(3);
    if (n == 4) kill(0, SIGKILL);
    int *volatile heap = (int *)malloc(100), *volatile grown = (int *)sbrk(1 << 16), *volatile mapped = (int *)malloc(1 << 22);
    sum += traces(&small) + traces(&own) + traces(large + atoi(argv[1]) % 7 * 500000) + on_stack();
    sum += traces(heap + 9) + traces(grown + 9000) + traces(mapped + 9000);
    sum += (rand() != 1804289383) + (getenv("SEEN") != NULL);
    if (atoi(argv[1]) % 50 == 49) sum += (signal(SIGUSR1, SIG_IGN) != SIG_DFL) + (dup(0) > 20);
    printf("%d %s %d", n, argv[1], sum);
    setenv("SEEN", "1", 1);
    return atexit(farewell);
}"#;

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn c_cases_stay_apart() {
    assert_cases_stay_apart("a.c", NATIVE, "SIGSEGV");
}

#[test]
#[cfg(target_os = "linux")]
fn rust_cases_stay_apart() {
    let text = r#"use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
static SEEN: AtomicU32 = AtomicU32::new(0);
thread_local!(static OWN: std::cell::Cell<u32> = 0.into());
extern "C" { fn kill(pid: i32, signal: i32); }
fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    let n: u32 = line.split(' ').next().unwrap().parse().unwrap();
    assert!(n != 1);
    while std::hint::black_box(n) == 2 {}
    if n == 3 { std::process::exit(3) }
    if n == 4 { unsafe { kill(0, 9) } }
    print!("{n} {} {}", std::env::args().nth(1).unwrap(), SEEN.fetch_add(1, Relaxed) + OWN.replace(1));
}"#;
    assert_cases_stay_apart("a.rs", text, "panic at 8");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn native_cases_share_a_process_unless_they_do_what_cannot_be_undone() {
    let text = r#"#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
static void *work(void *unused) { printf("%d", getpid()); return unused; }
int main(void) {
    pthread_t thread;
    if (getchar() == '0') work(NULL);
    else { putchar(' '); fflush(stdout); pthread_create(&thread, NULL, work, NULL); pthread_join(thread, NULL); }
}"#;
    let options = Options {
        arguments: 1,
        ..Options::default()
    };
    let Some(program) = prepare("a.c", text, &options) else {
        return;
    };
    let processes = |input| {
        let (ids, _) = run_all(&program, &[input; 60], JOB.timeout);
        std::collections::BTreeSet::from_iter(ids.iter().map(|it| it.parse::<u32>().unwrap())).len()
    };
    assert!(processes("0") < 50);
    assert_eq!(processes("1"), 60);
}

#[test]
fn files_that_one_case_leaves_reach_no_other() {
    let text =
        "import os, sys\nprint(+os.path.exists('log'))\nif sys.argv[1] == '20': open('log', 'w')";
    let options = Options {
        arguments: 1,
        ..Options::default()
    };
    if let Some(program) = prepare("a.py", text, &options) {
        assert_eq!(run_all(&program, &[""; 40], JOB.timeout).0, ["0"; 40]);
    }
}
