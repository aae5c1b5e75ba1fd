//! Inputs that are edited and grown where there is a validator, and no description.

use super::{assert_says, desk, found, printed};
use crate::support::Desk;

/// A folder `p` with one tiny input, this validator and this right program.
fn folder(input: &str, validator: &str, right: &str) -> Option<Desk> {
    let desk = desk()?;
    desk.write("p/1.in", input).write("p/correct.py", right);
    desk.write(
        "p/validator.py",
        format!("import sys\nrows = [list(map(int, it.split())) for it in sys.stdin]\n{validator}"),
    );
    Some(desk)
}

const LIST: &str =
    "[n], a = rows\nassert 1 <= n == len(a) <= 3 * 10**3 and 1 <= min(a) <= max(a) <= 10**9\n";

#[test]
fn sizes_and_values_grow_to_the_limits_of_the_validator() {
    let Some(desk) = folder("2\n1 2\n", LIST, "print(0)") else {
        return;
    };
    desk.write(
        "far.py",
        "print(int(input() == '3000' and '1000000000' in input()))",
    );
    let report = desk.report("stress p far.py --seed 1 --cases 64 --first --time 1m", 1);
    assert!(found(&report).starts_with("3000\n"));
}

#[test]
fn a_tree_grows_with_its_labels() {
    let tree = "[n], *edges = rows\nassert 2 <= n == len(edges) + 1 <= 500\ngroup = list(range(n + 1))\n\
                for u, v in edges:\n  assert 1 <= min(u, v) and group[u] != group[v]\n  \
                group = [group[u] if it == group[v] else it for it in group]\n";
    let Some(desk) = folder("3\n1 2\n1 3\n", tree, "print(0)") else {
        return;
    };
    desk.run("gen p --profile max --seed 1 --count 4 --out g")
        .code(0);
    desk.run("validate p g").code(0);
    let inputs = ["1", "2", "3", "4"].map(|it| desk.read(&format!("g/{it}.in")));
    assert!(inputs.iter().all(|it| it.starts_with("500\n")));
}

/// The texts of 32 inputs that are grown from this one.
fn grown(input: &str, validator: &str) -> Option<[String; 32]> {
    let desk = folder(input, validator, "print(0)")?;
    desk.run("gen p --profile max --seed 1 --count 32 --out g")
        .code(0);
    Some(std::array::from_fn(|it| {
        desk.read(&format!("g/{:02}.in", it + 1))
    }))
}

#[test]
fn one_of_several_tests_grows() {
    let tests = "[t], *rest = rows\nassert 1 <= t <= 5 and len(rest) == 2 * t\n\
                 for [n], a in zip(rest[::2], rest[1::2]):\n  assert 1 <= n == len(a) <= 700\n";
    if let Some(inputs) = grown("3\n2\n7 8\n3\n7 9 8\n4\n9 9 7 8\n", tests) {
        assert!(inputs.iter().any(|it| it.starts_with("1\n700\n")));
    }
}

#[test]
fn a_size_grows_though_another_fits_the_sample_by_chance() {
    let labels = "[n, m], a = rows\nassert n <= 100 and 1 <= m == len(a) <= 2000\n\
                  assert 1 <= min(a) <= max(a) <= n\n";
    // The sample's list also fits `n - 1`, and its labels also fit `m`.
    if let Some(inputs) = grown("5 4\n1 2 3 1\n", labels) {
        let is_longest = |it: &&String| it.split_whitespace().nth(1) == Some("2000");
        assert!(inputs.iter().filter(is_longest).count() > 24);
    }
}

#[test]
fn a_validator_that_checks_only_the_form_lets_no_number_leave_the_known_range() {
    let Some(desk) = folder(
        "3\n1 5 20\n",
        "[n], a = rows\nassert n == len(a)\n",
        "print(0)",
    ) else {
        return;
    };
    desk.write(
        "range.py",
        "import sys\nprint(int(any(not 0 <= int(it) <= 20 for it in sys.stdin.read().split())))",
    );
    let report = desk.report("stress p range.py --seed 1 --cases 600", 0);
    assert!(report["reach"]["distinct_inputs"].as_u64().unwrap() > 300);
}

#[test]
fn an_edited_input_on_which_the_right_program_crashes_is_left_out() {
    let right = "assert input() == '2'\nprint(0)";
    let Some(desk) = folder("2\n1 2\n", LIST, right) else {
        return;
    };
    assert_says(
        &desk,
        "stress p p/correct.py --seed 1 --cases 100",
        0,
        &["so they were left out", "AssertionError"],
    );
}

#[test]
fn the_same_seed_gives_the_same_edits_for_any_number_of_jobs() {
    let Some(desk) = folder("2\n1 2\n", LIST, "print(0)") else {
        return;
    };
    desk.write(
        "odd.py",
        "print(int(input() == '7' and sum(map(int, input().split())) % 3 == 1))",
    );
    let run = |jobs| {
        desk.report(
            &format!("stress p odd.py --seed 3 --cases 600 --no-corpus -j {jobs}"),
            1,
        )
    };
    let (one, three) = (run(1), run(3));
    assert_eq!(
        (&one["reach"], &one["findings"]),
        (&three["reach"], &three["findings"])
    );
}

#[test]
fn a_folder_with_no_input_or_no_right_program_says_so() {
    let Some(desk) = desk() else { return };
    desk.write("p/metadata.yaml", "outputOnly: true\n")
        .write("p/correct.py", "print('Hello')");
    assert!(printed(&desk, "stress p p/correct.py", 0).starts_with("p/correct.py passes ("));
    desk.write("bye.py", "print('Bye')");
    assert_says(&desk, "stress p bye.py", 1, &["Wrong answer"]);
    desk.write("q/generator.py", "print(1)");
    assert_says(&desk, "stress q bye.py", 2, &["--ref", "--no-ref"]);
}
