//! How `fix` shares out its time.

use std::time::{Duration, Instant};

use sharkfuzz_engine::system::{clock, deadline, interrupt};

#[derive(Clone, Copy)]
pub(crate) struct FixSchedule {
    total: Duration,
    end: Instant,
}

impl FixSchedule {
    pub(crate) fn start(total: Duration) -> Self {
        Self {
            total,
            end: clock::now() + total,
        }
    }

    /// Adds time that is not charged to the budget.
    pub(crate) fn extend(&mut self, time: Duration) {
        self.end += time;
    }

    pub(crate) fn end(&self) -> Option<Instant> {
        Some(self.end)
    }

    /// The time for a search that only has to tell the frequent findings apart.
    pub(crate) fn short_search(&self) -> Duration {
        (self.total / 25).max(Duration::from_millis(500).min(self.total / 3))
    }

    /// The time for a search that must be able to pass a program. By default `stress` takes as
    /// long.
    pub(crate) fn long_search(&self) -> Duration {
        deadline::left(Some(self.end)).clamp(self.total / 10, self.total / 3)
    }

    /// The time for each step that prepares a search for an edit.
    pub(crate) fn preparation(&self) -> Duration {
        (self.total / 30).min(Duration::from_secs(5))
    }

    /// How many edits one search may try. The unlikely ones are most of the work. On top of an
    /// earlier edit they are tried only with ample time, since they delay a fix that is already
    /// known.
    pub(crate) fn most_edits(&self, is_on_top: bool) -> usize {
        let seconds = self.total.as_secs().max(30) as usize;
        let all = 1000 * seconds;
        let on_top = all.min(seconds * seconds * 8 / 9);
        if is_on_top { on_top } else { all }
    }

    /// When the trials of edits must end. The rest of the time is kept for checking one.
    pub(crate) fn end_of_trials(&self) -> Option<Instant> {
        Some(self.end - self.total / 6)
    }

    /// When a check must stop comparing two revisions. The rest of the time is kept for its search.
    pub(crate) fn end_of_comparing(&self) -> Option<Instant> {
        Some(self.end - self.total / 10).max(Some(clock::now() + self.total / 20))
    }

    pub(crate) fn has_time_for_trials(&self) -> bool {
        !interrupt::requested() && !deadline::has_passed(self.end_of_trials())
    }
}
