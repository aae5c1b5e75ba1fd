//! Tells a call that hangs from one that may only be waiting for a lock of an earlier call, which has
//! crashed or was left behind and so will never let go of it.

use std::fmt;

use super::thread::Thread;
use crate::case::Case;
use crate::text::indented;

/// A call that has not come back.
pub(super) struct OpenCall {
    pub(super) role: &'static str,
    pub(super) case: Case,
    /// The call's thread, unless that has crashed or was stopped.
    pub(super) thread: Option<Thread>,
    /// Whether the call had begun before the one that is in question.
    pub(super) is_earlier: bool,
}

/// The error for a call that may have been kept from its end by another. It holds the input of the other,
/// and that of the call if it was made.
#[derive(Debug)]
pub(crate) struct Blocked {
    holder: String,
    waiter: Option<String>,
}

impl Blocked {
    pub(super) fn new(holder: &Case, waiter: Option<&Case>) -> Self {
        let shown = |case: &Case| indented(&case.shown());
        Self {
            holder: shown(holder),
            waiter: waiter.map(shown),
        }
    }
}

impl fmt::Display for Blocked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let holder = &self.holder;
        write!(
            f,
            "later calls may be waiting for a lock, since a call never came back from this input:\n{holder}"
        )?;
        (self.waiter.iter()).try_for_each(|it| write!(f, "\none has waited on this input:\n{it}"))
    }
}

impl std::error::Error for Blocked {}

/// What an open call is doing. The first kind is the likeliest to hold a lock.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Activity {
    DeadOrComputing,
    Asleep,
    /// The call waits for the same lock as another.
    Queued,
}

/// Takes a call that has slept until its time was up, and fails unless that is its own doing.
pub(super) fn check(role: &str, case: &Case, calls: &[OpenCall]) -> Result<(), Blocked> {
    let locks = Vec::from_iter(calls.iter().map(|it| it.thread?.awaited_lock()));
    let is_shared = |lock: &Option<_>| locks.iter().filter(|it| *it == lock).count() > 1;
    let activity = |call: &OpenCall, lock: &Option<_>| match call.thread {
        thread if thread.is_none_or(Thread::is_runnable) => Activity::DeadOrComputing,
        _ if lock.is_some() && is_shared(lock) => Activity::Queued,
        _ => Activity::Asleep,
    };
    let earlier = calls.iter().zip(&locks).filter(|it| it.0.is_earlier);
    let mut earlier = Vec::from_iter(earlier.map(|(call, lock)| (activity(call, lock), call)));
    if earlier.iter().all(|it| it.0 == Activity::Asleep) {
        return Ok(());
    }
    earlier.sort_by_key(|it| it.0);
    let (likeliest, holder) = earlier[0];
    earlier.retain(|it| it.0 == likeliest);
    // An earlier call on this very input that waits for no other has shown the hang by itself.
    let is_witness = |(_, it): &(_, &OpenCall)| {
        it.thread.is_some() && it.role == role && it.case.fingerprint() == case.fingerprint()
    };
    let is_shown = match likeliest {
        Activity::Queued => earlier.iter().all(is_witness),
        _ => earlier.iter().any(is_witness),
    };
    match is_shown {
        true => Ok(()),
        false => Err(Blocked::new(&holder.case, Some(case))),
    }
}
