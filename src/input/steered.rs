//! The inputs of a built-in problem that a description states, steered by the plain solver's signals.
//!
//! As for [a typed problem](super::typed::steer), most small cases are the best of a few, and now and
//! then a case is climbed toward the extreme of one count.

use std::borrow::Cow;
use std::cell::Cell;
use std::cmp::max_by_key;
use std::marker::PhantomData;
use std::sync::Arc;

use anyhow::Result;
use sharkfuzz_problems::described::Numbers;
use sharkfuzz_problems::{Pass, Rng, Text, Weight};
use sharkfuzz_reference::described::Play;

use super::allowance::Allowance;
use super::described::Described;
use super::description::editor::Editor;
use super::description::style::{Aim, Magnitude};
use super::measure::Measure;
use super::space::{Bound, Space};
use super::typed::steer::climbed_count;
use super::{Alternatives, BLOCK, Cases, DEFAULT_PROFILE, Editable, Inputs, Structure};
use crate::case::{Case, Content};
use crate::feedback::Feedback;
use crate::feedback::pool::Pool;

/// Each profile's name, and what its cases are like.
pub(crate) const PROFILES: [(&str, &str); 3] = [
    (
        DEFAULT_PROFILE,
        "all sizes, steered toward rare events and extremes",
    ),
    ("tiny", "one of the three least values of each size"),
    ("max", "every size at its limit, as far as the rules allow"),
];

/// Only for a case of up to this much work is it worth observing several.
const MOST_STEERED_WORK: u64 = 20_000;
/// How much work each half of a climb may spend, on at most so many cases.
const CLIMB_WORK: u64 = 1_000_000;
const MOST_TRIES: u64 = 100;

/// A described case, with its numbers in the form that the solvers take.
struct Parsed<P> {
    described: Case,
    input: P,
}

impl<P: Play> Content for Parsed<P> {
    fn text(&self) -> Cow<'_, str> {
        self.described.text()
    }

    fn weight(&self) -> Weight {
        self.described.weight()
    }

    fn work(&self) -> u64 {
        self.input.work() as u64
    }
}

pub(crate) fn input<P: Play>(case: &Case) -> &P {
    &case.get::<Parsed<P>>().input
}

pub(crate) struct Steered<P> {
    described: Described,
    feedback: Arc<dyn Feedback>,
    input: PhantomData<P>,
}

impl<P: Play> Steered<P> {
    pub(crate) fn new(feedback: Arc<dyn Feedback>) -> Self {
        Self {
            described: Described::built_in(P::NAME, P::INPUT, P::SIZES),
            feedback,
            input: PhantomData,
        }
    }

    fn parse(described: Case) -> Case {
        let input = P::new(&mut Numbers::new(&described.text()));
        Case::new(Parsed { described, input })
    }

    fn inner(case: &Case) -> &Case {
        &case.get::<Parsed<P>>().described
    }

    /// Lowers any number that a play shows to be too large.
    fn legal(&self, described: Case) -> Case {
        let case = Self::parse(described);
        match input::<P>(&case).excess() {
            Some(it) => self
                .with_number(&case, it.place, it.most)
                .expect("it is legal"),
            None => case,
        }
    }

    /// The case with another number at this place of the first line, if that is legal.
    fn with_number(&self, case: &Case, place: usize, number: usize) -> Option<Case> {
        let (text, number) = (case.text(), number.to_string());
        let (first, rest) = text.split_once('\n')?;
        let mut words: Vec<&str> = first.split(' ').collect();
        *words.get_mut(place)? = &number;
        let text = format!("{}\n{rest}", words.join(" "));
        self.read(&Text::new("", &text).ok()?).ok()
    }

    fn legal_pass<'a>(&'a self, pass: Pass<'a, Case>) -> Pass<'a, Case> {
        let name = pass.name();
        Pass::new(pass.count(), move |it| {
            Some(self.legal(pass.candidate(it)?))
        })
        .named(name)
    }

    fn steer(
        &self,
        position: u64,
        drawn: Case,
        pool: &mut Pool<'_>,
        rng: &mut Rng,
    ) -> Result<Case> {
        if let Some(count) = climbed_count(position, P::COUNTS.len()) {
            let (large, extremes) = match position {
                ..BLOCK => (Magnitude::Aimed(Aim::MAX), P::extremes()),
                _ => (Magnitude::Ample, Vec::new()),
            };
            let [small, large] =
                [Magnitude::Small, large].map(|it| self.climb(count, it, pool, rng));
            let mut best = max_by_key(large?, small?, |it| it.0);
            for text in extremes {
                let extreme = self.scored(count, self.read(&Text::new(P::NAME, &text)?)?);
                best = max_by_key(extreme, best, |it| it.0);
            }
            return Ok(best.1);
        }
        // Some cases stay plain draws, for the bugs that no event stands for.
        if drawn.work() > MOST_STEERED_WORK || self.is_extreme(position) || rng.chance(25) {
            return Ok(drawn);
        }
        let first = Cell::new(Some(drawn.clone()));
        let affordable = |case: Option<Case>| {
            let case = case.filter(|it| it.work() <= MOST_STEERED_WORK);
            case.unwrap_or_else(|| drawn.clone())
        };
        let draw = |rng: &mut Rng| affordable(first.take().or_else(|| self.sample(rng)));
        let mutate = |case: &Case, rng: &mut Rng| affordable(Some(self.mutate(case, &drawn, rng)));
        Ok(pool.most_novel(0, draw, &mutate, rng))
    }

