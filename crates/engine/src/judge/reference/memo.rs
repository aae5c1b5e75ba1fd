//! Remembers a right program's answers, in bounded memory.

use std::collections::HashMap;

const MOST_BYTES: usize = 32 << 20;
/// About what an entry takes besides its text.
const OVERHEAD: usize = 80;

#[derive(Clone)]
pub(super) enum Known {
    Answer(String),
    /// An answer that two runs have given, one of them in a fresh process.
    Confirmed(String),
    /// The program gave no answer. `in_full` says whether it had the whole timeout.
    NoAnswer {
        in_full: bool,
    },
}

/// What is known of each case, by the case's fingerprint.
#[derive(Default)]
pub(super) struct Memo {
    entries: HashMap<u64, Known>,
    /// The previous generation of entries. One that is asked for again moves to `entries`, and so is
    /// not forgotten.
    older: HashMap<u64, Known>,
    bytes: usize,
}

impl Known {
    pub(super) fn answer(self) -> Option<String> {
        match self {
            Self::Answer(answer) | Self::Confirmed(answer) => Some(answer),
            Self::NoAnswer { .. } => None,
        }
    }
}

impl Memo {
    pub(super) fn get(&mut self, key: u64) -> Option<Known> {
        if let Some(known) = self.entries.get(&key) {
            return Some(known.clone());
        }
        let known = self.older.remove(&key)?;
        self.insert(key, known.clone());
        Some(known)
    }

    pub(super) fn insert(&mut self, key: u64, known: Known) {
        if self.bytes > MOST_BYTES / 2 {
            (self.older, self.bytes) = (std::mem::take(&mut self.entries), 0);
        }
        self.bytes += OVERHEAD;
        if let Known::Answer(answer) | Known::Confirmed(answer) = &known {
            self.bytes += answer.len();
        }
        self.entries.insert(key, known);
    }
}
