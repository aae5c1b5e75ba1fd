//! Writes special numbers, and numbers from the programs' sources.

use super::sheet::Sheet;
use crate::draw::special::{multiple, nudged, special};
use crate::language::expr::Place;
use crate::rng::Rng;

impl Sheet<'_> {
    pub(crate) fn write_special(&mut self, rng: &mut Rng) -> Option<()> {
        self.write(rng, |rng, top| match rng.below(8) {
            0 => rng.pick(&[0, 1, top]),
            _ => special(rng, top),
        })
    }

    pub(crate) fn write_constant(&mut self, rng: &mut Rng) -> Option<()> {
        let numbers = &self.editor.numbers;
        numbers.first()?;
        self.write(rng, |rng, top| {
            let fitting = numbers.partition_point(|&it| it <= top + 1);
            // Large constants are likelier to matter, so take the greater of two draws.
            let number = numbers[rng.below(fitting).max(rng.below(fitting))];
            let number = multiple(rng, number, top);
            nudged(rng, number)
        })
    }

    /// Writes drawn numbers at one place or along a stretch. `draw` is given the greatest number
    /// that would fit.
    fn write(&mut self, rng: &mut Rng, draw: impl Fn(&mut Rng, i128) -> i128) -> Option<()> {
        let places = match rng.chance(70) {
            true => vec![self.any_number(rng)?],
            false => self.any_stretch(rng).filter(|it| self.is_number(it[0]))?,
        };
        let (mut number, are_equal) = (None, rng.chance(50));
        for place in places {
            let unit = self.column(place.0).notation.unit();
            let unit = rng.pick(&[1, unit, unit]);
            let whole = number.filter(|_| are_equal);
            let whole = *number.insert(whole.unwrap_or_else(|| draw(rng, self.top(place) / unit)));
            // A decimal may be off by a little in its last place.
            let slip = if unit > 1 { nudged(rng, 0) } else { 0 };
            let value = whole.saturating_mul(unit).min(1 << 65) + slip;
            self.set(place, self.with_any_sign(place, value, rng));
        }
        Some(())
    }

    pub(crate) fn with_any_sign(&self, place: Place, value: i128, rng: &mut Rng) -> i128 {
        let (low, high) = self.bounds(place);
        match low <= -value && (high < value || rng.chance(35)) {
            true => -value,
            false => value,
        }
    }
}
