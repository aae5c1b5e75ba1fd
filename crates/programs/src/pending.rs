//! A build in the background, whose result someone may wait for.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};

use crate::background::Background;
use crate::build::Build;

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
        let compiler = build.in_background(move |build| {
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
