//! Takes a walk's values from a random generator that favours small sizes, bounds and ties.

use super::caps::Caps;
use super::repair::Repairer;
use super::style::{Aim, Magnitude, NO_LIMIT, Recipe, Style, ValueRange};
use super::totals::Total;
use crate::instance::Instance;
use crate::language::expr::Id;
use crate::language::{
    Block, Column, Columns, Description, Loop, MOST_VALUES, Role, Size, Violation,
};
use crate::rng::Rng;
use crate::walk::domain::Domain;
use crate::walk::state::WalkState;
use crate::walk::{Choices, Walk};

/// How many attempts keep to the magnitude that was asked for, before any size will do.
pub(crate) const FAITHFUL_ATTEMPTS: usize = 8;

/// A repetition that has failed this often may need a change to what came before it.
const STUCK_FAILURES: usize = 24;

pub(crate) struct Drawer<'a> {
    description: &'a Description,
    rng: &'a mut Rng,
    caps: &'a Caps,
    styles: Vec<Style>,
    values: ValueRange,
    /// For each column, a number of which its values are multiples, if they can be.
    grains: Vec<i128>,
    pub(super) totals: Vec<Total<'a>>,
    /// For each column, the value that was drawn last.
    pub(crate) drawn: Vec<i128>,
    pub(crate) repairer: Repairer,
    pub(crate) most_values: usize,
    /// The draws so far, the most values that were held, and the failures of this repetition.
    draws: usize,
    peak: usize,
    failures: usize,
    /// For each column, the place that [`Style::Sweep`] has reached.
    sweeps: Vec<i128>,
    domain: Domain,
}

impl<'a> Drawer<'a> {
    pub(crate) fn new(
        description: &'a Description,
        rng: &'a mut Rng,
        caps: &'a Caps,
        recipe: Recipe,
        attempt: usize,
        oversized: usize,
    ) -> Self {
        let magnitude = recipe.sizes;
        // A rule may need other values, so they are the first thing to give way.
        let values = match attempt < FAITHFUL_ATTEMPTS / 2 {
            true => recipe.values,
            false => ValueRange::Any,
        };
        let mut most_values = match magnitude {
            Magnitude::Tiny | Magnitude::Small | Magnitude::Under(_) => 1_000,
            Magnitude::Medium => 5_000,
            Magnitude::Ample => 20_000,
            Magnitude::Large => 600_000,
            Magnitude::Aimed(_) => MOST_VALUES,
        };
        // After some failures any size will do. The least sizes are allowed even if they make a
        // long input, since there may be no other.
        let reach =
            (attempt >= FAITHFUL_ATTEMPTS).then(|| (1 << rng.below((attempt / 8).min(18))) - 1);
        match reach {
            Some(0) => most_values = MOST_VALUES,
            Some(_) => most_values = most_values.max(attempt * 100).min(MOST_VALUES),
            None => {}
        }
        // A rule may need the other sizes to be large too, or may allow no size at its limit.
        let magnitude = match (magnitude, attempt - oversized) {
            (Magnitude::Aimed(aim), 1) => Magnitude::Aimed(Aim {
                most: aim.most,
                ..Aim::MAX
            }),
            (Magnitude::Aimed(_), 2..) => Magnitude::Large,
            _ => magnitude,
        };
        // Sizes may multiply, as rows and columns do. After each attempt that was too large, the
        // limit on a size assumes one more factor.
        let top = match oversized {
            0 => NO_LIMIT,
            factors => (most_values as f64 / 4.0).powf(1.0 / factors as f64) as i128,
        };
        let tops = match magnitude {
            Magnitude::Aimed(aim) => Some(description.tops(aim, caps)),
            _ => None,
        };
        let style = |(id, column): (Id, &Column)| match (column.size, reach, &tops) {
            (None, ..) => match values {
                ValueRange::Peak(peak) if column.symbols.is_empty() => Style::Peak(peak),
                _ => Style::of_value(rng, magnitude),
            },
            (Some(_), None, Some(tops)) => Style::AtMost(tops[id].min(top)),
            (Some(Size::Bound), ..) if magnitude != Magnitude::Tiny && rng.chance(15) => {
                Style::of_value(rng, magnitude)
            }
            (Some(_), Some(reach), _) => Style::Reach(reach),
            (Some(_), None, None) => Style::of_size(rng, magnitude, top),
        };
        let styles = description.columns.iter().enumerate().map(style).collect();
        let total = |rule| Total::new(description, rule, rng);
        let totals = description.rules.iter().filter_map(total).collect();
        // Whole numbers, halves and the like make the ties on which rounding goes wrong.
        let grain = |column: &Column| match column.notation.unit() {
            unit @ 2.. if rng.chance(50) => unit / rng.pick(&[1, 1, 2, 4, 10]),
            _ => 1,
        };
        let grains = description.columns.iter().map(grain).collect();

        let sweeps = description
            .columns
            .iter()
            .map(|_| rng.word().into())
            .collect();
        Self {
            description,
            rng,
            caps,
            styles,
            values,
            grains,
            totals,
            drawn: vec![0; description.columns.len()],
            repairer: Repairer::new(description),
            most_values,
            draws: 0,
            peak: 0,
            failures: 0,
            sweeps,
            domain: Domain::default(),
        }
    }

