//! The values of a case, free to be edited, and ways to pick some that belong together.

use std::ops::Range;

use super::editor::Editor;
use crate::instance::Instance;
use crate::instance::print::{Cursor, Event};
use crate::language::expr::{Id, Place};
use crate::language::interval::Interval;
use crate::language::{Column, Columns, Role, Size};
use crate::rng::Rng;

/// Rows of equal length.
pub(crate) type PlaceTable = Vec<Vec<Place>>;

pub(crate) struct Sheet<'a> {
    pub(crate) editor: &'a Editor<'a>,
    pub(crate) columns: Columns,
    /// For each column, its bounds at the sizes of this case.
    bounds: Vec<Interval>,
    /// The places of all values but the counts, line by line. No line is empty.
    lines: Vec<Vec<Place>>,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(editor: &'a Editor<'a>, case: &Instance) -> Self {
        let (description, columns) = (editor.description, case.columns());
        let mut taken = vec![0; columns.len()];
        let mut lines = vec![Vec::new()];
        Cursor::new(columns).pass(&description.root.items, &mut |event| match event {
            Event::Value(id, _) => {
                let column = &description.columns[id];
                if column.is_field() && column.size != Some(Size::Count) {
                    let last = lines.len() - 1;
                    lines[last].push((id, taken[id]));
                }
                taken[id] += 1;
            }
            Event::EndLine => lines.push(Vec::new()),
            Event::Word(_) => {}
        });
        lines.retain(|line| !line.is_empty());
        let greatest = |values: &Vec<i128>| values.iter().copied().max().unwrap_or(0);
        let tops: Vec<i128> = columns.iter().map(greatest).collect();
        let mut bounds = editor.within_caps(description.with_sizes(&tops).0);
        (description.ids(|it| it.size.is_some())).for_each(|id| bounds[id] = editor.limits[id]);
        Self {
            editor,
            columns: columns.clone(),
            bounds,
            lines,
        }
    }

    /// The legal case nearest to the values.
    pub(crate) fn into_case(self, rng: &mut Rng) -> Option<Instance> {
        let most_values = 1000 + 2 * self.columns.iter().map(Vec::len).sum::<usize>();
        (self.editor.description).follow(&self.columns, most_values, self.editor.caps, rng)
    }

    pub(crate) fn column(&self, id: Id) -> &'a Column {
        &self.editor.description.columns[id]
    }

    pub(crate) fn is_number(&self, place: Place) -> bool {
        self.column(place.0).symbols.is_empty()
    }

    pub(crate) fn bounds(&self, place: Place) -> Interval {
        self.bounds[place.0]
    }

    /// The greatest absolute value that the place may have.
    pub(crate) fn top(&self, place: Place) -> i128 {
        let (low, high) = self.bounds(place);
        low.abs().max(high.abs())
    }

    pub(crate) fn get(&self, (column, position): Place) -> i128 {
        self.columns[column][position]
    }

    /// Sets a value, clamped to its bounds so that later arithmetic on it cannot overflow.
    pub(crate) fn set(&mut self, place: Place, value: i128) {
        let (low, high) = self.bounds(place);
        self.columns[place.0][place.1] = value.clamp(low, high);
    }

    pub(crate) fn values(&self, places: &[Place]) -> Vec<i128> {
        places.iter().map(|&it| self.get(it)).collect()
    }

    pub(crate) fn set_all(&mut self, places: &[Place], values: impl IntoIterator<Item = i128>) {
        (places.iter().zip(values)).for_each(|(&place, value)| self.set(place, value));
    }

    /// A random place. Each field is equally likely, however many values it has.
    pub(crate) fn any_place(&self, rng: &mut Rng) -> Option<Place> {
        let mut fields: Vec<Id> = self.lines.iter().flatten().map(|it| it.0).collect();
        // Most repeats are adjacent, and dropping those first makes the sort faster.
        fields.dedup();
        fields.sort_unstable();
        fields.dedup();
        let column = *fields.get(rng.below(fields.len()))?;
        Some((column, rng.below(self.columns[column].len())))
    }

    pub(crate) fn any_number(&self, rng: &mut Rng) -> Option<Place> {
        (0..4).find_map(|_| self.any_place(rng).filter(|&it| self.is_number(it)))
    }

    /// Whether the values at two places are of one kind: numbers, or the same letters or words.
    pub(crate) fn are_alike(&self, one: Place, other: Place) -> bool {
        one.0 == other.0 || self.column(one.0).symbols == self.column(other.0).symbols
    }

    /// Every place whose value is of the same kind as this place's, in the order of the text.
    pub(crate) fn all_like(&self, place: Place) -> Vec<Place> {
        let all = self.lines.iter().flatten().copied();
        all.filter(|&it| self.are_alike(it, place)).collect()
    }

    /// The lines that have as many values of the place's kind as the place's own line has, and the
    /// position of that line among them.
    fn lines_like(&self, place: Place) -> (PlaceTable, usize) {
        let alike = |line: &Vec<Place>| -> Vec<Place> {
            let places = line.iter().copied();
            places.filter(|&it| self.are_alike(it, place)).collect()
        };
        let mut lines: PlaceTable = self.lines.iter().map(alike).collect();
        let own = |lines: &PlaceTable| lines.iter().position(|it| it.contains(&place)).unwrap_or(0);
        let width = lines[own(&lines)].len();
        lines.retain(|line| line.len() == width);
        let own = own(&lines);
        (lines, own)
    }

    /// The lines that hold the same fields as the place's line does.
    pub(crate) fn records_like(&self, place: Place) -> Option<PlaceTable> {
        let own = self.lines.iter().find(|it| it.contains(&place))?;
        let is_alike =
            |line: &&Vec<Place>| line.iter().map(|it| it.0).eq(own.iter().map(|it| it.0));
        Some(self.lines.iter().filter(is_alike).cloned().collect())
    }

    /// A grid, a list of records, or the points that pairs of numbers make. It has two rows or more.
    pub(crate) fn any_table(&self, rng: &mut Rng) -> Option<PlaceTable> {
        let place = self.any_place(rng)?;
        let (mut table, _) = self.lines_like(place);
        let width = rng.pick(&[2, 2, 2, 3]);
        let is_points = self.is_number(place) && table[0].len().is_multiple_of(width);
        if is_points && (table.len() == 1 || rng.chance(40)) {
            table = table.concat().chunks(width).map(Vec::from).collect();
        }
        (table.len() > 1).then_some(table)
    }

    /// Places in a row: a list, a line, a straight line through a grid, or all of one kind.
    pub(crate) fn any_run(&self, rng: &mut Rng) -> Option<Vec<Place>> {
        let place = self.any_place(rng)?;
        let run = match rng.below(8) {
            0..2 => self.list(place).1.map(|it| (place.0, it)).collect(),
            2..4 => self.all_like(place),
            kind => {
                let (table, row) = self.lines_like(place);
                let column = table[row].iter().position(|&it| it == place)?;
                let slope = rng.pick(&[0, 0, 1, -1]);
                let crossing = |(number, line): (usize, &Vec<Place>)| {
                    let shift = slope * (number as isize - row as isize);
                    line.get(column.checked_add_signed(shift)?).copied()
                };
                match kind {
                    4..6 => table[row].clone(),
                    _ => table.iter().enumerate().filter_map(crossing).collect(),
                }
            }
        };
        Some(if run.len() > 1 {
            run
        } else {
            self.all_like(place)
        })
    }

    /// A run from [`Sheet::any_run`], or a part of one.
    pub(crate) fn any_stretch(&self, rng: &mut Rng) -> Option<Vec<Place>> {
        let run = self.any_run(rng)?;
        Some(run[any_part(rng, run.len())].to_vec())
    }

    /// The number of the list or word that holds the place, and its positions in the column.
    pub(crate) fn list(&self, (column, position): Place) -> (usize, Range<usize>) {
        let owner = self.editor.owners[column].filter(|&it| self.column(it).role != Role::Choice);
        let mut start = 0;
        for (number, &length) in owner.iter().flat_map(|&it| &self.columns[it]).enumerate() {
            let end = start + length as usize;
            if position < end {
                return (number, start..end);
            }
            start = end;
        }
        (0, 0..self.columns[column].len())
    }

    /// Replaces the list or word that holds the place. If its length may change, it does, and the
    /// places picked so far become invalid. Otherwise only the values that fit are written.
    pub(crate) fn replace_list(&mut self, place: Place, mut values: Vec<i128>) {
        let (number, range) = self.list(place);
        match self.length_of(place, number) {
            Some((column, position)) => {
                let (least, most) = self.editor.limits[column];
                let had = self.columns[column][position];
                let new = (had + values.len() as i128 - range.len() as i128).clamp(least, most);
                let length = (range.len() as i128 + new - had).max(0) as usize;
                values.resize(length, values.last().copied().unwrap_or(0));
                self.columns[column][position] = new;
                self.columns[place.0].splice(range, values);
                self.lines.clear();
            }
            None => self.set_all(&Vec::from_iter(range.map(|it| (place.0, it))), values),
        }
    }

    /// The place of the value that decides the length of this list, and of no other list of its
    /// field.
    fn length_of(&self, (column, _): Place, number: usize) -> Option<Place> {
        let owner = self.editor.owners[column]?;
        let of = self.column(owner);
        match (of.role, &*of.depends_on) {
            (Role::OpenLength, _) => Some((owner, number)),
            (Role::Length, &[size]) if self.column(size).size == Some(Size::Count) => {
                (self.columns[size].len() == self.columns[owner].len()).then_some((size, number))
            }
            _ => None,
        }
    }
}

/// Mostly all of `0..length`, and otherwise a part that is not empty.
pub(crate) fn any_part(rng: &mut Rng, length: usize) -> Range<usize> {
    let [one, other] = [(); 2].map(|()| rng.below(length));
    match rng.below(10) {
        _ if length < 2 => 0..length,
        0..3 => 0..length,
        3 => length / 2..length,
        4 => one..length.min(one + rng.within(2..=6)),
        5 => 0..one + 1,
        6 | 7 => one..length,
        _ => one.min(other)..one.max(other) + 1,
    }
}
