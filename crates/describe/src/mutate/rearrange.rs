//! Edits that keep most of a case's structure. A case with a rare answer then often keeps that
//! answer, or only just loses it.

use super::sheet::{Sheet, any_part};
use crate::language::expr::Place;
use crate::rng::Rng;
use crate::walk::domain::{below, shuffle};

/// The most values of a list that one edit copies.
const LONGEST_INSERT: usize = 64;

impl Sheet<'_> {
    pub(crate) fn rearrange(&mut self, rng: &mut Rng) -> Option<()> {
        match rng.below(12) {
            10.. => self.rearrange_records(rng),
            0..3 => self.rearrange_table(rng),
            3..5 => self.rearrange_stretch(rng),
            5..7 => self.resize_list(rng),
            _ => self.change_value(rng),
        }
    }

    fn rearrange_table(&mut self, rng: &mut Rng) -> Option<()> {
        let mut table = self.any_table(rng)?;
        if rng.chance(50) {
            table = transposed(&table);
        }
        let mut rows: Vec<Vec<i128>> = table.iter().map(|row| self.values(row)).collect();
        let (height, width) = (rows.len(), rows[0].len());
        let ([one, other], [left, right]) = (two_of(rng, height), two_of(rng, width));
        match rng.below(8) {
            0..3 => rows.swap(one, other),
            3 => rows.reverse(),
            4 => rows.rotate_left(one),
            5 if height == width => rows = transposed(&rows),
            // The last two arms keep every row's sum. The last also keeps every column's.
            5 | 6 => [one, other]
                .into_iter()
                .for_each(|it| rows[it].swap(left, right)),
            _ => {
                for (row, step) in [(one, 1), (other, -1)] {
                    rows[row][left] += step;
                    rows[row][right] -= step;
                }
            }
        }
        self.set_all(&table.concat(), rows.concat());
        Some(())
    }

    fn rearrange_records(&mut self, rng: &mut Rng) -> Option<()> {
        let records = self.records_like(self.any_place(rng)?)?;
        let records = Some(&records[any_part(rng, records.len())]).filter(|it| it.len() > 1)?;
        let mut rows: Vec<Vec<i128>> = records.iter().map(|it| self.values(it)).collect();
        permute(&mut rows, rng);
        self.set_all(&records.concat(), rows.concat());
        Some(())
    }

    fn rearrange_stretch(&mut self, rng: &mut Rng) -> Option<()> {
        let places = self.any_stretch(rng).filter(|it| it.len() > 1)?;
        let mut values = self.values(&places);
        match rng.below(4) {
            0 => {
                let value = rng.pick(&values);
                values.fill(value);
            }
            _ => permute(&mut values, rng),
        }
        self.set_all(&places, values);
        Some(())
    }

    /// Drops a part of a list or word, or repeats one somewhere.
    fn resize_list(&mut self, rng: &mut Rng) -> Option<()> {
        let place = self.any_place(rng)?;
        self.editor.owners[place.0]?;
        let mut values = self.columns[place.0][self.list(place).1].to_vec();
        let start = any_spot(rng, values.len() - 1);
        let part = match rng.chance(60) {
            true => start..start + 1,
            false => any_part(rng, values.len()),
        };
        let mut copy = values[part.clone()].to_vec();
        copy.truncate(LONGEST_INSERT);
        match rng.below(8) {
            0..3 => drop(values.drain(part)),
            3 => drop(values.splice(part.end..part.end, copy.repeat(rng.within(1..=3)))),
            kind => {
                if kind == 4 {
                    copy = vec![self.any_legal(place, rng)];
                }
                let at = any_spot(rng, values.len());
                values.splice(at..at, copy);
            }
        }
        self.replace_list(place, values);
        Some(())
    }

    fn change_value(&mut self, rng: &mut Rng) -> Option<()> {
        let place = self.any_place(rng)?;
        let (all, value) = (self.all_like(place), self.get(place));
        let partner = rng.pick(&all);
        let others = self.get(partner);
        match rng.below(8) {
            0..2 => self.set(place, value + rng.pick(&[-1, 1])),
            2 => self.set(place, self.any_legal(place, rng)),
            3 => self.set(place, others),
            // Swapping two values moves one piece on a board.
            4..6 => self.set_all(&[place, partner], [others, value]),
            // Two values are exchanged wherever they occur.
            kind => {
                let label = if kind == 6 {
                    others
                } else {
                    self.any_legal(place, rng)
                };
                for place in all {
                    match self.get(place) {
                        it if it == value => self.set(place, label),
                        it if it == label => self.set(place, value),
                        _ => {}
                    }
                }
            }
        }
        Some(())
    }

    /// A random value within the place's bounds. It is often small, or on a bound.
    fn any_legal(&self, place: Place, rng: &mut Rng) -> i128 {
        let (low, high) = self.bounds(place);
        let reach = rng.pick(&[3, 30, 300, i128::MAX, i128::MAX]);
        let simplest = 0.clamp(low, high);
        let from = low.max(simplest.saturating_sub(reach));
        let to = high.min(simplest.saturating_add(reach));
        match rng.chance(10) {
            true => rng.pick(&[low, high]),
            false => from + below(rng, to - from + 1),
        }
    }
}

/// Reverses, rotates, sorts or shuffles.
pub(crate) fn permute<T: Ord>(values: &mut [T], rng: &mut Rng) {
    match rng.below(8) {
        0 | 1 | 6 => values.reverse(),
        2 | 3 => values.rotate_left(rng.below(values.len())),
        4 => values.sort_unstable(),
        5 => values.sort_unstable_by(|a, b| b.cmp(a)),
        _ => shuffle(values, rng),
    }
}

/// A number up to `last`, and often one of the two ends.
pub(crate) fn any_spot(rng: &mut Rng, last: usize) -> usize {
    match rng.below(5) {
        0 => 0,
        1 => last,
        _ => rng.within(0..=last),
    }
}

/// Two numbers below `count`, which differ if they can.
pub(crate) fn two_of(rng: &mut Rng, count: usize) -> [usize; 2] {
    let one = rng.below(count);
    [one, (one + 1 + rng.below(count - 1)) % count]
}

fn transposed<T: Copy>(rows: &[Vec<T>]) -> Vec<Vec<T>> {
    let column = |number| rows.iter().map(|row| row[number]).collect();
    (0..rows[0].len()).map(column).collect()
}
