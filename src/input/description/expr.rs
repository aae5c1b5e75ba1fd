//! Expressions and sets of values, as the description states them.

/// The number of a column. Columns are numbered in the order of the description.
pub(super) type Id = usize;

/// What is wrong with a calculation, worded to follow "an expression".
pub(super) type Arithmetic = &'static str;

const OVERFLOW: Arithmetic = "overflows 128 bits";

/// The values of a column since the block at `depth` last began.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Values {
    pub(super) column: Id,
    pub(super) depth: usize,
}

/// An integer, or a condition, which counts as 0 or 1.
#[derive(Clone)]
pub(super) enum Expr {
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
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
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
pub(super) enum Fold {
    Len,
    Sum,
    Min,
    Max,
}

/// A union of ranges.
pub(super) type Set = Vec<Part>;

#[derive(Clone)]
pub(super) struct Part {
    pub(super) low: Expr,
    /// `None` for a single value.
    pub(super) high: Option<Expr>,
    pub(super) step: i128,
}

impl Part {
    pub(super) fn between(low: usize, high: usize) -> Self {
        let [low, high] = [low, high].map(|end| Expr::Number(end as i128));
        Self {
            low,
            high: Some(high),
            step: 1,
        }
    }

    pub(super) fn mentions(&self, found: &mut Vec<Id>) {
        self.low.mentions(found);
        self.high.iter().for_each(|high| high.mentions(found));
    }
}

impl Op {
    pub(super) fn apply(self, left: i128, right: i128) -> Result<i128, Arithmetic> {
        let result = match self {
            Self::Divide | Self::Remainder if right <= 0 => {
                return Err("divides by zero or by a negative number");
            }
            Self::Power if right < 0 => return Err("has a negative exponent"),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div_euclid(right),
            Self::Remainder => left.checked_rem_euclid(right),
            Self::Power => u32::try_from(right)
                .ok()
                .and_then(|exponent| left.checked_pow(exponent)),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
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

    /// The range of the values `x` for which `x op limit` holds, if the operator makes it one.
    pub(super) fn solutions(self, limit: i128) -> Option<(i128, i128)> {
        // Far beyond any value, yet safe to calculate with.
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

impl Expr {
    pub(super) fn binary(op: Op, left: Self, right: Self) -> Result<Self, Arithmetic> {
        match (&left, &right) {
            (Self::Number(left), Self::Number(right)) => op.apply(*left, *right).map(Self::Number),
            _ => Ok(Self::Binary(op, Box::new([left, right]))),
        }
    }

    /// Adds the columns on which the value depends.
    pub(super) fn mentions(&self, found: &mut Vec<Id>) {
        match self {
            Self::Number(_) => {}
            Self::Last(column) | Self::Index { column, .. } => found.push(*column),
            Self::Binary(_, operands) => operands.iter().for_each(|each| each.mentions(found)),
            Self::If(operands) => operands.iter().for_each(|each| each.mentions(found)),
            Self::Fold(_, values) => found.push(values.column),
            Self::Count(values, set) => {
                found.push(values.column);
                set.iter().for_each(|part| part.mentions(found));
            }
        }
    }

    /// The two sides of a comparison, with a sum or a count on the left if there is one.
    pub(super) fn comparison(&self) -> Option<(&Self, Op, &Self)> {
        let Self::Binary(op, operands) = self else {
            return None;
        };
        op.solutions(0)?;
        match &**operands {
            [left @ (Self::Count(..) | Self::Fold(Fold::Sum, _)), right] => {
                Some((left, *op, right))
            }
            [left, right] => Some((right, op.mirrored(), left)),
        }
    }
}
