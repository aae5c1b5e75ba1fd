//! Draws tapes that follow a layout.
//!
//! Within one value, each slot has a habit: a few favourite variants, and a spread for its numbers. So
//! one list of operations nearly always pushes, and the next hardly ever does. This is swarm testing.

use sharkfuzz_describe::Rng;

use super::layout::{Code, Layout, Slot, Tape};
use super::node::Kind;
use super::scalar::Scalar;
use super::spread::{Bounds, Primitives, Spread};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scale {
    /// Short lists of small numbers.
    Least,
    Small,
    /// Small, and with no heed to the layout, in case that has missed something.
    Noise,
    Medium,
    Large,
}

impl Scale {
    /// About how many items a value may hold.
    fn size(self, rng: &mut Rng) -> usize {
        match self {
            Self::Least => rng.within(1..=8),
            Self::Small | Self::Noise => 2 << rng.below(5),
            Self::Medium => 64 << rng.below(3),
            Self::Large => 512 << rng.pick(&[0, 0, 0, 0, 1, 1, 2, 3]),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Habit {
    /// How many more draws the habit lasts. A short one gives phases, such as filling and draining.
    left: usize,
    spread: Spread,
    /// Each byte picks a variant, and the first `favourites` are in use. With none, any variant is.
    picks: [u8; 8],
    favourites: usize,
}

impl Habit {
    /// The index of one of this many variants.
    fn pick(&self, rng: &mut Rng, variants: usize) -> usize {
        match self.favourites {
            0 => rng.below(variants),
            count => usize::from(self.picks[rng.below(count)]) * variants / 256,
        }
    }
}

pub(crate) struct Drawer<'a> {
    layout: &'a Layout,
    rng: Rng,
    scale: Scale,
    size: usize,
    tape: Tape,
    habits: Vec<Habit>,
    primitives: Primitives,
    /// The latest length and the latest string, which the next may repeat.
    length: Option<usize>,
    text: String,
}

impl<'a> Drawer<'a> {
    pub(crate) fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            rng: Rng::new(0, 0),
            scale: Scale::Least,
            size: 0,
            tape: Tape::default(),
            habits: vec![Habit::default(); layout.slots.len()],
            primitives: Primitives::default(),
            length: None,
            text: String::new(),
        }
    }

    /// A tape that depends only on the random stream and the scale.
    pub(crate) fn draw(&mut self, rng: &mut Rng, scale: Scale) -> Vec<u8> {
        std::mem::swap(&mut self.rng, rng);
        (self.scale, self.size, self.length) = (scale, scale.size(&mut self.rng), None);
        self.habits.iter_mut().for_each(|it| it.left = 0);
        self.primitives.forget();
        self.text.clear();
        // Where the layout is wrong, the type may read more than it says, or read in quite another way.
        let is_exact = self.is_exact(scale);
        if is_exact || (!self.habits.is_empty() && self.rng.chance(50)) {
            self.node(0, self.size);
        }
        if !is_exact {
            self.noise();
        }
        std::mem::swap(&mut self.rng, rng);
        self.tape.finish()
    }

    /// Whether the draws of this scale follow the layout, so that a value has only one tape.
    pub(crate) fn is_exact(&self, scale: Scale) -> bool {
        self.layout.is_exact && scale != Scale::Noise
    }

    /// Bytes with no layout. Mostly odd ones make long lists.
    fn noise(&mut self) {
        let (spread, odd) = (self.spread(), self.rng.pick(&[0, 0, 75, 97]));
        let spread = self.rng.pick(&[spread, Spread::Uniform]);
        for _ in 0..self.rng.within(0..=8 * self.size) {
            let bounds = Bounds::of(Scalar::Unsigned(1));
            let spread = spread.next(&mut self.rng);
            let byte = self.primitives.integer(&mut self.rng, spread, bounds) as u8;
            self.tape.bytes.push(byte | u8::from(self.rng.chance(odd)));
        }
    }

    fn spread(&mut self) -> Spread {
        match self.scale {
            Scale::Least => Spread::Small(self.rng.within(2..=2 + self.size)),
            _ => Spread::pick(&mut self.rng, self.size),
        }
    }

    /// The habit for the next draws at a slot, and for how many of those that are wanted it lasts.
    #[inline]
    fn habit(&mut self, slot: usize, wanted: usize) -> (Habit, usize) {
        let mut habit = self.habits[slot];
        if habit.left == 0 {
            let phase = self.rng.within(1..=self.size);
            habit = Habit {
                left: self.rng.pick(&[phase, usize::MAX, usize::MAX]),
                spread: self.spread(),
                picks: self.rng.word().to_le_bytes(),
                favourites: self.rng.pick(&[0, 0, 0, 1, 2, 3, 5, 8]),
            };
        }
        let count = wanted.min(habit.left);
        habit.left -= count;
        self.habits[slot] = habit;
        (habit, count)
    }

