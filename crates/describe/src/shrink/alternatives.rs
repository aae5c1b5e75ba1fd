//! Offers other inputs than edits of the given one, and finds the simplest input of all.

use std::cell::LazyCell;

use anyhow::{Result, anyhow};

use super::pass::{Pass, Weight};
use crate::draw::caps::Caps;
use crate::draw::style::Magnitude;
use crate::enumerate::space::Bound;
use crate::instance::Instance;
use crate::language::Description;
use crate::rng::Rng;

/// The most of a budget that goes to mutants or to an enumeration, since those are slow to make.
const MOST_ALTERNATIVES: usize = 12_000;
/// A case with more numbers than this gets few alternatives if no input is shorter. They could only
/// lower its values, and would be far too many to list.
const LONG_CASE: usize = 24;

/// Inputs that may be simpler than a given one.
pub struct Alternatives<'a> {
    /// The likeliest to help come first.
    pub passes: Vec<Pass<'a, Instance>>,
    /// Whether the given input is proven smallest if none of these fails.
    pub is_proof: bool,
}

impl Description {
    /// About `budget` inputs that may be simpler than this one, for when no pass helps.
    pub fn alternatives<'a>(&'a self, case: &'a Instance, budget: usize) -> Alternatives<'a> {
        let numbers = case.weight().numbers;
        let is_shortest = || (self.simplest()).is_ok_and(|it| numbers <= it.weight().numbers);
        match numbers > LONG_CASE && is_shortest() {
            true => self.others(case, budget.min(MOST_ALTERNATIVES / 16)),
            false => self.others(case, budget),
        }
    }

    /// The input that no pass can make simpler. It is found once and then cached.
    pub(crate) fn simplest(&self) -> Result<Instance> {
        let find = || {
            self.find_simplest()
                .map(|it| it.columns.clone())
                .map_err(|error| format!("{error:#}"))
        };
        let simplest = self.simplest.get_or_init(find).as_ref();
        Ok(self.instance(simplest.map_err(|cause| anyhow!("{cause}"))?.clone()))
    }

    /// All simpler inputs if the budget allows, or else samples and mutants.
    fn others<'a>(&'a self, case: &'a Instance, budget: usize) -> Alternatives<'a> {
        let (weight, most) = (case.weight(), budget.min(MOST_ALTERNATIVES));
        if let Some(pass) = self.all_simpler(weight, 4 * most as u128) {
            return Alternatives {
                passes: vec![pass],
                is_proof: true,
            };
        }
        let affordable = |count: usize| count / (1 + case.work() / 1000) as usize;
        let rng = move |index: usize| Rng::new(weight.numbers as u64, index as u64);
        // The inputs just shorter than the case are the likeliest to fail too.
        let sample = move |index| {
            let mut rng = rng(index);
            let under = Magnitude::Under(weight.numbers);
            self.shaped(&mut rng, under).or_else(|| {
                let drawn = (0..2).filter_map(|_| self.sample(&mut rng));
                drawn.max_by_key(|it| Some(it.weight().numbers).filter(|&it| it < weight.numbers))
            })
        };
        let cuts = LazyCell::new(|| {
            let passes = self.coded_passes(case).into_iter();
            Vec::from_iter((passes.chain(self.cutting_passes(case))).filter(|it| it.count() > 0))
        });
        // A cut that passes may fail again after an edit.
        let mutant_of_cut = move |index| {
            let mut rng = rng(index);
            let pass = cuts.get(rng.below(cuts.len().max(1)))?;
            let cut = pass.candidate(rng.below(pass.count()))?;
            Some(self.mutate(&cut, &cut, &mut rng))
        };
        // Two edits together can get past a point where no single one helps.
        let double_mutant = move |index| {
            let mut rng = rng(index);
            let sample = self.sample(&mut rng);
            let other = sample.as_ref().unwrap_or(case);
            let mutant = self.mutate(case, other, &mut rng);
            Some(self.mutate(&mutant, other, &mut rng))
        };
        // Shapes are made to show mistakes, so they fail far more often than plain draws do.
        let samples = match self.hooks.shape {
            Some(_) => budget,
            None => budget / 4,
        };
        Alternatives {
            passes: vec![
                Pass::new(affordable(samples), sample),
                Pass::new(affordable(most / 8), |index| self.counted_up(case, index)),
                Pass::new(affordable(most / 3), mutant_of_cut),
                Pass::new(affordable(most / 3), double_mutant),
            ],
            is_proof: false,
        }
    }

    /// Any small case, shrunk for as long as a pass finds a simpler legal one.
    fn find_simplest(&self) -> Result<Instance> {
        let mut case = match self.zeros() {
            Some(case) => case,
            None => self.generate(&mut Rng::new(0, 0), Magnitude::Tiny, &Caps::default())?,
        };
        let mut attempts = 0..self.most_steps as u64 / 20 / (1 + case.work());
        loop {
            let mut passes = self.passes(&case);
            passes.extend(self.others(&case, 100).passes);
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
    fn all_simpler(
        &self,
        Weight { numbers, sum, .. }: Weight,
        most: u128,
    ) -> Option<Pass<'_, Instance>> {
        let few = |numbers: usize, sum: Option<u128>| {
            let bound = Bound {
                numbers,
                ..Bound::default()
            };
            let space = self.enumerate_below(bound, &Caps::default(), sum, most);
            (space.is_complete && space.count <= most).then_some(space)
        };
        let fewer = few(numbers.checked_sub(1)?, None)?;
        // If no input has fewer numbers and the lower ones are too many, nothing would be proved.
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
