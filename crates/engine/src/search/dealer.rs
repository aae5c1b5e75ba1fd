//! Deals cases to the workers, in turns.
//!
//! With a budget of time, the [schedule](crate::schedule::lane) says whose turn it is. With none, the
//! earliest cases come first.

use std::collections::VecDeque;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::plan::{CasePosition, Plan};
use super::rounds::{self, GuidedRounds};
use crate::case::Case;
use crate::input::source::CaseSource;
use crate::input::{BLOCK, Cases};
use crate::schedule::account::Account;
use crate::schedule::budget::Budget;
use crate::schedule::lane::{Lane, Turns};
use crate::system::clock;
use crate::system::parallel::lock;

/// Cases of one lane that are still to come, each made when it is asked for.
pub(super) struct Queue<'a> {
    pub(super) positions: VecDeque<CasePosition>,
    pub(super) cases: Cases<'a>,
}

pub(super) struct Dealer<'a> {
    source: &'a dyn CaseSource,
    rounds: Option<&'a GuidedRounds<'a>>,
    plan: &'a Plan,
    /// No case after this position is wanted.
    horizon: &'a AtomicI64,
    /// The lanes of the source, followed by those of the search itself.
    pub(super) lanes: Vec<Lane>,
    state: Mutex<DealerState<'a>>,
    changed: Condvar,
}

struct DealerState<'a> {
    supplies: Vec<Supply<'a>>,
    turns: Turns,
    /// How many workers may yet make more cases available, and how many wait for that.
    busy: usize,
    waiting: usize,
}

/// The cases of one lane.
#[derive(Default)]
struct Supply<'a> {
    /// The queues that have cases left and that no worker holds. The last is the earliest.
    open: Vec<Queue<'a>>,
    /// How many blocks or rounds have been opened.
    opened: u64,
    has_ended: bool,
}

impl<'a> Dealer<'a> {
    pub(super) fn new(
        stored: &'a [Case],
        source: &'a dyn CaseSource,
        rounds: Option<&'a GuidedRounds<'a>>,
        plan: &'a Plan,
        budget: Budget,
        horizon: &'a AtomicI64,
    ) -> Self {
        let mut lanes = source.lanes();
        lanes.extend(
            rounds
                .iter()
                .flat_map(|_| [Lane::Guided, Lane::Patterned, Lane::Grown]),
        );
        lanes.push(Lane::Stored);
        let mut supplies = Vec::from_iter(lanes.iter().map(|_| Supply::default()));
        supplies[lanes.len() - 1].put(Queue {
            positions: (-(stored.len() as CasePosition)..0).collect(),
            cases: Box::new(stored.iter().cloned().map(Ok)),
        });
        let state = Mutex::new(DealerState {
            supplies,
            turns: Turns::new(&lanes, budget),
            busy: 0,
            waiting: 0,
        });
        Self {
            source,
            rounds,
            plan,
            horizon,
            lanes,
            state,
            changed: Condvar::new(),
        }
    }

    /// The next turn, or `None` once no case is left.
    pub(super) fn deal(&self) -> Option<Turn<'_, 'a>> {
        let mut state = lock(&self.state);
        let number = loop {
            if let Some(number) = self.next_lane(&mut state) {
                break number;
            } else if state.busy == 0 {
                return None;
            }
            state.waiting += 1;
            state = (self.changed.wait(state)).unwrap_or_else(PoisonError::into_inner);
            state.waiting -= 1;
        };
        state.busy += 1;
        state.turns.begin(number);
        Some(Turn {
            dealer: self,
            number,
            queue: state.supplies[number].open.pop(),
            new_cases: 0,
            started: clock::now(),
            beside: Account::current().beside_the_cases(),
        })
    }

