//! Two functions that should agree, and the three ways to find out whether they do.

use std::fmt;
use std::marker::PhantomData;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::time::Duration;

use super::pair::{Pair, PairKind};
use super::test::TestBudget;
use super::texts::Described;
use crate::commands::fuzz::Fuzzing;
use crate::report::Report;
use crate::report::text::render_plain;

/// The legal inputs, a function that is plainly right, and one to test against it.
///
/// [`Differential::of`] takes the inputs from a Rust type, and [`Differential::new`] from a description
/// of a contest problem's text. The functions may be called from several threads at once.
///
/// ```
/// # use sharkfuzz_engine::library as sharkfuzz;
/// use sharkfuzz::Differential;
///
/// fn pair() -> Differential<Vec<i32>> {
///     Differential::of::<Vec<i32>>("greatest")
///         .reference(|numbers| numbers.iter().copied().max())
///         .subject(|numbers| numbers.iter().copied().reduce(|a, b| if a < b { b } else { a }))
/// }
///
/// pair().test();
/// ```
#[must_use = "nothing is tested until `main`, `test` or `fuzz` is called"]
pub struct Differential<T = Described> {
    pub(super) pair: Pair,
    budget: TestBudget,
    fuzzing: OnceLock<Fuzzing>,
    inputs: PhantomData<fn(&T)>,
}

impl<T> Differential<T> {
    pub(super) fn of_kind(name: &str, kind: PairKind) -> Self {
        let name = name.to_owned();
        Self {
            pair: Pair { name, kind },
            budget: TestBudget::default(),
            fuzzing: OnceLock::new(),
            inputs: PhantomData,
        }
    }

    pub(super) fn with_kind(mut self, change: impl FnOnce(&mut PairKind)) -> Self {
        change(&mut self.pair.kind);
        self.fuzzing.take();
        self
    }

    /// Makes [`test`](Self::test) run this many cases, however long they take, unless a
    /// [`time`](Self::time) is set too.
    pub fn cases(mut self, cases: u64) -> Self {
        self.budget.cases = Some(cases);
        self
    }

    /// Makes [`test`](Self::test) search for this long, or until it has run its [`cases`](Self::cases).
    /// `SHARKFUZZ_TIME`, such as `30s`, takes the place of both.
    pub fn time(mut self, time: Duration) -> Self {
        self.budget.time = Some(time);
        self
    }

    /// Gives [`test`](Self::test) other cases than those of seed 0. `SHARKFUZZ_SEED` takes its place.
    pub fn seed(mut self, seed: u64) -> Self {
        self.budget.seed = seed;
        self
    }

    /// Runs this process's command line: `stress`, `gen`, `shrink`, `replay` or `verify`, as in the
    /// `sharkfuzz` binary but with no PROBLEM and no SUBJECT. `verify` needs a description.
    ///
    /// ```no_run
    /// # use sharkfuzz_engine::library as sharkfuzz;
    /// # fn pair() -> sharkfuzz::Differential { sharkfuzz::Differential::new("pair", "N: 0..9") }
    /// fn main() -> std::process::ExitCode {
    ///     pair().main()
    /// }
    /// ```
    pub fn main(&self) -> ExitCode {
        super::command_line::main(self.pair.clone())
    }

    /// Tries the whole corpus, and then new cases: by default 10,000 of them, or as many as fit in 3 s.
    /// If fewer than 30 distinct inputs have run by then, it goes on for up to a minute.
    ///
    /// The corpus is the folder in `SHARKFUZZ_CORPUS`, or `./corpus`. If `SHARKFUZZ_REPLAY` names one
    /// of this pair's entries, only that one is run.
    ///
    /// # Panics
    /// With the report, once its findings have been shrunk and saved; or if it could not run, or was
    /// too slow for 30 inputs.
    #[track_caller]
    pub fn test(&self) {
        let report = match super::test::run(&self.pair, self.budget) {
            Ok(run) => Report::new(vec![run]),
            Err(error) => panic!("{error:#}"),
        };
        let (run, text) = (&report.runs[0], render_plain(&report));
        assert!(run.findings.is_empty() && run.error.is_none(), "\n{text}");
        print!("{text}");
    }

    /// Tests the input that a fuzzer's bytes stand for, unless it is illegal. Zeros give the simplest.
    ///
    /// The first call also runs the corpus of a pair on a type. If `SHARKFUZZ_SEEDS` names a folder, it
    /// fills that with seeds.
    ///
    /// ```
    /// # use sharkfuzz_engine::library as sharkfuzz;
    /// use std::sync::LazyLock;
    /// use sharkfuzz::Differential;
    ///
    /// static PAIR: LazyLock<Differential<u32>> = LazyLock::new(|| {
    ///     Differential::of::<u32>("parity").reference(|x| x % 2).subject(|x| x & 1)
    /// });
    ///
    /// // In a target: libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PAIR.fuzz(bytes));
    /// PAIR.fuzz(b"any bytes");
    /// ```
    ///
    /// # Panics
    /// With the report, once the finding has been shrunk and saved; or if the reference panics. After a
    /// crash or a hang it prints the report and aborts. A fault in the pair itself or in its corpus ends
    /// the process with code 2 instead, so that it is not taken for a finding.
    pub fn fuzz(&self, bytes: &[u8]) {
        let fuzzing = self.fuzzing.get_or_init(|| super::fuzz::start(&self.pair));
        fuzzing.check_bytes(bytes);
    }
}

impl<T> fmt::Debug for Differential<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Differential")
            .field("name", &self.pair.name)
            .finish_non_exhaustive()
    }
}
