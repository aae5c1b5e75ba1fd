//! Tests that large cases meet the rules that chance alone would never meet.

use super::*;

/// Cases of the `max` profile. Asserts that no rule forced them to be smaller.
fn largest(input: &str) -> Vec<Instance> {
    let description = described(input);
    let cases = cases(&description, Magnitude::Aimed(Aim::MAX)).take(6);
    let cases = cases.collect();
    assert_eq!(description.remark(), None, "{input}");
    cases
}

fn is_prime(number: i128) -> bool {
    number > 1 && (2..=number.isqrt()).all(|it| number % it != 0)
}

#[test]
fn a_stack_gets_deep_and_is_never_popped_when_empty() {
    let input = "Q: 1..20000; let size = 0; repeat Q {
        either { 'pop'; require size > 0; size -= 1 } or { 'push'; size += 1 } or { 'get', k: 1..size } }";
    for case in largest(input) {
        let mut size = 0;
        for line in case.text().lines().skip(1) {
            size += i32::from(line == "push") - i32::from(line == "pop");
            let least = line.strip_prefix("get ").map_or(0, |k| k.parse().unwrap());
            assert!(size >= least);
        }
        assert_eq!(numbers(&case)[0], [20000]);
    }
    let description = described(input);
    let at_limits = |aim| cases(&description, Magnitude::Aimed(aim)).next().unwrap();
    let mut cases = description.limit_cases().into_iter().map(at_limits);
    assert!(cases.any(|it| it.text().contains(&"push\n".repeat(5000))));
}

#[test]
fn items_meet_their_rules_at_full_size() {
    type Check = fn(&[i128]) -> bool;
    let rules: [(&str, Check); 5] = [
        ("a[1] == 7 and a[N] == a[2] - 1 or a[2] == 1", |a| {
            a[0] == 7 && a[4999] == a[1] - 1 || a[1] == 1
        }),
        ("all(i: 2..N, a[i] != a[i - 1])", |a| {
            a.windows(2).all(|it| it[0] != it[1])
        }),
        ("all(i: 2..N, abs(a[i] - a[i - 1]) == 1)", |a| {
            a.windows(2).all(|it| it[0].abs_diff(it[1]) == 1)
        }),
        ("all(i: 1..N, a[i] == a[N + 1 - i])", |a| {
            a.iter().eq(a.iter().rev())
        }),
        (
            "all(i: 1..N, a[i] != i), a[9] == 4321, once(a, 1..N)",
            |a| (1..).zip(a).all(|(i, &it)| it != i) && a[8] == 4321,
        ),
    ];
    for (rule, holds) in rules {
        for case in largest(&format!("N: 9..5000; a[N]: 1..N; require {rule}")) {
            let list = numbers(&case).remove(1);
            assert!(list.len() == 5000 && holds(&list), "{rule}");
        }
    }
}

/// At most 308 of 400 cells can hold a shark, which takes a perfect packing.
#[test]
fn a_board_is_crowded_and_every_shark_has_an_empty_neighbour() {
    let input = "N: 2..20, M: 2..N*N; repeat N { cell[N]: 0..M }
        require all(r: 1..N, c: 1..N, cell[r][c] == 0 or cell[r-1][c] == 0 or cell[r+1][c] == 0 or cell[r][c-1] == 0 or cell[r][c+1] == 0)
        require once(cell, 1..M)";
    for case in largest(input) {
        let lines = numbers(&case);
        assert!(lines[0][0] == 20 && lines[0][1] >= 250, "{:?}", lines[0]);
        let is_empty =
            |&(r, c): &(usize, usize)| lines[1..].get(r).and_then(|row| row.get(c)) == Some(&0);
        for (r, c) in (0..400_usize).map(|it| (it / 20, it % 20)) {
            let around = [
                (r, c),
                (r + 1, c),
                (r, c + 1),
                (r.wrapping_sub(1), c),
                (r, c.wrapping_sub(1)),
            ];
            assert!(around.iter().any(is_empty));
        }
    }
}

#[test]
fn primes_and_lists_with_no_value_in_common_come_at_full_size() {
    for case in largest(
        "N: 1..1000, M: 1..1000; a[N]: 1..1e6 prime; b[M]: 1..1e6 prime; require distinct(a | b)",
    ) {
        let mut all = numbers(&case)[1..].concat();
        all.sort_unstable();
        all.dedup();
        assert!(all.len() == 2000 && all.into_iter().all(is_prime));
    }
}

