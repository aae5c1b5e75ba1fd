//! Moves one value of a case, a step in each round, toward a point where something changes.

use sharkfuzz_describe::{Editor, Instance, Place, Rng};

use super::observe::{ComparisonSite, Observation};

/// A probe for a meeting tries this many places, with this many steps of the secant method at each.
const MOST_PLACES: u32 = 6;
const MOST_SECANTS: u32 = 8;

pub(super) struct ValueProbe {
    base: Instance,
    place: Place,
    /// The value to try. Once the case is made, it is the nearest legal value, and `made` is that case.
    value: i128,
    made: Instance,
    goal: Goal,
}

enum Goal {
    /// Two neighbouring values with different answers, which is where rounding goes wrong.
    Boundary(Boundary),
    /// Values at which a comparison's operands meet.
    Meeting(Meeting),
    Done,
}

#[derive(Clone, Copy)]
struct Boundary {
    /// `one` is a value with its answer. `other` is a value with another answer, once one is known.
    one: (i128, u64),
    other: Option<i128>,
}

#[derive(Clone, Copy)]
struct Meeting {
    site: ComparisonSite,
    /// The distance in the base, which is the closest case so far.
    best: f64,
    /// The last value, and the distance there.
    last: (i128, f64),
    secants: u32,
    places: u32,
}

impl ValueProbe {
    pub(super) fn for_boundary(
        editor: &Editor<'_>,
        base: Instance,
        answer: u64,
        rng: &mut Rng,
    ) -> Option<Self> {
        let value = editor.any_value(&base, rng)?;
        let (one, other) = ((value.now, answer), None);
        let goal = Goal::Boundary(Boundary { one, other });
        Some(Self::new(base, value.place, value.other, goal))
    }

    pub(super) fn for_meeting(
        editor: &Editor<'_>,
        base: Instance,
        site: ComparisonSite,
        distance: f64,
        rng: &mut Rng,
    ) -> Option<Self> {
        let meeting = Meeting {
            site,
            best: distance,
            last: (0, 0.0),
            secants: 0,
            places: 0,
        };
        meeting.at_any_place(editor, base, rng)
    }

    fn new(base: Instance, place: Place, value: i128, goal: Goal) -> Self {
        let made = base.clone();
        Self {
            base,
            place,
            value,
            made,
            goal,
        }
    }

    pub(super) fn make(&mut self, editor: &Editor<'_>, rng: &mut Rng) -> Option<Instance> {
        (self.made, self.value) = editor.with_value(&self.base, self.place, self.value, rng)?;
        Some(self.made.clone())
    }

    /// The next step, given what was seen of the case that the probe last made.
    pub(super) fn advance(
        mut self,
        editor: &Editor<'_>,
        seen: &Observation,
        rng: &mut Rng,
    ) -> Option<Self> {
        let tried = self.value;
        (self.value, self.goal) = match self.goal {
            Goal::Boundary(boundary) => boundary.bisect(tried, seen.answer?.fingerprint)?,
            Goal::Meeting(mut meeting) => {
                let distance = seen.comparison(meeting.site).map(|it| it.distance);
                if let Some(closer) = distance.filter(|it| it.abs() < meeting.best.abs()) {
                    (self.base, meeting.best) = (self.made.clone(), closer);
                }
                match distance.and_then(|it| meeting.secant(tried, it)) {
                    Some(step) => step,
                    None => return meeting.at_any_place(editor, self.base, rng),
                }
            }
            Goal::Done => return None,
        };
        Some(self)
    }
}

impl Boundary {
    fn bisect(self, tried: i128, answer: u64) -> Option<(i128, Goal)> {
        let (one, is_alike) = (self.one.0, answer == self.one.1);
        let (one, other) = match self.other {
            // The random value may have any magnitude, so the boundary is sought next to it.
            None if !is_alike => ((tried, answer), one),
            None => return None,
            // A rule of the description has moved the value out of the range, so the bisection ends.
            Some(other) if (tried - one).signum() != (other - tried).signum() => return None,
            Some(other) if is_alike => ((tried, answer), other),
            Some(_) => (self.one, tried),
        };
        let goal = Goal::Boundary(Self {
            one,
            other: Some(other),
        });
        ((one.0 - other).abs() > 1).then_some((one.0.midpoint(other), goal))
    }
}

impl Meeting {
    /// Goes on at another random place, since one value alone may not reach the goal, as with the parts
    /// of a date.
    fn at_any_place(
        self,
        editor: &Editor<'_>,
        base: Instance,
        rng: &mut Rng,
    ) -> Option<ValueProbe> {
        let most_places = if self.best == 0.0 { 1 } else { MOST_PLACES };
        let value = editor
            .any_value(&base, rng)
            .filter(|_| self.places < most_places)?;
        // If the value is itself an operand, one step of the whole distance arrives.
        let step = rng.pick(&[1, 1, self.best.abs().max(1.0) as i128]) * rng.pick(&[-1, 1]);
        let goal = Goal::Meeting(Self {
            last: (value.now, self.best),
            secants: 0,
            places: self.places + 1,
            ..self
        });
        let next = value.now.saturating_add(step);
        Some(ValueProbe::new(base, value.place, next, goal))
    }

    /// The next value by the secant method, or `None` if this place gets no closer.
    fn secant(self, tried: i128, distance: f64) -> Option<(i128, Goal)> {
        let (run, rise) = (tried - self.last.0, self.last.1 - distance);
        if distance == 0.0 && rise != 0.0 {
            // The operands have met, and one more step takes the comparison to its other side.
            return Some((tried + run.signum(), Goal::Done));
        }
        let step = (distance * run as f64 / rise).round() as i128;
        let goal = Goal::Meeting(Self {
            last: (tried, distance),
            secants: self.secants + 1,
            ..self
        });
        (rise != 0.0 && step != 0 && self.secants < MOST_SECANTS)
            .then_some((tried.saturating_add(step), goal))
    }
}
