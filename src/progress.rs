//! The progress bar. It goes to stderr, and only to a terminal.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle, WeakProgressBar};

use crate::parallel::lock;
use crate::text::{escape, grouped};
use crate::verdict::Failure;

const STEPS: u64 = 1000;

static LATEST: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

pub(crate) struct Progress {
    bar: Option<ProgressBar>,
    found: Mutex<BTreeSet<&'static str>>,
}

impl Progress {
    pub(crate) fn new(title: &str) -> Self {
        let bar = Some(ProgressBar::new(STEPS)).filter(|bar| !bar.is_hidden());
        if let (Some(bar), Ok(style)) = (
            &bar,
            ProgressStyle::with_template("{spinner} {prefix} [{bar:20}] {wide_msg}"),
        ) {
            bar.set_style(style.progress_chars("=> "));
            bar.set_prefix(escape(title));
            bar.enable_steady_tick(Duration::from_millis(100));
            // A search that was left behind for a stuck call never ends its own bar.
            let earlier = lock(&LATEST).replace(bar.downgrade());
            earlier
                .and_then(|it| it.upgrade())
                .inspect(|it| it.finish_and_clear());
        }
        Self {
            bar,
            found: Mutex::default(),
        }
    }

    pub(crate) fn hidden() -> Self {
        Self {
            bar: None,
            found: Mutex::default(),
        }
    }

    pub(crate) fn is_shown(&self) -> bool {
        self.bar.is_some()
    }

    /// `share` is how much of the budget is spent, from 0 to 1.
    pub(crate) fn searching(&self, cases: u64, share: f64) {
        let position = (share * STEPS as f64) as u64;
        if let Some(bar) = self.bar.as_ref().filter(|bar| position > bar.position()) {
            bar.set_position(position);
            self.doing(&format!("{} cases", grouped(cases)));
        }
    }

    pub(crate) fn found(&self, failure: &Failure) {
        if self.is_shown() {
            lock(&self.found).insert(failure.kind().into());
        }
    }

    pub(crate) fn doing(&self, activity: &str) {
        if let Some(bar) = &self.bar {
            let found = lock(&self.found);
            let found: String = found.iter().map(|kind| format!(" · {kind}")).collect();
            bar.set_message(format!("{activity}{found}"));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
