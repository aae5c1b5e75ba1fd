//! `explain`, as text, as plain numbers and as a page.

use std::process::Command;

use snapbox::str;

use super::LAST_RUN;
use crate::support::{Desk, has_tool, in_checkout};

#[test]
fn blizzard_is_told_wave_by_wave() {
    Desk::new()
        .write("a", LAST_RUN)
        .run("explain blizzard a")
        .success()
        .stdout_eq(str![[r#"
Start · score 0
The line of marbles starts left of the centre, and winds counter-clockwise.
   1  2  1
   2  .  1
   2  2  1

Round 1, spell · score 0
The spell `1 1` reaches 1 cell up and destroys 1 marble, for no score.
   1 [2] 1
   2  .  1
   2  2  1

Round 1, slide · score 0
The marbles slide inward.
   .  1  1
   2  .  1
   2  2  1

Round 1, explode · score 4
A run of 4 marbles of value 1 explodes: +4.
   . [1][1]
   2  . [1]
   2  2 [1]

Round 1, slide · score 4
There is no gap to close.
   .  .  .
   2  .  .
   2  2  .

Round 1, rewrite · score 4
Each run becomes its length and its value: 2 marbles.
   .  .  .
   3  .  .
   2  .  .

End · score 4
The last spell is done.
   .  .  .
   3  .  .
   2  .  .

Answer: 4

"#]]);
}

#[test]
fn middle_school_gives_the_reason_for_each_choice() {
    Desk::new()
        .write("a", "2 2\n1 0\n-1 2\n")
        .run("explain middle-school a")
        .success()
        .stdout_eq(str![[r#"
Start · score 0
-1 is a black block, 0 a rainbow, and the others are colours.
    1   0
   -1   2

Round 1, remove · score 4
The group at (2, 2), of 2 blocks with 1 rainbow, ties in size and rainbows, and its anchor has the greatest row: +4.
    1 [ 0]
   -1 [ 2]

Round 1, fall · score 4
Nothing can fall.
    1   .
   -1   .

Round 1, turn · score 4
The board turns a quarter counter-clockwise.
    .   .
    1  -1

Round 1, fall · score 4
Nothing can fall.
    .   .
    1  -1

End · score 4
No group is left.
    .   .
    1  -1

Answer: 4

"#]]);
}

#[test]
fn firestorm_marks_what_melts_and_the_largest_region() {
    let input = in_checkout("tests/inputs/20058/flood-from-empty.in");
    Desk::new()
        .run(&format!("explain firestorm '{input}'"))
        .success()
        .stdout_eq(str![[r#"
Start · score 4
Each cell shows its ice. The score is the sum, and at the end the largest region.
   .  2  .  .
   2  .  .  .
   .  .  .  .
   .  .  .  .

Round 1, turn · score 4
Level 1 turns each 2×2 square a quarter clockwise.
   2  .  .  .
   .  2  .  .
   .  .  .  .
   .  .  .  .

Round 1, melt · score 2
Ice with fewer than three icy neighbours loses 1: 2 cells.
  [1] .  .  .
   . [1] .  .
   .  .  .  .
   .  .  .  .

End · score 2
The sum of the ice is the first line of the answer.
   1  .  .  .
   .  1  .  .
   .  .  .  .
   .  .  .  .

Region · score 1
The size of the largest of 2 regions is the second line.
  [1] .  .  .
   .  1  .  .
   .  .  .  .
   .  .  .  .

Answer: 2 1

"#]]);
}

#[test]
fn the_plain_form_has_only_numbers_and_comments() {
    Desk::new()
        .write("a", "2 1\n1 1\n-1 -1\n")
        .run("explain 21609 a --plain")
        .success()
        .stdout_eq(str![[r#"
# start, score 0
1 1
-1 -1
# round 1, remove, score 4
-2 -2
-1 -1
# round 1, fall, score 4
-2 -2
-1 -1
# round 1, turn, score 4
-2 -1
-2 -1
# round 1, fall, score 4
-2 -1
-2 -1
# end, score 4
-2 -1
-2 -1
# answer 4

"#]]);
}

/// The page's title, its heading and its count of marked cells, as a JavaScript expression.
const SUMMARY: &str = "`${text('title')} | ${text('heading')} | ${document.querySelectorAll('.marked').length} marked`";

/// The value of a JavaScript expression after Chromium has opened `play.html` and got these keys.
fn browse(desk: &Desk, keys: &[&str], expression: &str) -> String {
    let script = format!(
        "<script>for (const key of {keys:?}) document.dispatchEvent(new KeyboardEvent('keydown', {{ key }}));
        const text = (id) => document.getElementById(id).textContent;
        document.documentElement.textContent = {expression};</script>"
    );
    desk.write("driven.html", desk.read("play.html") + &script);
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--dump-dom",
    ]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    // Chromium refuses to start as root with its sandbox on.
    chromium.args(
        rustix::process::geteuid()
            .is_root()
            .then_some("--no-sandbox"),
    );
    chromium
        .arg(format!(
            "--user-data-dir={}",
            desk.path("profile").display()
        ))
        .arg(desk.path("driven.html"));
    let dom = String::from_utf8(chromium.output().unwrap().stdout).unwrap();
    dom.split_once("\"en\">")
        .and_then(|(_, rest)| rest.split_once("</html>"))
        .expect(&dom)
        .0
        .into()
}

#[test]
fn the_page_steps_by_keyboard_and_keeps_a_file_name_as_text() {
    if has_tool("chromium") {
        let desk = Desk::new();
        desk.write("</script><b>.in", LAST_RUN)
            .run("explain blizzard '</script><b>.in' --html play.html")
            .success();
        assert_eq!(
            browse(
                &desk,
                &[
                    "End",
                    "PageUp",
                    "ArrowRight",
                    "ArrowRight",
                    "ArrowRight",
                    "ArrowLeft"
                ],
                SUMMARY
            ),
            "blizzard: &lt;/script&gt;&lt;b&gt;.in, whose answer is 4 | Round 1, explode · score 4 | 4 marked"
        );
    }
}

#[test]
fn the_page_of_a_largest_input_reaches_its_end() {
    if has_tool("chromium") {
        let desk = Desk::new();
        desk.run("gen firestorm --seed 1 --profile max --out .")
            .success();
        desk.run("explain firestorm 1.in --html play.html")
            .success();
        let region = desk.read("1.out").lines().last().unwrap().to_owned();
        assert!(
            browse(&desk, &["End"], SUMMARY)
                .ends_with(&format!("| Region · score {region} | {region} marked"))
        );
    }
}

#[test]
fn a_heading_is_an_arrow_in_the_text_and_on_the_page_but_a_digit_in_the_plain_form() {
    // The headings 1 to 8 run counter-clockwise from up.
    let fish = "1 1 2 2 3 3 4 4\n5 5 6 6 7 7 8 8\n9 1 10 2 11 3 12 4\n13 5 14 6 15 7 16 8\n";
    let desk = Desk::new();
    desk.write("a", fish);
    desk.run("explain teenage-shark a")
        .success()
        .stdout_eq(str![[r#"
Start · score 0
...
    1↑   2↖   3←   4↙
    5↓   6↘   7→   8↗
    9↑  10↖  11←  12↙
   13↓  14↘  15→  16↗

Round 1, eat · score 1
The shark eats fish 1 at (1, 1).
  [ S↑]  2↖   3←   4↙
...
"#]]);
    desk.run("explain teenage-shark a --plain")
        .success()
        .stdout_eq(str![[r#"
# start, score 0
11 22 33 44
55 66 77 88
91 102 113 124
135 146 157 168
# round 1, eat, score 1
-1 22 33 44
...
"#]]);
    if has_tool("chromium") {
        desk.run("explain teenage-shark a --html play.html")
            .success();
        assert_eq!(
            browse(&desk, &["ArrowRight"], "text('board')"),
            "S↑2↖3←4↙5↓6↘7→8↗9↑10↖11←12↙13↓14↘15→16↗"
        );
    }
}
