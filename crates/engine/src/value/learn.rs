//! Learns a layout by trying tapes.
//!
//! The walk goes through the tree of a tape, and counts the bytes that each node has taken. At a new
//! slot it puts other bytes in that place, and sees what becomes of the node. Each variant and each kind
//! of list item that it finds gives another tape to walk.

use std::collections::{BTreeMap, HashMap, VecDeque};

use sharkfuzz_describe::Rng;

use super::ValueType;
use super::draw::{Drawer, Scale};
use super::layout::{Code, Layout, Slot, Tape};
use super::node::{Kind, Node};
use super::scalar::Scalar;

/// A trial's tape goes on for this long after the bytes that are tried. The second half is zeros, which
/// makes every string empty.
const REST: usize = 4096;
/// The bytes to fill the first half with. All are even, so that lists end at once. Zeros give the first
/// variant of each enum, and if that recurses for ever, the others give later ones.
const FILLERS: [u8; 5] = [0x00, 0xfe, 0x80, 0x40, 0xc0];
/// No primitive takes more bytes than this.
const WIDEST: usize = 16;
/// A recursion through types that serde gives no name would make new slots for ever.
const MOST_SLOTS: usize = 10_000;
/// How many drawn values test a new layout.
const TESTS: u64 = 128;

/// What holds a slot. A struct or an enum goes by its type, which closes the cycle of a recursion.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Type(&'static str, Kind),
    Slot(usize),
    Nothing,
}

struct Learner {
    value_type: ValueType,
    slots: Vec<Slot>,
    /// The slot for each owner, variant and place among the children.
    known: HashMap<(Owner, u128, usize), usize>,
    /// The starts of the tapes that are still to be walked.
    starts: VecDeque<Vec<u8>>,
}

/// Where a walk has got to.
#[derive(Default)]
struct Place {
    tape: Vec<u8>,
    /// How many bytes the nodes before this one have taken, and how many of them are plain strings.
    taken: usize,
    texts: usize,
    /// The way down to the node: each parent's number, and the place of the child.
    path: Vec<(u128, usize)>,
}

impl Layout {
    pub(crate) fn learn(value_type: ValueType) -> Self {
        let mut learner = Learner {
            value_type,
            slots: Vec::new(),
            known: HashMap::new(),
            starts: VecDeque::from([Vec::new()]),
        };
        while let Some(start) = learner.starts.pop_front() {
            if let Some((tape, tree)) = learner.complete(&start, 0) {
                let mut place = Place {
                    tape,
                    ..Place::default()
                };
                learner.walk(&tree, (Owner::Nothing, 0, 0), &mut place);
            }
        }
        let mut slots = learner.slots;
        find_least(&mut slots);
        let mut layout = Self {
            is_exact: !slots.is_empty(),
            slots,
        };
        layout.is_exact =
            layout.is_exact && (0..TESTS).all(|it| layout.holds(value_type, it) == Some(true));
        layout
    }

    /// Whether a drawn tape is read to its end, and its value can be encoded again, with nothing more read.
    fn holds(&self, value_type: ValueType, seed: u64) -> Option<bool> {
        let decode = |tape: &[u8]| {
            let (value, unused) = (value_type.decode)(tape)?;
            Some((value.tree().ok()?, unused))
        };
        let (tree, unused) = decode(&Drawer::new(self).draw(&mut Rng::new(0, seed), Scale::Small))?;
        let mut padded = Tape::default();
        self.write(0, Some(&tree), &mut padded);
        padded.bytes.extend([0xff; WIDEST]);
        Some(unused == 0 && decode(&padded.finish())? == (tree, WIDEST))
    }
}

impl Learner {
    /// A tape that starts so, and its tree. The plain string that comes at the place `text`, counted
    /// from 1, is two bytes long.
    fn complete(&self, start: &[u8], text: usize) -> Option<(Vec<u8>, Node)> {
        FILLERS.into_iter().find_map(|filler| {
            let mut tape = [start, &[filler; REST / 2], &[0; REST / 2]].concat();
            if (1..REST / 4).contains(&text) {
                tape[start.len() + REST + 1 - 2 * text] = 2;
            }
            let tree = self.value_type.tree(&tape)?;
            Some((tape, tree))
        })
    }

