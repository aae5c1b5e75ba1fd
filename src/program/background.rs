//! A build that holds nothing up, and is given up when its program is no longer needed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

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
