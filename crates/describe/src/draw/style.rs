//! Ways to draw a column's values. ValueRange drawn uniformly from the whole range would almost never
//! tie, sit on a bound, or all be the same.

use super::special::Peak;
use crate::language::expr::Id;
use crate::rng::Rng;
use crate::walk::domain::{Domain, below};

/// A limit that lies beyond every domain.
pub(crate) const NO_LIMIT: i128 = 1 << 66;

/// A prime, so that its multiples visit every remainder of a smaller number.
const SWEEP_STRIDE: i128 = 2_654_435_761;

/// What kind of case to draw.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub sizes: Magnitude,
    pub values: ValueRange,
}

impl From<Magnitude> for Recipe {
    fn from(sizes: Magnitude) -> Self {
        let values = ValueRange::Any;
        Self { sizes, values }
    }
}

/// Which numbers to draw, apart from the counts. The rules may force others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueRange {
    Any,
    /// Those within this distance of the legal value that is nearest to zero.
    Within(i128),
    /// Each number is the greatest of this kind that its bounds allow.
    Peak(Peak),
}

/// How large the sizes of a case are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Magnitude {
    /// Each size is one of its three least values.
    Tiny,
    Small,
    /// Small, and for a shape as long as can be with fewer numbers than this.
    Under(usize),
    Medium,
    /// Sizes up to a few thousand: past the usual limits on recursion, and still quick.
    Ample,
    /// Some sizes are at their limits, as far as that is quick to make and to run.
    Large,
    /// As large as the aim says, as far as the rules and the limit on an input allow.
    Aimed(Aim),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aim {
    /// The sizes that go to their limits. The others are as small as can be.
    pub(crate) sizes: Sizes,
    /// The greatest value that any count may have.
    pub(crate) most: i128,
    /// The pattern of the values. Without one, each column gets a random style.
    pub(crate) pattern: Option<PlainPattern>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sizes {
    All,
    Only(Id),
    AllBut(Id),
}

impl Aim {
    /// Every size at its limit.
    pub const MAX: Self = Self {
        sizes: Sizes::All,
        most: NO_LIMIT,
        pattern: None,
    };

    pub fn with_any_values(self) -> Self {
        Self {
            pattern: None,
            ..self
        }
    }
}

/// A pattern that does not cut loops into parts, and that fills every field in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlainPattern {
    Greatest,
    Uniform,
    Rising,
    Bounds,
    Falling,
    Least,
}

/// The patterns for cases at the limits, with the likeliest to break a program first.
pub(crate) const PLAIN_PATTERNS: [PlainPattern; 6] = {
    use PlainPattern::*;
    [Greatest, Uniform, Rising, Bounds, Falling, Least]
};

/// How the values of one column are drawn in one attempt.
#[derive(Clone, Copy)]
pub(crate) enum Style {
    Uniform,
    /// Within this distance of the value nearest to zero.
    Near(i128),
    /// A value whose number of digits is drawn uniformly.
    AnyMagnitude,
    /// On a bound, or next to one.
    Bounds,
    /// The greatest value that is at most this far above the least.
    Top(i128),
    /// The greatest value up to this one, or failing that the least.
    AtMost(i128),
    /// The value nearest to zero, except in this percentage of draws.
    Sparse(usize),
    /// One of the column's first few values.
    Ties(usize),
    /// The previous value plus up to this much, which may be negative.
    Drift(i128),
    Peak(Peak),

    /// A size: up to this many steps above the least.
    Reach(i128),
    /// The value at this place in a scrambled order of all values.
    Sweep(i128),
}

impl Style {
    pub(crate) fn of_value(rng: &mut Rng, magnitude: Magnitude) -> Self {
        let small_first = if magnitude == Magnitude::Tiny { 40 } else { 15 };
        if rng.chance(small_first) {
            return Self::Near(rng.pick(&[1, 2, 3, 5, 10, 30]));
        }
        match rng.below(20) {
            0..7 => Self::Uniform,
            7..9 => Self::AnyMagnitude,
            9..12 => Self::Bounds,
            12 => Self::Top(NO_LIMIT),
            13..15 => Self::Sparse(rng.pick(&[5, 25, 50])),
            15..18 => Self::Ties(rng.within(1..=4)),
            _ => Self::Drift(rng.pick(&[-3, -1, 1, 3])),
        }
    }

    pub(crate) fn of_size(rng: &mut Rng, magnitude: Magnitude, top: i128) -> Self {
        match magnitude {
            Magnitude::Tiny => Self::Reach(2),
            Magnitude::Small | Magnitude::Under(_) => Self::Reach(rng.pick(&[3, 5, 9])),
            Magnitude::Medium => Self::Reach(rng.pick(&[5, 20, 60])),
            Magnitude::Ample => Self::Reach(rng.pick(&[200, 1000, 5000])),
            Magnitude::Large if rng.chance(60) => Self::Reach(top.min(1 << rng.below(20))),
            Magnitude::Large | Magnitude::Aimed(_) => Self::Top(top),
        }
    }

    /// Like [`Style::draw`], but rounds the value to a multiple of `grain` where the domain allows.
    pub(crate) fn draw_round(
        self,
        grain: i128,
        rng: &mut Rng,
        domain: &Domain,
        earlier: &[i128],
    ) -> i128 {
        let style = match self {
            Self::Near(distance) => Self::Near((distance + 1) * grain),
            other => other,
        };
        domain.snap(style.draw(rng, domain, earlier) / grain * grain)
    }

    /// A value of the domain, given the column's `earlier` ones.
    pub(crate) fn draw(self, rng: &mut Rng, domain: &Domain, earlier: &[i128]) -> i128 {
        let (low, high, simplest) = (domain.low(), domain.high(), domain.snap(0));
        let near = |rng: &mut Rng, distance: i128| {
            let (low, high) = (low.max(simplest - distance), high.min(simplest + distance));
            domain.snap(low + below(rng, high - low + 1))
        };
        match self {
            Self::Near(distance) => near(rng, distance),
            Self::AnyMagnitude => {
                let bits = rng.within(0..=(high - low + 1).ilog2() as usize + 1);
                near(rng, 1 << bits)
            }
            Self::Bounds => {
                let span = rng.pick(&domain.spans);
                let inward = if rng.chance(25) { span.step } else { 0 };
                domain.snap(rng.pick(&[span.low + inward, span.high - inward]))
            }
            Self::Top(most) => domain.floor(low + most),
            Self::AtMost(most) => domain.floor(most),
            Self::Peak(peak) => domain.floor(peak.within(low, high)),
            Self::Sweep(place) => domain.ceiling(low + place * SWEEP_STRIDE % (high - low + 1)),

            Self::Sparse(percent) if !rng.chance(percent) => simplest,
            Self::Ties(few) if earlier.len() >= few => domain.snap(earlier[rng.below(few)]),
            Self::Drift(most) if !earlier.is_empty() => domain.snap(
                earlier[earlier.len() - 1]
                    + most.signum() * rng.within(0..=most.unsigned_abs() as usize) as i128,
            ),
            Self::Reach(steps) => {
                let step = domain.spans[0].step;
                let steps = steps.min((high - low) / step);
                domain.ceiling(low + below(rng, steps + 1) * step)
            }
            _ => domain.uniform(rng),
        }
    }
}
