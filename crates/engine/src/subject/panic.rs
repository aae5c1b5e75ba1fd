//! Makes a function's panic a value, so that it is a finding and not the end of the run.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use anyhow::anyhow;
use serde::{Deserialize, Serialize};

use super::execution::Crash;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Panic {
    /// The file's name, without folders.
    file: String,
    line: Option<u32>,
    place: String,
    pub message: String,
    /// Whether the panic came from [`misuse`], and so says nothing of the case.
    pub(crate) is_misuse: bool,
}

impl Panic {
    pub fn crash(&self) -> Crash {
        Crash {
            error: format!("panic in {}", self.file),
            line: self.line,
            place: Some(self.place.clone()),
            ..Crash::default()
        }
    }

    /// The error for a panic in code that is not under test.
    pub(crate) fn into_error(self, who: &str) -> anyhow::Error {
        anyhow!("{who} panicked at {}: {}", self.place, self.message)
    }
}

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
    static MISUSED: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Panic> = RefCell::default();
    static LISTENER: RefCell<Option<Listener>> = const { RefCell::new(None) };
}

type Listener = Box<dyn Fn(&Panic)>;

/// Tells the listener of each panic inside [`catch`] on this thread, before that unwinds or aborts.
#[cfg(unix)]
pub(super) fn listen(listener: Listener) {
    LISTENER.set(Some(listener));
}

#[inline]
pub fn catch<T>(function: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    let outer = GUARDED.replace(true);
    // If a panic leaves broken state behind, later runs differ, and that is reported as flaky.
    let result = panic::catch_unwind(AssertUnwindSafe(function));
    GUARDED.set(outer);
    result.map_err(|_| CAUGHT.take())
}

/// Panics because the caller has used the library wrongly.
#[track_caller]
pub(crate) fn misuse(message: &str) -> ! {
    MISUSED.set(true);
    panic!("{message}")
}

/// Records the panics inside [`catch`]. Any other panic still goes to the earlier hook, which under
/// libFuzzer aborts.
fn install_hook() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !GUARDED.get() {
            return earlier(info);
        }
        let file = info
            .location()
            .and_then(|location| Path::new(location.file()).file_name());
        let panic = Panic {
            file: file.unwrap_or_default().to_string_lossy().into_owned(),
            line: info.location().map(|location| location.line()),
            place: (info.location()).map_or(String::new(), ToString::to_string),
            message: info.payload_as_str().unwrap_or_default().to_owned(),
            is_misuse: MISUSED.take(),
        };
        LISTENER.with_borrow(|listener| listener.iter().for_each(|it| it(&panic)));
        CAUGHT.set(panic);
    }));
}
