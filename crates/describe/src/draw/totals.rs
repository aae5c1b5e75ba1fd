//! Keeps a rule such as `sum(x) <= limit` within reach while its values are drawn.

use crate::language::expr::{Expr, Fold, Id, Op, Sum};
use crate::language::{Description, MOST_VALUES, Rule, RuleKind};
use crate::rng::Rng;
use crate::walk::domain::Domain;
use crate::walk::state::WalkState;

pub(crate) struct Total<'a> {
    sum: &'a Expr,
    op: Op,
    limit: &'a Expr,
    /// Whether each value takes about its share, rather than all that is left.
    pub(super) is_shared: bool,
    /// Whether the first field of a term leaves the others room to be as large as itself.
    is_even: bool,
}

impl<'a> Total<'a> {
    /// Returns `None` unless the rule compares a sum with a limit that is known before the sum's
    /// values are drawn.
    pub(crate) fn new(description: &Description, rule: &'a Rule, rng: &mut Rng) -> Option<Self> {
        let RuleKind::Holds(condition) = &rule.kind else {
            return None;
        };
        let (sum, op, limit) = condition.comparison()?;
        let first = match sum {
            Expr::Fold(Fold::Sum, values) => values.column,
            Expr::Sum(sum) => sum.fields.first()?.0,
            _ => return None,
        };
        let mut needs = Vec::new();
        limit.mentions(&mut needs);
        let is_known = |&id: &Id| id < first && description.columns[id].depth <= rule.depth;
        let is_ready = needs.iter().all(is_known) && !limit.has(Expr::is_variable);
        is_ready.then(|| Self {
            sum,
            op,
            limit,
            is_shared: rng.chance(50),
            is_even: matches!(sum, Expr::Sum(_)) && rng.chance(50),
        })
    }

    /// Narrows the domain so that the values still to come can meet the rule, assuming that their
    /// bounds are the same as this value's.
    pub(crate) fn narrow(&self, column: Id, domain: &mut Domain, state: &WalkState) -> Option<()> {
        let depth = match self.sum {
            Expr::Fold(_, values) if values.column == column => values.depth,
            Expr::Sum(sum) if sum.fields.iter().any(|it| it.0 == column) => sum.depth,
            _ => return None,
        };
        let (least, most) = self.op.solutions(state.eval(self.limit).ok()?)?;
        let so_far = state.eval(self.sum).ok()?;
        let left = most.checked_sub(so_far)?;
        let frames = state.frames[depth + 1..].iter();
        let to_come = frames.filter(|it| it.length > 0).fold(0, |outer, frame| {
            (outer * frame.length + frame.length - frame.index - 1).min(MOST_VALUES)
        }) as i128;
        let share = match self.is_shared {
            true => left.max(0).saturating_mul(2) / (to_come + 1),
            false => i128::MAX,
        };
        let (low, high) = (domain.low(), domain.high());
        let Expr::Sum(sum) = self.sum else {
            let least = least - so_far - to_come * high;
            domain.narrow(least, (left - to_come * low).min(share.max(least)));
            return Some(());
        };
        let room = left.checked_sub(to_come.checked_mul(term(sum, None, 0, state)?)?)?;
        let fits = |value: i128| {
            let others = if self.is_even { value } else { 0 };
            term(sum, Some((column, value)), others, state).is_some_and(|it| it <= room.min(share))
        };
        let [low, high] = [low, high].map(|end| furthest(domain.snap(0), end, fits));
        domain.narrow(low, high);
        Some(())
    }
}

/// The value of the sum's term, if one field has the `given` value and the fields after it are as
/// near to `others` as their bounds allow.
fn term(sum: &Sum, given: Option<(Id, i128)>, others: i128, state: &WalkState) -> Option<i128> {
    state.assuming(|assume| {
        given.into_iter().for_each(|(id, value)| assume(id, value));
        for (id, set) in sum
            .fields
            .iter()
            .filter(|it| Some(it.0) > given.map(|it| it.0))
        {
            assume(*id, state.domain(set).ok()?.snap(others));
        }
        state.eval(&sum.term).ok()
    })
}

/// The last value that fits on the way from `start` to `end`. Once a value does not fit, no later
/// one may.
fn furthest(mut start: i128, mut end: i128, fits: impl Fn(i128) -> bool) -> i128 {
    if start == end || fits(end) {
        return end;
    }
    while start.abs_diff(end) > 1 {
        let middle = start.midpoint(end);
        *(if fits(middle) { &mut start } else { &mut end }) = middle;
    }
    start
}
