//! All that sharkfuzz's own libFuzzer targets do, so that `cargo test` covers it. For a target of
//! your own, see [`Differential::fuzz`](crate::Differential::fuzz).

use std::env;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use anyhow::{Context, Result};
use sharkfuzz_problems::{self as problems, Rng, Scale, Text, resize};
use sharkfuzz_reference::Game;

use crate::case::Case;
use crate::commands::fuzz::{Fuzzing, MOST_SEED_WORK};
use crate::commands::session::{Choice, Command, Session};
use crate::corpus::Corpus;
use crate::feedback::{FEATURES, for_each_feature};
use crate::input::described::Described;
use crate::input::description::caps::Caps;
use crate::input::properties;
use crate::input::typed::steer::is_affordable;
use crate::problem::{DEFAULT_SOLVER, file, registry};

/// Mutants of more work than this are made rarer in proportion, so that each size gets as much time.
const COMMON_WORK: u64 = 1000;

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

/// Tests one built-in solver on the cases of a problem that has a case type.
pub struct Target<C: Game> {
    target: BytesTarget,
    case: PhantomData<C>,
}

impl<C: Game> Target<C> {
    /// Tests the solver in `SHARKFUZZ_SOLVER`, or `core`, and saves findings in `SHARKFUZZ_CORPUS`,
    /// or `./corpus`. If `SHARKFUZZ_SEEDS` names a folder, this fills it with seeds for libFuzzer.
    /// A bad setting ends the process with code 2.
    pub fn from_env() -> Self {
        Self {
            target: BytesTarget::from_env(C::NAME),
            case: PhantomData,
        }
    }

    /// Compares the solver with the trusted side.
    ///
    /// # Panics
    /// On a mismatch, once it has been shrunk and saved. The message is the report.
    pub fn check(&self, case: C) {
        self.target.check_case(&Case::new(case));
    }
}

/// Like [`Target`], for any built-in problem.
#[doc(hidden)]
pub struct BytesTarget(Fuzzing);

impl BytesTarget {
    /// As [`Target::from_env`], for the problem with this name.
    pub fn from_env(name: &str) -> Self {
        let solver = env::var_os("SHARKFUZZ_SOLVER").filter(|it| !it.is_empty());
        let solver = solver.unwrap_or_else(|| DEFAULT_SOLVER.into());
        let opened = Self::open(name, &solver.to_string_lossy(), Corpus::from_env());
        Self(Fuzzing::start(opened))
    }

    fn open(name: &str, solver: &str, corpus: Corpus) -> Result<Fuzzing> {
        let builtin = registry::find(name).with_context(|| format!("{name} is not built in"))?;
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
        Fuzzing::new(Arc::clone(&builtin.problem), session)
    }

    /// As [`Target::check`]. Returns whether the case is quick enough to be built on.
    pub fn check(&self, bytes: &[u8]) -> bool {
        let case = self.0.decode(bytes);
        self.check_case(&case);
        case.work() <= MOST_SEED_WORK
    }

    fn check_case(&self, case: &Case) {
        if let Some(feedback) = &self.0.problem.feedback {
            for_each_feature(&feedback.observe(case), |feature| {
                COUNTERS.0[feature].store(1, Ordering::Relaxed)
            });
        }
        self.0.check(case);
    }
}

/// Follows up one of libFuzzer's mutations, which left `length` bytes in `room`, and returns the new
/// length. Most large mutants become small ones, and bytes that mean nothing are dropped, so that
/// the next mutation is not spent on them.
pub fn tame<C: problems::Case>(room: &mut [u8], length: usize, seed: u32) -> usize {
    let mut rng = Rng::new(seed.into(), 0);
    let mut case = C::decode(&room[..length]);
    if !is_affordable::<C>(case.dims(), COMMON_WORK, &mut rng) {
        resize::<C>(&mut room[..length], Scale::Small.dims::<C>(&mut rng));
        case = C::decode(&room[..length]);
    }
    let bytes = case.encode();
    let length = bytes.len().min(room.len());
    room[..length].copy_from_slice(&bytes[..length]);
    length
}

