//! A thread for work that nothing waits for. It is cancelled and joined when its owner is dropped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

pub(crate) struct Background {
    cancel: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Background {
    /// The work must end soon after `cancel` is set.
    pub(crate) fn start(cancel: Arc<AtomicBool>, work: Box<dyn FnOnce() + Send>) -> Self {
        let thread = Some(thread::spawn(work));
        Self { cancel, thread }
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
