//! Grows an input as far as the validator allows.
//!
//! The shapes of its columns are chosen while it is small, where a refusal costs little. Then each
//! bound and each size is raised by bisection over the numbers that may be its limit.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use sharkfuzz_describe::Rng;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::input::Format;
use sharkfuzz_engine::system::deadline;
use sharkfuzz_engine::system::interrupt::Interrupted;

use super::column::{Bound, Shape};
use super::outline::Outline;
use super::{Material, shuffle};
use crate::plain::infer::page::Spot;

/// The most numbers and letters in a grown input.
pub(super) const MOST_VALUES: usize = 5_000_000;

/// The sizes at which shapes are tried, one after another. Many a rule holds by chance at the first.
const TRIAL_SIZES: [usize; 3] = [8, 20, 50];
const TRIALS_AT_EACH: usize = 16;
const GUESSES: usize = 6;

/// What the earlier inputs have shown.
#[derive(Default)]
pub(super) struct Records {
    /// The greatest value that each size has had in a legal input, by the size's spot.
    sizes: HashMap<Option<Spot>, usize>,
    /// The seeds of the guesses at an outline whose counts all grew.
    guesses: Vec<u64>,
}

struct Growth<'a> {
    material: &'a Material,
    format: &'a dyn Format,
    records: &'a mut Records,
    rng: &'a mut Rng,
    /// The most numbers and letters in this input.
    most: usize,
    /// The latest outline that the validator has accepted, and its case.
    outline: Outline<'a>,
    case: Option<Case>,
}

/// A legal input of up to `most` numbers and letters, unless the validator accepts no edit at all.
pub(super) fn grow(
    material: &Material,
    format: &dyn Format,
    records: &mut Records,
    rng: &mut Rng,
    most: usize,
) -> Result<Option<Case>> {
    let mut growth = Growth {
        outline: Outline::guess(material.start(rng), rng),
        case: None,
        material,
        format,
        records,
        rng,
        most,
    };
    // If the time runs out, the input is as large as it has got by then.
    let finished = deadline::attempt(None, || {
        growth.choose_outline()?;
        growth.drop_pairings()?;
        growth.raise_bounds()?;
        growth.try_records()?;
        growth.raise_sizes(usize::MAX)?;
        // A bound that follows the wrong size holds that size back.
        if growth.outline.fix_bounds() {
            growth.raise_sizes(usize::MAX)?;
        }
        growth.lower_parameters()
    })?;
    ensure!(finished.is_some() || growth.case.is_some(), Interrupted);
    Ok(growth.case)
}

