//! What a search is asked to do.

use std::time::Duration;
use std::{fmt, str};

use crate::input::BLOCK;
use crate::verdict::{Identity, Kind};

/// A case's place in the search: from 0 for generated ones, and negative for stored ones.
pub(super) type CasePosition = i64;

#[derive(Clone, Copy, Default)]
pub struct Plan {
    /// How many cases to generate, in all shards together.
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// How long the search may go on in all, if it has run too few cases for a pass. It is `None` where
    /// finding nothing is not reported as a pass.
    pub overtime: Option<Duration>,
    pub first: bool,
    pub strict: bool,
    pub jobs: usize,
    pub shard: Option<Shard>,
    /// Whether a verdict about time must be that of the case itself, and not of a shrunk one.
    pub is_replay: bool,
    /// Whether the search is so short that a case which outlasts it is worth no note.
    pub omits_inconclusive: bool,
    /// Whether shrinking may go on when the time is up.
    pub shrinks_in_full: bool,
}

impl Plan {
    /// Turns the number of a block within this shard into its number in the whole search.
    pub(super) fn block(&self, number: u64) -> u64 {
        (self.shard).map_or(number, |it| {
            number.saturating_mul(it.count).saturating_add(it.index)
        })
    }

    /// Turns the number of a case within this shard into its position in the whole search.
    pub(super) fn position(&self, index: u64) -> CasePosition {
        let start = self.block(index / BLOCK).saturating_mul(BLOCK);
        (start.saturating_add(index % BLOCK).try_into()).unwrap_or(CasePosition::MAX)
    }

    /// The inverse of [`Self::position`].
    pub(super) fn index(&self, position: CasePosition) -> u64 {
        let position = position as u64;
        position / BLOCK / self.shard.map_or(1, |it| it.count) * BLOCK + position % BLOCK
    }

    /// Whether a failure is a finding.
    pub(super) fn counts(&self, identity: &Identity) -> bool {
        self.strict || !identity.is_note
    }

    /// Whether a failure is sure to stay a finding. A later case may yet show that a sanitizer's report
    /// does no harm.
    pub(super) fn surely_counts(&self, identity: &Identity) -> bool {
        self.strict || !(identity.is_note || identity.kind == Kind::UndefinedBehavior)
    }
}

/// The blocks whose number is `index` modulo `count`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub(crate) index: u64,
    pub(super) count: u64,
}

impl str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .map(|(index, count)| (index.parse(), count.parse()));
        match numbers {
            Some((Ok(index), Ok(count))) if index < count => Ok(Self { index, count }),
            _ => Err("a shard is I/N, with I from 0 to N-1, as in 0/4"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
