//! Numbers that break programs, and that a uniform draw never hits.

use crate::rng::Rng;
use crate::walk::domain::{below, first_prime};

/// Well-known moduli, the ends of integer types, and stand-ins for infinity.
const LANDMARKS: [i128; 10] = [
    10_007,
    65_536,
    1_000_003,
    987_654_321,
    998_244_353,
    1_000_000_007,
    1_000_000_009,
    0x3f3f_3f3f,
    1 << 31,
    1 << 32,
];

/// The least composites that pass the Miller-Rabin test on the usual sets of bases.
const STRONG_PSEUDOPRIMES: [i128; 10] = [
    2047,
    1_373_653,
    9_080_191,
    25_326_001,
    3_215_031_751,
    4_759_123_141,
    2_152_302_898_747,
    3_474_749_660_383,
    341_550_071_728_321,
    3_825_123_056_546_413_051,
];

/// The running products of these are the superior highly composite numbers.
const RICH_FACTORS: [i128; 24] = [
    2, 3, 2, 5, 2, 3, 7, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41, 43,
];

/// A kind of number whose greatest legal one is worth a case of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Peak {
    Any,
    Negative,
    Prime,
    PrimeSquare,
    PowerOfTwo,
    /// One less than a square, where a root in floating point rounds up.
    BeforeSquare,
    ManyDivisors,
    AllOnes,
    AllNines,
    Cube,
}

impl Peak {
    pub const ALL: [Self; 10] = {
        use Peak::*;
        [
            Any,
            Prime,
            PrimeSquare,
            PowerOfTwo,
            BeforeSquare,
            Negative,
            ManyDivisors,
            AllOnes,
            AllNines,
            Cube,
        ]
    };

    /// The number of this kind that is farthest from zero. It may be under `low`.
    pub(crate) fn within(self, low: i128, high: i128) -> i128 {
        let top = high.max(1);
        match self {
            Self::Any => high,
            Self::Negative => low,
            Self::Prime => prime_below(top),
            Self::PrimeSquare => prime_below(root(top, 2)).pow(2),
            Self::PowerOfTwo => power_below(2, top),
            Self::BeforeSquare => root(top + 1, 2).pow(2) - 1,
            Self::ManyDivisors => product_below(RICH_FACTORS.into_iter(), top),
            Self::AllOnes => power_below(2, top + 1) - 1,
            Self::AllNines => power_below(10, top + 1) - 1,
            Self::Cube => root(top, 3).pow(3),
        }
    }
}

/// A number from 1 to `top`. Half the draws are in the upper half of that range, and the rest are
/// spread evenly over the numbers of digits.
pub(crate) fn any_magnitude(rng: &mut Rng, top: i128) -> i128 {
    let top = top.max(1);
    let top = match rng.chance(50) {
        true => top,
        false => top >> rng.below(top.ilog2() as usize),
    };
    top - below(rng, (top + 1) / 2)
}

/// The number itself, or one beside it.
pub(crate) fn nudged(rng: &mut Rng, number: i128) -> i128 {
    number + rng.pick(&[0, 0, 0, 0, -1, -1, -1, 1, 1, 2, -2])
}

/// The number or a multiple of it, which is at most `top` unless the number itself is greater.
pub(crate) fn multiple(rng: &mut Rng, number: i128, top: i128) -> i128 {
    match rng.chance(50) {
        true => number,
        false => number * any_magnitude(rng, top / number.abs().max(1)),
    }
}

fn landmark(rng: &mut Rng, top: i128) -> i128 {
    let fitting = LANDMARKS.partition_point(|&it| it <= top);
    LANDMARKS[rng.below(fitting)]
}

/// A special number or its neighbour, seldom over `top`.
pub(crate) fn special(rng: &mut Rng, top: i128) -> i128 {
    let size = match rng.chance(20) {
        true => top.max(1),
        false => any_magnitude(rng, top),
    };
    let root = |degree: u32| root(size, degree);
    let number = match rng.below(16) {
        0 | 1 => power_below(2, size),
        2 => power_below(10, size),
        3 => power_below(rng.within(3..=12) as i128, size),
        4 => root(2).pow(2),
        5 => {
            let degree = rng.pick(&[3, 3, 3, 4, 5, 6]);
            root(degree).pow(degree)
        }
        6 => {
            let side = (2 * size).isqrt();
            side * (side - 1) / 2
        }
        7 => fibonacci(size)[1],
        8 => {
            let landmark = landmark(rng, top);
            multiple(rng, landmark, top)
        }
        9 => of_digits(rng, size),
        _ => return of_factors(rng, size),
    };
    nudged(rng, number)
}

