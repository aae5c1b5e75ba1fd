//! A build that holds nothing up, and is given up when its program is no longer needed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use super::build::Build;

pub(super) struct Background {
    cancel: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Background {
    pub(super) fn start(build: &Build, work: impl FnOnce(&Build) + Send + 'static) -> Self {
        let build = Build {
            cancel: Arc::default(),
            ..build.clone()
        };
        Self {
            cancel: Arc::clone(&build.cancel),
            thread: Some(thread::spawn(move || work(&build))),
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

/// Such a build, whose result someone may wait for.
pub(super) struct Pending<T> {
    outcome: Arc<OnceLock<Result<T>>>,
    _compiler: Background,
}

impl<T: Send + Sync + 'static> Pending<T> {
    pub(super) fn start(
        build: &Build,
        work: impl FnOnce(&Build) -> Result<T> + Send + 'static,
    ) -> Self {
        let outcome = Arc::new(OnceLock::new());
        let slot = Arc::clone(&outcome);
        let compiler = Background::start(build, move |build| {
            // Someone may be waiting, so even a panic has to fill the slot.
            let result = catch_unwind(AssertUnwindSafe(|| work(build)));
            slot.get_or_init(|| result.unwrap_or_else(|_| Err(anyhow!("an internal error"))));
        });
        Self {
            outcome,
            _compiler: compiler,
        }
    }

    /// `None` while it is under way. With `wait`, blocks until it has ended.
    pub(super) fn get(&self, wait: bool) -> Option<&Result<T>> {
        if wait {
            self.outcome.wait();
        }
        self.outcome.get()
    }
}
