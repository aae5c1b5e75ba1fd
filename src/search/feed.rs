//! Deals cases to the workers.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use anyhow::Result;

use super::{Plan, Position};
use crate::parallel::lock;
use crate::problem::{BLOCK, Cases};

/// Makes the block with a given number.
pub(crate) type Blocks<'a, C> = &'a (dyn Fn(u64) -> Cases<'a, C> + Sync);

/// The cases of a block that are still to come.
pub(super) struct Block<'a, C> {
    positions: std::ops::Range<Position>,
    cases: Cases<'a, C>,
}

impl<C> Iterator for Block<'_, C> {
    type Item = (Position, Result<C>);

    fn next(&mut self) -> Option<Self::Item> {
        Some((self.positions.next()?, self.cases.next()?))
    }
}

/// A worker that tests a solver keeps a whole block to itself. One that tests a program hands the
/// block back after each case, so that a slow program has all cores on the earliest cases.
pub(super) struct Feed<'a, C> {
    blocks: Blocks<'a, C>,
    stride: u64,
    end: u64,
    state: Mutex<State<'a, C>>,
    returned: Condvar,
}

struct State<'a, C> {
    next_block: u64,
    /// Blocks that were begun, by their next position.
    open: BTreeMap<Position, Block<'a, C>>,
    borrowed: usize,
    waiting: usize,
}

impl<'a, C: Clone + Send + Sync> Feed<'a, C> {
    pub(super) fn new(stored: &'a [C], blocks: Blocks<'a, C>, plan: &Plan) -> Self {
        let positions = -(stored.len() as Position)..0;
        let stored = Block {
            positions,
            cases: Box::new(stored.iter().cloned().map(Ok)),
        };
        let open = BTreeMap::from([(stored.positions.start, stored)]);
        Self {
            blocks,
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

    /// The earliest block that nobody holds, for good.
    pub(super) fn take_block(&self) -> Option<Block<'a, C>> {
        self.earliest(&mut lock(&self.state))
    }

    /// The earliest case that can be had. It is made outside the lock, since that may take a program.
    pub(super) fn take_case(&self) -> Option<(Position, Result<C>)> {
        let mut state = lock(&self.state);
        loop {
            let Some(mut block) = self.earliest(&mut state) else {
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
            let case = block.next();
            state = lock(&self.state);
            state.borrowed -= 1;
            if state.waiting > 0 {
                self.returned.notify_all();
            }
            if case.is_some() {
                if !block.positions.is_empty() {
                    state.open.insert(block.positions.start, block);
                }
                return case;
            }
        }
    }

    fn earliest(&self, state: &mut State<'a, C>) -> Option<Block<'a, C>> {
        if let Some((_, block)) = state.open.pop_first() {
            return Some(block);
        }
        let number = state.next_block;
        let start = number
            .checked_mul(BLOCK)
            .filter(|&start| start < self.end)?;
        state.next_block = number.saturating_add(self.stride);
        let positions = start as Position..self.end.min(start + BLOCK) as Position;
        Some(Block {
            positions,
            cases: (self.blocks)(number),
        })
    }
}
