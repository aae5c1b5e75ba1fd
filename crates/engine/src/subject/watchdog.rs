//! Watches the calls of a user's functions, at almost no cost to quick ones.
//!
//! A call in place cannot be stopped, and a crashed one cannot be unwound. So when a call gets stuck or
//! crashes, the whole task is left behind. It starts over with more isolation, and tries that case first.

#![cfg_attr(not(unix), expect(dead_code, reason = "only Unix catches a crash"))]

use std::cell::RefCell;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};
use std::{panic, thread};

use super::blocked::OpenCall;
use super::execution::Crash;
#[cfg(unix)]
use super::fatal;
use super::thread::{MOST_MEMORY, Thread};
use crate::case::Case;
use crate::system::parallel::{self, lock};

/// The time from one look at the calls to the next.
const INTERVAL: Duration = Duration::from_millis(50);

/// A call in place that lasts this long is taken to be stuck.
const PATIENCE: Duration = Duration::from_millis(500);

/// Which calls are kept apart from their caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Isolation {
    None,
    /// A large case gets a thread of its own.
    Large,
    /// Every call gets a thread of its own.
    Threads,
    /// Every call gets a process of its own.
    Processes,
}

/// A call that got stuck or has crashed.
#[derive(Clone)]
pub(crate) struct Suspect {
    pub(crate) case: Case,
    /// The name of the function that was called.
    role: &'static str,
    crash: Option<Crash>,
    /// What it takes to make the call again in safety.
    pub(crate) needs: Isolation,
}

/// The watch over one attempt at a task.
pub(crate) struct Watchdog {
    pub(crate) isolation: Isolation,
    /// The call that has ended the last attempt.
    pub(crate) suspect: Option<Suspect>,
    pub(super) has_told_crash: AtomicBool,
    /// Whether the suspect has crashed and now hangs, which shows that it has kept a lock.
    pub(super) is_locked_out: AtomicBool,
    callers: Mutex<Vec<Arc<Caller>>>,
    has_given_up: AtomicBool,
}

/// A thread that makes calls. It is aligned so that two of them do not share a cache line.
#[repr(align(128))]
struct Caller {
    thread: Thread,
    is_isolated: bool,
    /// How often it has entered or left a call. The count is odd during a call.
    count: AtomicU64,
    latest: Mutex<Option<(&'static str, Case)>>,
    /// The fault that has ended the thread, or 0.
    fault: AtomicI32,
    seen: Mutex<Seen>,
}

/// Since when a caller's count has stood still, and how many bytes the process held then.
#[derive(Default)]
struct Seen {
    count: u64,
    since: Option<Instant>,
    time: Duration,
    memory: u64,
}

/// The watchdogs of all tests in the process, whose functions may share a lock.
static ALL: Mutex<Vec<Weak<Watchdog>>> = Mutex::new(Vec::new());

thread_local! {
    static CALLER: RefCell<Option<(Weak<Watchdog>, Arc<Caller>)>> = const { RefCell::new(None) };
}

pub(crate) type Task<T> = Arc<dyn Fn(Arc<Watchdog>) -> T + Send + Sync>;

impl Watchdog {
    fn new(isolation: Isolation, suspect: Option<Suspect>) -> Arc<Self> {
        let watchdog = Arc::new(Self {
            isolation,
            suspect,
            has_told_crash: AtomicBool::new(false),
            is_locked_out: AtomicBool::new(false),
            callers: Mutex::default(),
            has_given_up: AtomicBool::new(false),
        });
        let mut all = lock(&ALL);
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(&watchdog));
        watchdog
    }

    /// The calls of the whole process that have not come back. The earlier ones were seen before `start`.
    pub(super) fn open_calls(start: Instant) -> Vec<OpenCall> {
        let open = |caller: &Arc<Caller>| {
            let (count, seen) = (caller.count.load(Relaxed), lock(&caller.seen));
            let (role, case) = lock(&caller.latest).clone().filter(|_| count % 2 == 1)?;
            let thread = (caller.fault.load(Acquire) == 0).then_some(caller.thread);
            let was_seen = count == seen.count && seen.since.is_some_and(|it| it < start);
            Some(OpenCall {
                role,
                case,
                thread,
                is_earlier: was_seen || thread.is_none(),
            })
        };
        let all = Vec::from_iter(lock(&ALL).iter().filter_map(Weak::upgrade));
        let callers = all.iter().flat_map(|it| lock(&it.callers).clone());
        callers.filter_map(|it| open(&it)).collect()
    }

