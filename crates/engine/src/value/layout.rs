//! How a type's `Arbitrary` reads a tape, and so which tape gives a wanted tree.

use std::collections::BTreeMap;

use super::node::{Kind, Node};

/// A graph with a slot for each place in the type. The first slot is that of the whole value, and a
/// recursive type has cycles.
pub(crate) struct Layout {
    pub(super) slots: Vec<Slot>,
    /// Whether every trial has borne the layout out.
    pub(crate) is_exact: bool,
}

pub(super) struct Slot {
    pub(super) kind: Kind,
    pub(super) code: Code,
    /// The slots of the children, for each variant. Any other kind has them under 0.
    pub(super) children: BTreeMap<u128, Vec<usize>>,
    /// The variant that leads out of a recursion soonest, and how deep its least value is.
    pub(super) least: u128,
    pub(super) depth: usize,
    /// Whether the slot leads to a cycle.
    pub(super) is_recursive: bool,
}

/// How the bytes at a slot give [what the node says of its own](Node::own).
pub(super) enum Code {
    /// As in the crate `arbitrary`. A scalar is its bytes, the lowest first. A list has an odd byte
    /// before each item and an even one after the last. A string is its bytes, with its length at the
    /// end of the tape.
    Plain,
    /// The last of `width` bytes picks a number, as it picks the variant of a derived enum. The table
    /// has each number with a byte that gives it, the simplest first.
    Table {
        width: usize,
        table: Vec<(u128, u8)>,
    },
    /// The bytes are added to `start`, as in `int_in_range`, and give at most `span`.
    Range {
        width: usize,
        is_big_endian: bool,
        start: u128,
        span: u128,
    },
    /// Nothing is known but how many bytes are read.
    Opaque { width: usize },
}

const WORD: usize = size_of::<u64>();

/// A tape that is being written.
#[derive(Default)]
pub(super) struct Tape {
    pub(super) bytes: Vec<u8>,
    /// The place and the length of each plain string.
    texts: Vec<(usize, usize)>,
}

impl Tape {
    /// Makes room for some numbers, and gives a function that writes the next, the lowest byte first.
    /// With `flag`, an odd byte comes before each. [`Self::trim`] must follow.
    #[inline(always)]
    pub(super) fn writer(&mut self, count: usize, flag: bool, width: usize) -> impl FnMut(u64) {
        let (mut at, flag) = (self.bytes.len(), usize::from(flag));
        // To write all the bytes of a number and then write over some is quicker than to count them.
        self.bytes.resize(at + count * (flag + width) + WORD + 1, 0);
        let bytes = &mut self.bytes[..];
        move |number| {
            let item = &mut bytes[at..at + WORD + 1];
            item[0] = 1;
            item[flag..flag + WORD].copy_from_slice(&number.to_le_bytes());
            at += flag + width;
        }
    }

    pub(super) fn trim(&mut self) {
        self.bytes.truncate(self.bytes.len() - WORD - 1);
    }

    fn push_little_endian(&mut self, number: u128, width: usize) {
        let end = self.bytes.len() + width;
        self.bytes.extend_from_slice(&number.to_le_bytes());
        self.bytes.truncate(end);
    }

    pub(super) fn push_text(&mut self, text: &str) {
        self.texts.push((self.bytes.len(), text.len()));
        self.bytes.extend_from_slice(text.as_bytes());
    }

    /// The bytes, which end with the lengths of the strings, the first string's last. The room for a
    /// length depends on how much of the tape is left when it is read.
    pub(super) fn finish(&mut self) -> Vec<u8> {
        for (place, length) in self.texts.drain(..).rev() {
            let left = self.bytes.len() - place;
            let (digits, room) = match left {
                ..0x100 => (1, 1),
                0x100..0x1_0000 => (2, 2),
                _ => (3, 4),
            };
            (self.bytes).extend_from_slice(&(length as u32).to_be_bytes()[4 - digits..]);
            self.bytes.resize(self.bytes.len() + room - digits, 0);
        }
        let bytes = self.bytes.clone();
        self.bytes.clear();
        bytes
    }
}

impl Slot {
    pub(super) fn children_of(&self, number: u128) -> &[usize] {
        let variant = if self.kind.is_choice() { number } else { 0 };
        self.children.get(&variant).map_or(&[], |it| it)
    }

    /// Writes the bytes for a number, or for the nearest one that the slot can give, and returns that.
    /// Of a plain list it writes nothing.
    pub(super) fn write(&self, wanted: u128, tape: &mut Tape) -> u128 {
        match (&self.code, self.kind) {
            (Code::Plain, Kind::Scalar(scalar)) => tape.push_little_endian(wanted, scalar.bytes()),
            (Code::Plain, _) => {}
            (Code::Table { width, table }, _) => {
                let distance = |it: &&(u128, u8)| (it.0 as i128).abs_diff(wanted as i128);
                let (number, byte) = *table.iter().min_by_key(distance).unwrap_or(&(0, 0));
                let shift = 8 * width.saturating_sub(1);
                tape.push_little_endian(u128::from(byte) << shift, *width);
                return number;
            }
            (
                &Code::Range {
                    width,
                    is_big_endian,
                    start,
                    span,
                },
                _,
            ) => {
                let offset = match wanted.wrapping_sub(start) {
                    offset if offset <= span => offset,
                    offset if (offset as i128) < 0 => 0,
                    _ => span,
                };
                let bytes = match is_big_endian {
                    true => offset.swap_bytes() >> (128 - 8 * width),
                    false => offset,
                };
                tape.push_little_endian(bytes, width);
                return start.wrapping_add(offset);
            }
            (&Code::Opaque { width }, _) => tape.push_little_endian(wanted, width),
        }
        wanted
    }
}

impl Layout {
    /// The tape for a tree. Where the tree does not fit the layout, it is that of the least value.
    pub(crate) fn encode(&self, node: &Node) -> Vec<u8> {
        let mut tape = Tape::default();
        if !self.slots.is_empty() {
            self.write(0, Some(node), &mut tape);
        }
        tape.finish()
    }

    pub(super) fn write(&self, slot: usize, node: Option<&Node>, tape: &mut Tape) {
        let slot = &self.slots[slot];
        let node = node.filter(|it| it.kind == slot.kind);
        // A slot with no least value would recurse for ever.
        if node.is_none() && slot.depth == usize::MAX {
            return;
        }
        let children = node.map_or(&[][..], |it| &it.children);
        let is_plain = matches!(slot.code, Code::Plain);
        if is_plain && slot.kind == Kind::Text {
            let letters = children
                .iter()
                .flat_map(|it| char::from_u32(it.number as u32));
            return tape.push_text(&String::from_iter(letters));
        }
        let number = slot.write(node.map_or(slot.least, Node::own), tape);
        if !slot.kind.is_list() {
            for (place, &child) in slot.children_of(number).iter().enumerate() {
                self.write(child, children.get(place), tape);
            }
            return;
        }
        // A length that takes no bytes depends on other fields, so the tree knows it best.
        let length = match slot.code {
            Code::Table { width: 0, .. } if node.is_some() => children.len(),
            _ => number as usize,
        };
        for &item in slot.children_of(0) {
            for place in 0..length {
                tape.bytes.extend(is_plain.then_some(1));
                self.write(item, children.get(place), tape);
            }
        }
        tape.bytes.extend(is_plain.then_some(0));
    }
}
