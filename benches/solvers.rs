//! Times each kernel of `core`, `reference` and plain C++ on the same cases.
//!
//! An id is `PROBLEM-SET/SOLVER`, such as `blizzard-max/avx512`. The sets are `max` and `tiny`, and
//! the solvers are the supported kernels, `reference` and `cpp`. A problem without kernels has only
//! `max`, with `core` and `reference`. One iteration solves a whole set.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use sharkfuzz_problems::Answer;
use sharkfuzz_reference::Log;
use sharkfuzz_sharks::game::Solvers;
use sharkfuzz_sharks::registry::{Builtin, PROBLEMS};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .configure_from_args();
    for builtin in &PROBLEMS {
        let has_kernels = builtin.game().has_kernels;
        let baseline = has_kernels
            .then(|| compile(&builtin.name.replace('-', "_")))
            .flatten();
        // Each `max` set has thousands of rounds, more than a branch predictor can learn.
        let count = if builtin.name == "firestorm" { 6 } else { 64 };
        bench(&mut criterion, builtin, "max", count, baseline.as_deref());
        if has_kernels {
            bench(&mut criterion, builtin, "tiny", 8192, baseline.as_deref());
        }
    }
    criterion.final_summary();
}

fn bench(
    criterion: &mut Criterion,
    builtin: &'static Builtin,
    set: &str,
    count: usize,
    baseline: Option<&Path>,
) {
    let (game, name) = (builtin.game(), format!("{}-{set}", builtin.name));
    let cases = (0..).flat_map(|block| builtin.problem().inputs.block(set, 1, block));
    let cases = Vec::from_iter(cases.take(count).map(|it| it.expect("a legal input")));
    let loaded = Vec::from_iter(cases.iter().map(|it| game.solvers(it.instance())));
    let answers = |solve: &dyn Fn(&dyn Solvers) -> Answer| {
        Vec::from_iter(loaded.iter().map(|it| solve(black_box(&**it))))
    };
    let reference = || answers(&|it| it.reference(None, &mut Log::Nothing));
    let expected = reference();

    let mut group = criterion.benchmark_group(&name);
    group.sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::Elements(count as u64));
    for kernel in game.kernels() {
        let core = || answers(&|it| it.core(kernel, None));
        let solver = if game.has_kernels {
            kernel.name()
        } else {
            "core"
        };
        assert!(core() == expected, "{name}: {solver} is wrong");
        group.bench_function(solver, |bencher| bencher.iter(core));
    }
    group.bench_function("reference", |bencher| bencher.iter(reference));
    if let Some(program) = baseline {
        let input = program.with_extension(format!("{set}.in"));
        fs::write(&input, String::from_iter(cases.iter().map(|it| it.text())))
            .expect("cannot write the baseline's input");
        let expected = String::from_iter(expected.iter().map(|it| format!("{it}\n")));
        group.bench_function("cpp", |bencher| {
            bencher.iter_custom(|passes| time(program, &input, passes, &expected))
        });
    }
}

/// Builds a C++ baseline with `CXX`. A missing compiler gives `None`, except in CI, where it is an
/// error.
fn compile(name: &str) -> Option<PathBuf> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("baselines/{name}.cpp"));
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
