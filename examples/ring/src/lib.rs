//! Tests a ring buffer against its model, `VecDeque`, on sequences of operations.

mod ring;

use std::collections::VecDeque;

use arbitrary::Arbitrary;
use serde::{Deserialize, Serialize};
use sharkfuzz::Differential;

pub use ring::Ring;

#[derive(Arbitrary, Serialize, Deserialize, Debug, Clone, Copy)]
pub enum Op {
    PushBack(u8),
    PushFront(u8),
    PopFront,
    Get(usize),
}

/// What the operations read from a `VecDeque`.
fn with_model(ops: &[Op]) -> Vec<Option<u8>> {
    let (mut queue, mut read) = (VecDeque::new(), Vec::new());
    for &op in ops {
        match op {
            Op::PushBack(item) => queue.push_back(item),
            Op::PushFront(item) => queue.push_front(item),
            Op::PopFront => read.push(queue.pop_front()),
            Op::Get(index) => read.push(queue.get(index).copied()),
        }
    }
    read
}

/// What they read from a `Ring`.
fn with_ring(ops: &[Op]) -> Vec<Option<u8>> {
    let (mut ring, mut read) = (Ring::default(), Vec::new());
    for &op in ops {
        match op {
            Op::PushBack(item) => ring.push_back(item),
            Op::PushFront(item) => ring.push_front(item),
            Op::PopFront => read.push(ring.pop_front()),
            Op::Get(index) => read.push(ring.get(index)),
        }
    }
    read
}

pub fn pair() -> Differential<Vec<Op>> {
    Differential::of::<Vec<Op>>("ring")
        .reference(|ops| with_model(ops))
        .subject(|ops| with_ring(ops))
}

#[test]
fn they_agree() {
    pair().test()
}
