//! Takes a walk's values from proposals, and stays as near to them as the rules allow.
//!
//! A value out of bounds becomes the nearest legal one. Where there is no proposal, or where a
//! repetition breaks a rule, values are drawn at random instead.

use crate::instance::Instance;

use super::caps::Caps;
use super::drawer::Drawer;
use super::style::{Magnitude, NO_LIMIT};
use crate::language::expr::Id;
use crate::language::{Block, Description, Loop, MOST_VALUES, Role, Size, Violation};
use crate::rng::Rng;
use crate::walk::Choices;
use crate::walk::domain::Domain;
use crate::walk::state::State;

pub(crate) trait Proposals {
    /// A value for a field, an open length or a branch. It need not be legal.
    fn propose(&self, column: Id, legal: &Domain, state: &State) -> Option<i128>;
}

impl Description {
    /// A legal case of at most `most_values` values. If the proposals are one, it is that one.
    pub(crate) fn follow(
        &self,
        proposals: &impl Proposals,
        most_values: usize,
        caps: &Caps,
        rng: &mut Rng,
    ) -> Option<Instance> {
        let most_values = most_values.min(MOST_VALUES);
        let mut reaches = [most_values as i128 / 4, 16, 3, 0].into_iter();
        let (mut reach, mut keeps_totals) = (NO_LIMIT, false);
        loop {
            let mut drawer = Drawer::new(self, rng, caps, Magnitude::Small, 0, 0);
            (drawer.most_values, drawer.repairer.is_sparing) = (most_values, true);
            let mut follower = Follower {
                description: self,
                proposals,
                drawer,
                reach,
                keeps_totals,
            };
            let draft = self.draft(&mut follower, most_values).0;
            match draft.and_then(|draft| self.finish(draft, &follower.drawer)) {
                Ok(case) => return Some(case),
                Err(Violation::TooLarge) => reach = reaches.next()?,
                Err(_) if keeps_totals => return None,
                Err(_) => keeps_totals = true,
            }
        }
    }
}

struct Follower<'a, P> {
    description: &'a Description,
    proposals: &'a P,
    drawer: Drawer<'a>,
    /// How far above its least value a count may be.
    reach: i128,
    /// Whether to keep sums within reach of their limits. That is a guess, which may refuse a
    /// legal value, so it waits until the proposals have failed as they are.
    keeps_totals: bool,
}

impl<P: Proposals> Follower<'_, P> {
    fn propose(&self, column: Id, legal: &Domain, state: &State) -> Option<i128> {
        if state.is_retry() {
            return None;
        }
        let value = self.proposals.propose(column, legal, state)?;
        let is_count = self.description.columns[column].size == Some(Size::Count);
        Some(if is_count {
            value.min(legal.low() + self.reach)
        } else {
            value
        })
    }
}

impl<P: Proposals> Choices for Follower<'_, P> {
    fn value(&mut self, column: Id, legal: &Domain, state: &State) -> Result<i128, Violation> {
        let Some(value) = self.propose(column, legal, state) else {
            return self.drawer.value(column, legal, state);
        };
        let narrowed = self.drawer.prepare(column, legal, state);
        Ok(if self.keeps_totals { narrowed } else { legal }.snap(value))
    }

    fn begin(&mut self, of: &Loop, lengths: &Domain, state: &State) -> Result<usize, Violation> {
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
        state: &State,
    ) -> Result<usize, Violation> {
        match self.propose(column, open, state) {
            Some(branch) => Ok(open.snap(branch) as usize),
            None => self.drawer.choose(column, branches, open, state),
        }
    }

    fn retry(&mut self, values_so_far: usize) -> bool {
        self.drawer.retry(values_so_far)
    }

    fn repair(&mut self, rule: usize, state: &mut State) {
        self.drawer.repair(rule, state);
    }
}
