//! One value, as the content of a case.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::OnceLock;

use sharkfuzz_describe::Weight;

use crate::case::{Case, Content, fingerprint};
use crate::text::wrapped;
use crate::value::node::Node;
use crate::value::{Value, ValueType};

/// A sample holds the way to its value, since the value itself may not be `Send` or `Sync`.
pub(super) struct Sample {
    value_type: ValueType,
    pub(super) origin: Origin,
    /// A hash of the type and the origin.
    key: u64,
    fingerprint: u64,
    tree: OnceLock<Box<Node>>,
}

#[derive(Hash)]
pub(super) enum Origin {
    Tape(Vec<u8>),
    Text(String),
}

thread_local! {
    /// The value that this thread has decoded last, with the key of its sample. A search runs each case
    /// as soon as it is drawn, and would otherwise decode it twice.
    static LATEST: Cell<Option<(u64, Box<dyn Value>)>> = const { Cell::new(None) };
}

impl Sample {
    /// A tape that is the only one for its value serves as the fingerprint, which spares making the tree.
    pub(super) fn case(
        value_type: ValueType,
        value: Box<dyn Value>,
        origin: Origin,
        is_only_tape: bool,
    ) -> Case {
        let key = fingerprint(&(value_type.id, &origin));
        let mut sample = Self {
            value_type,
            origin,
            key,
            fingerprint: key,
            tree: OnceLock::new(),
        };
        if !is_only_tape && let Ok(tree) = value.tree() {
            sample.fingerprint = fingerprint(&tree);
            sample.tree = OnceLock::from(Box::new(tree));
        }
        LATEST.set(Some((key, value)));
        Case::new(sample)
    }

    pub(super) fn value(&self) -> Box<dyn Value> {
        let value = match &self.origin {
            Origin::Tape(tape) => self.value_type.decode(tape),
            Origin::Text(text) => (self.value_type.read)(text).ok(),
        };
        value.expect("the same bytes or text must always give the same value")
    }

    pub(super) fn tree(&self) -> &Node {
        let tree = || Box::new(self.value().tree().unwrap_or_default());
        self.tree.get_or_init(tree)
    }
}

/// The value of a case of a [`Typed`](super::Typed) format.
pub(crate) fn value_of(case: &Case) -> Box<dyn Value> {
    let sample: &Sample = case.get();
    match LATEST.take() {
        Some((key, value)) if key == sample.key => value,
        _ => sample.value(),
    }
}

impl Content for Sample {
    fn text(&self) -> Cow<'_, str> {
        let value = self.value();
        // The entry is then refused when it is read, but a person can still see what has failed.
        let instead = |error| format!("// It could not be serialized: {error}\n{value:?}\n");
        value.text().unwrap_or_else(instead).into()
    }

    fn shown(&self) -> Cow<'_, str> {
        wrapped(&format!("{:?}", self.value())).into()
    }

    fn unit(&self) -> &'static str {
        "part"
    }

    fn weight(&self) -> Weight {
        self.tree().weight()
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    fn work(&self) -> u64 {
        // A number takes about this many bytes of a tape or a text.
        const BYTES: u64 = 8;
        match &self.origin {
            Origin::Tape(tape) => tape.len() as u64 / BYTES,
            Origin::Text(text) => text.len() as u64 / BYTES,
        }
    }
}
