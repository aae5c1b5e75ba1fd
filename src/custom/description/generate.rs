//! Takes a walk's values from a random generator that favours small sizes, bounds and ties.
//!
//! Each attempt first draws a style for every column, since values drawn one by one from the whole
//! range almost never tie, or sit on a bound, or stay all the same.

use sharkfuzz_problems::Rng;

use super::domain::{Domain, below};
use super::expr::{Expr, Fold, Op, Values};
use super::mend::Mender;
use super::state::State;
use super::walk::{Source, Walk};
use super::{
    Block, Description, Fault, Id, Item, Loop, MOST_VALUES, Mistake, Role, RuleKind, Size,
};
use crate::custom::Case;

/// The search for one legal case ends after this many attempts, if its steps last that long.
const MOST_ATTEMPTS: usize = 20_000;

/// How large a case to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::custom) enum Scale {
    /// Each size is one of its three least values.
    Tiny,
    Small,
    Medium,
    /// Some sizes are at their limits, as far as that is quick to make and to run.
    Large,
    /// Every size is at its limit, as far as the rules allow.
    Max,
}

/// For each column, the most that the user wants of it.
#[derive(Default)]
pub(in crate::custom) struct Caps(Vec<(Id, i128)>);

impl Description {
    /// Finds the columns that the user means: a field's values, or its length where that is open.
    pub(in crate::custom) fn caps(&self, wanted: &[(String, i128)]) -> Result<Caps, String> {
        let can_cap = |id: &Id| {
            let column = &self.columns[*id];
            let is_number = column.role == Role::Token && column.symbols.is_empty();
            !column.name.is_empty() && (is_number || column.role == Role::OpenLength)
        };
        let ids = || (0..self.columns.len()).filter(can_cap);
        let cap = |(name, most): &(String, i128)| {
            let Some(id) = ids().find(|&id| self.columns[id].name == *name) else {
                let names: Vec<&str> = ids().map(|id| self.columns[id].name.as_str()).collect();
                return Err(format!(
                    "--max {name}={most}: the problem has no number called {name}; it has {}",
                    names.join(", ")
                ));
            };
            match least(&self.root, id) {
                Some(least) if least > *most => Err(format!(
                    "--max {name}={most}: {} is at least {least}",
                    self.label(id)
                )),
                _ => Ok((id, *most)),
            }
        };
        wanted.iter().map(cap).collect::<Result<_, _>>().map(Caps)
    }

    /// The name of a size to suggest for a cap.
    pub(in crate::custom) fn first_size(&self) -> Option<&str> {
        let mut sizes = self
            .columns
            .iter()
            .filter(|column| column.size.is_some() && !column.name.is_empty());
        sizes.next().map(|column| column.name.as_str())
    }

    /// Draws a legal case: of this scale, if the rules allow it.
    pub(in crate::custom) fn generate(
        &self,
        rng: &mut Rng,
        scale: Scale,
        caps: &Caps,
    ) -> Result<Case, Mistake> {
        let mut faults: Vec<(Fault, usize)> = Vec::new();
        let (mut attempts, mut steps) = (0, 0);
        while attempts < MOST_ATTEMPTS && steps < self.most_steps {
            let mut drawer = Drawer::new(self, rng, caps, scale, attempts);
            let most_values = drawer.most_values;
            let mut walk = Walk::new(self, &mut drawer);
            (walk.most_values, walk.most_steps) = (most_values, self.most_steps);
            let draft = walk.run();
            steps += walk.state.steps.get() + self.columns.len();
            attempts += 1;
            // Mending for one rule may have broken another, or a bound.
            let case = draft.and_then(|draft| match drawer.mender.has_changed_values {
                true => self.redo(&draft, None),
                false => self.seal(draft),
            });
            match case {
                Ok(case) => return Ok(case),
                Err(fault) => match faults.iter_mut().find(|(known, _)| *known == fault) {
                    Some((_, times)) => *times += 1,
                    None => faults.push((fault, 1)),
                },
            }
        }
        // Larger attempts are made only because the small ones failed.
        let commonest = faults
            .into_iter()
            .max_by_key(|(fault, times)| (*fault != Fault::TooLarge, *times));
        Err(self.gave_up(
            &commonest.map_or(Fault::TooLarge, |(fault, _)| fault),
            attempts,
            caps,
        ))
    }

    fn gave_up(&self, fault: &Fault, attempts: usize, caps: &Caps) -> Mistake {
        let (at, advice) = match *fault {
            Fault::Broken { rule } => (
                self.rules[rule].at,
                "; say it with bounds if you can, or name a `generator`",
            ),
            Fault::NoValue { column } => (self.columns[column].at, ""),
            Fault::Arithmetic { at, .. } => (at, ""),
            Fault::TooLarge | Fault::Misfit(_) => {
                (self.columns.first().map_or(0, |first| first.at), "")
            }
        };
        let within = if caps.0.is_empty() {
            ""
        } else {
            " within --max"
        };
        let why = self.explain(fault);
        Mistake::new(
            at,
            format!(
                "found no legal input{within} in {attempts} attempts, mostly because {why}{advice}"
            ),
        )
    }
}

