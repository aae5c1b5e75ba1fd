//! How long to wait for a right program, which may be a brute force that never answers a large case.
//!
//! Beyond the briefest waits, no more time goes into waiting in vain than into getting answers.

use std::sync::Mutex;
use std::time::Duration;

use super::credit::Credit;
use crate::case::Case;
use crate::subject::execution::Execution;
use crate::system::parallel::lock;

/// On a case that the user did not ask for, a right program gets one part in this many of the timeout.
const SHARE_OF_TIMEOUT: u32 = 10;

/// The briefest wait, on top of the time that the program takes to start.
const BRIEF: Duration = Duration::from_millis(50);

/// An answer pays for this many brief waits at its scale. The time of some programs depends on more
/// than the scale, as that of trial division does.
const WAITS_PER_ANSWER: u32 = 8;

pub(crate) struct Waits {
    timeout: Duration,
    state: Mutex<WaitsState>,
}

struct WaitsState {
    /// The CPU time of the quickest answer.
    quickest: Option<Duration>,
    /// What may still be lost in waiting. A wait takes at most half of it, so that some is always left.
    spare: Duration,
    most_spare: Duration,
    credit: Credit,
}

impl Waits {
    /// `startup` is what a run takes at least, if that is known.
    pub(crate) fn new(timeout: Duration, startup: Option<Duration>) -> Self {
        let state = Mutex::new(WaitsState {
            quickest: startup,
            spare: timeout,
            most_spare: timeout,
            credit: Credit::default(),
        });
        Self { timeout, state }
    }

    /// Keeps the first waits of a short search from taking all of it.
    pub(crate) fn fit_into(&self, budget: Duration) {
        let mut state = lock(&self.state);
        state.most_spare = self.timeout.min(budget / 4);
        state.spare = state.spare.min(state.most_spare);
    }

    pub(crate) fn quickest(&self) -> Option<Duration> {
        lock(&self.state).quickest
    }

    /// The most that a run can take and not be slow, once that is known.
    pub(crate) fn brief(&self) -> Option<Duration> {
        self.quickest().map(|it| BRIEF + 3 * it)
    }

    /// Whether to run the right program on this case at all.
    pub(crate) fn admits(&self, case: &Case) -> bool {
        lock(&self.state).credit.admits(case)
    }

    pub(crate) fn limit(&self, case: &Case) -> Duration {
        let (state, longest) = (lock(&self.state), self.timeout / SHARE_OF_TIMEOUT);
        let limit = match (state.quickest, case.file().filter(|it| it.answer.is_none())) {
            (Some(quickest), None) => (state.spare / 2).min(longest).max(BRIEF) + 3 * quickest,
            // A stored case with no answer gets longer, since someone chose it. So does any case until
            // one has been answered, since the program may just be slow to start.
            (quickest, _) => 3 * (longest + quickest.unwrap_or_default()),
        };
        limit.min(self.timeout)
    }

    pub(crate) fn add_answer(&self, case: &Case, run: &Execution) {
        let mut state = lock(&self.state);
        if state.quickest.is_none() {
            // The earlier runs may have failed only because the program is slow to start.
            state.credit.forgive_all();
        }
        state.quickest = Some(state.quickest.map_or(run.cpu, |it| it.min(run.cpu)));
        state.spare = (state.spare + run.cpu).min(state.most_spare);
        state.credit.note(run.cpu);
        state.credit.refund(case, WAITS_PER_ANSWER * BRIEF);
    }

    pub(crate) fn add_failure(&self, case: &Case, run: &Execution) {
        let mut state = lock(&self.state);
        state.spare = state.spare.saturating_sub(run.cpu);
        // The rest of the wait was paid from what is spare.
        let brief = BRIEF + 3 * state.quickest.unwrap_or_default();
        state.credit.charge(case, 1, brief);
    }
}
