//! The inputs of a problem. Its [`Format`] says what is legal, and its [`Generator`] makes new cases.
//!
//! An error from either is the fault of the problem (its file, its generator or its validator), and is
//! never held against the subject.

pub mod described;
pub mod drawn;
pub mod file;
pub(crate) mod shared;
pub mod small_cases;
pub(crate) mod source;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod typed;

use std::sync::Arc;

use anyhow::{Result, bail};
use sharkfuzz_describe::{Description, Measure, Pass, Text};

use crate::case::Case;
use crate::schedule::lane::Lane;
use described::Described;
use drawn::Drawn;
use source::{CaseSource, Generated};

/// Cases come in blocks of this many, which depend on the seed and the block's number alone.
pub const BLOCK: u64 = 256;

/// The profile of a search that names none.
pub const DEFAULT_PROFILE: &str = "mixed";

/// The profiles that every generator has.
const PROFILES: [&str; 3] = [DEFAULT_PROFILE, "tiny", "max"];

/// Cases that are made as they are asked for.
pub type Cases<'a> = Box<dyn Iterator<Item = Result<Case>> + Send + 'a>;

/// Says what a legal input is, how large one is, and how to make it simpler.
pub trait Format: Send + Sync {
    /// Reads a case. An illegal input gives an [`InputError`](sharkfuzz_describe::InputError).
    fn read(&self, text: &Text) -> Result<Case>;

    /// Reads a text, but does not ask the validator.
    fn read_unchecked(&self, text: &Text) -> Option<Case>;

    /// Whether a case that was edited, decoded or enumerated may be run: it is within `--max`, and the
    /// validator accepts it.
    fn admits(&self, case: &Case) -> Result<bool>;

    /// The case that a fuzzer's bytes stand for, or `None` if that is illegal.
    fn decode(&self, _bytes: &[u8]) -> Result<Option<Case>> {
        bail!("only a built-in problem or a description can decode a fuzzer's bytes")
    }

    /// Bytes that decode to the case.
    fn encode(&self, _case: &Case) -> Result<Vec<u8>> {
        bail!("these inputs have no bytes")
    }

    /// The ways in which an input can be large. The sizes come first.
    fn measures(&self) -> &[Measure];

    /// Sets one value for each of [`Format::measures`].
    fn measure(&self, case: &Case, values: &mut [u64]);

    /// The ways to propose a simpler case, boldest first. Every case has the same list.
    fn passes<'a>(&'a self, case: &'a Case) -> Vec<Pass<'a, Case>>;

    /// About `most` other cases to try once no pass helps.
    fn alternatives<'a>(&'a self, _case: &'a Case, _most: usize) -> Alternatives<'a> {
        Alternatives::default()
    }

    /// The format's description, which is needed to mutate and enumerate inputs.
    fn described(&self) -> Option<&Described>;

    /// Whether the inputs are values of a Rust type. The type may change, so an entry that cannot be
    /// read is an error.
    fn holds_values(&self) -> bool {
        false
    }

    /// What the user should know about the inputs of a run's findings.
    fn remarks(&self, _cases: &[&Case]) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Default)]
pub struct Alternatives<'a> {
    pub(crate) passes: Vec<Pass<'a, Case>>,
    /// Whether the passes hold every input that has fewer numbers than the case.
    pub(crate) is_proof: bool,
}

/// A program of the user's that has the last word on what is legal.
pub trait Validator: Send + Sync {
    /// Passes on the case that was read from `text`, unless it is illegal.
    fn check(&self, case: Case, text: &Text) -> Result<Case>;

    /// How many of the first cases the validator accepts in one warm batch. The next case may be legal
    /// too.
    fn accepts_ahead(&self, cases: &[Case]) -> Result<usize>;

    /// Why the validator rejects a case of the right form, if it does.
    fn objection(&self, case: &Case) -> Result<Option<String>>;
}

/// Makes legal cases from a seed.
pub trait Generator: Send + Sync {
    /// The lanes among which a search shares the time for a profile.
    fn lanes(&self, profile: &str) -> Vec<Lane>;

    /// The number of the lane that a place of the search belongs to.
    fn lane_at(&self, profile: &str, position: u64) -> usize;