impl<'a> Growth<'a> {
    /// Makes a change to the outline, and keeps it if the input is legal.
    fn attempt(&mut self, change: impl FnOnce(&mut Outline<'a>, &mut Rng)) -> Result<bool> {
        let mut outline = self.outline.clone();
        change(&mut outline, self.rng);
        let text = outline.write(self.most, self.material, self.rng);
        let Some(case) = text.map_or(Ok(None), |it| self.material.legal(self.format, &it))? else {
            return Ok(false);
        };
        for (number, &size) in outline.sizes.iter().enumerate() {
            let record = self.records.sizes.entry(outline.spot(number)).or_default();
            *record = size.max(*record);
        }
        (self.outline, self.case) = (outline, Some(case));
        Ok(true)
    }

    /// Tries shapes on a few guesses at an outline, and takes the one whose sizes grow best.
    fn choose_outline(&mut self) -> Result<()> {
        let (material, mut tried) = (self.material, Vec::new());
        for _ in 0..GUESSES {
            let known = &self.records.guesses;
            let seed = if known.is_empty() || self.rng.chance(30) {
                self.rng.word()
            } else {
                self.rng.pick(known)
            };
            let rng = &mut Rng::new(seed, 0);
            (self.outline, self.case) = (Outline::guess(material.start(rng), rng), None);
            for size in TRIAL_SIZES {
                for _ in 0..TRIALS_AT_EACH {
                    self.attempt(|it, rng| {
                        (0..=rng.below(2)).for_each(|_| it.vary(material, rng))
                    })?;
                }
                self.raise_sizes(size)?;
            }
            let (outline, all) = (&self.outline, 0..self.outline.sizes.len());
            let has_grown = |it: &usize| outline.sizes[*it] > TRIAL_SIZES[1];
            let score = all
                .clone()
                .filter(|it| outline.is_count(*it) && has_grown(it))
                .count();
            if score > 0
                && all
                    .filter(|&it| outline.spot(it).is_some())
                    .all(|it| has_grown(&it))
            {
                self.records.guesses.push(seed);
                return Ok(());
            }
            tried.push((score, self.outline.clone(), self.case.take()));
        }
        if let Some(best) = tried.into_iter().max_by_key(|it| (it.2.is_some(), it.0)) {
            (_, self.outline, self.case) = best;
        }
        Ok(())
    }

    /// Applies the last of the `choices` that is legal, given that the legal ones come first.
    fn bisect<T: Copy>(
        &mut self,
        mut choices: &[T],
        set: impl Fn(&mut Outline<'a>, T),
    ) -> Result<()> {
        while !choices.is_empty() {
            let middle = choices.len() / 2;
            choices = match self.attempt(|it, _| set(it, choices[middle]))? {
                true => &choices[middle + 1..],
                false => &choices[..middle],
            };
        }
        Ok(())
    }

    /// Loose rules accept any pairing, so most inputs would be graphs even where that means nothing.
    fn drop_pairings(&mut self) -> Result<()> {
        let before = (self.outline.clone(), self.case.clone());
        // A rule for pairs often holds once by chance.
        for _ in 0..if self.rng.chance(70) { 6 } else { 0 } {
            if !self.attempt(|it, _| it.drop_pairings())? {
                (self.outline, self.case) = before;
                break;
            }
        }
        Ok(())
    }

    fn raise_bounds(&mut self) -> Result<()> {
        for number in 0..self.outline.columns.len() {
            let (column, sizes) = (&self.outline.columns[number], &self.outline.sizes);
            if !column.letters.is_empty() || self.rng.chance(15) {
                continue;
            }
            // Of equal bounds the one that follows a size comes last, so a label's range grows with it.
            let fixed = self.material.limits.iter().map(|&it| Bound::Fixed(it));
            let mut highs = Vec::from_iter(fixed.chain(Bound::of_sizes(sizes.len())));
            highs.sort_by_key(|it| it.value(sizes));
            // Only this shape is sure to reach its bounds.
            let shape = column
                .shape
                .filter(|_| self.rng.chance(60))
                .unwrap_or(Shape::Uniform);
            let reaching = match shape {
                Shape::Distinct => Shape::Distinct,
                _ if self.outline.is_single(number) => Shape::Greatest,
                _ => Shape::Uniform,
            };
            self.bisect(&highs, |it, high| {
                (it.columns[number].shape, it.columns[number].bounds[1]) = (Some(reaching), high);
            })?;
            let high = self.outline.columns[number].bounds[1].value(&self.outline.sizes);
            if reaching != Shape::Greatest {
                let low = Bound::Fixed(self.rng.pick(&[-high, 0, 1]));
                self.attempt(|it, _| it.columns[number].bounds[0] = low)?;
                self.attempt(|it, _| it.columns[number].shape = Some(shape))?;
            }
        }
        Ok(())
    }

    /// Mostly, one run of the validator shows that the sizes of earlier inputs suit this one too.
    fn try_records(&mut self) -> Result<()> {
        let record = |number| self.records.sizes.get(&self.outline.spot(number)).copied();
        let sizes = Option::<Vec<usize>>::from_iter((0..self.outline.sizes.len()).map(record));
        sizes
            .map_or(Ok(false), |sizes| self.attempt(|it, _| it.sizes = sizes))
            .map(drop)
    }

    /// A size that counts nothing, such as the K of "choose K", is often easiest at its limit.
    fn lower_parameters(&mut self) -> Result<()> {
        let mut sizes = self.outline.sizes.clone();
        for (_, size) in sizes
            .iter_mut()
            .enumerate()
            .filter(|it| !self.outline.is_count(it.0))
        {
            *size = self
                .rng
                .pick(&[*size, *size, size.div_ceil(2), size.isqrt()]);
        }
        if sizes != self.outline.sizes {
            self.attempt(|it, _| it.sizes = sizes)?;
        }
        Ok(())
    }

    /// Raises each size in turn, to at most `top`. One may bound another, so that takes several rounds.
    fn raise_sizes(&mut self, top: usize) -> Result<()> {
        let mut numbers = Vec::from_iter(0..self.outline.sizes.len());
        shuffle(&mut numbers, self.rng);
        let mut settled = 0;
        for &number in numbers.iter().cycle().take(6 * numbers.len()) {
            let before = self.outline.sizes[number];
            self.raise_size(number, top)?;
            settled = 1 + settled * usize::from(self.outline.sizes[number] == before);
            if settled == numbers.len() {
                break;
            }
        }
        Ok(())
    }

    fn raise_size(&mut self, number: usize, top: usize) -> Result<()> {
        let (old, material) = (self.outline.sizes[number], self.material);
        let top = material.clamp(top as i128) as usize;
        let is_small = self.case.as_ref().is_none_or(|it| it.work() < 10_000);
        // A size may have to be odd, or a multiple of three.
        for step in (1..=if is_small { 3 } else { 1 }).filter(|it| old + it <= top) {
            if !self.attempt(|it, _| it.sizes[number] = old + step)? {
                continue;
            }
            let others = self.outline.sizes.iter().map(|&it| it as i128);
            let stated = others
                .flat_map(|it| [it - 1, it, it + 1])
                .chain(material.stated.clone());
            // A limit is nearly always a number that is stated, and those take few steps to bisect.
            for limits in [Vec::from_iter(stated), material.limits.clone()] {
                let mut sizes =
                    Vec::from_iter(limits.into_iter().filter_map(|it| usize::try_from(it).ok()));
                sizes.retain(|it| (old..=top).contains(it));
                sizes.iter_mut().for_each(|it| *it -= (*it - old) % step);
                sizes.retain(|&it| it > self.outline.sizes[number]);
                sizes.sort_unstable();
                sizes.dedup();
                self.bisect(&sizes, |it, size| it.sizes[number] = size)?;
                if self.outline.sizes[number] > 2 * (old + step) && step == 1 {
                    break;
                }
            }
            break;
        }
        Ok(())
    }
}
