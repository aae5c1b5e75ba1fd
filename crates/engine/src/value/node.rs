//! A value as a tree, and how simple it is.

use std::hash::{Hash, Hasher};

use sharkfuzz_describe::Weight;

use super::scalar::Scalar;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node {
    pub(super) kind: Kind,
    /// The bits of a scalar, or the index of a variant. `None` is 0 and `Some` is 1.
    pub(super) number: u128,
    pub(super) children: Vec<Node>,
    /// The name of the variant, if the node is one.
    pub(super) variant: &'static str,
    /// The name of the field that holds the node, if it has one.
    pub(super) field: &'static str,
    /// The Rust type, with its parameters.
    pub(super) type_name: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Scalar(Scalar),
    Option,
    /// A variant of the enum with this name.
    Variant(&'static str),
    /// The fields of the struct with this name, or of a tuple if the name is empty.
    Fields(&'static str),
    /// A struct with one unnamed field.
    Newtype(&'static str),
    List,
    /// A list of pairs.
    Map,
    /// A list of characters.
    Text,
}

impl Kind {
    pub(super) fn is_list(self) -> bool {
        matches!(self, Self::List | Self::Map | Self::Text)
    }

    /// Whether the kind has variants, each with fields of its own.
    pub(super) fn is_choice(self) -> bool {
        matches!(self, Self::Option | Self::Variant(_))
    }

    /// Whether a node of this kind only holds its children, and says nothing of its own.
    pub(super) fn is_group(self) -> bool {
        matches!(self, Self::Fields(_) | Self::Newtype(_))
    }
}

/// The names follow from the rest, and would take most of the time.
impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (
            std::mem::discriminant(&self.kind),
            self.number,
            &self.children,
        )
            .hash(state);
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::new(Kind::Fields(""), 0, Vec::new())
    }
}

impl Node {
    pub(super) fn new(kind: Kind, number: u128, children: Vec<Self>) -> Self {
        Self {
            kind,
            number,
            children,
            variant: "",
            field: "",
            type_name: "",
        }
    }

    /// What the node says of its own: its number, or the length of a list.
    pub(super) fn own(&self) -> u128 {
        match self.kind.is_list() {
            true => self.children.len() as u128,
            false => self.number,
        }
    }

    pub(super) fn scalar(&self) -> Option<Scalar> {
        match self.kind {
            Kind::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    pub(super) fn is_integer(&self) -> bool {
        self.scalar().is_some_and(Scalar::is_integer)
    }

    pub(super) fn change_integers(&mut self, change: &mut dyn FnMut(u128) -> u128) {
        if self.is_integer() {
            self.number = change(self.number);
        }
        (self.children.iter_mut()).for_each(|it| it.change_integers(change));
    }

    /// This node and all below it, each before its children. An index in this list names a node.
    pub(super) fn all(&self) -> Vec<&Self> {
        let (mut all, mut open) = (Vec::new(), vec![self]);
        while let Some(node) = open.pop() {
            all.push(node);
            open.extend(node.children.iter().rev());
        }
        all
    }

    /// The node with this index in [`Self::all`].
    pub(super) fn at(&mut self, index: usize) -> Option<&mut Self> {
        let mut open = vec![self];
        for _ in 0..index {
            let node = open.pop()?;
            open.extend(node.children.iter_mut().rev());
        }
        open.pop()
    }

    /// A value is simpler if it has fewer parts, then if they rank lower, and then if the low ones come
    /// first. A part is a scalar, a variant or a list.
    pub(crate) fn weight(&self) -> Weight {
        // Ranks above this are counted coarsely, so that their sum cannot overflow. Their low bits
        // still count in `order`.
        const HUGE: u128 = 1 << 100;
        let mut weight = Weight::default();
        let mut so_far = 0;
        for node in self.all().into_iter().filter(|it| !it.kind.is_group()) {
            let rank = node.scalar().map_or(node.own(), |it| it.rank(node.number));
            weight.numbers += 1;
            if !node.kind.is_list() {
                weight.sum += rank.min(HUGE + (rank >> 28));
            }
            so_far += u128::from(rank as u64);
            weight.order += so_far;
        }
        weight
    }
}
