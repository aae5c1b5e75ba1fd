//! The values that a walk has so far, and what expressions and rules make of them.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::domain::Domain;
use crate::language::expr::{
    Arithmetic, Expr, Fold, Id, Index, NO_ITEM, Op, Set, Subscript, Sum, Values, gcd,
};
use crate::language::{Columns, Description, RuleKind};

/// The most steps in a walk: about ten seconds' work, which no reasonable input needs.
const MOST_STEPS: usize = 400_000_000;
/// The steps that are charged for finding the primes at the ends of a range.
const PRIME_STEPS: usize = 40;

pub(crate) struct WalkState {
    pub(crate) columns: Columns,
    /// The whole input, then each enclosing repetition or branch.
    pub(crate) frames: Vec<BlockFrame>,
    /// How long the columns of each frame's block were when the frame began.
    pub(crate) marks: Vec<usize>,
    /// The work done so far, which a walk limits.
    pub(crate) steps: Cell<usize>,
    pub(crate) most_steps: usize,
    pub(crate) variables: Vec<Cell<i128>>,
    /// Values that stand in for those which columns got last.
    assumed: RefCell<Vec<(Id, i128)>>,
    /// For each loop whose items were asked for, the running sums of its lengths.
    ends: RefCell<HashMap<Id, Vec<usize>, foldhash::fast::FixedState>>,
    /// A bound such as `1..max(a)` is asked for at every value, so each sum, least and greatest
    /// is kept and extended instead of being worked out again.
    folds: RefCell<Vec<Folded>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct BlockFrame {
    /// The block's first column, and the place of its mark.
    pub(crate) first: Id,
    pub(crate) first_mark: usize,
    /// The column of its loop or its `either`.
    pub(crate) owner: Id,
    /// Whether this repetition, or one around it, has failed before.
    pub(crate) is_retry: bool,
    /// Which repetition this is, from 0, and of how many. For a branch: which one, and 0.
    pub(crate) index: usize,
    pub(crate) length: usize,
    /// A number that no other frame of the walk has.
    pub(crate) serial: usize,
}

struct Folded {
    of: (Fold, Values),
    serial: usize,
    length: usize,
    result: Option<i128>,
}

impl WalkState {
    /// The state before the first value, in buffers whose contents are discarded.
    #[inline(always)]
    pub(super) fn new(
        description: &Description,
        mut columns: Columns,
        mut frames: Vec<BlockFrame>,
        mut marks: Vec<usize>,
    ) -> Self {
        columns.iter_mut().for_each(Vec::clear);
        columns.resize_with(description.columns.len(), Vec::new);
        frames.clear();
        frames.push(BlockFrame::default());
        marks.clear();
        marks.resize(columns.len(), 0);
        Self {
            columns,
            frames,
            marks,
            steps: Cell::new(0),
            most_steps: MOST_STEPS,
            variables: vec![Cell::new(0); description.variables.len()],
            assumed: RefCell::default(),
            ends: RefCell::default(),
            folds: RefCell::default(),
        }
    }

    pub(crate) fn charge(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps);
    }

    pub(crate) fn has_steps(&self) -> bool {
        self.steps.get() <= self.most_steps
    }