    fn next_lane(&self, state: &mut DealerState<'a>) -> Option<usize> {
        for (number, supply) in state.supplies.iter_mut().enumerate() {
            if supply.open.is_empty() && !supply.has_ended {
                self.refill(number, supply);
            }
        }
        let next = |number: usize| {
            let position = *state.supplies[number].open.last()?.positions.front()?;
            self.is_wanted(position).then_some(position)
        };
        let ready = (0..self.lanes.len()).filter(|&it| next(it).is_some());
        (state.turns.next(ready.clone())).or_else(|| ready.min_by_key(|&it| next(it)))
    }

    pub(super) fn is_wanted(&self, position: CasePosition) -> bool {
        position <= self.horizon.load(Relaxed)
            && (self.plan.cases).is_none_or(|end| position < 0 || (position as u64) < end)
    }

    fn refill(&self, number: usize, supply: &mut Supply<'a>) {
        let queue = match (self.lanes[number], self.rounds) {
            (Lane::Stored, _) => None,
            (Lane::Guided, Some(rounds)) => rounds.round(supply.opened),
            (lane @ (Lane::Patterned | Lane::Grown), Some(rounds)) => rounds.next_large(lane),
            _ => Some(self.drawn(number, supply.opened)),
        };
        if let Some(queue) = queue {
            supply.opened += 1;
            supply.has_ended = !queue
                .positions
                .front()
                .is_some_and(|&it| self.is_wanted(it));
            supply.put(queue);
        }
    }

    /// The cases of a lane in one of this shard's blocks.
    fn drawn(&self, lane: usize, block: u64) -> Queue<'a> {
        let (places, cases) = self.source.cases(lane, self.plan.block(block));
        let position = |place: u64| {
            let index = block * BLOCK + place % BLOCK;
            (self.plan).position(self.rounds.map_or(index, |_| rounds::among_guided(index)))
        };
        Queue {
            positions: places.into_iter().map(position).collect(),
            cases,
        }
    }
}

impl<'a> Supply<'a> {
    fn put(&mut self, queue: Queue<'a>) {
        if let Some(first) = queue.positions.front() {
            let place = (self.open).partition_point(|it| it.positions.front() > Some(first));
            self.open.insert(place, queue);
        }
    }
}

/// A worker's turn at one lane. It yields the lane's next cases, and the lane pays for its time.
pub(super) struct Turn<'d, 'a> {
    dealer: &'d Dealer<'a>,
    /// The number of the lane.
    pub(super) number: usize,
    queue: Option<Queue<'a>>,
    /// How many cases the turn has run that the search had not had before.
    pub(super) new_cases: u64,
    started: Instant,
    /// What the worker had spent beside the cases when the turn began.
    beside: Duration,
}

impl<'a> Turn<'_, 'a> {
    pub(super) fn lane(&self) -> Lane {
        self.dealer.lanes[self.number]
    }

    /// What the turn has cost so far.
    pub(super) fn cost(&self) -> Duration {
        let beside = Account::current().beside_the_cases() - self.beside;
        clock::since(self.started).saturating_sub(beside)
    }

    /// Leaves the remaining cases to other workers.
    pub(super) fn take_no_more(&mut self) {
        self.release(&mut lock(&self.dealer.state));
    }

    fn release(&mut self, state: &mut DealerState<'a>) {
        if let Some(queue) = self.queue.take() {
            state.supplies[self.number].put(queue);
        }
        if state.waiting > 0 {
            self.dealer.changed.notify_all();
        }
    }
}

impl Iterator for Turn<'_, '_> {
    type Item = (CasePosition, Result<Case>);

    fn next(&mut self) -> Option<Self::Item> {
        let queue = self.queue.as_mut()?;
        let position = (queue.positions).pop_front_if(|it| self.dealer.is_wanted(*it))?;
        let Some(case) = queue.cases.next() else {
            queue.positions.clear();
            return None;
        };
        Some((position, case))
    }
}

impl Drop for Turn<'_, '_> {
    fn drop(&mut self) {
        let (cost, mut state) = (self.cost(), lock(&self.dealer.state));
        state.turns.end(self.number, self.new_cases, cost);
        state.busy -= 1;
        self.release(&mut state);
    }
}
