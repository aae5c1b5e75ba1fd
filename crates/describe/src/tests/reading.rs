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
        (
            "x: 0.01..9.00",
            "1.500",
            "1.505",
            "in:1: x is `1.505`, but must be a number with at most 2 decimal places",
        ),
        (
            "x: -0.5..1e-2",
            "\u{2212}.5",
            "-0.51",
            "in:1: x is -0.51, but must be from -0.50 to 0.01",
        ),
        (
            "x: 0..1.0, y: 0..x / 4 + x * x",
            "0.5 0.35",
            "0.5 0.36",
            "in:1: y is 0.36, but must be from 0.00 to 0.35",
        ),
        (
            "p: 1..10 prime",
            "7",
            "9",
            "in:1: p is 9, but must be a prime from 2 to 7",
        ),
        (
            "N: 1..9, s[N]: 'a '",
            "4 a  a ",
            "3 a  a",
            "in:1: the length of s is 4, but must be 3",
        ),
        (
            "h: 00..23 & ':' & m: 00..59",
            "09:05",
            "09: 05",
            "in:1: this word ends before m",
        ),
        (
            "'ABC' & n: 1..99",
            "ABC7",
            "ARC7",
            "in:1: a constant is `ARC`, but must be `ABC`",
        ),
        (
            "w[1..3]: 'ab' & 'b'",
            "abb",
            "aba",
            "in:1: a constant is `a`, but must be `b`",
        ),
        (
            "a: -9..9 & '-' & b: -9..9",
            "-1--2",
            "1-2-",
            "in:1: b is `2-`, but must be an integer",
        ),
        (
            "s[3]: '01'; require s[1] != '0'",
            "100",
            "011",
            "in:1: `s[1] != '0'` does not hold",
        ),
        (
            "a[2]: 0..9; require not a[4] == 0 and (a[3] != 1 or a[2] == 2)",
            "0 2",
            "0 0",
            "in:1: `not a[4] == 0 and (a[3] != 1 or a[2] == 2)` does not hold",
        ),
        (
            "repeat 2 as r { a[r]: 0..9 }; require all(r: 1..2, c: 1..r, a[r][c] < 9)",
            "1\n2 3",
            "1\n9 3",
            "in:2: `all(r: 1..2, c: 1..r, a[r][c] < 9)` does not hold for r = 2, c = 1",
        ),
        (
            "repeat 3 as i { x: 0..9; require i == 1 or x > x[i - 1] }",
            "1\n2\n3",
            "1\n1\n3",
            "in:2: `i == 1 or x > x[i - 1]` does not hold",
        ),
        (
            "repeat 2 { a[2]: 0..9; k: 0..a[2] }",
            "0 1\n1\n9 2\n2",
            "0 1\n1\n9 2\n3",
            "in:4: k is 3, but must be from 0 to 2",
        ),
        (
            "a[2]: 1..9; b[2]: 1..9; require distinct(a | b)",
            "1 2\n3 4",
            "1 2\n3 1",
            "in:2: `distinct(a | b)` does not hold",
        ),
        (
            "let n = 0; repeat 2 { either { 1; n += 1 } or { 2; require n > 0 } }",
            "1\n2",
            "2\n1",
            "in:1: `n > 0` does not hold",
        ),
        (
            "repeat 2 { repeat 2 { x: 0..9, y: 0..9 }; require sum(x * y) < 9 }",
            "2 2\n2 2\n8 1\n0 0",
            "3 2\n3 1\n0 0\n0 0",
            "in:2: `sum(x * y) < 9` does not hold",
        ),
        (
            "let: 1..9, all: 1..9, prime: 2..9, p: 2..prime prime; require all > let",
            "1 2 4 3",
            "2 2 4 3",
            "in:1: `all > let` does not hold",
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
        ("gcd(x * 6, -28, 70) + gcd(0, x) + gcd(-x) + gcd(0, 0)", 28),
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

#[test]
fn a_blank_line_counts_only_where_a_line_may_be_empty() {
    let description = described("N: 0..2; w[N]: 'ab'; s[0..2]: 'ab'; a[0..2]: 1..9");
    for (text, clean) in [
        ("0\n\nab\n\n", "0\n\nab\n\n"),
        ("\n0\nab", "0\n\nab\n\n"),
        ("1\r\n\r\nb\r\n \r\n1 2", "1\nb\n\n1 2\n"),
        ("1\nb", "1\nb\n\n\n"),
    ] {
        assert_eq!(read(&description, text).unwrap().text(), clean);
    }
}

#[test]
fn a_list_ends_at_its_constant_and_never_holds_it() {
    let description = described("a[1..2]: -1..1, 0");
    let bound = Bound {
        numbers: 3,
        ..Bound::default()
    };
    let all = ["-1", "1", "-1 -1", "-1 1", "1 -1", "1 1"].map(|it| format!("{it} 0\n"));
    assert_eq!(enumerated(&description, bound, 99), all.into());
    for (text, error) in [
        ("0", "in:1: the length of a is 0, but must be from 1 to 2"),
        ("1 1", "in:1: this line ends before `0`"),
        ("1 1 1 0", "in:1: a constant is `1`, but must be `0`"),
        ("1 0 0", "in:1: this line is complete, but `0` follows"),
    ] {
        assert_eq!(read(&description, text).err().as_deref(), Some(error));
    }
}

#[test]
fn digits_are_grouped_in_threes() {
    assert_eq!(
        [0u64, 999, 1000, 52_670_939].map(grouped),
        ["0", "999", "1,000", "52,670,939"]
    );
}
