//! What a legal input is, for each problem built into sharkfuzz.
//!
//! A value of a [`Case`] type is always legal: its fields are private, and every way to make one
//! (reading, generating, decoding, shrinking, enumerating) keeps the statement's constraints.
//! Solvers take data types from here and nothing else, so that no rule is on both sides of a
//! comparison.

pub mod blizzard;
#[doc(hidden)]
pub mod described;
pub mod firestorm;
pub mod middle_school;

mod board;
mod bytes;
mod case;
mod reader;
mod rng;
mod shrink;
mod space;
mod text;

pub use bytes::resize;
pub use case::{Case, Dims, Scale, Shape, State, TimeLimit};
pub use rng::Rng;
pub use shrink::{Pass, Weight, chunks};
pub use space::{Bound, Space};
pub use text::{InputError, Text, decode, encode_like, excerpt};
