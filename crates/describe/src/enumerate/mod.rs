//! Numbers every legal input up to a bound.
//!
//! A depth-first search goes through the choices that anything else depends on: sizes, branches,
//! and values that a bound or a rule speaks of. Each way to make them is a family of inputs. The
//! other values are free, so a family is counted by multiplying, and an input's number within its
//! family gives those values as its digits.

pub(crate) mod space;

use std::ops::Range;

use crate::draw::caps::{Caps, least};
use crate::draw::style::NO_LIMIT;
use crate::instance::Instance;
use crate::instance::field::FieldValues;
use crate::language::expr::Id;
use crate::language::{Block, Description, Loop, LoopKind, Role, RuleKind, Size, Violation};
use crate::walk::domain::Domain;
use crate::walk::state::{Components, WalkState};
use crate::walk::{Choices, Walk};
use space::{Bound, Limits, Space};

/// The search may take this many steps for each number of each input that is wanted.
const STEPS_PER_NUMBER: u128 = 60;

impl Description {
    /// The inputs within the bound and the caps. The counting may end once there are more than `most`.
    pub fn enumerate(&self, bound: Bound, caps: &Caps, most: u128) -> Space<'_> {
        self.enumerate_below(bound, caps, None, most)
    }

    /// Like [`Description::enumerate`]. With `sum`, it gives only the inputs whose weight has no
    /// greater sum.
    pub(crate) fn enumerate_below(
        &self,
        bound: Bound,
        caps: &Caps,
        sum: Option<u128>,
        most: u128,
    ) -> Space<'_> {
        let setup = Setup::new(self, bound, caps, sum);
        // With a limit on the sum, long inputs are nearly all dead ends, so they get no more
        // effort.
        let length = bound.numbers.min(sum.map_or(usize::MAX, |_| 8)) as u128;
        let numbers = (most.saturating_add(100)).saturating_mul(length + 4);
        let effort = numbers
            .saturating_mul(STEPS_PER_NUMBER)
            .min(self.most_steps as u128) as usize;
        let (mut families, mut paths) = (Vec::new(), Vec::<u32>::new());
        let (mut count, mut steps, mut is_complete) = (0u128, 0, false);
        let mut enumerator = Enumerator::new(&setup, Vec::new(), 0);
        while count <= most && steps <= effort && !is_complete {
            let mut walk = Walk::new(self, &mut enumerator);
            walk.state.most_steps = effort;
            let columns = walk.run();
            steps += walk.state.steps.get() + self.columns.len() + 10;
            match columns.and_then(|it| {
                if self.has_open_block {
                    self.verified(it).map(drop)
                } else {
                    Ok(())
                }
            }) {
                Ok(()) => {
                    let start = paths.len();
                    paths.extend(enumerator.path.iter().map(|choice| choice.0));
                    count = count.saturating_add(enumerator.members);
                    families.push(Family {
                        numbers: enumerator.numbers,
                        path: start..paths.len(),
                        end: enumerator.members,
                    });
                }
                Err(Violation::TooLarge) => break,
                Err(_) => {}
            }
            is_complete = !enumerator.advance();
        }
        let limits = enumerator.limits;

        families.sort_by_key(|family| family.numbers);
        let mut end = 0u128;
        for family in &mut families {
            end = end.saturating_add(family.end);
            family.end = end;
        }
        let get = move |index: u64| -> Option<Instance> {
            let place = families.partition_point(|family| family.end <= index.into());
            let path = paths[families.get(place)?.path.clone()].iter();
            let start = families[..place]
                .last()
                .map_or(0, |family| family.end as u64);
            let mut enumerator = Enumerator::new(
                &setup,
                path.map(|&choice| (choice, 0)).collect(),
                index - start,
            );
            enumerator.is_counting = false;
            let instance = self.instance(Walk::new(self, &mut enumerator).run().ok()?);
            let mut rules = self.hooks.rule.iter();
            rules
                .all(|rule| (rule.check)(instance.fields()).is_ok())
                .then_some(instance)
        };
        Space {
            count,
            is_complete,
            get: Box::new(get),
            limits,
        }
    }
}

struct Family {
    numbers: usize,
    /// The range of `paths` that holds the family's choices.
    path: Range<usize>,
    /// How many inputs the family has. Once the families are sorted, this includes all earlier
    /// ones.
    end: u128,
}

/// What is known of each column before the search.
struct Setup<'a> {
    description: &'a Description,
    bound: Bound,
    sum: Option<u128>,
    /// For each column, the greatest value that does not make the input hold too many numbers.
    greatest: Vec<i128>,
    caps: Vec<i128>,
}

