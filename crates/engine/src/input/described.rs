//! The format that a description states, less any inputs that a validator rejects.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail};
use sharkfuzz_describe::{
    Bound, Caps, Description, Instance, Magnitude, Measure, Measures, Pass, Recipe, Rng, Space,
    Text,
};

use super::drawn::recipe_of_lane;
use super::{Alternatives, Format, Validator};
use crate::case::Case;
use crate::system::interrupt::Cancellation;
use crate::text::indented;

/// How many drawn cases in a row the validator may reject.
const MOST_REJECTIONS: usize = 300;

pub struct Described {
    pub description: Description,
    pub(crate) caps: Caps,
    pub(super) validator: Option<Arc<dyn Validator>>,
    pub(super) measures: Measures,
    /// Whether the validator has rejected a case that was meant to be large.
    pub(super) has_kept_small: AtomicBool,
    /// Whether a file was over the caps.
    has_left_out: AtomicBool,
}

/// The error for a legal input that no program may get. It holds the name of the file.
#[derive(Debug)]
pub struct OverCap(String);

impl fmt::Display for OverCap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} has a value over --max; to run it, leave that out",
            self.0
        )
    }
}

impl std::error::Error for OverCap {}

impl Described {
    pub fn new(
        description: Description,
        caps: Caps,
        validator: Option<Arc<dyn Validator>>,
    ) -> Self {
        Self {
            measures: Measures::new(&description),
            description,
            caps,
            validator,
            has_kept_small: AtomicBool::new(false),
            has_left_out: AtomicBool::new(false),
        }
    }

    /// Draws one case without asking the validator.
    pub(super) fn generate(&self, rng: &mut Rng, recipe: Recipe) -> Result<Case> {
        let cancellation = Cancellation::start();
        let goes_on = || Ok(cancellation.check()?);
        Ok((self
            .description
            .generate_while(rng, recipe, &self.caps, &goes_on)?)
        .into())
    }

    /// The case if the validator accepts it, or else the first new draw that it accepts.
    pub(super) fn redraw_until_legal(
        &self,
        mut case: Case,
        rng: &mut Rng,
        mut recipe: Recipe,
    ) -> Result<Case> {
        let Some(validator) = &self.validator else {
            return Ok(case);
        };
        let (cancellation, mut rejections) = (Cancellation::start(), 0);
        loop {
            let Some(objection) = validator.objection(&case)? else {
                return Ok(case);
            };
            rejections += 1;
            if rejections == MOST_REJECTIONS {
                bail!(
                    "the validator rejected {rejections} generated inputs in a row; say more of its rules in `input`, or name a `generator`. \
                     The last was:\n{}\n{objection}",
                    indented(&case.text())
                );
            }
            // A rule that the description lacks may hold only for other values, or at other sizes.
            recipe = match (recipe.sizes, rejections) {
                (Magnitude::Aimed(aim), ..3) => {
                    self.has_kept_small.store(true, Relaxed);
                    Magnitude::Aimed(aim.with_any_values()).into()
                }
                (Magnitude::Aimed(_), _) => Magnitude::Large.into(),
                (Magnitude::Large, 5..8) => Magnitude::Ample.into(),
                (_, ..8) => recipe,
                _ => (rng.pick(&[Magnitude::Tiny, Magnitude::Small, Magnitude::Medium])).into(),
            };
            cancellation.check()?;
            case = self.generate(rng, recipe)?;
        }
    }

    /// Draws a case to build on. The validator has not seen it.
    pub(crate) fn draw_small(&self, rng: &mut Rng) -> Result<Case> {
        let lane = rng.pick(&[1, 2, 3, 4, 4, 6]);
        self.generate(rng, recipe_of_lane(lane))
    }

    /// Draws a legal case that any program answers at once.
    pub(crate) fn draw_least(&self, rng: &mut Rng) -> Result<Case> {
        let recipe = recipe_of_lane(1);
        self.redraw_until_legal(self.generate(rng, recipe)?, rng, recipe)
    }

    /// The inputs within the bound and the user's caps. Counting stops once there are over `most`.
    pub(crate) fn enumerate(&self, bound: Bound, most: u128) -> Space<'_> {
        self.description.enumerate(bound, &self.caps, most)
    }

    /// The case of an instance, unless `--max` or the validator rules it out.
    pub(crate) fn admitted(&self, instance: Instance) -> Result<Option<Case>> {
        let case = instance.into();
        Ok(self.admits(&case)?.then_some(case))
    }
}

fn of_cases(passes: Vec<Pass<'_, Instance>>) -> Vec<Pass<'_, Case>> {
    let passes = passes.into_iter();
    passes
        .map(|it| it.filter_map(|it| Some(it.into())))
        .collect()
}

impl Format for Described {
    fn read(&self, text: &Text) -> Result<Case> {
        let case = self.description.read(text)?;
        if !self.caps.allow(&case) {
            self.has_left_out.store(true, Relaxed);
            bail!(OverCap(text.origin().to_owned()));
        }
        let case = case.into();
        match &self.validator {
            Some(validator) => validator.check(case, text),
            None => Ok(case),
        }
    }

    fn read_unchecked(&self, text: &Text) -> Option<Case> {
        Some(self.description.read(text).ok()?.into())
    }

    fn admits(&self, case: &Case) -> Result<bool> {
        match &self.validator {
            _ if !self.caps.allow(case.instance()) => Ok(false),
            Some(validator) => Ok(validator.objection(case)?.is_none()),
            None => Ok(true),
        }
    }

    fn decode(&self, bytes: &[u8]) -> Result<Option<Case>> {
        self.admitted(self.description.decode(bytes)?)
    }

    fn encode(&self, case: &Case) -> Result<Vec<u8>> {
        Ok(self.description.encode(case.instance()))
    }

    fn measures(&self) -> &[Measure] {
        &self.measures.all
    }

    fn measure(&self, case: &Case, values: &mut [u64]) {
        self.measures.take(case.instance(), values);
    }

    fn passes<'a>(&'a self, case: &'a Case) -> Vec<Pass<'a, Case>> {
        of_cases(self.description.passes(case.instance()))
    }

    fn alternatives<'a>(&'a self, case: &'a Case, most: usize) -> Alternatives<'a> {
        let alternatives = self.description.alternatives(case.instance(), most);
        Alternatives {
            passes: of_cases(alternatives.passes),
            is_proof: alternatives.is_proof,
        }
    }

    fn described(&self) -> Option<&Described> {
        Some(self)
    }

    fn remarks(&self, _: &[&Case]) -> Vec<String> {
        let remark = || "the stored cases that are over --max were left out".to_owned();
        Vec::from_iter(self.has_left_out.load(Relaxed).then(remark))
    }
}
