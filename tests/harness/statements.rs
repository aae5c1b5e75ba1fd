//! The built-in problems against what is known apart from them.

use std::io::Write;
use std::path::Path;

use crate::problems;
use crate::support::{Desk, has_tool, in_checkout};

#[test]
fn both_solvers_give_the_answers_of_the_official_samples() {
    // They are the judge's, so they are not in the repository.
    let Ok(samples) = std::env::var("SHARKFUZZ_SAMPLES") else {
        let skipped = "skipped: SHARKFUZZ_SAMPLES names no folder of official samples";
        return writeln!(std::io::stderr(), "{skipped}").unwrap();
    };
    for problem in problems() {
        let folder = Path::new(&samples).join(problem.id.to_string());
        let folder = folder.canonicalize().unwrap();
        for solver in ["core", "reference"] {
            let replay = format!("replay '{}' --solver {solver}", folder.display());
            let run = Desk::new().report(&replay, 0);
            assert_eq!(run["problem"], problem.name);
            assert!(run["cases"].as_u64() >= Some(2));
        }
    }
}

/// The constraints once more, in a form that shares nothing with the descriptions.
#[test]
fn generated_inputs_meet_the_statements() {
    if !has_tool("python3") {
        return;
    }
    for problem in problems().iter().filter(|it| it.is_described) {
        let (desk, name) = (Desk::new(), &problem.name);
        for (profile, count) in [("mixed", 60), ("max", 2)] {
            let options = format!("--seed 1 --profile {profile} --count {count} --out {profile}");
            desk.run(&format!("gen {name} {options}")).success();
        }
        snapbox::cmd::Command::new("python3")
            .arg(in_checkout("tests/fixtures/statements.py"))
            .arg(name)
            .args(["mixed", "max"].map(|it| desk.path(it)))
            .assert()
            .success()
            .stdout_eq("62 legal inputs\n");
    }
}
