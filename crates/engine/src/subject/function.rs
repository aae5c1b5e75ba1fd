//! A Rust function as a subject.
//!
//! A call cannot be stopped. So one that may take long is made on a thread of its own, which is
//! left behind if it passes its time limit. Once a call has crashed, each is made in a process of its own.

use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::blocked;
use super::execution::{End, Execution, Mode};
use super::panic::{self, Panic};
use super::stopwatch::Stopwatch;
use super::thread::{self, Thread};
use super::watchdog::{Isolation, Watchdog};
use super::{Overhead, Subject};
use crate::case::Case;
use crate::system::interrupt::Cancellation;
use crate::system::parallel;

/// A case of more work than this gets a thread of its own, which costs little next to the call.
const MOST_WORK_IN_PLACE: u64 = 2000;

/// How often a wait looks at the time and for Ctrl-C.
pub(super) const TICK: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub struct Function {
    call: Arc<dyn Fn(&Case) -> String + Send + Sync>,
    watch: Option<Watch>,
}

/// How the calls of a user's function are watched.
#[derive(Clone)]
pub(crate) struct Watch {
    /// The name of the function.
    pub(crate) role: &'static str,
    pub(crate) watchdog: Arc<Watchdog>,
    /// A call that outlasts this is taken to hang.
    pub(crate) timeout: Duration,
}

impl Watch {
    /// Takes a call that has slept until its `limit`. Fails if that would be taken for a hang, while the
    /// call may only have waited for another.
    fn check_wait(&self, case: &Case, started: Instant, limit: Duration) -> Result<()> {
        if limit >= self.timeout {
            blocked::check(self.role, case, &Watchdog::open_calls(started))?;
        }
        Ok(())
    }
}

impl Function {
    /// A function of sharkfuzz's own. Each call is made on the caller's thread, with no time limit.
    pub fn new(call: impl Fn(&Case) -> String + Send + Sync + 'static) -> Self {
        Self {
            call: Arc::new(call),
            watch: None,
        }
    }

    /// A function of the user's, which may hang or crash. The watchdog says where it is called.
    pub(crate) fn watched(
        call: impl Fn(&Case) -> String + Send + Sync + 'static,
        watch: Watch,
    ) -> Self {
        Self {
            call: Arc::new(call),
            watch: Some(watch),
        }
    }

    fn isolation(&self) -> Isolation {
        (self.watch.as_ref()).map_or(Isolation::None, |it| it.watchdog.isolation)
    }

    #[inline]
    fn call(&self, case: &Case, is_isolated: bool) -> Result<String, Panic> {
        let call = || panic::catch(|| (self.call)(case));
        match &self.watch {
            Some(it) => it.watchdog.watch((it.role, case), is_isolated, call),
            None => call(),
        }
    }

    #[cfg(unix)]
    fn run_forked(&self, watch: &Watch, case: &Case, limit: Duration) -> Result<Execution> {
        use std::sync::atomic::Ordering::Relaxed;
        let (watchdog, started) = (&watch.watchdog, Instant::now());
        let is_locked_out = watchdog.is_locked_out.load(Relaxed);
        if let Some(suspect) = watchdog.suspect.as_ref().filter(|_| is_locked_out)
            && suspect.case.fingerprint() != case.fingerprint()
        {
            bail!(blocked::Blocked::new(&suspect.case, None));
        }
        let fork = || super::forked::run(&|| (self.call)(case), limit);
        let Some(crash) = watchdog.known_crash(watch.role, case) else {
            let run = fork()?;
            if run.end == End::TimedOut && run.cpu < limit / 2 {
                watch.check_wait(case, started, limit)?;
            }
            return Ok(run);
        };
        if !is_locked_out {
            let (run, is_first) = (fork()?, !watchdog.has_told_crash.swap(true, Relaxed));
            match run.end {
                End::TimedOut => (watchdog.is_locked_out).store(limit >= watch.timeout, Relaxed),
                // A crash that does not happen again is told once, and so is reported as flaky.
                End::Finished if is_first => {}
                _ => return Ok(run),
            }
        }
        Ok(Execution {
            end: End::Crashed(crash),
            ..Execution::default()
        })
    }

    fn run_isolated(&self, case: &Case, limit: Duration) -> Result<Execution> {
        let (function, own_case) = (self.clone(), case.clone());
        let id = Arc::new(OnceLock::new());
        let own_id = Arc::clone(&id);
        let (sender, result) = mpsc::channel();
        let (started, cancellation) = (Instant::now(), Cancellation::start());
        let task = move || {
            _ = own_id.set(Thread::current());
            let result = function.call(&own_case, true);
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
            if stopwatch.remaining().is_zero() || cancellation.check().is_err() {
                thread.lower_priority();
                cancellation.check()?;
                if let Some(watch) = self.watch.as_ref().filter(|_| stopwatch.has_mostly_slept()) {
                    watch.check_wait(case, started, limit)?;
                }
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
        match self.isolation() {
            #[cfg(unix)]
            Isolation::Processes if let Some(watch) = &self.watch => {
                self.run_forked(watch, case, limit)
            }
            Isolation::Large if mode != Mode::Fastest => self.run_isolated(case, limit),
            _ if self.is_timed(case) => self.run_isolated(case, limit),
            _ => execution(self.call(case, false), Duration::ZERO, Duration::ZERO),
        }
    }

    fn overhead(&self) -> Overhead {
        Overhead::Call
    }

    fn is_timed(&self, case: &Case) -> bool {
        match self.isolation() {
            Isolation::None => false,
            Isolation::Large => case.work() > MOST_WORK_IN_PLACE,
            Isolation::Threads | Isolation::Processes => true,
        }
    }
}

pub(super) fn execution(
    result: Result<String, Panic>,
    elapsed: Duration,
    cpu: Duration,
) -> Result<Execution> {
    let mut execution = Execution {
        elapsed,
        cpu: cpu.min(elapsed),
        ..Execution::default()
    };
    match result {
        Ok(output) => {
            execution.stdout.head = output;
            if !execution.stdout.head.is_empty() && !execution.stdout.head.ends_with('\n') {
                execution.stdout.head.push('\n');
            }
        }
        Err(panic) if panic.is_misuse => bail!(panic.message),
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
        Function::new(answer).run_isolated(&case, limit).unwrap()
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
