//! Problem files.

use encoding_rs::EUC_KR;
use snapbox::str;

use super::{PROBLEM, RIGHT, SMALLEST, assert_says, desk, found, printed, replay_command};
use crate::support::{BINARY, Desk};

#[test]
fn a_failure_is_shrunk_saved_and_replayed() {
    let Some(desk) = desk() else { return };
    let report = printed(
        &desk,
        "stress greatest.toml wrong.py --seed 1 --cases 100",
        1,
    );
    let replay = replay_command(&report);
    let entry = replay.split(' ').nth(1).unwrap();
    assert!(entry.starts_with("corpus/greatest/"), "{entry}");
    assert_eq!(desk.read(entry), SMALLEST);
    desk.run(replay).code(1);
    desk.run(&replay.replace("wrong.py", "right.py")).code(0);
}

#[test]
fn a_replay_runs_no_program_that_only_the_entry_names() {
    let Some(desk) = desk() else { return };
    desk.run("stress greatest.toml wrong.py --seed 1 --cases 100")
        .code(1);
    desk.write("right.py", "exit('it has run')");
    desk.run("replay --program wrong.py").code(1);
    assert_says(
        &desk,
        "replay --problem greatest.toml --program wrong.py",
        2,
        &["it has run"],
    );
}

#[test]
fn the_starter_works_as_it_stands() {
    let desk = Desk::new();
    desk.run("init").code(0);
    desk.write("1.in", printed(&desk, "gen problem.toml --seed 1", 0));
    desk.run("validate problem.toml 1.in").code(0);
}

