//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueHint, value_parser};
use sharkfuzz_engine::cli::options::{Common, SearchOptions, duration};
use sharkfuzz_engine::commands::generate::Generate;
use sharkfuzz_engine::commands::verify::Bounds;
use sharkfuzz_engine::online_judge::OnlineJudge;
use sharkfuzz_engine::verdict::compare::Rules;
use sharkfuzz_programs::problem::options::HelperOptions;

#[derive(Parser)]
#[command(
    name = "sharkfuzz",
    version,
    about,
    after_help = "\
Examples:
  sharkfuzz stress task.html my.py --ref accepted.cpp
                                        find the smallest input that breaks my.py
  sharkfuzz stress blizzard my.py       the same for a built-in problem
  sharkfuzz fix blizzard my.py          look for the small edit that mends it
  sharkfuzz explain blizzard case.in    see the right play on that input
  sharkfuzz stress problem.toml my.cpp  test on a problem file (see `init`)
  sharkfuzz stress                      compare the built-in solvers with each other

Exit codes: 0 nothing found, 1 a finding, 2 could not tell, 130 interrupted."
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Search for failing inputs, shrink them and save them
    #[command(after_help = "\
Examples:
  sharkfuzz stress task.html my.py --ref accepted.cpp
  sharkfuzz stress blizzard my.py
  sharkfuzz stress 21609 Main.java --time 1m --first
  sharkfuzz stress firestorm --cmd 'ruby my.rb'
  sharkfuzz stress blizzard --solver blog-first
  sharkfuzz stress --gen gen.py --ref brute.py my.cpp
  sharkfuzz stress problem.toml class/
  sharkfuzz stress package/")]
    Stress(StressArgs),

    /// Look for a small edit that mends a program, and check it
    #[command(after_help = "\
Examples:
  sharkfuzz fix blizzard my.py
  sharkfuzz fix problem.toml my.cpp --out mended.cpp --time 2m
  sharkfuzz fix --gen gen.py --ref brute.py Main.java")]
    Fix(FixArgs),

    /// Write a small set of tests that rejects wrong programs
    #[command(after_help = "\
Examples:
  sharkfuzz suite problem.toml --out tests
  sharkfuzz suite problem.toml class/ --out tests --count 10
  sharkfuzz suite package/ --out package/ --format kattis")]
    Suite(SuiteArgs),

    /// Shrink a failing input that you already have
    #[command(after_help = "Example:\n  sharkfuzz shrink blizzard big.in my.py")]
    Shrink(ShrinkArgs),

    /// Run saved inputs again
    #[command(after_help = "\
Examples:
  sharkfuzz replay                                   the whole corpus, on `core`
  sharkfuzz replay corpus/blizzard --program my.py
  sharkfuzz replay sample.in --problem 21611 --program my.py")]
    Replay(ReplayArgs),

    /// Run every legal input up to a bound
    #[command(after_help = "\
Examples:
  sharkfuzz verify blizzard my.py
  sharkfuzz verify firestorm --max-numbers 19 --max-cell 1
  sharkfuzz verify problem.toml my.py --max-numbers 4 --max-cell 2")]
    Verify(VerifyArgs),

    /// Show the right play on an input, step by step
    #[command(after_help = "\
Examples:
  sharkfuzz explain blizzard case.in
  sharkfuzz explain blizzard case.in --plain | diff - my-debug-prints.txt
  sharkfuzz explain 21609 case.in --html play.html")]
    Explain {
        /// A built-in problem's id, name or Korean title
        problem: String,
        /// The input; `-` is stdin
        file: PathBuf,
        /// Print only the boards, as numbers
        #[arg(long, conflicts_with = "html")]
        plain: bool,
        /// Write a web page to step through
        #[arg(long, value_name = "OUT")]
        html: Option<PathBuf>,
    },

    /// Generate legal inputs
    #[command(after_help = "\
