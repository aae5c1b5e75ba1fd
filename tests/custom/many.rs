//! Many programs in one run.

use super::{RIGHT, SMALLEST, WRONG, assert_says, desk, found, json, kinds, printed};
use crate::support::{Desk, each};

/// A desk with a folder `class`: two programs with one mistake, one with another, and a right one.
pub(super) fn class() -> Option<Desk> {
    let desk = desk()?;
    desk.write("class/ann.py", WRONG)
        .write("class/bob/main.py", format!("{WRONG}\n"));
    desk.write(
        "class/cy.py",
        "input()\nprint(max(0, *map(int, input().split())))\n",
    );
    desk.write("class/di.py", RIGHT)
        .write("class/notes.txt", "");
    Some(desk)
}

#[test]
fn programs_that_fail_alike_share_a_row() {
    let Some(desk) = class() else { return };
    let report = printed(&desk, "stress greatest.toml class --seed 1 --cases 200", 1);
    let table = "
program      result        fails on
ann.py       Wrong answer  1
bob/main.py  the same
cy.py        Wrong answer  2
di.py        passes

1. ann.py: Wrong answer: printed 0, expected 1
";
    assert!(report.starts_with("3 of 4 programs fail ("), "{report}");
    assert!(report.contains(table), "{report}");
    assert_eq!(report.matches("replay: ").count(), 2);
}

#[test]
fn each_program_has_a_run_and_one_that_does_not_build_stops_no_other() {
    let Some(desk) = class() else { return };
    desk.write("broken.py", "print(");
    let runs = json(
        &desk,
        "stress greatest.toml broken.py class/ann.py right.py --seed 1 --cases 200",
        1,
    )["runs"]
        .take();
    assert_eq!(
        each(&runs, "subject"),
        ["broken.py", "class/ann.py", "right.py"]
    );
    assert!(runs[0]["error"].as_str().unwrap().contains("SyntaxError"));
    assert_eq!(found(&runs[1]), SMALLEST);
    assert_eq!(runs[1]["fails_on"][0], runs[1]["findings"][0]["path"]);
    assert!(runs[2]["error"].is_null() && runs[2]["cases"] == 200);
    assert_says(
        &desk,
        "stress greatest.toml broken.py right.py --cases 50",
        2,
        &["error: broken.py:"],
    );
}

#[test]
fn a_counterexample_is_tried_on_the_programs_whose_own_search_missed_it() {
    let Some(desk) = desk() else { return };
    // The generator never prints the list to which the first program's failures shrink.
    desk.write("p.toml", "format = 1\nreference = 'right.py'\ngenerator = 'gen'\ninput = '''\nN: 1..50\na[N]: -99..99\n'''\n");
    let needle = "input()\na = input()\nassert a != '0 0 1'\nprint(max(map(int, a.split())))\n";
    desk.write("needle.py", needle)
        .write("both.py", needle.replace("max(", "max(0 * len(a) or 50, *"));
    desk.run("stress p.toml needle.py --seed 1 --cases 100")
        .code(0);
    let runs = json(
        &desk,
        "stress p.toml needle.py both.py wrong.py --seed 1 --cases 100",
        1,
    )["runs"]
        .take();
    assert_eq!(found(&runs[0]), SMALLEST);
    assert_eq!(kinds(&runs[1])[0], ["wrong-answer", "crash"]);
}

#[test]
fn where_scripts_make_the_problem_the_first_word_is_a_program() {
    let Some(desk) = class() else { return };
    desk.write("other/ed.py", RIGHT).write("my.rb", "puts 1");
    let command = "stress --gen ./gen --ref right.py --seed 1 --cases 20";
    let report = json(&desk, &format!("{command} other class/di.py"), 0);
    assert_eq!(
        each(&report["runs"], "subject"),
        ["other/ed.py", "class/di.py"]
    );
    assert_says(&desk, &format!("{command} my.rb"), 2, &["--cmd"]);
}

#[test]
fn each_case_is_made_and_answered_once() {
    let Some(mut desk) = class() else { return };
    desk.unconfine();
    let log = |name| format!(">>{}", desk.path(name).display());
    desk.write_script(
        "make",
        &format!("echo $1 {}\nprintf '1\\n%d\\n' $1", log("made")),
    );
    desk.write_script(
        "answer",
        &format!("read n; read a; echo $a {}; echo $a", log("answered")),
    );
    desk.run("stress --gen ./make --ref ./answer class/ann.py class/cy.py class/di.py --seed 0 --cases 40 -j 1").code(0);
    for name in ["made", "answered"] {
        assert_eq!(desk.read(name).lines().count(), 40, "{name}");
    }
}
