//! The progress bar, and the findings so far above it. They go to stderr, and only to a terminal.

use std::fmt;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::Duration;

use anstyle::Style;
use indicatif::{ProgressBar, ProgressState, ProgressStyle, WeakProgressBar};
use sharkfuzz_describe::{counted, grouped};

use crate::finding::Finding;
use crate::system::parallel::lock;
use crate::text::{clip_lines, escape};
use crate::verdict::{Failure, Identity};

const STEPS: u64 = 1000;
const MOST_NUMBERS_SHOWN: usize = 300;

static LATEST: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

pub struct Progress {
    bar: Option<ProgressBar>,
    found: Mutex<Vec<&'static str>>,
    /// The fingerprints of the inputs that have been shown, with how each fails.
    shown: Mutex<Vec<(u64, Identity)>>,
}

impl Progress {
    pub fn new(title: &str) -> Self {
        let bar = Some(ProgressBar::new(STEPS)).filter(|bar| !bar.is_hidden());
        let template = ProgressStyle::with_template("{spinner} {prefix} [{bar:20}] {wide_msg}");
        if let (Some(bar), Ok(style)) = (&bar, template) {
            bar.set_style(style.progress_chars("=> "));
            bar.set_prefix(escape(title));
            bar.enable_steady_tick(Duration::from_millis(100));
            // A search that was abandoned for a stuck call never ends its own bar, so the next one
            // does.
            let earlier = lock(&LATEST).replace(bar.downgrade());
            if let Some(earlier) = earlier.and_then(|it| it.upgrade()) {
                earlier.finish_and_clear();
            }
        }
        Self::with_bar(bar)
    }

    /// A progress bar that fills by itself in this time.
    pub fn timed(title: &str, total: Duration) -> Self {
        let progress = Self::new(title);
        let template = ProgressStyle::with_template("{spinner} {prefix} [{time}] {wide_msg}");
        if let (Some(bar), Ok(style)) = (&progress.bar, template) {
            let draw = move |state: &ProgressState, out: &mut dyn fmt::Write| {
                let filled = (20.0 * state.elapsed().div_duration_f64(total)) as usize;
                _ = write!(out, "{:20}", "=".repeat(filled.min(19)) + ">");
            };
            bar.set_style(style.with_key("time", draw));
        }
        progress
    }

    pub fn hidden() -> Self {
        Self::with_bar(None)
    }

    fn with_bar(bar: Option<ProgressBar>) -> Self {
        Self {
            bar,
            found: Mutex::default(),
            shown: Mutex::default(),
        }
    }

    pub(crate) fn is_shown(&self) -> bool {
        self.bar.is_some()
    }

    /// Moves the bar. `share` is how much of the budget is spent, from 0 to 1.
    pub(crate) fn searching(&self, cases: u64, share: f64) {
        let position = (share * STEPS as f64) as u64;
        if let Some(bar) = self.bar.as_ref().filter(|bar| position > bar.position()) {
            bar.set_position(position);
            self.doing(&format!("{} cases", grouped(cases)));
        }
    }

    pub(crate) fn found(&self, failure: &Failure) {
        if self.is_shown() {
            let (mut found, name) = (lock(&self.found), failure.kind().into());
            if let Err(place) = found.binary_search(&name) {
                found.insert(place, name);
            }
        }
    }

    /// Prints a short form of a finding, unless it has been shown before. The report has the rest.
    pub(crate) fn show(&self, finding: &Finding) {
        let Finding { case, failure, .. } = finding;
        let Some(bar) = &self.bar else { return };
        let (mut shown, key) = (
            lock(&self.shown),
            (case.fingerprint(), failure.identity.clone()),
        );
        if shown.contains(&key) {
            return;
        }
        shown.push(key);
        let what = if finding.is_note() { "noted" } else { "found" };
        let label = format!("{what} after {:.1} s ·", bar.elapsed().as_secs_f64());
        let mut text = finding.first_line(&label, Style::new()) + "\n";
        let numbers = case.weight().numbers;
        if numbers > MOST_NUMBERS_SHOWN {
            text += &format!("   (an input of {})\n", counted(numbers as u64, "number"));
        } else {
            for line in clip_lines(&case.shown(), 24) {
                text += &format!("   {}\n", escape(&line));
            }
        }
        self.say(&text);
    }

    /// Prints above the bar.
    pub fn say(&self, text: &str) {
        if let Some(bar) = &self.bar {
            // A terminal that has gone away is no reason to end the search.
            bar.suspend(|| _ = writeln!(io::stderr(), "{text}"));
        }
    }

    pub fn doing(&self, activity: &str) {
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
