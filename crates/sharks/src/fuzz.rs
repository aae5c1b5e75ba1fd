//! The work of the built-in problems' fuzz targets. It lives here so that `cargo test` covers it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::{env, fmt};

use anyhow::Result;
use arbitrary::{Arbitrary, Unstructured};
use sharkfuzz_describe::{Instance, Text, properties};
use sharkfuzz_engine::commands::fuzz::{Fuzzing, MOST_SEED_WORK};
use sharkfuzz_engine::commands::session::{Choice, Command, Session};
use sharkfuzz_engine::corpus::Corpus;
use sharkfuzz_engine::problem::DEFAULT_SOLVER;

use crate::registry::{Builtin, PROBLEMS};
use crate::steering::features::{FEATURES, for_each_feature};

/// libFuzzer keeps an input that sets one of these for the first time, as it does for a new branch.
/// The search of `stress` steers by the same features.
#[allow(
    unsafe_code,
    reason = "the section holds plain bytes, which libFuzzer reads and clears between inputs"
)]
#[cfg_attr(
    target_os = "linux",
    unsafe(link_section = "__libfuzzer_extra_counters")
)]
static COUNTERS: Counters = Counters([const { AtomicU8::new(0) }; FEATURES]);

/// libFuzzer clears the section a word at a time.
#[repr(align(8))]
struct Counters([AtomicU8; FEATURES]);

/// A legal input of the built-in problem with this id. Any bytes give one, and zeros the simplest.
pub struct Fuzzed<const ID: u32>(Instance);

impl<'a, const ID: u32> Arbitrary<'a> for Fuzzed<ID> {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let decoded = builtin(ID).description().decode(bytes.bytes(bytes.len())?);
        Ok(Self(decoded.expect("a built-in problem has legal inputs")))
    }
}

/// `cargo fuzz` shows a failing input in this form.
impl<const ID: u32> fmt::Debug for Fuzzed<ID> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.text())
    }
}

fn builtin(id: u32) -> &'static Builtin {
    PROBLEMS
        .iter()
        .find(|it| it.id == id)
        .expect("the id of a built-in problem")
}

/// Tests one built-in solver of the problem with this id.
pub struct FuzzTarget<const ID: u32>(Fuzzing);

impl<const ID: u32> FuzzTarget<ID> {
    /// Tests the solver in `SHARKFUZZ_SOLVER`, or `core`, and saves findings in `SHARKFUZZ_CORPUS`,
    /// or `./corpus`. If `SHARKFUZZ_SEEDS` names a folder, this fills it with seeds for libFuzzer.
    /// A bad setting ends the process with code 2.
    pub fn from_env() -> Self {
        let solver = env::var_os("SHARKFUZZ_SOLVER").filter(|it| !it.is_empty());
        let solver = solver.unwrap_or_else(|| DEFAULT_SOLVER.into());
        Self(Fuzzing::start(open(
            builtin(ID),
            &solver.to_string_lossy(),
            Corpus::from_env(),
        )))
    }

    /// Compares the solver with the trusted side. Returns whether the input ran quickly enough for
    /// libFuzzer to keep it and mutate it further.
    ///
    /// # Panics
    /// Panics on a mismatch, once that has been shrunk and saved. The message is the report.
    pub fn check(&self, Fuzzed(instance): Fuzzed<ID>) -> bool {
        let signals = builtin(ID).game().signals(&instance);
        for_each_feature(&signals, |feature| {
            COUNTERS.0[feature].store(1, Ordering::Relaxed)
        });
        let is_quick = instance.work() <= MOST_SEED_WORK;
        self.0.check(&instance.into());
        is_quick
    }
}

fn open(builtin: &'static Builtin, solver: &str, corpus: Corpus) -> Result<Fuzzing> {
    let command = Command {
        start: "sharkfuzz".into(),
        subject: vec!["--solver".into(), solver.into()],
        options: Vec::new(),
    };
    let session = Session {
        command: Some(command),
        corpus,
        ..Session::new(Choice::Solver(solver.into()), solver)
    };
    Fuzzing::new(Arc::clone(builtin.problem()), session)
}

/// Reads the text as an input of every built-in problem.
///
/// # Panics
/// Panics if the reader does, or if it loses or changes a number of an input that it accepts.
pub fn check_reader(text: &Text) {
    let numbers = |text: &str| -> Vec<Option<i64>> {
        let words = text.split_whitespace();
        words
            .map(|word| word.replace('\u{2212}', "-").parse().ok())
            .collect()
    };
    for description in PROBLEMS.iter().map(Builtin::description) {
        if let Ok(instance) = description.read(text) {
            properties::assert_legal(description, &instance, "reading");
            assert_eq!(numbers(instance.text()), numbers(text.as_str()));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    #[test]
    fn a_mismatch_is_shrunk_saved_and_reported_before_the_target_fails() {
        let folder = tempfile::tempdir().unwrap();
        let (corpus, seeds) = (
            Corpus {
                root: folder.path().into(),
            },
            folder.path().join("seeds"),
        );
        let [right, wrong] = ["core", "blog-first"]
            .map(|name| FuzzTarget::<21611>(open(builtin(21611), name, corpus.clone()).unwrap()));
        right.0.write_seeds(&seeds).unwrap();
        let seeds = sharkfuzz_engine::corpus::sorted_files(&seeds).unwrap();
        let inputs = || {
            seeds.iter().map(|it| {
                Fuzzed::arbitrary_take_rest(Unstructured::new(&fs::read(it).unwrap())).unwrap()
            })
        };
        inputs().for_each(|it| _ = right.check(it));
        assert!(COUNTERS.0.iter().any(|it| it.load(Ordering::Relaxed) == 1));
        assert!(!folder.path().join("blizzard").exists());

        let panic =
            inputs().find_map(|it| catch_unwind(AssertUnwindSafe(|| wrong.check(it))).err());
        let saved = corpus.inputs("blizzard", None).unwrap();
        let replay = format!(
            "sharkfuzz replay {} --solver blog-first",
            saved[0].display()
        );
        assert!(
            panic
                .unwrap()
                .downcast_ref::<String>()
                .unwrap()
                .contains(&replay)
        );
    }

    #[test]
    fn the_reader_survives_every_change_of_one_byte() {
        let input = b"3 1\n1 2 1\n2 0 1\n2 2 1\n1 1\n";
        for (at, byte) in (0..input.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let bytes = [&input[..at], &[byte], &input[at + 1..]].concat();
            Text::arbitrary(&mut Unstructured::new(&bytes))
                .iter()
                .for_each(check_reader);
        }
    }
}
