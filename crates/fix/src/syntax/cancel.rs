//! Cancels work on a syntax tree at a deadline or at Ctrl-C.
//!
//! Many small functions walk the tree, and on an unusual source any of them may take minutes. They
//! all read it through one method, which counts steps here, so none of them has to check the clock.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use sharkfuzz_engine::system::deadline;
use sharkfuzz_engine::system::interrupt::{self, Interrupted};

thread_local! {
    static STEPS: Cell<u16> = const { Cell::new(0) };
    /// The deadline, which is `None` outside [`cancellable`].
    static END: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Does the work, or returns `None` if it reads a tree after `end` or after Ctrl-C.
pub(crate) fn cancellable<T>(end: Option<Instant>, work: impl FnOnce() -> T) -> Option<T> {
    END.set(end);
    // Unwinding skips the code that restores the engine's deadline, so `within` restores it here.
    let outcome = deadline::within(None, || catch_unwind(AssertUnwindSafe(work)));
    END.set(None);
    match outcome {
        Err(cause) if !cause.is::<Interrupted>() => resume_unwind(cause),
        outcome => outcome.ok(),
    }
}

/// Moves the deadline of the work in progress to a later time.
pub(crate) fn postpone(time: Duration) {
    END.set(END.get().map(|it| it + time));
}

pub(super) fn count_step() {
    STEPS.set(STEPS.get().wrapping_add(1));
    let is_due = STEPS.get() == 0 && END.get().is_some();
    if is_due && (interrupt::requested() || deadline::has_passed(END.get())) {
        // Unlike a panic, `resume_unwind` prints nothing.
        resume_unwind(Box::new(Interrupted));
    }
}