Examples:
  sharkfuzz gen blizzard --seed 7
  sharkfuzz gen firestorm --profile max --count 5 --out tests/")]
    Gen(GenArgs),

    /// Print the right answers
    #[command(
        after_help = "Examples:\n  sharkfuzz solve blizzard case.in\n  sharkfuzz gen 20058 | sharkfuzz solve 20058 --solver reference"
    )]
    Solve {
        #[command(flatten)]
        problem: ProblemArgs,
        /// The inputs [default: stdin]
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Print what this built-in solver answers
        #[arg(long, value_name = "NAME")]
        solver: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },

    /// Check that inputs are legal, and say why not
    #[command(
        after_help = "Examples:\n  sharkfuzz validate blizzard case.in\n  sharkfuzz validate --strict problem.toml tests/"
    )]
    Validate {
        #[command(flatten)]
        problem: ProblemArgs,
        /// The inputs, or folders of them; `-` is stdin
        #[arg(value_name = "PATH", required = true)]
        files: Vec<PathBuf>,
        /// Accept only the exact form that a judge's test has, byte for byte
        #[arg(long)]
        strict: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },

    /// List the built-in problems, with their solvers and profiles
    #[command(after_help = "Example:\n  sharkfuzz list --json")]
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },

    /// Write a problem file, from a statement or as a starter
    #[command(after_help = "\
Examples:
  sharkfuzz init --from task.html
  sharkfuzz init --from task.txt --from test/
  sharkfuzz init range-sums.toml")]
    Init {
        /// Where to write it
        #[arg(default_value = "problem.toml")]
        file: PathBuf,
        /// A statement; `-` is stdin. Repeat it to add a cph .prob file, Competitive Companion's JSON or an oj folder
        #[arg(long, value_name = "FILE", value_hint = ValueHint::AnyPath)]
        from: Vec<PathBuf>,
    },

    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(sharkfuzz completions bash)")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct ProblemArgs {
    /// An id, a name or a Korean title from `list`, a statement, a problem file, or a problem folder
    #[arg(value_hint = ValueHint::AnyPath)]
    pub(super) problem: String,
    #[command(flatten)]
    pub(super) running: Running,
}

#[derive(Args)]
pub(super) struct StressArgs {
    /// An id, a name or a Korean title from `list`, a statement, a problem file, a folder or a package [default: all built in]
    #[arg(value_hint = ValueHint::AnyPath)]
    pub(super) problem: Option<String>,
    /// The source files or executables to test, or a folder of them [default: the solver `core`, or a package's submissions]
    #[arg(value_name = "SUBJECT", group = "tested")]
    pub(super) subjects: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) search: SearchOptions,
    #[command(flatten)]
    pub(super) testing: Testing,
}

#[derive(Args)]
pub(super) struct FixArgs {
    /// An id, a name or a Korean title from `list`, a statement, a problem file, or a problem folder; left out with --ref
    #[arg(value_hint = ValueHint::AnyPath)]
    pub(super) problem: String,
    /// The source file, which is never changed
    pub(super) program: Option<PathBuf>,
    /// Write a mended copy here
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// Take about this long at most; the first builds come on top
    #[arg(long, value_parser = duration, default_value = "30s")]
    pub(super) time: Duration,
    /// End each search for failures after this many cases, though there is time for more
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub(super) cases: Option<u64>,
    /// Seed of the generated cases [default: random]
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,
    /// Don't try stored cases; findings are still saved
    #[arg(long)]
    pub(super) no_corpus: bool,
    #[command(flatten)]
    pub(super) common: Common,
    #[command(flatten)]
    pub(super) running: Running,
}

#[derive(Args)]
pub(super) struct SuiteArgs {
    /// An id, a name or a Korean title from `list`, a statement, a problem file, a folder or a package; left out with --ref
    #[arg(value_hint = ValueHint::AnyPath)]
    pub(super) problem: Option<String>,
    /// Programs that may be wrong, or a folder of them [default: a package's submissions that must fail]
    #[arg(value_name = "PROGRAM")]
    pub(super) programs: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) request: sharkfuzz_suite::Request,
    #[command(flatten)]
    pub(super) common: Common,
    #[command(flatten)]
    pub(super) running: Running,
}

