//! A Rust function as a subject.
//!
//! A call cannot be stopped. So one that may take long is made on a thread of its own, which is
//! left behind if it passes its time limit.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::panic::{self, Panic};
use super::watchdog::Watchdog;
use super::{Overhead, Subject};
use crate::case::Case;
use crate::execution::{End, Execution, Mode};
use crate::interrupt::Watch;
use crate::parallel;

/// Beside a case of more work than this, a new thread costs little.
const MOST_WORK_IN_PLACE: u64 = 2000;

/// How often a wait looks for Ctrl-C.
const TICK: Duration = Duration::from_millis(10);

/// Where a function is called.
#[derive(Clone)]
pub(crate) enum Calls {
    /// On the caller's thread, with no time limit.
    InPlace,
    /// In place for small cases, where the watchdog notices a hang, and otherwise isolated.
    Watched(Arc<Watchdog>),
    /// Each on a thread of its own.
    Isolated,
}

impl Calls {
    /// Runs a task with watched calls. If one gets stuck, the task starts over with isolated ones.
    pub(crate) fn watch<T: Send + 'static>(task: impl Fn(Self) -> T + Send + Sync + 'static) -> T {
        let task = Arc::new(task);
        let first = Arc::clone(&task);
        Watchdog::run(move |watchdog| first(Self::Watched(watchdog)))
            .unwrap_or_else(|| task(Self::Isolated))
    }
}

pub(crate) struct Function {
    call: Arc<dyn Fn(&Case) -> String + Send + Sync>,
    calls: Calls,
}

impl Function {
    pub(crate) fn new(
        call: impl Fn(&Case) -> String + Send + Sync + 'static,
        calls: Calls,
    ) -> Self {
        Self {
            call: Arc::new(call),
            calls,
        }
    }

    fn run_isolated(&self, case: &Case, limit: Duration) -> Result<Execution> {
        let (call, case) = (Arc::clone(&self.call), case.clone());
        let (id_sender, id) = mpsc::channel();
        let (sender, result) = mpsc::channel();
        let (started, watch) = (Instant::now(), Watch::start());
        let task = move || {
            _ = id_sender.send(priority::this_thread());
            _ = sender.send(panic::catch(|| call(&case)));
        };
        parallel::deep_thread()
            .spawn(task)
            .context("cannot start a thread")?;
        loop {
            if let Ok(result) = result.recv_timeout(TICK) {
                return execution(result, started.elapsed());
            }
            let elapsed = started.elapsed();
            if elapsed >= limit || watch.check().is_err() {
                id.recv().into_iter().for_each(priority::lower);
                watch.check()?;
                return Ok(Execution {
                    end: End::TimedOut,
                    elapsed,
                    cpu: elapsed,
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
            Calls::InPlace => execution(call(), Duration::ZERO),
            Calls::Watched(watchdog) if mode == Mode::Fastest && !self.is_timed(case) => {
                execution(watchdog.watch(call), Duration::ZERO)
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

fn execution(result: Result<String, Panic>, elapsed: Duration) -> Result<Execution> {
    let mut execution = Execution {
        elapsed,
        cpu: elapsed,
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

/// Keeps a thread that was left behind from slowing the others. Only Linux has a priority for each.
mod priority {
    use rustix::process::Pid;

    pub(super) fn this_thread() -> Option<Pid> {
        #[cfg(target_os = "linux")]
        return Some(rustix::thread::gettid());
        #[cfg(not(target_os = "linux"))]
        None
    }

    pub(super) fn lower(thread: Option<Pid>) {
        if thread.is_some() {
            _ = rustix::process::setpriority_process(thread, 19);
        }
    }
}