/// The least value of a column, if that is a constant.
fn least(block: &Block, column: Id) -> Option<i128> {
    let of_set = |set: &super::Set| {
        let lows = set.iter().map(|part| {
            if let Expr::Number(low) = part.low {
                Some(low)
            } else {
                None
            }
        });
        lows.min().flatten()
    };
    block.items.iter().find_map(|item| match item {
        Item::Value(id, set) if *id == column => of_set(set),
        Item::Loop(of) if of.column == column => of_set(&of.lengths),
        Item::Loop(of) => least(&of.body, column),
        Item::Either(_, branches) => branches.iter().find_map(|branch| least(branch, column)),
        _ => None,
    })
}

/// How the values of one column are drawn in one attempt.
#[derive(Clone, Copy)]
enum Style {
    Uniform,
    /// Within this distance of the value nearest to zero.
    Near(i128),
    /// As many of one number of digits as of another.
    AnyMagnitude,
    /// On a bound, or next to one.
    Bounds,
    Top,
    /// The simplest value, but for this percentage.
    Sparse(usize),
    /// One of the column's first few values.
    Ties(usize),
    /// The last value plus up to this much, or minus.
    Drift(i128),
    /// A size: up to this many steps above the least.
    Reach(i128),
}

impl Style {
    fn of_value(rng: &mut Rng, scale: Scale) -> Self {
        let small_first = if scale == Scale::Tiny { 40 } else { 15 };
        if rng.chance(small_first) {
            return Self::Near(rng.pick(&[1, 2, 3, 5, 10, 30]));
        }
        match rng.below(20) {
            0..7 => Self::Uniform,
            7..9 => Self::AnyMagnitude,
            9..12 => Self::Bounds,
            12 => Self::Top,
            13..15 => Self::Sparse(rng.pick(&[5, 25, 50])),
            15..18 => Self::Ties(rng.within(1..=4)),
            _ => Self::Drift(rng.pick(&[-3, -1, 1, 3])),
        }
    }

    fn of_size(rng: &mut Rng, scale: Scale) -> Self {
        match scale {
            Scale::Tiny => Self::Reach(2),
            Scale::Small => Self::Reach(rng.pick(&[3, 5, 9])),
            Scale::Medium => Self::Reach(rng.pick(&[5, 20, 60])),
            Scale::Large if rng.chance(40) => Self::Reach(1 << rng.below(14)),
            Scale::Large | Scale::Max => Self::Top,
        }
    }
}

/// A rule of the form `sum(x) <= limit`, which the drawer keeps within reach as it goes.
struct Total<'a> {
    values: Values,
    op: Op,
    limit: &'a Expr,
    /// Whether each value takes about its share, rather than all that is left.
    is_shared: bool,
}

struct Drawer<'a> {
    description: &'a Description,
    rng: &'a mut Rng,
    caps: &'a Caps,
    styles: Vec<Style>,
    totals: Vec<Total<'a>>,
    mender: Mender,
    most_values: usize,
    /// The draws so far, the most values that were held, and the failures of this repetition.
    draws: usize,
    peak: usize,
    failures: usize,
    domain: Domain,
}

impl<'a> Drawer<'a> {
    fn new(
        description: &'a Description,
        rng: &'a mut Rng,
        caps: &'a Caps,
        scale: Scale,
        attempt: usize,
    ) -> Self {
        let mut most_values = match scale {
            Scale::Tiny | Scale::Small => 1_000,
            Scale::Medium => 5_000,
            Scale::Large => 600_000,
            Scale::Max => MOST_VALUES,
        };
        // After some failures any scale will do, down to the least sizes, however long that input is.
        let reach = (attempt >= 8).then(|| (1 << rng.below((attempt / 8).min(18))) - 1);
        match reach {
            Some(0) => most_values = MOST_VALUES,
            Some(_) => most_values = most_values.max(attempt * 100).min(MOST_VALUES),
            None => {}
        }
        let scale = if scale == Scale::Max && attempt > 1 {
            Scale::Large
        } else {
            scale
        };
        let styles = description
            .columns
            .iter()
            .map(|column| match (column.size, reach) {
                (None, _) => Style::of_value(rng, scale),
                (Some(Size::Bound), _)
                    if !matches!(scale, Scale::Tiny | Scale::Max) && rng.chance(15) =>
                {
                    Style::of_value(rng, scale)
                }
                (Some(_), Some(reach)) => Style::Reach(reach),
                (Some(_), None) => Style::of_size(rng, scale),
            });
        let styles = styles.collect();
        let totals = description.rules.iter().filter_map(|rule| {
            let RuleKind::Holds(condition) = &rule.kind else {
                return None;
            };
            let (&Expr::Fold(Fold::Sum, values), op, limit) = condition.comparison()? else {
                return None;
            };
            let mut needs = Vec::new();
            limit.mentions(&mut needs);
            let is_known = needs
                .iter()
                .all(|&id| id < values.column && description.columns[id].depth <= rule.depth);
            is_known.then(|| Total {
                values,
                op,
                limit,
                is_shared: rng.chance(50),
            })
        });
        let totals = totals.collect();
        let mender = Mender::new(description);
        Self {
            description,
            rng,
            caps,
            styles,
            totals,
            mender,
            most_values,
            draws: 0,
            peak: 0,
            failures: 0,
            domain: Domain::default(),
        }
    }

