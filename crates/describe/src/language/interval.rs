//! Interval arithmetic: what can be said of a description's values without trying each of them.

use super::expr::{Expr, Fold, Id, Op, Set, Values};
use super::{Block, Column, Description, Item, LoopKind, MOST_VALUES};

/// A least and a greatest value.
pub(crate) type Interval = (i128, i128);

const ANY: Interval = (i128::MIN, i128::MAX);

impl Description {
    /// For each column, an interval that holds all its values in every input.
    pub(crate) fn intervals(&self) -> Vec<Interval> {
        self.analyse(None, Vec::new()).0.columns
    }

    /// The greatest value that the column can have in an input of at most `numbers` numbers.
    pub(crate) fn greatest_within(&self, column: Id, numbers: usize) -> i128 {
        self.greatest(column, |_, fewest| fewest > numbers as i128)
    }

    /// The greatest value that the column can have while the term can still be at most `most`.
    pub(crate) fn greatest_in_term(&self, column: Id, term: &Expr, most: i128) -> i128 {
        self.greatest(column, |analysis, _| analysis.eval(term).0 > most)
    }

    fn greatest(&self, column: Id, is_too_large: impl Fn(&Analysis<'_>, i128) -> bool) -> i128 {
        let (mut possible, mut too_large) = (-(1 << 65), 1 << 65);
        while too_large - possible > 1 {
            let least = (possible + too_large) / 2;
            let (analysis, numbers) = self.analyse(Some((column, least)), Vec::new());
            match is_too_large(&analysis, numbers) {
                true => too_large = least,
                false => possible = least,
            }
        }
        possible
    }

    /// Each column's interval, and the most values in an input, if each size is the greatest that
    /// its bounds allow up to its entry in `tops`.
    pub(crate) fn with_sizes(&self, tops: &[i128]) -> (Vec<Interval>, i128) {
        let top = |(column, &top): (&Column, _)| column.size.map(|_| top);
        let tops = self.columns.iter().zip(tops).map(top).collect();
        let columns = self.analyse(None, tops).0.columns;
        let values = most_values(&self.root.items, &columns);
        (columns, values)
    }

    /// The intervals, and the fewest numbers that an input may have.
    fn analyse(&self, given: Option<(Id, i128)>, tops: Vec<Option<i128>>) -> (Analysis<'_>, i128) {
        let mut analysis = Analysis {
            description: self,
            given,
            tops,
            columns: vec![ANY; self.columns.len()],
            variables: vec![ANY; self.variables.len()],
        };
        let numbers = analysis.fewest_numbers(&self.root.items);
        (analysis, numbers)
    }
}

struct Analysis<'a> {
    description: &'a Description,
    /// A column that is assumed to hold a value of at least this much. Only that value's repetition
    /// is analysed.
    given: Option<(Id, i128)>,
    /// For each size that is fixed at its greatest value, the cap on that value.
    tops: Vec<Option<i128>>,
    columns: Vec<Interval>,
    /// Each variable's interval, which is [`ANY`] if a statement changes the variable.
    variables: Vec<Interval>,
}

