//! Draws numbers and letters. Uniform draws seldom repeat a value or meet a bound, where most bugs are.

use sharkfuzz_describe::Rng;

use super::scalar::Scalar;

/// The integers from `start` to `start + span`, which wrap around as signed ones do.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) start: u128,
    pub(super) span: u128,
}

impl Bounds {
    pub(super) fn of(scalar: Scalar) -> Self {
        let span = u128::MAX >> (128 - 8 * scalar.bytes());
        let start = match scalar {
            Scalar::Signed(_) => !(span / 2),
            _ => 0,
        };
        Self { start, span }
    }

    #[inline]
    fn fit(self, number: u128) -> u128 {
        match number.wrapping_sub(self.start) {
            offset if offset <= self.span => number,
            // A mask does the same as the division below, and far sooner.
            offset if self.span & (self.span + 1) == 0 => {
                self.start.wrapping_add(offset & self.span)
            }
            _ => self.start.wrapping_add(number % (self.span + 1)),
        }
    }

    fn bits(self) -> usize {
        128 - self.span.leading_zeros() as usize
    }
}

/// How the numbers at one place of a value are spread.
#[derive(Clone, Copy, Default)]
pub(super) enum Spread {
    /// Each is less than this far from 0.
    Small(usize),
    /// Each is this much more than the last.
    Steps(i8),
    /// Most have occurred before.
    Few,
    /// Each is at a bound, or near a power of two or of ten.
    Edges,
    /// Each is the code of a letter, as in bytes that hold text.
    Letters,
    Uniform,
    #[default]
    Mixed,
}

impl Spread {
    pub(super) fn pick(rng: &mut Rng, size: usize) -> Self {
        match rng.below(16) {
            0..4 => Self::Small(2 + rng.pick(&[0, 2, 8, size, 4 * size])),
            4 => Self::Steps(rng.pick(&[-1, 1, 1, 2])),
            5 | 6 => Self::Few,
            7 => Self::Edges,
            8 => Self::Letters,
            9 | 10 => Self::Uniform,
            _ => Self::Mixed,
        }
    }
}

/// Letters that code treats alike. The last three kinds take several bytes, change their length with
/// their case, or take no room.
const LETTERS: [&str; 10] = [
    "ab",
    "abcdefghijklmnopqrstuvwxyz",
    "aAbBzZ_",
    "0123456789",
    "0019+-.eE",
    " \n\r\t",
    "\0\x1b\x7f!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~",
    "éя中한😀",
    "ßİıſΣςǅ\u{212a}ﬃ",
    "\u{80}\u{a0}\u{301}\u{7ff}\u{800}\u{200d}\u{2028}\u{d7ff}\u{e000}\u{feff}\u{fffd}\u{ffff}\u{10000}\u{10ffff}",
];

/// The numbers and letters of one value, of which the later ones may repeat the earlier.
#[derive(Default)]
pub(super) struct Primitives {
    recent: [u128; 8],
    count: usize,
    alphabet: Vec<char>,
}

impl Primitives {
    pub(super) fn forget(&mut self) {
        self.count = 0;
        self.alphabet.clear();
    }

    #[inline]
    pub(super) fn integer(&mut self, rng: &mut Rng, spread: Spread, bounds: Bounds) -> u128 {
        let signed =
            |number: u128, rng: &mut Rng| match (bounds.start as i128) < 0 && rng.chance(40) {
                true => number.wrapping_neg(),
                false => number,
            };
        let uniform = |rng: &mut Rng| match bounds.bits() {
            ..=64 => rng.word().into(),
            _ => u128::from(rng.word()) << 64 | u128::from(rng.word()),
        };
        let number = match spread {
            Spread::Small(end) => signed(rng.below(end) as u128, rng),
            Spread::Steps(step) if self.count > 0 => {
                self.recent[(self.count - 1) % 8].wrapping_add_signed(step.into())
            }
            Spread::Few if self.count > 0 && rng.chance(80) => self.earlier(rng),
            Spread::Edges => edge(rng, bounds),
            Spread::Letters => self.letter(rng) as u128,
            Spread::Uniform => uniform(rng),
            _ => match rng.below(8) {
                0 if self.count > 0 => self.earlier(rng),
                1 if self.count > 0 => self.earlier(rng).wrapping_add(rng.pick(&NEAR) as u128),
                2 | 3 => edge(rng, bounds),
                4 | 5 => signed(rng.below(20) as u128, rng),
                _ => {
                    let mask = bounds.span >> rng.below(bounds.bits());
                    signed(uniform(rng) & mask, rng)
                }
            },
        };
        let number = bounds.fit(number);
        self.recent[self.count % 8] = number;
        self.count += 1;
        number
    }

