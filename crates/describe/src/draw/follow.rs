//! Takes a walk's values from proposals, and stays as near to them as the rules allow.
//!
//! A value out of bounds becomes the nearest legal one. Where there is no proposal, or where a
//! repetition breaks a rule, values are drawn at random instead.

use super::caps::Caps;
use super::drawer::Drawer;
use super::style::{Magnitude, NO_LIMIT};
use crate::instance::Instance;
use crate::language::expr::Id;
use crate::language::{Block, Columns, Description, Loop, MOST_VALUES, Role, Size, Violation};
use crate::rng::Rng;
use crate::walk::Choices;
use crate::walk::domain::Domain;
use crate::walk::state::WalkState;

pub(crate) trait Proposals {
    /// A value for a field, an open length or a branch. It need not be legal.
    fn propose(&self, column: Id, legal: &Domain, state: &WalkState) -> Option<i128>;

    /// Whether each value matters, so that a rule on a total is met by changing only the last ones.
    fn is_exact(&self) -> bool {
        false
    }
}

impl Proposals for Columns {
    fn propose(&self, column: Id, _: &Domain, state: &WalkState) -> Option<i128> {
        self[column].get(state.columns[column].len()).copied()
    }

    fn is_exact(&self) -> bool {
        true
    }
}

impl Description {
    /// Makes one attempt to follow the proposals, and returns the values and the steps that it
    /// took. See [`Follower`] for the last two arguments.
    pub(crate) fn draft_following(
        &self,
        proposals: &dyn Proposals,
        drawer: &mut Drawer<'_>,
        reach: i128,
        keeps_totals: bool,
    ) -> (Result<Columns, Violation>, usize) {
        drawer.repairer.is_sparing = true;
        if proposals.is_exact() {
            drawer.totals.iter_mut().for_each(|it| it.is_shared = false);
        }
        let most_values = drawer.most_values;
        self.draft(
            &mut Follower {
                description: self,
                proposals,
                drawer,
                reach,
                keeps_totals,
            },
            most_values,
        )
    }

    /// A legal case near the proposals, with at most `most_values` values. Proposals that are
    /// already such a case are kept unchanged.
    pub(crate) fn follow(
        &self,
        proposals: &dyn Proposals,
        most_values: usize,
        caps: &Caps,
        rng: &mut Rng,
    ) -> Option<Instance> {
        let most_values = most_values.min(MOST_VALUES);
        let mut reaches = [most_values as i128 / 4, 16, 3, 0].into_iter();
        let (mut reach, mut keeps_totals) = (NO_LIMIT, false);
        loop {
            let mut drawer = Drawer::new(self, rng, caps, Magnitude::Small.into(), 0, 0);
            drawer.most_values = most_values;
            let draft = self
                .draft_following(proposals, &mut drawer, reach, keeps_totals)
                .0;
            match draft.and_then(|draft| self.finish(draft, &drawer)) {
                Ok(case) => return Some(case),
                Err(Violation::TooLarge) => reach = reaches.next()?,
                Err(_) if keeps_totals => return None,
                Err(_) => keeps_totals = true,
            }
        }
    }
}

struct Follower<'a, 'd> {
    description: &'a Description,
    proposals: &'a dyn Proposals,
    drawer: &'a mut Drawer<'d>,
    /// How far above its least value a count may be.
    reach: i128,
    /// Whether to keep sums within reach of their limits. Doing so is a guess that may refuse a
    /// legal value, so it is turned on only after the proposals have failed without it.
    keeps_totals: bool,
}

impl Follower<'_, '_> {
    fn propose(&self, column: Id, legal: &Domain, state: &WalkState) -> Option<i128> {
        let field = &self.description.columns[column];
        // A free field cannot be why the repetition failed, so it keeps its proposal.
        if state.is_retry() && !(field.is_free && field.is_shown()) {
            return None;
        }
        let value = self.proposals.propose(column, legal, state)?;
        let is_count = field.size == Some(Size::Count);
        Some(if is_count {
            value.min(legal.low() + self.reach)
        } else {
            value
        })
    }
}

impl Choices for Follower<'_, '_> {
    fn value(&mut self, column: Id, legal: &Domain, state: &WalkState) -> Result<i128, Violation> {
        let Some(value) = self.propose(column, legal, state) else {
            return self.drawer.value(column, legal, state);
        };
        let narrowed = self.drawer.prepare(column, legal, state);
        Ok(if self.keeps_totals { narrowed } else { legal }.snap(value))
    }

    fn begin(
        &mut self,
        of: &Loop,
        lengths: &Domain,
        state: &WalkState,
    ) -> Result<usize, Violation> {
        let is_open = self.description.columns[of.column].role == Role::OpenLength;
        match is_open.then(|| self.propose(of.column, lengths, state)) {
            Some(Some(length)) => self.drawer.affordable(lengths.snap(length)),
            _ => self.drawer.begin(of, lengths, state),
        }
    }

    fn proceed(&mut self, of: &Loop, done: usize) -> Result<bool, Violation> {
        self.drawer.proceed(of, done)
    }

    fn choose(
        &mut self,
        column: Id,
        branches: &[Block],
        open: &Domain,
        state: &WalkState,
    ) -> Result<usize, Violation> {
        match self.propose(column, open, state) {
            Some(branch) => Ok(open.snap(branch) as usize),
            None => self.drawer.choose(column, branches, open, state),
        }
    }

    fn retry(&mut self, values_so_far: usize) -> bool {
        self.drawer.retry(values_so_far)
    }

    fn repair(&mut self, rule: usize, state: &mut WalkState) {
        self.drawer.repair(rule, state);
    }
}