#[test]
fn an_illegal_input_is_told_from_a_mistake_in_the_file() {
    let desk = Desk::new();
    desk.write("p.toml", PROBLEM).write("1.in", "2\n5 100\n");
    assert_says(
        &desk,
        "validate p.toml 1.in",
        1,
        &["1.in:2: a is 100, but must be from -99 to 99"],
    );
    desk.write("p.toml", PROBLEM.replace("a[N]", "a[M]"));
    desk.run("validate p.toml 1.in").code(2).stderr_eq(str![[r#"
error: p.toml:5:3: no field before this is called M
    a[M]: -99..99
      ^

"#]]);
}

#[test]
fn a_rule_that_nothing_meets_gives_a_message() {
    let desk = Desk::new();
    desk.write(
        "p.toml",
        "format = 1\ninput = 'a: 1..1e9'\nrequire = ['a * a == 2']\n",
    );
    assert_says(
        &desk,
        "gen p.toml",
        2,
        &[
            "p.toml:3:13: found no legal input",
            "`a * a == 2` does not hold",
        ],
    );
}

#[test]
fn sizes_can_be_capped() {
    let desk = Desk::new();
    desk.write("p.toml", PROBLEM);
    assert!(printed(&desk, "gen p.toml --seed 1 --profile max --max N=4", 0).starts_with("4\n"));
    assert_says(
        &desk,
        "gen p.toml --max M=4",
        2,
        &["no number called M; it has N, a"],
    );
}

#[test]
fn no_input_over_a_cap_reaches_a_program_in_any_command() {
    let Some(desk) = desk() else { return };
    let right =
        "input()\na = list(map(int, input().split()))\nassert max(a) <= 100\nprint(len(set(a)))\n";
    let problem = "format = 1\nreference = 'capped.py'\nsamples = ['over.in']\ninput = 'N: 1..50; a[N]: 0..1e6'\n";
    desk.write("p.toml", problem)
        .write("over.in", "1\n101\n")
        .write("capped.py", right)
        .write(
            "my.py",
            right.replace("set(a)", "set(a[:3] if a[0] > 40 else a)"),
        );
    let report = desk.report("stress p.toml my.py --max a=100 --cases 300 --seed 1", 1);
    assert_eq!(found(&report), "4\n41 0 0 1\n");
    assert_eq!(
        report["remarks"][0],
        "the stored cases that are over --max were left out"
    );
    desk.run("verify p.toml capped.py --max a=100 --max-numbers 2")
        .code(0);
    for command in [
        "shrink p.toml over.in my.py",
        "replay over.in --problem p.toml --program my.py",
    ] {
        assert_says(
            &desk,
            &format!("{command} --max a=100"),
            2,
            &["over.in has a value over --max"],
        );
    }
}

#[test]
fn a_cut_that_breaks_a_rule_is_repaired() {
    let Some(desk) = desk() else { return };
    let right = "input()\nprint(max(map(int, input().split())))\n";
    let problem = "format = 1\nreference = 'greatest.py'\ninput = 'N: 1..500; a[N]: -1e9..1e9; require sum(a) == 0'\n";
    let list = Vec::from_iter((1..400).map(|it| (it * 1000).to_string())).join(" ");
    desk.write("p.toml", problem)
        .write("greatest.py", right)
        .write("large.in", format!("400\n{list} -79800000\n"));
    // No drawn case holds this value, so only cuts of the given one can fail.
    desk.write(
        "my.py",
        "input()\na = list(map(int, input().split()))\nprint(0 if 123000 in a else max(a))\n",
    );
    let report = desk.report("shrink p.toml large.in my.py", 1);
    assert_eq!(report["findings"][0]["numbers"], 3);
}

#[test]
fn a_validator_adds_a_rule_to_generating_and_shrinking() {
    let Some(desk) = desk() else { return };
    desk.write(
        "odd.py",
        "input()\nassert all(int(a) % 2 for a in input().split()), 'all must be odd'\n",
    );
    let report = desk.report(
        "stress greatest.toml wrong.py --validator odd.py --seed 1 --cases 500 --first",
        1,
    );
    assert_eq!(found(&report).replace('-', ""), "3\n1 1 1\n");
    desk.write("1.in", "1\n2\n");
    assert_says(
        &desk,
        "validate greatest.toml 1.in --validator odd.py",
        1,
        &["1.in: the validator odd.py rejects it", "all must be odd"],
    );
}

#[test]
fn the_cases_of_a_named_generator_are_shrunk_by_the_description() {
    let Some(desk) = desk() else { return };
    desk.write("greatest.toml", format!("{PROBLEM}generator = 'gen.py'\n"));
    assert_eq!(
        found(&desk.report(
            "stress greatest.toml wrong.py --seed 1 --cases 200 --first",
            1
        )),
        SMALLEST
    );
}

#[test]
fn a_tolerance_forgives_rounding_and_no_more() {
    let Some(desk) = desk() else { return };
    desk.write("greatest.toml", format!("{PROBLEM}tolerance = 1e-6\n"));
    desk.write("near.py", RIGHT.replace("print(", "print(1e-7 + "))
        .write("far.py", RIGHT.replace("print(", "print(1e-5 + "));
    desk.run("stress greatest.toml near.py --cases 50").code(0);
    assert_eq!(
        found(&desk.report("stress greatest.toml far.py --seed 1 --cases 50", 1)),
        "1\n0\n"
    );
}

#[test]
fn a_problem_file_and_its_inputs_may_be_in_cp949() {
    let desk = Desk::new();
    let file = "# 말의 종류\r\nformat = 1\r\ninput = 'piece: \"왕\" | \"똠\"'\r\n";
    desk.write("p.toml", EUC_KR.encode(file).0)
        .write("windows.in", EUC_KR.encode("똠\r\n").0)
        .write("unix.in", "왕\n");
    desk.run("validate p.toml windows.in unix.in").success();
}

#[test]
fn a_finding_can_be_proven_smallest() {
    let Some(desk) = desk() else { return };
    desk.write("greatest.toml", PROBLEM.replace("-99..99", "-9..9"));
    let report = desk.report("stress greatest.toml wrong.py --seed 1 --cases 100", 1);
    assert_eq!(found(&report), SMALLEST);
    assert_eq!(report["findings"][0]["shrinking"]["proven_smallest"], true);
}

#[test]
fn a_backslash_or_a_curly_quote_is_named() {
    let desk = Desk::new();
    for (line, words) in [
        (
            r#"reference = "C:\work\right.py""#,
            "p.toml:3:16: between double quotes a backslash",
        ),
        (r#"reference = "sub\brute.py""#, "a backslash"),
        (r"reference = 'sub\brute.py'", "a backslash"),
        (
            "reference = “right.py”",
            "p.toml:3:13: this is a curly quote",
        ),
        (
            "reference = 'right.py’",
            "p.toml:3:22: this is a curly quote",
        ),
    ] {
        desk.write("p.toml", format!("format = 1\ninput = 'N: 1..9'\n{line}\n"));
        assert_says(&desk, "stress p.toml --cmd true", 2, &[words]);
    }
}

#[test]
fn a_failed_write_leaves_no_file_and_spares_the_old_one() {
    let desk = Desk::new();
    desk.write("case.in", "3 1\n0 0 0\n0 0 0\n0 0 0\n1 1\n")
        .write("out/play.html", "old");
    for arguments in [
        "init out/p.toml",
        "gen blizzard --out out",
        "explain blizzard case.in --html out/play.html",
    ] {
        // With the signal ignored, a write past the limit fails as it does on a full disk.
        let line = format!("-c 'trap \"\" XFSZ; ulimit -f 0; exec \"$0\" {arguments}' {BINARY:?}");
        let run = desk.process_of("sh".as_ref(), &line).output().unwrap();
        assert_eq!(run.status.code(), Some(2), "{run:?}");
        assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 1);
        assert_eq!(desk.read("out/play.html"), "old");
    }
}