/// A number with very few factors or very many. It is not nudged, since that would lose them.
fn of_factors(rng: &mut Rng, size: i128) -> i128 {
    let degree = rng.pick(&[2, 2, 2, 3]);
    let prime = prime_below(root(size, degree));
    match rng.below(12) {
        0 | 1 => prime_below(size),
        2..5 => prime.pow(degree),
        5 => prime * prime_below(size / prime),
        6..9 => {
            let rich = product_below(RICH_FACTORS.into_iter(), size);
            rich * any_magnitude(rng, size / rich)
        }
        9 => product_below(2.., size),
        _ => pseudoprime(rng, size),
    }
}

/// The two greatest Fibonacci numbers up to `size`.
pub(crate) fn fibonacci(size: i128) -> [i128; 2] {
    let pairs = std::iter::successors(Some([1, 1]), |&[a, b]| Some([b, a + b]));
    (pairs.take_while(|pair| pair[1] <= size).last()).unwrap_or([1, 1])
}

pub(crate) fn power_below(base: i128, size: i128) -> i128 {
    base.pow(size.max(1).ilog(base))
}

fn root(size: i128, degree: u32) -> i128 {
    let estimate = (size as f64).powf(1.0 / f64::from(degree)) as i128 + 1;
    (1..=estimate)
        .rfind(|it| it.pow(degree) <= size)
        .unwrap_or(1)
}

fn prime_below(size: i128) -> i128 {
    first_prime((2..=size).rev()).unwrap_or(2)
}

fn product_below(factors: impl Iterator<Item = i128>, size: i128) -> i128 {
    let products = factors.scan(1, |product, factor| {
        *product *= factor;
        Some(*product)
    });
    products.take_while(|&it| it <= size).last().unwrap_or(1)
}

/// A composite that fools Miller-Rabin, or a Carmichael number (6k+1)(12k+1)(18k+1), which fools
/// Fermat's test.
fn pseudoprime(rng: &mut Rng, size: i128) -> i128 {
    if rng.chance(50) {
        let fitting = STRONG_PSEUDOPRIMES.partition_point(|&it| it <= size);
        return STRONG_PSEUDOPRIMES[rng.below(fitting)];
    }
    let mut triples = (1..root(size / 1296, 3)).rev();
    let primes = triples.find_map(|k| {
        let factors = [6, 12, 18].map(|it| it * k + 1);
        let is_prime = |it| first_prime(std::iter::once(it)).is_some();
        factors.into_iter().all(is_prime).then_some(factors)
    });
    primes.map_or(561, |it| it.iter().product())
}

/// A number with one digit throughout, a palindrome, or a round number.
fn of_digits(rng: &mut Rng, size: i128) -> i128 {
    let mut digits = size.to_string().into_bytes();
    let length = digits.len();
    match rng.below(3) {
        0 => digits.fill(b'0' + rng.within(1..=9) as u8),
        1 => (0..length / 2).for_each(|it| digits[length - 1 - it] = digits[it]),
        _ => digits[rng.within(1..=length)..].fill(rng.pick(b"009")),
    }
    (digits.iter()).fold(0, |number, digit| 10 * number + i128::from(digit - b'0'))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_family_is_reached_and_any_top_will_do() {
        let drawn =
            |top| BTreeSet::from_iter((0..20_000).map(|it| special(&mut Rng::new(1, it), top)));
        let all = drawn(1_000_000_000_000);
        let wanted = [
            1 << 39,
            1_000_000_000_000,
            999_983 * 999_983,
            999_999_999_989,
            956_722_026_041,
            963_761_198_400,
            3_215_031_751,
            1_000_000_007,
            294_409,
        ];
        for number in wanted {
            assert!(all.contains(&number), "{number}");
        }
        for top in [-5, 0, 1, 2, u64::MAX.into()] {
            assert!(drawn(top).iter().all(|&it| it >= -2));
        }
    }
}
