//! The current time. A unit test can stop the clock for its own thread, and move it on by hand.

use std::time::{Duration, Instant};

pub fn now() -> Instant {
    #[cfg(test)]
    if let Some(now) = fake::NOW.get() {
        return now;
    }
    Instant::now()
}

pub fn since(start: Instant) -> Duration {
    now().saturating_duration_since(start)
}

#[cfg(test)]
pub(crate) mod fake {
    use std::cell::Cell;
    use std::time::{Duration, Instant};

    thread_local! {
        pub(super) static NOW: Cell<Option<Instant>> = const { Cell::new(None) };
    }

    /// From now on, this thread's time passes only through this function.
    pub(crate) fn advance(time: Duration) {
        NOW.set(Some(NOW.get().unwrap_or_else(Instant::now) + time));
    }
}
