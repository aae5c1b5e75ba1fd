//! How often sharkfuzz, proptest and bolero reach the least value of each task, and in how many calls.
//!
//! Each trial is a process of its own, in which one tool searches until its first failure and shrinks
//! that. The arguments, if any, are the names of the tasks to run.

mod tasks;

use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{env, fs};

use arbitrary::Arbitrary;
use bolero::generator::TypeGenerator;
use proptest::prelude::{Strategy, TestCaseError};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde::{Serialize, de::DeserializeOwned};
use sharkfuzz::Differential;

const TOOLS: [&str; 3] = ["sharkfuzz", "proptest", "bolero"];
const SEEDS: u64 = 100;
/// Each tool may try this many inputs to find a failure. It is the default of `test()`.
const CASES: u32 = 10_000;

type Test<T> = Arc<dyn Fn(&T) -> bool + Send + Sync>;

/// Runs one tool with one seed, and prints what `trial` reads.
pub type Runner = Box<dyn Fn(&str, u64)>;

pub struct Task<S: Strategy> {
    strategy: S,
    is_legal: Test<S::Value>,
    holds: Test<S::Value>,
}

/// What a tool has asked so far.
#[derive(Default)]
struct Calls {
    /// How many calls have come after the first that failed.
    shrinking: u64,
    /// Whether the last value that failed is the least, and its `Debug`.
    last: Option<(bool, String)>,
}

impl<T, S: Strategy<Value = T> + 'static> Task<S>
where
    T: for<'a> Arbitrary<'a> + TypeGenerator + Serialize + DeserializeOwned + Debug,
    T: panic::RefUnwindSafe,
{
    fn of(strategy: impl Fn() -> S, holds: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        Self {
            strategy: strategy(),
            is_legal: Arc::new(|_| true),
            holds: Arc::new(holds),
        }
    }

    fn assume(self, is_legal: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        let is_legal = Arc::new(is_legal);
        Self { is_legal, ..self }
    }

    fn least(self, is_least: impl Fn(&T) -> bool + Send + Sync + 'static) -> Runner {
        let calls = Arc::new(Mutex::new(Calls::default()));
        let (seen, holds) = (Arc::clone(&calls), Arc::clone(&self.holds));
        let counted: Test<T> = Arc::new(move |value| {
            let (holds, mut seen) = (holds(value), seen.lock().unwrap());
            seen.shrinking += u64::from(seen.last.is_some());
            if !holds {
                seen.last = Some((is_least(value), format!("{value:?}")));
            }
            holds
        });
        Box::new(move |tool, seed| {
            _ = panic::catch_unwind(AssertUnwindSafe(|| self.run(tool, seed, counted.clone())));
            let Calls { shrinking, last } = &*calls.lock().unwrap();
            if let Some((is_least, value)) = last {
                println!("\nresult {is_least} {shrinking} {value}");
            }
        })
    }

    fn run(&self, tool: &str, seed: u64, holds: Test<T>) {
        let is_legal = Arc::clone(&self.is_legal);
        if tool == "sharkfuzz" {
            let pair = Differential::of::<T>("task").assume(move |it| is_legal(it));
            pair.reference(|_| true).subject(move |it| holds(it)).main();
        } else if tool == "proptest" {
            let config = Config {
                cases: CASES,
                max_global_rejects: 100 * CASES,
                failure_persistence: None,
                rng_seed: RngSeed::Fixed(seed),
                ..Config::default()
            };
            _ = TestRunner::new(config).run(&self.strategy, |it| match is_legal(&it) {
                true if holds(&it) => Ok(()),
                true => Err(TestCaseError::fail("")),
                false => Err(TestCaseError::reject("")),
            });
        } else {
            // The seed of bolero fixes a single input, so its searches are left to chance.
            let test = AssertUnwindSafe(|it: &T| !is_legal(it) || holds(it));
            let target = bolero::check!().with_type::<T>();
            target
                .with_iterations(CASES as usize)
                .for_each(move |it| (*test)(it));
        }
    }
}

/// Whether the tool has reached the least value, and its calls, if it has found a failure at all.
fn trial(task: &str, tool: &str, seed: u64) -> Option<(bool, u64)> {
    let corpus = env::temp_dir().join(format!("shrinking-{}", std::process::id()));
    let mut command = Command::new(env::current_exe().unwrap());
    command.env("TRIAL", format!("{tool} {seed} {task}"));
    if tool == "sharkfuzz" {
        let arguments = format!("stress --first --jobs 1 --cases {CASES} --seed {seed} --corpus");
        command.args(arguments.split(' ')).arg(&corpus);
    }
    let output = String::from_utf8(command.output().unwrap().stdout).unwrap();
    _ = fs::remove_dir_all(corpus);
    let mut words = output.split_once("\nresult ")?.1.trim_end().splitn(3, ' ');
    let result = (words.next()? == "true", words.next()?.parse().ok()?);
    if tool == "sharkfuzz" && !result.0 {
        eprintln!("{task}, seed {seed}: {}", words.next()?);
    }
    Some(result)
}

fn main() {
    let mut tasks = tasks::all();
    if let Ok(trial) = env::var("TRIAL") {
        let [tool, seed, name] = Vec::from_iter(trial.splitn(3, ' ')).try_into().unwrap();
        let task = tasks.iter().find(|it| it.0 == name).unwrap();
        return task.1(tool, seed.parse().unwrap());
    }
    let wanted = Vec::from_iter(env::args().skip(1));
    tasks.retain(|task| wanted.is_empty() || wanted.iter().any(|it| it == task.0));
    println!(
        "Of {SEEDS} seeds: least / found, and the median of the calls after the first failure.\n"
    );
    println!(
        "| Task | {} |\n| --- | --- | --- | --- |",
        TOOLS.join(" | ")
    );
    for (name, _) in tasks {
        let cells = TOOLS.map(|tool| {
            let mut found = Vec::from_iter((0..SEEDS).filter_map(|seed| trial(name, tool, seed)));
            found.sort_by_key(|it| it.1);
            let least = found.iter().filter(|it| it.0).count();
            let calls = found.get(found.len() / 2).map(|it| format!(", {}", it.1));
            format!("{least} / {}{}", found.len(), calls.unwrap_or_default())
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
}