#[derive(Args)]
pub(super) struct ShrinkArgs {
    /// An id, a name or a Korean title from `list`, a statement, a problem file, or a problem folder; left out with --ref
    #[arg(value_hint = ValueHint::AnyPath)]
    pub(super) problem: String,
    /// The failing input; `-` is stdin
    pub(super) file: Option<PathBuf>,
    /// The source file or executable to test [default: the solver `core`]
    #[arg(value_name = "SUBJECT", group = "tested")]
    pub(super) subject: Option<PathBuf>,
    #[command(flatten)]
    pub(super) testing: Testing,
}

#[derive(Args)]
pub(super) struct ReplayArgs {
    /// Inputs, libFuzzer artifacts, or folders of them [default: the corpus]
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// The problem of all the inputs [default: from each entry, or its folder's name]
    #[arg(long, value_hint = ValueHint::AnyPath)]
    pub(super) problem: Option<String>,
    #[command(flatten)]
    pub(super) testing: Testing,
}

#[derive(Args)]
pub(super) struct VerifyArgs {
    /// An id, a name or a Korean title from `list`, a statement, or a problem file
    #[arg(value_hint = ValueHint::AnyPath)]
    pub(super) problem: String,
    /// The source file or executable to test [default: the solver `core`]
    #[arg(value_name = "SUBJECT", group = "tested")]
    pub(super) subject: Option<PathBuf>,
    #[command(flatten)]
    pub(super) bounds: Bounds,
    #[command(flatten)]
    pub(super) testing: Testing,
}

#[derive(Args)]
pub(super) struct GenArgs {
    #[command(flatten)]
    pub(super) drawing: Generate,
    #[command(flatten)]
    pub(super) problem: ProblemArgs,
}

/// The options of every command that tests a subject.
#[derive(Args)]
#[command(group = clap::ArgGroup::new("tested"))]
pub(super) struct Testing {
    /// Test this built-in solver
    #[arg(long, value_name = "NAME", group = "tested")]
    pub(super) solver: Option<String>,
    /// Test this source file or executable
    #[arg(long, value_name = "FILE", group = "tested")]
    pub(super) program: Option<PathBuf>,
    /// Test this shell command
    #[arg(long, value_name = "COMMAND", group = "tested", value_hint = ValueHint::CommandString)]
    pub(super) cmd: Option<String>,
    #[command(flatten)]
    pub(super) common: Common,
    #[command(flatten)]
    pub(super) running: Running,
}

/// The options of every command that may run a program.
#[derive(Args, Default)]
#[command(next_help_heading = "Programs")]
pub(super) struct Running {
    /// Time limit for one run [default: 10s, or more if the judge allows more]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(super) timeout: Option<Duration>,
    /// Memory limit for one run [default: 1024M, or more if the judge allows more]
    #[arg(long, value_name = "SIZE", value_parser = mebibytes)]
    pub(super) memory: Option<u64>,
    /// The judge whose flags, stack and extra time and memory a program gets [default: that of the problem]
    #[arg(long, value_name = "NAME")]
    pub(super) judge: Option<OnlineJudge>,
    /// Start a fresh process for every case
    #[arg(long)]
    pub(super) isolate: bool,
    /// The Python interpreter, such as pypy3. Other tools: CC, CXX, JAVA_HOME, NODE, RUSTC
    #[arg(long, value_name = "COMMAND")]
    pub(super) python: Option<String>,
    #[command(flatten)]
    pub(super) rules: Rules,
    #[command(flatten)]
    pub(super) helpers: HelperOptions,
}

/// Parses "512M", "2G", or a bare number of MiB.
fn mebibytes(text: &str) -> Result<u64, String> {
    let (digits, unit) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    let scale = match unit.trim().to_ascii_uppercase().as_str() {
        "" | "M" | "MB" | "MIB" => Some(1),
        "G" | "GB" | "GIB" => Some(1024),
        _ => None,
    };
    let size = digits
        .parse::<u32>()
        .ok()
        .zip(scale)
        .map(|(count, scale)| u64::from(count) * scale);
    size.filter(|size| (1..=1 << 24).contains(size))
        .ok_or_else(|| "give a size such as 512M or 2G".into())
}
