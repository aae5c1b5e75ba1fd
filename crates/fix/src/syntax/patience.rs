//! Gives up work on a syntax tree at a deadline or at Ctrl-C.
//!
//! Many small functions walk the tree, and on an odd source any of them may take minutes. They all
//! reach it through one method, which counts steps here. So none of them has to look at the clock.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use sharkfuzz_engine::system::deadline;
use sharkfuzz_engine::system::interrupt::{self, Interrupted};

thread_local! {
    static STEPS: Cell<u16> = const { Cell::new(0) };
    /// `None` outside [`interruptible`].
    static END: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// `None` if the work was given up. It gets a function that puts the end off.
pub(crate) fn interruptible<T>(
    end: Option<Instant>,
    work: impl FnOnce(&dyn Fn(Duration)) -> T,
) -> Option<T> {
    END.set(end);
    let extend = |time| END.set(END.get().map(|it| it + time));

    // `within` puts back the deadline that the work had changed.
    let outcome = deadline::within(None, || catch_unwind(AssertUnwindSafe(|| work(&extend))));
    END.set(None);
    match outcome {
        Err(cause) if !cause.is::<Interrupted>() => resume_unwind(cause),
        outcome => outcome.ok(),
    }
}

pub(super) fn count_step() {
    STEPS.set(STEPS.get().wrapping_add(1));
    if STEPS.get() == 0
        && END.get().is_some()
        && (interrupt::requested() || deadline::has_passed(END.get()))
    {
        // Unlike a panic, this prints nothing.
        resume_unwind(Box::new(Interrupted));
    }
}
