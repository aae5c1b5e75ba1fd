//! A search has a lane for each kind of case, and one rule shares the time among them: the next turn
//! goes to the lane that has used the least of its share.
//!
//! So however slow one kind is, and for whatever reason, it holds up no other.

use std::time::Duration;

use super::budget::Budget;

/// Until a search has run this many cases, the small lanes have a greater share, since their first
/// cases find most bugs.
const FIRST_CASES: u64 = 2000;

/// A turn that had only repeats costs this many times its price.
const USED_UP: f64 = 16.0;

/// A kind of case. A search may have several lanes of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Stored,
    /// Small sizes and small values, which any right program answers at once.
    Least,
    /// Small sizes and larger values.
    Small,
    /// Small values of a Rust type, with any numbers. No guide varies those.
    Values,
    /// A few small cases with special values.
    Special,
    Medium,
    Large,
    /// A few cases at the limits.
    Limits,
    /// What a generator program prints, at any scale.
    Printed,
    /// Small edits of other inputs, which a validator has accepted.
    Edited,
    Guided,
    /// The guide's patterns of a few thousand values.
    Patterned,
    /// The guide's patterns, or edited inputs, at the limits.
    Grown,
}

impl Lane {
    /// The lane's share of the time, relative to the others.
    fn share(self, is_early: bool, is_guided: bool) -> f64 {
        match self {
            Self::Least if is_early => 140.0,
            Self::Small if is_early => 24.0,
            // Most small cases come from the guide. With none, the two least lanes split its share.
            Self::Least if !is_guided => Self::Guided.share(is_early, is_guided) / 2.0,
            Self::Least | Self::Small | Self::Medium => 4.0,
            Self::Large => 8.0,
            Self::Values => 32.0,
            Self::Patterned => 24.0,
            Self::Grown => 60.0,
            Self::Guided | Self::Printed | Self::Edited => 100.0,
            // These lanes soon run out of cases.
            Self::Stored | Self::Special | Self::Limits => 120.0,
        }
    }

    /// The lane opens once the others have had this many hundredths of the budget. Nothing is known of
    /// what its first case costs, so the smaller lanes get a head start.
    fn opening(self) -> u32 {
        match self {
            Self::Stored | Self::Least | Self::Values | Self::Printed => 0,
            Self::Small => 1,
            Self::Medium | Self::Guided | Self::Edited => 2,
            Self::Special => 3,
            Self::Large | Self::Limits | Self::Patterned | Self::Grown => 10,
        }
    }

    pub fn is_large(self) -> bool {
        matches!(
            self,
            Self::Large | Self::Limits | Self::Patterned | Self::Grown
        )
    }

    /// Whether the scale of a case is known only once the case is made.
    pub(crate) fn has_any_scale(self) -> bool {
        matches!(self, Self::Guided | Self::Printed | Self::Edited)
    }
}

/// What each lane of a search has had.
pub(crate) struct Turns {
    budget: Budget,
    lanes: Vec<Usage>,
    /// How many new cases all turns have run, and what they have cost.
    cases: u64,
    spent: Duration,
    /// The longest turn of a lane that is not large. A large one says nothing about the others.
    longest: Duration,
}

struct Usage {
    lane: Lane,
    /// The seconds that the lane has had, divided by its share.
    used: f64,
    last_turn: Option<Duration>,
    /// How many workers are on a turn of this lane.
    workers: u32,
}

impl Turns {
    pub(crate) fn new(lanes: &[Lane], budget: Budget) -> Self {
        let unused = |&lane| Usage {
            lane,
            used: 0.0,
            last_turn: None,
            workers: 0,
        };
        Self {
            budget,
            lanes: lanes.iter().map(unused).collect(),
            cases: 0,
            longest: Duration::ZERO,
            spent: Duration::ZERO,
        }
    }

    /// Of the lanes with these numbers, the one whose turn it is. Of equals, that is the first.
    pub(crate) fn next(&self, ready: impl Iterator<Item = usize>) -> Option<usize> {
        let (total, elapsed) = (self.budget.total?, self.budget.elapsed());
        let rank = |&number: &usize| {
            let it = &self.lanes[number];
            let has_head_start = it.lane == Lane::Stored && elapsed < total / 4;
            let is_closed = self.spent * 100 < total * it.lane.opening();
            let is_too_late =
                it.lane.is_large() && elapsed + it.last_turn.unwrap_or_default() > total;
            // A lane pays in advance for the turn that it is about to take, and for those under way.
            // Its first may well be as long as any so far.
            let turn = it.last_turn.unwrap_or(self.longest.min(total / 8));
            let used = it.used + self.price(it.lane, turn * (it.workers + 1));
            // The bits of a positive number are in the order of its values.
            (!has_head_start, is_closed || is_too_late, used.to_bits())
        };
        ready.min_by_key(rank)
    }

    pub(crate) fn begin(&mut self, number: usize) {
        self.lanes[number].workers += 1;
    }

    /// Charges a turn that has run this many new cases.
    pub(crate) fn end(&mut self, number: usize, cases: u64, time: Duration) {
        let lane = self.lanes[number].lane;
        // A small lane may have run out of new inputs, and then its share is better spent elsewhere.
        let is_used_up = cases == 0 && matches!(lane, Lane::Least | Lane::Small);
        let price = self.price(lane, time) * if is_used_up { USED_UP } else { 1.0 };
        let it = &mut self.lanes[number];
        (it.used, it.workers, it.last_turn) = (it.used + price, it.workers - 1, Some(time));
        (self.cases, self.spent) = (self.cases + cases, self.spent + time);
        if !lane.is_large() {
            self.longest = self.longest.max(time);
        }
    }

    fn price(&self, lane: Lane, time: Duration) -> f64 {
        let is_guided = self.lanes.iter().any(|it| it.lane == Lane::Guided);
        // However many generators there are, they have one share between them.
        let is_sharer = |it: &&Usage| lane == Lane::Printed && it.lane == lane;
        let sharers = self.lanes.iter().filter(is_sharer).count().max(1);
        time.as_secs_f64() * sharers as f64 / lane.share(self.cases < FIRST_CASES, is_guided)
    }
}
