//! sharkfuzz finds the smallest legal input that breaks a program or a function, and says what went
//! wrong.
//!
//! Give a [`Differential`] a plain function and an optimised one. The same pair then runs under `cargo
//! test`, under `cargo fuzz`, and as a command line of its own. A mismatch, a panic, a crash or a hang is
//! shrunk, and its input is saved as text in `./corpus`, where every later run tries it first.
//!
//! ```
//! use arbitrary::Arbitrary;
//! use serde::{Deserialize, Serialize};
//! use sharkfuzz::Differential;
//!
//! #[derive(Arbitrary, Serialize, Deserialize, Debug)]
//! enum Op {
//!     Insert(u8),
//!     Remove(u8),
//! }
//!
//! fn with_set(ops: &[Op]) -> Vec<bool> {
//!     let mut set = std::collections::BTreeSet::new();
//!     Vec::from_iter(ops.iter().map(|op| match *op {
//!         Op::Insert(key) => set.insert(key),
//!         Op::Remove(key) => set.remove(&key),
//!     }))
//! }
//!
//! fn with_table(ops: &[Op]) -> Vec<bool> {
//!     let mut table = [false; 256];
//!     let mut put = |key: u8, is_in| std::mem::replace(&mut table[usize::from(key)], is_in) != is_in;
//!     Vec::from_iter(ops.iter().map(|op| match *op {
//!         Op::Insert(key) => put(key, true),
//!         Op::Remove(key) => put(key, false),
//!     }))
//! }
//!
//! Differential::of::<Vec<Op>>("byte-set")
//!     .reference(|ops| with_set(ops))
//!     .subject(|ops| with_table(ops))
//!     .test();
//! ```
//!
//! [`Differential::new`] takes a description of a contest problem's input in place of a type. In the
//! repository, `docs/library.md` is the guide, and `docs/problem-files.md` has the language of
//! descriptions.

pub use sharkfuzz_engine::library::{Differential, Input};
