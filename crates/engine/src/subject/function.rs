//! A Rust function as a subject.
//!
//! A call cannot be stopped. So one that may take long is made on a thread of its own, which is
//! left behind if it passes its time limit.

use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::execution::{End, Execution, Mode};
use super::panic::{self, Panic};
use super::stopwatch::Stopwatch;
use super::thread::{self, Thread};
use super::watchdog::Watchdog;
use super::{Overhead, Subject};
use crate::case::Case;
use crate::system::interrupt::Watch;
use crate::system::parallel;

/// A case of more work than this gets a thread of its own, which costs little next to the call.
const MOST_WORK_IN_PLACE: u64 = 2000;

/// How often a wait looks at the time and for Ctrl-C.
const TICK: Duration = Duration::from_millis(10);

/// Where a function is called.
#[derive(Clone)]
pub enum Calls {
    /// Each call is made on the caller's thread, with no time limit.
    InPlace,
    /// A small case is called in place, where the watchdog notices a hang. Any other is isolated.
    Watched(Arc<Watchdog>),
    /// Each call is made on a thread of its own.
    Isolated,
}

impl Calls {
    /// Runs a task with watched calls. If one gets stuck, the task starts over with isolated ones.
    pub(crate) fn watch<T: Send + 'static>(task: Arc<dyn Fn(Self) -> T + Send + Sync>) -> T {
        let first = Arc::clone(&task);
        Watchdog::run(move |watchdog| first(Self::Watched(watchdog)))
            .unwrap_or_else(|| task(Self::Isolated))
    }
}

pub struct Function {
    call: Arc<dyn Fn(&Case) -> String + Send + Sync>,
    calls: Calls,
}

impl Function {
    pub fn new(call: impl Fn(&Case) -> String + Send + Sync + 'static, calls: Calls) -> Self {
        Self {
            call: Arc::new(call),
            calls,
        }
    }

    fn run_isolated(&self, case: &Case, limit: Duration) -> Result<Execution> {
        let (call, case) = (Arc::clone(&self.call), case.clone());
        let id = Arc::new(OnceLock::new());
        let own_id = Arc::clone(&id);
        let (sender, result) = mpsc::channel();
        let (started, watch) = (Instant::now(), Watch::start());
        let task = move || {
            _ = own_id.set(Thread::current());
            let result = panic::catch(|| call(&case));
            _ = sender.send((result, thread::own_cpu()));
        };
        parallel::deep_thread()
            .spawn(task)
            .context("cannot start a thread")?;
        let mut stopwatch = Stopwatch::new(limit);
        loop {
            if let Ok((result, cpu)) = result.recv_timeout(TICK) {
                return execution(result, started.elapsed(), cpu);
            }
            let thread: Thread = *id.wait();
            let (cpu, elapsed) = (thread.cpu(), started.elapsed());
            // A thread that cannot be seen has just ended, or else is timed by the wall clock.
            if cpu.is_none()
                && let Ok((result, cpu)) = result.try_recv()
            {
                return execution(result, elapsed, cpu);
            }
            stopwatch.record(elapsed, cpu.unwrap_or(elapsed), thread.is_runnable());
            if stopwatch.remaining().is_zero() || watch.check().is_err() {
                thread.lower_priority();
                watch.check()?;
                return Ok(Execution {
                    end: End::TimedOut,
                    elapsed,
                    cpu: stopwatch.cpu(),
                    ..Execution::default()
                });
            }
        }
    }
}

impl Subject for Function {
    fn run(&self, case: &Case, mode: Mode, limit: Duration, _keep: usize) -> Result<Execution> {
        let call = || panic::catch(|| (self.call)(case));
        match &self.calls {
            Calls::InPlace => execution(call(), Duration::ZERO, Duration::ZERO),
            Calls::Watched(watchdog) if mode == Mode::Fastest && !self.is_timed(case) => {
                execution(watchdog.watch(call), Duration::ZERO, Duration::ZERO)
            }
            _ => self.run_isolated(case, limit),
        }
    }

    fn overhead(&self) -> Overhead {
        Overhead::Call
    }

    fn is_timed(&self, case: &Case) -> bool {
        match self.calls {
            Calls::InPlace => false,
            Calls::Watched(_) => case.work() > MOST_WORK_IN_PLACE,
            Calls::Isolated => true,
        }
    }
}

fn execution(result: Result<String, Panic>, elapsed: Duration, cpu: Duration) -> Result<Execution> {
    let mut execution = Execution {
        elapsed,
        cpu: cpu.min(elapsed),
        ..Execution::default()
    };
    match result {
        Ok(output) => {
            execution.stdout.head = output;
            if !execution.stdout.head.ends_with('\n') {
                execution.stdout.head.push('\n');
            }
        }
        Err(panic) if panic.is_misuse => bail!("{}: {}", panic.crash(), panic.message),
        Err(panic) => {
            (execution.end, execution.stderr_tail) = (End::Crashed(panic.crash()), panic.message)
        }
    }
    Ok(execution)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn run(call: fn(), limit: Duration) -> Execution {
        let answer = move |_: &Case| {
            call();
            String::new()
        };
        let case = Case::empty();
        let function = Function::new(answer, Calls::Isolated);
        function.run(&case, Mode::Fresh, limit, 0).unwrap()
    }

    #[test]
    fn sleep_counts_toward_the_limit_but_is_no_cpu_time() {
        let limit = Duration::from_millis(50);
        let run = run(|| std::thread::sleep(Duration::from_secs(60)), limit);
        assert_eq!(run.end, End::TimedOut);
        assert!(run.elapsed >= limit && run.cpu < limit / 2, "{run:?}");
    }

    #[test]
    fn computing_is_cpu_time() {
        const WORK: Duration = Duration::from_millis(30);
        let run = run(|| while thread::own_cpu() < WORK {}, Duration::MAX);
        assert_eq!(run.end, End::Finished);
        assert!(run.cpu >= WORK && run.cpu <= run.elapsed, "{run:?}");
    }
}
