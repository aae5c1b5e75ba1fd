//! `init --from`, and a statement in place of a problem file.

use std::fs;

use super::{RIGHT, SMALLEST, assert_says, desk, found, kinds, printed, replay_command};
use crate::support::{Desk, in_checkout};

const STATEMENT: &str = "\
Time limit: 3 seconds
Input
The first line contains an integer $N$ ($1 \\le N \\le 50$).
The second line contains $N$ integers $a_1, \\dots, a_N$ ($|a_i| \\le 99$).
Output
Print the greatest.
Sample Input 1
2
5 -1
Sample Output 1
5
";

const SEARCH: &str = "--ref right.py --seed 1 --cases 200";

const COMPANION: &str = r#"{"name": "A", "url": "https://open.kattis.com/problems/a", "timeLimit": 1500, "memoryLimit": 64,
    "tests": [{"input": "1\n7", "output": "7\n"}, {"input": "1\n100\n", "output": "100\n"}]}"#;

fn files(desk: &Desk) -> Vec<String> {
    let entries = fs::read_dir(desk.path("")).unwrap();
    let mut names: Vec<_> = entries
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// Follows a page's own files and commands, and compares what they print. A file that a command has
/// written must be as the page shows it.
fn follow(desk: &Desk, tour: &str) {
    let pieces: Vec<&str> = tour.split("```").collect();
    let mut commands = 0;
    for pair in pieces.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if language != "console" {
            let name = pair[0].rsplit('`').nth(1).unwrap();
            match desk.path(name).exists() {
                true => assert_eq!(desk.read(name), block),
                false => _ = desk.write(name, block),
            }
            continue;
        }
        let (command, shown) = block["$ sharkfuzz ".len()..].split_once('\n').unwrap();
        // With a budget of time, the machine's speed decides which failure is met first.
        let output = desk
            .command(&command.replace("--first", "--first --jobs 1 --cases 1000"))
            .output()
            .unwrap();
        let output = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        // A count, a time, and the name of the folder vary from run to run.
        let steady = |text: &str| {
            let lines = text
                .trim_end()
                .lines()
                .filter(|it| !it.contains("shrunk from"));
            let starts = lines.map(|it| {
                it.split(" (")
                    .flat_map(|it| it.split(" corpus/"))
                    .next()
                    .unwrap()
                    .to_owned()
            });
            starts.collect::<Vec<_>>()
        };
        assert_eq!(steady(&output), steady(shown));
        commands += 1;
    }
    assert!(commands > 0);
}

#[test]
fn the_tutorial_and_the_recipe_for_interactive_problems_are_true() {
    let Some(desk) = desk() else { return };
    let page = |name| fs::read_to_string(in_checkout(name)).unwrap();
    follow(
        &desk,
        page("docs/your-problem.md")
            .split_once("\n## With a generator")
            .unwrap()
            .0,
    );
    follow(
        &desk,
        page("docs/statements.md")
            .split_once("\n## Interactive problems")
            .unwrap()
            .1,
    );
}

#[test]
fn a_statement_leads_to_a_counterexample_and_only_that_is_written() {
    let Some(desk) = desk() else { return };
    let mut expected = files(desk.write("task.txt", STATEMENT));
    let stress = format!("stress task.txt wrong.py {SEARCH}");
    assert_eq!(found(&desk.report(&stress, 1)), SMALLEST);
    let report = printed(&desk, &stress, 1);
    assert!(report.contains("read from task.txt: N: 1..50; a[N]: -99..99      3 s, 1 sample\n"));
    desk.run(replay_command(&report)).code(1);
    expected.insert(0, "corpus".into());
    assert_eq!(files(&desk), expected);
    desk.run(&format!("stress task.txt right.py {SEARCH}"))
        .success();
}

