//! A guess at the sizes and columns of one input, by which it can be written anew with other ones.

use std::collections::HashMap;
use std::fmt::Write;
use std::iter;
use std::sync::Arc;

use sharkfuzz_describe::Rng;

use super::Material;
use super::column::{Bound, Column, Pairing, Shape, decimal};
use crate::plain::infer::counts::{self, CountedPart, Formula};
use crate::plain::infer::page::{Spot, TokenPage};

/// Lines with more tokens than this are taken for lists, whose widths differ by chance.
const WIDEST_ROW: usize = 8;

#[derive(Clone)]
pub(super) struct Outline<'a> {
    layout: Arc<Layout<'a>>,
    pub(super) sizes: Vec<usize>,
    pub(super) columns: Vec<Column>,
    /// For each of the layout's tables, how it is filled.
    fillings: Vec<Filling>,
}

/// What stays the same however the sizes and columns change.
#[derive(Default)]
struct Layout<'a> {
    lines: Vec<Vec<&'a str>>,
    /// For each size, where the input states it. It may go unstated, as the length of a word often does.
    spots: Vec<Option<Spot>>,
    tables: Vec<Table>,
    /// For a line that ends in a list: how many tokens come before that, and what gives its length.
    lists: HashMap<usize, (usize, usize, Formula)>,
    /// The number of each token's column.
    columns: Vec<Vec<usize>>,
}

/// Rows whose number follows a size. A row is one line, or all those of one test.
struct Table {
    /// The line at which each row begins, and that after the last.
    starts: Vec<usize>,
    size: usize,
    formula: Formula,
}

#[derive(Clone, Default)]
struct Filling {
    /// The old row that all new rows are modelled on. With none, each has its own.
    model: Option<usize>,
    /// Pairs of columns that belong together, and how they do.
    pairs: Vec<([usize; 2], Pairing)>,
}

impl Layout<'_> {
    fn table_of(&self, line: usize) -> Option<&Table> {
        let holds = |it: &&Table| (it.starts[0]..it.starts[it.starts.len() - 1]).contains(&line);
        self.tables.iter().find(holds)
    }

    /// Adds what a new size counts, unless another does. `lengths` has the lines whose word is counted.
    fn add(
        &mut self,
        part: &CountedPart,
        value: usize,
        lengths: &mut HashMap<usize, (usize, Formula)>,
    ) {
        let size = self.spots.len();
        let (starts, formula) = match *part {
            CountedPart::Lines { first, formula } => {
                ((first..=first + formula.of(value)).collect(), formula)
            }
            CountedPart::Tests(ref starts) => (starts.clone(), Formula::Times(1)),
            CountedPart::Tokens {
                ref lines,
                skip,
                formula,
            } => {
                let list = (skip, size, formula);
                return lines
                    .iter()
                    .for_each(|&it| _ = self.lists.entry(it).or_insert(list));
            }
            CountedPart::Letters { ref lines, formula } => {
                let length = (size, formula);
                return lines
                    .iter()
                    .for_each(|&it| _ = lengths.entry(it).or_insert(length));
            }
        };
        let lines = starts[0]..starts[starts.len() - 1];
        let is_taken = |it| self.table_of(it).is_some();
        let holds_size = self.spots.iter().flatten().any(|it| lines.contains(&it.0));
        if !holds_size && !lines.clone().any(is_taken) {
            self.tables.push(Table {
                starts,
                size,
                formula,
            });
        }
    }

    /// A key that is equal for the tokens of one column. Rows of another width are of another kind.
    fn column_key(&self, (line, place): Spot, width: usize) -> [usize; 3] {
        let first_like = self.table_of(line).map_or(line, |table| {
            let row = table.starts.partition_point(|&it| it <= line) - 1;
            table.starts[0] + (line - table.starts[row]).min(1)
        });
        let skip = self.lists.get(&line).map_or(usize::MAX, |it| it.0);
        [first_like, place.min(skip), width.min(WIDEST_ROW)]
    }
}

