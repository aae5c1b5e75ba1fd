//! What a legal input is, and how to get one: by reading, drawing, editing or enumerating.

pub(crate) mod allowance;
mod cut;
pub(crate) mod described;
pub(crate) mod description;
pub(crate) mod file;
pub(crate) mod generated;
mod infer;
mod lower;
pub(crate) mod measure;
pub(crate) mod plain;
pub(crate) mod properties;
pub(crate) mod samples;
pub(crate) mod space;
pub(crate) mod steered;
#[cfg(test)]
pub(crate) mod tests;
mod tokens;
pub(crate) mod typed;
pub(crate) mod validator;

use anyhow::Result;
use sharkfuzz_problems::{Pass, Rng, Text};

use crate::case::Case;
use allowance::Allowance;
use description::editor::Editor;
use measure::Measure;
use space::{Bound, Space};

/// Cases come in blocks of this many, which depend on the seed and the block's number alone.
pub(crate) const BLOCK: u64 = 256;

/// The profile of a search that names none.
pub(crate) const DEFAULT_PROFILE: &str = "mixed";

/// The most bytes in an input, unless its problem allows fewer.
pub(crate) const SIZE_LIMIT: u64 = 64 << 20;

/// Cases, made as they are asked for.
pub(crate) type Cases<'a> = Box<dyn Iterator<Item = Result<Case>> + Send + 'a>;

pub(crate) fn only(case: &Case) -> Cases<'static> {
    Box::new(std::iter::once(Ok(case.clone())))
}

/// The inputs of one problem. An error means that the problem is at fault (its file, its
/// generator, its validator), and is never held against the subject.
pub(crate) trait Inputs: Send + Sync {
    /// An illegal input is an [`InputError`](sharkfuzz_problems::InputError).
    fn read(&self, text: &Text) -> Result<Case>;

    /// The cases of the first texts, as far as one batch shows them to be legal. There may be none.
    fn read_ahead(&self, _texts: &[Text]) -> Result<Vec<Case>> {
        Ok(Vec::new())
    }

    /// The [`BLOCK`] cases of one block. `profile` is one of [`Inputs::profiles`].
    fn block(&self, profile: &str, seed: u64, number: u64) -> Cases<'_>;

    /// Like [`Inputs::block`], but a large case that takes long to make is charged to the
    /// allowance, and a small one takes its place once that is spent.
    fn block_within(&self, profile: &str, seed: u64, number: u64, _: &Allowance) -> Cases<'_> {
        self.block(profile, seed, number)
    }

    /// Whether there are blocks at all.
    fn can_generate(&self) -> bool {
        true
    }

    /// The sizes come first.
    fn measures(&self) -> &[Measure];

    /// Sets one value for each of [`Inputs::measures`].
    fn measure(&self, case: &Case, values: &mut [u64]);

    /// What has kept the measure with this number from its limit, and what to do, if the inputs
    /// are the cause.
    fn why_small(&self, _measure: usize) -> Option<String> {
        None
    }

    /// How to get cases that are smaller in the measure with this number.
    fn advice_on_size(&self, _measure: usize) -> String {
        "try --profile tiny".to_owned()
    }

    /// Whether the case at this place of the default profile is made to push some count to its extreme.
    fn is_extreme(&self, _position: u64) -> bool {
        false
    }

    /// The ways to propose a simpler case, boldest first. Every case has the same list.
    fn passes<'a>(&'a self, case: &'a Case) -> Vec<Pass<'a, Case>>;

    /// Small cases, for the shrinker to try after the passes. They are made once.
    fn samples(&self) -> &[Case] {
        &[]
    }

    /// Whether a case that was edited, decoded or enumerated is legal, where that takes a program.
    fn admits(&self, _case: &Case) -> Result<bool> {
        Ok(true)
    }

    /// What else can be done with inputs whose form is known.
    fn structure(&self) -> Option<&dyn Structure>;

    /// How a guided search makes its cases, unless they must come from the user's generator.
    fn editable(&self) -> Option<&dyn Editable> {
        None
    }

    fn profiles(&self) -> Vec<&'static str> {
        vec![DEFAULT_PROFILE, "tiny", "max"]
    }

    /// The most bytes that an input file may have.
    fn size_limit(&self) -> u64 {
        SIZE_LIMIT
    }

    /// What the user should know about the run, given the cases of its findings.
    fn remarks(&self, _shrunk: &[&Case]) -> Vec<String> {
        Vec::new()
    }
}

/// Inputs whose form is known: those of a typed problem or of a description.
pub(crate) trait Structure: Send + Sync {
    /// A small case, unless this one attempt fails.
    fn sample(&self, rng: &mut Rng) -> Option<Case>;

    /// A case much like this one, perhaps with parts of `other`.
    fn mutate(&self, case: &Case, other: &Case, rng: &mut Rng) -> Case;

    /// The case that a fuzzer's bytes stand for. Any bytes will do, and zeros give the simplest.
    fn decode(&self, bytes: &[u8]) -> Result<Case>;

    /// Bytes that decode to this case.
    fn encode(&self, case: &Case) -> Vec<u8>;

    /// Every input within the bound. The counting may end once there are more than `most`.
    fn enumerate(&self, bound: Bound, most: u128) -> Space<'_>;

    /// About `budget` cases that may be simpler than this one, for when no pass helps.
    fn alternatives<'a>(&'a self, case: &'a Case, budget: usize) -> Alternatives<'a>;
}

/// Inputs that can be edited as those of a description. That may allow more than is legal.
pub(crate) trait Editable: Send + Sync {
    fn editor(&self) -> Editor<'_>;

    fn draw_small(&self, rng: &mut Rng) -> Result<Case>;

    /// The case in the form that the editor takes.
    fn to_editor(&self, case: &Case) -> Option<Case>;

    /// The legal case, if there is one, for what the editor has made.
    fn to_legal(&self, edited: Case) -> Result<Option<Case>>;
}

pub(crate) struct Alternatives<'a> {
    pub(crate) pass: Pass<'a, Case>,
    /// Whether the case is proven smallest if none of these fails.
    pub(crate) is_proof: bool,
}
