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

    pub(super) fn indices(count: usize) -> Self {
        let span = count as u128 - 1;
        Self { start: 0, span }
    }

    #[inline]
    fn fit(self, number: u128) -> u128 {
        match number.wrapping_sub(self.start) {
            // For the bounds of a type, a mask takes the place of both cases below.
            offset if self.span & self.span.wrapping_add(1) == 0 => {
                self.start.wrapping_add(offset & self.span)
            }
            offset if offset <= self.span => number,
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
    /// Each has occurred before.
    Earlier,
    /// Each is near one that has occurred before.
    Near,
    /// Each is at a bound, or near a power of two or of ten.
    Edges,
    /// Each is written with few characters: a byte is the code of a letter, and a float a short decimal.
    Letters,
    /// Each has any number of bits.
    Widths,
    Uniform,
    /// Most have occurred before, and the others are mixed.
    Few,
    #[default]
    Mixed,
}

impl Spread {
    pub(super) fn pick(rng: &mut Rng, size: usize) -> Self {
        use Spread::{Edges, Few, Letters, Mixed, Uniform};
        let small = Self::Small(2 + rng.pick(&[0, 2, 8, size, 4 * size]));
        let steps = Self::Steps(rng.pick(&[-1, 1, 1, 2]));
        rng.pick(&[
            small, small, small, small, steps, Few, Few, Edges, Letters, Uniform, Uniform, Mixed,
            Mixed, Mixed, Mixed, Mixed,
        ])
    }

    /// The spread of the next few numbers, which is no mixture.
    #[inline]
    pub(super) fn next(self, rng: &mut Rng) -> Self {
        use Spread::{Earlier, Edges, Near, Small, Widths};
        match self {
            Self::Few if rng.chance(80) => Earlier,
            Self::Few | Self::Mixed => rng.pick(&[
                Earlier,
                Near,
                Edges,
                Edges,
                Small(20),
                Small(20),
                Widths,
                Widths,
            ]),
            pure => pure,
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

    /// One number of a spread that is no mixture.
    pub(super) fn integer(&mut self, rng: &mut Rng, spread: Spread, bounds: Bounds) -> u128 {
        let mut number = 0;
        self.integers(rng, spread, bounds, 1, |it| number = it);
        bounds.fit(number)
    }

    /// Some numbers of a spread that is no mixture, which have yet to be wrapped into their bounds. Each
    /// spread has a loop of its own with no branch in it, since long lists are most of a search's work.
    #[inline(always)]
    pub(super) fn integers(
        &mut self,
        shared: &mut Rng,
        spread: Spread,
        bounds: Bounds,
        count: usize,
        mut give: impl FnMut(u128),
    ) {
        let (mut rng, bits, known) = (shared.clone(), bounds.bits(), self.count.min(8));
        // One random word has four parts, and each picks a number below some end.
        let below = |word: u64, part: u32, end: usize| {
            (usize::from((word >> (16 * part)) as u16) * end) >> 16
        };
        let has_sign = u64::from((bounds.start as i128) < 0);
        let signed = |number: u128, word: u64| {
            let sign = u128::from(word & has_sign).wrapping_neg();
            (number ^ sign).wrapping_sub(sign)
        };
        let mut last = self.recent[self.count.wrapping_sub(1) % 8];
        macro_rules! each {
            (|$word:pat_param| $number:expr) => {
                for _ in 0..count {
                    let $word = rng.word();
                    last = $number;
                    give(last);
                }
            };
        }
        match spread {
            Spread::Small(end) => each!(|word| signed(below(word, 1, end) as u128, word)),
            Spread::Steps(step) if known > 0 => each!(|_| last.wrapping_add_signed(step.into())),
            Spread::Earlier if known > 0 => each!(|word| self.recent[below(word, 0, known) % 8]),
            Spread::Near if known > 0 => {
                each!(|word| self.recent[below(word, 1, known) % 8]
                    .wrapping_add_signed(NEAR[word as usize % 8]));
            }
            Spread::Edges if rng.chance(50) => each!(|word| {
                let near = [0, 0, 0, 0, 0, 1, 1, 2][word as usize % 8];
                bounds
                    .start
                    .wrapping_add([near, bounds.span.wrapping_sub(near)][below(word, 1, 2)])
            }),
            Spread::Edges => each!(|word| {
                let power = POWERS[below(word, 1, bits) % 128][below(word, 2, 4)];
                signed(power - 1 + below(word, 3, 3) as u128, word)
            }),
            Spread::Letters if bits <= 8 => each!(|_| self.letter(&mut rng) as u128),
            Spread::Uniform => each!(|word| stretched(word)),
            _ => each!(|word| signed(
                stretched(word) & (bounds.span >> below(word, 3, bits)),
                word >> 47
            )),
        }
        *shared = rng;
        self.recent[self.count % 8] = bounds.fit(last);
        self.count += 1;
    }

    /// The bits of a float. Several spreads give only finite ones, since many functions assume those.
    pub(super) fn float(&mut self, rng: &mut Rng, spread: Spread, scalar: Scalar) -> u128 {
        let whole = self.integer(rng, spread, Bounds::of(Scalar::Signed(8))) as i128 as f64;
        scalar.of_float(match spread {
            Spread::Edges => return special_float(rng, scalar),
            Spread::Uniform => return scalar.wrap(rng.word().into()),
            Spread::Letters => rng.below(2000) as f64 / rng.pick(&[4.0, 10.0, -10.0, 1000.0]),
            Spread::Widths => whole * 10f64.powi(rng.below(41) as i32 - 30),
            _ => whole,
        })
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

/// For each count of bits, numbers of about as many: the power of two, twice, a bound of a narrower type,
/// and a power of ten.
static POWERS: [[u128; 4]; 128] = {
    let (mut powers, mut bits) = ([[0; 4]; 128], 0usize);
    while bits < powers.len() {
        let narrow = (bits / 8 * 8).saturating_sub(bits % 2);
        powers[bits] = [
            1 << bits,
            1 << bits,
            1 << narrow,
            10u128.pow(bits as u32 * 3 / 10),
        ];
        bits += 1;
    }
    powers
};

/// 128 bits that look random, from 64 that are.
fn stretched(word: u64) -> u128 {
    u128::from(word).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835)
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