    pub(crate) fn is_retry(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.is_retry)
    }

    pub(crate) fn set_retry(&mut self, is_retry: bool) {
        if let Some(frame) = self.frames.last_mut() {
            frame.is_retry = is_retry;
        }
    }

    pub(crate) fn start(&self, values: Values) -> usize {
        let frame = &self.frames[values.depth];
        self.marks[frame.first_mark + values.column - frame.first]
    }

    pub(crate) fn get(&self, values: Values) -> &[i128] {
        &self.columns[values.column][self.start(values)..]
    }

    pub(crate) fn get_mut(&mut self, values: Values) -> &mut [i128] {
        let start = self.start(values);
        self.folds.get_mut().clear();
        &mut self.columns[values.column][start..]
    }

    /// Drops what was cached about the columns from `first` on, after they have lost values.
    pub(crate) fn forget(&mut self, first: Id) {
        for (&column, ends) in self.ends.get_mut() {
            ends.truncate(self.columns[column].len());
        }
        self.folds
            .get_mut()
            .retain(|known| known.of.1.column < first);
    }

    pub(crate) fn last(&self, column: Id) -> i128 {
        self.columns[column].last().copied().unwrap_or(0)
    }

    /// The letters of the latest word, which is given by the column of its length.
    pub(crate) fn last_word(&self, word: Id) -> &[i128] {
        let letters = &self.columns[word + 1];
        &letters[letters.len() - self.last(word) as usize..]
    }

    pub(crate) fn last_word_mut(&mut self, word: Id) -> &mut [i128] {
        let start = self.columns[word + 1].len() - self.last(word) as usize;
        &mut self.columns[word + 1][start..]
    }

    /// Lets `work` set the last values of columns, for as long as it runs.
    pub(crate) fn assuming<T>(&self, work: impl FnOnce(&dyn Fn(Id, i128)) -> T) -> T {
        let result = work(&|column, value| self.assumed.borrow_mut().push((column, value)));
        self.assumed.borrow_mut().clear();
        result
    }

    /// Most bounds are plain numbers, so those are taken without a call.
    #[inline]
    pub(crate) fn eval(&self, expr: &Expr) -> Result<i128, Arithmetic> {
        self.charge(1);
        match expr {
            Expr::Number(number) => Ok(*number),
            _ => self.calculate(expr),
        }
    }

    fn calculate(&self, expr: &Expr) -> Result<i128, Arithmetic> {
        match expr {
            Expr::Number(number) => Ok(*number),
            Expr::Last(column) => {
                let assumed = self.assumed.borrow();
                let assumed = assumed.iter().find(|it| it.0 == *column);
                Ok(assumed.map_or_else(|| self.last(*column), |it| it.1))
            }
            Expr::Index { depth, .. } => Ok(self.frames[*depth].index as i128 + 1),
            Expr::Binary(op, operands) => match self.binary(*op, operands) {
                Err(NO_ITEM) if op.is_comparison() => Ok(0),
                result => result,
            },
            Expr::Item(item) => Ok(self.columns[item.values.column][self.place(item)?]),
            Expr::IsAtEnd(depth) => {
                let BlockFrame { index, length, .. } = self.frames[*depth];
                Ok((index == 0 || index + 1 == length).into())
            }
            Expr::Variable { slot, .. } => Ok(self.variables[*slot].get()),
            Expr::Sum(sum) => Ok(self.sum(sum)),
            Expr::If(operands) => {
                let holds = self.eval(&operands[0])? != 0;
                self.eval(&operands[if holds { 1 } else { 2 }])
            }
            Expr::Fold(fold, values) => self.fold(*fold, *values),
            Expr::Count(values, set) => {
                let (domain, values) = (self.domain(set)?, self.get(*values));
                self.charge(values.len() * set.len());
                Ok(values
                    .iter()
                    .filter(|&&value| domain.contains(value))
                    .count() as i128)
            }
        }
    }

    fn binary(&self, op: Op, operands: &[Expr; 2]) -> Result<i128, Arithmetic> {
        match (op, self.eval(&operands[0])?) {
            (Op::And, 0) => Ok(0),
            (Op::Or, 1) => Ok(1),
            (_, left) => op.apply(left, self.eval(&operands[1])?),
        }
    }

    /// Where an item is in its column.
    pub(crate) fn place(&self, item: &Subscript) -> Result<usize, Arithmetic> {
        let column = item.loops[0].0;
        let mut place = self.start(Values {
            column,
            ..item.values
        });
        for (column, number) in &item.loops {
            let offset = usize::try_from(self.eval(number)?)
                .ok()
                .and_then(|it| it.checked_sub(1));
            let (lengths, mut ends) = (&self.columns[*column], self.ends.borrow_mut());
            let ends = ends.entry(*column).or_default();
            for &length in &lengths[ends.len()..] {
                ends.push(ends.last().unwrap_or(&0) + length as usize);
            }
            // A loop that is still going has no length yet.
            let fits = |&offset: &usize| match lengths.get(place) {
                Some(&length) => offset < length as usize,
                None => place == lengths.len(),
            };
            let offset = offset.filter(fits).ok_or(NO_ITEM)?;
            place = offset.saturating_add(place.checked_sub(1).map_or(0, |it| ends[it]));
        }
        let is_there = place < self.columns[item.values.column].len();
        is_there.then_some(place).ok_or(NO_ITEM)
    }

    fn sum(&self, sum: &Sum) -> i128 {
        let [so_far, serial] = sum.slots.map(|slot| self.variables[slot].get());
        if serial == self.frames[sum.depth].serial as i128 {
            so_far
        } else {
            0
        }
    }

    /// Adds the term whose last field has just got its value.
    pub(crate) fn add_term(&self, sum: &Sum) -> Result<(), Arithmetic> {
        let [so_far, serial] = sum.slots.map(|slot| &self.variables[slot]);
        so_far.set(Op::Add.apply(self.sum(sum), self.eval(&sum.term)?)?);
        serial.set(self.frames[sum.depth].serial as i128);
        Ok(())
    }

    /// Whether `holds` is true for every binding of the indices. If not, they keep the binding that fails.
    pub(crate) fn for_all(
        &self,
        indices: &[Index],
        holds: &mut dyn FnMut() -> Result<bool, Arithmetic>,
    ) -> Result<bool, Arithmetic> {
        let Some((index, others)) = indices.split_first() else {
            return holds();
        };
        let domain = self.domain(&index.set)?;
        for value in (0..domain.count()).filter_map(|it| domain.nth_once(it)) {
            self.variables[index.slot].set(value);
            self.charge(1);
            if !self.has_steps() || !self.for_all(others, holds)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn fold(&self, fold: Fold, values: Values) -> Result<i128, Arithmetic> {
        let all = self.get(values);
        let (combine, empty): (fn(i128, i128) -> i128, _) = match fold {
            Fold::Len => return Ok(all.len() as i128),
            Fold::Sum => (|sum, value| sum + value, Some(0)),
            Fold::Min => (i128::min, None),
            Fold::Max => (i128::max, None),
            Fold::Gcd => (|divisor, value| gcd(divisor, value).abs(), Some(0)),
        };
        let (of, serial) = ((fold, values), self.frames[values.depth].serial);
        let mut folds = self.folds.borrow_mut();
        let known = folds.iter().position(|known| known.of == of);
        let known = known.map(|place| folds.swap_remove(place));
        let known = known.filter(|known| known.serial == serial);
        let (done, so_far) = known.map_or((0, empty), |known| (known.length, known.result));
        self.charge(all.len() - done + folds.len());
        let result = so_far
            .into_iter()
            .chain(all[done..].iter().copied())
            .reduce(combine);
        folds.push(Folded {
            of,
            serial,
            length: all.len(),
            result,
        });
        result.ok_or("takes the least or greatest of no values")
    }

    pub(crate) fn domain(&self, set: &Set) -> Result<Domain, Arithmetic> {
        let mut domain = Domain::default();
        self.fill(&mut domain, set).map(|()| domain)
    }

    /// Does what [`WalkState::domain`] does, without allocating.
    pub(crate) fn fill(&self, domain: &mut Domain, set: &Set) -> Result<(), Arithmetic> {
        domain.spans.clear();
        for part in set {
            let low = self.eval(&part.low)?;
            let high = part.high.as_ref().map_or(Ok(low), |high| self.eval(high))?;
            if low > high {
                continue;
            }
            let (low, high) = (within_64_bits(low)?, within_64_bits(high)?);
            if part.only_primes {
                self.charge(PRIME_STEPS);
                domain.add_primes(low, high);
            } else {
                domain.add(low, high, part.step);
            }
        }
        Ok(())
    }

    /// Whether a rule holds. `distinct` and `simple` are checked as their values come instead.
    pub(crate) fn meets(&self, rule: &RuleKind) -> Result<bool, Arithmetic> {
        Ok(match rule {
            RuleKind::Holds(condition) => self.eval(condition)? != 0,
            RuleKind::All(indices, condition) => {
                self.for_all(indices, &mut || Ok(self.eval(condition)? != 0))?
            }
            RuleKind::Distinct(_) | RuleKind::Simple(_) => true,
            RuleKind::Balanced(word, brackets) => {
                let word = self.last_word(*word);
                self.charge(word.len());
                brackets.left_open(word) == Some(0)
            }
            RuleKind::Sorted { values, descending } => {
                let values = self.get(*values).iter();
                self.charge(values.len());
                if *descending {
                    values.rev().is_sorted()
                } else {
                    values.is_sorted()
                }
            }
            RuleKind::Once(values, set) => {
                let (domain, mut found) = (self.domain(set)?, self.get(*values).to_vec());
                self.charge(found.len() * set.len());
                found.retain(|&value| domain.contains(value));
                found.sort_unstable();
                domain.members(found.len()) == Some(found)
            }
            RuleKind::Connected {
                ends,
                vertices,
                tree,
            } => {
                let (vertices, [from, to]) =
                    (self.domain(vertices)?, ends.map(|end| self.get(end)));
                self.charge(from.len());
                let mut parts = Components::default();
                let edges = from.iter().zip(to);
                let joins = edges.filter(|&(&from, &to)| parts.join(from, to)).count();
                from.iter().chain(to).all(|&end| vertices.contains(end))
                    && vertices.members(joins + 1).is_some()
                    && (!tree || joins == from.len())
            }
        })
    }
}

pub(crate) fn within_64_bits(value: i128) -> Result<i128, Arithmetic> {
    let fits = (i128::from(i64::MIN)..=i128::from(u64::MAX)).contains(&value);
    fits.then_some(value)
        .ok_or("gives a bound that does not fit 64 bits")
}

/// Union-find. The least vertex of a component stands for it.
#[derive(Default)]
pub(crate) struct Components {
    parents: HashMap<i128, i128, foldhash::fast::FixedState>,
}

impl Components {
    pub(crate) fn find(&mut self, mut vertex: i128) -> i128 {
        while let Some(&parent) = self.parents.get(&vertex) {
            let Some(&grandparent) = self.parents.get(&parent) else {
                return parent;
            };
            self.parents.insert(vertex, grandparent);
            vertex = grandparent;
        }
        vertex
    }

    /// Joins two vertices' components, and returns whether those were apart until now.
    pub(crate) fn join(&mut self, first: i128, second: i128) -> bool {
        let (first, second) = (self.find(first), self.find(second));
        first != second
            && self
                .parents
                .insert(first.max(second), first.min(second))
                .is_none()
    }
}