/// Reads the bytes as an input file of every built-in problem.
///
/// # Panics
/// If a reader does, or if a case that it accepts does not read back the same from its own text.
pub fn check_readers(bytes: &[u8]) {
    let Ok(text) = Text::decode("fuzzed", bytes) else {
        return;
    };
    let numbers = |text: &str| -> Vec<Option<i64>> {
        let words = text.split_whitespace();
        words
            .map(|word| word.replace('\u{2212}', "-").parse().ok())
            .collect()
    };
    for inputs in registry::PROBLEMS.iter().map(|it| &*it.problem.inputs) {
        if let Ok(case) = inputs.read(&text) {
            properties::assert_legal(inputs, &case, "reading");
            assert_eq!(numbers(&case.text()), numbers(text.as_str()));
        }
    }
}

/// Reads the bytes as a problem file. No program is run and no file is touched.
///
/// # Panics
/// If the parser does, or if a file that it accepts generates, shrinks, mutates, decodes or
/// enumerates an illegal input.
pub fn check_problem_file(bytes: &[u8]) {
    let text = Text::decode("fuzz.toml", bytes).ok();
    let parts = text.and_then(|text| file::parse(Path::new("fuzz.toml"), &text).ok());
    if let Some((mut description, text)) = parts.and_then(|parts| parts.description) {
        description.most_steps = 20_000;
        let inputs = Described::new(Arc::new(description), text, Caps::default(), None);
        properties::check_briefly(&inputs, bytes);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use sharkfuzz_problems::{Case as _, blizzard};

    use super::*;

    #[test]
    fn a_mismatch_is_shrunk_saved_and_reported_before_the_target_fails() {
        let corpus = tempfile::tempdir().unwrap();
        let seeds = corpus.path().join("seeds");
        let [right, wrong] = ["core", "blog-first"].map(|name| Target::<blizzard::Case> {
            target: BytesTarget(
                BytesTarget::open(
                    "blizzard",
                    name,
                    Corpus {
                        root: corpus.path().into(),
                    },
                )
                .unwrap(),
            ),
            case: PhantomData,
        });
        right.target.0.write_seeds(&seeds).unwrap();
        let bytes = crate::corpus::sorted_files(&seeds)
            .unwrap()
            .into_iter()
            .map(|seed| fs::read(seed).unwrap());
        let cases: Vec<_> = bytes.map(|bytes| blizzard::Case::decode(&bytes)).collect();
        cases.iter().for_each(|case| right.check(case.clone()));
        assert!(
            COUNTERS
                .0
                .iter()
                .any(|counter| counter.load(Ordering::Relaxed) == 1)
        );
        assert!(!corpus.path().join("blizzard").exists());

        let panic = cases
            .into_iter()
            .find_map(|case| catch_unwind(AssertUnwindSafe(|| wrong.check(case))).err())
            .unwrap();
        let saved = Corpus {
            root: corpus.path().into(),
        }
        .inputs("blizzard", None)
        .unwrap();
        let replay = format!(
            "sharkfuzz replay {} --solver blog-first",
            saved[0].display()
        );
        assert!(panic.downcast_ref::<String>().unwrap().contains(&replay));
    }

    #[test]
    fn most_large_mutants_become_small_and_the_others_keep_their_meaning() {
        let largest = blizzard::Case::busiest(&mut Rng::new(1, 0));
        let padded = [largest.encode(), vec![7; 99]].concat();
        let tamed = (0..2000).map(|seed| {
            let mut room = padded.clone();
            let length = tame::<blizzard::Case>(&mut room, padded.len(), seed);
            room.truncate(length);
            room
        });
        let kept: Vec<_> = tamed
            .filter(|bytes| blizzard::Case::decode(bytes).side() > 8)
            .collect();
        assert!((1..40).contains(&kept.len()), "{}", kept.len());
        assert!(kept.iter().all(|bytes| *bytes == largest.encode()));
    }

    #[test]
    fn the_readers_survive_every_change_of_one_byte() {
        let input = b"3 1\n1 2 1\n2 0 1\n2 2 1\n1 1\n";
        for (at, byte) in (0..input.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            check_readers(&[&input[..at], &[byte], &input[at + 1..]].concat());
        }
    }
}
