//! Pairs on Rust types: their reports, their corpus, and what is legal.

use snapbox::str;

use crate::support::{Desk, each};
use crate::{PANIC, command, report, run};

const LEAST: &str = "[Push(0), Push(0), Push(1), Pop]\n";

fn entries(desk: &Desk, folder: &str) -> Vec<String> {
    let files = desk.path(folder).read_dir().unwrap();
    let mut names = Vec::from_iter(files.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

pub(crate) fn a_report_shows_the_value_and_the_first_difference() {
    let desk = Desk::new();
    run(&desk, "short-stack", "stress --first --cases 1000 --seed 1")
        .code(1)
        .stdout_eq(str![[r#"
stack fails in 1 way ([..] cases in [..] s, seed 1)

1. Wrong answer: returned [Some(0)], expected [Some(1)]
   [Push(0), Push(0), Push(1), Pop]
   shrunk from [..] parts to 8
   - reference: [Some(1)]
   + subject:   [Some(0)]
                      ^
   replay: [..] replay corpus/stack/[..].in

"#]]);
    let [input, record] = entries(&desk, "corpus/stack").try_into().unwrap();
    assert_eq!(desk.read(&format!("corpus/stack/{input}")), LEAST);
    assert!(record.ends_with(".json"));
}

pub(crate) fn a_panic_is_reported_with_its_place() {
    run(&Desk::new(), "list-panics", "test")
        .code(PANIC)
        .stderr_eq(str![[r#"
...
1. Crash: panicked at tests/library/typed_pairs.rs:[..]:[..]: two are large
   [10, 10]
...
"#]]);
}

pub(crate) fn an_entry_is_run_alone_by_the_command_in_the_report() {
    let desk = Desk::new();
    let failed = run(&desk, "short-stack", "test").code(PANIC);
    let stderr = String::from_utf8_lossy(&failed.get_output().stderr);
    let command_line = stderr.split_once("replay: SHARKFUZZ_REPLAY=").unwrap().1;
    let (entry, _) = command_line.split_once(" cargo test\n").unwrap();
    let alone = |pair| {
        command(&desk, pair, "test")
            .env("SHARKFUZZ_REPLAY", entry)
            .assert()
    };
    alone("short-stack")
        .code(PANIC)
        .stderr_eq("...\nstack fails on 1 input (1 case in [..]\n...");
    alone("stack")
        .success()
        .stdout_eq("stack passes (1 case in [..]\n");
    alone("budget")
        .success()
        .stdout_eq("greatest passes (700 cases in [..]\n");
}

pub(crate) fn an_entry_outlives_a_new_variant_and_may_be_edited() {
    let desk = Desk::new();
    run(&desk, "short-stack", "stress --cases 1000 --seed 1").code(1);
    let replayed = report(&desk, "later-stack", "replay", 1);
    assert_eq!(each(&replayed["findings"], "input"), [LEAST]);
    let edited = "\u{feff}// By hand.\r\n[\r\n\tPush(7), Push(1_000), Clear,\r\n  Push(3), Push(9), Pop,\r\n]";
    desk.write("mine.in", edited);
    let shrunk = report(&desk, "later-stack", "shrink mine.in", 1);
    assert_eq!(
        each(&shrunk["findings"], "input"),
        ["[Push(0), Push(0), Push(1), Clear]\n"]
    );
}

pub(crate) fn an_entry_that_does_not_fit_is_an_error_and_stays() {
    let desk = Desk::new();
    desk.write("bytes", []);
    desk.write("corpus/stack/a.in", "[\n  Pop,\n  Clear,\n]\n");
    desk.write("corpus/stack/b.in", "[Push(256)]\n");
    for (arguments, code) in [
        ("stress --cases 100", 2),
        ("replay", 2),
        ("test", PANIC),
        ("fuzz bytes", 2),
    ] {
        run(&desk, "stack", arguments)
            .code(code)
            .stderr_eq(str![[r#"
...
error: corpus/stack/a.in:3: this is no [..]Op>: unknown variant `Clear`, expected `Push` or `Pop`
corpus/stack/b.in:1: this is no [..]Op>: invalid value: integer `256`, expected u8
...
"#]]);
    }
    assert_eq!(entries(&desk, "corpus/stack"), ["a.in", "b.in"]);
}

pub(crate) fn a_nan_keeps_its_payload_in_the_corpus() {
    let desk = Desk::new();
    let found = report(&desk, "payload", "stress --cases 10000 --seed 1", 1);
    assert!(
        found["findings"][0]["input"]
            .as_str()
            .unwrap()
            .starts_with("NaN(0x")
    );
    run(&desk, "payload", "replay").code(1);
}

pub(crate) fn fuzz_saves_a_value_and_then_runs_the_corpus_first() {
    let desk = Desk::new();
    let push = |item| [1, 0, 0, 0, 0, item];
    desk.write(
        "bytes",
        [&[push(5), push(6), push(7)].concat()[..], &[255; 5]].concat(),
    );
    desk.write("nothing", []);
    run(&desk, "short-stack", "fuzz nothing").success();
    for bytes in ["fuzz bytes", "fuzz nothing"] {
        let failed = run(&desk, "short-stack", bytes).code(PANIC);
        failed.stderr_eq(format!("...\n   {LEAST}..."));
    }
    let seeding = command(&desk, "stack", "fuzz nothing").env("SHARKFUZZ_SEEDS", "seeds");
    seeding.assert().success();
    let read = |name: &String| std::fs::read(desk.path("seeds").join(name)).unwrap();
    let seeds = Vec::from_iter(entries(&desk, "seeds").iter().map(read));
    let least = [
        &[push(0), push(0), push(1)].concat()[..],
        &[1, 0, 0, 0, 128, 0],
    ]
    .concat();
    assert!(seeds.contains(&least) && seeds.len() > 100);
}

/// The reference panics on an illegal value, and that would be an error.
pub(crate) fn no_illegal_value_is_run() {
    let desk = Desk::new();
    desk.write("corpus/odd/mine.in", "[1001]");
    let run = report(&desk, "odd", "stress --cases 2000 --seed 1", 1);
    assert_eq!(each(&run["findings"], "input"), ["[101, 1001]\n"]);
    assert!(run["error"].is_null());
    assert!(
        run["remarks"][0]
            .as_str()
            .unwrap()
            .ends_with("mine.in: `assume` rejects this value")
    );
}

pub(crate) fn findings_are_the_same_for_any_number_of_jobs() {
    let desk = Desk::new();
    let stress = |jobs| {
        let arguments = format!("stress --cases 3000 --seed 2 --no-corpus --jobs {jobs}");
        report(&desk, "short-stack", &arguments, 1)["findings"].take()
    };
    assert_eq!(stress(1), stress(3));
}

pub(crate) fn outputs_are_compared_as_values() {
    for (pair, code) in [
        ("nan", 0),
        ("nan-for-zero", 1),
        ("hash-order", 0),
        ("near-enough", 0),
    ] {
        run(&Desk::new(), pair, "stress --cases 2000 --seed 1").code(code);
    }
}

pub(crate) fn a_fault_of_the_pair_is_an_error_and_no_finding() {
    let desk = Desk::new();
    for (pair, message) in [
        (
            "other-type",
            "the reference of list returns i64, but its subject returns usize",
        ),
        ("never-legal", "none of 100,000 drawn values is legal, [..]"),
        (
            "assume-panics",
            "`assume`, [..] panicked at [..]: index out of bounds[..]",
        ),
        (
            "changing-reference",
            "the reference gave 1 in one call and 2 in another; [..]",
        ),
    ] {
        let failed = run(&desk, pair, "stress --cases 5000 --seed 1 --jobs 1").code(2);
        failed.stderr_eq(format!("error: {message}\n..."));
    }
    assert!(!desk.path("corpus").exists());
}