impl Analysis<'_> {
    fn fewest_numbers(&mut self, items: &[Item]) -> i128 {
        let (description, given) = (self.description, self.given);
        let words = |column: Id| i128::from(!description.columns[column].is_joined);
        let holds_given = |block: &Block| given.is_some_and(|it| block.columns.contains(&it.0));
        let each = items.iter().map(|item| match item {
            Item::Value(column, set) => {
                self.declare(*column, set);
                words(*column)
            }
            Item::Loop(of) => {
                let length = self.declare(of.column, &of.lengths).0.max(0);
                let body = self.fewest_numbers(&of.body.items);
                match of.kind {
                    LoopKind::Word => length.min(words(of.column)),
                    _ if holds_given(&of.body) => body,
                    _ => length.saturating_mul(body),
                }
            }
            Item::Either(column, branches) => {
                self.columns[*column] = (0, branches.len() as i128 - 1);
                let is_known = branches.iter().any(holds_given);
                let taken = branches.iter().filter(|it| !is_known || holds_given(it));
                taken
                    .map(|it| self.fewest_numbers(&it.items))
                    .min()
                    .unwrap_or(0)
            }
            Item::Assign { slot, value, .. } if !description.variables[*slot] => {
                self.variables[*slot] = self.eval(value);
                0
            }
            Item::Check(_) | Item::Assign { .. } | Item::EndLine => 0,
        });
        each.fold(0, i128::saturating_add)
    }

    fn declare(&mut self, column: Id, set: &Set) -> Interval {
        let parts = set.iter().map(|part| {
            let low = self.eval(&part.low);
            let high = self.eval(part.high.as_ref().unwrap_or(&part.low)).1;
            // The steps need not land on the upper bound.
            let beyond = high.checked_sub(low.0).filter(|_| low.0 == low.1);
            (
                low.0,
                high - beyond.map_or(0, |span| span.max(0) % part.step),
            )
        });
        let (mut low, mut high) = parts.reduce(hull).unwrap_or(ANY);
        if let Some(&Some(top)) = self.tops.get(column) {
            high = high.min(top).max(low);
            low = high;
        }
        if let Some((_, least)) = self.given.filter(|it| it.0 == column) {
            low = low.max(least);
        }
        self.columns[column] = (low, high.max(low));
        self.columns[column]
    }

    /// How many of the values there can be in this block, which is `depth` blocks deep.
    fn most_of(&self, values: Values, block: &Block, depth: usize) -> i128 {
        let holds = |block: &&Block| block.columns.contains(&values.column);
        let inner = block.items.iter().find_map(|item| match item {
            // The given repetition says nothing of the lengths in the others.
            Item::Loop(of) if holds(&&of.body) && depth >= values.depth => match self.given {
                Some(_) => Some((i128::MAX, &of.body)),
                None => Some((self.columns[of.column].1.max(0), &of.body)),
            },
            Item::Loop(of) => Some(&of.body).filter(holds).map(|it| (1, it)),
            Item::Either(_, branches) => branches.iter().find(holds).map(|it| (1, it)),
            _ => None,
        });
        let count = |(times, block): (i128, _)| {
            times.saturating_mul(self.most_of(values, block, depth + 1))
        };
        inner.map_or(1, count).min(MOST_VALUES as i128)
    }

    fn eval(&self, expr: &Expr) -> Interval {
        match expr {
            Expr::Number(number) => (*number, *number),
            Expr::Last(column) => self.columns[*column],
            Expr::Index { column, .. } => (1, self.columns[*column].1.max(1)),
            Expr::Binary(op, both) => apply(*op, self.eval(&both[0]), self.eval(&both[1])),
            Expr::If(operands) => hull(self.eval(&operands[1]), self.eval(&operands[2])),
            Expr::Fold(Fold::Len, values) | Expr::Count(values, _) => {
                (0, self.most_of(*values, &self.description.root, 0))
            }
            Expr::IsAtEnd(_) => (0, 1),
            Expr::Variable { slot, .. } => self.variables[*slot],
            // These read other repetitions than the given one, so nothing is known of them.
            Expr::Fold(..) | Expr::Item(_) | Expr::Sum(_) if self.given.is_some() => ANY,
            Expr::Fold(Fold::Sum, values) => apply(
                Op::Multiply,
                self.columns[values.column],
                (0, MOST_VALUES as i128),
            ),
            Expr::Fold(Fold::Gcd, values) => apply(Op::Gcd, self.columns[values.column], (0, 0)),
            Expr::Sum(sum) => apply(Op::Multiply, self.eval(&sum.term), (0, MOST_VALUES as i128)),
            Expr::Item(item) => self.columns[item.values.column],
            Expr::Fold(_, values) => self.columns[values.column],
        }
    }
}

fn most_values(items: &[Item], columns: &[Interval]) -> i128 {
    let each = items.iter().map(|item| match item {
        Item::Value(..) => 1,
        // A count that comes from a running variable has no useful bound, so its loop is left out.
        Item::Loop(of)
            if of.lengths[0].low.has(Expr::is_variable)
                && columns[of.column].1 > u64::MAX.into() =>
        {
            1
        }
        Item::Loop(of) => {
            let body = most_values(&of.body.items, columns);
            (columns[of.column].1.max(0).saturating_mul(body)).saturating_add(1)
        }
        Item::Either(_, branches) => {
            let each = branches.iter().map(|it| most_values(&it.items, columns));
            each.max().unwrap_or(0).saturating_add(1)
        }
        Item::Check(_) | Item::Assign { .. } | Item::EndLine => 0,
    });
    each.fold(0, i128::saturating_add)
}

fn hull(a: Interval, b: Interval) -> Interval {
    (a.0.min(b.0), a.1.max(b.1))
}

/// The interval of `left op right`. Saturating is safe, since a calculation that overflows makes
/// its input illegal.
fn apply(op: Op, left: Interval, right: Interval) -> Interval {
    let power = |base: i128, exponent: i128| base.saturating_pow(exponent.min(200) as u32);
    let monotone: fn(i128, i128) -> i128 = match op {
        Op::Add => i128::saturating_add,
        Op::Subtract => i128::saturating_sub,
        Op::Multiply => i128::saturating_mul,
        Op::Min => i128::min,
        Op::Max => i128::max,
        Op::Divide if right.0 >= 1 => i128::div_euclid,
        Op::Power if left.0 >= 1 && right.0 >= 0 => power,
        Op::Divide | Op::Power => return ANY,
        Op::Gcd => {
            let (low, high) = hull(left, right);
            return (0, high.max(low.saturating_neg()));
        }
        // Remainders, distances and conditions are never negative.
        _ => return (0, i128::MAX),
    };
    let corners = [left.0, left.1].map(|a| (monotone(a, right.0), monotone(a, right.1)));
    let ordered = |(a, b): Interval| (a.min(b), a.max(b));
    hull(ordered(corners[0]), ordered(corners[1]))
}