impl<'a> Outline<'a> {
    /// One of the ways to read the text, drawn at random. The validator will refute a wrong one.
    pub(super) fn guess(text: &'a str, rng: &mut Rng) -> Self {
        let page = TokenPage::new(text);
        let (mut layout, mut sizes, mut lengths) = (Layout::default(), Vec::new(), HashMap::new());
        let (mut counts, end) = (counts::find(&page), page.lines.len());
        // Two numbers of a line may fit the same rows, as 5 vertices and 4 edges do, and the first takes them.
        let direction = rng.pick(&[1, -1]);
        counts.sort_by_key(|it| (it.spot.0, direction * it.spot.1 as isize, !it.is_likely));
        for readings in counts.chunk_by(|one, next| one.spot == next.spot) {
            let likely = readings.iter().filter(|it| it.is_likely).count();
            let choice = if likely > 0 && rng.chance(85) {
                likely
            } else {
                readings.len()
            };
            let count = &readings[rng.below(choice)];
            if layout.table_of(count.spot.0).is_some() {
                continue;
            }
            let one_test = [CountedPart::Tests(vec![1, end])];
            let is_one_test = page.lines[0] == ["1"] && count.spot.0 == 0 && rng.chance(30);
            for part in if is_one_test {
                &one_test
            } else {
                &count.targets[..]
            } {
                layout.add(part, count.value, &mut lengths);
            }
            layout.spots.push(Some(count.spot));
            sizes.push(count.value);
        }
        // An input need not say how many lines or tokens it has.
        let (first, formula) = (rng.below(end), Formula::Times(1));
        let width = page.lines.get(first).map_or(0, Vec::len);
        if width > 0 && layout.table_of(first).is_none() && rng.chance(25) {
            let (lines, skip) = (vec![first], 0);
            let (part, value) = match rng.chance(50) {
                true => (CountedPart::Lines { first, formula }, 1),
                false => (
                    CountedPart::Tokens {
                        lines,
                        skip,
                        formula,
                    },
                    width,
                ),
            };
            layout.add(&part, value, &mut lengths);
            layout.spots.push(None);
            sizes.push(value);
        }

        let (mut numbers, mut members) = (HashMap::new(), Vec::<(Vec<&str>, usize)>::new());
        layout.columns = vec![Vec::new(); end];
        for (spot, token) in page.spots() {
            let column = match layout.spots.contains(&Some(spot)) {
                true => usize::MAX,
                false => *numbers
                    .entry(layout.column_key(spot, page.lines[spot.0].len()))
                    .or_insert(members.len()),
            };
            members.extend((column == members.len()).then(|| (Vec::new(), spot.0)));
            members
                .get_mut(column)
                .into_iter()
                .for_each(|it| it.0.push(token));
            layout.columns[spot.0].push(column);
        }
        let column = |(tokens, line): &(Vec<&str>, usize)| {
            let length = lengths.get(line).copied();
            let mut column = Column::of(tokens, length.is_some() || rng.chance(5));
            column.length = length;
            if length.is_none() && !column.letters.is_empty() && rng.chance(60) {
                column.length = Some((sizes.len(), formula));
                layout.spots.push(None);
                sizes.push(tokens[0].chars().count());
            }
            column
        };
        let columns = members.iter().map(column).collect();
        layout.lines = page.lines;
        Self {
            fillings: vec![Filling::default(); layout.tables.len()],
            layout: Arc::new(layout),
            sizes,
            columns,
        }
    }

    /// Where the input states the size with this number.
    pub(super) fn spot(&self, size: usize) -> Option<Spot> {
        self.layout.spots[size]
    }

    /// Whether the size with this number is that of some rows, list or word.
    pub(super) fn is_count(&self, size: usize) -> bool {
        self.layout.tables.iter().any(|it| it.size == size)
            || self.layout.lists.values().any(|it| it.1 == size)
            || self
                .columns
                .iter()
                .any(|it| it.length.is_some_and(|it| it.0 == size))
    }

