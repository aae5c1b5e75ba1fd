//! How outputs are compared, and how a difference is shown.

use snapbox::str;

use super::{assert_says, found, printed, replay_command};
use crate::support::{Desk, each};

/// A triangle of stars, aligned right by `right` and left by `left`.
fn triangles() -> Desk {
    let desk = Desk::new();
    let triangle = |width| {
        format!(
            "read n; row=; for i in $(seq $n); do row=$row'*'; printf \"%{width}s\\n\" \"$row\"; done"
        )
    };
    desk.write(
        "p.toml",
        "format = 1\nreference = 'right'\ninput = 'N: 1..4'\n",
    )
    .write_script("right", &triangle("${n}"))
    .write_script("left", &triangle(""));
    desk
}

#[test]
fn another_layout_is_a_note_by_tokens_and_wrong_by_lines() {
    let desk = triangles();
    desk.run("stress p.toml left --seed 1 --cases 20")
        .code(0)
        .stdout_eq(str![[r#"
left passes, with 1 note (20 cases in [..] s, seed 1)

Note. Presentation: the tokens are right, but the spacing or the line breaks differ at line 1
   2
   1 number · proven smallest
   expected > 1| *
              2|**
   printed  > 1|*
              2|**
   replay: sharkfuzz replay corpus/p/53c234e5e8472b6a.in --problem p.toml --program left

"#]]);
    let report = printed(
        &desk,
        "stress p.toml left --seed 1 --cases 20 --compare lines",
        1,
    );
    assert!(
        report.contains("1. Wrong answer: the tokens are right"),
        "{report}"
    );
    desk.run(replay_command(&report)).code(1);
    desk.write("p.toml", desk.read("p.toml") + "compare = 'lines'");
    assert_eq!(
        found(&desk.report("stress p.toml left --seed 1 --cases 20", 1)),
        "2\n"
    );
    desk.run("stress p.toml left --cases 5 --compare tokens")
        .code(0);
}

#[test]
fn a_checker_has_the_last_word_and_its_message_is_shown() {
    let desk = triangles();
    desk.write_script(
        "check",
        "cmp -s $2 $3 || { echo 'the layout differs' >&2; exit 1; }",
    );
    let stress = "stress p.toml left --seed 1 --cases 20 --checker check";
    assert_says(
        &desk,
        stress,
        1,
        &["printed * **, which the checker rejects: the layout differs\n   2\n"],
    );
    assert_says(
        &desk,
        &format!("{stress} --ignore-case"),
        2,
        &["a checker decides alone, so leave out --ignore-case"],
    );
    desk.write_script("check", "exit 1");
    let words = ["rejects the right program's own output"];
    assert_says(
        &desk,
        "stress p.toml right --cases 1 --checker check",
        2,
        &words,
    );
}

#[test]
fn case_and_rounding_are_forgiven_on_request() {
    let desk = triangles();
    desk.write_script("right", "read n; echo YES $n")
        .write_script("mine", "read n; echo Yes $n.001");
    for (options, code) in [
        ("--ignore-case", 1),
        ("--tolerance 0.01", 1),
        ("--ignore-case --tolerance 0.01", 0),
    ] {
        desk.run(&format!("stress p.toml mine --cases 3 {options}"))
            .code(code);
    }
    desk.write("p.toml", desk.read("p.toml") + "ignore_case = true");
    desk.run("stress p.toml mine --cases 3 --tolerance 0.01")
        .code(0);
    desk.write("1.in", "3 1\n0 0 0\n0 0 0\n0 0 0\n1 1\n");
    desk.run("replay 1.in --problem blizzard --cmd 'echo 0.001' --tolerance 0.01")
        .code(0);
}

#[test]
fn a_second_answer_is_a_wrong_answer() {
    let desk = triangles();
    desk.write_script("right", "read n; [ $n -gt 2 ] && echo YES || echo NO")
        .write_script("mine", "read n; [ $n -gt 2 ] && echo YES; echo NO");
    let run = desk.report("stress p.toml mine --seed 1 --cases 20", 1);
    assert_eq!(
        each(&run["findings"], "detail"),
        ["printed YES NO, expected YES"]
    );
}

#[test]
fn a_wrong_answer_shows_the_lines_around_it_and_stderr() {
    let desk = triangles();
    desk.write("1.in", "1\n")
        .write_script("right", "seq 100")
        .write_script("mine", "seq 100 | sed 's/^99$/9 9/'; echo 'at the end' >&2");
    desk.run("replay 1.in --problem p.toml --program mine")
        .code(1)
        .stdout_eq(str![[r#"
mine fails on 1 input (1 case in [..] s)

1. Wrong answer: printed 9 as item 99, expected 99
   1
   1 number
   expected    97|97
               98|98
            >  99|99
              100|100
   printed     97|97
               98|98
            >  99|9 9
              100|100
   stderr: at the end
   file: 1.in

"#]]);
}
