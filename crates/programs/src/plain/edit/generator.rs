//! The generator of a problem that has a validator and no description to draw from.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use anyhow::{Context, Result};
use sharkfuzz_describe::{Rng, counted};
use sharkfuzz_engine::case::{Case, Grown};
use sharkfuzz_engine::input::{BLOCK, Cases, DEFAULT_PROFILE, Format, Generator, SizeAdvice};
use sharkfuzz_engine::judge::{Ask, Reference};
use sharkfuzz_engine::schedule::lane::Lane;
use sharkfuzz_engine::system::deadline;
use sharkfuzz_engine::system::interrupt::Interrupted;
use sharkfuzz_engine::system::parallel::lock;

use super::grow::{MOST_VALUES, Records, grow};
use super::walk::Walk;
use super::{Material, legal};
use crate::helpers::validator::Validators;
use crate::plain::tokens::integer;

/// Edits start from the smallest inputs: at most this many, and after the first none of over this many bytes.
const MOST_STARTS: usize = 48;
const LONGEST_START: u64 = 4 << 10;

/// The generators are asked for starts until they have printed this many bytes.
const MOST_PRINTED: u64 = 4 << 20;

/// The most values in the grown cases, one after another. A slow right program can answer the smaller,
/// but a slow subject may spend all the time on them, so the largest comes first.
const GROWN_VALUES: [usize; 4] = [MOST_VALUES, 3000, MOST_VALUES, 100_000];

type LoadCases = Box<dyn Fn() -> Result<Vec<Case>> + Send + Sync>;

pub(crate) struct EditedInputs {
    /// The problem's generators, which have every other place.
    printed: Option<Arc<dyn Generator>>,
    /// Whether a generator may fail on a new seed, as one that was written for a package's tests may.
    may_fail: bool,
    format: Arc<dyn Format>,
    validators: Arc<Validators>,
    fixed: LoadCases,
    /// The right program. It needs the inputs itself, so it is set later.
    pub(crate) reference: OnceLock<Weak<dyn Reference>>,
    material: Mutex<Option<Arc<Material>>>,
    /// How many edited inputs the right program has failed on, and its error for the first.
    failures: AtomicU64,
    first_failure: OnceLock<String>,
}

impl EditedInputs {
    pub(crate) fn new(
        printed: Option<Arc<dyn Generator>>,
        may_fail: bool,
        format: Arc<dyn Format>,
        validators: Arc<Validators>,
        fixed: LoadCases,
    ) -> Self {
        Self {
            printed,
            may_fail,
            format,
            validators,
            fixed,
            reference: OnceLock::new(),
            material: Mutex::default(),
            failures: AtomicU64::new(0),
            first_failure: OnceLock::new(),
        }
    }

    fn material(&self) -> Result<Arc<Material>> {
        let mut known = lock(&self.material);
        if let Some(material) = &*known {
            return Ok(Arc::clone(material));
        }
        let material = Arc::new(deadline::lifted(|| self.gather())?);
        Ok(Arc::clone(known.insert(material)))
    }

    fn gather(&self) -> Result<Material> {
        let (mut cases, mut bytes) = ((self.fixed)()?, 0);
        // A package's own tests show what its generators print.
        let printed = self
            .printed
            .iter()
            .filter(|_| !self.may_fail || cases.is_empty());
        let places = || (0..MOST_STARTS as u64).collect();
        for case in Vec::from_iter(printed)
            .iter()
            .flat_map(|it| it.cases(DEFAULT_PROFILE, 0, places()))
        {
            cases.push(case?);
            bytes += cases[cases.len() - 1].work();
            if bytes > MOST_PRINTED {
                break;
            }
        }
        let mut known = self.validators.constants();
        for text in cases.iter().map(Case::text) {
            let size = |token: &str| integer(token).map_or(token.len() as i128, i128::abs);
            known.extend(text.split_ascii_whitespace().map(size).max());
        }
        cases.sort_by_key(|it| (it.work(), it.fingerprint()));
        cases.dedup_by_key(|it| it.fingerprint());
        let count = cases.partition_point(|it| it.work() <= LONGEST_START);
        let starts = cases.iter().take(count.clamp(1, MOST_STARTS));
        let starts = Vec::from_iter(starts.map(|it| it.text().into_owned()));
        starts.first().context("there is no input to edit")?;
        Material::new(starts, known, &*self.format)
    }

