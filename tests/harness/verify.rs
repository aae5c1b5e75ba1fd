//! `verify` on the built-in problems.

use snapbox::str;

use crate::support::{Desk, each, has_tool, in_checkout};

#[test]
fn core_equals_reference_on_every_small_input() {
    let bounds = [
        ("blizzard --max-numbers 13", 34_528),
        ("blizzard --max-numbers 15", 172_640),
        ("middle-school --max-numbers 6", 4_684),
        ("firestorm --max-numbers 19 --max-cell 1", 196_608),
    ];
    for (bound, count) in bounds {
        assert_eq!(
            Desk::new().report(&format!("verify {bound}"), 0)["cases"],
            count
        );
    }
}

#[test]
fn it_gives_the_count_first_and_then_says_what_it_proved() {
    Desk::new().run("verify firestorm").success().stderr_eq(str![[r#"
verifying 196,608 inputs: all with at most 19 numbers and no cell above 1

"#]]).stdout_eq(str![[r#"
core passes (196,608 cases in [..] s)
Proved: it is right on every legal input with at most 19 numbers and no cell above 1. This says nothing of other inputs.

"#]]);
}

#[test]
fn the_blogs_first_attempt_cannot_crash_on_13_numbers() {
    let run = Desk::new().report("verify blizzard --solver blog-first --max-numbers 13", 1);
    assert_eq!(each(&run["findings"], "kind"), ["wrong-answer"]);
    assert!(run.get("proved").is_none());
}

#[test]
fn a_program_can_be_verified() {
    if has_tool("python3") {
        let program = in_checkout("benches/programs/blizzard/main.py");
        let run = Desk::new().report(
            &format!("verify blizzard '{program}' --max-numbers 15 --max-cell 1"),
            0,
        );
        assert_eq!(
            (&run["cases"], &run["proved"]["max_cell"]),
            (&80.into(), &1.into())
        );
    }
}

#[test]
fn a_bound_with_no_input_or_no_end_is_refused() {
    let desk = Desk::new();
    desk.run("verify firestorm --max-numbers 19")
        .code(2)
        .stderr_eq(str![[r#"
error: over 10^18 inputs have at most 19 numbers, and the limit is 100,000,000,000; lower --max-numbers or --max-cell

"#]]);
    desk.run("verify firestorm --max-numbers 18")
        .code(2)
        .stderr_eq(str![[r#"
error: no legal input of firestorm has at most 18 numbers

"#]]);
}
