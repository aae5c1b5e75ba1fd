//! The signals by name. A maintainer can turn some off, to measure what they add.

use std::env;

use anyhow::{Result, bail};

const VARIABLE: &str = "SHARKFUZZ_WITHOUT";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signal {
    Values,
    Relations,
    Patterns,
    Samples,
    Answers,
    Constants,
    Comparisons,
    Cost,
}

const NAMES: [(Signal, &str); 8] = [
    (Signal::Values, "values"),
    (Signal::Relations, "relations"),
    (Signal::Patterns, "patterns"),
    (Signal::Samples, "samples"),
    (Signal::Answers, "answers"),
    (Signal::Constants, "constants"),
    (Signal::Comparisons, "comparisons"),
    (Signal::Cost, "cost"),
];

/// The signals that are turned off.
#[derive(Clone, Default)]
pub struct Without(Vec<Signal>);

impl Without {
    pub fn from_env() -> Result<Self> {
        let list = env::var(VARIABLE).unwrap_or_default();
        let signal = |name: &str| match NAMES.iter().find(|it| it.1 == name) {
            Some(&(signal, _)) => Ok(signal),
            None => bail!(
                "{VARIABLE} names `{name}`, but the signals are {}",
                NAMES.map(|it| it.1).join(", ")
            ),
        };
        list.split_terminator(',')
            .map(signal)
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn allows_constants(&self) -> bool {
        self.allows(Signal::Constants)
    }

    pub(super) fn allows(&self, signal: Signal) -> bool {
        !self.0.contains(&signal)
    }
}
