//! Takes a walk's values from a fuzzer's bytes, and gives the bytes for a case.
//!
//! Values follow one another, each little-endian in the fewest of 1, 2, 4, 8 or 16 bytes that hold
//! its bounds. A legal value is stored as it is. So when libFuzzer sees the subject compare a value
//! with a constant, it can find the one among the bytes and put the other in its place.

use std::hash::{DefaultHasher, Hasher};

use sharkfuzz_problems::Rng;

use super::domain::Domain;
use super::guided::Proposals;
use super::print::{Cursor, columns};
use super::state::State;
use super::walk::{Choices, Walk};
use super::{Block, Description, Id, Loop, Violation};
use crate::case::Case;

/// A case may have this many values more than the simplest, and two more for each byte. Missing
/// bytes read as 0, so without a limit a few bytes could ask for the largest case.
const FREE_VALUES: usize = 1024;

/// Bytes that are no legal size stand for one of this many least sizes, which keeps fuzzing quick.
const SMALL_SIZES: i128 = 8;

fn count_values(case: &Case) -> usize {
    columns(case).iter().map(Vec::len).sum()
}

impl Description {
    /// `simplest` is the case that zeros stand for.
    pub(crate) fn decode(&self, bytes: &[u8], simplest: &Case) -> Case {
        if bytes.iter().all(|&byte| byte == 0) {
            return simplest.clone();
        }
        let most_values = count_values(simplest) + FREE_VALUES + 2 * bytes.len();
        let reader = Bytes {
            description: self,
            rest: bytes,
        };
        let decoded = self.follow(&reader, most_values, &mut Rng::new(0, 0));
        decoded.unwrap_or_else(|| {
            // They break a rule that nothing repairs, so they can serve only as a seed.
            let mut hasher = DefaultHasher::new();
            hasher.write(bytes);
            let mut rng = Rng::new(hasher.finish(), 0);
            let sample = (0..16).find_map(|_| self.sample(&mut rng));
            sample.unwrap_or_else(|| simplest.clone())
        })
    }

    /// The case in which every value is as near to zero as it can be, if the rules allow one.
    pub(crate) fn zeros(&self) -> Option<Case> {
        let reader = Bytes {
            description: self,
            rest: &[],
        };
        self.follow(&reader, usize::MAX, &mut Rng::new(0, 0))
    }

    pub(crate) fn encode(&self, case: &Case) -> Vec<u8> {
        let mut writer = Writer {
            cursor: Cursor::new(columns(case)),
            bytes: Vec::new(),
        };
        // The case is legal, so the walk cannot fail.
        _ = Walk::new(self, &mut writer).run();
        let mut bytes = writer.bytes;
        bytes.resize(bytes.len().max(count_values(case) / 2), 0);
        if bytes.iter().all(|&byte| byte == 0) {
            // No value reads this byte. It tells the case from the simplest, which may be another.
            bytes.push(1);
        }
        bytes
    }
}

/// How many bytes a value takes. None, if there is no choice.
fn width(legal: &Domain) -> usize {
    let (low, high) = (legal.low(), legal.high());
    let fits = |bytes: &usize| match low {
        0.. => high >> (8 * bytes) == 0,
        _ => (!low | high.max(0)) >> (8 * bytes - 1) == 0,
    };
    if low == high {
        0
    } else {
        [1, 2, 4, 8].into_iter().find(fits).unwrap_or(16)
    }
}

#[derive(Clone)]
struct Bytes<'a> {
    description: &'a Description,
    rest: &'a [u8],
}

impl Proposals for Bytes<'_> {
    fn propose(&mut self, column: Id, legal: &Domain, _: &State) -> Option<i128> {
        let (width, mut word) = (width(legal), [0; 16]);
        let (taken, rest) = self.rest.split_at(width.min(self.rest.len()));
        word[..taken.len()].copy_from_slice(taken);
        self.rest = rest;
        if legal.low() < 0 && width > 0 && word[width - 1] >= 0x80 {
            word[width..].fill(0xff);
        }
        let value = i128::from_le_bytes(word);
        if value == 0 || legal.contains(value) {
            return Some(value);
        }
        let count = match self.description.columns[column].size {
            Some(_) => legal.count().min(SMALL_SIZES),
            None => legal.count(),
        };
        Some(legal.nth(value.rem_euclid(count)))
    }
}

struct Writer<'a> {
    cursor: Cursor<'a>,
    bytes: Vec<u8>,
}

impl Choices for Writer<'_> {
    fn value(&mut self, column: Id, legal: &Domain, _: &State) -> Result<i128, Violation> {
        let value = self.cursor.take(column);
        self.bytes.extend(&value.to_le_bytes()[..width(legal)]);
        Ok(value)
    }

    fn begin(&mut self, of: &Loop, lengths: &Domain, state: &State) -> Result<usize, Violation> {
        Ok(self.value(of.column, lengths, state)? as usize)
    }

    fn choose(
        &mut self,
        column: Id,
        branches: &[Block],
        state: &State,
    ) -> Result<usize, Violation> {
        Ok(self.value(column, &Domain::below(branches.len()), state)? as usize)
    }
}
