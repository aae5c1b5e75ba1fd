//! Edits the values of a case with a purpose, where [`mutate`](super::mutate) changes its form.
//!
//! An edit need not keep the rules: the walk then takes the nearest legal input.

mod numbers;
mod rearrange;
mod relations;
mod sheet;
mod words;

use sharkfuzz_problems::Rng;

use super::editor::Editor;
use super::special::any_magnitude;
use crate::case::Case;

pub(crate) use sheet::Place;
use sheet::Sheet;

/// How many edits are tried for each one that is wanted, since most suit only some inputs.
const TRIES: usize = 8;

#[derive(Clone, Copy)]
pub(crate) enum Edit {
    /// Keeps most of the structure: swaps two rows, relabels, moves one piece.
    Rearrange,
    /// Writes a [special](super::special) number.
    Special,
    /// Makes some values a copy, shift, sum or permutation of others.
    Relate,
    /// Writes a number that the programs name, or glues some of their words.
    Constant,
}

/// One value of a case, for a search to move.
#[derive(Clone, Copy)]
pub(crate) struct Value {
    pub(crate) place: Place,
    pub(crate) now: i128,
    /// Another that it might have, of any magnitude.
    pub(crate) other: i128,
}

impl Editor<'_> {
    /// The case after one edit or a few, each of them any of these.
    pub(crate) fn vary(&self, case: &Case, edits: &[Edit], rng: &mut Rng) -> Option<Case> {
        let mut sheet = Sheet::new(self, case);
        for _ in 0..rng.pick(&[1, 1, 1, 1, 2, 2, 3]) {
            (0..TRIES).find_map(|_| match rng.pick(edits) {
                Edit::Rearrange => sheet.rearrange(rng),
                Edit::Special => sheet.write_special(rng),
                Edit::Relate => sheet.relate(rng),
                Edit::Constant if rng.chance(50) => sheet.glue(rng),
                Edit::Constant => sheet.write_constant(rng),
            });
        }
        sheet.into_case(rng)
    }

    pub(crate) fn any_value(&self, case: &Case, rng: &mut Rng) -> Option<Value> {
        let sheet = Sheet::new(self, case);
        let place = sheet.any_place(rng)?;
        let other = any_magnitude(rng, sheet.top(place));
        let ((low, high), now) = (sheet.bounds(place), sheet.get(place));
        let other = sheet.with_any_sign(place, other, rng).clamp(low, high);
        Some(Value { place, now, other })
    }

    /// The case with the legal value nearest to this one at a place, and that value.
    pub(crate) fn with_value(
        &self,
        case: &Case,
        place: Place,
        value: i128,
        rng: &mut Rng,
    ) -> Option<(Case, i128)> {
        let mut sheet = Sheet::new(self, case);
        sheet.set(place, value);
        let case = sheet.into_case(rng)?;
        let value = *super::print::columns(&case)[place.0].get(place.1)?;
        Some((case, value))
    }
}
