//! Input as people save it, and input that is not legal.

use encoding_rs::EUC_KR;
use snapbox::str;

use super::LAST_RUN;
use crate::support::Desk;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let crlf = LAST_RUN.replace('\n', "\r\n");
    let forms: [Vec<u8>; _] = [
        crlf.clone().into(),
        LAST_RUN.replace('\n', "\r").into(),
        LAST_RUN.replace('\n', "\r\r\n").into(),
        format!("\u{feff}{crlf}\x1a").into(),
        utf16(&format!("\u{feff}{crlf}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{crlf}"), u16::to_be_bytes),
        LAST_RUN.replace(' ', "\t").into(),
        format!("\n \n{}", LAST_RUN.replace('\n', "  \n\n  ")).into(),
        LAST_RUN.trim_end().into(),
        LAST_RUN.replace(' ', "\u{a0}").into(),
        LAST_RUN
            .replace(' ', "\u{200b}\u{3000}")
            .replace('\n', "\u{200b}\n")
            .into(),
        EUC_KR.encode(&LAST_RUN.replace(' ', "\u{3000}")).0.into(),
    ];
    for form in forms {
        Desk::new()
            .command("solve blizzard")
            .stdin(form)
            .assert()
            .success()
            .stdout_eq("4\n");
    }
}

#[test]
fn a_typeset_minus_sign_is_a_black_block() {
    Desk::new()
        .command("solve 21609")
        .stdin("2 1\n1 \u{2212}1\n0 \u{2212}1")
        .assert()
        .success()
        .stdout_eq("4\n");
}

#[test]
fn an_illegal_input_is_reported_with_its_line_and_cause() {
    let desk = Desk::new();
    let inputs: [(&str, &[u8]); _] = [
        ("short-row", b"3 1\n1 2 1\n\n2 0\n2 2 1\n1 1\n"),
        ("long-spell", b"3 1\n1 2 1\n2 0 1\n2 2 1\n1 1 1\n"),
        ("extra", b"3 1\n1 2 1\n2 0 1\n2 2 1\n1 1\n2 1\n"),
        ("missing", b"3 2\n1 2 1\n2 0 1\n2 2 1\n1 1\n"),
        ("range", b"3 1\n1 2 1\n2 0 4\n2 2 1\n1 1\n"),
        ("far", b"3 1\n1 2 1\n2 0 1\n2 2 1\n1 2\n"),
        ("huge", b"99999999999999999999999999999999 1\n"),
        ("even", b"4 1\n"),
        ("word", b"3 1\n1,2,1\n"),
        ("gap", b"3 1\n0 0 0\n1 0 0\n0 2 0\n1 1\n"),
        ("run", b"3 1\n0 0 0\n1 0 0\n1 1 1\n1 1\n"),
        ("centre", b"3 1\n0 0 0\n0 1 0\n0 0 0\n1 1\n"),
        ("binary", b"3 1\n\x00\x01\xff"),
        ("unmarked", &utf16(LAST_RUN, u16::to_le_bytes)),
        ("empty", b""),
    ];
    let names = inputs.map(|(name, input)| {
        desk.write(name, input);
        name
    });
    desk.write("good", LAST_RUN);
    desk.run(&format!("validate blizzard good {}", names.join(" ")))
        .code(1)
        .stdout_eq("good: legal\n")
        .stderr_eq(str![[r#"
error: short-row:4: the length of cell is 2, but must be 3
error: long-spell:5: this line is complete, but `1` follows
error: extra:6: the input is complete at line 5, but `2 1` follows
error: missing:6: the input ends before d
error: range:3: cell is 4, but must be from 0 to 3
error: far:5: s is 2, but must be 1
error: huge:1: N is 999999999999999999999999..., but must be from 3 to 49 in steps of 2
error: even:1: N is 4, but must be from 3 to 49 in steps of 2
error: word:2: cell is `1,2,1`, but must be an integer
error: gap:4: the spiral has a gap: the marble at (3, 2) comes after the empty cell (3, 1)
error: run:4: the marble at (3, 3) is the fourth 1 in a row along the spiral, but a run may be 3 long at most
error: centre:3: the centre (2, 2) is the shark's cell, and must be 0
error: binary:2: this is binary data, or text in an unknown encoding; save it as UTF-8
error: unmarked:1: this is binary data, or text in an unknown encoding; save it as UTF-8
error: empty:1: the input ends before N

"#]]);
    desk.run("solve blizzard gap").code(2).stdout_eq("");
}

#[test]
fn each_problem_checks_its_own_bounds() {
    let desk = Desk::new();
    desk.write("colour", "1 2\n3\n")
        .write("level", format!("2 2\n{}1 3\n", "0 0 0 0\n".repeat(4)));
    desk.run("validate middle-school colour")
        .code(1)
        .stderr_eq("error: colour:2: cell is 3, but must be from -1 to 2\n");
    desk.run("validate firestorm level")
        .code(1)
        .stderr_eq("error: level:6: L is 3, but must be from 0 to 2\n");
}

#[test]
fn a_missing_file_is_trouble_and_not_an_illegal_input() {
    Desk::new()
        .run("validate blizzard nowhere")
        .code(2)
        .stderr_eq("error: cannot read nowhere: [..]\n");
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused() {
    Desk::new()
        .run("solve blizzard /dev/zero")
        .code(2)
        .stderr_eq("error: /dev/zero: this is over the size limit of 64 MiB\n");
}
