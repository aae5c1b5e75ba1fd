use std::process::Command;

use snapbox::str;

use crate::LAST_RUN;
use crate::support::{Desk, has_tool, in_checkout};

#[test]
fn blizzard_is_told_wave_by_wave() {
    Desk::new()
        .write("a", LAST_RUN)
        .run("explain blizzard a")
        .success()
        .stdout_eq(str![[""]]);
}

#[test]
fn middle_school_gives_the_reason_for_each_choice() {
    Desk::new()
        .write("a", "2 2\n1 0\n-1 2\n")
        .run("explain middle-school a")
        .success()
        .stdout_eq(str![[""]]);
}

#[test]
fn firestorm_marks_what_melts_and_the_largest_region() {
    let input = in_checkout("tests/inputs/20058/flood-from-empty.in");
    Desk::new()
        .run(&format!("explain firestorm '{input}'"))
        .success()
        .stdout_eq(str![[""]]);
}

#[test]
fn the_plain_form_has_only_numbers_and_comments() {
    Desk::new()
        .write("a", "2 1\n1 1\n-1 -1\n")
        .run("explain 21609 a --plain")
        .success()
        .stdout_eq(str![[""]]);
}

/// The page's heading and title as Chromium shows them after these keys.
fn browse(desk: &Desk, keys: &[&str]) -> String {
    let script = format!(
        "<script>for (const key of {keys:?}) document.dispatchEvent(new KeyboardEvent('keydown', {{ key }}));
        const text = (id) => document.getElementById(id).textContent;
        const marked = document.querySelectorAll('.marked').length;
        document.documentElement.textContent = `${{text('title')}} | ${{text('heading')}} | ${{marked}} marked`;</script>"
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
                ]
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
            browse(&desk, &["End"])
                .ends_with(&format!("| Region · score {region} | {region} marked"))
        );
    }
}