    /// Sets `self.domain` to the part of `legal` that the user's caps leave.
    fn cap(&mut self, column: Id, legal: &Domain) {
        self.domain.spans.clone_from(&legal.spans);
        for &(_, most) in self.caps.0.iter().filter(|(id, _)| *id == column) {
            self.domain.narrow(i128::MIN, most);
        }
    }

    /// Leaves the values still to come enough to meet each total, if their bounds are like these.
    fn mind_totals(&mut self, column: Id, state: &State) -> Option<()> {
        for total in self
            .totals
            .iter()
            .filter(|total| total.values.column == column)
        {
            let (least, most) = total.op.solutions(state.eval(total.limit).ok()?)?;
            let so_far = state.fold(Fold::Sum, total.values).ok()?;
            let frames = state.frames[total.values.depth + 1..].iter();
            let to_come = frames.fold(0, |outer, frame| {
                (outer * frame.length + frame.length - frame.index - 1).min(MOST_VALUES)
            }) as i128;
            let (low, high) = (self.domain.low(), self.domain.high());
            let least = least - so_far - to_come * high;
            let share = if total.is_shared {
                (most - so_far).max(0) * 2 / (to_come + 1)
            } else {
                high
            };
            self.domain
                .narrow(least, (most - so_far - to_come * low).min(share.max(least)));
        }
        Some(())
    }

    fn draw(&mut self, column: Id, earlier: &[i128]) -> i128 {
        let (rng, domain) = (&mut *self.rng, &self.domain);
        let (low, high, simplest) = (domain.low(), domain.high(), domain.snap(0));
        self.draws += 1;
        let style = match (self.styles[column], self.failures) {
            (style, 0) | (style @ Style::Reach(_), _) => style,
            // The style may be what made the repetition fail.
            (_, 1..3) if self.description.columns[column].size.is_none() => {
                Style::Near(2 * earlier.len() as i128 + 2)
            }
            _ => Style::Uniform,
        };
        let near = |rng: &mut Rng, distance: i128| {
            let (low, high) = (low.max(simplest - distance), high.min(simplest + distance));
            domain.snap(low + below(rng, high - low + 1))
        };
        match style {
            Style::Near(distance) => near(rng, distance),
            Style::AnyMagnitude => {
                let bits = rng.within(0..=(high - low + 1).ilog2() as usize + 1);
                near(rng, 1 << bits)
            }
            Style::Bounds => {
                let span = rng.pick(&domain.spans);
                let inward = if rng.chance(25) { span.step } else { 0 };
                domain.snap(rng.pick(&[span.low + inward, span.high - inward]))
            }
            Style::Top => high,
            Style::Sparse(percent) if !rng.chance(percent) => simplest,
            Style::Ties(few) if earlier.len() >= few => domain.snap(earlier[rng.below(few)]),
            Style::Drift(most) if !earlier.is_empty() => domain.snap(
                earlier[earlier.len() - 1]
                    + most.signum() * rng.within(0..=most.unsigned_abs() as usize) as i128,
            ),
            Style::Reach(steps) => {
                let step = domain.spans[0].step;
                let steps = steps.min((high - low) / step);
                domain.ceiling(low + below(rng, steps + 1) * step)
            }
            _ => domain.uniform(rng),
        }
    }
}

impl Source for Drawer<'_> {
    fn value(&mut self, column: Id, legal: &Domain, state: &State) -> Result<i128, Fault> {
        self.cap(column, legal);
        self.mender.note(column, &self.domain);
        self.mind_totals(column, state);
        Ok(self.draw(column, &state.columns[column]))
    }

    fn begin(&mut self, of: &Loop, lengths: &Domain) -> Result<usize, Fault> {
        self.cap(of.column, lengths);
        let is_open = self.description.columns[of.column].role == Role::OpenLength;
        let length = if is_open {
            self.draw(of.column, &[])
        } else {
            lengths.low()
        };
        usize::try_from(length)
            .ok()
            .filter(|&length| length <= self.most_values)
            .ok_or(Fault::TooLarge)
    }

    fn proceed(&mut self, _: &Loop, _: usize) -> Result<bool, Fault> {
        self.failures = 0;
        Ok(true)
    }

    fn choose(&mut self, column: Id, branches: &[Block]) -> Result<usize, Fault> {
        let is_skewed = matches!(self.styles[column], Style::Sparse(_) | Style::Bounds);
        Ok(if is_skewed && self.rng.chance(60) {
            0
        } else {
            self.rng.below(branches.len())
        })
    }

    fn retry(&mut self, values_so_far: usize) -> bool {
        self.failures += 1;
        self.draws += 1;
        self.peak = self.peak.max(values_so_far);
        // Drawing all of n distinct values takes about n ln n draws.
        self.draws < 300 + 40 * self.peak
    }

    fn mend(&mut self, rule: usize, state: &mut State) {
        self.mender.mend(self.description, rule, state, self.rng);
    }
}