#[test]
fn a_sample_is_tested_and_checks_the_right_program() {
    let Some(desk) = desk() else { return };
    let stress = "stress task.txt right.py --ref least.py --jobs 1 --seed 1 --cases 200";
    // With no sample, the right program is believed. Its entry then fails before the sample is run.
    desk.write("task.txt", STATEMENT.split("Sample").next().unwrap())
        .write("least.py", RIGHT.replace("max", "min"));
    desk.run(stress).code(1);

    desk.write("task.txt", STATEMENT);
    let run = desk.report(stress, 2);
    let error = run["error"].as_str().unwrap();
    assert!(error.contains("prints `-1` for sample 1 of task.txt"));
    assert!(kinds(&run).concat().is_empty());
}

#[test]
fn nobody_is_blamed_with_an_unread_sentence_or_several_right_answers() {
    let Some(desk) = desk() else { return };
    desk.write(
        "unread.txt",
        STATEMENT.replacen("Output", "The list is unimodal.\nOutput", 1),
    );
    let run = desk.report(&format!("stress unread.txt wrong.py {SEARCH}"), 2);
    assert_eq!(kinds(&run), [vec![], vec!["wrong-answer"]]);
    assert_eq!(run["unread"][0], "The list is unimodal.");

    desk.write("any.txt", STATEMENT.replace("the greatest", "any of them"));
    assert_says(
        &desk,
        &format!("stress any.txt wrong.py {SEARCH}"),
        2,
        &["several right answers", "--checker"],
    );
    desk.run(&format!(
        "stress any.txt wrong.py {SEARCH} --compare tokens"
    ))
    .code(1);
    assert_says(&desk, "init --from any.txt", 0, &["write a checker"]);
    assert_says(
        &desk,
        &format!("stress problem.toml wrong.py {SEARCH}"),
        2,
        &["checker.py"],
    );
}

#[test]
fn init_adds_the_samples_and_limits_of_other_tools() {
    let desk = Desk::new();
    desk.write("a.prob", COMPANION)
        .write("oj/test/sample-1.in", "2\r\n5 -1\r\n")
        .write("oj/test/sample-2.in", "1\n0\n");
    let run = desk
        .command("init b.toml --from - --from a.prob --from oj")
        .stdin(STATEMENT)
        .assert();
    run.success().stderr_eq(snapbox::str![[r#"
read from stdin, a.prob, oj: N: 1..50; a[N]: -99..99      3 s, 64 MiB, 3 samples
note: test 2 was left out, since a is 100, but must be from -99 to 99

"#]]);
    assert_eq!(
        files(&desk),
        [
            "a.prob", "b-1.in", "b-1.out", "b-2.in", "b-2.out", "b-3.in", "b.toml", "oj"
        ]
    );
    assert!(desk.read("b.toml").contains("judge = \"kattis\""));
    desk.run("validate b.toml b-1.in b-2.in b-3.in").success();

    assert_says(
        &desk,
        "init --from a.prob",
        0,
        &["1.5 s", "Describe the input"],
    );
}

#[test]
fn init_overwrites_nothing_and_writes_nothing_by_half() {
    for name in ["problem.toml", "sample-1.in", "sample-1.out"] {
        let desk = Desk::new();
        desk.write("task.txt", STATEMENT).write(name, "mine");
        assert_says(
            &desk,
            "init --from task.txt",
            2,
            &[&format!("{name} is already there")],
        );
        assert_eq!((files(&desk).len(), &*desk.read(name)), (2, "mine"));
    }
}

#[test]
fn a_format_that_is_not_understood_leaves_a_file_to_finish() {
    let desk = Desk::new();
    desk.write("task.txt", STATEMENT.replace("5 -1", "5 -1 and so on"));
    assert_says(
        &desk,
        "gen task.txt",
        2,
        &["not understood", "init --from task.txt"],
    );
    assert_says(
        &desk,
        "init --from task.txt",
        2,
        &["describe the input there"],
    );
    assert_says(&desk, "gen problem.toml", 2, &["`input` describes nothing"]);
}
