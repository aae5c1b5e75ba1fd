//! `verify` on problem files.

use serde_json::json;
use snapbox::str;

use super::{PROBLEM, SMALLEST, assert_says, desk, found};

fn problem(input: &str) -> String {
    format!("format = 1\nreference = 'echo.py'\ninput = '''{input}'''\n")
}

const ECHO: &str = "import sys\nprint(sys.stdin.read())\n";

#[test]
fn it_counts_the_inputs_and_says_what_it_proved() {
    let Some(desk) = desk() else { return };
    desk.run("verify greatest.toml right.py --max-numbers 4 --max-cell 2")
        .success()
        .stderr_eq("verifying 155 inputs: all with at most 4 numbers and every value but the sizes within ±2\n")
        .stdout_eq(str![[r#"
right.py passes (155 cases in [..] s)
Proved: it is right on every legal input with at most 4 numbers and every value but the sizes within ±2. This says nothing of other inputs.
...
"#]]);
    let report = desk.report(
        "verify greatest.toml wrong.py --max-numbers 4 --max-cell 2",
        1,
    );
    assert_eq!((found(&report), report.get("proved")), (SMALLEST, None));
}

#[test]
fn a_proof_names_each_limit_that_kept_an_input_out_and_no_other() {
    let Some(desk) = desk() else { return };
    desk.write("echo.py", ECHO);
    for (input, options, cases, proved) in [
        (
            "N: 1..1e5; p[N]: 1..N; require once(p, 1..N)",
            "--max-numbers 6 --max-cell 300",
            153,
            json!({"max_numbers": 6, "max_cell": null}),
        ),
        (
            "N: 1..1e9; s[N]: 'ab'",
            "--max-numbers 2 --max N=3",
            14,
            json!({"max_numbers": 2, "max_cell": null, "max": {"N": 3}}),
        ),
        (
            "x: -1e9..1e9",
            "--max-numbers 1 --max-cell 200",
            401,
            json!({"max_numbers": 1, "max_cell": 200}),
        ),
        (
            "x: 1..30",
            "",
            30,
            json!({"max_numbers": 1, "max_cell": null}),
        ),
    ] {
        desk.write("p.toml", problem(&format!("{input}\n")));
        let report = desk.report(&format!("verify p.toml echo.py {options}"), 0);
        assert_eq!(
            (&report["cases"], &report["proved"]),
            (&cases.into(), &proved)
        );
    }
}

#[test]
fn inputs_that_the_validator_rejects_are_not_run() {
    let Some(desk) = desk() else { return };
    desk.write("short.py", "assert int(input()) < 3");
    let report = desk.report(
        "verify greatest.toml wrong.py --validator short.py --max-numbers 4 --max-cell 2",
        0,
    );
    assert_eq!(
        (&report["cases"], &report["proved"]["max_numbers"]),
        (&30.into(), &4.into())
    );
    assert_eq!(
        report["remarks"][0],
        "the validator rejected the other 125 inputs"
    );
    desk.write("short.py", "import no_such_module");
    let arguments = "verify greatest.toml wrong.py --validator short.py --max-numbers 2";
    assert_says(
        &desk,
        arguments,
        2,
        &["short.py failed with ModuleNotFoundError"],
    );
}

#[test]
fn too_many_inputs_and_an_unknown_form_are_refused() {
    let Some(desk) = desk() else { return };
    let words = [
        "inputs have at most 30 numbers, and the limit is 1,000,000,000",
        "--max",
    ];
    assert_says(
        &desk,
        "verify greatest.toml right.py --max-numbers 30",
        2,
        &words,
    );
    desk.write(
        "p.toml",
        PROBLEM.split("input").next().unwrap().to_owned() + "generator = 'gen.py'",
    );
    assert_says(&desk, "verify p.toml right.py", 2, &["p has no `input`"]);
}
