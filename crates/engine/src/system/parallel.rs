//! Work on several threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use super::deadline;

/// The stack of a thread that may call a user's function, which may recurse deeply.
pub(crate) const STACK: usize = 64 << 20;

/// A builder for a thread that may call a user's function.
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
    let results: Vec<Mutex<Option<R>>> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each_index(items.len(), jobs, &|index| {
        *lock(&results[index]) = Some(work(&items[index]));
    });
    results.iter().filter_map(|it| lock(it).take()).collect()
}

/// Starts the threads of [`map`]. It has no type parameters, so that it is compiled only once.
fn for_each_index(count: usize, jobs: usize, work: &(dyn Fn(usize) + Sync)) {
    let (next, end) = (AtomicUsize::new(0), deadline::current());
    let claims = || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
    let worker = || deadline::within(end, || claims().take_while(|&it| it < count).for_each(work));
    thread::scope(|scope| {
        let start = |_| deep_thread().spawn_scoped(scope, worker);
        for thread in Vec::from_iter((0..jobs.min(count)).map(start)) {
            let result = thread.expect("a new thread").join();
            result.unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    });
}

/// Locks a mutex even if another thread has panicked with it. The panic is passed on when that thread
/// is joined, and until then processes must still be cleaned up.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
