//! Makes a solver's panic a value, so that it is a finding and not the end of the run.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

#[derive(Default)]
pub(super) struct Panic {
    /// The file's name, without folders.
    pub(super) file: String,
    pub(super) line: Option<u32>,
    pub(super) message: String,
}

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Panic> = RefCell::default();
}

pub(super) fn catch<T>(solver: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    let outer = GUARDED.replace(true);
    // A solver keeps nothing between cases, so no broken state outlives its panic.
    let result = panic::catch_unwind(AssertUnwindSafe(solver));
    GUARDED.set(outer);
    result.map_err(|_| CAUGHT.take())
}

/// Any other panic still goes to the earlier hook, which under libFuzzer aborts.
fn install_hook() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !GUARDED.get() {
            return earlier(info);
        }
        let file = info
            .location()
            .and_then(|location| Path::new(location.file()).file_name());
        CAUGHT.set(Panic {
            file: file.unwrap_or_default().to_string_lossy().into_owned(),
            line: info.location().map(|location| location.line()),
            message: info.payload_as_str().unwrap_or_default().to_owned(),
        });
    }));
}
