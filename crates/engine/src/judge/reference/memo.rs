//! Remembers a right program's answers, in bounded memory.

use std::collections::HashMap;

const MOST_BYTES: usize = 32 << 20;
/// About what an entry takes besides its text.
const OVERHEAD: usize = 80;

#[derive(Clone)]
pub(super) enum Known {
    Answer(String),
    /// Two runs have given it, one of them in a fresh process.
    Confirmed(String),
    /// It gave none, even in the whole timeout if this says so.
    NoAnswer {
        in_full: bool,
    },
}

/// By the fingerprint of the case.
#[derive(Default)]
pub(super) struct Memo {
    entries: HashMap<u64, Known>,
    /// The entries before those. Whatever is asked for again moves up, and so is never forgotten.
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
