//! Finds how large a size can be in an input of few numbers, without trying each of its values.
//!
//! It is interval arithmetic: each field stands for the range that it may lie in.

use super::expr::{Expr, Fold, Op, Set};
use super::{Description, Id, Item, LoopKind};

/// A least and a greatest value.
type Interval = (i128, i128);

const ANY: Interval = (i128::MIN, i128::MAX);

impl Description {
    /// No input of at most `numbers` numbers has a greater value in the column.
    pub(super) fn greatest_within(&self, column: Id, numbers: usize) -> i128 {
        let (mut possible, mut too_large) = (-(1 << 65), 1 << 65);
        while too_large - possible > 1 {
            let least = (possible + too_large) / 2;
            let mut analysis = Analysis {
                column,
                least,
                fields: vec![ANY; self.columns.len()],
            };
            match analysis.fewest_numbers(&self.root.items) > numbers as i128 {
                true => too_large = least,
                false => possible = least,
            }
        }
        possible
    }
}

/// Looks at the inputs in which some value of `column` is `least` or more.
struct Analysis {
    column: Id,
    least: i128,
    fields: Vec<Interval>,
}

impl Analysis {
    fn fewest_numbers(&mut self, items: &[Item]) -> i128 {
        let each = items.iter().map(|item| match item {
            Item::Value(column, set) => {
                self.fields[*column] = self.range(*column, set);
                1
            }
            Item::Loop(of) => {
                let length = self.range(of.column, &of.lengths).0.max(0);
                match of.kind {
                    LoopKind::Word => length.min(1),
                    // Only one of the repetitions need have the large value.
                    _ if of.body.columns.contains(&self.column) => {
                        self.fewest_numbers(&of.body.items)
                    }
                    _ => length.saturating_mul(self.fewest_numbers(&of.body.items)),
                }
            }
            Item::Either(_, branches) => {
                match branches.iter().find(|it| it.columns.contains(&self.column)) {
                    Some(branch) => self.fewest_numbers(&branch.items),
                    None => (branches
                        .iter()
                        .map(|it| self.fewest_numbers(&it.items))
                        .min())
                    .unwrap_or(0),
                }
            }
            Item::Check(_) | Item::EndLine => 0,
        });
        each.fold(0, i128::saturating_add)
    }

    fn range(&self, column: Id, set: &Set) -> Interval {
        let parts = set.iter().map(|part| {
            (
                self.eval(&part.low).0,
                self.eval(part.high.as_ref().unwrap_or(&part.low)).1,
            )
        });
        let (low, high) = parts.reduce(hull).unwrap_or(ANY);
        let low = if column == self.column {
            low.max(self.least)
        } else {
            low
        };
        (low, high.max(low))
    }

    fn eval(&self, expr: &Expr) -> Interval {
        match expr {
            Expr::Number(number) => (*number, *number),
            Expr::Last(column) => self.fields[*column],
            Expr::Index { .. } => (1, i128::MAX),
            Expr::Binary(op, both) => apply(*op, self.eval(&both[0]), self.eval(&both[1])),
            Expr::If(operands) => hull(self.eval(&operands[1]), self.eval(&operands[2])),
            Expr::Fold(Fold::Len, _) | Expr::Count(..) => (0, i128::MAX),
            Expr::Fold(..) => ANY,
        }
    }
}

fn hull(a: Interval, b: Interval) -> Interval {
    (a.0.min(b.0), a.1.max(b.1))
}

/// Saturating is safe, since a calculation that overflows makes its input illegal.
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
        // Remainders, distances and conditions.
        _ => return (0, i128::MAX),
    };
    let corners = [left.0, left.1].map(|a| (monotone(a, right.0), monotone(a, right.1)));
    let ordered = |(a, b): Interval| (a.min(b), a.max(b));
    hull(ordered(corners[0]), ordered(corners[1]))
}
