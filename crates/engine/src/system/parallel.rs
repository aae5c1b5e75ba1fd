//! Work on several threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use super::deadline;

/// The stack of a thread that may call a user's function, which may recurse deeply.
const STACK: usize = 64 << 20;

/// Describes such a thread.
pub(crate) fn deep_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK)
}

pub fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Applies `work` to every item on up to `jobs` threads, and keeps their order.
pub fn map<T: Sync, R: Send>(items: &[T], jobs: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if jobs.min(items.len()) <= 1 {
        return items.iter().map(work).collect();
    }
    let (next, end) = (AtomicUsize::new(0), deadline::current());
    let worker = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claims
            .map_while(|index| Some((index, work(items.get(index)?))))
            .collect::<Vec<_>>()
    };
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.min(items.len()))
            .map(|_| {
                deep_thread()
                    .spawn_scoped(scope, || deadline::within(end, worker))
                    .expect("a new thread")
            })
            .collect();
        let joined = threads.into_iter().map(|thread| {
            thread
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause))
        });
        joined.flatten().collect()
    });
    results.sort_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}

/// Locks even after a panic elsewhere. That is passed on when its thread is joined, and until then
/// processes must still be cleaned up.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
