//! Expressions and sets of values, as the description states them.

use std::sync::Arc;

/// The number of a column. Columns are numbered in the order of the description.
pub(crate) type Id = usize;

/// A column, and the position of one of its values.
pub type Place = (Id, usize);

/// What is wrong with a calculation, worded to follow "an expression".
pub(crate) type Arithmetic = &'static str;

const OVERFLOW: Arithmetic = "overflows 128 bits";
/// The error for a subscript that is out of range. It makes the enclosing comparison false.
pub(crate) const NO_ITEM: Arithmetic = "names an item that is not there";

/// The values of a column since the block at `depth` last began.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Values {
    pub(crate) column: Id,
    pub(crate) depth: usize,
}

/// An integer, or a condition, which counts as 0 or 1.
#[derive(Clone)]
pub(crate) enum Expr {
    Number(i128),
    /// The value that a column got last.
    Last(Id),
    /// Which repetition of the loop at `depth` this is, from 1. `column` is the loop's.
    Index {
        column: Id,
        depth: usize,
    },
    Binary(Op, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Fold(Fold, Values),
    Count(Values, Set),
    Item(Box<Subscript>),
    /// Whether this is the first or the last repetition of the loop at this depth.
    IsAtEnd(usize),
    Variable {
        slot: usize,
        depends_on: Vec<Id>,
    },
    Sum(Arc<Sum>),
}

/// One of a field's values, as in `cell[r][c]`.
#[derive(Clone)]
pub(crate) struct Subscript {
    pub(crate) values: Values,
    /// For each loop from the outermost in: its column, and the number of a repetition, from 1.
    pub(crate) loops: Vec<(Id, Expr)>,
}

/// The sum of a term over the repetitions since the block at `depth` last began.
pub(crate) struct Sum {
    pub(crate) term: Expr,
    pub(crate) depth: usize,
    /// The variables that hold the sum so far, and the serial of the frame that the sum belongs to.
    pub(crate) slots: [usize; 2],
    /// The term's innermost fields in the order of the text, with their bounds.
    pub(crate) fields: Vec<(Id, Set)>,
}

/// A name that `all` binds to each value of a set in turn.
pub(crate) struct Index {
    pub(crate) name: String,
    pub(crate) slot: usize,
    pub(crate) set: Set,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    /// The absolute value of the difference.
    Distance,
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    And,
    Or,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fold {
    Len,
    Sum,
    Min,
    Max,
    Gcd,
}

/// A union of ranges.
pub(crate) type Set = Vec<Part>;

#[derive(Clone)]
pub(crate) struct Part {
    pub(crate) low: Expr,
    /// The upper end, or `None` if the part is a single value.
    pub(crate) high: Option<Expr>,
    pub(crate) step: i128,
    pub(crate) only_primes: bool,
}

impl Part {
    pub(crate) fn between(low: usize, high: usize) -> Self {
        let [low, high] = [low, high].map(|end| Expr::Number(end as i128));
        Self {
            low,
            high: Some(high),
            step: 1,
            only_primes: false,
        }
    }

    pub(crate) fn mentions(&self, found: &mut Vec<Id>) {
        self.low.mentions(found);
        self.high.iter().for_each(|high| high.mentions(found));
    }
}

impl Op {
    pub(crate) fn apply(self, left: i128, right: i128) -> Result<i128, Arithmetic> {
        let result = match self {
            Self::Divide | Self::Remainder if right <= 0 => {
                return Err("divides by zero or by a negative number");
            }
            Self::Power if right < 0 => return Err("has a negative exponent"),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            // A 128-bit division is slow, and nearly all operands fit 64 bits.
            Self::Divide
                if let (Ok(left), Ok(right)) = (u64::try_from(left), u64::try_from(right)) =>
            {
                Some((left / right).into())
            }
            Self::Divide => left.checked_div_euclid(right),
            Self::Remainder => left.checked_rem_euclid(right),
            Self::Power => u32::try_from(right)
                .ok()
                .and_then(|exponent| left.checked_pow(exponent)),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Gcd => gcd(left, right).checked_abs(),
            Self::Distance => left.checked_sub(right).and_then(i128::checked_abs),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::Equal => Some((left == right).into()),
            Self::Unequal => Some((left != right).into()),
            Self::AtLeast => Some((left >= right).into()),
            Self::Greater => Some((left > right).into()),
            Self::And => Some(left & right),
            Self::Or => Some(left | right),
        };
        result.ok_or(OVERFLOW)
    }

