//! What is measured of a run: its CPU time, its memory, and the line on which it hangs.

use std::time::Duration;

use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::subject::execution::{End, Mode};
use sharkfuzz_engine::subject::{Inspector, Resource};

use super::{Choice, JOB, prepare, stopped_at};
use crate::{Job, Options, Origin, Program};

const WORK: Duration = Duration::from_millis(60);
const MIB: u64 = 1 << 20;

/// Runs the input `work`, which computes for [`WORK`], and then `sleep`, which never ends.
fn assert_times(program: &Program, modes: &[Mode]) {
    for &mode in modes {
        let run = |stdin, timeout| {
            program
                .execute(
                    &Job {
                        stdin,
                        timeout,
                        ..JOB
                    },
                    mode,
                )
                .unwrap()
        };
        let work = run("work", JOB.timeout);
        assert_eq!(work.end, End::Finished, "{work:?}");
        assert!(
            work.cpu >= WORK * 5 / 6 && work.cpu <= work.elapsed,
            "{work:?}"
        );
        let sleep = run("sleep", WORK);
        assert!(
            sleep.end == End::TimedOut && sleep.elapsed >= WORK,
            "{sleep:?}"
        );
        // A fresh runtime's start takes time of its own.
        assert!(mode == Mode::Fresh || sleep.cpu < WORK * 5 / 6, "{sleep:?}");
    }
}

/// The choice `hoard` holds 100 MiB at once, and `churn` no more than one.
fn assert_memory(program: &Program) {
    let hoard = Job {
        stdin: "hoard",
        ..JOB
    };
    assert!(program.execute(&hoard, Mode::Fastest).unwrap().memory > 64 * MIB);
    let needs_more = |choice, mebibytes| {
        let case = Case::new(Choice(choice));
        (program.needs_more_than(Resource::Memory(mebibytes * MIB), &case, JOB.timeout)).unwrap()
    };
    assert!(needs_more("hoard", 48));
    assert!(!needs_more("hoard", 140));
    assert!(!needs_more("churn", 48));
}

#[test]
fn c_is_measured() {
    let text = r#"#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
volatile char table[100 << 20];
void *spin(void *unused) { for (;;) table[0]++; }
int main(void) {
    int choice = getchar();
    pthread_t thread;
    if (choice == 'w') while (clock() < CLOCKS_PER_SEC * 6 / 100) {}
    if (choice == 's') sleep(600);
    if (choice == 'h') for (int i = 0; i < sizeof table; i += 4096) table[i] = 1;
    if (choice == 't') pthread_create(&thread, 0, spin, 0), pthread_join(thread, 0);
}"#;
    let options = Options {
        sanitize: true,
        ..Options::default()
    };
    let Some(program) = prepare("a.c", text, &options) else {
        return;
    };
    assert_times(&program, &[Mode::Fresh, Mode::Fastest]);
    assert_memory(&program);
    let memory = |stdin| {
        program
            .execute(&Job { stdin, ..JOB }, Mode::Fresh)
            .unwrap()
            .memory
    };
    assert!(memory("hoard") > 32 * MIB && memory("churn") < 8 * MIB);

    let place = program.stopped_at(&Case::new(Choice("sleep"))).unwrap();
    assert_eq!(place, Some((11, "if (choice == 's') sleep(600);".into())));
    assert_eq!(stopped_at(&program, "thread"), Some(6));
    assert_eq!(stopped_at(&program, "churn"), None);
}

#[test]
fn python_is_measured() {
    let text = "\
import threading, time
def spin():
    while True: pass
choice, start = input(), time.process_time()
while choice == 'work' and time.process_time() < start + 0.06: pass
try:
    if choice == 'sleep': time.sleep(600)
except BaseException: pass
if choice == 'hoard': hoard = b'x' * (100 << 20)
if choice == 'thread':
    thread = threading.Thread(target=spin)
    thread.start(); thread.join()
";
    let Some(program) = prepare("a.py", text, &Options::default()) else {
        return;
    };
    assert_times(&program, &[Mode::Fastest]);
    assert_memory(&program);
    let after_the_hoard = Job {
        stdin: "work",
        ..JOB
    };
    assert!(
        program
            .execute(&after_the_hoard, Mode::Fastest)
            .unwrap()
            .memory
            < 64 * MIB
    );

    assert_eq!(stopped_at(&program, "sleep"), Some(7));
    assert_eq!(stopped_at(&program, "thread"), Some(3));
}

#[test]
fn java_is_measured() {
    let text = r#"class A {
    static volatile byte[] kept;
    static void spin() { for (long i = 0; i >= 0; i++) {} }
    public static void main(String[] args) throws Exception {
        int choice = System.in.read();
        if (choice == 'h') kept = new byte[120 << 20];
        if (choice == 'c') for (int i = 0; i < 200; i++) kept = new byte[1 << 20];
        if (choice == 't') { Thread it = new Thread(A::spin); it.start(); it.join(); }
    }
}"#;
    let options = Options {
        isolate: true,
        ..Options::default()
    };
    let Some(program) = prepare("a.java", text, &options) else {
        return;
    };
    assert_memory(&program);

    assert_eq!(stopped_at(&program, "thread"), Some(3));
}

#[test]
fn node_is_measured() {
    let text = "\
const choice = require('fs').readFileSync(0, 'utf8'), kept = [];
const mebibyte = () => new Array(1 << 17).fill(0.5);
if (choice == 'hoard') for (let i = 0; i < 100; i++) kept.push(mebibyte());
if (choice == 'churn') for (let i = 0; i < 100; i++) kept[0] = mebibyte();
for (let i = 0; choice == 'spin'; i++) try { i %= 9; } catch {}
";
    let Some(program) = prepare("a.js", text, &Options::default()) else {
        return;
    };
    assert_memory(&program);

    assert_eq!(stopped_at(&program, "spin"), Some(5));
}

#[test]
fn the_time_of_children_counts_even_in_a_run_that_times_out() {
    let command = Origin::Command("(while :; do :; done) & wait".to_owned());
    let program = Program::prepare(&command, &Options::default()).unwrap();
    let job = Job {
        timeout: WORK,
        ..JOB
    };
    let run = program.execute(&job, Mode::Fresh).unwrap();
    assert_eq!(run.end, End::TimedOut);
    assert!(run.cpu >= WORK / 2 && run.cpu <= run.elapsed, "{run:?}");
}
