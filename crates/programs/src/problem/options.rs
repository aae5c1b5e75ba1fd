//! The options that bring a problem's helpers.

use std::path::{Path, PathBuf};

use sharkfuzz_engine::cli::options::cap;
use sharkfuzz_engine::text::option;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Your own problem")]
pub struct HelperOptions {
    /// A program that prints an input, given a seed as its first argument
    #[arg(long = "gen", value_name = "FILE")]
    pub(super) generator: Option<PathBuf>,

    /// A right program, such as a brute force
    #[arg(long = "ref", value_name = "FILE")]
    pub(super) reference: Option<PathBuf>,

    /// Run with no right program: only crashes, time, the sanitizer and any checker judge
    #[arg(long, conflicts_with = "reference")]
    pub no_ref: bool,

    /// A program that reads an input and exits with 0 only if it is legal
    #[arg(long, value_name = "FILE")]
    pub(super) validator: Option<PathBuf>,

    /// A testlib-style checker, for a problem with several right answers
    #[arg(long, value_name = "FILE")]
    pub(super) checker: Option<PathBuf>,

    /// testlib.h or its folder, if it is not in a folder above the helpers
    #[arg(long, value_name = "PATH")]
    pub(super) testlib: Option<PathBuf>,

    /// Generate a problem file's field no larger than this, as in N=8; may be repeated
    #[arg(long = "max", value_name = "NAME=N", value_parser = cap, value_delimiter = ',')]
    pub(super) caps: Vec<(String, i128)>,
}

impl HelperOptions {
    /// Whether the options alone make a problem.
    pub fn names_scripts(&self) -> bool {
        self.generator.is_some()
            || self.reference.is_some()
            || (self.no_ref && self.checker.is_some())
    }

    pub fn is_empty(&self) -> bool {
        self.generator.is_none() && self.caps.is_empty() && self.words(None).is_empty()
    }

    /// The words of the options that decide which cases are generated.
    pub fn drawing_words(&self) -> Vec<String> {
        let generator = self
            .generator
            .iter()
            .map(|it| option("--gen", it.display().to_string()));
        let caps = self
            .caps
            .iter()
            .map(|(name, most)| option("--max", format!("{name}={most}")));
        generator.chain(caps).flatten().collect()
    }

    /// The words that name the problem again for a replay, which needs no generator and no caps.
    pub fn words(&self, problem: Option<&Path>) -> Vec<String> {
        let options = [
            ("--problem", problem),
            ("--ref", self.reference.as_deref()),
            ("--validator", self.validator.as_deref()),
            ("--checker", self.checker.as_deref()),
            ("--testlib", self.testlib.as_deref()),
        ];
        let given = options
            .into_iter()
            .filter_map(|(flag, path)| Some(option(flag, path?.display().to_string())));
        let no_ref = self.no_ref.then(|| "--no-ref".to_owned());
        given.flatten().chain(no_ref).collect()
    }
}
