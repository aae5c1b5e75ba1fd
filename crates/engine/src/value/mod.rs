//! Values of a Rust type, as inputs. This module knows nothing of searches.
//!
//! Only the type's `Arbitrary` says which values are legal, so every new value is decoded by it, from a
//! *tape* of bytes. Random tapes give short lists and huge numbers, and an edit of a tape seldom gives a
//! simpler value. So serde turns a value into a [tree](node::Node), and a [layout](layout::Layout) turns
//! a tree into a tape:
//!
//! ```text
//! draw ───────────────────────► tape ── Arbitrary ──► value ◄── serde ──► text
//!                                ▲                      │
//! shrink ──► tree ── layout ─────┘         tree ◄───────┘
//! ```
//!
//! The layout is learned by trying tapes, and may be wrong for an `Arbitrary` that is written by hand.
//! That costs speed and never soundness, since whatever a tape decodes to is legal.

pub(crate) mod draw;
pub(crate) mod layout;
mod learn;
pub(crate) mod node;
mod scalar;
mod serialize;
pub(crate) mod shrink;
mod spread;
mod standard;
#[cfg(test)]
mod tests;
pub(crate) mod text;

use std::any::{Any, TypeId};
use std::fmt::{self, Debug, Display};

use arbitrary::{Arbitrary, Unstructured};
use serde::Serialize;
use serde::de::DeserializeOwned;

use node::Node;
use serialize::Purpose;
use text::Misfit;

/// A value whose type is hidden.
pub(crate) trait Value: Any + Debug {
    fn serialized(&self, purpose: Purpose) -> Result<Node, SerdeError>;
}

impl<T: Serialize + Debug + 'static> Value for T {
    fn serialized(&self, purpose: Purpose) -> Result<Node, SerdeError> {
        serialize::tree(self, "", purpose)
    }
}

impl dyn Value {
    pub(crate) fn tree(&self) -> Result<Node, SerdeError> {
        self.serialized(Purpose::Editing)
    }

    pub(crate) fn text(&self) -> Result<String, SerdeError> {
        Ok(text::write(&self.serialized(Purpose::Reading)?))
    }
}

/// A value, and how many bytes of its tape were not needed.
type Decoded = (Box<dyn Value>, usize);

/// The two ways to make a value of one type.
#[derive(Clone, Copy)]
pub(crate) struct ValueType {
    pub(crate) name: &'static str,
    pub(crate) id: TypeId,
    decode: fn(&[u8]) -> Option<Decoded>,
    pub(crate) read: fn(&str) -> Result<Box<dyn Value>, Misfit>,
}

impl ValueType {
    pub(crate) fn of<T>() -> Self
    where
        T: for<'a> Arbitrary<'a> + Serialize + DeserializeOwned + Debug + 'static,
    {
        fn decoded<T: Value>(
            tape: &[u8],
            read: impl Fn(&mut Unstructured<'_>) -> Option<T>,
        ) -> Option<Decoded> {
            let mut bytes = Unstructured::new(tape);
            Some((Box::new(read(&mut bytes)?), bytes.len()))
        }
        let name = std::any::type_name::<T>();
        Self {
            name,
            id: TypeId::of::<T>(),
            decode: match standard::is_standard(name) && usize::BITS == 64 {
                true => |tape| decoded(tape, standard::decode::<T>),
                false => |tape| decoded(tape, |it| T::arbitrary(it).ok()),
            },
            read: |text| Ok(Box::new(text::read::<T>(text)?)),
        }
    }

    /// The value that a tape stands for, unless the type refuses the tape.
    pub(crate) fn decode(&self, tape: &[u8]) -> Option<Box<dyn Value>> {
        Some((self.decode)(tape)?.0)
    }

    fn tree(&self, tape: &[u8]) -> Option<Node> {
        self.decode(tape)?.tree().ok()
    }
}

/// What a type's `Serialize` or `Deserialize` objects to.
#[derive(Debug)]
pub(crate) struct SerdeError(String);

impl Display for SerdeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SerdeError {}

impl serde::ser::Error for SerdeError {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

impl serde::de::Error for SerdeError {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }
}
