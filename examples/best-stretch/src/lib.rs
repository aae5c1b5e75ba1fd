//! The greatest sum of one or more consecutive numbers, in two ways.

use sharkfuzz::{Differential, Input};

/// Tries every stretch, which is plainly right and takes quadratic time.
fn every_stretch(a: &[i64]) -> i64 {
    let mut best = i64::MIN;
    for start in 0..a.len() {
        let mut sum = 0;
        for &x in &a[start..] {
            sum += x;
            best = best.max(sum);
        }
    }
    best
}

/// Kadane's algorithm, in linear time.
fn one_pass(a: &[i64]) -> i64 {
    let (mut best, mut here) = (i64::MIN, 0);
    for &x in a {
        here = x.max(here + x);
        best = best.max(here);
    }
    best
}

/// The legal inputs, and the two functions that should agree on them.
pub fn pair() -> Differential {
    Differential::new("best-stretch", "N: 1..1000; a[N]: -2^31..2^31 - 1")
        .reference(|input: &Input| every_stretch(&input.ints("a")))
        .subject(|input: &Input| one_pass(&input.ints("a")))
}

#[test]
fn they_agree() {
    pair().test()
}
