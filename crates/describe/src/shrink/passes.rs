//! The ways to simplify a case. Each edits the columns, and [`refit`](super::refit) makes them
//! legal again.

use super::cut::{FEW, MANY, Removal, cuts};
use super::lower;
use super::pass::Pass;
use super::refit::{Cut, Labels};
use crate::instance::Instance;
use crate::language::expr::Id;
use crate::language::{Column, Columns, Description, Role};
use crate::numbers::Numbers;

/// Up to this size, every row is tried with every column.
const SMALL_GRID: usize = 8;

impl Description {
    /// The passes that propose simpler inputs. Every case of a description gets the same list of
    /// passes.
    pub fn passes<'a>(&'a self, case: &'a Instance) -> Vec<Pass<'a, Instance>> {
        let old = case.columns();
        let fields: Vec<Id> = self.ids(Column::is_field).collect();
        // Long lists are cleared first, since cutting them is slow and their values often do not
        // matter.
        let long: Vec<Id> = fields
            .iter()
            .copied()
            .filter(|&id| old[id].len() > MANY)
            .collect();
        let clear = move |&id: &Id| self.replace(old, &[id], vec![0; old[id].len()]);
        let mut passes = self.coded_passes(case);
        passes.push(Pass::over(long, clear).named("clear lists"));
        passes.extend(self.cutting_passes(case));
        for &field in &fields {
            passes.extend(lower::bulk(old[field].as_slice(), move |new| {
                self.replace(old, &[field], new)
            }));
        }
        // Values of different fields may matter only by being equal or by their order, so they are
        // also lowered together.
        let numbers =
            |&id: &Id| self.columns[id].size.is_none() && self.columns[id].symbols.is_empty();
        let plain: Vec<Id> = fields.iter().copied().filter(numbers).collect();
        let all: Vec<i128> = plain.iter().flat_map(|&id| &old[id]).copied().collect();
        let rebuild = move |new| self.replace(old, &plain, new);
        passes.extend(lower::together(&all, rebuild.clone()));
        for field in fields {
            passes.push(lower::each(old[field].as_slice(), move |new| {
                self.replace(old, &[field], new)
            }));
        }
        passes.push(lower::pairs(&all, rebuild));
        passes
    }

    /// The passes of a built-in problem's hook.
    pub(super) fn coded_passes<'a>(&'a self, case: &'a Instance) -> Vec<Pass<'a, Instance>> {
        let coded = self.hooks.passes.map_or(Vec::new(), |passes| passes(case));
        let assembled = |pass: Pass<'a, Numbers>| pass.filter_map(|it| self.assemble(&it));
        coded.into_iter().map(assembled).collect()
    }

    /// For each size, a pass that takes items away.
    pub(super) fn cutting_passes<'a>(&'a self, case: &'a Instance) -> Vec<Pass<'a, Instance>> {
        let old = case.columns();
        let without = move |cut: &Cut| self.refit_and_repair(old, Some(cut));
        let pass = |size| Pass::over(self.cuts(old, size), without).named("cut items");
        self.ids(|it| it.size.is_some()).map(pass).collect()
    }

    /// Cases that go on in the direction from `before` to `after`, farthest first. Values that hold
    /// each other back would otherwise come down in tiny steps, one after the other.
    pub fn further<'a>(&'a self, before: &'a Instance, after: &'a Instance) -> Pass<'a, Instance> {
        const STRIDES: usize = 60;
        let (old, new) = (before.columns(), after.columns());
        let has_same_form = old.iter().map(Vec::len).eq(new.iter().map(Vec::len));
        Pass::new(if has_same_form { STRIDES } else { 0 }, move |number| {
            let go_on = |(&old, &new): (&i128, &i128)| {
                let value = new.checked_add((new - old).checked_mul(1 << (STRIDES - number))?)?;
                (value.signum() == new.signum()).then_some(value)
            };
            let column = |(old, new): (&Vec<_>, _)| old.iter().zip(new).map(go_on).collect();
            let columns: Option<Columns> = old.iter().zip(new).map(column).collect();
            self.refit(&columns?, None).ok()
        })
    }

    /// The case with one value replaced by a small one. As `number` rises, the large values take
    /// turns to count up from 0. That finds the least of scattered failing values, such as those of
    /// a rounding error.
    pub(crate) fn counted_up(&self, case: &Instance, number: usize) -> Option<Instance> {
        let old = case.columns();
        let places = self.ids(Column::is_field).flat_map(|id| {
            let is_large = move |&place: &usize| old[id][place].abs() > lower::DIGITS as i128;
            (0..old[id].len())
                .filter(is_large)
                .map(move |place| (id, place))
        });
        let places = Vec::from_iter(places.take(lower::VERY_FEW));
        let (id, place) = places[number.checked_rem(places.len())?];
        let mut new = old[id].clone();
        new[place] = new[place].signum() * (number / places.len()) as i128;
        self.replace(old, &[id], new)
    }

    /// The case in which `fields`, one after the other, have the `new` values.
    fn replace(&self, old: &Columns, fields: &[Id], new: Vec<i128>) -> Option<Instance> {
        let (mut columns, mut new) = (old.clone(), new.into_iter());
        for &field in fields {
            columns[field] = new.by_ref().take(old[field].len()).collect();
        }
        self.refit_and_repair(&columns, None)
    }

    fn cuts(&self, old: &Columns, column: Id) -> Vec<Cut> {
        let loops = self.loops_of(column).count();
        let has_labels = (0..self.columns.len()).any(|id| self.is_label(id, column));
        let labels: &[Labels] = match has_labels {
            true => &[Labels::Follow, Labels::Rank, Labels::Clear, Labels::Keep],
            false => &[Labels::Keep],
        };
        let occurrences = old[column].len().clamp(1, FEW);
        let mut all = Vec::new();
        for (occurrence, &size) in old[column].iter().enumerate().take(occurrences) {
            let size = usize::try_from(size.min(1 << 62)).unwrap_or(0);
            let most = if loops > 0 || self.columns[column].role == Role::OpenLength {
                FEW
            } else {
                16
            };
            for items in cuts(size, most / occurrences) {
                let last = size - items.len();
                let mut places = vec![(items.start, false)];
                if loops > 1 {
                    let others = (0..=last).take(if size <= SMALL_GRID { size } else { 1 });
                    let others = others.chain((size > SMALL_GRID).then_some(last));
                    let others = others.filter(|&start| start != items.start);
                    places.extend(others.map(|start| (start, false)));
                }
                if loops > 0 && items.end == size && size <= MANY {
                    places.push((items.start, true));
                }
                for (others_at, both_ends) in places {
                    all.extend(labels.iter().map(|&labels| Cut {
                        column,
                        occurrence,
                        removal: Removal {
                            items: items.clone(),
                            size,
                            both_ends,
                        },
                        others_at,
                        labels,
                    }));
                }
            }
        }
        all
    }
}
