//! Edits the values of a case with a purpose, where [`mutate`](self::reshape) changes its form.
//!
//! An edit need not keep the rules: the walk then takes the nearest legal input.

pub(crate) mod editor;
mod numbers;
mod rearrange;
mod relations;
mod reshape;
mod sheet;
mod words;

use crate::instance::Instance;

use crate::draw::special::any_magnitude;
use crate::rng::Rng;
use editor::Editor;
use sheet::Sheet;

pub use sheet::Place;

/// How many edits are tried for each one that is wanted, since most suit only some inputs.
const TRIES: usize = 8;

#[derive(Clone, Copy)]
pub enum Edit {
    /// Keeps most of the structure: swaps two rows, relabels, moves one piece.
    Rearrange,
    /// Writes a [special](crate::draw::special) number.
    Special,
    /// Makes some values a copy, shift, sum or permutation of others.
    Relate,
    /// Writes a number that the programs name, or glues some of their words.
    Constant,
}

/// One value of a case, for a search to move.
#[derive(Clone, Copy)]
pub struct Value {
    pub place: Place,
    pub now: i128,
    /// Another that it might have, of any magnitude.
    pub other: i128,
}

impl Editor<'_> {
    /// The case after one edit or a few, each of them any of these.
    pub fn vary(&self, case: &Instance, edits: &[Edit], rng: &mut Rng) -> Option<Instance> {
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

    pub fn any_value(&self, case: &Instance, rng: &mut Rng) -> Option<Value> {
        let sheet = Sheet::new(self, case);
        let place = sheet.any_place(rng)?;
        let other = any_magnitude(rng, sheet.top(place));
        let ((low, high), now) = (sheet.bounds(place), sheet.get(place));
        let other = sheet.with_any_sign(place, other, rng).clamp(low, high);
        Some(Value { place, now, other })
    }

    /// The case with the legal value nearest to this one at a place, and that value.
    pub fn with_value(
        &self,
        case: &Instance,
        place: Place,
        value: i128,
        rng: &mut Rng,
    ) -> Option<(Instance, i128)> {
        let mut sheet = Sheet::new(self, case);
        sheet.set(place, value);
        let case = sheet.into_case(rng)?;
        let value = *case.columns()[place.0].get(place.1)?;
        Some((case, value))
    }
}