    pub(crate) fn is_comparison(self) -> bool {
        self == Self::Unequal || self.solutions(0).is_some()
    }

    /// The range of the values `x` for which `x op limit` holds, if the operator makes it one.
    pub(crate) fn solutions(self, limit: i128) -> Option<(i128, i128)> {
        // This is far beyond any value, yet safe to calculate with.
        const FAR: i128 = 1 << 100;
        let limit = limit.clamp(-FAR / 2, FAR / 2);
        match self {
            Self::Less => Some((-FAR, limit - 1)),
            Self::AtMost => Some((-FAR, limit)),
            Self::Equal => Some((limit, limit)),
            Self::AtLeast => Some((limit, FAR)),
            Self::Greater => Some((limit + 1, FAR)),
            _ => None,
        }
    }

    fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            other => other,
        }
    }
}

/// The greatest common divisor, with either sign.
pub(crate) fn gcd(mut left: i128, mut right: i128) -> i128 {
    while right != 0 {
        (left, right) = (right, left.wrapping_rem(right));
    }
    left
}

impl Expr {
    pub(crate) fn binary(op: Op, left: Self, right: Self) -> Result<Self, Arithmetic> {
        match (&left, &right) {
            (Self::Number(left), Self::Number(right)) => op.apply(*left, *right).map(Self::Number),
            _ => Ok(Self::Binary(op, Box::new([left, right]))),
        }
    }

    /// Visits the expression and all its parts, except for the term of a sum.
    pub(crate) fn visit(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        match self {
            Self::Binary(_, operands) => operands.iter().for_each(|each| each.visit(visit)),
            Self::If(operands) => operands.iter().for_each(|each| each.visit(visit)),
            Self::Item(item) => item.loops.iter().for_each(|each| each.1.visit(visit)),
            Self::Count(_, set) => {
                let ends = set.iter().flat_map(|it| [Some(&it.low), it.high.as_ref()]);
                ends.flatten().for_each(|end| end.visit(visit));
            }
            _ => {}
        }
    }

    pub(crate) fn has(&self, is_wanted: impl Fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        self.visit(&mut |part| is_found |= is_wanted(part));
        is_found
    }

    pub(crate) fn is_variable(&self) -> bool {
        matches!(self, Self::Variable { .. })
    }

    /// Adds the columns on which the value depends.
    pub(crate) fn mentions(&self, found: &mut Vec<Id>) {
        self.visit(&mut |part| match part {
            Self::Last(column) | Self::Index { column, .. } => found.push(*column),
            Self::Fold(_, values) | Self::Count(values, _) => found.push(values.column),
            Self::Item(item) => found.push(item.values.column),
            Self::Variable { depends_on, .. } => found.extend(depends_on),
            Self::Sum(sum) => sum.term.mentions(found),
            Self::Number(_) | Self::Binary(..) | Self::If(_) | Self::IsAtEnd(_) => {}
        });
    }

    /// The two sides of a comparison, with a sum or a count on the left if there is one.
    pub(crate) fn comparison(&self) -> Option<(&Self, Op, &Self)> {
        let Self::Binary(op, operands) = self else {
            return None;
        };
        op.solutions(0)?;
        match &**operands {
            [
                left @ (Self::Count(..) | Self::Fold(Fold::Sum, _) | Self::Sum(_)),
                right,
            ] => Some((left, *op, right)),
            [left, right] => Some((right, op.mirrored(), left)),
        }
    }
}
