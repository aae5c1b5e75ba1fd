//! The problem files of the other nine shark problems.

use std::io::Write;
use std::path::PathBuf;

use crate::found;
use crate::support::{Desk, has_tool, in_checkout};

/// The judge's number, the file, and how many official samples there are.
const PROBLEMS: [(u32, &str, usize); 9] = [
    (16236, "examples/problems/baby-shark", 6),
    (17143, "examples/problems/fishing-king", 4),
    (20057, "examples/problems/tornado", 6),
    (19236, "tests/fixtures/custom/sharks/teenage-shark.toml", 4),
    (19237, "tests/fixtures/custom/sharks/adult-shark.toml", 4),
    (20056, "tests/fixtures/custom/sharks/fireball.toml", 4),
    (
        21608,
        "tests/fixtures/custom/sharks/elementary-school.toml",
        2,
    ),
    (21610, "tests/fixtures/custom/sharks/rain-dance.toml", 3),
    (23290, "tests/fixtures/custom/sharks/duplication.toml", 8),
];

fn has_tools() -> bool {
    has_tool("python3") && has_tool("g++")
}

fn quoted(path: &str) -> String {
    shlex::try_quote(path).unwrap().into_owned()
}

#[test]
fn the_official_samples_are_legal_and_the_examples_solve_them() {
    // They are the judge's, so they are not in the repository.
    let Some(samples) = std::env::var_os("SHARKFUZZ_SAMPLES")
        .map(PathBuf::from)
        .filter(|folder| folder.is_dir())
    else {
        return writeln!(
            std::io::stderr(),
            "skipped: SHARKFUZZ_SAMPLES names no folder of official samples"
        )
        .unwrap();
    };
    let (true, desk) = (has_tools(), Desk::new()) else {
        return;
    };
    for (id, problem, count) in PROBLEMS {
        let folder = samples.join(id.to_string()).canonicalize().unwrap();
        let inputs: Vec<String> = (1..=count)
            .map(|number| quoted(&format!("{}/{number}.in", folder.display())))
            .collect();
        let arguments = format!("{} {}", quoted(&in_checkout(problem)), inputs.join(" "));
        desk.run(&format!("validate {arguments}")).code(0);
        if problem.starts_with("examples") {
            let answer =
                |number| std::fs::read_to_string(folder.join(format!("{number}.out"))).unwrap();
            desk.run(&format!("solve {arguments}"))
                .code(0)
                .stdout_eq((1..=count).map(answer).collect::<String>());
        }
    }
}

/// The constraints once more, in a form that shares nothing with the problem files.
#[test]
fn generated_inputs_meet_the_statements() {
    let (true, desk) = (has_tools(), Desk::new()) else {
        return;
    };
    let statements = in_checkout("tests/fixtures/custom/sharks/statements.py");
    for (id, problem, _) in PROBLEMS {
        // As the right program it fails on an illegal input, and else prints nothing.
        desk.write(
            &format!("{id}.py"),
            format!("import runpy\nrunpy.run_path({statements:?})['check']({id})\n"),
        );
        for (profile, count) in [("mixed", 40), ("max", 1)] {
            let problem = quoted(&in_checkout(problem));
            desk.run(&format!("gen {problem} --ref {id}.py --seed 1 --profile {profile} --count {count} --out {id}")).code(0);
        }
    }
}

/// Each expected input is smallest by its count of numbers, then by their sum, which is pinned
/// since a mirror image does as well.
#[test]
fn each_wrong_example_shrinks_to_its_smallest_input() {
    let (true, desk) = (has_tools(), Desk::new()) else {
        return;
    };
    for (name, wrong, smallest) in [
        ("baby-shark", "wrong.cpp", "2\n1 2\n2 9\n"),
        ("fishing-king", "wrong.py", "2 2 1\n1 1 1 3 1\n"),
        ("tornado", "wrong.py", "3\n0 0 1\n0 0 0\n0 0 0\n"),
    ] {
        let size = |input: &str| {
            input.split_whitespace().fold((0, 0), |(count, sum), word| {
                (count + 1, sum + word.parse::<u32>().unwrap())
            })
        };
        let folder = quoted(&in_checkout(&format!("examples/problems/{name}")));
        for seed in 1..=2 {
            let report = desk.report(&format!("stress {folder} {folder}/{wrong} --seed {seed} --cases 2000 --first --no-corpus"), 1);
            assert_eq!(size(found(&report)), size(smallest), "{}", found(&report));
        }
    }
}
