//! Makes some values follow from others, which independent draws never do.

use super::rearrange::{permute, two_of};
use super::sheet::{Sheet, any_part};
use crate::draw::special::{any_magnitude, fibonacci, nudged, power_below};
use crate::language::expr::Place;
use crate::rng::Rng;

impl Sheet<'_> {
    pub(crate) fn relate(&mut self, rng: &mut Rng) -> Option<()> {
        match rng.below(12) {
            0..3 => self.copy_run(rng),
            3 => self.make_symmetric(rng),
            4..6 => self.derive_number(rng),
            6 => self.write_series(rng),
            7 => self.scale(rng),
            8..10 => self.combine_rows(rng),
            _ => self.move_points(rng),
        }
    }

    /// Makes one run a copy of another, perhaps permuted, mirrored or shifted.
    fn copy_run(&mut self, rng: &mut Rng) -> Option<()> {
        let (source, target) = match self.any_table(rng).filter(|_| rng.chance(40)) {
            Some(table) => two_of(rng, table.len()).map(|it| table[it].clone()).into(),
            None => (self.any_stretch(rng)?, self.any_run(rng)?),
        };
        (source[0] != target[0] && self.are_alike(source[0], target[0])).then_some(())?;
        let (mut values, (low, high)) = (self.values(&source), self.bounds(target[0]));
        match rng.below(8) {
            0..2 => {}
            2..5 => permute(&mut values, rng),
            5 => values.iter_mut().for_each(|it| *it = low + high - *it),
            _ => {
                let shift = any_magnitude(rng, high - low);
                let shifted = |it: i128| low + (it + shift - low).rem_euclid(high - low + 1);
                values.iter_mut().for_each(|it| *it = shifted(*it));
            }
        }
        match rng.below(4) {
            0 | 1 if target.iter().all(|it| it.0 == target[0].0) => {
                self.replace_list(target[0], values);
            }
            2 => {
                let start = rng.below(target.len().saturating_sub(values.len()) + 1);
                self.set_all(&target[start..], values);
            }
            _ => self.set_all(&target, values.into_iter().cycle()),
        }
        Some(())
    }

    /// Makes a stretch a palindrome, or periodic.
    fn make_symmetric(&mut self, rng: &mut Rng) -> Option<()> {
        let places = self.any_stretch(rng).filter(|it| it.len() > 2)?;
        let (values, length) = (self.values(&places), places.len());
        let (is_mirrored, period) = (rng.chance(50), rng.within(1..=length - 1));
        let source = |it: usize| match is_mirrored {
            true => it.min(length - 1 - it),
            false => it % period,
        };
        self.set_all(&places, (0..length).map(|it| values[source(it)]));
        Some(())
    }

    /// Makes one number the sum, product or power of others, or just off that.
    fn derive_number(&mut self, rng: &mut Rng) -> Option<()> {
        let place = self.any_number(rng)?;
        let mut others = self.any_run(rng).filter(|it| self.is_number(it[0]))?;
        others.retain(|&it| it != place);
        others.first()?;
        let (others, top) = (self.values(&others), self.top(place));
        let [a, b] = two_of(rng, others.len()).map(|it| others[it]);
        let c = rng.pick(&others);
        let size = any_magnitude(rng, top);
        let value = match rng.below(10) {
            0 => a + b,
            1 => a - b,
            2 => a + b - c,
            3 => (a + b) / 2,
            4 => a.saturating_mul(b),
            5 => a ^ b,
            6 => size - size.checked_rem(a)? + rng.pick(&[0, 0, a / 2]),
            7 => power_below(Some(a).filter(|&it| it > 1)?, size),
            8 => others.iter().sum::<i128>() / rng.pick(&[1, 1, 2, others.len() as i128]),
            _ => others.iter().filter(|_| rng.chance(50)).sum(),
        };
        let (low, high) = self.bounds(place);
        (low..=high).contains(&value).then_some(())?;
        self.set(place, nudged(rng, value));
        Some(())
    }

    /// Writes a progression, consecutive Fibonacci numbers, or the sides of a right triangle.
    fn write_series(&mut self, rng: &mut Rng) -> Option<()> {
        let places = self.any_stretch(rng);
        let places = places.filter(|it| it.len() > 1 && self.is_number(it[0]))?;
        let (top, steps) = (self.least_top(&places), places.len() as u32 - 1);
        let size = any_magnitude(rng, top);
        let terms = |root: f64, rng: &mut Rng| {
            let greater = any_magnitude(rng, root as i128).max(2);
            [any_magnitude(rng, greater - 1), greater]
        };
        let mut series: Vec<i128> = match rng.below(5) {
            0 => {
                let step = any_magnitude(rng, size / i128::from(steps));
                (0..=steps)
                    .rev()
                    .map(|it| size - step * i128::from(it))
                    .collect()
            }
            1 | 2 => {
                let [p, q] = terms((size as f64).powf(1.0 / f64::from(steps)), rng);
                let term = |it| p.checked_pow(steps - it)?.checked_mul(q.checked_pow(it)?);
                (0..=steps).map(term).collect::<Option<_>>()?
            }
            3 if steps == 2 => {
                let [p, q] = terms((size as f64 / 2.0).sqrt(), rng);
                vec![q * q - p * p, 2 * p * q, q * q + p * p]
            }
            _ => {
                let down = std::iter::successors(Some(fibonacci(size)), |&[a, b]| {
                    (a > 0).then(|| [b - a, a])
                });
                down.take(places.len()).map(|it| it[1]).collect()
            }
        };
        if rng.chance(35) {
            permute(&mut series, rng);
        }
        self.set_all(&places, series);
        Some(())
    }

    /// Shifts or multiplies some numbers, which keeps most relations between them while they get
    /// large.
    fn scale(&mut self, rng: &mut Rng) -> Option<()> {
        let place = self.any_number(rng)?;
        let places = match rng.chance(50) {
            true => self.all_like(place),
            false => self.any_run(rng).filter(|it| self.is_number(it[0]))?,
        };
        let (values, top) = (self.values(&places), self.least_top(&places));
        let greatest = values.iter().map(|it| it.abs()).max()?.max(1);
        let (factor, shift) = match rng.chance(60) {
            true => (any_magnitude(rng, top / greatest), 0),
            false => (1, any_magnitude(rng, top - greatest)),
        };
        self.set_all(&places, values.iter().map(|it| it * factor + shift));
        Some(())
    }

    /// Makes a row a + k(b - c) of other rows: a point on their line, or the fourth corner of a
    /// parallelogram.
    fn combine_rows(&mut self, rng: &mut Rng) -> Option<()> {
        let mut table = self.any_table(rng).filter(|it| self.is_number(it[0][0]))?;
        let target = table.swap_remove(rng.below(table.len()));
        let [b, c] = two_of(rng, table.len()).map(|it| self.values(&table[it]));
        let a = self.values(&table[rng.below(table.len())]);
        let mut step: Vec<i128> = b.iter().zip(c).map(|(b, c)| b - c).collect();
        if let [x, y] = step[..]
            && rng.chance(30)
        {
            step = vec![-y, x];
        }
        let (times, parts) = rng.pick(&[(1, 1), (1, 1), (-1, 1), (2, 1), (3, 1), (1, 2), (1, 3)]);
        let values = a.iter().zip(step).map(|(a, step)| a + times * step / parts);
        self.set_all(&target, values);
        Some(())
    }

    /// Slides, mirrors, turns or shears some points, perhaps as a copy of as many before them.
    fn move_points(&mut self, rng: &mut Rng) -> Option<()> {
        let table = self.any_table(rng);
        let table = table.filter(|it| it[0].len() > 1 && self.is_number(it[0][0]))?;
        let (rows, [x, y]) = (any_part(rng, table.len()), two_of(rng, table[0].len()));
        let back = if rows.len() <= rows.start && rng.chance(50) {
            rows.len()
        } else {
            0
        };
        let (top, all) = (self.least_top(&table[0]), self.values(&table.concat()));
        let greatest = all.iter().map(|it| it.abs()).max()?.max(1);
        let (low, high) = self.bounds(table[0][x]);
        let slide = any_magnitude(rng, top - greatest) * rng.pick(&[-1, 1]);
        let (shear, kind) = (any_magnitude(rng, top / greatest - 1), rng.below(5));
        for row in rows {
            let mut point = self.values(&table[row - back]);
            (point[x], point[y]) = match (kind, point[x], point[y]) {
                (0, x, y) => (x + slide, y),
                (1, x, y) => (low + high - x, y),
                (2, x, y) => (y, x),
                (3, x, y) => (low + high - y, x),
                (_, x, y) => (x + shear * y, y),
            };
            self.set_all(&table[row], point);
        }
        Some(())
    }

    fn least_top(&self, places: &[Place]) -> i128 {
        places.iter().map(|&it| self.top(it)).min().unwrap_or(0)
    }
}