    /// The node at this place, if these bytes are put there.
    fn node_with(&self, place: &Place, bytes: &[u8], text: usize) -> Option<Node> {
        let (_, mut node) = self.complete(&[&place.tape[..place.taken], bytes].concat(), text)?;
        for &(number, child) in &place.path {
            if node.number != number || child >= node.children.len() {
                return None;
            }
            node = node.children.swap_remove(child);
        }
        Some(node)
    }

    /// Gives the slot of the node, or `None` if the walk has lost its place.
    fn walk(&mut self, node: &Node, key: (Owner, u128, usize), place: &mut Place) -> Option<usize> {
        if place.taken > place.tape.len() - REST / 2 || self.slots.len() == MOST_SLOTS {
            return None;
        }
        let number = match self.known.get(&key) {
            Some(&known) => known,
            None => self.add(node, key, place),
        };
        let slot = &self.slots[number];
        if slot.kind != node.kind {
            return None;
        }
        let (kind, is_plain) = (node.kind, matches!(slot.code, Code::Plain));
        let mut own = Tape::default();
        slot.write(node.own(), &mut own);
        place.taken += own.bytes.len();
        if kind == Kind::Text && is_plain {
            place.texts += 1;
            return Some(number);
        }
        let owner = match kind {
            Kind::Variant(name) | Kind::Fields(name) | Kind::Newtype(name) if !name.is_empty() => {
                Owner::Type(node.type_name, kind)
            }
            _ => Owner::Slot(number),
        };
        let (flag, mut has_lost_place) = (usize::from(kind.is_list() && is_plain), false);
        let mut children = Vec::new();
        for (at, child) in node.children.iter().enumerate() {
            let key = (owner, node.number, if kind.is_list() { 0 } else { at });
            place.taken += flag;
            place.path.push((node.number, at));
            has_lost_place = has_lost_place || self.walk(child, key, place).is_none();
            place.path.pop();
            children.extend(self.known.get(&key));
        }
        place.taken += flag;
        children.truncate(if kind.is_list() { 1 } else { usize::MAX });
        let known = self.slots[number].children.entry(node.number).or_default();
        if children.len() > known.len() {
            *known = children;
        }
        (!has_lost_place).then_some(number)
    }

    /// Makes the slot for a node, and plans walks that lead to all its children.
    fn add(&mut self, node: &Node, key: (Owner, u128, usize), place: &Place) -> usize {
        let slot = Slot {
            kind: node.kind,
            code: self.code(node.kind, place),
            children: BTreeMap::new(),
            least: 0,
            depth: usize::MAX,
            is_recursive: true,
        };
        let numbers = match &slot.code {
            Code::Table { table, .. } if node.kind.is_choice() => {
                table.iter().map(|it| it.0).collect()
            }
            Code::Table { table, .. } if node.kind.is_list() => {
                Vec::from_iter(table.iter().map(|it| it.0).find(|&it| it > 0))
            }
            _ if node.kind.is_list() => vec![1],
            _ => Vec::new(),
        };
        for number in numbers {
            let mut start = Tape::default();
            start.bytes.extend(&place.tape[..place.taken]);
            slot.write(number, &mut start);
            (start.bytes).extend(matches!(slot.code, Code::Plain).then_some(1));
            self.starts.push_back(start.bytes);
        }
        self.known.insert(key, self.slots.len());
        self.slots.push(slot);
        self.slots.len() - 1
    }