    /// Draws the node of a slot, with about `room` items or fewer.
    fn node(&mut self, number: usize, mut room: usize) {
        let slots = &self.layout.slots;
        let slot = &slots[number];
        if let Kind::Scalar(scalar) = slot.kind {
            return self.scalars(number, scalar, 1, false);
        } else if room == 0 && slot.depth == usize::MAX {
            return;
        } else if slot.kind.is_list() {
            return self.list(slot, room);
        }
        let mut variant = slot.least;
        if slot.kind.is_choice() && (room > 0 || !slot.is_recursive) {
            variant = self.favourite(number);
            room -= usize::from(slot.is_recursive);
        } else if slot.depth == usize::MAX {
            room -= 1;
        }
        let children = slot.children_of(slot.write(variant, &mut self.tape));
        let mut sharers = children
            .iter()
            .filter(|&&it| slots[it].is_recursive)
            .count();
        let mut left = room;
        for &child in children {
            let share = match slots[child].is_recursive {
                true if sharers > 1 => self.rng.within(0..=left),
                true => left,
                false => {
                    self.node(child, room.max(self.size.min(4)));
                    continue;
                }
            };
            (left, sharers) = (left - share, sharers - 1);
            self.node(child, share);
        }
    }

    /// One of the numbers in the slot's table.
    fn favourite(&mut self, slot: usize) -> u128 {
        let Code::Table { table, .. } = &self.layout.slots[slot].code else {
            return self.rng.word().into();
        };
        table[self.habit(slot, 1).0.pick(&mut self.rng, table.len())].0
    }

    /// Draws some scalars in a row, each after the `flag` of a list if there is one.
    fn scalars(&mut self, number: usize, scalar: Scalar, mut wanted: usize, flag: bool) {
        // A long list keeps to one spread for a stretch, which gives it runs, and is quicker too.
        let (slot, longest) = (
            &self.layout.slots[number],
            1 + wanted / 4 * (wanted / 8).min(4),
        );
        while wanted > 0 {
            let stretch = self.rng.within(1..=longest).min(wanted);
            let (habit, count) = self.habit(number, stretch);
            let (rng, primitives, tape) = (&mut self.rng, &mut self.primitives, &mut self.tape);
            let spread = habit.spread.next(rng);
            wanted -= count;
            let bounds = match slot.code {
                Code::Plain if scalar.is_integer() && scalar.bytes() <= 8 => {
                    let mut write = tape.writer(count, flag, scalar.bytes());
                    let give = move |it: u128| write(it as u64);
                    primitives.integers(rng, spread, Bounds::of(scalar), count, give);
                    tape.trim();
                    continue;
                }
                Code::Plain => Bounds::of(scalar),
                Code::Table { ref table, .. } => Bounds::indices(table.len()),
                Code::Range { start, span, .. } => Bounds { start, span },
                Code::Opaque { width } => Bounds::of(Scalar::Unsigned(width as u8)),
            };
            for _ in 0..count {
                let value = match (&slot.code, scalar) {
                    (Code::Plain, Scalar::Bool) => habit.pick(rng, 2) as u128,
                    (Code::Plain, Scalar::Char) => primitives.letter(rng) as u128,
                    (Code::Plain, Scalar::F32 | Scalar::F64) => {
                        primitives.float(rng, spread, scalar)
                    }
                    (code, _) => match (code, primitives.integer(rng, spread, bounds)) {
                        (Code::Table { table, .. }, index) => table[index as usize].0,
                        (_, number) => number,
                    },
                };
                tape.bytes.extend(flag.then_some(1));
                slot.write(value, tape);
            }
        }
    }

    fn list(&mut self, slot: &Slot, room: usize) {
        let wanted = match self.length {
            Some(length) if length <= room && self.rng.chance(20) => length,
            _ => self.rng.within(0..=room),
        };
        self.length = Some(wanted);
        let is_plain = matches!(slot.code, Code::Plain);
        if is_plain && slot.kind == Kind::Text {
            return self.text(wanted);
        }
        let length = slot.write(wanted as u128, &mut self.tape) as usize;
        // Even the items of a long list may hold a few of their own, unless they are lists again.
        let room = match slot.is_recursive {
            true => room.saturating_sub(1) / length.max(1) + usize::from(room > 1 && length > 1),
            false => (room / length.max(1)).max(room.min(4)),
        };
        for &item in slot.children_of(0) {
            if let Kind::Scalar(scalar) = self.layout.slots[item].kind {
                self.scalars(item, scalar, length, is_plain);
                continue;
            }
            for _ in 0..length {
                self.tape.bytes.extend(is_plain.then_some(1));
                self.node(item, room);
            }
        }
        self.tape.bytes.extend(is_plain.then_some(0));
    }

    /// A string may be the last one again, or that with some letters changed.
    fn text(&mut self, length: usize) {
        let (rng, text) = (&mut self.rng, &mut self.text);
        let mut boundary = |text: &str| text.floor_char_boundary(rng.within(0..=text.len()));
        let mut cut = [boundary(text), boundary(text)];
        cut.sort_unstable();
        let (cut, length) = match rng.below(8) {
            0 if !text.is_empty() => (0..0, 0),
            1 if !text.is_empty() => (cut[0]..cut[1], rng.below(2)),
            _ => (0..text.len(), length),
        };
        let letters = String::from_iter((0..length).map(|_| self.primitives.letter(rng)));
        text.replace_range(cut, &letters);
        self.tape.push_text(text);
    }
}
