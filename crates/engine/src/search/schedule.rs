//! Deals cases to the workers.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::plan::{CasePosition, Plan};
use super::rounds::{GuidedRounds, ROUND};
use crate::case::Case;
use crate::input::allowance::Allowance;
use crate::input::{BLOCK, Cases};
use crate::system::clock;
use crate::system::parallel::lock;

/// A batch is cut off after this long, so that cases which are slow to make need not wait for a full
/// one.
const LONGEST_TAKE: Duration = Duration::from_millis(50);

/// Makes the block with a given number, within the time for large cases.
pub(crate) type Blocks<'a> = &'a (dyn Fn(u64, &Allowance) -> Cases<'a> + Sync);

/// The cases of a block or a guided round that are still to come.
pub(super) struct OpenBlock<'a> {
    positions: std::ops::Range<CasePosition>,
    cases: Cases<'a>,
    pub(super) is_guided: bool,
}

impl Iterator for OpenBlock<'_> {
    type Item = (CasePosition, Result<Case>);

    fn next(&mut self) -> Option<Self::Item> {
        Some((self.positions.next()?, self.cases.next()?))
    }
}

impl OpenBlock<'_> {
    fn take_some(&mut self, most: usize, is_light: impl Fn(&Case, CasePosition) -> bool) -> Taken {
        let (mut taken, started) = (Taken::default(), clock::now());
        (taken.start, taken.is_guided) = (self.positions.start, self.is_guided);
        // The last case of a round may be a large one, and the others must not wait until it is made.
        let others = (self.positions.end - self.positions.start - 1).max(1) as usize;
        let most = most.min(if self.is_guided { others } else { usize::MAX });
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

/// Cases at consecutive positions, which one worker has taken.
#[derive(Default)]
pub(super) struct Taken {
    pub(super) start: CasePosition,
    pub(super) cases: Vec<Case>,
    pub(super) is_guided: bool,
    /// How many of the cases, from the first on, are fit for a batch.
    pub(super) light: usize,
    /// Why the next case could not be made.
    pub(super) error: Option<anyhow::Error>,
}

/// Which cases a worker would rather have than the earliest.
#[derive(Clone, Copy)]
pub(super) struct Preference {
    /// Whether generated cases come before stored ones.
    pub(super) spares_stored: bool,
    /// Whether guided or drawn cases come first, or `None` for whichever are earlier.
    pub(super) is_guided: Option<bool>,
    /// Cases before this position come first, whether they are drawn or guided.
    pub(super) urgent_before: CasePosition,
}

pub(super) struct CaseSchedule<'a> {
    blocks: Blocks<'a>,
    rounds: Option<&'a GuidedRounds<'a>>,
    heavy: Allowance,
    plan: &'a Plan,
    state: Mutex<ScheduleState<'a>>,
    changed: Condvar,
}

struct ScheduleState<'a> {
    /// How many drawn blocks and guided rounds have been opened.
    blocks: u64,
    rounds: u64,
    /// The blocks that have cases left, and that no worker holds.
    open: Vec<OpenBlock<'a>>,
    /// How many workers may yet make more cases available, and how many wait for that.
    busy: usize,
    waiting: usize,
}

/// A guard that a worker holds until it is done with the cases that it took.
pub(super) struct Busy<'s, 'a>(&'s CaseSchedule<'a>);

impl Drop for Busy<'_, '_> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.busy -= 1;
        self.0.wake(&state);
    }
}

impl<'a> CaseSchedule<'a> {
    pub(super) fn new(
        stored: &'a [Case],
        blocks: Blocks<'a>,
        rounds: Option<&'a GuidedRounds<'a>>,
        plan: &'a Plan,
        heavy: Allowance,
    ) -> Self {
        let stored = OpenBlock {
            positions: -(stored.len() as CasePosition)..0,
            cases: Box::new(stored.iter().cloned().map(Ok)),
            is_guided: false,
        };
        let open = (!stored.positions.is_empty()).then_some(stored);
        Self {
            blocks,
            rounds,
            heavy,
            plan,
            state: Mutex::new(ScheduleState {
                blocks: 0,
                rounds: 0,
                open: open.into_iter().collect(),
                busy: 0,
                waiting: 0,
            }),
            changed: Condvar::new(),
        }
    }

