//! Deals cases to the workers.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::plan::{Plan, Position};
use crate::case::Case;
use crate::clock;
use crate::input::allowance::Allowance;
use crate::input::{BLOCK, Cases};
use crate::parallel::lock;

/// Cases that are slow to make do not wait for a full batch.
const LONGEST_TAKE: Duration = Duration::from_millis(50);

/// Makes the block with a given number, within the time for large cases.
pub(crate) type Blocks<'a> = &'a (dyn Fn(u64, &Allowance) -> Cases<'a> + Sync);

/// The cases of a block that are still to come.
struct Block<'a> {
    positions: std::ops::Range<Position>,
    cases: Cases<'a>,
}

impl Iterator for Block<'_> {
    type Item = (Position, Result<Case>);

    fn next(&mut self) -> Option<Self::Item> {
        Some((self.positions.next()?, self.cases.next()?))
    }
}

impl Block<'_> {
    fn take_some(&mut self, most: usize, is_light: impl Fn(&Case, Position) -> bool) -> Taken {
        let (mut taken, started) = (Taken::default(), clock::now());
        taken.start = self.positions.start;
        for (position, case) in self.take(most) {
            match case {
                Ok(case) => {
                    taken.light += usize::from(is_light(&case, position));
                    taken.cases.push(case);
                }
                Err(error) => taken.error = Some(error),
            }
            let is_last = taken.error.is_some() || taken.light < taken.cases.len();
            if is_last || clock::since(started) > LONGEST_TAKE {
                break;
            }
        }
        taken
    }
}

/// Cases at places in a row.
#[derive(Default)]
pub(super) struct Taken {
    pub(super) start: Position,
    pub(super) cases: Vec<Case>,
    /// How many of them, from the first on, are fit for a batch.
    pub(super) light: usize,
    /// Why the next could not be made.
    pub(super) error: Option<anyhow::Error>,
}

pub(super) struct Schedule<'a> {
    blocks: Blocks<'a>,
    heavy: Allowance,
    stride: u64,
    end: u64,
    state: Mutex<State<'a>>,
    returned: Condvar,
}

struct State<'a> {
    next_block: u64,
    /// Blocks that were begun, by their next position.
    open: BTreeMap<Position, Block<'a>>,
    borrowed: usize,
    waiting: usize,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(
        stored: &'a [Case],
        blocks: Blocks<'a>,
        plan: &Plan,
        heavy: Allowance,
    ) -> Self {
        let positions = -(stored.len() as Position)..0;
        let stored = Block {
            positions,
            cases: Box::new(stored.iter().cloned().map(Ok)),
        };
        let open = BTreeMap::from([(stored.positions.start, stored)]);
        Self {
            blocks,
            heavy,
            stride: plan.shard.map_or(1, |shard| shard.count),
            end: plan.cases.unwrap_or(u64::MAX).min(Position::MAX as u64),
            state: Mutex::new(State {
                next_block: plan.shard.map_or(0, |shard| shard.index),
                open,
                borrowed: 0,
                waiting: 0,
            }),
            returned: Condvar::new(),
        }
    }

    /// One worker's cases, if it keeps each block to itself.
    pub(super) fn whole_blocks(&self) -> impl Iterator<Item = (Position, Result<Case>)> {
        std::iter::from_fn(|| self.earliest(&mut lock(&self.state), false)).flatten()
    }

    /// The earliest cases that can be had: up to `most`, and no more after one that is not light.
    /// They are made outside the lock, since that may take a program.
    pub(super) fn take(
        &self,
        most: usize,
        spares_stored: bool,
        is_light: impl Fn(&Case, Position) -> bool,
    ) -> Option<Taken> {
        let mut state = lock(&self.state);
        loop {
            let Some(mut block) = self.earliest(&mut state, spares_stored) else {
                if state.borrowed == 0 {
                    return None;
                }
                state.waiting += 1;
                state = self
                    .returned
                    .wait(state)
                    .unwrap_or_else(PoisonError::into_inner);
                state.waiting -= 1;
                continue;
            };
            state.borrowed += 1;
            drop(state);
            let taken = block.take_some(most, &is_light);
            state = lock(&self.state);
            state.borrowed -= 1;
            if state.waiting > 0 {
                self.returned.notify_all();
            }
            if !taken.cases.is_empty() || taken.error.is_some() {
                if !block.positions.is_empty() && taken.error.is_none() {
                    state.open.insert(block.positions.start, block);
                }
                return Some(taken);
            }
        }
    }

    /// With `spares_stored`, generated cases come before the stored ones.
    fn earliest(&self, state: &mut State<'a>, spares_stored: bool) -> Option<Block<'a>> {
        let from = if spares_stored { 0 } else { Position::MIN };
        let open = state.open.range(from..).next().map(|(&start, _)| start);
        (open.and_then(|start| state.open.remove(&start)))
            .or_else(|| self.next_block(state))
            .or_else(|| Some(state.open.pop_first()?.1))
    }

    fn next_block(&self, state: &mut State<'a>) -> Option<Block<'a>> {
        let number = state.next_block;
        let start = number
            .checked_mul(BLOCK)
            .filter(|&start| start < self.end)?;
        state.next_block = number.saturating_add(self.stride);
        let positions = start as Position..self.end.min(start + BLOCK) as Position;
        Some(Block {
            positions,
            cases: (self.blocks)(number, &self.heavy),
        })
    }
}
