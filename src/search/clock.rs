use std::time::{Duration, Instant};

/// One worker's share of the budget. Confirming a failure is not charged to it.
pub(super) struct Clock {
    started: Instant,
    paused: Duration,
}

impl Clock {
    pub(super) fn start() -> Self {
        Self {
            started: Instant::now(),
            paused: Duration::ZERO,
        }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.paused)
    }

    pub(super) fn pause_for<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let paused_at = Instant::now();
        let result = work();
        self.refund(paused_at.elapsed());
        result
    }

    pub(super) fn refund(&mut self, time: Duration) {
        self.paused += time;
    }
}