    /// Sets `self.domain` to the part of `legal` that the user's caps and the recipe leave.
    fn cap(&mut self, column: Id, legal: &Domain) {
        self.domain.spans.clone_from(&legal.spans);
        for &(_, most) in self.caps.0.iter().filter(|(id, _)| *id == column) {
            self.domain.narrow(i128::MIN, most);
        }
        let of = &self.description.columns[column];
        if let (ValueRange::Within(distance), 0..=3) = (self.values, self.failures)
            && of.role == Role::Token
            && of.size != Some(Size::Count)
            && of.symbols.is_empty()
        {
            let (simplest, distance) = (self.domain.snap(0), distance * of.notation.unit());
            self.domain.narrow(simplest - distance, simplest + distance);
        }
    }

    /// The part of `legal` from which the column's next value would be drawn.
    pub(crate) fn prepare(&mut self, column: Id, legal: &Domain, state: &WalkState) -> &Domain {
        self.cap(column, legal);
        self.repairer.note(column, &self.domain);
        for total in &self.totals {
            total.narrow(column, &mut self.domain, state);
        }
        &self.domain
    }

    /// Returns the length of a loop, or an error if that would make the case too large.
    pub(crate) fn affordable(&self, length: i128) -> Result<usize, Violation> {
        let length = usize::try_from(length).ok();
        length
            .filter(|&length| length <= self.most_values)
            .ok_or(Violation::TooLarge)
    }

    fn draw(&mut self, column: Id, earlier: &[i128]) -> i128 {
        self.draws += 1;
        let style = match (self.styles[column], self.failures) {
            (style, 0) | (style @ Style::Reach(_), _) => style,
            (style, _) if self.description.columns[column].is_free => style,
            // The style may be what made the repetition fail.
            (_, 1..=3) if self.description.columns[column].size.is_none() => {
                Style::Near(2 * earlier.len() as i128 + 2)
            }
            // Chance alone is slow to find the last few values of a permutation.
            (_, failures @ 4..) if failures % 2 == 0 => {
                self.sweeps[column] += 1;
                Style::Sweep(self.sweeps[column])
            }
            _ => Style::Uniform,
        };
        self.drawn[column] = match self.grains[column] {
            grain @ 2.. if self.failures == 0 || self.description.columns[column].is_free => {
                style.draw_round(grain, self.rng, &self.domain, earlier)
            }
            _ => style.draw(self.rng, &self.domain, earlier),
        };
        self.drawn[column]
    }
}

impl Choices for Drawer<'_> {
    fn value(&mut self, column: Id, legal: &Domain, state: &WalkState) -> Result<i128, Violation> {
        self.prepare(column, legal, state);
        Ok(self.draw(column, &state.columns[column]))
    }

    fn list(&mut self, column: Id, legal: &Domain, most: usize, values: &mut Vec<i128>) {
        // A limit on a sum narrows the domain anew for each value.
        if self.totals.is_empty() {
            self.failures = 0;
            self.cap(column, legal);
            self.repairer.note(column, &self.domain);
            for _ in 0..most {
                values.push(self.draw(column, values));
            }
        }
    }

    fn begin(&mut self, of: &Loop, lengths: &Domain, _: &WalkState) -> Result<usize, Violation> {
        self.cap(of.column, lengths);
        let is_open = self.description.columns[of.column].role == Role::OpenLength;
        let length = if is_open {
            self.draw(of.column, &[])
        } else {
            lengths.low()
        };
        self.affordable(length)
    }

    fn proceed(&mut self, _: &Loop, _: usize) -> Result<bool, Violation> {
        self.failures = 0;
        Ok(true)
    }

    fn choose(
        &mut self,
        column: Id,
        _: &[Block],
        open: &Domain,
        _: &WalkState,
    ) -> Result<usize, Violation> {
        let place = match self.styles[column] {
            Style::Sparse(_) | Style::Bounds if self.rng.chance(60) => 0,
            _ => self.rng.below(open.count() as usize),
        };
        Ok(open.nth(place as i128) as usize)
    }

    fn retry(&mut self, values_so_far: usize) -> bool {
        self.failures += 1;
        self.draws += 1;
        self.peak = self.peak.max(values_so_far);
        // Drawing all of n distinct values takes about n ln n draws.
        self.draws < 300 + 40 * self.peak
    }

    fn repair(&mut self, rule: usize, state: &mut WalkState) {
        self.repairer.is_stuck = self.failures > STUCK_FAILURES;
        self.repairer
            .repair(self.description, rule, state, self.rng);
    }
}

impl Description {
    /// Runs one walk that may repair its values. Returns the values and the steps that it took.
    pub(crate) fn draft(
        &self,
        choices: &mut impl Choices,
        most_values: usize,
    ) -> (Result<Columns, Violation>, usize) {
        let mut walk = Walk::new(self, choices);
        (walk.most_values, walk.state.most_steps) = (most_values, self.most_steps);
        (walk.run(), walk.state.steps.get() + self.columns.len())
    }

    pub(crate) fn finish(
        &self,
        draft: Columns,
        drawer: &Drawer<'_>,
    ) -> Result<Instance, Violation> {
        // A repair for one rule may have broken another, or a bound.
        match drawer.repairer.has_changed_values {
            true => self.refit(&draft, None),
            false => self.verified(draft),
        }
    }
}
