//! All that the libFuzzer targets in `fuzz/` do, so that `cargo test` covers it.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU8, Ordering};
use std::{env, fs, process};

use anyhow::{Context, Result};
use sharkfuzz_problems::{Case, Rng, Scale, Text, resize};
use sharkfuzz_reference::Game;

use crate::builtin::{Builtin, FEATURES, for_each_feature, is_affordable};
use crate::commands::{Choice, Session, load, report_failure};
use crate::corpus::Corpus;
use crate::problem::{DEFAULT_PROFILE, Problem};
use crate::report::{Report, render};
use crate::rules::{DEFAULT_SOLVER, Rules, Solver};
use crate::{custom, registry};

/// Seeds of more work than this would slow the fuzzer down for the whole run.
const MOST_SEED_WORK: u64 = 50_000;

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

/// Tests one built-in solver on the cases of one problem.
pub struct Target<C: Game> {
    problem: &'static Builtin<C>,
    solver: Box<dyn Solver<C>>,
    session: Session,
}

impl<C: Game> Target<C> {
    /// Tests the solver in `SHARKFUZZ_SOLVER`, or `core`, and saves findings in `SHARKFUZZ_CORPUS`,
    /// or `./corpus`. If `SHARKFUZZ_SEEDS` names a folder, this fills it with seeds for libFuzzer.
    /// A bad setting ends the process with code 2.
    pub fn from_env() -> Self {
        let setting = |name| env::var_os(name).filter(|value| !value.is_empty());
        let solver = setting("SHARKFUZZ_SOLVER").unwrap_or_else(|| DEFAULT_SOLVER.into());
        let corpus = setting("SHARKFUZZ_CORPUS").unwrap_or_else(|| "corpus".into());
        let target = Self::new(&solver.to_string_lossy(), corpus.into()).and_then(|target| {
            setting("SHARKFUZZ_SEEDS")
                .iter()
                .try_for_each(|folder| target.write_seeds(folder.as_ref()))?;
            Ok(target)
        });
        target.unwrap_or_else(|error| {
            eprintln!("error: {error:#}");
            process::exit(2)
        })
    }

    fn new(solver: &str, corpus: PathBuf) -> Result<Self> {
        let problem = registry::PROBLEMS
            .iter()
            .find_map(|&problem| (problem as &dyn Any).downcast_ref::<Builtin<C>>());
        let problem = problem.with_context(|| format!("{} is not in the registry", C::NAME))?;
        let session = Session {
            choice: Choice::Solver(solver.to_owned()),
            label: solver.to_owned(),
            arguments: vec!["--solver".to_owned(), solver.to_owned()],
            corpus: Corpus { root: corpus },
            jobs: 1,
            strict: false,
        };
        Ok(Self {
            problem,
            solver: problem.solver(solver)?,
            session,
        })
    }

    /// The corpus's cases and one block of generated ones, as the bytes that decode to them.
    fn write_seeds(&self, folder: &Path) -> Result<()> {
        let mut cases = self.problem.fixed_cases()?;
        for path in self.session.corpus.inputs(C::NAME)? {
            cases.push(
                self.problem
                    .read(&load(&path, self.problem.input_limit())?)?,
            );
        }
        let generated = self
            .problem
            .block(DEFAULT_PROFILE, 0, 0)
            .collect::<Result<Vec<C>>>()?;
        cases.extend(
            generated
                .into_iter()
                .filter(|case| C::work(case.dims()) <= MOST_SEED_WORK),
        );
        let write = |(number, case): (usize, &C)| {
            fs::write(folder.join(format!("seed-{number}")), case.encode())
        };
        let written =
            fs::create_dir_all(folder).and_then(|()| cases.iter().enumerate().try_for_each(write));
        written.with_context(|| format!("cannot write seeds in {}", folder.display()))
    }

    /// Compares the solver with the trusted side.
    ///
    /// # Panics
    /// On a mismatch, once it has been shrunk and saved. The message is the report.
    pub fn check(&self, case: C) {
        for_each_feature(&case.signals(), |feature| {
            COUNTERS.0[feature].store(1, Ordering::Relaxed)
        });
        if self.solver.judge(&case).failure().is_none() {
            return;
        }
        match self
            .session
            .oracle(self.problem)
            .and_then(|oracle| report_failure(&oracle, &self.session, case))
        {
            Ok(run) => panic!(
                "\n{}",
                anstream::adapter::strip_str(&render(&Report::new(vec![run])))
            ),
            Err(error) => panic!("{error:#}"),
        }
    }
}

/// Follows up one of libFuzzer's mutations, which left `length` bytes in `room`, and returns the new
/// length. Most large mutants become small ones, and bytes that mean nothing are dropped, so that
/// the next mutation is not spent on them.
pub fn tame<C: Case>(room: &mut [u8], length: usize, seed: u32) -> usize {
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
    if let Ok(text) = Text::decode("fuzzed", bytes) {
        registry::PROBLEMS
            .iter()
            .for_each(|problem| problem.check_reader(&text));
    }
}

/// Reads the bytes as a problem file. No program is run and no file is touched.
///
/// # Panics
/// If the parser does, or if a file that it accepts generates or shrinks to an illegal input.
pub fn check_problem_file(bytes: &[u8]) {
    custom::fuzz_parser(bytes);
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use sharkfuzz_problems::blizzard;

    use super::*;

    #[test]
    fn a_mismatch_is_shrunk_saved_and_reported_before_the_target_fails() {
        let corpus = tempfile::tempdir().unwrap();
        let seeds = corpus.path().join("seeds");
        let [right, wrong] = ["core", "blog-first"]
            .map(|name| Target::<blizzard::Case>::new(name, corpus.path().into()).unwrap());
        right.write_seeds(&seeds).unwrap();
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
        let saved = wrong.session.corpus.inputs("blizzard").unwrap();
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