    /// A case of this magnitude on which one count is high, and that count.
    fn climb(
        &self,
        count: usize,
        magnitude: Magnitude,
        pool: &Pool<'_>,
        rng: &mut Rng,
    ) -> Result<(u32, Case)> {
        let draw = |rng: &mut Rng| anyhow::Ok(self.legal(self.described.generate(rng, magnitude)?));
        let first = draw(rng)?;
        let tries = (CLIMB_WORK / first.work().max(1)).min(MOST_TRIES) as usize;
        let draw = |turn: usize, rng: &mut Rng| match turn {
            0 => first.clone(),
            _ => draw(rng).unwrap_or_else(|_| first.clone()),
        };
        let mutate = |case: &Case, rng: &mut Rng| self.mutate(case, case, rng);
        let best = pool.climb(count, [1 + tries / 2, tries / 2], draw, &mutate, rng);
        let scored = |case: Case| self.scored(count, case);
        let is_cheap = best.work() <= CLIMB_WORK / 20;
        Ok(match scored(best) {
            best if is_cheap => self.tune(best, scored),
            best => best,
        })
    }

    fn scored(&self, count: usize, case: Case) -> (u32, Case) {
        (self.feedback.observe(&case).counts[count], case)
    }

    /// Tries each number of the first line in ever smaller steps. A count often grows in line with
    /// one of them up to an exact limit, which random edits would seldom hit.
    fn tune(&self, mut best: (u32, Case), scored: impl Fn(Case) -> (u32, Case)) -> (u32, Case) {
        let first_line = |case: &Case| -> Vec<usize> {
            let text = case.text();
            let words = text.lines().take(1).flat_map(|it| it.split(' '));
            words.filter_map(|it| it.parse().ok()).collect()
        };
        for place in 0..first_line(&best.1).len() {
            for bit in (0..10).rev() {
                let raised =
                    self.with_number(&best.1, place, first_line(&best.1)[place] + (1 << bit));
                let raised = raised
                    .filter(|it| it.work() <= CLIMB_WORK / 20)
                    .map(&scored);
                best = raised.filter(|it| it.0 > best.0).unwrap_or(best);
            }
        }
        best
    }
}

impl<P: Play> Inputs for Steered<P> {
    fn read(&self, text: &Text) -> Result<Case> {
        let case = Self::parse(self.described.read(text)?);
        let first_line = text.lines().next().map_or(1, |(number, _)| number);
        match input::<P>(&case).excess() {
            Some(excess) => Err(text.error(first_line, excess.why).into()),
            None => Ok(case),
        }
    }

    fn block(&self, profile: &str, seed: u64, number: u64) -> Cases<'_> {
        self.block_within(profile, seed, number, &Allowance::default())
    }

    fn block_within(&self, profile: &str, seed: u64, number: u64, time: &Allowance) -> Cases<'_> {
        let drawn = self.described.block_within(profile, seed, number, time);
        let drawn = drawn.map(|case| Ok(self.legal(case?)));
        if profile != DEFAULT_PROFILE {
            return Box::new(drawn);
        }
        let (mut pool, mut rng) = (Pool::new(&*self.feedback), Rng::new(!seed, number));
        let placed = (number * BLOCK..).zip(drawn);
        Box::new(placed.map(move |(at, case)| self.steer(at, case?, &mut pool, &mut rng)))
    }

    fn measures(&self) -> &[Measure] {
        self.described.measures()
    }

    fn measure(&self, case: &Case, values: &mut [u64]) {
        self.described.measure(Self::inner(case), values);
    }

    fn is_extreme(&self, position: u64) -> bool {
        self.described.is_extreme(position) || climbed_count(position, P::COUNTS.len()).is_some()
    }

    fn passes<'a>(&'a self, case: &'a Case) -> Vec<Pass<'a, Case>> {
        let passes = self.described.passes(Self::inner(case)).into_iter();
        passes.map(|pass| self.legal_pass(pass)).collect()
    }

    fn admits(&self, case: &Case) -> Result<bool> {
        Ok(input::<P>(case).excess().is_none())
    }

    fn editable(&self) -> Option<&dyn Editable> {
        Some(self)
    }

    fn structure(&self) -> Option<&dyn Structure> {
        Some(self)
    }
}

impl<P: Play> Editable for Steered<P> {
    fn editor(&self) -> Editor<'_> {
        self.described.editor()
    }

    fn draw_small(&self, rng: &mut Rng) -> Result<Case> {
        Ok(self.legal(self.described.draw_small(rng)?))
    }

    fn to_editor(&self, case: &Case) -> Option<Case> {
        Some(Self::inner(case).clone())
    }

    fn to_legal(&self, edited: Case) -> Result<Option<Case>> {
        Ok(Some(self.legal(edited)))
    }
}

impl<P: Play> Structure for Steered<P> {
    fn sample(&self, rng: &mut Rng) -> Option<Case> {
        Some(self.legal(self.described.sample(rng)?))
    }

    fn mutate(&self, case: &Case, other: &Case, rng: &mut Rng) -> Case {
        self.legal((self.described).mutate(Self::inner(case), Self::inner(other), rng))
    }

    fn decode(&self, bytes: &[u8]) -> Result<Case> {
        Ok(self.legal(self.described.decode(bytes)?))
    }

    fn encode(&self, case: &Case) -> Vec<u8> {
        self.described.encode(Self::inner(case))
    }

    fn enumerate(&self, bound: Bound, most: u128) -> Space<'_> {
        let space = self.described.enumerate(bound, most);
        Space {
            get: Box::new(move |index| (space.get)(index).map(Self::parse)),
            ..space
        }
    }

    fn alternatives<'a>(&'a self, case: &'a Case, budget: usize) -> Alternatives<'a> {
        let budget = budget / (1 + case.work() / MOST_STEERED_WORK) as usize;
        let Alternatives { pass, is_proof } =
            self.described.alternatives(Self::inner(case), budget);
        Alternatives {
            pass: self.legal_pass(pass),
            is_proof,
        }
    }
}