    /// Whether the column with this number has just one token, whatever the sizes are.
    pub(super) fn is_single(&self, column: usize) -> bool {
        let layout = &*self.layout;
        let line = layout.columns.iter().position(|it| it.contains(&column));
        line.is_some_and(|it| layout.table_of(it).is_none() && !layout.lists.contains_key(&it))
    }

    pub(super) fn drop_pairings(&mut self) {
        self.fillings.iter_mut().for_each(|it| it.pairs.clear());
    }

    /// Fixes each bound that follows a size at its present value, and tells whether there was one.
    pub(super) fn fix_bounds(&mut self) -> bool {
        let pairs = self.fillings.iter_mut().flat_map(|it| &mut it.pairs);
        let vertices = pairs.filter_map(|it| match &mut it.1 {
            Pairing::Graph { vertices, .. } => Some(vertices),
            Pairing::Range => None,
        });
        let bounds = self.columns.iter_mut().flat_map(|it| &mut it.bounds);
        let tied = (bounds.chain(vertices)).filter(|it| matches!(it, Bound::Size(..)));
        let tied = Vec::from_iter(tied);
        let has_any = !tied.is_empty();
        (tied.into_iter()).for_each(|it| *it = Bound::Fixed(it.value(&self.sizes)));
        has_any
    }

    /// Changes how one column or one table is filled.
    pub(super) fn vary(&mut self, material: &Material, rng: &mut Rng) {
        let (sizes, choice) = (
            self.sizes.len(),
            rng.below(self.columns.len() + self.fillings.len()),
        );
        if let Some(column) = self.columns.get_mut(choice) {
            return column.vary(sizes, material, rng);
        }
        let number = choice - self.columns.len();
        let (Some(table), Some(filling)) = (
            self.layout.tables.get(number),
            self.fillings.get_mut(number),
        ) else {
            return;
        };
        let row = filling.model.unwrap_or(rng.below(table.starts.len() - 1));
        let mut numbers = self.layout.columns[table.starts[row]].clone();
        numbers.retain(|&it| self.columns.get(it).is_some_and(|it| it.letters.is_empty()));
        numbers.dedup();
        if numbers.len() < 2 || rng.chance(25) {
            filling.model = rng.chance(70).then(|| rng.below(table.starts.len() - 1));
            return;
        }
        // The columns of one pair are neighbours, and those of two interleave, as a rectangle's corners do.
        let count = if numbers.len() >= 4 && rng.chance(40) {
            2
        } else {
            1
        };
        let first = if rng.chance(50) {
            0
        } else {
            rng.below(numbers.len() + 1 - 2 * count)
        };
        let pairing = if count == 2 {
            Pairing::Range
        } else {
            Pairing::random(sizes, rng)
        };
        let pairs = (first..first + count).map(|it| ([numbers[it], numbers[it + count]], pairing));
        filling.pairs = pairs.collect();
        for &number in &numbers[first..first + 2 * count] {
            self.columns[number].shape.get_or_insert(Shape::Uniform);
        }
    }

