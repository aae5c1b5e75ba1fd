use std::collections::BTreeSet;
use std::time::Duration;

use super::*;
use crate::input::allowance::Allowance;
use crate::input::description::style::Aim;
use crate::input::properties::assert_shrinks_legally;
use crate::input::{Cases, Inputs};

const MAX: Magnitude = Magnitude::Aimed(Aim::MAX);

#[test]
fn generated_cases_and_their_shrinking_steps_read_back() {
    let mut rng = Rng::new(1, 1);
    for input in INPUTS {
        let (description, inputs) = (described(input), inputs(input));
        for (magnitude, count, steps) in [
            (Magnitude::Tiny, 20, 8),
            (Magnitude::Small, 20, 8),
            (Magnitude::Medium, 4, 2),
            (Magnitude::Ample, 1, 0),
            (Magnitude::Large, 1, 0),
            (MAX, 1, 0),
        ] {
            for case in cases(&description, magnitude).take(count) {
                assert_shrinks_legally(&inputs, &case, steps, &mut rng);
            }
        }
    }
}

#[test]
fn the_largest_cases_have_their_sizes_at_the_limits() {
    for (input, first_line) in [
        (0, "20 100"),
        (2, "49"),
        (4, "1000"),
        (5, "3000"),
        (7, "3000"),
        (9, "40 780"),
        (10, "1000 2000"),
    ] {
        let description = described(INPUTS[input]);
        for case in cases(&description, MAX).take(3) {
            assert_eq!(
                case.text().lines().next(),
                Some(first_line),
                "{}",
                INPUTS[input]
            );
        }
    }
}

#[test]
fn sizes_that_are_too_much_together_still_give_a_large_case() {
    let description = described("R: 1e3..1e9, C: 1..1e9; repeat R { a[C]: 0 }");
    let mut sizes = cases(&description, Magnitude::Large)
        .map(|case| case.weight().numbers)
        .take(3);
    assert!(sizes.any(|numbers| numbers > 100_000));
}

/// The measures of the cases at the limits that the default profile starts with.
fn early_limits(input: &str) -> Vec<Vec<u64>> {
    let inputs = inputs(input);
    let cases = (0..).zip(inputs.block("mixed", 1, 0));
    let measure = |(_, case): (u64, anyhow::Result<Case>)| {
        let mut values = vec![0; inputs.measures().len()];
        inputs.measure(&case.unwrap(), &mut values);
        values
    };
    cases
        .filter(|it| inputs.is_extreme(it.0))
        .map(measure)
        .collect()
}

#[test]
fn the_default_profile_takes_the_sizes_to_their_limits_early_alone_and_together() {
    for (input, wanted) in [
        (
            "N: 1..900, Q: 1..800; a[N]: 0..9; b[Q]: 0..9",
            &[[900, 800], [900, 1], [1, 800]][..],
        ),
        (
            "N: 2..40, M: N-1..N*(N-1)/2; e[M]: 1..N",
            &[[40, 780], [40, 39]],
        ),
        (
            "R: 1..1000, C: 1..1000/R; repeat R { a[C]: 0 }",
            &[[1000, 1], [1, 1000]],
        ),
        (
            "T: 1..90; repeat T { N: 1..900; a[N]: 0 }; require sum(N) <= 900",
            &[[1, 900], [90, 1]],
        ),
        (
            "s[1..700]: 'ab'; repeat 1..600 { x: 0..9 }",
            &[[700, 600], [700, 1], [1, 600]],
        ),
    ] {
        let reached = early_limits(input);
        for sizes in wanted {
            assert!(
                reached.iter().any(|it| it.starts_with(sizes)),
                "{input}: {sizes:?} in {reached:?}"
            );
        }
    }
}

#[test]
fn the_cases_at_the_limits_come_in_several_styles() {
    let inputs = inputs("N: 1..100; a[N]: 1..1000");
    let lists = inputs
        .block("mixed", 1, 0)
        .map(|it| numbers(&it.unwrap()).remove(1));
    let lists: Vec<_> = lists.filter(|list| list.len() == 100).collect();
    assert!(lists.contains(&vec![1000; 100]) && lists.contains(&vec![1; 100]));
    assert!(lists.iter().any(|list| list.is_sorted_by(|a, b| a < b)));
    assert!(lists.iter().any(|list| list.is_sorted_by(|a, b| a > b)));
}

