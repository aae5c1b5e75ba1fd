//! The inputs that a description states, less any that a validator rejects.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, bail};
use sharkfuzz_problems::{Pass, Rng, Text, Weight};

use super::allowance::Allowance;
use super::description::Description;
use super::description::bytes::Layout;
use super::description::caps::Caps;
use super::description::diagnostic::Snippet;
use super::description::editor::Editor;
use super::description::measures::Measures;
use super::description::style::{Aim, Magnitude};
use super::measure::Measure;
use super::space::{Bound, Space};
use super::validator::{Validator, read_ahead};
use super::{Alternatives, BLOCK, Cases, Editable, Inputs, Structure, samples};
use crate::case::Case;
use crate::clock;
use crate::interrupt::Watch;
use crate::text::indented;

/// How many drawn cases in a row the validator may reject.
const MOST_REJECTIONS: usize = 300;

/// In the default profile, a case at the limits comes at every this many places, until all are
/// tried. Halfway between them come the growing cases.
const SPACING: u64 = 16;

/// A walk takes far longer than a typed problem's draw, so no budget buys more alternatives.
const MOST_ALTERNATIVES: usize = 12_000;

/// A case of more numbers than this, and as short as any input, gets few alternatives: they could
/// only lower its values, and are far too many to list.
const LONG_CASE: usize = 24;

pub(crate) struct Described {
    description: Arc<Description>,
    /// The text that holds the description, for errors to point into.
    source: Text,
    caps: Caps,
    validator: Option<Validator>,
    /// Whether the validator has kept a case small that was meant to be large.
    has_kept_small: AtomicBool,
    measures: Measures,
    limit_cases: Vec<Aim>,
    growing_cases: Vec<Aim>,
    samples: OnceLock<Vec<Case>>,
    layout: Layout,
    /// An error is kept as its text.
    simplest: OnceLock<Result<Case, String>>,
}

impl Described {
    pub(crate) fn new(
        description: Arc<Description>,
        source: Text,
        caps: Caps,
        validator: Option<Validator>,
    ) -> Self {
        Self {
            layout: Layout::new(&description),
            has_kept_small: AtomicBool::new(false),
            measures: Measures::new(&description),
            limit_cases: description.limit_cases(),
            growing_cases: description.growing_cases(&caps),
            description,
            source,
            caps,
            validator,
            samples: OnceLock::new(),
            simplest: OnceLock::new(),
        }
    }

    /// Those of a built-in problem. `sizes` are the fields that are sizes, though they count nothing.
    pub(super) fn built_in(name: &str, input: &str, sizes: &[&str]) -> Self {
        let text = Text::new(name, input).expect("a built-in description is text");
        let mut description = Description::parse(&Snippet::whole(&text), &[])
            .unwrap_or_else(|error| panic!("{}", error.in_text(&text)));
        sizes.iter().for_each(|name| description.add_size(name));
        Self::new(Arc::new(description), text, Caps::default(), None)
    }

    pub(super) fn generate(&self, rng: &mut Rng, magnitude: Magnitude) -> Result<Case> {
        let case = self.description.generate(rng, magnitude, &self.caps);
        case.map_err(|error| error.in_text(&self.source))
    }

