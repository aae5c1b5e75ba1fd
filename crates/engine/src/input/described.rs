//! The format that a description states, less any inputs that a validator rejects.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail};
use sharkfuzz_describe::{
    Bound, Caps, Description, Instance, Magnitude, Measure, Measures, Pass, Rng, Space, Text,
};

use super::{Format, Validator};
use crate::case::Case;
use crate::system::interrupt::Watch;
use crate::text::indented;

/// How many drawn cases in a row the validator may reject.
const MOST_REJECTIONS: usize = 300;

pub struct Described {
    pub description: Description,
    pub(crate) caps: Caps,
    pub(super) validator: Option<Arc<dyn Validator>>,
    pub(super) measures: Measures,
    /// Whether the validator has kept a case small that was meant to be large.
    pub(super) has_kept_small: AtomicBool,
}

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
        }
    }

    /// Draws one case without asking the validator.
    pub(super) fn generate(&self, rng: &mut Rng, magnitude: Magnitude) -> Result<Case> {
        self.description
            .generate(rng, magnitude, &self.caps)
            .map(Case::from)
    }

    /// Draws until the validator accepts a case.
    pub(super) fn draw(&self, rng: &mut Rng, mut magnitude: Magnitude) -> Result<Case> {
        let Some(validator) = &self.validator else {
            return self.generate(rng, magnitude);
        };
        let (watch, mut rejections) = (Watch::start(), 0);
        loop {
            watch.check()?;
            let case = self.generate(rng, magnitude)?;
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
            magnitude = match (magnitude, rejections) {
                (Magnitude::Aimed(aim), ..3) => Magnitude::Aimed(aim.with_any_values()),
                (Magnitude::Aimed(_), _) => {
                    self.has_kept_small.store(true, Relaxed);
                    Magnitude::Large
                }
                (_, ..8) => magnitude,
                _ => rng.pick(&[Magnitude::Tiny, Magnitude::Small, Magnitude::Medium]),
            };
        }
    }

    /// Draws a legal case that is small enough to build on.
    pub(crate) fn draw_small(&self, rng: &mut Rng) -> Result<Case> {
        use Magnitude::{Medium, Small, Tiny};
        let magnitude = rng.pick(&[Tiny, Small, Small, Medium]);
        self.draw(rng, magnitude)
    }

    /// The inputs within the bound and the user's caps. Counting stops once there are over `most`.
    pub(crate) fn enumerate(&self, bound: Bound, most: u128) -> Space<'_> {
        self.description.enumerate(bound, &self.caps, most)
    }

    /// The case of an instance, unless the validator rejects it.
    pub(crate) fn admitted(&self, instance: Instance) -> Result<Option<Case>> {
        let case = instance.into();
        Ok(self.admits(&case)?.then_some(case))
    }
}

impl Format for Described {
    fn read(&self, text: &Text) -> Result<Case> {
        let case = self.description.read(text)?.into();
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
            Some(validator) => Ok(validator.objection(case)?.is_none()),
            None => Ok(true),
        }
    }

    fn measures(&self) -> &[Measure] {
        &self.measures.all
    }

    fn measure(&self, case: &Case, values: &mut [u64]) {
        self.measures.take(case.instance(), values);
    }

    fn passes<'a>(&'a self, case: &'a Case) -> Vec<Pass<'a, Case>> {
        let passes = self.description.passes(case.instance()).into_iter();
        passes
            .map(|pass| pass.filter_map(|it| Some(it.into())))
            .collect()
    }

    fn described(&self) -> Option<&Described> {
        Some(self)
    }
}
