//! Moves one value of a case, a step in each round, toward a point where something changes.

use crate::case::Case;
use crate::input::description::vary::{Place, Value};

use super::observe::{Observation, Site};

/// A secant that has not arrived by then is not on a smooth slope.
const MOST_SECANTS: u32 = 10;

pub(super) struct Probe {
    /// In the form that the editor takes.
    pub(super) base: Case,
    pub(super) place: Place,
    /// The value that is tried next.
    pub(super) value: i128,
    goal: Goal,
}

enum Goal {
    /// Two neighbouring values with different answers, which is where rounding goes wrong. It
    /// begins with the answer at the `other` value, and then bisects.
    Start {
        other: i128,
        answer: u64,
    },
    Boundary {
        other: i128,
        own: i128,
        answer: u64,
    },
    /// The value at which a comparison's operands meet, given their distance at the last one.
    Meeting {
        site: Site,
        last: (i128, f64),
        steps: u32,
    },
    Done,
}

impl Probe {
    pub(super) fn for_boundary(base: Case, value: Value, answer: u64) -> Self {
        let other = value.now;
        Self {
            base,
            place: value.place,
            value: value.other,
            goal: Goal::Start { other, answer },
        }
    }

    pub(super) fn for_meeting(
        base: Case,
        value: Value,
        step: i128,
        site: Site,
        distance: f64,
    ) -> Self {
        let (last, steps) = ((value.now, distance), 0);
        Self {
            base,
            place: value.place,
            value: value.now.saturating_add(step),
            goal: Goal::Meeting { site, last, steps },
        }
    }

    /// The next step, given what was seen at [`Self::value`].
    pub(super) fn advance(self, seen: &Observation) -> Option<Self> {
        let (tried, found) = (self.value, || Some(seen.answer?.fingerprint));
        let bisect = |own: i128, other: i128, answer| {
            let goal = Goal::Boundary { other, own, answer };
            ((own - other).abs() > 1).then_some((own.midpoint(other), goal))
        };
        let (value, goal) = match self.goal {
            Goal::Start { other, answer } => {
                bisect(tried, other, found().filter(|&it| it != answer)?)?
            }
            // A rule may have moved the value.
            Goal::Boundary { other, own, .. }
                if (tried - own).signum() != (other - tried).signum() =>
            {
                return None;
            }
            Goal::Boundary { other, answer, .. } if found()? == answer => {
                bisect(tried, other, answer)?
            }
            Goal::Boundary { own, answer, .. } => bisect(own, tried, answer)?,
            Goal::Meeting { site, last, steps } => {
                let distance = seen.comparison(site)?.distance;
                (distance != last.1 && steps < MOST_SECANTS).then_some(())?;
                let run = tried - last.0;
                let step = (distance * run as f64 / (last.1 - distance)).round() as i128;
                let (last, steps) = ((tried, distance), steps + 1);
                match step {
                    // One more step takes it to the other side.
                    0 => (tried + run.signum(), Goal::Done),
                    _ => (
                        tried.saturating_add(step),
                        Goal::Meeting { site, last, steps },
                    ),
                }
            }
            Goal::Done => return None,
        };
        Some(Self {
            value,
            goal,
            ..self
        })
    }
}
