//! All that the harness knows of a problem, be it built in or brought by the user.

use std::fmt::Display;

use anyhow::Result;
use sharkfuzz_problems::{Pass, Text, TimeLimit, Weight};

use crate::rules::Rules;

/// Cases come in blocks of this many, which depend on the seed and the block's number alone.
pub(crate) const BLOCK: u64 = 256;

/// The profile of a search that names none.
pub(crate) const DEFAULT_PROFILE: &str = "mixed";

/// Cases, made as they are asked for.
pub(crate) type Cases<'a, C> = Box<dyn Iterator<Item = Result<C>> + Send + 'a>;

/// A problem. An `Err` from any method means that the problem itself is at fault (its file, its
/// generator, its right program), and is never held against the subject.
pub(crate) trait Problem: Sync {
    /// One input. `Display` prints it as a program gets it.
    type Case: Clone + Display + Send + Sync + 'static;

    /// The name in reports, and of the problem's folder in the corpus.
    fn name(&self) -> &str;

    /// The words that name this problem on a command line, for the printed replay command. Empty
    /// for a problem that a corpus entry's name is enough to find.
    fn arguments(&self) -> Vec<String> {
        Vec::new()
    }

    /// The profiles' names, each with a description. `mixed`, `tiny` and `max` are always there.
    fn profiles(&self) -> Vec<(&'static str, &'static str)>;

    /// The most bytes that an input file may have.
    fn input_limit(&self) -> u64;

    /// Reads a case. An illegal one is an [`InputError`](sharkfuzz_problems::InputError).
    fn read(&self, text: &Text) -> Result<Self::Case>;

    /// The cases that come with the problem, to be tried before any generated one.
    fn fixed_cases(&self) -> Result<Vec<Self::Case>>;

    /// The [`BLOCK`] legal cases of one block. `profile` is one of [`Problem::profiles`].
    fn block(&self, profile: &str, seed: u64, number: u64) -> Cases<'_, Self::Case>;

    /// The order in which shrinking goes down.
    fn weight(&self, case: &Self::Case) -> Weight;

    /// A rough measure of how long the case takes to solve, to compare it with others.
    fn work(&self, case: &Self::Case) -> u64;

    /// The ways to propose a simpler case, boldest first.
    fn passes<'a>(&'a self, case: &'a Self::Case) -> Vec<Pass<'a, Self::Case>>;

    /// A last check of a pass's candidate, where that takes a program. The shrinker asks it only
    /// of candidates that are simpler and new.
    fn admits(&self, _candidate: &Self::Case) -> Result<bool> {
        Ok(true)
    }

    /// The right output, or `None` if the case is too large to get one in time.
    fn answer(&self, case: &Self::Case) -> Result<Option<String>>;

    /// The right output once more, by a second way, before a program is blamed on its strength.
    fn confirmed_answer(&self, case: &Self::Case) -> Result<Option<String>>;

    /// Whether `actual` is right although its tokens differ from `expected`.
    fn accepts(&self, _case: &Self::Case, _expected: &str, _actual: &str) -> Result<bool> {
        Ok(false)
    }

    /// The judge's limit, if it is known.
    fn time_limit(&self) -> Option<TimeLimit>;

    /// What only a built-in problem has: solvers, known mistakes, enumeration.
    fn rules(&self) -> Option<&dyn Rules<Self::Case>> {
        None
    }

    /// Whether only one output is right, so that a stored answer is enough to judge by.
    fn has_one_answer(&self) -> bool {
        false
    }

    /// Gets ready to answer on this many threads, off the search's clock.
    fn warm_up(&self, _jobs: usize) -> Result<()> {
        Ok(())
    }

    /// What the user should know about how the problem behaved in this run.
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }
}