    /// Draws until the validator accepts a case.
    fn draw(&self, rng: &mut Rng, mut magnitude: Magnitude) -> Result<Case> {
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

    /// The cases that [`Self::draw`] would give at these places, up to the first that is large or
    /// that one batch of the validator does not accept.
    fn draw_ahead(
        &self,
        validator: &Validator,
        rng: &mut Rng,
        positions: Range<u64>,
        is_tiny: bool,
    ) -> Result<Vec<Case>> {
        let mut next = rng.clone();
        let draw = |position| {
            let magnitude = match is_tiny {
                true => Magnitude::Tiny,
                false if self.large(position, &mut next).is_some() => return None,
                false => ordinary(position, &mut next),
            };
            Some((self.generate(&mut next, magnitude).ok()?, next.clone()))
        };
        let (mut cases, mut states): (Vec<Case>, Vec<Rng>) = positions.map_while(draw).unzip();
        cases.truncate(validator.accepts_ahead(&cases)?);
        states.truncate(cases.len());
        *rng = states.pop().unwrap_or_else(|| rng.clone());
        Ok(cases)
    }

    /// The size of the case at this place of the default profile, if it is to be a large one.
    fn large(&self, position: u64, rng: &mut Rng) -> Option<Magnitude> {
        let planned = match position % SPACING {
            0 => &self.limit_cases[..],
            place if place == SPACING / 2 => &self.growing_cases,
            _ => &[],
        };
        let number = (position / SPACING).checked_sub(1)?;
        let planned = usize::try_from(number).ok().and_then(|it| planned.get(it));
        match (planned, position / BLOCK, position % BLOCK) {
            (Some(&aim), ..) => Some(Magnitude::Aimed(aim)),
            (None, block, 255) if block % 16 == 15 => {
                Some(Magnitude::Aimed(self.description.any_limit_case(rng)))
            }
            (None, _, 255) => Some(Magnitude::Large),
            _ => None,
        }
    }

    fn simplest(&self) -> Result<&Case> {
        let find = || self.find_simplest().map_err(|error| format!("{error:#}"));
        let simplest = self.simplest.get_or_init(find).as_ref();
        simplest.map_err(|cause| anyhow!("{cause}"))
    }

    /// All simpler inputs if the budget allows, or else samples and mutants.
    fn others<'a>(&'a self, case: &'a Case, budget: usize) -> Alternatives<'a> {
        if let Some(pass) = self.all_simpler(case.weight(), 4 * budget as u128) {
            return Alternatives {
                pass,
                is_proof: true,
            };
        }
        let count = budget / (1 + case.work() / 1000) as usize;
        let pass = Pass::new(count, move |index| {
            let mut rng = Rng::new(case.weight().numbers as u64, index as u64);
            let sample = self.sample(&mut rng);
            if index % 4 == 0 {
                return sample;
            }
            if index % 8 == 1
                && let Some(counted) = self.description.counted_up(case, index / 8)
            {
                return Some(counted);
            }
            // Two edits together can get past a point where no single one helps.
            let other = sample.as_ref().unwrap_or(case);
            let mutant = self.mutate(case, other, &mut rng);
            Some(self.mutate(&mutant, other, &mut rng))
        });
        Alternatives {
            pass,
            is_proof: false,
        }
    }

    /// Any small case, shrunk for as long as a pass finds a simpler legal one.
    fn find_simplest(&self) -> Result<Case> {
        let mut case = match self.description.zeros(&self.layout) {
            Some(case) => case,
            None => self.generate(&mut Rng::new(0, 0), Magnitude::Tiny)?,
        };
        let mut attempts = 0..self.description.most_steps as u64 / 20 / (1 + case.work());
        loop {
            let mut passes = self.description.passes(&case);
            passes.push(self.others(&case, 100).pass);
            let candidates = passes
                .iter()
                .flat_map(|pass| (0..pass.count()).map(|index| pass.candidate(index)));
            let mut candidates = attempts.by_ref().zip(candidates).filter_map(|(_, it)| it);
            let simpler = candidates.find(|candidate| candidate.weight() < case.weight());
            drop(candidates);
            drop(passes);
            match simpler {
                Some(simpler) => case = simpler,
                None => return Ok(case),
            }
        }
    }

    /// Every input that is simpler than this weight, if there are at most `most`, or failing that
    /// every one with fewer numbers.
    fn all_simpler(&self, Weight { numbers, sum }: Weight, most: u128) -> Option<Pass<'_, Case>> {
        let few = |numbers: usize, sum: Option<u128>| {
            let bound = Bound {
                numbers,
                ..Bound::default()
            };
            let space = self
                .description
                .enumerate(bound, &Caps::default(), sum, most);
            (space.is_complete && space.count <= most).then_some(space)
        };
        let fewer = few(numbers.checked_sub(1)?, None)?;
        // That no input has fewer numbers proves nothing about this one's values.
        let lower = match few(numbers, Some(sum.saturating_sub(1))) {
            None if fewer.count == 0 => return None,
            lower => lower,
        };
        let count = fewer.count + lower.as_ref().map_or(0, |lower| lower.count);
        Some(Pass::new(count as usize, move |index| {
            match (index as u64).checked_sub(fewer.count as u64) {
                None => (fewer.get)(index as u64),
                Some(index) => (lower.as_ref()?.get)(index),
            }
        }))
    }
}

impl Inputs for Described {
    fn read(&self, text: &Text) -> Result<Case> {
        let case = self.description.read(text)?;
        match &self.validator {
            Some(validator) => validator.check(case, text),
            None => Ok(case),
        }
    }

    fn read_ahead(&self, texts: &[Text]) -> Result<Vec<Case>> {
        read_ahead(self.validator.as_ref(), texts, |text| {
            self.description.read(text).ok()
        })
    }

