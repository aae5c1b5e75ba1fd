//! What a program's runs have taken so far, and so what the next one should take.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// For each power of two of work, the longest run that ended, in microseconds.
pub(crate) struct Pace([AtomicU64; 64]);

impl Pace {
    pub(super) fn new() -> Self {
        Self(std::array::from_fn(|_| AtomicU64::new(0)))
    }

    pub(super) fn record(&self, work: u64, elapsed: Duration) {
        let micros = elapsed.as_micros().max(1) as u64;
        self.0[work.max(1).ilog2() as usize].fetch_max(micros, Ordering::Relaxed);
    }

    /// What the least costly class of case takes: about the price of a run.
    pub(crate) fn quickest(&self) -> Duration {
        let known = self
            .0
            .iter()
            .map(|micros| micros.load(Ordering::Relaxed))
            .filter(|&micros| micros > 0);
        Duration::from_micros(known.min().unwrap_or(0))
    }

    /// A generous estimate: time may grow with the square of the work. `None` if no run this small
    /// has ended yet.
    pub(crate) fn estimate(&self, work: u64) -> Option<Duration> {
        let class = work.max(1).ilog2() as usize;
        let known = |below: usize| {
            Some((below, self.0[below].load(Ordering::Relaxed))).filter(|known| known.1 > 0)
        };
        let (below, micros) = (0..=class).rev().find_map(known)?;
        let growth = 4u64.saturating_pow((class - below) as u32);
        Some(Duration::from_micros(micros.saturating_mul(growth)))
    }
}
