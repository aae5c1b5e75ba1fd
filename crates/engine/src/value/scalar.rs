//! The primitive types, and which of their values are simple. Each value is held as 128 bits: an
//! integer with its sign extended, a float as its own bits.

use std::iter::successors;

/// The characters of ASCII that show, from the simplest on. All others follow by their codes.
const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

/// A whole float below this ranks like an integer.
const EXACT: f64 = (1u64 << 53) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Scalar {
    Bool,
    /// An integer of this many bytes.
    Unsigned(u8),
    Signed(u8),
    F32,
    F64,
    Char,
}

impl Scalar {
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Unsigned(bytes) | Self::Signed(bytes) => bytes.into(),
            Self::F32 | Self::Char => 4,
            Self::F64 => 8,
        }
    }

    pub(super) fn is_integer(self) -> bool {
        matches!(self, Self::Unsigned(_) | Self::Signed(_))
    }

    /// The value that a cast with `as` gives.
    pub(super) fn wrap(self, number: u128) -> u128 {
        let unused = 128 - 8 * self.bytes();
        match self {
            Self::Signed(_) => ((number << unused) as i128 >> unused) as u128,
            _ => number << unused >> unused,
        }
    }

    pub(super) fn float(self, number: u128) -> f64 {
        match self {
            Self::F32 => f32::from_bits(number as u32).into(),
            _ => f64::from_bits(number as u64),
        }
    }

    pub(super) fn of_float(self, float: f64) -> u128 {
        match self {
            Self::F32 => (float as f32).to_bits().into(),
            _ => float.to_bits().into(),
        }
    }

    /// The place of a value in the order of simplicity. Integers go 0, 1, -1, 2, -2 and so on.
    pub(super) fn rank(self, number: u128) -> u128 {
        match self {
            Self::Bool | Self::Unsigned(_) => number,
            Self::Signed(_) => {
                let number = number as i128;
                number.unsigned_abs().saturating_mul(2) - u128::from(number > 0)
            }
            Self::Char => {
                let place = LETTERS.iter().position(|&it| u128::from(it) == number);
                place.map_or(LETTERS.len() as u128 + number, |it| it as u128)
            }
            Self::F32 | Self::F64 => self.float_rank(number),
        }
    }

    /// Whole numbers come first. The others go by their count of digits, and then by how far they are
    /// from 1, so infinity and NaN are simpler than any fraction.
    fn float_rank(self, number: u128) -> u128 {
        let float = self.float(number);
        let sign_bit = 1 << (8 * self.bytes() - 1);
        let (magnitude, sign) = (number & !sign_bit, u128::from(number >= sign_bit));
        if float.abs() < EXACT && float.fract() == 0.0 {
            return 2 * float.abs() as u128 + sign;
        }
        let distance = match float.is_nan() {
            true => 1 + (magnitude ^ self.of_float(f64::NAN)),
            false if float.is_infinite() => 0,
            false => magnitude.abs_diff(self.of_float(1.0)),
        };
        (1 << 54) + ((self.digits(number) as u128) << 65) + 2 * distance + sign
    }

    fn digits(self, number: u128) -> usize {
        let shown = match self {
            Self::F32 => format!("{:e}", f32::from_bits(number as u32)),
            _ => format!("{:e}", self.float(number)),
        };
        let mantissa = shown.bytes().take_while(|&it| it != b'e');
        mantissa.filter(u8::is_ascii_digit).count()
    }

    /// Values that rank lower than this one, the boldest steps first.
    pub(super) fn simpler(self, number: u128) -> Vec<u128> {
        let mut all = match self {
            Self::Bool | Self::Unsigned(_) => below(number),
            Self::Signed(_) => {
                let (magnitude, sign) =
                    ((number as i128).unsigned_abs(), (number as i128).signum());
                let signed = |sign: i128| move |it: u128| (it as i128).wrapping_mul(sign) as u128;
                let mut all = Vec::from_iter(below(magnitude).into_iter().map(signed(sign)));
                all.extend([magnitude, magnitude.saturating_sub(1), 1].map(signed(-sign)));
                all.into_iter().map(|it| self.wrap(it)).collect()
            }
            Self::Char => {
                let letters = LETTERS.iter().map(|&it| it.into());
                let is_char = |it: &u128| char::from_u32(*it as u32).is_some();
                letters.chain(below(number)).filter(is_char).collect()
            }
            Self::F32 | Self::F64 => self.simpler_floats(number),
        };
        let rank = self.rank(number);
        all.retain(|&it| self.rank(it) < rank);
        all
    }

    fn simpler_floats(self, number: u128) -> Vec<u128> {
        let float = self.float(number);
        let whole = below(float.abs().min(EXACT) as u128).into_iter();
        let mut all = Vec::from_iter(whole.map(|it| (it as f64).copysign(float)));
        all.extend([0.0, -float, float.trunc(), float.trunc() + float.signum()]);
        all.extend([f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
        let rounded = |float: f64, digits: usize| {
            let shown = format!("{float:.*e}", digits.max(1) - 1);
            shown.parse().unwrap_or(float)
        };
        let digits = self.digits(number);
        for fewer in 1..digits {
            // Rounding may cross the bound of a failure, so the neighbours on both sides are tried too.
            let step = 10f64.powf(float.abs().log10().floor() + 1.0 - fewer as f64);
            all.extend([0.0, step, -step].map(|it| rounded(float + it, fewer)));
        }
        // The bits of a float are nearly its logarithm, so these steps bisect the exponent too.
        let (one, bits) = (1f64.to_bits(), float.abs().to_bits());
        for distance in below(bits.abs_diff(one).into()) {
            let bits = match bits > one {
                true => one + distance as u64,
                false => one - distance as u64,
            };
            all.push(rounded(f64::from_bits(bits).copysign(float), digits));
        }
        all.into_iter().map(|it| self.of_float(it)).collect()
    }
}

/// Numbers under this one: the least, its last digits, and then ever nearer ones, which bisect the way to
/// a bound and keep a remainder by a power of two or of ten.
pub(super) fn below(number: u128) -> Vec<u128> {
    let mut all = vec![0, 1, 2, 3, number / 256, number / 2];
    let tens = successors(Some(10u128), |it| it.checked_mul(10));
    let tens = Vec::from_iter(tens.take_while(|&it| it <= number));
    all.extend(tens.iter().map(|it| number % it));
    // Long steps come first, since a step that helps is taken again and again.
    let steps = (0..128)
        .rev()
        .map(|bit| 1 << bit)
        .chain(tens.into_iter().rev());
    all.extend(steps.filter_map(|step| number.checked_sub(step)));
    all.retain(|&it| it < number);
    all
}
