use std::collections::BTreeSet;

use super::*;

const MAX: Magnitude = Magnitude::Aimed(Aim::MAX);

#[test]
fn generated_cases_and_their_shrinking_steps_read_back() {
    let mut rng = Rng::new(1, 1);
    for input in INPUTS {
        let (description, inputs) = (described(input), described(input));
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
    let longest = |case: Instance| numbers(&case).iter().map(Vec::len).max().unwrap();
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
    let edges = |case: Instance| {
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
fn a_name_in_several_branches_is_each_branch_s_own_and_a_cap_holds_for_all() {
    let description =
        described("either { 1, x: 1..9, y: x } or { 2, x: 0..9, y: -x } or { 3, x[1..9]: 7 }");
    let caps = description.caps(&[("x".to_owned(), 1)]).unwrap();
    let bound = Bound {
        numbers: 9,
        ..Bound::default()
    };
    let space = description.enumerate(bound, &caps, 99);
    let all = Vec::from_iter((0..space.count as u64).filter_map(&space.get));
    let texts = Vec::from_iter(all.iter().map(Instance::text));
    assert_eq!(texts, ["3 7\n", "1 1 1\n", "2 0 0\n", "2 1 -1\n"]);
    assert!(
        all[0]
            .field("x")
            .is_err_and(|it| it.starts_with("several branches"))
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
        let description = described(input).with_most_steps(100_000);
        let diagnostic = description
            .generate(&mut Rng::new(0, 0), Magnitude::Tiny, &Caps::default())
            .err()
            .unwrap();
        let error = diagnostic.to_string();
        assert!(
            error.starts_with(&format!("p.toml:{place}: found no legal input"))
                && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_rule_on_some_fields_leaves_the_others_at_their_greatest() {
    let inputs = described("N: 1..50; repeat N { x: 1..99, w: 1..1000 }; require distinct(x)");
    let greatest = Magnitude::Aimed(inputs.limit_cases()[0]);
    for case in cases(&inputs, greatest).take(5) {
        assert_eq!(case.field("w").unwrap().numbers().unwrap().0, [1000; 50]);
    }
}
