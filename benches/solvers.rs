//! Times each kernel of `core`, `reference` and plain C++ on the same cases.
//!
//! An id is `PROBLEM-SET/SOLVER`, such as `blizzard-max/avx512`. The sets are `max` and `tiny`, and
//! the solvers are the supported kernels, `reference` and `cpp`. A described problem has only `max`,
//! with `core` and `reference`. One iteration solves a whole set.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use sharkfuzz_core::Kernel;
use sharkfuzz_problems::{Case, Rng, Scale, State};

const TINY_CASES: usize = 8192;
const DESCRIBED_CASES: usize = 64;

type Play<C> = fn(&C, Kernel, Option<&mut dyn FnMut(State<'_>)>) -> <C as Case>::Answer;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .configure_from_args();
    // Each `max` set has thousands of rounds, more than a branch predictor can learn.
    bench(
        &mut criterion,
        64,
        sharkfuzz_core::middle_school::play,
        sharkfuzz_reference::middle_school::solve,
    );
    bench(
        &mut criterion,
        64,
        sharkfuzz_core::blizzard::play,
        sharkfuzz_reference::blizzard::solve,
    );
    bench(
        &mut criterion,
        6,
        sharkfuzz_core::firestorm::play,
        sharkfuzz_reference::firestorm::solve,
    );
    for workload in sharkfuzz::bench::workloads(DESCRIBED_CASES) {
        assert_eq!(workload.core(), workload.reference(), "{}", workload.name);
        let mut group = criterion.benchmark_group(format!("{}-max", workload.name));
        group.sampling_mode(SamplingMode::Flat);
        group.throughput(Throughput::Elements(DESCRIBED_CASES as u64));
        group.bench_function("core", |bencher| bencher.iter(|| workload.core()));
        group.bench_function("reference", |bencher| bencher.iter(|| workload.reference()));
    }
    criterion.final_summary();
}

fn bench<C: Case>(
    criterion: &mut Criterion,
    max_cases: usize,
    play: Play<C>,
    reference: fn(&C) -> C::Answer,
) {
    let rng = &mut Rng::new(1, 0);
    let max: Vec<C> = (0..max_cases).map(|_| C::busiest(rng)).collect();
    let tiny: Vec<C> = (0..TINY_CASES)
        .map(|_| {
            let dims = Scale::Tiny.dims::<C>(rng);
            (C::SHAPES[rng.below(C::SHAPES.len())].draw)(rng, dims)
        })
        .collect();
    let baseline = compile(&C::NAME.replace('-', "_"));

    for (set, cases) in [("max", max), ("tiny", tiny)] {
        let name = format!("{}-{set}", C::NAME);
        let expected = answers(&cases, reference);
        let mut group = criterion.benchmark_group(&name);
        group.sampling_mode(SamplingMode::Flat);
        group.throughput(Throughput::Elements(cases.len() as u64));

        for kernel in Kernel::supported() {
            let solve = |case: &C| play(case, kernel, None);
            assert!(
                answers(&cases, solve) == expected,
                "{name}: {} is wrong",
                kernel.name()
            );
            group.bench_function(kernel.name(), |bencher| {
                bencher.iter(|| solve_all(&cases, solve))
            });
        }
        group.bench_function("reference", |bencher| {
            bencher.iter(|| solve_all(&cases, reference))
        });

        if let Some(program) = &baseline {
            let input = program.with_extension(format!("{set}.in"));
            let text: String = cases.iter().map(C::to_string).collect();
            fs::write(&input, text).expect("cannot write the baseline's input");
            group.bench_function("cpp", |bencher| {
                bencher.iter_custom(|passes| time(program, &input, passes, &expected))
            });
        }
    }
}

fn solve_all<C: Case>(cases: &[C], solve: impl Fn(&C) -> C::Answer) {
    for case in cases {
        black_box(solve(black_box(case)));
    }
}

fn answers<C: Case>(cases: &[C], solve: impl Fn(&C) -> C::Answer) -> String {
    cases
        .iter()
        .map(|case| format!("{}\n", solve(case)))
        .collect()
}

/// Builds a baseline with `CXX`. Without a compiler there is none, which is an error in CI.
fn compile(name: &str) -> Option<PathBuf> {
    let source =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/baselines/{name}.cpp"));
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("baseline-{name}"));
    let compiler = std::env::var("CXX").unwrap_or_else(|_| "c++".into());
    let status = Command::new(&compiler)
        .args(["-std=c++17", "-O3", "-o"])
        .args([&program, &source])
        .status();
    match status {
        Ok(status) => {
            assert!(status.success(), "{} does not compile", source.display());
            Some(program)
        }
        Err(error) if error.kind() == ErrorKind::NotFound && std::env::var_os("CI").is_none() => {
            eprintln!("skipped the C++ baseline of {name}: {compiler} is not installed");
            None
        }
        Err(error) => panic!("cannot run {compiler}: {error}"),
    }
}

/// The baseline's own measure of its solving, without its start, reading and printing.
fn time(program: &Path, input: &Path, passes: u64, expected: &str) -> Duration {
    let output = Command::new(program)
        .args(["--time", &passes.to_string()])
        .stdin(File::open(input).expect("cannot open the baseline's input"))
        .output()
        .expect("cannot run the baseline");
    let nanoseconds = String::from_utf8_lossy(&output.stdout)
        .strip_prefix(expected)
        .and_then(|rest| rest.trim().parse().ok())
        .unwrap_or_else(|| panic!("{} is wrong on {}", program.display(), input.display()));
    Duration::from_nanos(nanoseconds)
}
