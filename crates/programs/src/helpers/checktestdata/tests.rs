use sharkfuzz_describe::Text;

use super::Script;

fn parse(script: &str) -> anyhow::Result<Script> {
    Script::parse(&Text::new("v.ctd", script).unwrap())
}

#[test]
fn each_command_accepts_what_it_states_and_nothing_else() {
    let table: &[(&str, &[&str], &[&str])] = &[
        (
            "INT(-10^2, 10^20) NEWLINE # a comment",
            &["-100\n", "0\n", "100000000000000000000\n"],
            &["-101\n", "-0\n", "01\n", "+1\n", "1", "1\n\n", "1 \n", "\n"],
        ),
        (
            "INT(1, 3, n) NEWLINE REPI(i, n, SPACE) INT(1, 9, a[i]) END ASSERT(UNIQUE(a) && i == n)",
            &["2\n1 9", "1\n4"],
            &["2\n1 1", "2\n1", "2\n1 2 3", "2\n1 2 "],
        ),
        (
            "WHILEI(i, !ISEOF, SPACE) INT(0, 9, x) ASSERT(!INARRAY(x, s)) SET(s[i % 2] = x) END",
            &["1 2 3 1"],
            &["1 2 1"],
        ),
        (
            "FLOAT(0, 0.3) SPACE FLOATP(-1, 1e1, 1, 2, x, FIXED) ASSERT(x * 2 != 1)",
            &["0.3 10.00", "3e-1 -0.5", "0 1.0"],
            &[
                "0.30000000000000001 1.0",
                "0 1",
                "0 1.000",
                "0 1.0e0",
                "0 0.5",
                ". 1.0",
            ],
        ),
        (
            r#"REGEX("a|ab|[0-2]{1,5000}", s) STRING("\t\101") ASSERT(STRLEN(s) == 2)"#,
            &["ab\tA", "20\tA"],
            &["a\tA", "33\tA"],
        ),
        (
            r#"IF(MATCH("xy")) REGEX(".") ELSE INT(1, 7 / 2 + 2 * 2) END"#,
            &["x", "7"],
            &["z", "8"],
        ),
        ("INT(0, 1, d) ASSERT(1 / d == 1 || 1 < 0)", &["1"], &["0"]),
    ];
    for (script, legal, illegal) in table {
        let parsed = parse(script).unwrap();
        for (inputs, is_legal) in [(legal, true), (illegal, false)] {
            for input in *inputs {
                let rejection = parsed.rejection(input).unwrap();
                assert_eq!(rejection.is_none(), is_legal, "{script} on {input:?}");
            }
        }
    }
}

#[test]
fn a_rejection_names_the_lines_of_the_input_and_of_the_script() {
    let script = parse("INT(1, 9) NEWLINE\n\nINT(1, 9) NEWLINE").unwrap();
    let rejection = script.rejection("1\n10\n").unwrap().unwrap();
    assert_eq!(rejection.line, 2);
    assert_eq!(
        rejection.cause,
        "the validator v.ctd rejects it at its line 3: 10 is out of range"
    );
}

#[test]
fn a_faulty_script_is_refused_at_its_line() {
    let deep = format!("ASSERT({}1", "(".repeat(9999));
    let long = format!("ASSERT(1{})", "+1".repeat(9999));
    for (script, error) in [
        ("SPACE\nINT(1 9)", "v.ctd:2: expected `,`, found `9`"),
        (
            "REP(2) SPACE",
            "v.ctd:1: expected `END`, but the script ends",
        ),
        ("SPACE END", "v.ctd:1: expected a command, found `END`"),
        ("STRING(\"a)", "v.ctd:1: expected a value, found `\"`"),
        (&deep, "v.ctd:1: this is nested too deeply"),
        (&long, "v.ctd:1: this is nested too deeply"),
    ] {
        assert_eq!(parse(script).err().unwrap().to_string(), error);
    }
}
