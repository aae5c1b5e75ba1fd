//! Whether sharkfuzz and proptest tell eight crates from their models in 10 s, each on one thread and on
//! the same types. `scripts/bench-typed` runs this with the buggy versions, and with the mended ones.

mod pairs;

use std::fmt::Debug;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs};

use proptest::prelude::{any, prop_assert_eq};
use proptest::test_runner::{Config, TestRunner};
use serde::{Serialize, de::DeserializeOwned};
use sharkfuzz::Differential;

const TIME: Duration = Duration::from_secs(10);

/// Runs a tool. It gives exit code 1 for a finding.
pub type Runner = Box<dyn FnOnce(&str) -> ExitCode>;

fn pair<T, O: PartialEq + Debug + 'static>(
    reference: impl Fn(&T) -> O + Send + Sync + 'static,
    subject: impl Fn(&T) -> O + Send + Sync + 'static,
) -> Runner
where
    T: for<'a> arbitrary::Arbitrary<'a> + proptest::arbitrary::Arbitrary,
    T: Serialize + DeserializeOwned + 'static,
{
    Box::new(move |tool| {
        if tool == "sharkfuzz" {
            let pair = Differential::of::<T>("pair").reference(reference);
            return pair.subject(subject).main();
        }
        let started = Instant::now();
        while started.elapsed() < TIME {
            let config = Config {
                failure_persistence: None,
                ..Config::default()
            };
            let result = TestRunner::new(config).run(&any::<T>(), |it| {
                prop_assert_eq!(reference(&it), subject(&it));
                Ok(())
            });
            if result.is_err() {
                return ExitCode::FAILURE;
            }
        }
        ExitCode::SUCCESS
    })
}

fn trial(name: &str, tool: &str) -> String {
    let corpus = env::temp_dir().join(format!("crates-{}", std::process::id()));
    let (mut command, started) = (Command::new(env::current_exe().unwrap()), Instant::now());
    command.env("TRIAL", format!("{tool} {name}"));
    let arguments = format!("stress --first --jobs 1 --time {} --corpus", TIME.as_secs());
    let output = command
        .args(arguments.split(' '))
        .arg(&corpus)
        .output()
        .unwrap();
    _ = fs::remove_dir_all(corpus);
    match output.status.code() {
        Some(0) => "nothing".to_owned(),
        Some(1) => {
            eprint!("{}", String::from_utf8_lossy(&output.stdout));
            format!("found in {:.2} s", started.elapsed().as_secs_f64())
        }
        _ => format!("ended with {}", output.status),
    }
}

fn main() -> ExitCode {
    if let Ok(trial) = env::var("TRIAL") {
        let (tool, name) = trial.split_once(' ').unwrap();
        return pairs::ALL.iter().find(|it| it.0 == name).unwrap().1()(tool);
    }
    println!("| Crate | sharkfuzz | proptest |\n| --- | --- | --- |");
    for (name, _) in pairs::ALL {
        let [ours, theirs] = ["sharkfuzz", "proptest"].map(|tool| trial(name, tool));
        println!("| {name} | {ours} | {theirs} |");
    }
    ExitCode::SUCCESS
}