    /// Runs a task on a new thread, and as often as it takes. Each thread of an attempt that is left
    /// behind stops for good as it comes to the end of a call.
    pub(crate) fn run<T: Send + 'static>(
        mut isolation: Isolation,
        mut suspect: Option<Suspect>,
        task: Task<T>,
    ) -> T {
        // A thread that is left behind may still fill the memory, so earlier attempts are watched too.
        let mut attempts = Vec::new();
        'attempts: loop {
            let watchdog = Self::new(isolation, suspect);
            let (alive, ended) = mpsc::channel::<()>();
            let (shared, task) = (Arc::clone(&watchdog), Arc::clone(&task));
            let runner = parallel::deep_thread().spawn(move || {
                let _alive = alive;
                task(shared)
            });
            let runner = runner.expect("a new thread");
            while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let look = |it: &Arc<Self>| it.look(Duration::MAX);
                let mut earlier = Vec::from_iter(attempts.iter().filter_map(look));
                let earlier = earlier.pop().filter(|it| it.needs != isolation);
                if let Some(found) = watchdog.look(PATIENCE).or(earlier) {
                    watchdog.has_given_up.store(true, Relaxed);
                    (isolation, suspect) = (found.needs, Some(found));
                    attempts.push(watchdog);
                    attempts.iter().for_each(|it| it.quieten(isolation));
                    continue 'attempts;
                }
            }
            // To free what a crashed thread has allocated would need a lock that it may hold.
            attempts.into_iter().for_each(std::mem::forget);
            return (runner.join()).unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    }

    /// A watchdog for a fuzzer, whose thread makes the calls and cannot start over. `on_suspect` gets
    /// each call that crashes or outlasts the `timeout`, on another thread.
    pub(crate) fn beside_fuzzer(
        timeout: Duration,
        on_suspect: impl Fn(Suspect) + Send + 'static,
    ) -> Arc<Self> {
        super::thread::deepen_main_stack();
        let watchdog = Self::new(Isolation::None, None);
        let weak = Arc::downgrade(&watchdog);
        let watch = move || {
            while let Some(suspect) = weak.upgrade().map(|it| it.look(timeout)) {
                suspect.map_or_else(|| thread::sleep(INTERVAL), &on_suspect);
            }
        };
        parallel::deep_thread().spawn(watch).expect("a new thread");
        watchdog
    }

    /// Keeps the calls that are left behind out of the way of an attempt with this isolation. A forked
    /// process would inherit any lock that one of them held just then, so before that they are stopped.
    fn quieten(&self, isolation: Isolation) {
        for caller in lock(&self.callers).iter() {
            let is_in_call =
                || caller.count.load(Relaxed) % 2 == 1 && caller.fault.load(Acquire) == 0;
            if is_in_call() && isolation == Isolation::Processes {
                caller.thread.stop();
                let waits =
                    (0..PATIENCE.div_duration_f32(INTERVAL) as u32).take_while(|_| is_in_call());
                waits.for_each(|_| thread::sleep(INTERVAL));
            }
            caller.thread.lower_priority();
        }
    }

    /// Looks at each caller, and stops any call during which the memory has grown by much.
    fn look(&self, patience: Duration) -> Option<Suspect> {
        let mut callers = lock(&self.callers);
        callers.retain(|it| Arc::strong_count(it) > 1);
        let suspects = callers.iter().filter_map(|caller| {
            let suspect = |crash, needs| {
                let (role, case) = lock(&caller.latest).clone()?;
                let suspect = Suspect {
                    case,
                    role,
                    crash,
                    needs,
                };
                Some((suspect, caller.thread))
            };
            #[cfg(unix)]
            if let fault @ 1.. = caller.fault.load(Acquire) {
                if !self.has_given_up.load(Relaxed) {
                    fatal::drop_cached_blocks();
                }
                return suspect(fatal::crash(fault), Isolation::Processes);
            }
            let (count, mut seen) = (caller.count.load(Relaxed), lock(&caller.seen));
            if count % 2 == 0 {
                return None;
            }
            let (memory, time) = (caller.thread.memory(), Duration::ZERO);
            if count != seen.count {
                *seen = Seen {
                    count,
                    since: Some(Instant::now()),
                    time,
                    memory,
                };
            } else if memory > seen.memory + MOST_MEMORY / 2 {
                caller.thread.stop();
            }
            seen.time += INTERVAL;
            let has_just_outlasted = seen.time > patience && seen.time - INTERVAL <= patience;
            (has_just_outlasted && !caller.is_isolated)
                .then(|| suspect(None, Isolation::Threads))?
        });
        // A call that sleeps may only be waiting for one that computes.
        let rank =
            |it: &(Suspect, Thread)| (it.0.needs != Isolation::Processes, !it.1.is_runnable());
        suspects.min_by_key(rank).map(|it| it.0)
    }

    /// Makes a call on this thread. It must not unwind.
    #[inline]
    pub(super) fn watch<T>(
        self: &Arc<Self>,
        (role, case): (&'static str, &Case),
        is_isolated: bool,
        call: impl FnOnce() -> T,
    ) -> T {
        let is_own = |it: &(Weak<Self>, _)| it.0.as_ptr() == Arc::as_ptr(self);
        let own = CALLER.take().filter(is_own);
        let own = own.unwrap_or_else(|| (Arc::downgrade(self), self.add_caller(is_isolated)));
        let caller = &own.1;
        *lock(&caller.latest) = Some((role, case.clone()));
        let step = || caller.count.store(caller.count.load(Relaxed) + 1, Relaxed);
        step();
        #[cfg(unix)]
        let call = || fatal::guard(&caller.fault, call);
        let result = call();
        step();
        while self.has_given_up.load(Relaxed) {
            thread::park();
        }
        CALLER.set(Some(own));
        result
    }

    #[cold]
    fn add_caller(&self, is_isolated: bool) -> Arc<Caller> {
        let caller = Arc::new(Caller {
            thread: Thread::current(),
            is_isolated,
            count: AtomicU64::new(0),
            latest: Mutex::default(),
            fault: AtomicI32::new(0),
            seen: Mutex::default(),
        });
        lock(&self.callers).push(Arc::clone(&caller));
        caller
    }

    /// The crash that has ended the last attempt, if it was in this call.
    pub(super) fn known_crash(&self, role: &'static str, case: &Case) -> Option<Crash> {
        let is_same =
            |it: &&Suspect| it.role == role && it.case.fingerprint() == case.fingerprint();
        self.suspect.as_ref().filter(is_same)?.crash.clone()
    }
}
