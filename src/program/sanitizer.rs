//! The sanitizer build, which is compiled in the background so that it holds nothing up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use super::build::Build;
use super::launch::Launch;
use crate::interrupt::Interrupted;

pub(super) struct Sanitizer {
    outcome: Arc<OnceLock<Result<Launch>>>,
    cancel: Arc<AtomicBool>,
    compiler: Option<JoinHandle<()>>,
}

impl Sanitizer {
    pub(super) fn start(build: Build, compile: fn(&Build) -> Result<Launch>) -> Self {
        let outcome = Arc::new(OnceLock::new());
        let cancel = Arc::clone(&build.cancel);
        let slot = Arc::clone(&outcome);
        let compiler = thread::spawn(move || {
            // Someone may be waiting, so even a panic has to fill the slot.
            let attempt = std::panic::AssertUnwindSafe(|| compile(&build));
            let launch = std::panic::catch_unwind(attempt);
            slot.get_or_init(|| launch.unwrap_or_else(|_| Err(anyhow!("an internal error"))));
        });
        Self {
            outcome,
            cancel,
            compiler: Some(compiler),
        }
    }

    /// `None` unless the build has succeeded. With `wait`, blocks until that is known.
    pub(super) fn launch(&self, wait: bool) -> Option<&Launch> {
        if wait {
            self.outcome.wait();
        }
        self.outcome.get()?.as_ref().ok()
    }

    pub(super) fn remark(&self) -> Option<String> {
        let error = self.outcome.get()?.as_ref().err()?;
        let message = format!("{error:#}");
        // A compiler's first line comes after our own.
        let cause = message.lines().take(2).last()?;
        (!error.is::<Interrupted>()).then(|| {
            format!("the sanitizer build failed, so undefined behavior goes unchecked: {cause}")
        })
    }
}

impl Drop for Sanitizer {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
        if let Some(compiler) = self.compiler.take() {
            let _ = compiler.join();
        }
    }
}