    /// Gives each token of the new input as the spot of the old one that it is modelled on, and `None`
    /// for the end of a line. It stops once `visit` gives `None`.
    fn lay_out(
        &self,
        mut rng: Rng,
        visit: &mut dyn FnMut(Option<Spot>) -> Option<()>,
    ) -> Option<()> {
        let layout = &*self.layout;
        let mut lay_line = |line: usize, rng: &mut Rng| {
            let old = layout.lines[line].len();
            let (skip, width) = match layout.lists.get(&line) {
                Some(&(skip, size, formula)) => {
                    (skip, skip.saturating_add(formula.of(self.sizes[size])))
                }
                None => (0, old),
            };
            for place in 0..width {
                let place = if place < old {
                    place
                } else {
                    skip + rng.below(old - skip)
                };
                visit(Some((line, place)))?;
            }
            visit(None)
        };
        let mut line = 0;
        while line < layout.lines.len() {
            let mut tables = layout.tables.iter().zip(&self.fillings);
            let Some((table, filling)) = tables.find(|it| it.0.starts[0] == line) else {
                lay_line(line, &mut rng)?;
                line += 1;
                continue;
            };
            let old = table.starts.len() - 1;
            for row in 0..table.formula.of(self.sizes[table.size]) {
                let row = filling
                    .model
                    .unwrap_or(if row < old { row } else { rng.below(old) });
                (table.starts[row]..table.starts[row + 1])
                    .try_for_each(|it| lay_line(it, &mut rng))?;
            }
            line = table.starts[old];
        }
        Some(())
    }

    /// How many values of its column the token at this spot takes.
    fn length_at(&self, (line, place): Spot) -> usize {
        match self.columns.get(self.layout.columns[line][place]) {
            Some(&Column {
                length: Some((size, formula)),
                ..
            }) => formula.of(self.sizes[size]),
            Some(column) if !column.letters.is_empty() => {
                self.layout.lines[line][place].chars().count()
            }
            _ => 1,
        }
    }

    /// The text of a new input, unless it would have more than `most` numbers and letters.
    pub(super) fn write(&self, most: usize, material: &Material, rng: &mut Rng) -> Option<String> {
        let (layout, plan) = (&*self.layout, Rng::new(rng.word(), 0));
        let (mut counts, mut left) = (vec![0; self.columns.len()], 2 * most);
        self.lay_out(plan.clone(), &mut |spot| {
            let length = spot.map_or(0, |it| self.length_at(it));
            left = left.checked_sub(length.saturating_mul(2).max(1))?;
            let count = spot.and_then(|(line, place)| counts.get_mut(layout.columns[line][place]));
            count.into_iter().for_each(|it| *it += length);
            Some(())
        })?;
        let fill = |(column, count): (&Column, _)| column.values(count, &self.sizes, material, rng);
        let mut values = Vec::from_iter(self.columns.iter().zip(counts).map(fill));
        for &(columns, pairing) in self.fillings.iter().flat_map(|it| &it.pairs) {
            pairing.apply(values.get_disjoint_mut(columns).ok()?, &self.sizes, rng);
        }

        let (mut values, mut text) = (
            Vec::from_iter(values.iter().map(|it| it.iter())),
            String::new(),
        );
        self.lay_out(plan, &mut |spot| {
            let Some((line, place)) = spot else {
                text.truncate(text.trim_end_matches(' ').len());
                text.push('\n');
                return Some(());
            };
            let (old, number) = (layout.lines[line][place], layout.columns[line][place]);
            let length = self.length_at((line, place));
            match self.columns.get(number) {
                None => {
                    let size = layout.spots.iter().position(|it| *it == spot)?;
                    write!(text, "{}", self.sizes[size]).ok()?;
                }
                Some(column) if column.shape.is_none() && column.letters.is_empty() => text += old,
                Some(column) if column.shape.is_none() => {
                    text.extend(old.chars().cycle().take(length))
                }
                Some(column) if column.letters.is_empty() => {
                    text += itoa::Buffer::new().format(*values[number].next()?);
                    let decimals = decimal(old)?.1;
                    let is_whole = decimals == 0 || rng.chance(10);
                    let digit = || {
                        if is_whole {
                            '0'
                        } else {
                            char::from(b'0' + rng.below(10) as u8)
                        }
                    };
                    text.extend((decimals > 0).then_some('.'));
                    text.extend(iter::repeat_with(digit).take(decimals));
                }
                Some(column) => {
                    let word = values[number].by_ref().take(length);
                    text.extend(word.map(|&it| column.letters[it as usize]));
                }
            }
            text.push(' ');
            Some(())
        })?;
        Some(text)
    }
}