    fn earlier(&self, rng: &mut Rng) -> u128 {
        self.recent[rng.below(self.count.min(8))]
    }

    /// The bits of a float. Several spreads give only finite ones, since many functions assume those.
    pub(super) fn float(&mut self, rng: &mut Rng, spread: Spread, scalar: Scalar) -> u128 {
        let mut whole =
            |rng: &mut Rng| self.integer(rng, spread, Bounds::of(Scalar::Signed(8))) as i128 as f64;
        let any = |rng: &mut Rng| scalar.wrap(rng.word().into());
        let float = match (spread, rng.below(4)) {
            (Spread::Small(_) | Spread::Steps(_) | Spread::Few, _) | (Spread::Mixed, 0) => {
                whole(rng)
            }
            (Spread::Letters, _) => rng.below(2000) as f64 / rng.pick(&[4.0, 10.0, -10.0, 1000.0]),
            (Spread::Edges, _) | (Spread::Mixed, 1) => return special_float(rng, scalar),
            (Spread::Mixed, 2) => whole(rng) * 10f64.powi(rng.below(41) as i32 - 20),
            _ => return any(rng),
        };
        scalar.of_float(float)
    }

    /// A letter of this value's alphabet, which is often so short that words match.
    pub(super) fn letter(&mut self, rng: &mut Rng) -> char {
        if self.alphabet.is_empty() {
            let kinds = [(); 3].map(|()| rng.below(LETTERS.len() + 1));
            let kinds = &kinds[..rng.within(1..=3)];
            for _ in 0..rng.pick(&[2, 3, 4, 8, 32]) {
                let letter = match LETTERS.get(rng.pick(kinds)) {
                    Some(all) => all.chars().nth(rng.below(all.chars().count())),
                    None => char::from_u32((rng.below(0x11_0000) >> rng.below(14)) as u32),
                };
                self.alphabet.push(letter.unwrap_or('a'));
            }
        }
        rng.pick(&self.alphabet)
    }
}

const NEAR: [i128; 8] = [-1, 1, -1, 1, -2, 2, -3, 4];

fn edge(rng: &mut Rng, bounds: Bounds) -> u128 {
    let (near, bit) = (rng.pick(&[0, 0, 0, 1, 1, 2]), rng.below(bounds.bits()));
    let power = match rng.below(8) {
        0 | 1 => return bounds.start.wrapping_add(near),
        2 | 3 => return bounds.start.wrapping_add(bounds.span).wrapping_sub(near),
        4 => 10u128.pow(bit as u32 * 3 / 10),
        // The bounds of the narrower types, whose bits are a multiple of 8, less one for a sign.
        5 => 1 << (bit / 8 * 8).saturating_sub(rng.below(2)),
        _ => 1 << bit,
    };
    let number = power - 1 + rng.below(3) as u128;
    match (bounds.start as i128) < 0 && rng.chance(50) {
        true => number.wrapping_neg(),
        false => number,
    }
}

fn special_float(rng: &mut Rng, scalar: Scalar) -> u128 {
    let (least_normal, epsilon) = match scalar {
        Scalar::F32 => (f32::MIN_POSITIVE.into(), f32::EPSILON.into()),
        _ => (f64::MIN_POSITIVE, f64::EPSILON),
    };
    let power = 2f64.powi(rng.below(66) as i32);
    let special = [
        0.0,
        f64::NAN,
        f64::INFINITY,
        1.0,
        0.5,
        0.1,
        least_normal,
        epsilon,
        power,
    ];
    let bits = scalar.of_float(rng.pick(&special));
    // The neighbours include the greatest float, the least one above 0, and a NaN with a payload.
    let bits = bits.saturating_add_signed(rng.pick(&[0, 0, 0, 0, 1, -1]));
    bits | u128::from(rng.chance(40)) << (8 * scalar.bytes() - 1)
}