    fn block(&self, profile: &str, seed: u64, number: u64) -> Cases<'_> {
        self.block_within(profile, seed, number, &Allowance::default())
    }

    fn block_within(&self, profile: &str, seed: u64, number: u64, time: &Allowance) -> Cases<'_> {
        let (mut rng, time) = (Rng::new(seed, number), time.clone());
        let (is_tiny, is_max) = (profile == "tiny", profile == "max");
        let (end, mut ahead, mut reach) = ((number + 1) * BLOCK, Vec::new().into_iter(), 1);
        Box::new((number * BLOCK..end).map(move |position| {
            if let Some(validator) = self.validator.as_ref().filter(|_| !is_max) {
                if ahead.len() == 0 {
                    let positions = position..end.min(position + reach);
                    ahead = self
                        .draw_ahead(validator, &mut rng, positions, is_tiny)?
                        .into_iter();
                    reach = 2 * ahead.len() as u64 + 1;
                }
                if let Some(case) = ahead.next() {
                    return Ok(case);
                }
            }
            if is_tiny {
                return self.draw(&mut rng, Magnitude::Tiny);
            }
            if is_max {
                let aim = self.description.largest_case(&mut rng, &self.caps);
                return self.draw(&mut rng, Magnitude::Aimed(aim));
            }
            let Some(large) = self.large(position, &mut rng) else {
                let magnitude = ordinary(position, &mut rng);
                return self.draw(&mut rng, magnitude);
            };
            // With a generator of its own, it leaves the cases after it as they are.
            let mut rng = Rng::new(rng.word(), position);
            if time.is_spent(position as i64) {
                return self.draw(&mut rng, Magnitude::Medium);
            }
            let started = clock::now();
            let case = self.draw(&mut rng, large);
            time.charge(clock::since(started));
            case
        }))
    }

    fn is_extreme(&self, position: u64) -> bool {
        let last = SPACING * self.limit_cases.len() as u64;
        position.is_multiple_of(SPACING) && (1..=last).contains(&position)
    }

    fn measures(&self) -> &[Measure] {
        &self.measures.all
    }

    fn measure(&self, case: &Case, values: &mut [u64]) {
        self.measures.take(case, values);
    }

    fn why_small(&self, measure: usize) -> Option<String> {
        let rejects = "the validator rejects the large cases, so say more of its rules in `input`, or name a `generator`";
        (self
            .measures
            .why_small(measure, &self.description, &self.caps))
        .or_else(|| (self.has_kept_small.load(Relaxed)).then(|| rejects.to_owned()))
    }

    fn advice_on_size(&self, measure: usize) -> String {
        match self.measures.field(measure, &self.description) {
            Some(name) => format!("cap it with --max {name}=..."),
            None => "try --profile tiny".to_owned(),
        }
    }

    fn passes<'a>(&'a self, case: &'a Case) -> Vec<Pass<'a, Case>> {
        self.description.passes(case)
    }

    fn samples(&self) -> &[Case] {
        let make = |seed: u32| {
            self.generate(&mut Rng::new(0, seed.into()), Magnitude::Tiny)
                .ok()
        };
        self.samples.get_or_init(|| samples::collect(make))
    }

    fn admits(&self, case: &Case) -> Result<bool> {
        match &self.validator {
            Some(validator) => Ok(validator.objection(case)?.is_none()),
            None => Ok(true),
        }
    }

    fn editable(&self) -> Option<&dyn Editable> {
        Some(self)
    }

    fn structure(&self) -> Option<&dyn Structure> {
        Some(self)
    }

    fn remarks(&self, _shrunk: &[&Case]) -> Vec<String> {
        self.description.remark().into_iter().collect()
    }
}

impl Editable for Described {
    fn editor(&self) -> Editor<'_> {
        Editor::new(&self.description, &self.caps)
    }

    fn draw_small(&self, rng: &mut Rng) -> Result<Case> {
        let magnitude = rng.pick(&[
            Magnitude::Tiny,
            Magnitude::Small,
            Magnitude::Small,
            Magnitude::Medium,
        ]);
        self.draw(rng, magnitude)
    }

    fn to_editor(&self, case: &Case) -> Option<Case> {
        Some(case.clone())
    }

    fn to_legal(&self, edited: Case) -> Result<Option<Case>> {
        Ok(self.admits(&edited)?.then_some(edited))
    }
}

impl Structure for Described {
    fn sample(&self, rng: &mut Rng) -> Option<Case> {
        self.description.sample(rng)
    }

    fn mutate(&self, case: &Case, other: &Case, rng: &mut Rng) -> Case {
        self.description.mutate(case, other, rng)
    }

    fn decode(&self, bytes: &[u8]) -> Result<Case> {
        let simplest = self.simplest()?;
        Ok(self.description.decode(&self.layout, bytes, simplest))
    }

    fn encode(&self, case: &Case) -> Vec<u8> {
        self.layout.encode(case)
    }

    fn enumerate(&self, bound: Bound, most: u128) -> Space<'_> {
        self.description.enumerate(bound, &self.caps, None, most)
    }

    fn alternatives<'a>(&'a self, case: &'a Case, budget: usize) -> Alternatives<'a> {
        let numbers = case.weight().numbers;
        let is_shortest = || (self.simplest()).is_ok_and(|it| numbers <= it.weight().numbers);
        let most = match numbers > LONG_CASE && is_shortest() {
            true => MOST_ALTERNATIVES / 16,
            false => MOST_ALTERNATIVES,
        };
        self.others(case, budget.min(most))
    }
}

/// The size of any other case of the default profile. It starts with the smallest.
fn ordinary(position: u64, rng: &mut Rng) -> Magnitude {
    match position {
        0..16 => Magnitude::Tiny,
        _ if position % 32 == 28 => Magnitude::Ample,
        _ => match rng.below(10) {
            0..2 => Magnitude::Tiny,
            2..8 => Magnitude::Small,
            _ if position < 32 => Magnitude::Small,
            _ => Magnitude::Medium,
        },
    }
}
