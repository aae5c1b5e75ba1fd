//! Grows an input as far as the validator allows.
//!
//! The shapes of its columns are chosen while it is small, where a refusal costs little. Then each
//! bound and each size is raised by bisection over the numbers that may be its limit.

use std::collections::HashMap;

use anyhow::Result;
use sharkfuzz_describe::Rng;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::input::Format;

use super::column::{Bound, Shape};
use super::outline::Outline;
use super::{Material, legal, shuffle};
use crate::plain::infer::page::Spot;

/// The most numbers and letters in a grown input.
pub(super) const MOST_VALUES: usize = 3_000_000;

/// The sizes at which shapes are tried, one after another. Many a rule holds by chance at the first.
const TRIAL_SIZES: [usize; 3] = [8, 20, 50];
const TRIALS_AT_EACH: usize = 16;

/// What earlier inputs have shown of the limits.
#[derive(Default)]
pub(super) struct Records {
    /// The greatest value that each size has had in a legal input, by the size's spot.
    sizes: HashMap<Option<Spot>, usize>,
    /// Whether some input has been grown with nothing but the validator to stop it.
    are_limits: bool,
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
    growth.choose_outline()?;
    growth.raise_bounds()?;
    if !growth.try_records()? {
        // Even if the time runs out on the way, the next input is better off with these records.
        growth.records.are_limits |= most == MOST_VALUES;
        growth.raise_sizes(usize::MAX)?;
    }
    Ok(growth.case)
}

impl<'a> Growth<'a> {
    /// Makes a change to the outline, and keeps it if the input is legal.
    fn attempt(&mut self, change: impl FnOnce(&mut Outline<'a>, &mut Rng)) -> Result<bool> {
        let mut outline = self.outline.clone();
        change(&mut outline, self.rng);
        let text = outline.write(self.most, self.material, self.rng);
        let Some(case) = text.map_or(Ok(None), |it| legal(self.format, &it))? else {
            return Ok(false);
        };
        for (number, &size) in outline.sizes.iter().enumerate() {
            let record = self.records.sizes.entry(outline.spot(number)).or_default();
            *record = size.max(*record);
        }
        (self.outline, self.case) = (outline, Some(case));
        Ok(true)
    }

    /// Tries shapes, and then other guesses at the outline for as long as the input will not grow.
    fn choose_outline(&mut self) -> Result<()> {
        let material = self.material;
        for _ in 0..4 {
            let start = material.start(self.rng);
            self.outline = Outline::guess(start, self.rng);
            for size in TRIAL_SIZES {
                for _ in 0..TRIALS_AT_EACH {
                    self.attempt(|it, rng| {
                        (0..=rng.below(2)).for_each(|_| it.vary(material, rng))
                    })?;
                }
                self.raise_sizes(size)?;
            }
            if self
                .case
                .as_ref()
                .is_some_and(|it| it.text().len() > 2 * start.len())
            {
                break;
            }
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
            let shape = column.shape.unwrap_or(Shape::Uniform);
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
    fn try_records(&mut self) -> Result<bool> {
        let record = |number| self.records.sizes.get(&self.outline.spot(number)).copied();
        let sizes = Option::<Vec<usize>>::from_iter((0..self.outline.sizes.len()).map(record));
        match sizes.filter(|_| self.records.are_limits && self.rng.chance(75)) {
            Some(sizes) => self.attempt(|it, _| it.sizes = sizes),
            None => Ok(false),
        }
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
            let others = self
                .outline
                .sizes
                .iter()
                .flat_map(|&it| [it.saturating_sub(1), it, it + 1]);
            let limits = material
                .limits
                .iter()
                .filter_map(|&it| usize::try_from(it).ok());
            let mut sizes =
                Vec::from_iter(limits.chain(others).filter(|it| (old..=top).contains(it)));
            sizes.iter_mut().for_each(|it| *it -= (*it - old) % step);
            sizes.retain(|&it| it > old + step);
            sizes.sort_unstable();
            sizes.dedup();
            return self.bisect(&sizes, |it, size| it.sizes[number] = size);
        }
        Ok(())
    }
}
