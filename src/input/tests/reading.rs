use super::*;

#[test]
fn an_illegal_input_is_refused_with_its_line_and_cause() {
    let graph = "N: 1..9, M: 0..9; repeat M { u: 1..9, v: 1..9 }";
    let [simple, connected, tree] = ["simple(u, v)", "connected(u, v, 1..N)", "tree(u, v, 1..N)"]
        .map(|rule| format!("{graph}; require {rule}"));
    for (input, legal, illegal, error) in [
        ("N: 1..5", "5", "6", "in:1: N is 6, but must be from 1 to 5"),
        (
            "N: 1..5",
            "+5",
            "5.0",
            "in:1: N is `5.0`, but must be an integer",
        ),
        ("N: 1..5", "1", "", "in:1: the input ends before N"),
        (
            "N: 1..5",
            "1",
            "1 2",
            "in:1: this line is complete, but `2` follows",
        ),
        (
            "N: 1..5",
            "1\n\n",
            "1\n\n2",
            "in:3: the input is complete at line 1, but `2` follows",
        ),
        ("a: 1, b: 2", "1 2", "1\n2", "in:1: this line ends before b"),
        (
            "N: 3..9 step 2 | 0",
            "0",
            "4",
            "in:1: N is 4, but must be from 3 to 9 in steps of 2, or 0",
        ),
        (
            "a: 0..2^64-1",
            "18446744073709551615",
            "18446744073709551616",
            "in:1: a is 18446744073709551616, but must be from 0 to 18446744073709551615",
        ),
        (
            "N: 0..5; a[N]: 0..1; b: 7",
            "0\n\n7",
            "3\n1 1\n7",
            "in:2: the length of a is 2, but must be 3",
        ),
        (
            "l: 1..9, r: l..9",
            "3 3",
            "3 2",
            "in:1: r is 2, but must be from 3 to 9",
        ),
        (
            "w[2]: 'a#'",
            "#a",
            "#b",
            "in:1: a letter of w is `b`, but must be one of \"a#\"",
        ),
        (
            "w[1..2]: 'a'",
            "a",
            "aaa",
            "in:1: the length of w is 3, but must be from 1 to 2",
        ),
        (
            "op: 'on' | 'off'",
            "off",
            "of",
            "in:1: op is `of`, but must be `on` or `off`",
        ),
        (
            "either { 1, a: 0 } or { 2 }",
            "2",
            "3",
            "in:1: this line starts with `3`, but must start with `1` or `2`",
        ),
        (
            "repeat 1..3 { a: 0..9 }; -1",
            "0\n5\n-1",
            "0\n5",
            "in:3: the input ends before `-1`",
        ),
        (
            "repeat 3 { a: 1..9 }; require distinct(a)",
            "1\n2\n3",
            "1\n1\n3",
            "in:2: `distinct(a)` does not hold",
        ),
        (
            "repeat 2 { a[2]: 1..9; require distinct(a) }",
            "1 2\n2 1",
            "1 2\n2 2",
            "in:2: `distinct(a)` does not hold",
        ),
        (
            "repeat 2 { w[1..2]: 'ab' }; require distinct(w)",
            "aa\na",
            "ab\nab",
            "in:2: `distinct(w)` does not hold",
        ),
        (
            "a[3]: 1..9; require sorted(a)",
            "1 1 2",
            "1 2 1",
            "in:1: `sorted(a)` does not hold",
        ),
        (
            "a[3]: 1..9; require descending(a)",
            "2 1 1",
            "1 1 2",
            "in:1: `descending(a)` does not hold",
        ),
        (
            "a[3]: 0..2; require once(a, 1..2)",
            "2 0 1",
            "1 0 1",
            "in:1: `once(a, 1..2)` does not hold",
        ),
        (
            "a[3]: 0..2; require 1 <= count(a, 0) < 3",
            "0 0 1",
            "0 0 0",
            "in:1: `1 <= count(a, 0) < 3` does not hold",
        ),
        (
            "repeat 2 { a[2]: 1..9; require sum(a) == 5 }",
            "1 4\n2 3",
            "1 4\n2 4",
            "in:2: `sum(a) == 5` does not hold",
        ),
        (
            &simple,
            "3 2\n1 2\n3 1",
            "3 2\n1 2\n2 1",
            "in:3: `simple(u, v)` does not hold",
        ),
        (
            &simple,
            "1 0",
            "3 1\n2 2",
            "in:2: `simple(u, v)` does not hold",
        ),
        (
            &connected,
            "2 2\n1 2\n1 2",
            "4 3\n1 2\n2 1\n3 4",
            "in:4: `connected(u, v, 1..N)` does not hold",
        ),
        (
            &connected,
            "1 0",
            "2 1\n1 3",
            "in:2: `connected(u, v, 1..N)` does not hold",
        ),
        (
            &tree,
            "3 2\n3 1\n2 3",
            "3 3\n1 2\n2 3\n3 1",
            "in:4: `tree(u, v, 1..N)` does not hold",
        ),
    ] {
        let description = described(input);
        assert_eq!(read(&description, legal).err(), None, "{input}");
        assert_eq!(read(&description, illegal).err().as_deref(), Some(error));
    }
}

#[test]
fn expressions_follow_the_usual_rules() {
    for (expression, value) in [
        ("2 + 3 * x", 23),
        ("x - 2 - 1", 4),
        ("-x^2", -49),
        ("2^3^2 + x", 519),
        ("-x / 2", -4),
        ("-x % 4", 1),
        ("2e3 + 1_000 + x", 3007),
        ("min(9, x, 8) + max(x, 1) + abs(1 - x)", 20),
        ("if(1 < x < 7, 1, 2)", 2),
        ("if(not x == 7 or x > 0 and x != 3, 1, 2)", 1),
        ("if(x == 7 or 1 / (x - 7) > 0, 1, 1 / (x - 7))", 1),
    ] {
        let description = described(&format!("x: 7, y: {expression}"));
        assert_eq!(
            cases(&description, Magnitude::Tiny).next().unwrap().text(),
            format!("7 {value}\n"),
            "{expression}"
        );
    }
}

#[test]
fn an_untidy_input_reads_like_a_clean_one() {
    let description = described("N: 1..5, k: -9..9; repeat N { w[N]: 'ab' }");
    let untidy = "\u{feff}\r\n 2\t\u{2212}3 \r\n\r\nab\u{a0}\r\nba";
    assert_eq!(read(&description, untidy).unwrap().text(), "2 -3\nab\nba\n");
}
