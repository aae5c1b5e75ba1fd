//! The sizes and values that the default profile of a description comes to.

use sharkfuzz_describe::{Caps, Description};

use super::Inputs;
use super::described::Described;
use crate::case::Case;
use crate::schedule::lane::Lane;

pub(crate) fn inputs(description: &str) -> Inputs {
    Described::new(
        Description::new("p", description).unwrap(),
        Caps::default(),
        None,
    )
    .into()
}

fn numbers(case: &Case) -> Vec<Vec<i128>> {
    let line = |line: &str| {
        line.split_whitespace()
            .filter_map(|token| token.parse().ok())
            .collect()
    };
    case.text().lines().map(line).collect()
}

/// The measures of the cases at the limits that the default profile starts with.
fn early_limits(input: &str) -> Vec<Vec<u64>> {
    let inputs = inputs(input);
    let cases = inputs.block_of("mixed", 1, 0, |it| it == Lane::Limits);
    cases.map(|it| inputs.measure(&it.unwrap())).collect()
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
            "T: 1..900; repeat T { N: 3..900; a[N]: 0 }; require sum(N) <= 900",
            &[[1, 900], [300, 3]],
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
fn the_first_case_at_the_limits_has_one_query_wherever_their_count_stands() {
    let input = "N: 1..800, Q: 1..900; repeat Q { M: 1..N, v[M]: 0 }; require sum(M) <= 900";
    assert_eq!(early_limits(input)[0][..3], [800, 1, 800]);
}

#[test]
fn a_length_that_another_length_bounds_has_that_limit() {
    for (input, limit) in [
        ("S[1..20]: 'ab'; T[1..len(S)]: 'ab'", 20),
        ("N: 1..5; repeat N { a[7]: 0..9 }; T[1..len(a)]: 'ab'", 35),
        ("repeat 9 { S[1..6]: 'ab'; T[1..count(S, 'a')]: 'ab' }", 6),
    ] {
        let inputs = inputs(input);
        let length = inputs.measures().iter().find(|it| it.name == "len(T)");
        assert_eq!(length.unwrap().limit, Some(limit), "{input}");
    }
}

#[test]
fn the_first_cases_count_up_from_the_least_and_hold_special_values() {
    let inputs = inputs("n: 2..1e13");
    let first = inputs.block("mixed", 1, 0).take(24);
    let first = Vec::from_iter(first.map(|it| numbers(&it.unwrap())[0][0]));
    let (top, prime): (i128, i128) = (10i128.pow(13), 3_162_277);
    for wanted in [2, 3, 4, 5, top, 9_999_999_999_971, prime * prime, 1 << 43] {
        assert!(first.contains(&wanted), "{wanted} in {first:?}");
    }
}

#[test]
fn the_least_lanes_keep_their_values_small_wherever_the_bounds_lie() {
    let inputs = inputs("N: 1..1e5, K: 1e9..1e18; a[N]: -1e18..1e18");
    for case in inputs.block_of("mixed", 1, 3, |it| it == Lane::Least) {
        let lines = numbers(&case.unwrap());
        assert!(lines[0][0] <= 10 && lines[0][1] <= 1_000_000_030);
        assert!(lines[1].iter().all(|it| it.abs() <= 30), "{lines:?}");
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

#[test]
fn a_sum_of_products_is_used_up_by_square_grids_and_by_narrow_ones() {
    let input = "T: 1..1000; repeat T { N: 1..1e5, M: 1..1e5; repeat N { row[M]: '#.' } }
        require sum(N * M) <= 250000";
    let inputs = inputs(input);
    let cases = (0..2).flat_map(|seed| inputs.block("mixed", seed, 0));
    let cases: Vec<_> = cases.map(|it| numbers(&it.unwrap())).collect();
    let total = |lines: &[Vec<i128>]| {
        let sizes = lines.iter().filter(|it| it.len() == 2);
        sizes.map(|it| it[0] * it[1]).sum::<i128>()
    };
    assert!(cases.iter().all(|it| total(it) <= 250_000));
    assert!(
        cases
            .iter()
            .any(|it| it[0] == [1000] && total(it) > 240_000)
    );
    for sizes in [[500, 500], [100_000, 2]] {
        assert!(cases.iter().any(|it| it[1] == sizes), "{sizes:?}");
    }
    assert!(
        inputs
            .block("max", 1, 0)
            .take(6)
            .all(|it| numbers(&it.unwrap())[0] == [1000])
    );
    assert_eq!(inputs.generator.unwrap().remark(), None);
}
