//! Decides which of the cases that a turn makes are run. It leaves out repeats, cases whose scale is in
//! debt, and guided cases that the validator rejects.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::Result;
use foldhash::fast::FixedState;

use super::dealer::Turn;
use super::plan::{CasePosition, Plan};
use super::rounds::GuidedRounds;
use crate::case::Case;
use crate::oracle::Oracle;
use crate::schedule::credit::Credit;
use crate::schedule::lane::Lane;
use crate::system::parallel::lock;

/// One in this many repeats is run all the same, since a program may fail only now and then.
const RUN_AGAIN: u64 = 64;
const MOST_REMEMBERED: usize = 1 << 20;

pub(super) struct Intake<'a> {
    oracle: &'a Oracle<'a>,
    rounds: Option<&'a GuidedRounds<'a>>,
    /// For each lane whose cases may be left out, what they owe.
    credits: Vec<Option<Mutex<Credit>>>,
    /// It is `None` where repeats are run like any other case.
    repeats: Option<Mutex<Repeats>>,
}

impl<'a> Intake<'a> {
    pub(super) fn new(
        oracle: &'a Oracle<'a>,
        rounds: Option<&'a GuidedRounds<'a>>,
        plan: &Plan,
        lanes: &[Lane],
    ) -> Self {
        // A budget of cases promises to run them all.
        let may_leave_out = plan.cases.is_none();
        let credit = |it: &Lane| (may_leave_out && it.has_any_scale()).then(Mutex::default);
        Self {
            oracle,
            rounds,
            credits: lanes.iter().map(credit).collect(),
            // To look a case up would cost a function about as much as to run it.
            repeats: (may_leave_out && !oracle.subject().is_function()).then(Mutex::default),
        }
    }

    /// The case to run at this position, or `None` if it is left out.
    #[inline]
    pub(super) fn admitted(
        &self,
        turn: &mut Turn<'_, '_>,
        position: CasePosition,
        case: Case,
    ) -> Result<Option<Case>> {
        let is_affordable = self.credit(turn).is_none_or(|mut it| it.admits(&case));
        let Some(rounds) = self.rounds.filter(|_| turn.lane() == Lane::Guided) else {
            let mut repeats = self.repeats.as_ref().map(lock);
            let is_new = is_affordable && repeats.as_mut().is_none_or(|it| it.is_new(&case));
            turn.new_cases += u64::from(is_new);
            let is_due =
                is_new || (is_affordable && repeats.is_some_and(|mut it| it.is_due_again()));
            return Ok(is_due.then_some(case));
        };
        if is_affordable {
            // The validator sees a guided case only now, so that its time counts toward the scale.
            let before = turn.cost();
            let is_legal = self.oracle.inputs().format.admits(&case)?;
            if let Some(mut credit) = self.credit(turn) {
                credit.charge(&case, 1, turn.cost() - before);
            }
            if is_legal {
                turn.new_cases += 1;
                return Ok(Some(case));
            }
        }
        rounds.leave_out(position)
    }

    /// Charges what a batch has cost. A slow case ends its batch, so the last one is to blame for any excess.
    pub(super) fn charge(&self, turn: &Turn<'_, '_>, batch: &[Case], cost: Duration) {
        if let (Some(mut credit), Some(last)) = (self.credit(turn), batch.last()) {
            credit.note(cost / batch.len() as u32);
            credit.charge(last, batch.len() as u32, cost);
        }
    }

    fn credit(&self, turn: &Turn<'_, '_>) -> Option<MutexGuard<'_, Credit>> {
        self.credits[turn.number].as_ref().map(lock)
    }
}

#[derive(Default)]
struct Repeats {
    seen: HashSet<u64, FixedState>,
    count: u64,
}

impl Repeats {
    /// Notes the case. A stored one counts as new, since it has a file to report.
    fn is_new(&mut self, case: &Case) -> bool {
        if self.seen.len() == MOST_REMEMBERED {
            self.seen.clear();
        }
        self.seen.insert(case.fingerprint()) || case.file().is_some()
    }

    /// Whether to run a case that is not new.
    fn is_due_again(&mut self) -> bool {
        self.count += 1;
        self.count.is_multiple_of(RUN_AGAIN)
    }
}
