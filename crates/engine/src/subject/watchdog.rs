//! Notices a function that hangs where it was called in place, at almost no cost to quick calls.

use std::cell::OnceCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{panic, thread};

use crate::system::parallel::{self, lock};

/// A call that lasts from one look to the next is taken to be stuck.
const INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Watchdog {
    /// For each thread, how often it has entered or left a call. The count is odd during a call.
    counters: Mutex<Vec<Arc<CallCounter>>>,
    has_given_up: AtomicBool,
}

/// The counter is aligned so that those of two threads do not share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct CallCounter(AtomicU64);

thread_local! {
    /// Every thread that makes watched calls is started by one task, and ends with it.
    static COUNTER: OnceCell<Arc<CallCounter>> = const { OnceCell::new() };
}

impl Watchdog {
    /// Runs a task on a new thread. `None` if one of its calls got stuck. The task is then left
    /// behind, and each of its threads stops for good as it comes to the end of a call.
    pub(super) fn run<T: Send + 'static>(
        task: impl FnOnce(Arc<Self>) -> T + Send + 'static,
    ) -> Option<T> {
        let watchdog = Arc::<Self>::default();
        let (alive, ended) = mpsc::channel::<()>();
        let shared = Arc::clone(&watchdog);
        let runner = parallel::deep_thread().spawn(move || {
            let _alive = alive;
            task(shared)
        });
        let runner = runner.expect("a new thread");
        let mut before = Vec::new();
        while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let counters = lock(&watchdog.counters);
            let now: Vec<u64> = counters.iter().map(|it| it.0.load(Relaxed)).collect();
            if (now.iter().zip(&before)).any(|(now, before)| now == before && now % 2 == 1) {
                watchdog.has_given_up.store(true, Relaxed);
                return None;
            }
            before = now;
        }
        let result = runner.join();
        Some(result.unwrap_or_else(|cause| panic::resume_unwind(cause)))
    }

    pub(super) fn watch<T>(&self, call: impl FnOnce() -> T) -> T {
        let step = |counter: &OnceCell<Arc<CallCounter>>| {
            let counter = counter.get_or_init(|| {
                let counter = Arc::default();
                lock(&self.counters).push(Arc::clone(&counter));
                counter
            });
            counter.0.store(counter.0.load(Relaxed) + 1, Relaxed);
        };
        COUNTER.with(step);
        let result = call();
        COUNTER.with(step);
        while self.has_given_up.load(Relaxed) {
            thread::park();
        }
        result
    }
}
