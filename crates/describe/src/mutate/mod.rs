//! Makes an input that is much like another.
//!
//! [`reshape`] changes the input's form. The other edits, which [`Edit`] lists, change values on a
//! [`sheet`]. No edit has to keep the rules, since the walk then takes the nearest legal input.

pub(crate) mod editor;
mod numbers;
mod rearrange;
mod relations;
mod reshape;
mod sheet;
mod words;

use crate::draw::caps::Caps;
use crate::draw::special::any_magnitude;
use crate::instance::Instance;
use crate::language::Description;
use crate::language::expr::Place;
use crate::rng::Rng;
use editor::Editor;
use sheet::Sheet;

/// How many edits are tried for each one that is wanted, since most suit only some inputs.
const TRIES: usize = 8;

#[derive(Clone, Copy)]
pub enum Edit {
    /// Keeps most of the structure: swaps two rows, relabels, moves one piece.
    Rearrange,
    /// Writes a number that tends to break programs, such as a power of two or a large prime.
    Special,
    /// Makes some values a copy, shift, sum or permutation of others.
    Relate,
    /// Writes a number from the programs' sources, or a word made of their strings.
    Constant,
}

/// One value of a case, for a search to move.
#[derive(Clone, Copy)]
pub struct Value {
    pub place: Place,
    pub now: i128,
    /// Another value that the place could hold, of any magnitude.
    pub other: i128,
}

impl Description {
    /// A legal input much like `case`, perhaps with parts of `other`. If no edit gives a new input,
    /// this returns `case`.
    pub fn mutate(&self, case: &Instance, other: &Instance, rng: &mut Rng) -> Instance {
        let mut mutants = (0..TRIES).filter_map(|_| match rng.chance(25) {
            true => Editor::new(self, &Caps::default()).vary(case, &[Edit::Rearrange], rng),
            false => self.reshape(case, other, rng),
        });
        let mutant = mutants.find(|mutant| mutant.columns() != case.columns());
        mutant.unwrap_or_else(|| case.clone())
    }
}

impl Editor<'_> {
    /// The case after one to three edits, each picked at random from `edits`.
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

    /// The case with the legal value nearest to `value` at the place, and the value that it got.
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
