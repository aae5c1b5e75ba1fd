//! How many lists of `i32` sharkfuzz and proptest compare in a second, each on one thread.
//!
//! proptest's lists have the same mean length as those that sharkfuzz has just drawn.

use std::hint::black_box;
use std::process::Command;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;
use std::{env, process};

use proptest::prelude::{any, prop_assert_eq};
use proptest::test_runner::{Config, TestRunner};
use sharkfuzz::Differential;

const CASES: usize = if cfg!(debug_assertions) {
    50_000
} else {
    2_000_000
};
const ROUNDS: usize = 5;

static ITEMS: AtomicUsize = AtomicUsize::new(0);

fn forward(list: &[i32]) -> i64 {
    black_box(list).iter().map(|&it| i64::from(it)).sum()
}

fn backward(list: &[i32]) -> i64 {
    ITEMS.store(ITEMS.load(Relaxed) + list.len(), Relaxed);
    black_box(list).iter().rev().map(|&it| i64::from(it)).sum()
}

/// The mean length of the lists since the last call.
fn mean_length() -> f64 {
    ITEMS.swap(0, Relaxed) as f64 / CASES as f64
}

fn main() {
    if env::args().len() > 1 {
        let pair = Differential::of::<Vec<i32>>("sum").reference(|it| forward(it));
        pair.subject(|it| backward(it)).main();
        eprint!("{}", mean_length());
        process::exit(0);
    }
    println!("| sharkfuzz | Mean length | proptest | Mean length | Ratio |");
    println!("| --- | --- | --- | --- | --- |");
    for seed in 0..ROUNDS {
        let arguments = format!("stress --jobs 1 --no-corpus --cases {CASES} --seed {seed}");
        let (mut command, started) = (Command::new(env::current_exe().unwrap()), Instant::now());
        let output = command.args(arguments.split(' ')).output().unwrap();
        let ours = CASES as f64 / started.elapsed().as_secs_f64();
        assert!(output.stdout.starts_with(b"sum passes ("));
        let length: f64 = String::from_utf8(output.stderr).unwrap().parse().unwrap();

        let lists = proptest::collection::vec(any::<i32>(), 0..=(2.0 * length) as usize);
        let config = Config {
            failure_persistence: None,
            ..Config::with_cases(CASES as u32)
        };
        let (mut runner, started) = (TestRunner::new(config), Instant::now());
        let compare = |list: Vec<i32>| {
            prop_assert_eq!(forward(&list), backward(&list));
            Ok(())
        };
        runner.run(&lists, compare).unwrap();
        let theirs = CASES as f64 / started.elapsed().as_secs_f64();
        let (their_length, ratio) = (mean_length(), ours / theirs);
        println!("| {ours:.0} | {length:.1} | {theirs:.0} | {their_length:.1} | {ratio:.2} |");
    }
}
