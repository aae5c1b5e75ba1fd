//! Deals cases to the workers.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use anyhow::Result;

use super::plan::{Plan, Position};
use crate::case::Case;
use crate::input::allowance::Allowance;
use crate::input::{BLOCK, Cases};
use crate::parallel::lock;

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

    /// One worker's cases. With `whole_blocks` it keeps each block to itself, which is cheaper.
    /// Otherwise it hands the block back after each case, so that a slow subject has all cores on
    /// the earliest cases.
    pub(super) fn cases(
        &self,
        whole_blocks: bool,
    ) -> impl Iterator<Item = (Position, Result<Case>)> {
        let mut kept: Option<Block<'a>> = None;
        std::iter::from_fn(move || {
            if !whole_blocks {
                return self.take_case();
            }
            loop {
                if let Some(case) = kept.as_mut().and_then(Block::next) {
                    return Some(case);
                }
                kept = Some(self.earliest(&mut lock(&self.state))?);
            }
        })
    }

    /// The earliest case that can be had. It is made outside the lock, since that may take a program.
    fn take_case(&self) -> Option<(Position, Result<Case>)> {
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

    fn earliest(&self, state: &mut State<'a>) -> Option<Block<'a>> {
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
            cases: (self.blocks)(number, &self.heavy),
        })
    }
}
