//! The time that counts toward a run's limit: computing and sleeping, but not waiting for a core.
//!
//! The kernel counts the computing. The sleeping is sampled: if no thread wants a core at one look,
//! the run is taken to have slept since the last. Where threads cannot be seen, that makes this the
//! wall clock.

use std::fs;
use std::path::Path;
use std::time::Duration;

/// However busy the machine is, a run ends after this many times its limit by the wall clock.
const MOST_STRETCH: u32 = 10;
/// That cap is never shorter than this, since one wait for a core may be many times a short limit.
const LEAST_CAP: Duration = Duration::from_secs(1);

pub struct Stopwatch {
    limit: Duration,
    elapsed: Duration,
    cpu: Duration,
    asleep: Duration,
}

impl Stopwatch {
    pub fn new(limit: Duration) -> Self {
        Self {
            limit,
            elapsed: Duration::ZERO,
            cpu: Duration::ZERO,
            asleep: Duration::ZERO,
        }
    }

    /// Takes one look at the run. Both times count from its start.
    pub fn record(&mut self, elapsed: Duration, cpu: Duration, is_runnable: bool) {
        if !is_runnable {
            self.asleep += elapsed.saturating_sub(self.elapsed);
        }
        self.elapsed = elapsed;
        // The reported CPU time may fall when a child process ends, so the greatest value is kept.
        self.cpu = self.cpu.max(cpu);
    }

    pub fn cpu(&self) -> Duration {
        self.cpu.min(self.elapsed)
    }

    pub(super) fn has_mostly_slept(&self) -> bool {
        self.asleep > self.cpu
    }

    /// The least time from the last look until the limit is reached. It is zero once the limit has been
    /// reached.
    pub fn remaining(&self) -> Duration {
        let counted = (self.cpu + self.asleep).min(self.elapsed);
        let cap = self.limit.saturating_mul(MOST_STRETCH).max(LEAST_CAP);
        (self.limit.saturating_sub(counted)).min(cap.saturating_sub(self.elapsed))
    }
}

/// Whether the thread with this folder in `/proc` is on a core or waits for one.
pub fn is_runnable(thread: &Path) -> bool {
    let stat = fs::read(thread.join("stat")).unwrap_or_default();
    // The state follows the name, which may hold any byte.
    (stat.rsplit(|&byte| byte == b')').next()).is_some_and(|rest| rest.starts_with(b" R"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds by the wall clock that a run gets, if it is on a core for `share` of every 10.
    fn lifetime(limit: u64, share: u64, is_runnable: impl Fn(u64) -> bool) -> u64 {
        let mut stopwatch = Stopwatch::new(Duration::from_millis(limit));
        let is_over = |&look: &u64| {
            let [elapsed, cpu] = [10, share].map(|step| Duration::from_millis(look * step));
            stopwatch.record(elapsed, cpu, is_runnable(look));
            stopwatch.remaining().is_zero()
        };
        (1..).find(is_over).unwrap() * 10
    }

    #[test]
    fn computing_and_sleeping_count_but_waiting_for_a_core_does_not() {
        assert_eq!(lifetime(1000, 10, |_| true), 1000);
        assert_eq!(lifetime(1000, 0, |_| false), 1000);
        assert_eq!(lifetime(1000, 5, |look| look % 2 == 0), 1000);
        assert_eq!(lifetime(1000, 2, |_| true), 5000);
    }

    #[test]
    fn several_threads_get_no_less_than_the_limit() {
        assert_eq!(lifetime(1000, 40, |_| true), 1000);
    }

    #[test]
    fn a_run_that_never_gets_a_core_still_ends() {
        assert_eq!(lifetime(1000, 0, |_| true), 10_000);
        assert_eq!(lifetime(5, 0, |_| true), 1000);
    }
}