impl<'a> Setup<'a> {
    fn new(description: &'a Description, bound: Bound, wanted: &Caps, sum: Option<u128>) -> Self {
        let columns = &description.columns;
        let (mut greatest, mut caps) =
            (vec![NO_LIMIT; columns.len()], vec![NO_LIMIT; columns.len()]);
        for id in description.ids(|column| column.size == Some(Size::Count)) {
            greatest[id] = description.greatest_within(id, bound.numbers);
        }
        if let Some(size) = bound.size {
            for id in description.ids(|column| column.size.is_some() && !column.name.is_empty()) {
                caps[id] = least(&description.root, id).unwrap_or(0).max(size as i128);
            }
        }
        for &(id, most) in &wanted.0 {
            caps[id] = caps[id].min(most);
        }
        Self {
            description,
            bound,
            sum,
            greatest,
            caps,
        }
    }
}

/// Makes the choices of one path through the search, and then moves on to the next.
struct Enumerator<'a> {
    setup: &'a Setup<'a>,
    /// For each choice, the number of the option that is taken, and how many there are.
    path: Vec<(u32, i128)>,
    /// The input's number within its family, whose digits give the free values.
    digits: u64,
    limits: Limits,
    /// False for a path that is known to lead to an input.
    is_counting: bool,
    domain: Domain,
    // The remaining fields are reset for each walk.
    depth: usize,
    members: u128,
    numbers: usize,
    sum: u128,
}

impl<'a> Enumerator<'a> {
    fn new(setup: &'a Setup<'a>, path: Vec<(u32, i128)>, digits: u64) -> Self {
        let limits = Limits {
            max_numbers: setup.bound.numbers,
            is_absolute: setup.description.hooks.cells.is_none(),
            ..Limits::default()
        };
        Self {
            setup,
            path,
            digits,
            limits,
            is_counting: true,
            domain: Domain::default(),
            depth: 0,
            members: 1,
            numbers: 0,
            sum: 0,
        }
    }

    /// Moves to the next path, if there is one.
    fn advance(&mut self) -> bool {
        (self.depth, self.members, self.numbers, self.sum) = (0, 1, 0, 0);
        while let Some((option, options)) = self.path.pop() {
            if i128::from(option) + 1 < options {
                self.path.push((option + 1, options));
                return true;
            }
        }
        false
    }

    /// The next value of a column. `None` if this path leads to no input.
    fn pick(&mut self, id: Id, legal: &Domain) -> Option<i128> {
        self.narrow(id, legal);
        let options = self.domain.count();
        if options <= 1 {
            return (options == 1).then(|| self.domain.low());
        }
        let is_free = self.setup.description.columns[id].is_free && self.setup.sum.is_none();
        if is_free && !self.domain.may_repeat() {
            self.members = self.members.saturating_mul(options as u128);
            let digit = match u64::try_from(options) {
                Ok(base) => (self.digits % base, self.digits / base),
                Err(_) => (self.digits, 0),
            };
            self.digits = digit.1;
            return Some(self.domain.nth(digit.0.into()));
        }
        if self.depth == self.path.len() {
            self.path.push((0, options));
        }
        self.depth += 1;
        self.domain.nth_once(self.path[self.depth - 1].0.into())
    }

    /// Sets `self.domain` to the part of `legal` that is within the bound.
    fn narrow(&mut self, id: Id, legal: &Domain) {
        let (setup, domain) = (self.setup, &mut self.domain);
        let column = &setup.description.columns[id];
        domain.spans.clone_from(&legal.spans);
        domain.restrict(-NO_LIMIT, setup.greatest[id]);
        if domain.restrict(-NO_LIMIT, setup.caps[id]) {
            let name = match column.role {
                Role::Token => column.name.clone(),
                _ => format!("len({})", column.name),
            };
            self.limits
                .max
                .insert(name, setup.caps[id] / column.notation.unit());
        }
        let cells = setup.description.hooks.cells;
        let is_cell = column.role == Role::Token
            && cells.map_or(column.size.is_none() && column.symbols.is_empty(), |it| {
                column.name == it
            });
        if let Some(most) = setup.bound.cell.filter(|_| is_cell)
            && let greatest = i128::from(most) * column.notation.unit()
            && domain.restrict(
                if cells.is_some() {
                    -NO_LIMIT
                } else {
                    -greatest
                },
                greatest,
            )
        {
            self.limits.max_cell = Some(most);
        }
        if let Some(most) = setup.sum.filter(|_| column.role != Role::Choice) {
            let left = (most as i128 - self.sum as i128) - i128::from(column.role == Role::Letter);
            // A word weighs at least its length, but any other loop may weigh nothing.
            let next = setup.description.columns.get(id + 1);
            if column.is_shown() || next.is_some_and(|it| it.role == Role::Letter) {
                domain.restrict(-left, left);
            }
        }
    }