#[test]
fn sizes_give_way_only_to_the_limit_on_an_input() {
    let description = described("T: 1..100; repeat T { N: 1..1e5; a[N]: 0 }");
    let sizes = |aim: Aim| {
        let tops = description.tops(aim, &Caps::default());
        [tops[0].clamp(1, 100), tops[2].clamp(1, 100_000)]
    };
    let all: Vec<_> = description.limit_cases().into_iter().map(sizes).collect();
    assert!(
        all.contains(&[1, 100_000]) && all.contains(&[100, 1]),
        "{all:?}"
    );
    let [tests, length] = sizes(Aim::MAX);
    assert!((4_800_000..=5_000_000).contains(&(tests * length)));
}

#[test]
fn a_size_has_the_limit_that_its_steps_and_its_sum_allow() {
    let inputs =
        inputs("T: 2..9 step 3; repeat T { N: 1..900; s[1..N]: 'a' }; require sum(N) <= 500");
    let sizes = inputs.measures().iter().filter(|it| it.is_size);
    let limits: Vec<_> = sizes
        .map(|it| (&*it.name, it.limit.unwrap(), it.is_tight))
        .collect();
    assert_eq!(limits[..2], [("T", 8, true), ("N", 500, false)]);
}

#[test]
fn large_cases_make_way_for_small_ones_once_their_time_is_spent() {
    let (inputs, spent) = (
        inputs("N: 1..9000; a[N]: 0..9"),
        Allowance::new(Duration::ZERO, Duration::ZERO, None),
    );
    spent.charge(Duration::from_secs(1));
    let texts = |cases: Cases<'_>| -> Vec<String> {
        cases.take(24).map(|it| it.unwrap().to_string()).collect()
    };
    let (all, spared) = (
        texts(inputs.block("mixed", 1, 0)),
        texts(inputs.block_within("mixed", 1, 0, &spent)),
    );
    assert!(all[16].starts_with("9000\n") && spared[16].len() < 200);
    assert_eq!(all[17..], spared[17..]);
}

#[test]
fn a_rule_that_keeps_cases_small_is_named() {
    for (rule, is_named) in [
        ("count(a, 1) == N / 2", false),
        ("count(a, 1) * 2 == N", true),
    ] {
        let description = described(&format!("N: 2..1e4; a[N]: 0..9; require {rule}"));
        assert_eq!(cases(&description, MAX).take(3).count(), 3);
        let remark = description.remark().unwrap_or_default();
        assert_eq!(remark.contains(rule), is_named, "{remark}");
    }
}

#[test]
fn a_total_goes_to_many_small_tests_or_to_one_large() {
    let description =
        described("T: 1..100; repeat T { N: 1..1000; a[N]: 0..1 }; require sum(N) <= 1000");
    let longest = |case: Case| numbers(&case).iter().map(Vec::len).max().unwrap();
    let longest: Vec<usize> = cases(&description, MAX).take(12).map(longest).collect();
    assert!(
        longest.contains(&901) && longest.iter().any(|&length| length <= 20),
        "{longest:?}"
    );
}

#[test]
fn small_cases_reach_bounds_and_ties() {
    let description = described("N: 1..1e5; a[N]: -1e18..1e18");
    let lists: Vec<Vec<i128>> = cases(&description, Magnitude::Small)
        .take(200)
        .map(|case| numbers(&case).remove(1))
        .collect();
    let share = |holds: &dyn Fn(&[i128]) -> bool| lists.iter().filter(|list| holds(list)).count();
    for bound in [-(10_i128.pow(18)), 0, 10_i128.pow(18)] {
        assert!(share(&|list| list.contains(&bound)) >= 10, "{bound}");
    }
    assert!(share(&|list| list.len() == 1) >= 10);
    assert!(share(&|list| list.len() > 2 && list.iter().all(|&value| value == list[0])) >= 5);
    assert_eq!(share(&|list| list.len() > 10), 0);
}