    /// The cases at these places, which are all those of one lane in one block.
    fn cases(&self, profile: &str, seed: u64, positions: Vec<u64>) -> Cases<'_>;

    fn profiles(&self) -> Vec<&'static str> {
        PROFILES.into()
    }

    /// Small cases for the shrinker to try after the passes. They are made once.
    fn small_cases(&self) -> &[Case] {
        &[]
    }

    /// What the user can do about the measure with this number.
    fn advice(&self, _measure: usize) -> SizeAdvice {
        SizeAdvice::default()
    }

    /// What the user should know about the cases so far.
    fn remark(&self) -> Option<String> {
        None
    }
}

/// How to get cases that are larger or smaller in some measure.
pub struct SizeAdvice {
    /// Advice on larger cases, if it is the generator that has kept the measure from its limit.
    pub to_grow: Option<String>,
    pub to_shrink: String,
}

impl Default for SizeAdvice {
    fn default() -> Self {
        Self {
            to_grow: None,
            to_shrink: "try --profile tiny".to_owned(),
        }
    }
}

#[derive(Clone)]
pub struct Inputs {
    pub format: Arc<dyn Format>,
    /// A problem with no generator has only its stored cases.
    pub generator: Option<Arc<dyn Generator>>,
}

impl From<Described> for Inputs {
    /// The description serves as both the format and the generator.
    fn from(described: Described) -> Self {
        let described = Arc::new(described);
        Self {
            generator: Some(Arc::new(Drawn::new(Arc::clone(&described)))),
            format: described,
        }
    }
}

impl Inputs {
    pub fn description(&self) -> Option<&Description> {
        Some(&self.described()?.description)
    }

    pub(crate) fn described(&self) -> Option<&Described> {
        self.format.described()
    }

    pub(crate) fn measures(&self) -> &[Measure] {
        self.format.measures()
    }

    /// The case's value in each of the [measures](Format::measures).
    pub fn measure(&self, case: &Case) -> Vec<u64> {
        let mut values = vec![0; self.measures().len()];
        self.format.measure(case, &mut values);
        values
    }

    pub(crate) fn source<'a>(&'a self, profile: &'a str, seed: u64) -> Generated<'a> {
        let generator = self.generator();
        Generated {
            generator,
            profile,
            seed,
        }
    }

    /// The cases of one block, in the order of their places.
    pub fn block<'a>(&'a self, profile: &'a str, seed: u64, number: u64) -> Cases<'a> {
        self.block_of(profile, seed, number, |_| true)
    }

    /// Like [`Self::block`], with only the lanes that are wanted.
    pub fn block_of<'a>(
        &'a self,
        profile: &'a str,
        seed: u64,
        number: u64,
        is_wanted: impl Fn(Lane) -> bool,
    ) -> Cases<'a> {
        self.source(profile, seed).block(number, is_wanted)
    }

    pub fn lanes(&self, profile: &str) -> Vec<Lane> {
        self.source(profile, 0).lanes()
    }

    pub fn profiles(&self) -> Vec<&'static str> {
        self.generator().map_or(PROFILES.into(), |it| it.profiles())
    }

    pub(crate) fn advice(&self, measure: usize) -> SizeAdvice {
        let advice = self.generator().map(|it| it.advice(measure));
        advice.unwrap_or_default()
    }

    /// How to get cases that are smaller than this one in its greatest size.
    pub(crate) fn advice_to_shrink(&self, case: &Case) -> String {
        let (measures, values) = (self.measures(), self.measure(case));
        let greatest = (0..values.len()).max_by_key(|&it| (measures[it].is_size, values[it]));
        let advice = greatest.map(|it| self.advice(it));
        advice.unwrap_or_default().to_shrink
    }

    pub(crate) fn generator(&self) -> Option<&dyn Generator> {
        self.generator.as_deref()
    }

    /// Cases that are the same in every run, for checks that must not depend on the search's seed.
    pub(crate) fn repeatable_cases(&self, most: usize) -> impl Iterator<Item = Case> {
        let cases = self.block_of(DEFAULT_PROFILE, 0, 1, |it| !it.is_large());
        cases.take(most).map_while(Result::ok)
    }
}