    /// Counts one more number or word, and returns whether the bound allows it.
    fn add_token(&mut self, column: Id) -> bool {
        self.numbers += usize::from(!self.setup.description.columns[column].is_joined);
        self.numbers <= self.setup.bound.numbers
    }

    /// Whether the values so far and this one break a rule that the walk would check only later.
    fn is_dead_end(&self, id: Id, value: i128, state: &WalkState) -> bool {
        let description = self.setup.description;
        let mut coded = description
            .hooks
            .rule
            .iter()
            .filter(|it| it.field.is_some());
        if coded.any(|rule| (rule.check)(FieldValues::new(description, &state.columns)).is_err()) {
            return true;
        }
        description.rules.iter().any(|rule| match &rule.kind {
            // A rule in a deeper block, such as a branch, may never apply.
            RuleKind::Sorted { values, .. } | RuleKind::Once(values, _)
                if values.column != id || values.depth != rule.depth =>
            {
                false
            }
            RuleKind::Sorted { values, descending } => {
                let last = state.get(*values).last();
                last.is_some_and(|&last| {
                    if *descending {
                        last < value
                    } else {
                        last > value
                    }
                })
            }
            RuleKind::Once(values, set) if state.get(*values).contains(&value) => {
                let is_known =
                    |&other: &Id| other < id && description.columns[other].depth <= rule.depth;
                rule.kind.mentions()[1..].iter().all(is_known)
                    && state.domain(set).is_ok_and(|set| set.contains(value))
            }
            RuleKind::Balanced(word, brackets) if word + 1 == id => {
                let frame = state.frames[state.frames.len() - 1];
                let letters = &state.columns[id];
                let so_far = letters[letters.len() - frame.index..]
                    .iter()
                    .chain([&value]);
                brackets
                    .left_open(so_far)
                    .is_none_or(|open| frame.index + open >= frame.length)
            }
            RuleKind::Connected {
                ends: [from, to],
                tree: true,
                ..
            } if to.column == id => {
                let mut parts = Components::default();
                let others = state.get(*to).iter().chain([&value]);
                let mut edges = state.get(*from).iter().zip(others);
                edges.any(|(&from, &to)| !parts.join(from, to))
            }
            _ => false,
        })
    }
}

impl Choices for Enumerator<'_> {
    fn value(&mut self, column: Id, legal: &Domain, state: &WalkState) -> Result<i128, Violation> {
        let is_letter = self.setup.description.columns[column].role == Role::Letter;
        let value = (is_letter || self.add_token(column))
            .then(|| self.pick(column, legal))
            .flatten();
        let value =
            value.filter(|&value| !(self.is_counting && self.is_dead_end(column, value, state)));
        self.sum += value.map_or(0, i128::unsigned_abs) + u128::from(is_letter);
        value.ok_or(Violation::NoValue { column })
    }

    fn begin(&mut self, of: &Loop, lengths: &Domain, _: &WalkState) -> Result<usize, Violation> {
        let length = self.pick(of.column, lengths);
        let length = length.filter(|&length| {
            of.kind != LoopKind::Word || length == 0 || self.add_token(of.column)
        });
        let length = length.ok_or(Violation::NoValue { column: of.column })?;
        Ok(length.try_into().unwrap_or(usize::MAX))
    }

    fn choose(
        &mut self,
        column: Id,
        _: &[Block],
        open: &Domain,
        _: &WalkState,
    ) -> Result<usize, Violation> {
        let branch = self.pick(column, open);
        Ok(branch.ok_or(Violation::NoValue { column })? as usize)
    }
}

#[cfg(test)]
impl Description {
    /// Whether the case is within the bound, going by its values alone.
    pub(crate) fn is_within(&self, case: &Instance, bound: Bound) -> bool {
        let fits = |(id, values): (Id, &Vec<i128>)| {
            let column = &self.columns[id];
            let most = match column.size {
                _ if column.name.is_empty() || !column.symbols.is_empty() => None,
                Some(_) => bound
                    .size
                    .map(|size| least(&self.root, id).unwrap_or(0).max(size as i128)),
                None => bound
                    .cell
                    .filter(|_| column.role == Role::Token)
                    .map(|most| i128::from(most) * column.notation.unit()),
            };
            values
                .iter()
                .all(|value| most.is_none_or(|most| value.abs() <= most))
        };
        case.weight().numbers <= bound.numbers && case.columns().iter().enumerate().all(fits)
    }
}