#[test]
fn every_tiny_tree_is_generated() {
    let description = described("repeat 3 { u: 1..4, v: 1..4 }; require tree(u, v, 1..4)");
    let edges = |case: Case| {
        numbers(&case)
            .into_iter()
            .map(BTreeSet::from_iter)
            .collect::<BTreeSet<_>>()
    };
    let trees: BTreeSet<_> = cases(&description, Magnitude::Tiny)
        .take(400)
        .map(edges)
        .collect();
    assert_eq!(trees.len(), 4 * 4, "Cayley's formula");
}

#[test]
fn caps_hold_for_sizes_values_and_open_lengths() {
    let description = described("N: 3..99 step 2; a[N]: 1..1000; s[1..50]: 'a'");
    let cap = |wanted: &[(&str, i128)]| {
        description.caps(
            &wanted
                .iter()
                .map(|&(name, most)| (name.to_owned(), most))
                .collect::<Vec<_>>(),
        )
    };
    let caps = cap(&[("N", 6), ("a", 1), ("s", 2)]).unwrap();
    let case = description
        .generate(&mut Rng::new(0, 0), MAX, &caps)
        .unwrap();
    assert_eq!(case.text(), "5\n1 1 1 1 1\naa\n");
    assert_eq!(
        cap(&[("N", 2)]).err().unwrap().to_string(),
        "--max N=2: N is at least 3"
    );
    assert_eq!(
        cap(&[("n", 8)]).err().unwrap().to_string(),
        "--max n=8: the problem has no number called n; it has N, a, s"
    );
}

#[test]
fn a_rule_that_needs_a_larger_or_rarer_case_is_still_met() {
    for input in [
        "N: 1..1000; a[N]: 0..1; require sum(a) >= 200",
        "a: 1..1e9, b: 1..1e9; require (a + b) % 500 == 123",
        "repeat 300 { a[300]: 0..1 }",
    ] {
        assert_eq!(cases(&described(input), Magnitude::Tiny).take(3).count(), 3);
    }
}

#[test]
fn what_cannot_be_generated_is_named_at_its_place() {
    for (input, place, cause) in [
        (
            "a: 1..1e9, b: 1..1e9\nrequire a * b == 1000000007 * 3",
            "4:9",
            "`a * b == 1000000007 * 3` does not hold",
        ),
        (
            "a[9]: 1..8\nrequire distinct(a)",
            "4:9",
            "`distinct(a)` does not hold",
        ),
        ("a: 1..5, b: 9..a", "3:10", "leave b no legal value"),
        ("a: 0, b: 1..5 / a", "3:7", "divides by zero"),
        (
            "repeat 10^18 { a: 1 }",
            "3:1",
            "over the limit of 5000000 values",
        ),
    ] {
        let parts = parts(file(input).as_bytes()).unwrap();
        let (mut description, text) = parts.description.unwrap();
        description.most_steps = 100_000;
        let diagnostic = description
            .generate(&mut Rng::new(0, 0), Magnitude::Tiny, &Caps::default())
            .err()
            .unwrap();
        let error = diagnostic.in_text(&text).to_string();
        assert!(
            error.starts_with(&format!("p.toml:{place}: found no legal input"))
                && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn edges_at_the_limits_make_a_path_in_either_direction() {
    let inputs = inputs("N: 1..99; repeat N-1 { u: 1..N, v: 1..N }");
    let cases: Vec<_> = inputs
        .block("mixed", 1, 0)
        .map(|it| numbers(&it.unwrap()))
        .collect();
    for [from, to] in [[0, 1], [1, 0]] {
        let is_path = |lines: &Vec<Vec<i128>>| {
            let is_joined =
                |pair: &[Vec<i128>]| pair[0][to] == pair[1][from] && pair[0][from] != pair[0][to];
            lines.len() == 99 && lines[1..].windows(2).all(is_joined)
        };
        assert!(cases.iter().any(is_path));
    }
}
