//! `stress` and `shrink`.

use serde_json::Value;
use snapbox::str;

use super::problems;
use crate::support::{Desk, each};

#[test]
fn core_equals_reference_on_every_path_and_profile() {
    let desk = Desk::new();
    for listed in problems() {
        let profiles: &[_] = match listed.has_kernels {
            false => &[("mixed", 1000), ("tiny", 2000), ("max", 3)],
            true => &[
                ("mixed", 3000),
                ("tiny", 20_000),
                ("max", 3),
                ("uniform", 30),
            ],
        };
        let problem = listed.name;
        for &(profile, cases) in profiles {
            let run = desk.report(
                &format!("stress {problem} --seed 1 --profile {profile} --cases {cases}"),
                0,
            );
            assert_eq!(run["cases"], cases);
        }
    }
    assert!(!desk.path("corpus").exists());
}

#[test]
fn without_a_problem_all_are_tested() {
    let line = |it: &super::Listed| {
        format!(
            "{}: core passes (256 cases and [..] stored in [..] s, seed 1)\n",
            it.name
        )
    };
    Desk::new()
        .run("stress --seed 1 --cases 256")
        .success()
        .stdout_eq(problems().iter().map(line).collect::<String>());
}

#[test]
fn the_blogs_first_attempt_shrinks_to_the_proven_minimum() {
    for seed in 1..=3 {
        let desk = Desk::new();
        let run = desk.report(
            &format!("stress blizzard --solver blog-first --no-corpus --cases 1500 --seed {seed}"),
            1,
        );
        for (finding, (kind, numbers, sum)) in run["findings"]
            .as_array()
            .unwrap()
            .iter()
            .zip([("crash", 15, 12), ("wrong-answer", 13, 16)])
        {
            assert_eq!(
                (&finding["kind"], &finding["numbers"]),
                (&kind.into(), &numbers.into())
            );
            assert_eq!(finding["shrinking"]["proven_smallest"], true);
            let values = finding["input"].as_str().unwrap().split_whitespace();
            let values = values.map(|value| value.parse::<u32>().unwrap());
            assert_eq!(values.sum::<u32>(), sum);
            let replay = finding["replay"]
                .as_str()
                .unwrap()
                .strip_prefix("sharkfuzz ")
                .unwrap();
            desk.run(replay).code(1);
            desk.run(replay.strip_suffix(" --solver blog-first").unwrap())
                .code(0);
        }
        assert_eq!(
            each(&run["findings"], "diagnosis"),
            [&Value::Null, &"last-run".into(), &Value::Null]
        );
    }
}

#[test]
fn a_report_reads_well() {
    Desk::new()
        .run("stress blizzard --solver blog-first --no-corpus --cases 1000 --seed 7")
        .code(1)
        .stdout_eq(str![[r#"
blog-first fails in 3 ways (1,000 cases in [..] s, seed 7)

1. Crash: panic in blog_first.rs at line 31
   3 2
   0 0 0
   1 0 0
   2 0 0
   1 1
   1 1
   expected 0 · 15 numbers · proven smallest
   stderr: removal index (is 6) should be < len (is 6)
   replay: sharkfuzz replay corpus/blizzard/c7be3dda967d907a.in --solver blog-first

2. Wrong answer: printed 0, expected 4
   3 1
   1 2 1
   1 0 1
   1 2 1
   1 1
   13 numbers · proven smallest
   likely cause: a run at the end of the line never explodes (explains 210 of 240 wrong answers)
   the rule: Every run of four or more explodes whole, wherever it lies.
   it parts from the right play at "Round 1, explode": A run of 4 marbles of value 1 explodes: +4.
     right: explode, score 4    mistake: rewrite, score 0
     . [1][1]                   .  .  1
     1  . [1]                   2  .  4
     1  2 [1]                   1  1  2
   replay: sharkfuzz replay corpus/blizzard/4be03b6f293b6e73.in --solver blog-first

3. Wrong answer: printed 20, expected 12
   5 2
   0 0 0 1 2
   1 2 1 2 1
   2 2 0 2 1
   2 1 1 2 2
   2 1 1 1 2
   1 2
   2 2
   shrunk from 39 numbers to 31
   replay: sharkfuzz replay corpus/blizzard/cbde98b4a50a4655.in --solver blog-first

"#]]);
}

#[test]
fn the_findings_are_the_same_for_any_number_of_jobs() {
    for options in ["--solver blog-first", "--solver mistake:stale-tail --first"] {
        let findings = |jobs| {
            Desk::new().report(
                &format!(
                    "stress blizzard {options} --no-corpus --cases 2000 --seed 5 --jobs {jobs}"
                ),
                1,
            )["findings"]
                .take()
        };
        assert_eq!(findings(1), findings(5));
    }
}

#[test]
fn shards_split_the_cases_and_only_the_first_tries_the_stored_ones() {
    let runs = [0, 1, 2].map(|shard| {
        Desk::new().report(
            &format!("stress middle-school --seed 1 --cases 1000 --shard {shard}/3"),
            0,
        )
    });
    assert_eq!(
        runs.each_ref().map(|run| &run["cases"]),
        [256 + 232, 256, 256]
    );
    assert_eq!(
        runs.each_ref().map(|run| run["stored"] != 0),
        [true, false, false]
    );
    assert_eq!(runs[1]["shard"], "1/3");
}

#[test]
fn shrink_takes_a_largest_input_down_to_the_smallest() {
    for (problem, mistake, numbers) in [
        ("middle-school", "clockwise", 11),
        ("blizzard", "spell-scores", 13),
        ("firestorm", "counter-clockwise", 19),
    ] {
        let desk = Desk::new();
        desk.run(&format!("gen {problem} --seed 1 --profile max --out ."))
            .success();
        let run = desk.report(
            &format!("shrink {problem} 1.in --solver mistake:{mistake}"),
            1,
        );
        assert_eq!(each(&run["findings"], "numbers"), [numbers], "{problem}");
    }
}

#[test]
fn shrink_says_so_if_the_input_does_not_fail() {
    Desk::new()
        .write("a", super::LAST_RUN)
        .run("shrink blizzard a")
        .success()
        .stdout_eq(str![[r#"
core passes (1 case in [..] s)
remark: there is nothing to shrink, since it does not fail on a

"#]]);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_and_saves_what_was_found() {
    use rustix::process::{Pid, Signal, kill_process};

    let desk = Desk::new();
    let search = desk
        .process("stress blizzard --solver blog-first --time 10m --json")
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    // The wait is measured in the search's processor time, so that it is enough on a busy machine too.
    let ticks = || {
        std::fs::read_to_string(format!("/proc/{}/stat", search.id()))
            .unwrap()
            .split(' ')
            .nth(13)
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    while ticks() < 30 {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    kill_process(Pid::from_child(&search), Signal::INT).unwrap();
    let output = search.wait_with_output().unwrap();
    let run = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["runs"][0];
    assert_eq!(
        (output.status.code(), &run["interrupted"]),
        (Some(130), &true.into())
    );
    assert_eq!(
        desk.read(run["findings"][0]["path"].as_str().unwrap()),
        run["findings"][0]["input"]
    );
}
