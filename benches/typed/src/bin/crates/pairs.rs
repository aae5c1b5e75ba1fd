//! Eight crates against `std` or a plain function. Each was chosen by a line of its changelog, which is
//! given here in other words, before any was tried.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bytes::Buf;
use circular_buffer::CircularBuffer;
use num_bigint::BigUint;
use similar::{Algorithm, DiffTag};

use crate::{Runner, pair};

type Pair = fn() -> Runner;

pub const ALL: [(&str, Pair); 8] = [
    ("bytes", bytes),
    ("circular-buffer", circular_buffer),
    ("num-bigint", num_bigint),
    ("rangemap", rangemap),
    ("similar", similar),
    ("slab", slab),
    ("strsim", strsim),
    ("textwrap", textwrap),
];

/// `get_int` panics when it is to read no bytes.
fn bytes() -> Runner {
    let plain = |(bytes, count): &([u8; 8], u8)| {
        let taken = &bytes[..usize::from(count % 9)];
        let sign = taken.first().map_or(0, |&it| i64::from(it as i8 >> 7));
        taken.iter().fold(sign, |sum, &it| sum << 8 | i64::from(it))
    };
    pair(plain, |(bytes, count)| {
        (&bytes[..]).get_int(usize::from(count % 9))
    })
}

/// `==` panics for some buffers. `Some` pushes at the back, and `None` pops at the front.
fn circular_buffer() -> Runner {
    let plain = |steps: &[Vec<Option<u8>>; 2]| {
        let [one, other] = steps.each_ref().map(|steps| {
            let mut queue = VecDeque::new();
            for step in steps {
                if step.is_none() || queue.len() == 5 {
                    queue.pop_front();
                }
                queue.extend(*step);
            }
            queue
        });
        one == other
    };
    pair(plain, |steps| {
        let [one, other] = steps.each_ref().map(|steps| {
            let mut buffer = CircularBuffer::<5, u8>::new();
            for step in steps {
                match step {
                    Some(item) => buffer.push_back(*item),
                    None => _ = buffer.pop_front(),
                }
            }
            buffer
        });
        one == other
    })
}

/// Multiplication panics for some numbers.
fn num_bigint() -> Runner {
    let plain = |(a, b): &(Vec<u32>, Vec<u32>)| {
        let mut digits = vec![0; a.len() + b.len()];
        for (i, &x) in a.iter().enumerate() {
            let mut carry = 0;
            for (j, &y) in b.iter().enumerate() {
                carry += u64::from(x) * u64::from(y) + u64::from(digits[i + j]);
                (digits[i + j], carry) = (carry as u32, carry >> 32);
            }
            digits[i + b.len()] = carry as u32;
        }
        BigUint::new(digits)
    };
    pair(plain, |(a, b)| {
        BigUint::from_slice(a) * BigUint::from_slice(b)
    })
}

/// `gaps` gives empty or wrong gaps.
fn rangemap() -> Runner {
    type Ends = (u8, u8);
    let range = |&(a, b): &Ends| a.min(b)..=a.max(b);
    let plain = move |(ranges, outer): &(Vec<(Ends, bool)>, Ends)| {
        let covered = BTreeSet::from_iter(ranges.iter().flat_map(|it| range(&it.0)));
        let free = Vec::from_iter(range(outer).filter(|it| !covered.contains(it)));
        let gaps = free.chunk_by(|a, b| a + 1 == *b);
        Vec::from_iter(gaps.map(|it| (i32::from(it[0]), i32::from(it[it.len() - 1]))))
    };
    pair(plain, move |(ranges, outer)| {
        let wide = |it| i32::from(*range(it).start())..=i32::from(*range(it).end());
        let mut map = rangemap::RangeInclusiveMap::new();
        ranges.iter().for_each(|it| map.insert(wide(&it.0), it.1));
        Vec::from_iter(map.gaps(&wide(outer)).map(|it| it.into_inner()))
    })
}

/// The LCS diff panics if the common start and the common end overlap. A diff must give the new list.
fn similar() -> Runner {
    pair(
        |(_, new): &(Vec<u8>, Vec<u8>)| new.clone(),
        |(old, new)| {
            let steps = similar::capture_diff_slices(Algorithm::Lcs, old, new);
            let parts = steps.iter().map(|step| match step.tag() {
                DiffTag::Equal => &old[step.old_range()],
                _ => &new[step.new_range()],
            });
            parts.flatten().copied().collect()
        },
    )
}

/// `from_iter` gives a slab on which a later `insert` panics. Each new entry must get a free key.
fn slab() -> Runner {
    let entries = |list: &[u8]| Vec::from_iter(list.iter().map(|&key| (usize::from(key), ())));
    let plain = move |(keys, more): &(Vec<u8>, u8)| {
        BTreeMap::from_iter(entries(keys)).len() + usize::from(*more)
    };
    pair(plain, move |(keys, more)| {
        let mut slab = slab::Slab::from_iter(entries(keys));
        (0..*more).for_each(|_| _ = slab.insert(()));
        slab.iter().count()
    })
}

/// Jaro's similarity counts transpositions wrongly.
fn strsim() -> Runner {
    let rounded = |similarity: f64| (similarity * 1e6 + 0.123).round();
    let plain = move |(a, b): &(String, String)| {
        let [a, b] = [a, b].map(|it| Vec::from_iter(it.chars()));
        let reach = (a.len().max(b.len()) / 2).saturating_sub(1);
        let (mut in_a, mut places) = (Vec::new(), BTreeSet::new());
        for (at, &letter) in a.iter().enumerate() {
            let mut near = at.saturating_sub(reach)..b.len().min(at + reach + 1);
            if let Some(place) = near.find(|it| b[*it] == letter && !places.contains(it)) {
                places.insert(place);
                in_a.push(letter);
            }
        }
        let swaps = in_a
            .iter()
            .zip(&places)
            .filter(|it| *it.0 != b[*it.1])
            .count()
            / 2;
        let [same, swaps, a, b] = [in_a.len(), swaps, a.len(), b.len()].map(|it| it as f64);
        rounded(match () {
            () if a + b == 0.0 => 1.0,
            () if same == 0.0 => 0.0,
            () => (same / a + same / b + (same - swaps) / same) / 3.0,
        })
    };
    pair(plain, move |(a, b)| rounded(strsim::jaro(a, b)))
}

/// Finding words panics within a character. Wrapping must keep all but the white space.
fn textwrap() -> Runner {
    let letters = |text: &str| text.replace(char::is_whitespace, "");
    pair(
        move |(text, _): &(String, u8)| letters(text),
        move |(text, width)| letters(&textwrap::wrap(text, usize::from(*width)).concat()),
    )
}
