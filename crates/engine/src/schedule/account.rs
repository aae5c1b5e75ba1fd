//! Where a worker's time goes.
//!
//! The account belongs to the thread, so that any code can charge it without its being passed down.

use std::cell::Cell;
use std::time::Duration;

use crate::system::clock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Making,
    Validator,
    RightProgram,
    Checker,
    Subject,
    Tracing,
    // The parts from here on are work beside the cases, which no lane pays for.
    /// Fresh runs that check warm ones.
    Fresh,
    Sanitized,
    /// Runs that tell whether a slow case hangs.
    Examining,
    /// Runs that confirm a failure.
    Confirming,
}

const PARTS: usize = Part::Confirming as usize + 1;

/// The parts that a case costs, as a report names them.
const NAMES: [(Part, &str); 6] = [
    (Part::Making, "making the inputs"),
    (Part::Validator, "the validator"),
    (Part::RightProgram, "the right program"),
    (Part::Checker, "the checker"),
    (Part::Subject, "the program under test"),
    (Part::Tracing, "tracing the programs"),
];

/// The time on each part, in nanoseconds. A part is negative only while it is under way.
#[derive(Clone, Copy, Default)]
pub(crate) struct Account([i64; PARTS]);

thread_local! {
    static ACCOUNT: Cell<Account> = const { Cell::new(Account([0; PARTS])) };
    static CURRENT: Cell<Option<Part>> = const { Cell::new(None) };
}

impl Part {
    fn is_beside(self) -> bool {
        self as usize >= Self::Fresh as usize
    }
}

/// Does the work and charges its time to the part. Work beside the cases includes all that it calls.
pub fn charge<T>(part: Part, work: impl FnOnce() -> T) -> T {
    let outer = CURRENT.get();
    if outer.is_some_and(Part::is_beside) {
        return work();
    }
    CURRENT.set(Some(part));
    let (started, result) = (clock::now(), work());
    CURRENT.set(outer);
    let (time, mut account) = (clock::since(started).as_nanos() as i64, ACCOUNT.get());
    account.0[part as usize] += time;
    outer.inspect(|&it| account.0[it as usize] -= time);
    ACCOUNT.set(account);
    result
}

impl Account {
    /// This thread's account so far.
    pub(crate) fn current() -> Self {
        ACCOUNT.get()
    }

    /// Returns this thread's account, and starts a new one.
    pub(crate) fn take() -> Self {
        ACCOUNT.take()
    }

    pub(crate) fn of(&self, part: Part) -> Duration {
        Duration::from_nanos(self.0[part as usize].max(0) as u64)
    }

    pub(crate) fn beside_the_cases(&self) -> Duration {
        Duration::from_nanos(self.0[Part::Fresh as usize..].iter().sum::<i64>() as u64)
    }

    pub(crate) fn merge(&mut self, other: Self) {
        (self.0.iter_mut().zip(other.0)).for_each(|(own, other)| *own += other);
    }

    /// What the cases have cost in all.
    pub(crate) fn of_the_cases(&self) -> Duration {
        NAMES.iter().map(|it| self.of(it.0)).sum()
    }

    /// A phrase that names the part on which the cases spent the most.
    pub(crate) fn slowest(&self) -> String {
        let parts = NAMES.iter().map(|&(part, name)| (self.of(part), name));
        let (time, name) = parts.max().unwrap_or_default();
        let share = 100 * time.as_nanos() / self.of_the_cases().as_nanos().max(1);
        format!("{share}% of the time went into {name}")
    }
}
