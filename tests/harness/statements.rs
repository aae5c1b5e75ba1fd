//! Checks the built-in problems against their official samples and their statements' constraints.

use std::io::Write;
use std::path::Path;

use super::problems;
use crate::support::{Desk, has_tool, in_checkout};

#[test]
fn both_solvers_give_the_answers_of_the_official_samples() {
    // The samples belong to the judge, so they are not in the repository.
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

/// The script states the constraints again, in a form that shares nothing with the descriptions.
#[test]
fn generated_inputs_meet_the_statements() {
    if !has_tool("python3") {
        return;
    }
    for problem in problems().iter().filter(|it| !it.has_kernels) {
        let (desk, name) = (Desk::new(), &problem.name);
        for (profile, count) in [("mixed", 60), ("max", 2)] {
            let options = format!("--seed 1 --profile {profile} --count {count} --out {profile}");
            desk.run(&format!("gen {name} {options}")).success();
        }
        let script = in_checkout("tests/fixtures/statements.py");
        let check = desk.process_of("python3".as_ref(), &format!("'{script}' {name} mixed max"));
        snapbox::cmd::Command::from_std(check)
            .assert()
            .success()
            .stdout_eq("62 legal inputs\n");
    }
}
