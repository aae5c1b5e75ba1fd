use super::*;

#[test]
fn a_mistake_is_shown_in_its_line() {
    let error = parsed("N: 1..9\nrepeat N { cell[n]: 0..6 }").err().unwrap();
    let lines = [
        "p.toml:4:17: no field before this is called n; did you mean N?",
        "    repeat N { cell[n]: 0..6 }",
        "                    ^",
    ];
    assert_eq!(error, lines.join("\n"));
}

#[test]
fn an_item_that_is_never_there_is_no_mistake_if_the_rule_can_do_without_it() {
    for rule in [
        "a[1] > 0 or a[0] > 0",
        "a[0] > 0 or a[1] > 0",
        "not a[0] > 0",
    ] {
        assert!(
            parsed(&format!("a[2]: 0..9; require {rule}")).is_ok(),
            "{rule}"
        );
    }
}

#[test]
fn each_mistake_in_a_description_has_a_place_and_a_cause() {
    let deep_blocks = "repeat 1 { ".repeat(17) + "a: 1";
    let deep_brackets = format!("a: {}1", "(".repeat(500));
    let long_sum = format!("a: 1, b: a{}", "+a".repeat(101));
    for (input, start) in [
        ("N 1..5", "3:1: a field needs its range, as in `N: 1..100`"),
        ("N = 5", "3:3: write `:` to declare a field"),
        (
            "N: 1..5 M: 1..5",
            "3:9: expected `,` or the end of the line, but found `M`",
        ),
        (
            "N: 1..",
            "3:7: expected a number or a name, but the line ends",
        ),
        ("N: 1..=5", "3:5: write `..` for `..=`"),
        ("N: 1..10**9", "3:9: write `^` for `**`"),
        (
            "N: .5..1",
            "3:4: a range is `low..high`, and a decimal has digits on both sides",
        ),
        (
            "x: 0.5..1; a[x]: 1",
            "3:14: expected an integer, but this is a decimal",
        ),
        (
            "x: 0..1e18 step 0.01",
            "3:4: 1000000000000000000.00 does not fit 64 bits",
        ),
        (
            "p: 24..28 prime",
            "3:4: the range from 24 to 28 has no prime",
        ),
        ("p: 2..9; require prime(p)", "3:18: `prime` follows a range"),
        (
            "a: 1..99 & b: 1..99",
            "3:1: a reader could not tell where this ends",
        ),
        (
            "a[2]: 1..9 & 'x'",
            "3:1: `&` joins numbers, words and constants",
        ),
        ("w: 'a b'", "3:4: a word cannot hold a space"),
        ("w[3]: ' '", "3:7: text needs a letter besides the space"),
        (
            "repeat 2 { a[2]: 1 }; require a[1] > 0",
            "3:31: a needs a number for each loop",
        ),
        (
            "a: 1; require a[1] > 0",
            "3:15: a has fewer loops around it",
        ),
        (
            "s[2]: '01'; require s[1] != 0",
            "3:29: s compares with text in quotes",
        ),
        (
            "a: 1; require a = 1",
            "3:17: write `:` to declare a field, `==` to compare",
        ),
        ("a: 1; n += 1", "3:7: only a variable can change"),
        (
            "repeat 2 { a: 1; let n = a }; b: n",
            "3:34: n is known only inside its own block",
        ),
        (
            "a[2]: 1; require all(a > 0)",
            "3:22: `all` takes up to 16 names with ranges",
        ),
        (
            "a[2]: 1..9, b[2]: 0.1..9; require distinct(a | b)",
            "3:48: each side of `|` needs",
        ),
        (
            "a[2]: 1, k: 1; require sum(a * k) > 1",
            "3:24: a sum takes fields that repeat together",
        ),
        (
            "N: 1..5, a[2N]: 1",
            "3:12: `2N` is not a number; a product needs `*`, as in `2*N`",
        ),
        ("N: 1..100,000", "3:11: a number cannot start with 0"),
        ("N: 1..min(1,000, 9)", "3:13: a number cannot start with 0"),
        ("N: 1..2,500", "3:8: a comma parts fields, so write 100000"),
        (
            "a: 1; require sum(a*a) > 1",
            "3:15: nothing in this sum repeats here",
        ),
        ("N: 5..1", "3:4: the range from 5 to 1 is empty"),
        (
            "N: 1..2^64",
            "3:4: 18446744073709551616 does not fit 64 bits",
        ),
        ("N: 1..2^200", "3:8: this overflows 128 bits"),
        ("N: 1..9 step 0", "3:14: a step must be a constant above 0"),
        ("N: 1..5, N: 1..5", "3:10: the name N is already taken"),
        (
            "either { 1, x: 1 } or { 2, x: 2, x: 3 }",
            "3:34: the name x is already taken",
        ),
        (
            "either { 1, x: 1 }; either { 2, x: 2 }",
            "3:33: the name x is already taken",
        ),
        (
            "either { 1, x: 1 } or { 2, x: 2 }; y: max(x)",
            "3:43: several branches have a field called x",
        ),
        (
            "either { 1, x: 1 } or { 2, x: 2 }; y: sum(x * x)",
            "3:43: several branches have a field called x",
        ),
        ("x: 0.5..1, y: gcd(2, x)", "3:22: expected an integer"),
        ("x[2]: 0.5..1, y: gcd(x)", "3:22: expected an integer"),
        (
            "s[2]: '(]'; require balanced(s)",
            "3:30: `balanced` needs a word with a pair of brackets",
        ),
        (
            "s[2]: '()'; either { 1; require balanced(s) }",
            "3:42: s is not inside this block",
        ),
        (
            "1 <= N <= 100",
            "3:1: write `N: 1..100` for a field with this range",
        ),
        (
            "repeat 2 { -10^9 <= x <= 10^9 }",
            "3:12: write `x: -10^9..10^9` for",
        ),
        (
            "N: 1..9; N < 5",
            "3:10: write a field as in `N: 1..100`, or a rule as `require N < 5`",
        ),
        (
            "N: 1..9, M: 0..N(N-1)/2",
            "3:17: a product needs `*`, as in `N*(N-1)`",
        ),
        (
            "N: 1..9, M: 0..(N+1)(N-1)",
            "3:21: a product needs `*`, as in `(N+1)*(N-1)`",
        ),
        (
            "a[2]: 0..9; require a[0] > 0",
            "3:23: items are counted from 1, as in `a[1]`",
        ),
        (
            "q[2]: 1..2; require permutation(q)",
            "3:21: write `once(q, 1..N)` for a permutation",
        ),
        ("N: 1..N", "3:7: no field before this is called N"),
        (
            "a[2][2]: 0..1",
            "3:5: a grid is `repeat R { cell[C]: ... }`",
        ),
        ("a[2]: 0..1, b: 0..a", "3:19: a has many values here"),
        (
            "a[1..3]: 0..1, b: 1",
            "3:1: a list whose length is not in the input must end its line",
        ),
        (
            "w[0..3]: 'a', k: 1",
            "3:1: a word that may be empty must stand by itself at the end of its line",
        ),
        (
            "'#' & w[0..3]: 'a'",
            "3:7: a word that may be empty must stand by itself",
        ),
        (
            "repeat 1..3 { w[0..3]: 'a' }",
            "3:1: a reader could not count lines that may all be empty",
        ),
        (
            "p[0..3]: (w[2]: 'a', k: 1), 0",
            "3:1: the groups of a list that ends at a constant must start with a single value",
        ),
        (
            "w[3]: 'a b', k: 1",
            "3:1: text with spaces must end its line",
        ),
        (
            "w[3]: 'a-z'",
            "3:7: for a range of letters write \"a\"..\"z\"",
        ),
        ("w[3]: \"ab", "3:7: this quote is not closed"),
        (
            "w[3]: 'ab'; require count(w, 'c') == 1",
            "3:30: w cannot hold `c`",
        ),
        ("repeat 2 { a: 1", "3:10: this `{` is not closed"),
        ("repeat -1 { a: 1 }", "3:8: a count cannot be negative"),
        (
            "repeat 1..3 { a: 1 }; b: 1",
            "3:1: a `repeat` over a range must come last",
        ),
        (
            "either { 1, a: 1 } or { 1, b: 1 }",
            "3:23: each branch must start with a constant of its own",
        ),
        (
            "a: 1..5; require a",
            "3:18: expected a condition such as `a < b`, but this is a number",
        ),
        (
            "repeat 2 { a: 1..5; require distinct(a) }",
            "3:38: a is a single value here",
        ),
        (
            "a[2]: 1..5, b[2]: 1..5; require distinct(a, b)",
            "3:45: the fields of one `distinct` must repeat together",
        ),
        (
            "repeat 2 { u: 1..3, v: 1..3 }; require tree(u, v)",
            "3:49: expected the vertices too",
        ),
        (
            "a[2]: 1..5; require unique(a)",
            "3:21: there is no function `unique`",
        ),
        ("# nothing", "1:1: `input` describes nothing"),
        (&deep_blocks, "3:186: this is nested more than 16 deep"),
        (&deep_brackets, "3:20: this is nested more than 16 deep"),
        (
            &long_sum,
            "3:211: an expression may have at most 100 operators",
        ),
    ] {
        let error = parsed(input)
            .err()
            .unwrap_or_else(|| panic!("{input} was accepted"));
        assert!(error.starts_with(&format!("p.toml:{start}")), "{error}");
    }
}

/// This runs the fuzz target's own check, on descriptions whose pieces are swapped at random.
#[test]
fn garbled_descriptions_are_refused_or_work() {
    let pieces = |input: &'static str| {
        input
            .split_inclusive([' ', '(', '[', '.'])
            .collect::<Vec<_>>()
    };
    let all: Vec<&str> = INPUTS.into_iter().flat_map(pieces).collect();
    let (mut rng, mut accepted) = (Rng::new(6, 0), 0);
    for _ in 0..2_000 {
        let mut input = pieces(rng.pick(&INPUTS));
        let place = rng.below(input.len());
        input[place] = rng.pick(&all);
        let input = input.concat();
        if let Ok(description) = parsed(&input) {
            accepted += 1;
            check_briefly(&description.with_most_steps(20_000), input.as_bytes());
        }
    }
    assert!(accepted > 100, "{accepted}");
}
