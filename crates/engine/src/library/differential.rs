//! Two functions that should agree, and the three ways to find out whether they do.

use std::fmt::{self, Display};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::input::Input;
use crate::commands::fuzz::Fuzzing;
use crate::commands::session::{Choice, Session};
use crate::commands::stress::{Stress, stress};
use crate::judge::timing::{DEFAULT_TIMEOUT, OVERTIME};
use crate::problem::Problem;
use crate::problem::pair::{Pair, Solve};
use crate::report::text::render_plain;
use crate::report::{Report, Run};
use crate::search::Plan;
use crate::subject::function::Calls;
use crate::verdict::compare::{Rules, Unit};

/// The search of [`Differential::test`] ends at whichever of these comes first.
const TEST_CASES: u64 = 10_000;
const TEST_TIME: Duration = Duration::from_secs(3);

/// A description of the legal inputs, a function that is plainly right, and one to test against it.
///
/// Both functions return anything that is [`Display`], and the two texts must be equal.
/// They may be called from several threads at once.
///
/// ```
/// # use sharkfuzz_engine::library as sharkfuzz;
/// use sharkfuzz::{Differential, Input};
///
/// Differential::new("triangle", "N: 0..1000")
///     .reference(|input: &Input| (1..=input.int("N")).sum::<i64>())
///     .subject(|input: &Input| input.int("N") * (input.int("N") + 1) / 2)
///     .test();
/// ```
#[must_use = "nothing is tested until `main`, `test` or `fuzz` is called"]
pub struct Differential {
    pair: Pair,
    fuzzing: OnceLock<Fuzzing>,
}

impl Differential {
    /// `name` is that of its folder in the corpus: letters, digits, `-` and `_`. `description` is in
    /// the language of a problem file's `input`, with its rules on lines that start with `require`.
    ///
    /// An error in either is reported when the pair is first used.
    pub fn new(name: &str, description: &str) -> Self {
        let (name, description) = (name.to_owned(), description.to_owned());
        Self::of(Pair {
            name,
            description,
            reference: None,
            subject: None,
            rules: Rules {
                unit: Some(Unit::Bytes),
                ..Rules::default()
            },
        })
    }

    fn of(pair: Pair) -> Self {
        Self {
            pair,
            fuzzing: OnceLock::new(),
        }
    }

    /// Sets the function that gives the right answers. If it panics, the run ends with an error
    /// that names it. Where it is too slow, the subject is only checked for panics and hangs.
    pub fn reference<T: Display>(
        self,
        function: impl Fn(&Input<'_>) -> T + Send + Sync + 'static,
    ) -> Self {
        Self::of(Pair {
            reference: Some(solve_with(function)),
            ..self.pair
        })
    }

    /// Sets the function to test. A wrong answer, a panic and a hang are each a finding.
    pub fn subject<T: Display>(
        self,
        function: impl Fn(&Input<'_>) -> T + Send + Sync + 'static,
    ) -> Self {
        Self::of(Pair {
            subject: Some(solve_with(function)),
            ..self.pair
        })
    }

    /// Compares the two texts as a judge would: any spaces and line breaks part their tokens alike.
    pub fn by_tokens(mut self) -> Self {
        self.pair.rules.unit = Some(Unit::Tokens);
        Self::of(self.pair)
    }

    /// Compares them [by tokens](Self::by_tokens), and lets numbers differ by this much, absolutely or
    /// relatively. It must be from 0 to 1.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.pair.rules.tolerance = Some(tolerance);
        self.by_tokens()
    }

    /// Runs this process's command line: `stress`, `gen`, `shrink`, `replay` or `verify`, as in the
    /// `sharkfuzz` binary but with no PROBLEM and no SUBJECT.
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

    /// Tries the whole corpus, and then the cases of seed 0: 10,000 of them, or as many as fit in 3 s.
    /// If fewer than 30 distinct inputs have run by then, it goes on for up to a minute.
    /// The corpus is the folder in `SHARKFUZZ_CORPUS`, or `./corpus`.
    ///
    /// # Panics
    /// With the report, once its findings have been shrunk and saved; or if it could not run, or was
    /// too slow for 30 inputs.
    #[track_caller]
    pub fn test(&self) {
        let pair = self.pair.clone();
        let report = match Calls::watch(Arc::new(move |calls| short_search(&pair, calls))) {
            Ok(run) => Report::new(vec![run]),
            Err(error) => panic!("{error:#}"),
        };
        let (run, text) = (&report.runs[0], render_plain(&report));
        assert!(run.findings.is_empty() && run.error.is_none(), "\n{text}");
        print!("{text}");
    }

    /// Tests the case that a fuzzer's bytes stand for. Any bytes give a legal input, and zeros the
    /// simplest. If `SHARKFUZZ_SEEDS` names a folder, the first call fills it with seeds.
    ///
    /// ```
    /// # use sharkfuzz_engine::library as sharkfuzz;
    /// use std::sync::LazyLock;
    /// use sharkfuzz::{Differential, Input};
    ///
    /// static PAIR: LazyLock<Differential> = LazyLock::new(|| {
    ///     Differential::new("parity", "x: 0..2^32 - 1")
    ///         .reference(|input: &Input| input.int("x") % 2)
    ///         .subject(|input: &Input| input.int("x") & 1)
    /// });
    ///
    /// // In a target: libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PAIR.fuzz(bytes));
    /// PAIR.fuzz(b"any bytes");
    /// ```
    ///
    /// # Panics
    /// With the report, once the mismatch has been shrunk and saved; or if the reference panics. A
    /// bad description ends the process with code 2 instead, so that it is not taken for a finding.
    pub fn fuzz(&self, bytes: &[u8]) {
        let fuzzing = self.fuzzing.get_or_init(|| {
            let opened = open(&self.pair, Calls::InPlace);
            Fuzzing::start(opened.and_then(|(it, session)| Fuzzing::new(Arc::new(it), session)))
        });
        fuzzing.check(&fuzzing.decode(bytes));
    }
}

impl fmt::Debug for Differential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Differential")
            .field("name", &self.pair.name)
            .field("description", &self.pair.description)
            .finish_non_exhaustive()
    }
}

fn solve_with<T: Display>(function: impl Fn(&Input<'_>) -> T + Send + Sync + 'static) -> Solve {
    Arc::new(move |case| format!("{}\n", function(&Input::new(case.instance()))))
}

fn open(pair: &Pair, calls: Calls) -> Result<(Problem, Session)> {
    let (problem, subject) = pair.open(calls, &[], DEFAULT_TIMEOUT)?;
    let choice = Choice::Function(Arc::new(subject));
    Ok((problem, Session::new(choice, &pair.name)))
}

fn short_search(pair: &Pair, calls: Calls) -> Result<Run> {
    let (problem, session) = open(pair, calls)?;
    let request = Stress {
        seed: 0,
        profile: None,
        use_corpus: true,
        starts: Vec::new(),
        plan: Plan {
            cases: Some(TEST_CASES),
            time: Some(TEST_TIME),
            overtime: Some(OVERTIME),
            ..session.plan()
        },
    };
    stress(&problem, &session, &request)
}
