//! How `fix` shares out its time.

use std::time::{Duration, Instant};

use sharkfuzz_engine::system::{clock, deadline, interrupt};

#[derive(Clone, Copy)]
pub(super) struct Schedule {
    total: Duration,
    end: Instant,
}

impl Schedule {
    pub(super) fn start(total: Duration) -> Self {
        Self {
            total,
            end: clock::now() + total,
        }
    }

    /// For time that is not charged.
    pub(super) fn extend(&mut self, time: Duration) {
        self.end += time;
    }

    pub(super) fn end(&self) -> Option<Instant> {
        Some(self.end)
    }

    /// For a search that only has to tell the frequent findings apart.
    pub(super) fn short_search(&self) -> Duration {
        (self.total / 25).max(Duration::from_millis(500).min(self.total / 3))
    }

    /// For a search whose silence is to mean something. By default it is as long as that of `stress`.
    pub(super) fn long_search(&self) -> Duration {
        deadline::left(Some(self.end)).clamp(self.total / 10, self.total / 3)
    }

    /// For each step that prepares a round.
    pub(super) fn preparation(&self) -> Duration {
        (self.total / 30).min(Duration::from_secs(5))
    }

    /// The unlikely edits are most of the work. On top of an earlier edit they get their turn only
    /// with ample time, since they keep the user from a fix that is already known.
    pub(super) fn most_edits(&self, is_on_top: bool) -> usize {
        let seconds = self.total.as_secs().max(30) as usize;
        let all = 1000 * seconds;
        if is_on_top {
            all.min(seconds * seconds * 8 / 9)
        } else {
            all
        }
    }

    /// The rest is kept for checking an edit.
    pub(super) fn end_of_trials(&self) -> Option<Instant> {
        Some(self.end - self.total / 6)
    }

    /// The rest is kept for the search that follows a sweep.
    pub(super) fn end_of_sweep(&self) -> Option<Instant> {
        Some(self.end - self.total / 10).max(Some(clock::now() + self.total / 20))
    }

    pub(super) fn has_time_for_trials(&self) -> bool {
        !interrupt::requested() && !deadline::has_passed(self.end_of_trials())
    }
}
