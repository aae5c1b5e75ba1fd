//! A helper at fault is named, and the subject is not blamed.

use super::SMALLEST;
use super::{RIGHT, assert_says, desk, found};

/// A checker that accepts the greatest number with either sign.
const CHECKER: &str = "\
import sys
case, actual, expected = (open(name).read() for name in sys.argv[1:])
assert len(case.splitlines()) == 2
sys.exit(0 if actual.strip('-') == expected.strip('-') else 1)
";

#[test]
fn a_right_program_that_crashes_is_shown_with_its_input() {
    let Some(desk) = desk() else { return };
    desk.write("brute.py", "input()\nprint(input().split()[99])\n");
    let words =
        ["the right program brute.py failed with IndexError at line 2 on this input:\n    "];
    assert_says(
        &desk,
        "stress greatest.toml right.py --ref brute.py --seed 1 --cases 200",
        2,
        &words,
    );
    assert!(!desk.path("corpus").exists());
}

#[test]
fn a_generator_at_fault_is_shown_with_its_seed() {
    let Some(desk) = desk() else { return };
    for (generator, words) in [
        (
            "print(1 // 0)",
            "the generator bad.py failed with ZeroDivisionError at line 1 for seed 1",
        ),
        (
            "print(2); print(5)",
            "the generator bad.py printed an illegal input for seed 1:\n    2\n    5\nthe validator valid.py rejects it",
        ),
        (
            "print(1); print(5)",
            "the generator bad.py printed the same input for 48 seeds",
        ),
    ] {
        desk.write("bad.py", generator);
        assert_says(
            &desk,
            "stress --gen bad.py --ref right.py --validator valid.py right.py --seed 0 --cases 60 --jobs 1",
            2,
            &[words],
        );
    }
}

#[test]
fn a_validator_that_rejects_everything_ends_the_search() {
    let Some(desk) = desk() else { return };
    desk.write("valid.py", "raise SystemExit('never')");
    assert_says(
        &desk,
        "stress greatest.toml right.py --validator valid.py --cases 1",
        2,
        &["rejected 300 generated inputs in a row", "never"],
    );
}

#[test]
fn a_checker_decides_between_different_outputs() {
    let Some(desk) = desk() else { return };
    desk.write("check.py", CHECKER)
        .write("negated.py", RIGHT.replace("print(", "print(-"))
        .write("more.py", RIGHT.replace("print(", "print(1 + "));
    desk.run("stress greatest.toml negated.py --checker check.py --cases 10")
        .code(0);
    assert_eq!(
        found(&desk.report(
            "stress greatest.toml more.py --checker check.py --seed 1 --cases 1",
            1
        )),
        "1\n0\n"
    );
}

#[test]
fn a_checker_that_fails_is_named() {
    let Some(desk) = desk() else { return };
    desk.write("other.py", "print('x')");
    for (checker, words) in [
        (
            "raise SystemExit(3)",
            "the checker check.py failed with exit code 3",
        ),
        (
            "int('x')",
            "the checker check.py failed with ValueError at line 1 on the output `x`",
        ),
        (
            "raise SystemExit(1)",
            "the checker check.py rejects the right program's own output",
        ),
    ] {
        desk.write("check.py", checker);
        assert_says(
            &desk,
            "stress greatest.toml other.py --checker check.py --cases 1",
            2,
            &[words],
        );
    }
    assert!(!desk.path("corpus").exists());
}

#[test]
fn cases_too_large_for_a_brute_force_run_unchecked_with_advice() {
    let Some(desk) = desk() else { return };
    desk.write(
        "brute.py",
        "import time\ntime.sleep(60 * (int(input()) > 9))\nprint(max(map(int, input().split())))\n",
    );
    let words = [
        "answers compared up to N = 9, where brute.py gets too slow; up to N = 50 only crashes",
        "the right program brute.py is too slow",
        "--max N=..., or raise --timeout",
    ];
    assert_says(
        &desk,
        "stress greatest.toml right.py --ref brute.py --seed 1 --cases 300",
        0,
        &words,
    );
}

#[test]
fn a_right_program_that_disagrees_with_itself_is_named() {
    let Some(desk) = desk() else { return };
    desk.write("brute.py", "import time\nprint(time.time_ns())\n");
    let words = ["the right program brute.py prints `", "in another on this"];
    assert_says(
        &desk,
        "stress greatest.toml right.py --ref brute.py --seed 1 --cases 200",
        2,
        &words,
    );
}

#[test]
fn a_validator_that_cannot_run_is_not_taken_to_reject() {
    let Some(desk) = desk() else { return };
    desk.write("valid.py", "import no_such_module");
    assert_says(
        &desk,
        "stress --gen gen.py --ref right.py --validator valid.py right.py",
        2,
        &["error: the validator valid.py failed with ModuleNotFoundError"],
    );
}

#[test]
fn an_input_that_nobody_described_reaches_the_program_as_it_was_written() {
    let Some(desk) = desk() else { return };
    let generator = "import sys\nprint(sys.argv[1], '')\nprint('#\\t\\u3000 ')";
    let strict = "assert input().endswith(' ') and input() == '#\\t\\u3000 '\nprint('a\\u00a0b')";
    desk.write("rows.py", generator)
        .write("strict.py", strict)
        .write("plain.py", "print('a b')");
    desk.run("stress --gen rows.py --ref strict.py strict.py --cases 3")
        .code(0);
    // Only ASCII whitespace separates tokens, and the saved entry is read back as it is.
    assert_says(
        &desk,
        "stress --gen rows.py --ref strict.py plain.py --cases 3",
        1,
        &["expected a\\u{a0}b"],
    );
    desk.run("replay --program strict.py").code(0);
    desk.run("replay --program plain.py").code(1);
}

#[test]
fn a_validator_that_will_not_have_trailing_space_gets_the_input_without() {
    let Some(desk) = desk() else { return };
    desk.write("strict.py", "input()\nassert not input().endswith(' ')");
    desk.run("stress --gen ./gen --ref right.py --validator strict.py right.py --cases 3")
        .code(0);
}

#[test]
fn a_checker_that_accepts_nonsense_gives_no_pass() {
    let Some(desk) = desk() else { return };
    desk.write("prints.py", "print('WA')")
        .write("a.in", SMALLEST);
    for command in [
        "stress greatest.toml wrong.py --cases 50",
        "replay a.in --problem greatest.toml --program wrong.py",
    ] {
        assert_says(
            &desk,
            &format!("{command} --checker prints.py"),
            2,
            &["the checker prints.py accepts even"],
        );
    }
}

#[test]
fn a_stored_input_that_nothing_checks_is_named() {
    let Some(desk) = desk() else { return };
    desk.write(
        "p.toml",
        "format = 1\nreference = 'right.py'\ngenerator = 'gen'",
    )
    .write("corpus/p/old.in", "3\n1 2 3 4\n");
    let words = ["nothing shows that corpus/p/old.in is a legal input"];
    let stress = "stress p.toml wrong.py --first --jobs 1 --seed 1 --cases 200";
    assert_says(&desk, stress, 1, &words);
    std::fs::remove_dir_all(desk.path("corpus")).unwrap();
    desk.write("corpus/p/old.in", "3\n");
    let words = ["right.py failed with EOFError at line 2 on corpus/p/old.in"];
    assert_says(&desk, stress, 2, &words);
}