    fn code(&self, kind: Kind, place: &Place) -> Code {
        let node = |bytes: &[u8]| self.node_with(place, bytes, 0).filter(|it| it.kind == kind);
        let own = |bytes: &[u8]| node(bytes).map(|it| it.own());
        let is_plain = match kind {
            _ if kind.is_group() => true,
            Kind::Scalar(Scalar::Bool) => [0, 1].iter().all(|&it| own(&[it]) == Some(it.into())),
            Kind::Scalar(scalar) => {
                let top = if scalar == Scalar::Char {
                    0x10_ff00
                } else {
                    u128::MAX << 7
                };
                [1, 0x61, top ^ 0x36, top >> 1].into_iter().all(|number| {
                    let number = scalar.wrap(number);
                    own(&number.to_le_bytes()[..scalar.bytes()]) == Some(number)
                })
            }
            Kind::Text if self.is_plain_text(place) => true,
            _ if kind.is_list() => [0, 1, 2, 3, 254, 255]
                .iter()
                .all(|&it| own(&[it]) == Some((it % 2).into())),
            _ => false,
        };
        if is_plain {
            return Code::Plain;
        }

        let ending_in = |width: usize, byte: u8| own(&[&[0; WIDEST][1..width], &[byte]].concat());
        let has_effect = |&width: &usize| {
            let mut numbers = [0, 1, 0x55, 0x80, 0xff].map(|it| ending_in(width, it));
            numbers.sort_unstable();
            numbers.iter().flatten().next() != numbers[4].as_ref()
        };
        let mut widths = (1..=WIDEST).skip_while(|it| !has_effect(it));
        let Some(first) = widths.next() else {
            let table = vec![(own(&[]).unwrap_or(0), 0)];
            return Code::Table { width: 0, table };
        };
        let width = widths.take_while(has_effect).last().unwrap_or(first);
        if width > first && !kind.is_choice() {
            return range(width, &own).unwrap_or(match kind.is_list() {
                // A length from unknown bytes may be huge, so the list stays as short as it can be.
                true => Code::Table {
                    width,
                    table: vec![(ending_in(width, 0).unwrap_or(0), 0)],
                },
                false => Code::Opaque { width },
            });
        }
        let mut table =
            Vec::from_iter((0..=u8::MAX).filter_map(|byte| Some((ending_in(width, byte)?, byte))));
        table.sort_by_cached_key(|it| match kind {
            Kind::Scalar(scalar) => scalar.rank(it.0),
            _ => it.0,
        });
        table.dedup_by_key(|it| it.0);
        Code::Table { width, table }
    }

    fn is_plain_text(&self, place: &Place) -> bool {
        let node = self.node_with(place, b"ab", place.texts + 1);
        node.is_some_and(|it| it.children.iter().map(|it| it.number).eq([0x61, 0x62]))
    }
}

/// The code of a number that grows with its bytes, if it does. `own` gives the number for some bytes.
fn range(width: usize, own: &dyn Fn(&[u8]) -> Option<u128>) -> Option<Code> {
    let start = own(&[0; WIDEST][..width])?;
    [true, false].into_iter().find_map(|is_big_endian| {
        let is_within = |offset: u128| {
            let mut bytes = offset.to_le_bytes()[..width].to_vec();
            if is_big_endian {
                bytes.reverse();
            }
            own(&bytes) == Some(start.wrapping_add(offset))
        };
        // The search goes upward first, since a trial with a huge length would take long.
        let bits = (0..8 * width).take_while(|bit| is_within(1 << bit)).count();
        let with_bit =
            |span: u128, bit: usize| Some(span | 1u128 << bit).filter(|&it| is_within(it));
        let span = (0..bits)
            .rev()
            .fold(0, |it, bit| with_bit(it, bit).unwrap_or(it));
        (span > 0).then_some(Code::Range {
            width,
            is_big_endian,
            start,
            span,
        })
    })
}

/// Gives each slot its least variant, and finds the recursive ones. Every slot starts as endlessly deep,
/// and the depths are lowered until none falls.
fn find_least(slots: &mut [Slot]) {
    let mut has_fallen = true;
    while std::mem::take(&mut has_fallen) {
        for number in (0..slots.len()).rev() {
            let slot = &slots[number];
            let depth_of = |variant: u128| {
                let is_empty = slot.kind.is_list() && slot.write(0, &mut Tape::default()) == 0;
                let children = slot.children_of(variant).iter().filter(|_| !is_empty);
                let deepest = children.map(|&it| slots[it].depth).max();
                (deepest.unwrap_or(0).saturating_add(1), variant)
            };
            let (depth, least) = match &slot.code {
                Code::Table { table, .. } => table.iter().map(|it| depth_of(it.0)).min(),
                _ => Some(depth_of(0)),
            }
            .unwrap_or((1, 0));
            let is_recursive = (slot.children.values().flatten()).any(|&it| slots[it].is_recursive);
            let slot = &mut slots[number];
            has_fallen |= (depth, is_recursive) != (slot.depth, slot.is_recursive);
            (slot.depth, slot.least, slot.is_recursive) = (depth, least, is_recursive);
        }
    }
}