#[test]
fn many_fractions_come_in_lowest_terms() {
    let input = "N: 1..5000; repeat N { p: 1..300, q: 1..300; require gcd(p, q) == 1 }";
    for case in largest(input) {
        let lines = numbers(&case);
        let is_reduced = |it: &Vec<i128>| (2..=it[0]).all(|by| it[0] % by + it[1] % by > 0);
        assert!(lines[0] == [5000] && lines[1..].iter().all(is_reduced));
    }
}

#[test]
fn brackets_are_balanced_at_full_size_and_shrink_to_one_pair() {
    let is_balanced = |word: &str| {
        let mut open = String::new();
        for letter in word.chars().filter(|&it| it != 'x') {
            open.push(letter);
            if open.ends_with("()") || open.ends_with("[]") || open.ends_with("{}") {
                open.truncate(open.len() - 2);
            }
        }
        open.is_empty()
    };
    for (input, simplest) in [
        ("N: 2..2e5 step 2; s[N]: '()'", "2\n()\n"),
        ("N: 1..1e5; s[2*N]: '()[]{}'", "1\n()\n"),
        ("s[1..200001]: ')('", "()\n"),
        ("s[2..2e5]: '()[]x'", "()\n"),
    ] {
        let input = format!("{input}; require balanced(s)");
        for mut case in largest(&input) {
            let word = case.text().lines().last().unwrap();
            assert!(word.len() == 200_000 && is_balanced(word), "{input}");
            let description = case.description.clone();
            let simpler = |case: &Instance| {
                let passes = description.passes(case);
                let mut all = passes
                    .iter()
                    .flat_map(|it| (0..it.count()).filter_map(|at| it.candidate(at)));
                all.find(|it| it.weight() < case.weight())
            };
            while let Some(next) = simpler(&case) {
                case = next;
            }
            assert_eq!(case.text(), simplest);
        }
    }
}

#[test]
fn each_of_many_words_is_balanced_by_itself() {
    let input = "T: 1..2000; repeat T { N: 1..9; s[N]: '()' }; require balanced(s)";
    assert!(largest(input).iter().all(|it| numbers(it)[0] == [2000]));
    let error = read(&described(input), "2\n2\n((\n2\n))").err();
    assert_eq!(error.as_deref(), Some("in:3: `balanced(s)` does not hold"));
}

#[test]
fn decimals_keep_their_places_and_are_often_round() {
    let description = described("x: -0.50..1000");
    let texts: Vec<String> = cases(&description, Magnitude::Small)
        .take(300)
        .map(|it| it.to_string())
        .collect();
    assert!(
        texts
            .iter()
            .all(|it| it.split_once('.').unwrap().1.len() == 3)
    );
    for wanted in ["-0.50\n", "-0.01\n", "0.00\n", "1.00\n", "1000.00\n"] {
        assert!(texts.contains(&wanted.to_owned()), "{wanted}");
    }
}

#[test]
fn the_counts_are_those_of_combinatorics() {
    for (input, numbers, wanted) in [
        ("p: 1..100 prime", 1, 25),
        ("x: 0.01..1000.00", 1, 999 * 100),
        // The ends are letters, and the middle one of three may be a space.
        ("s[1..3]: 'ab '", 1, 2 + 4 + 12),
        ("h: 00..23 & ':' & m: 00..59", 1, 24 * 60),
        // There are 44 derangements of five items, and 14 ways to balance four pairs of brackets.
        (
            "p[5]: 1..5; require once(p, 1..5), all(i: 1..5, p[i] != i)",
            5,
            44,
        ),
        (
            "let n = 0; repeat 8 { either { '('; n += 1 } or { ')'; require n > 0; n -= 1 } }; require n == 0",
            8,
            14,
        ),
        // Of the 64 lists, 8 are all even and one is all threes.
        ("a[3]: 1..4; require gcd(a) == 1", 3, 55),
        ("a[1]: -4..4; require gcd(a) == 3", 1, 2),
        ("s[0..9]: '()'; require balanced(s)", 1, 1 + 1 + 2 + 5 + 14),
        ("s[6]: '()[]'; require balanced(s)", 1, 5 * 8),
        // A bracket without its partner is a letter like any other, so this is a Motzkin number.
        ("s[5]: '()['; require balanced(s)", 1, 21),
        ("a[2]: 1..4, b: 1..4; require distinct(a | b)", 3, 24),
        (
            "repeat 2 { x: 1..2, y: 1..2 }; require sum(x * y) <= 3",
            4,
            5,
        ),
    ] {
        let (inputs, cell) = (described(input), Some(999));
        let space = inputs.enumerate(
            Bound {
                numbers,
                cell,
                size: None,
            },
            &NO_CAPS,
            u128::MAX,
        );
        assert_eq!((space.count, space.is_complete), (wanted, true), "{input}");
    }
}
