//! Takes a walk's values from a fuzzer's bytes, and gives the bytes for a case.
//!
//! The bytes start with the fields that occur once. Then comes a record of the first value of each
//! other field, a record of the second values, and so on. No offset depends on a size, so a small
//! mutation is a small change, and a short string reaches every field. Missing bytes read as 0.
//!
//! A legal value is stored as it is, little-endian. So when libFuzzer sees the subject compare a
//! value with a constant, it can find the value among the bytes and put the constant in its place.
//! Random bytes seldom spell a legal 8-byte value. An illegal or missing one is therefore taken
//! from any other offset that holds a legal one, which is also where libFuzzer will look for it.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use crate::draw::caps::Caps;
use crate::draw::follow::Proposals;
use crate::instance::Instance;
use crate::language::expr::Id;
use crate::language::interval::Interval;
use crate::language::{Description, Role};
use crate::rng::Rng;
use crate::walk::domain::Domain;
use crate::walk::state::WalkState;

/// A case may have this many values more than the simplest, besides those that its bytes reach.
/// Without a limit, a few bytes could ask for the largest case, and fuzzing would crawl.
const FREE_VALUES: usize = 32;

/// Bytes that spell no legal size stand for one of the smallest sizes, of which this many are used.
const SMALL_SIZES: i128 = 8;

/// Where each value of a description is among the bytes.
pub(crate) struct Layout {
    slots: Vec<Slot>,
    /// The length of a record.
    stride: usize,
    /// How many values a record stands for, including those that leave no choice and take no bytes.
    values_per_record: usize,
}

#[derive(Clone, Default)]
struct Slot {
    /// The bytes of the column's first value.
    first: Range<usize>,
    is_signed: bool,
}

impl Layout {
    pub(crate) fn new(description: &Description) -> Self {
        let intervals = description.intervals();
        let (mut slots, mut end, mut header) = (vec![Slot::default(); intervals.len()], 0, 0);
        for repeats in [false, true] {
            header = end;
            for id in description.ids(|it| it.role != Role::Length && (it.depth > 0) == repeats) {
                let first = end..end + width(intervals[id]);
                end = first.end;
                slots[id] = Slot {
                    first,
                    is_signed: intervals[id].0 < 0,
                };
            }
        }
        Self {
            slots,
            stride: (end - header).max(1),
            values_per_record: description.ids(|column| column.depth > 0).count(),
        }
    }

    fn place(&self, column: Id, occurrence: usize) -> Range<usize> {
        let (first, shift) = (&self.slots[column].first, occurrence * self.stride);
        first.start + shift..first.end + shift
    }
}

/// How many bytes a value takes. A 32-bit value gets 8, since the library's `Input` hands it over
/// as an `i64`, and libFuzzer looks for all the bytes of what is compared.
fn width((low, high): Interval) -> usize {
    let fits = |bytes: &usize| match low {
        0.. => high >> (8 * bytes) == 0,
        _ => (!low | high.max(0)) >> (8 * bytes - 1) == 0,
    };
    if low == high {
        0
    } else {
        [1, 2, 8].into_iter().find(fits).unwrap_or(16)
    }
}

impl Description {
    fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::new(self))
    }

    /// Bytes that decode to this input.
    pub fn encode(&self, case: &Instance) -> Vec<u8> {
        let layout = self.layout();
        let records = case.columns().iter().map(Vec::len).max().unwrap_or(0);
        let mut bytes = vec![0; records * layout.stride];
        for (column, values) in case.columns().iter().enumerate() {
            for (occurrence, value) in values.iter().enumerate() {
                let place = layout.place(column, occurrence);
                bytes.resize(bytes.len().max(place.end), 0);
                bytes[place.clone()].copy_from_slice(&value.to_le_bytes()[..place.len()]);
            }
        }
        if bytes.iter().all(|&byte| byte == 0) {
            // All zeros would decode to the simplest case, so add a byte that no value reads.
            bytes.push(1);
        }
        bytes
    }

    /// The input that a fuzzer's bytes stand for. Any bytes will do, and zeros give the simplest.
    pub fn decode(&self, bytes: &[u8]) -> anyhow::Result<Instance> {
        let (layout, simplest) = (self.layout(), self.simplest()?);
        if bytes.iter().all(|&byte| byte == 0) {
            return Ok(simplest);
        }
        let reached = bytes.len().div_ceil(layout.stride) * layout.values_per_record;
        let most_values =
            simplest.columns().iter().map(Vec::len).sum::<usize>() + FREE_VALUES + reached;
        let reader = Bytes::new(self, layout, bytes);
        let decoded = self.follow(&reader, most_values, &Caps::default(), &mut Rng::new(0, 0));
        Ok(decoded.unwrap_or_else(|| {
            // The bytes break a rule that nothing repairs, so they serve only as a random seed.
            let mut hasher = DefaultHasher::new();
            hasher.write(bytes);
            let mut rng = Rng::new(hasher.finish(), 0);
            let sample = (0..16).find_map(|_| self.sample(&mut rng));
            sample.unwrap_or(simplest)
        }))
    }

    /// The case in which every value is as near to zero as it can be, if the rules allow one.
    pub(crate) fn zeros(&self) -> Option<Instance> {
        let reader = Bytes::new(self, self.layout(), &[]);
        self.follow(&reader, usize::MAX, &Caps::default(), &mut Rng::new(0, 0))
    }
}

struct Bytes<'a> {
    description: &'a Description,
    layout: &'a Layout,
    bytes: &'a [u8],
    /// The numbers of 9 to 32 bits that are written in 8 bytes, at any offset.
    numbers: Vec<i64>,
}

impl<'a> Bytes<'a> {
    fn new(description: &'a Description, layout: &'a Layout, bytes: &'a [u8]) -> Self {
        let words = bytes.array_windows().map(|&word| i64::from_le_bytes(word));
        let is_number = |word: &i64| (1 << 8..1 << 32).contains(&word.unsigned_abs());
        Self {
            description,
            layout,
            bytes,
            numbers: words.filter(is_number).collect(),
        }
    }
}

impl Proposals for Bytes<'_> {
    fn propose(&self, column: Id, legal: &Domain, state: &WalkState) -> Option<i128> {
        let occurrence = state.columns[column].len();
        let place = self.layout.place(column, occurrence);
        let taken = &self.bytes[place.start.min(self.bytes.len())..place.end.min(self.bytes.len())];
        let mut word = [0; 16];
        word[..taken.len()].copy_from_slice(taken);
        if self.layout.slots[column].is_signed && word[..place.len()].last() >= Some(&0x80) {
            word[place.len()..].fill(0xff);
        }
        let value = i128::from_le_bytes(word);
        let is_size = self.description.columns[column].size.is_some();
        let is_given = !taken.is_empty() && (value == 0 || legal.contains(value));
        if !is_given && !is_size && place.len() == 8 && !self.numbers.is_empty() {
            let number = self.numbers[(occurrence + usize::from(word[7])) % self.numbers.len()];
            if legal.contains(number.into()) {
                return Some(number.into());
            }
        }
        // If the subject compares 32 bits, libFuzzer replaces only those, so try them alone too.
        let readings = [value, (value as i32).into(), (value as u32).into()];
        if let Some(value) = readings
            .into_iter()
            .find(|&it| value == 0 || legal.contains(it))
        {
            return Some(value);
        }
        let count = match is_size {
            true => legal.count().min(SMALL_SIZES),
            false => legal.count(),
        };
        Some(legal.nth(value.rem_euclid(count)))
    }
}