    /// Takes a whole block, for a worker that keeps it to itself.
    pub(super) fn take_whole(&self, preference: Preference) -> Option<OpenBlock<'a>> {
        self.best(&mut lock(&self.state), preference)
    }

    /// The earliest cases that can be had: up to `most`, and no more after one that is not light.
    /// They are made outside the lock, since that may take a program.
    pub(super) fn take(
        &self,
        most: usize,
        preference: Preference,
        is_light: impl Fn(&Case, CasePosition) -> bool,
    ) -> Option<(Taken, Busy<'_, 'a>)> {
        loop {
            let mut state = lock(&self.state);
            let Some(mut block) = self.best(&mut state, preference) else {
                if state.busy == 0 {
                    return None;
                }
                state.waiting += 1;
                let woken = self.changed.wait(state);
                woken.unwrap_or_else(PoisonError::into_inner).waiting -= 1;
                continue;
            };
            state.busy += 1;
            drop(state);
            let busy = Busy(self);
            let taken = block.take_some(most, &is_light);
            if taken.cases.is_empty() && taken.error.is_none() {
                continue;
            }
            if !block.positions.is_empty() && taken.error.is_none() {
                let mut state = lock(&self.state);
                state.open.push(block);
                self.wake(&state);
            }
            return Some((taken, busy));
        }
    }

    fn wake(&self, state: &ScheduleState<'_>) {
        if state.waiting > 0 {
            self.changed.notify_all();
        }
    }

    fn best(&self, state: &mut ScheduleState<'a>, preference: Preference) -> Option<OpenBlock<'a>> {
        let has_open = |state: &ScheduleState<'_>, is_guided| {
            (state.open.iter()).any(|it| it.positions.start >= 0 && it.is_guided == is_guided)
        };
        if !has_open(state, false) {
            let (number, turns) = (state.blocks, if self.rounds.is_some() { 2 } else { 1 });
            let start = self.plan.block(turns * number).saturating_mul(BLOCK);
            let cases = || (self.blocks)(self.plan.block(number), &self.heavy);
            state.blocks += self.open(state, start, false, cases);
        }
        let number = state.rounds;
        let rounds = self.rounds.filter(|it| it.is_ready(number));
        if let Some(rounds) = rounds.filter(|_| !has_open(state, true)) {
            state.rounds += self.open(state, rounds.start(number), true, || rounds.cases(number));
        }
        let rank = |block: &OpenBlock<'_>| {
            let start = block.positions.start;
            let is_other_kind = preference.is_guided.is_some_and(|it| it != block.is_guided);
            let is_spared = preference.spares_stored && start < 0;
            (
                is_spared,
                start >= preference.urgent_before,
                is_other_kind,
                start,
            )
        };
        let best = (0..state.open.len()).min_by_key(|&it| rank(&state.open[it]))?;
        Some(state.open.swap_remove(best))
    }

    /// Opens a block, and returns how many were opened: 1, or 0 if the budget of cases ends before it.
    fn open(
        &self,
        state: &mut ScheduleState<'a>,
        start: u64,
        is_guided: bool,
        cases: impl FnOnce() -> Cases<'a>,
    ) -> u64 {
        let end = self.plan.cases.unwrap_or(u64::MAX);
        let end = end.min(CasePosition::MAX as u64);
        if start >= end {
            return 0;
        }
        let end = end.min(start + if is_guided { ROUND } else { BLOCK });
        let block = OpenBlock {
            positions: start as CasePosition..end as CasePosition,
            cases: cases(),
            is_guided,
        };
        state.open.push(block);
        1
    }
}
