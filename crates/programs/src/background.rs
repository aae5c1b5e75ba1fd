//! Work that holds nothing up, and is given up when its program is no longer needed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

pub(super) struct Background {
    cancel: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Background {
    /// The work must end soon after `cancel` is set.
    pub(super) fn start(cancel: Arc<AtomicBool>, work: impl FnOnce() + Send + 'static) -> Self {
        Self {
            cancel,
            thread: Some(thread::spawn(work)),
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