    /// The first of a few cases from `make` that the right program does not fail on, with its answer.
    /// A validator may lack a rule that the right program relies on, and such an input is illegal.
    fn answered(
        &self,
        mut make: impl FnMut(&Material) -> Result<Option<Case>>,
    ) -> Result<(Case, Option<String>)> {
        let (material, reference) = (
            self.material()?,
            self.reference.get().and_then(Weak::upgrade),
        );
        for _ in 0..3 {
            let Some(case) = make(&material)? else { break };
            let answer =
                |it: &Arc<dyn Reference>| deadline::lifted(|| it.answer(&case, Ask::Limited));
            match reference.as_ref().map_or(Ok(None), answer) {
                Ok(answer) => return Ok((case, answer)),
                Err(error) if error.is::<Interrupted>() => return Err(error),
                Err(error) => {
                    self.failures.fetch_add(1, Relaxed);
                    self.first_failure.get_or_init(|| format!("{error:#}"));
                }
            }
        }
        let start = &material.starts[0];
        let start = legal(&*self.format, start)?.with_context(|| {
            let shown = sharkfuzz_engine::text::indented(start);
            format!("the validator rejects one of the problem's own inputs:\n{shown}")
        })?;
        Ok((start, None))
    }

    /// Small edits. Each builds on those before it, so a block has one random stream.
    fn walk(&self, rng: Rng) -> impl Iterator<Item = Result<Case>> + Send {
        let mut walk = Walk::new(rng);
        std::iter::repeat_with(move || {
            let (case, answer) = self.answered(|it| walk.step(it, &*self.format))?;
            walk.keep(&case, answer.as_deref());
            Ok(case)
        })
    }

    fn growth(
        &self,
        mut rng: Rng,
        values: &'static [usize],
    ) -> impl Iterator<Item = Result<Case>> + Send {
        let mut records = Records::default();
        values.iter().cycle().map(move |&most| {
            let make = |it: &Material| grow(it, &*self.format, &mut records, &mut rng, most);
            Ok(self.answered(make)?.0.with_grown(Some(Grown::ForSize)))
        })
    }

    /// The generators, if this place of the profile is theirs, and the place among their own.
    fn printed_at(&self, profile: &str, position: u64) -> Option<(&dyn Generator, u64)> {
        let printed = self.printed.as_deref()?;
        match profile {
            DEFAULT_PROFILE => position
                .is_multiple_of(2)
                .then_some((printed, position / 2)),
            _ => Some((printed, position)),
        }
    }
}

/// The lanes that come before those of the generators.
const OWN_LANES: [Lane; 2] = [Lane::Edited, Lane::Grown];

impl Generator for EditedInputs {
    fn lanes(&self, profile: &str) -> Vec<Lane> {
        let printed = self.printed.iter().flat_map(|it| it.lanes(profile));
        match profile {
            DEFAULT_PROFILE => OWN_LANES.into_iter().chain(printed).collect(),
            _ => vec![Lane::Small],
        }
    }

    fn lane_at(&self, profile: &str, position: u64) -> usize {
        // A budget of cases runs them all, so only the first block has many grown ones.
        let spacing = if position < BLOCK { 8 } else { 32 };
        match self.printed_at(profile, position) {
            _ if profile != DEFAULT_PROFILE => 0,
            Some((printed, place)) => OWN_LANES.len() + printed.lane_at(profile, place),
            None => usize::from(position % spacing == spacing - 1),
        }
    }

    fn cases(&self, profile: &str, seed: u64, positions: Vec<u64>) -> Cases<'_> {
        let (first, count) = (positions.first().copied().unwrap_or(0), positions.len());
        let rng = Rng::new(seed, first);
        let Some((printed, _)) = self.printed_at(profile, first) else {
            return match (profile, self.lane_at(profile, first)) {
                ("max", _) => Box::new(self.growth(rng, &[MOST_VALUES]).take(count)),
                (_, 0) => Box::new(self.walk(rng).take(count)),
                _ => Box::new(self.growth(rng, &GROWN_VALUES).take(count)),
            };
        };
        let places = positions
            .iter()
            .filter_map(|&it| self.printed_at(profile, it));
        let cases = printed.cases(profile, seed, places.map(|it| it.1).collect());
        let mut spares = self.walk(rng);
        Box::new(cases.map(move |case| match case {
            Err(error) if self.may_fail && !error.is::<Interrupted>() => {
                spares.next().unwrap_or(Err(error))
            }
            case => case,
        }))
    }

    fn small_cases(&self) -> &[Case] {
        self.printed.as_ref().map_or(&[], |it| it.small_cases())
    }

    fn advice(&self, measure: usize) -> SizeAdvice {
        let advice = self.printed.as_ref().map(|it| it.advice(measure));
        advice.unwrap_or_default()
    }

    fn remark(&self) -> Option<String> {
        let (first, count) = (self.first_failure.get()?, self.failures.load(Relaxed));
        Some(format!(
            "the right program fails on {} that the validator accepts, so they were left out. The first was this: {first}",
            counted(count, "edited input")
        ))
    }
}
